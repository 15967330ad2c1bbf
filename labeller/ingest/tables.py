"""A table as a grid of lines and tabs, or as paragraphs where it only arranges them on the page."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from labeller.ingest import limits
from labeller.ingest.file_text import Paragraph, Row, joined
from labeller.ingest.outline_words import CLAUSE_WORD

_LABEL = re.compile(
    rf"(?:(?:{CLAUSE_WORD}|§) ?)?"
    r"[(\[]?(?:\d[\d.]{0,8}|[a-z]{1,4}[.)\]]|[ivx]{1,4}\.)[)\]]?"
    r"|[•·●○◦▪■§*†☐☒☑–—-]{1,3}",
    re.IGNORECASE,
)
_WORD = re.compile(r"[^\W\d]{2}")
_PREFIX = re.compile(r"(?:US|[AC])?[$€£¥] ?\(?|\(")
_SUFFIX = re.compile(r"\)|\)? ?%\)?")
_FIGURE = re.compile(r"[$€£¥(−–-]{0,3} ?(?!(?:19|20)\d\d$)\d[\d.,]*[ %)]{0,3}")
_LONGEST_CELL = 1_500
"""Several paragraphs of this length are a part of the page, not a value."""
_LONGEST_TITLE = 120
_MOST_HEADER_ROWS = 4
_MOST_CELLS = 5_000_000


class TableCell(NamedTuple):
    paragraphs: Sequence[Paragraph] = ()
    columns: int = 1
    rows: int = 1
    """As HTML's rowspan: the rows below have no cell of their own in its place."""
    header: bool = False
    emphasised: bool = False
    """All bold or underlined, as a header is that the file does not mark."""


@dataclass(slots=True)
class _Placed:
    start: int
    end: int
    paragraphs: Sequence[Paragraph]
    header: bool
    emphasised: bool
    line: Paragraph


def table(rows: Sequence[Sequence[TableCell]], name: str) -> list[Paragraph]:
    """A merged cell's text stands once, in its first row and column. Spacer rows and columns are dropped."""
    placed = _with_signs_joined(_place(rows, name))
    live = [cells for row in placed if (cells := [cell for cell in row if cell.line.text])]
    if all(map(_hangs, live)) or _frames(live):
        return [paragraph for row in placed for paragraph in _as_paragraphs(row)]
    inner = [index for index, row in enumerate(placed) if not _is_prose(row)]
    above, below = (
        [paragraph for row in part for paragraph in _as_paragraphs(row)]
        for part in (placed[: inner[0]], placed[inner[-1] + 1 :])
    )
    return [*above, *_grid(placed[inner[0] : inner[-1] + 1]), *below]


def _is_prose(row: list[_Placed]) -> bool:
    """Whether the row is a paragraph across the table, such as an introduction or a note."""
    return len(row) == 1 and row[0].start == 0 and row[0].end > 1 and len(row[0].line.text) > _LONGEST_TITLE


def _grid(rows: list[list[_Placed]]) -> list[Paragraph]:
    columns = _columns(rows)
    width = max(columns.values()) + 1
    grid = [[Paragraph("")] * width for _ in rows]
    for row, cells in zip(rows, grid, strict=True):
        for placed in row:
            cells[columns[placed.start]] = placed.line
    texts = [[cell.text for cell in cells] for cells in grid if any(cell.text for cell in cells)]
    live = [filled for row in rows if (filled := [cell for cell in row if cell.line.text])]
    marked = next((index for index, row in enumerate(live) if not all(cell.header for cell in row)), 0)
    emphasised = len(live) > 1 and len(live[0]) > 1 and all(cell.emphasised for cell in live[0])
    header_rows = marked or count_header_rows(texts) or int(emphasised)
    lines, count = [], 0
    for cells in grid:
        if any(cell.text for cell in cells):
            line = joined(cells, ["\t"] * (width - 1))
            lines.append(replace(line, heading=False, row=Row(count == 0, count < header_rows)))
            count += 1
        else:
            lines.append(joined(cells, [""] * (width - 1)))
    return lines


def count_header_rows(rows: Sequence[Sequence[str]]) -> int:
    """For a table that does not mark its header: the rows above the first figure, or a first row of names."""
    figures = next((index for index, row in enumerate(rows) if any(map(_FIGURE.fullmatch, row[1:]))), None)
    if figures is not None and figures <= _MOST_HEADER_ROWS:
        # A line such as "Revenue:" heads the rows below it, not the columns.
        named = [index + 1 for index, row in enumerate(rows[:figures]) if any(row[1:])]
        if len(rows[0]) > 2 or figures == 1:
            return max(named, default=0)
    first = rows[0]
    names = all(any(map(str.isalnum, cell)) for cell in first[1:]) and not any(":" in cell for cell in first)
    return int(len(rows) > 1 and len(first) > 2 and names)


def _place(rows: Sequence[Sequence[TableCell]], name: str) -> list[list[_Placed]]:
    """The cells that hold something, with the columns that they cover."""
    placed, width = [], 0
    above: dict[int, tuple[int, int]] = {}
    for index, row in enumerate(rows):
        column, cells = 0, []
        for cell in row:
            while column in above and above[column][1] > index:
                column = above[column][0]
            end = column + max(cell.columns, 1)
            if cell.rows > 1:
                above[column] = (end, index + cell.rows)
            if cell.paragraphs:
                cells.append(
                    _Placed(
                        column, end, cell.paragraphs, cell.header, cell.emphasised, _one_line(cell.paragraphs)
                    )
                )
            column = end
        width = max(width, len(row), len(above))
        limits.check(name, width * len(rows), _MOST_CELLS, "cells in a table")
        if cells:
            placed.append(cells)
    starts = {cell.start for row in placed for cell in row}
    limits.check(name, len(starts) * len(placed), _MOST_CELLS, "cells in a table")
    return placed


def _one_line(paragraphs: Sequence[Paragraph], hanging: bool = False) -> Paragraph:
    """A semicolon parts the rows of an inner table, and lines whose numbers would run together."""
    if len(paragraphs) == 1 and not paragraphs[0].row:
        return paragraphs[0]
    gaps, last = [], paragraphs[0]
    for paragraph in paragraphs[1:]:
        numbers = not hanging and last.text[-1:].isdecimal() and paragraph.text[:1].isdecimal()
        gaps.append("" if not (last.text and paragraph.text) else "; " if numbers or last.row else " ")
        last = paragraph if paragraph.text else last
    line = joined(paragraphs, gaps)
    return replace(line, text=line.text.replace("\t", "|"), row=None)


def _with_signs_joined(rows: list[list[_Placed]]) -> list[list[_Placed]]:
    """Filings give $, ) and % cells of their own, to line up the digits. A column with a name is kept."""
    named = {
        (cell.start, cell.end)
        for row in rows
        for cell in row
        if cell.line.text and not _PREFIX.fullmatch(cell.line.text) and not _SUFFIX.fullmatch(cell.line.text)
    }
    result = []
    for row in rows:
        cells = row[:1]
        for cell in row[1:]:
            last = cells[-1]
            left, right = last.line.text, cell.line.text
            prefix = _PREFIX.fullmatch(left) and (last.start, last.end) not in named
            suffix = _SUFFIX.fullmatch(right) and (cell.start, cell.end) not in named
            if (prefix and right and not _PREFIX.fullmatch(right)) or (suffix and left and len(left) < 40):
                line = joined([last.line, cell.line], [""])
                cells[-1] = _Placed(last.start, cell.end, [line], last.header, last.emphasised, line)
            else:
                cells.append(cell)
        result.append(cells)
    return result


def _columns(rows: list[list[_Placed]]) -> dict[int, int]:
    """For each column where a cell starts, its place among the fewest columns that keep all cells apart."""
    ends: dict[int, int] = {}
    for row in rows:
        for cell in row:
            ends[cell.start] = min(cell.end, ends.get(cell.start, cell.end))
    columns, count, end = {}, -1, 0
    for start in sorted(ends):
        if start >= end:
            count, end = count + 1, ends[start]
        end = min(end, ends[start])
        columns[start] = count
    return columns


def _hangs(row: list[_Placed]) -> bool:
    """Whether the row is one text, with at most numbers or a bullet before it."""
    *labels, last = row
    return not labels or (
        all(_LABEL.fullmatch(cell.line.text) for cell in labels) and bool(_WORD.search(last.line.text))
    )


def _frames(rows: list[list[_Placed]]) -> bool:
    """Whether the cells are blocks of a page, which say the same when read one after another."""
    blocks = [cell for row in rows for cell in row if len(cell.paragraphs) > 1]
    if len(rows) == 1:
        return bool(blocks)
    shapes = {tuple(cell.start for cell in row) for row in rows if not _hangs(row)}
    headed = all(cell.header for cell in rows[0])
    return len(shapes) == 1 and not headed and any(len(cell.line.text) > _LONGEST_CELL for cell in blocks)


def _as_paragraphs(row: list[_Placed]) -> list[Paragraph]:
    """Cell after cell, with each number or bullet in front of the text that it hangs beside."""
    paragraphs: list[Paragraph] = []
    waiting: list[Paragraph] = []
    for cell in row:
        is_label = _LABEL.fullmatch(cell.line.text) and cell is not row[-1]
        for paragraph in cell.paragraphs:
            if is_label or (waiting and not paragraph.text):
                waiting.append(paragraph)
            elif waiting and not paragraph.row:
                paragraphs.append(_one_line([*waiting, paragraph], hanging=True))
                waiting = []
            else:
                paragraphs += [*waiting, paragraph]
                waiting = []
    return paragraphs + waiting
