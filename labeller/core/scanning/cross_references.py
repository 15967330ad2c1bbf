"""The places where a contract cites a clause or an annex, and whose clause each one means."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache
from typing import Literal, NamedTuple

from labeller.core.languages import every_language
from labeller.core.scanning.defined_terms import phrases
from labeller.core.values.spelling import lazy, matches

Owner = Literal["unsaid", "here", "contract", "other"]
"""Whose clause is cited. `here` is the body or annex that the words are in, as with "above"."""

_NUMBER = (
    r"(?:[0-9]{1,4}[A-Za-z]?(?:[.-][0-9]{1,3}[A-Za-z]?){0,4}"
    r"|[IVX]{1,6}(?:\.[0-9]{1,2})?|[A-Z](?:[.-][0-9]{1,2})?)"
)
_BRACKETS = r"\((?:[a-z]{1,2}|[ivx]{1,5}|[A-Z]|[0-9]{1,2})\)"

_label = lazy(r"\((\w+)\)|([0-9]+)")
_statute = lazy(
    r"\s{1,3}(?:(?=\w*[A-Z]\w*[A-Z])[A-ZÄÖÜ]\w{1,7}\b|\w+(?:gesetz|ordnung|gesetzbuch)(?:e?s)?\b)"
)
_whole_name = lazy(r"\w+(?:\s{1,3}[A-Z]\w+){0,3}")
_statute_before = lazy(
    r"(?:[A-Z]\.[A-Z]\.|\b(?:Code|Act|Regulations?|Regs?\.|Law|Stat\.|Statutes|Ann\.|ERISA|CFR|USC|UCC)),?\s{1,3}\Z"
)


class CrossReference(NamedTuple):
    start: int
    end: int
    word: str
    """In lower case, such as "section" or "exhibit"."""
    number: str
    labels: tuple[str, ...]
    """Of the subdivisions, as the a and ii of 2.1(a)(ii)."""
    owner: Owner
    within: tuple[str, str] | None = None
    """The word and number after it in "Section 2 of Exhibit A"."""
    is_own_clause: bool = False
    """As in "this Section 2"."""


class _Patterns(NamedTuple):
    first: re.Pattern[str]
    further: re.Pattern[str]
    aside: re.Pattern[str]
    owner: re.Pattern[str]
    annex_owner: re.Pattern[str]
    this: re.Pattern[str]
    this_before: re.Pattern[str]


def annex_words() -> tuple[str, ...]:
    return every_language().annex_words + every_language().annex_plurals


@cache
def _patterns() -> _Patterns:
    words = every_language()
    kinds = words.section_words + words.article_words + annex_words()
    initials = "".join(sorted({letter for kind in kinds for letter in (kind[0], kind[0].upper())}))
    word, this = phrases(kinds), phrases(words.this_words)
    subdivision = rf"\s?{_BRACKETS}|\s{phrases(words.subdivision_words)}\s?(?:[0-9]{{1,2}}\b|[a-z]\b\)?)"
    cited = rf"(?P<number>{_NUMBER})(?![\w%]|[.,][0-9])(?P<labels>(?:{subdivision}){{0,5}})"
    link = rf"(?:,?\s{{1,3}}{phrases((*words.ands, *words.ranges, 'and/or'))}\s{{1,3}}|,\s{{1,3}}|\s?-\s?)"

    def owner(of: tuple[str, ...]) -> re.Pattern[str]:
        return re.compile(
            rf",?\s{{1,3}}(?:(?P<here>{phrases(words.here_words)})\b|(?P<there>{phrases(words.there_words)})\b"
            rf"|(?:{phrases(of)}\s{{1,3}})?(?P<this>{this})\s{{1,3}}(?P<own>\w+)"
            rf"|{phrases(of)}\s{{1,3}}(?:(?P<word>{word})\s{{1,3}}(?P<number>{_NUMBER})\b"
            rf"|(?P<the>{phrases(words.the_words)}\s{{1,3}})?(?P<name>\w+)(?P<longer>\s[A-Z][a-z])?))"
        )

    return _Patterns(
        re.compile(rf'(?=[{initials}])(?<![\w§])(?P<word>{word})(?:(?<=[§.])|\s)\s{{0,3}}"?{cited}'),
        re.compile(
            rf'"?(?:\s\([A-Z][^()]{{2,60}}\))?{link}(?:(?:(?P<word>{word})\s{{0,3}})?{cited}|{_BRACKETS})'
        ),
        re.compile(
            rf'"?(?:{_BRACKETS})*(?:\s?[(\[][^()]{{3,70}}[)\]])?(?:,?\s(?:et\.? seq\.?|ff?\.|inclusive,?))?'
        ),
        owner(words.of_words),
        owner((*words.of_words, *words.annex_links, "attached to")),
        re.compile(rf"\b{this}\s{{1,3}}((?:[A-ZÄÖÜ]\w+ ){{0,2}}[A-ZÄÖÜ]\w+)"),
        re.compile(rf"\b{this}\s{{1,3}}\Z"),
    )


def own_name(body: str) -> str:
    """What a contract calls itself most often, such as "lease"."""
    words = every_language()
    names = (found[1].lower() for found in matches(_patterns().this, body[:60_000]))
    counts = Counter(
        name for name in names if name.split()[0] not in words.section_words + words.article_words
    )
    return counts.most_common(1)[0][0] if counts else ""


def other_name(text: str, cited: CrossReference) -> str:
    """What it calls its document, as "credit agreement" in "Section 2 of the Existing Credit Agreement"."""
    patterns = _patterns()
    aside = patterns.aside.match(text, cited.end)
    owner = patterns.annex_owner if cited.word in annex_words() else patterns.owner
    found = owner.match(text, aside.end() if aside else cited.end)
    name = _whole_name().match(text, found.start("name")) if found and found["name"] else None
    words = name[0].lower().split() if name else []
    return " ".join(word for word in words if word not in every_language().amended_words)


def cross_references(text: str, name: str) -> Iterator[CrossReference]:
    """In `even` text, of a contract with that `own_name`."""
    patterns, annexes, end = _patterns(), annex_words(), 0
    for first in matches(patterns.first, text):
        if first.start() < end:
            continue
        word, end = first["word"].lower(), first.end()
        cited = [(first.start(), first, word)]
        while (further := patterns.further.match(text, end)) and len(cited) < 30:
            if further["word"]:
                if (further["word"].lower() in annexes) != (word in annexes):
                    break
                word = further["word"].lower()
                cited.append((further.start("word"), further, word))
            elif further["number"]:
                # "Section 4.1, 30 days after" cites one clause.
                if not _is_alike(first, further):
                    break
                cited.append((further.start("number"), further, word))
            end = further.end()
        owner, within = _owner(text, first, end, name)
        is_own = bool(patterns.this_before.search(text, max(0, first.start() - 12), first.start()))
        for start, found, word in cited:
            labels = tuple(a or b for a, b in _label().findall(found["labels"]))
            is_first = found is first
            yield CrossReference(
                start, found.end(), word, found["number"], labels, owner, within, is_own and is_first
            )


def _is_alike(first: re.Match[str], further: re.Match[str]) -> bool:
    one, other = first["number"], further["number"]
    if "." in one and "." in other:
        return True
    is_plural = first["word"].lower().endswith(("s", "n", "§§")) and first["word"].lower() != "section"
    return is_plural and one[0].isdigit() == other[0].isdigit()


def _owner(text: str, first: re.Match[str], end: int, name: str) -> tuple[Owner, tuple[str, str] | None]:
    patterns = _patterns()
    if _statute_before().search(text, max(0, first.start() - 16), first.start()):
        return "other", None
    aside = patterns.aside.match(text, end)
    end = aside.end() if aside else end
    is_annex = first["word"].lower() in annex_words()
    found = (patterns.annex_owner if is_annex else patterns.owner).match(text, end)
    if found is None:
        return ("other" if not first["word"].isupper() and _statute().match(text, end) else "unsaid"), None
    if found["here"] or found["there"]:
        return ("here" if found["here"] else "other"), None
    if found["this"]:
        return ("contract" if _is_name(found["own"], name) else "here"), None
    if found["word"]:
        owner = _owner(text, first, found.end(), name)[0] if found.end() - first.start() < 200 else "other"
        return owner, (found["word"].lower(), found["number"])
    if _is_name(found["name"], name) and not found["longer"]:
        return "contract", None
    # "notice under Section 2 of its intention" names no other document.
    return ("other" if found["the"] or not found["name"].islower() else "unsaid"), None


def _is_name(word: str, name: str) -> bool:
    return bool(name) and word.lower() in (
        name,
        name + "s",
        name + "es",
        name.removesuffix("s"),
        name.removesuffix("es"),
    )
