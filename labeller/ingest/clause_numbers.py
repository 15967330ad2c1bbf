"""Find every number that could open a clause, and weigh how much it looks like one."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from labeller.core.values.spelling import any_of
from labeller.ingest import limits
from labeller.ingest.file_text import FileText
from labeller.ingest.headings import REACH, heading_in
from labeller.ingest.number_styles import value_of
from labeller.ingest.outline_words import WORDS, as_heading

PARAGRAPH, LINE, SENTENCE, WRAPPED = 3.0, 2.5, 1.5, 0.5
"""What a number is worth by what it starts. A wrapped one stands in running text."""

_PREFIXES = {**WORDS.clause_words, "§": "§"}
_DIGITS = r"[0-9]{1,3}(?:\.[0-9]{1,3}){0,4}"
_ORDINALS = WORDS.clause_ordinals | dict.fromkeys(WORDS.first_clauses, 1)
_ORDINAL = as_heading(WORDS.clause_ordinals).replace(r"\ ", r"\s")
_CLAUSE_NUMBER = re.compile(
    rf"""(?:
        (?P<word>{as_heading(_PREFIXES)})\s{{0,12}}
        (?:(?<=\s)(?P<ordinal>(?i:{_ORDINAL}|{any_of(WORDS.first_clauses)}))\b
          | (?P<named>{_DIGITS}(?:(?=er\b)|[a-z]?)(?!\d)|(?<=\s)[A-Z][A-Za-z]{{0,11}}\b)(?:\.?[ºª°]|er\b)?
        )\.?(?=[\s:–—A-Z-]|\Z)
      | (?P<lone>{_ORDINAL})(?:\.?[ ]?[–—-]|[.:])(?=\s|[A-Z])
      | (?P<digits>{_DIGITS}[a-z]?)(?P<stop>\.?\)|\.-|\.|\n\.|)(?=\s|(?<=[.)])[A-Z“"][A-Za-z]|[A-Z][a-z]{{2}})
      | (?P<letters>[IVXL]{{1,7}}|[A-Z])\.(?=\s)
      | \((?P<bracketed>[0-9]{{1,2}})\)(?=\s)
      | 第[ ]?(?P<japanese>\d{{1,3}}|[一二三四五六七八九十]{{1,3}})[ ]?条(?=[\s（(【]|\Z)
    )""",
    re.VERBOSE,
)
# Opening with a set of characters lets the search skip the rest, which `_CLAUSE_NUMBER` would try in turn.
_OPENING = re.compile(r"[0-9A-Z§(第](?<!\S.)")
_REFERS = re.compile(
    rf"(?:\b{any_of({*WORDS.clause_words, *WORDS.clause_references})}|[§$€£#])\Z",
    re.IGNORECASE,
)
_NOT_A_CLAUSE = re.compile(
    rf"(?:{any_of(WORDS.not_headings)}|[A-Z]GB|[A-Z]\w{{0,5}}[a-z]G|EUR|USD|GBP|CHF)(?![\w-])"
    r"|(?i:january|february|march|april|may|june|july|august|september|october|november|december)"
    r"(?:,?\s+\d(?!\d{3} [A-Z][a-z]+\s?\.)|[.,])"
    r"|\([a-z\d]{1,4}\)(?:[,.()]|\s+(?:of|and|or|above|below|hereof)\b)"
)
_STREET = re.compile(r"\b(?:Street|St|Road|Rd|Avenue|Ave|Lane|Drive|Boulevard|Blvd|Plaza|Square|Way)\b", re.I)
_FIRST_WORD = re.compile(r"[^\W\d_]{1,6}|\Z")
_PAGE_END = re.compile(r"[.;]\s+-? ?\d{1,3} ?-?\Z")
_OPENERS = "\"“„'‘«»[(（【"


@dataclass(slots=True, eq=False)
class ClauseNumber:
    start: int
    end: int
    prefix: str
    """How its path starts."""
    number: str
    family: str
    """Top-level clauses of one contract are all numbered in one way."""
    parts: tuple[int, ...]
    place: float
    weight: float = 0
    heading: str | None = None
    bare: bool = False
    """No word, stop or dot tells it from a page number or a quantity."""


def find_clause_numbers(file_text: FileText) -> list[ClauseNumber]:
    text = file_text.text
    found = (clause_number for match in _matches(text) for clause_number in _numbers_at(text, match))
    numbers = list(islice(found, limits.CLAUSE_NUMBERS))
    styled = set(file_text.headings)
    limit = following = len(text)
    for clause_number in reversed(numbers):
        if clause_number.start < following:
            limit = following
        clause_number.heading = heading_in(text[clause_number.end : min(limit, clause_number.end + REACH)])
        clause_number.weight = _weight(
            clause_number, clause_number.start in styled, clause_number.start in file_text.nested
        )
        if clause_number.weight > 0 and not (clause_number.bare and clause_number.place < PARAGRAPH):
            following = clause_number.start
    # A page number is followed by the same running header each time.
    repeats = Counter(clause_number.heading for clause_number in numbers if clause_number.bare)
    kept = [
        clause_number
        for clause_number in numbers
        if clause_number.weight > 0 and not (clause_number.bare and repeats[clause_number.heading] > 2)
    ]
    return _without_contents(text, kept)


def _matches(text: str) -> Iterator[re.Match[str]]:
    done = 0
    for opening in _OPENING.finditer(text):
        if opening.start() >= done and (match := _CLAUSE_NUMBER.match(text, opening.start())):
            yield match
            done = match.end()


def place_at(text: str, start: int) -> float:
    """Whether `start` opens a paragraph, a line or a sentence. 0 after a word such as "Section"."""
    before = text[max(0, start - 120) : start]
    words = before.rstrip()
    if not words:
        return PARAGRAPH
    gap = before[len(words) :]
    breaks = gap.count("\n") or gap.count("\r")
    last = words.rsplit(None, 1)[-1]
    if breaks > 1:
        return PARAGRAPH
    if _REFERS.search(last):
        return 0
    if last.rstrip("\"”’')]").endswith((".", ":", "。", "!", "?")):
        return LINE if breaks or len(gap) > 2 else SENTENCE
    if breaks or len(gap) > 2:
        return 1.0 if last.endswith(",") or (last.islower() and last.isalpha()) else 2.0
    return SENTENCE if _PAGE_END.search(words[-20:]) or last.endswith(";") else WRAPPED


def _numbers_at(text: str, match: re.Match[str]) -> list[ClauseNumber]:
    start, end = match.span()
    after = text[end : end + 120].lstrip()
    if match["word"]:
        after = after.lstrip(":–—-. \n")
    elif after.startswith(("- ", "– ", "— ")) and match["stop"]:
        after = after[2:]
    opens = after[:1] in _OPENERS or (after[0].isalpha() and not after[0].islower())
    if ordinal := match["ordinal"] or match["lone"]:
        count = _ORDINALS.get(" ".join(ordinal.lower().split()))
        prefix = _PREFIXES[match["word"].lower()] if match["word"] else "clause-"
        place = place_at(text, start)
        if not (count and opens and place >= 2):
            return []
        return [ClauseNumber(start, end, prefix, str(count), prefix, (count,), place)]
    number = match["named"] or match["digits"] or match["letters"] or match["bracketed"] or match["japanese"]
    bare = bool(match["digits"]) and not match["stop"] and "." not in number
    if bare and not (opens and after):
        return []
    place = place_at(text, start)
    if not place or _NOT_A_CLAUSE.match(after) or (bare and place < 2):
        return []
    if not opens:
        # An article's heading may be missing, and a sub-clause may carry on its parent's sentence.
        numbered = after[0].isdigit() and place >= LINE and (match["word"] or match["stop"])
        if not numbered and (place < PARAGRAPH or match["word"]):
            return []
        place = SENTENCE
    if match["letters"]:
        values = {"I.": value_of(number), "A.": ord(number) - ord("A") + 1 if len(number) == 1 else None}
        return [
            ClauseNumber(start, end, "", number, family, (value,), place)
            for family, value in values.items()
            if value and place >= 2
        ]
    parts = _parts(number)
    if not parts:
        return []
    if match["japanese"]:
        return [ClauseNumber(start, end, "art-", str(parts[0]), "art-", parts, place)] if place >= 2 else []
    prefix = _PREFIXES[match["word"].lower()] if match["word"] else ""
    family = prefix or ("1)" if match[0].endswith(")") else "1.")
    if bare and "\n" in text[end : end + 2]:
        place = 1.0
    return [ClauseNumber(start, end, prefix, number, family, parts, place, bare=bare)]


def _parts(number: str) -> tuple[int, ...]:
    if not number[0].isdigit():
        value = value_of(number)
        return (value,) if value else ()
    parts = [int(part) for part in number.rstrip("abcdefghijklmnopqrstuvwxyz").split(".")]
    if len(parts) == 2 and parts[1] == 0:
        parts.pop()
    # 98.000 is an amount.
    return () if len(number.partition(".")[2].partition(".")[0]) > 2 else tuple(parts)


def _weight(clause_number: ClauseNumber, styled: bool, nested: bool) -> float:
    if not clause_number.heading:
        if (
            clause_number.bare
            or clause_number.family == "A."
            or (clause_number.place == WRAPPED and len(clause_number.parts) == 1)
        ):
            return 0
        if clause_number.prefix and clause_number.place < SENTENCE:
            return 0
    elif clause_number.bare and _STREET.search(clause_number.heading):
        return 0
    if clause_number.family == "1)" and clause_number.place < SENTENCE:
        return 0
    weight = clause_number.place + styled
    if clause_number.prefix and clause_number.place > WRAPPED:
        weight += 1
    if clause_number.heading:
        weight += 0.5 if clause_number.bare or clause_number.place == WRAPPED else 1.5
    lesser = clause_number.family in ("1)", "A.") or (nested and len(clause_number.parts) == 1)
    return weight / 2 if lesser else weight


def _without_contents(text: str, numbers: list[ClauseNumber]) -> list[ClauseNumber]:
    """A contents page is a run of numbers with little between them, which come again later."""
    if len({clause_number.parts for clause_number in numbers}) > len(numbers) - 3:
        return numbers  # Too few numbers come twice.
    names = [
        (
            clause_number.parts,
            _FIRST_WORD.findall(text[clause_number.end : clause_number.end + 60].casefold())[0],
        )
        for clause_number in numbers
    ]
    last = {name: index for index, name in enumerate(names)}
    listed: set[int] = set()
    run: list[int] = []
    seen: set[tuple[tuple[int, ...], str]] = set()
    for index, clause_number in enumerate(numbers):
        end = numbers[index + 1].start if index + 1 < len(numbers) else len(text)
        entry = end - clause_number.end < 400 and _is_entry(
            text[clause_number.end : end], clause_number.heading
        )
        again = names[index] in seen and not clause_number.bare
        if not again:
            run.append(index)
            seen.add(names[index])
        if again or not entry:
            echoed = [member for member in run if last[names[member]] > run[-1]]
            if len(echoed) >= 3 and 2 * len(echoed) >= len(run):
                listed.update(range(run[0], echoed[-1] + 1))
                listed.update(run[:-1])
            run, seen = ([index], {names[index]}) if again and entry else ([], set())
    return [clause_number for index, clause_number in enumerate(numbers) if index not in listed]


def _is_entry(words: str, heading: str | None) -> bool:
    words = " ".join(words.replace("..", "").split())
    return len(words) < 120 and (words[-1:].isdigit() or len(words) <= len(heading or "") + 8)
