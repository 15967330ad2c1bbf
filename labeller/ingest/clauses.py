"""Cut frozen text into clauses that tile it, each with a path of its own."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from typing import NamedTuple

from labeller.core.document import Clause
from labeller.core.values.spelling import any_of
from labeller.ingest.annexes import find_annexes
from labeller.ingest.clause_numbers import ClauseNumber, find_clause_numbers
from labeller.ingest.clause_sequence import best_sequence, count_up
from labeller.ingest.file_text import FileText
from labeller.ingest.outline_words import WORDS
from labeller.ingest.unnumbered import passages

_RECITALS = re.compile(
    rf"^[^\S\n]{{0,80}}({any_of(WORDS.recitals)})(?=[.:]|[^\S\n]{{0,80}}$)",
    re.IGNORECASE | re.MULTILINE,
)
_SIGNED = re.compile(r"IN\sWITNESS\sWHEREOF|In\s[Ww]itness\s[Ww]hereof|/s/")
_ARTICLES = ("art-", "I.", "A.")
_INK = re.compile(r"\S")
_LONGEST_FRONT_MATTER = 10_000
"""Beyond this it is more than a title and parties: a letter, say, with a numbered form attached."""


class _Opening(NamedTuple):
    start: int
    path: str
    level: int
    number: str | None = None
    heading: str | None = None


def cut(file_text: FileText) -> tuple[Clause, ...]:
    text = file_text.text
    numbers = find_clause_numbers(file_text)
    annexes = find_annexes(text, numbers)
    ends = [*(annex.start for annex in annexes), len(text)]
    taken: Counter[str] = Counter()
    openings = _main_body(file_text, _between(numbers, 0, ends[0]), ends[0], taken)
    for annex, end in zip(annexes, ends[1:], strict=True):
        path = _unique(f"anlage-{(annex.label or '1').lower()}", taken)
        openings.append(_Opening(annex.start, path, 0, annex.label, annex.heading))
        inside = _numbered(_between(numbers, annex.end, end), annex.end, end)
        openings += [_opening(clause_number, level + 1, f"{path}/", taken) for clause_number, level in inside]
    openings.sort(key=lambda opening: opening.start)
    if len(openings) > 1 and not _INK.search(text, 0, openings[1].start):
        del openings[0]
    starts = [0, *(opening.start for opening in openings[1:])]
    return tuple(
        Clause(path, number, heading, level, start, end, bisect_right(file_text.pages, start) or None)
        for (_, path, level, number, heading), start, end in zip(
            openings, starts, [*starts[1:], len(text)], strict=True
        )
    )


def _main_body(
    file_text: FileText, numbers: list[ClauseNumber], end: int, taken: Counter[str]
) -> list[_Opening]:
    body = _numbered(numbers, 0, end, file_text.text)
    if not body:
        return [
            _Opening(start, f"seq-{count}", 1, None, heading)
            for count, (start, heading) in enumerate(passages(file_text, end), 1)
        ]
    first = min(clause_number.start for clause_number, _ in body)
    openings = [_Opening(0, "front-matter", 0)]
    if recitals := _RECITALS.search(file_text.text, 0, first):
        first = recitals.start(1)
        openings.append(_Opening(first, "praeambel", 0, None, recitals[1]))
    if first > _LONGEST_FRONT_MATTER:
        openings += [
            _Opening(start, f"seq-{count}", 0, None, heading)
            for count, (start, heading) in enumerate(passages(file_text, first)[1:], 1)
        ]
    return openings + [_opening(clause_number, level, "", taken) for clause_number, level in body]


def _numbered(
    numbers: list[ClauseNumber], start: int, end: int, text: str = ""
) -> list[tuple[ClauseNumber, int]]:
    """Clauses and their levels. The main sequence comes first, so that it gets the plain paths."""
    main = best_sequence(numbers, start, end)
    if not main:
        return []
    # Cover terms, or an attached form with no annex heading, count from 1 again.
    before = _second_sequence(numbers, start, main[0].start)
    after = _second_sequence(numbers, main[-1].end, end)
    if main[-1].family in _ARTICLES and after and not _SIGNED.search(text, main[-1].end, after[0].start):
        after = []  # These are the last article's sections.
    if before and _RECITALS.search(text, max(start, before[0].start - 300), before[0].start):
        before = []
    if before and _SIGNED.search(text, before[-1].end, main[0].start) and before[-1].parts[0] > 4:
        main, before, after = before, [], [*main, *after]
    top = min(len(clause_number.parts) for clause_number in main)
    found = [(clause_number, len(clause_number.parts) - top + 1) for clause_number in main]
    others = [*before, *after]
    if main[0].family in _ARTICLES:
        stops = [*(clause_number.start for clause_number in main[1:]), after[0].start if after else end]
        for clause_number, stop in zip(main, stops, strict=True):
            others += _sections(clause_number, _between(numbers, clause_number.end, stop))
    return found + [(clause_number, len(clause_number.parts) + 1) for clause_number in others]


def _sections(article: ClauseNumber, numbers: list[ClauseNumber]) -> list[ClauseNumber]:
    """Sections of an article whose numbers do not repeat the article's."""
    if len(article.parts) > 1:
        return []
    sections = [
        clause_number
        for clause_number in numbers
        if clause_number.place >= 2
        and (
            clause_number.family in ("sec-", "§") or (clause_number.family == "1." and clause_number.heading)
        )
    ]
    return count_up([clause_number for clause_number in sections if not clause_number.bare])[1]


def _second_sequence(numbers: list[ClauseNumber], start: int, end: int) -> list[ClauseNumber]:
    chain = best_sequence(
        [clause_number for clause_number in _between(numbers, start, end) if clause_number.place >= 2],
        start,
        end,
    )
    headed = sum(bool(clause_number.heading) for clause_number in chain)
    if (headed < 3 and len(chain) < 6) or chain[0].family in ("A.", "1)"):
        return []
    return chain if chain[-1].start - chain[0].start > 100 * len(chain) + 500 else []


def _between(numbers: list[ClauseNumber], start: int, end: int) -> list[ClauseNumber]:
    first, last = (
        bisect_left(numbers, offset, key=lambda clause_number: clause_number.start) for offset in (start, end)
    )
    return numbers[first:last]


def _opening(clause_number: ClauseNumber, level: int, annex: str, taken: Counter[str]) -> _Opening:
    path = _unique(f"{annex}{clause_number.prefix}{clause_number.number.lower()}", taken)
    return _Opening(clause_number.start, path, level, clause_number.number, clause_number.heading)


def _unique(path: str, taken: Counter[str]) -> str:
    unique = path
    while taken[unique]:
        taken[path] += 1
        unique = f"{path}-{taken[path]}"
    taken[unique] = 1
    return unique
