"""Page numbers, running headers and running footers. What may be the contract's own is kept."""

import re
from collections import Counter
from itertools import pairwise

from labeller.core.values.spelling import any_of
from labeller.ingest.file_text import PAGE_NUMBER
from labeller.ingest.outline_words import CLAUSE_WORD, PAGE_LINK, PAGE_WORD, WORDS
from labeller.ingest.pdf_lines import PrintedLine, in_rows, joined

_NUMBER = re.compile(r"\d{1,4}")
_OPENING = re.compile(rf"(?:§|{CLAUSE_WORD}|{any_of(WORDS.annex_words)}|第)\s?\d+(?![\d.]\d)|\d+\.\s", re.I)
_PAGING = re.compile(rf"(?:\b{PAGE_WORD}|[|·•–—]| -) ?\0|\0 ?(?:/|{PAGE_LINK}) ?\d|^\0 ?[|·•]", re.I)
_SIGNING = re.compile(r"\A(?:By|Name|Title|Its|Date):|:\Z|/s/")
_MARGIN = 0.12
_NEARBY_PAGES = 3
_COUNTED_PAGES = 8

_Key = tuple[bool, str, int]
_Row = list[PrintedLine]


def without_running_text(
    pages: list[list[PrintedLine]], heights: list[float]
) -> tuple[list[list[PrintedLine]], list[str]]:
    """Each page's other lines, and the footers that were left out. A header stays where it first stands."""
    edges = [[_edge(rows, foot) for foot in (False, True)] for rows in map(in_rows, pages)]
    keys = [
        [[_keys(row, foot, index) for row in side] for foot, side in enumerate(sides)]
        for index, sides in enumerate(edges)
    ]
    found = [{key for side in page for row in side for key in row} for page in keys]
    counts = Counter(key for page in found for key in page)
    numbers = [[{_page_number(row) for row in side} for side in sides] for sides in edges]
    kept, seen = [], set[_Key]()
    footers: dict[_Key, str] = {}
    # Pages that hold nothing but the same few words have no margin to speak of.
    sparse = not any(len(lines) > 6 for lines in pages[:20])
    for index, (lines, height) in enumerate(zip(pages, heights, strict=True)):
        running: set[PrintedLine] = set()
        for foot, side in enumerate(edges[index]):
            numbered = [bool(PAGE_NUMBER.fullmatch(joined(row).text)) for row in side]
            for at, (row, its_keys) in enumerate(zip(side, keys[index][foot], strict=True)):
                line = joined(row)
                depth = (height - line.top if foot else line.bottom) / height
                key = max(its_keys, key=counts.__getitem__, default=(False, "", 0))
                nearby = range(max(0, index - _NEARBY_PAGES), min(len(pages), index + _NEARBY_PAGES + 1))
                # A page that was printed onto a longer sheet has its margin where its number is.
                marginal = depth < 1.5 * _MARGIN or "\0" in key[1] or any(numbered[at:])
                often = marginal and counts[key] >= max(3, len(pages) / 2)
                in_a_run = sum(key in found[other] for other in nearby) >= max(2, min(3, len(pages) / 2))
                if numbered[at]:
                    others = {
                        other - index: set().union(*numbers[other])
                        for other in range(
                            max(0, index - _COUNTED_PAGES), min(len(pages), index + _COUNTED_PAGES)
                        )
                        if other != index
                    }
                    if not _numbers_the_page(row, index, others, depth < _MARGIN and bool(foot)):
                        break
                    running.update(row)
                elif (often or (in_a_run and depth < _MARGIN)) and not (sparse and len(row) == len(lines)):
                    if foot:
                        footers.setdefault(key, line.text)
                    if foot or key in seen:
                        running.update(row)
                    seen.add(key)
                elif depth >= _MARGIN:
                    break
            # A line that only opens or closes a block of the page's own is part of that block.
            for row, inner in reversed(list(pairwise(side))):
                close = abs(inner[0].top - row[0].top) <= 1.5 * row[0].height
                if close and not foot and inner[0] not in running and _page_number(row) is None:
                    running.difference_update(row)
        kept.append([line for line in lines if line not in running])
    return kept, list(footers.values())


def _edge(rows: list[_Row], foot: bool) -> list[_Row]:
    """The outermost rows, from the outside in, as far as the last gap that sets them off from the body."""
    rows = (rows[::-1] if foot else rows)[:5]
    count = len(rows) if len(rows) == 1 else 0
    for index, (row, inner) in enumerate(pairwise(rows), 1):
        if abs(inner[0].top - row[0].top) > 1.5 * row[0].height or PAGE_NUMBER.fullmatch(joined(row).text):
            count = index
    return rows[:count]


def _page_number(row: _Row) -> int | None:
    text = joined(row).text
    found = _NUMBER.search(text) if PAGE_NUMBER.fullmatch(text) else None
    return int(found[0]) if found else None


def _numbers_the_page(row: _Row, index: int, others: dict[int, set[int | None]], in_foot: bool) -> bool:
    """`others` has the numbers on the pages around, by their distance."""
    text, number = joined(row).text, _page_number(row)
    if text.startswith("(") and not in_foot:
        return False
    if not text.isdecimal() or number is None:
        return True
    # A page that overflows when it is printed again puts its number on the next sheet.
    counting = any(
        other is not None and 0 < (other - number) / distance <= 1
        for distance, found in others.items()
        for other in found
    )
    return counting or (number == index + 1 and (in_foot or index > 0))


def _keys(row: _Row, foot: int, page: int) -> list[_Key]:
    """What stays the same from page to page: the whole row, or all but a number that counts the pages."""
    text = " | ".join(line.text for line in row)
    if len(text) > 250 or _SIGNING.search(text) or _OPENING.match(text.replace(" | ", " ")):
        return []
    keys = [(bool(foot), text, 0)]
    for number in _NUMBER.finditer(text):
        rest = f"{text[: number.start()]}\0{text[number.end() :]}"
        # "Order Form 2" at the top of page 2 is a heading.
        if _PAGING.search(rest) or (foot and rest.endswith(" \0") and not rest.endswith(": \0")):
            keys.append((bool(foot), rest, int(number[0]) - page))
    return keys
