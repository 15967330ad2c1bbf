"""Tell a heading from the start of a sentence."""

import re

from labeller.core.values.spelling import any_of
from labeller.ingest.outline_words import WORDS

REACH = 200
"""No heading ends further than this from its number."""

_SMALL = frozenset(WORDS.small_words)
_VERB = re.compile(rf"\b{any_of(WORDS.verbs)}\b")
_WORD = re.compile(r"[^\W\d_][\w'’]*(?:-\w+)*")
_LEAD = re.compile(r"[\s.:–—-]*")
_BRACKETED = re.compile(r"[（【]([^）】\n]{1,60})[）】]")
_STOP = re.compile(
    # Each branch opens with one plain character, which lets the search skip ahead to it.
    r"\.(?<!\b[A-Z]\.)(?<!\bNo\.)(?=\s|$|[A-Z(])|:(?=\s|$)|\n[^\S\n]*\n"
    r"|–(?<=\s.)\s(?=\S+ [a-z])|—(?<=\s.)\s(?=\S+ [a-z])"
)
_GAP = re.compile(r"[^\S\n]{2,}|\t|\s(?=\([a-z1]\)\s)")
_CAPITALS = re.compile(r"(?:[A-Z][A-Z'’/&,;-]+\s){1,10}(?=[A-Z][a-z])")


def is_title(words: str) -> bool:
    found: list[str] = []
    for match in _WORD.finditer(words):  # Most sentences give themselves away in a word or two.
        if match[0][0].islower() and match[0] not in _SMALL:
            return False
        found.append(match[0])
    return (
        0 < len(found) <= 16
        and not found[0][0].islower()
        # A script with no capitals has only length and punctuation to go by.
        and (found[0][0].isupper() or (len(words) < 30 and "。" not in words and "、" not in words))
        and (found[-1] not in _SMALL or found[-1] == "etc")
        and not (words.isupper() and len(found) > 4 and _VERB.search(words.lower()))
    )


def is_phrase(words: str, most: int) -> bool:
    """A heading in sentence case, as most languages but English write them."""
    found = words.split()
    return (
        0 < len(found) <= most
        and words.lstrip()[0].isupper()
        and found[-1] not in _SMALL
        and not found[-1].endswith((",", ";"))
        and not _VERB.search(words)
    )


def heading_in(after: str) -> str | None:
    """The heading at the start of the text after a number, on its own line or run in."""
    after = _LEAD.sub("", after, count=1)
    if bracketed := _BRACKETED.match(after):
        return bracketed[1]
    line, newline, rest = after.partition("\n")
    run_in = _up_to_stop(after)
    follows = after[len(run_in) + 1 :].strip()
    # Text taken from HTML breaks its lines wherever the type changes, even inside a heading.
    wraps = (len(line.split()) < 3 or line.isupper()) and after[len(run_in) : len(run_in) + 1] != ":"
    whole = run_in.count("\n") <= 2 and len(run_in) < 140 and not (line.isupper() and not run_in.isupper())
    if whole and (wraps or "\n" not in run_in.strip()) and is_title(run_in):
        return _trim(run_in)
    alone = len(line) <= len(run_in) and newline and not rest.lstrip()[:1].islower()
    if alone and (is_title(line) or is_phrase(line, 9 if rest[:1] == "\n" else 6)):
        return _trim(line)
    before_gap = _GAP.split(line, maxsplit=1)[0]
    if len(before_gap) < len(run_in) and before_gap != line and is_title(before_gap):
        rest = line[len(before_gap) :].lstrip()
        if not rest[:1].islower() and before_gap not in ("The", "This", "A", "If", "In"):
            return _trim(before_gap)
    if capitals := _CAPITALS.match(after):
        return _trim(capitals[0])
    if is_phrase(run_in, 4) and (follows or "." not in after or len(run_in.split()) < 3):
        return _trim(run_in)
    return None


def _up_to_stop(words: str) -> str:
    stop = _STOP.search(words)
    if stop is None:
        return words
    return words[: stop.start() - 1].removesuffix(".") if stop[0][0] in "–—" else words[: stop.start()]


def _trim(words: str) -> str:
    return " ".join(words.split()).rstrip(".:;,–—- ")
