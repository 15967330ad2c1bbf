"""Cut frozen text into clauses that tile it, each with a path of its own."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from typing import NamedTuple

from labeller.core.document import Clause
from labeller.ingest.annexes import find_annexes
from labeller.ingest.clause_numbers import ClauseNumber, find_marks
from labeller.ingest.layout import Layout
from labeller.ingest.sequence import best_sequence, count_up
from labeller.ingest.unnumbered import passages

_RECITALS = re.compile(
    r"^[^\S\n]{0,80}(Präambel|Praeambel|Preamble|Recitals|Vorbemerkung(?:en)?)(?=[.:]|[^\S\n]{0,80}$)",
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


def cut(layout: Layout) -> tuple[Clause, ...]:
    text = layout.text
    marks = find_marks(layout)
    annexes = find_annexes(text, marks)
    ends = [*(annex.start for annex in annexes), len(text)]
    taken: Counter[str] = Counter()
    openings = _main_body(layout, _between(marks, 0, ends[0]), ends[0], taken)
    for annex, end in zip(annexes, ends[1:], strict=True):
        path = _unique(f"anlage-{(annex.label or '1').lower()}", taken)
        openings.append(_Opening(annex.start, path, 0, annex.label, annex.heading))
        inside = _numbered(_between(marks, annex.end, end), annex.end, end)
        openings += [_opening(mark, level + 1, f"{path}/", taken) for mark, level in inside]
    openings.sort(key=lambda opening: opening.start)
    if len(openings) > 1 and not _INK.search(text, 0, openings[1].start):
        del openings[0]
    starts = [0, *(opening.start for opening in openings[1:])]
    return tuple(
        Clause(path, number, heading, level, start, end, bisect_right(layout.pages, start) or None)
        for (_, path, level, number, heading), start, end in zip(
            openings, starts, [*starts[1:], len(text)], strict=True
        )
    )


def _main_body(layout: Layout, marks: list[ClauseNumber], end: int, taken: Counter[str]) -> list[_Opening]:
    body = _numbered(marks, 0, end, layout.text)
    if not body:
        return [
            _Opening(start, f"seq-{count}", 1, None, heading)
            for count, (start, heading) in enumerate(passages(layout, end), 1)
        ]
    first = min(mark.start for mark, _ in body)
    openings = [_Opening(0, "front-matter", 0)]
    if recitals := _RECITALS.search(layout.text, 0, first):
        first = recitals.start(1)
        openings.append(_Opening(first, "praeambel", 0, None, recitals[1]))
    if first > _LONGEST_FRONT_MATTER:
        openings += [
            _Opening(start, f"seq-{count}", 0, None, heading)
            for count, (start, heading) in enumerate(passages(layout, first)[1:], 1)
        ]
    return openings + [_opening(mark, level, "", taken) for mark, level in body]


def _numbered(
    marks: list[ClauseNumber], start: int, end: int, text: str = ""
) -> list[tuple[ClauseNumber, int]]:
    """Clauses and their levels. The main sequence comes first, so that it gets the plain paths."""
    main = best_sequence(marks, start, end)
    if not main:
        return []
    # Cover terms, or an attached form with no annex heading, count from 1 again.
    before = _second_sequence(marks, start, main[0].start)
    after = _second_sequence(marks, main[-1].end, end)
    if main[-1].family in _ARTICLES and after and not _SIGNED.search(text, main[-1].end, after[0].start):
        after = []  # These are the last article's sections.
    if before and _RECITALS.search(text, max(start, before[0].start - 300), before[0].start):
        before = []
    if before and _SIGNED.search(text, before[-1].end, main[0].start) and before[-1].parts[0] > 4:
        main, before, after = before, [], [*main, *after]
    top = min(len(mark.parts) for mark in main)
    found = [(mark, len(mark.parts) - top + 1) for mark in main]
    others = [*before, *after]
    if main[0].family in _ARTICLES:
        stops = [*(mark.start for mark in main[1:]), after[0].start if after else end]
        for mark, stop in zip(main, stops, strict=True):
            others += _sections(mark, _between(marks, mark.end, stop))
    return found + [(mark, len(mark.parts) + 1) for mark in others]


def _sections(article: ClauseNumber, marks: list[ClauseNumber]) -> list[ClauseNumber]:
    """Sections of an article whose numbers do not repeat the article's."""
    if len(article.parts) > 1:
        return []
    sections = [
        mark
        for mark in marks
        if mark.place >= 2 and (mark.family in ("sec-", "§") or (mark.family == "1." and mark.heading))
    ]
    return count_up([mark for mark in sections if not mark.bare])[1]


def _second_sequence(marks: list[ClauseNumber], start: int, end: int) -> list[ClauseNumber]:
    chain = best_sequence([mark for mark in _between(marks, start, end) if mark.place >= 2], start, end)
    headed = sum(bool(mark.heading) for mark in chain)
    if (headed < 3 and len(chain) < 6) or chain[0].family in ("A.", "1)"):
        return []
    return chain if chain[-1].start - chain[0].start > 100 * len(chain) + 500 else []


def _between(marks: list[ClauseNumber], start: int, end: int) -> list[ClauseNumber]:
    first, last = (bisect_left(marks, offset, key=lambda mark: mark.start) for offset in (start, end))
    return marks[first:last]


def _opening(mark: ClauseNumber, level: int, annex: str, taken: Counter[str]) -> _Opening:
    path = _unique(f"{annex}{mark.prefix}{mark.number.lower()}", taken)
    return _Opening(mark.start, path, level, mark.number, mark.heading)


def _unique(path: str, taken: Counter[str]) -> str:
    unique = path
    while taken[unique]:
        taken[path] += 1
        unique = f"{path}-{taken[path]}"
    taken[unique] = 1
    return unique
