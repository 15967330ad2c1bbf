"""One row of the text pane as a styled line, and what was drawn where. Offsets are the shown text's."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from labeller.tui.lines import Line, width_of
from labeller.tui.text_rows import Row
from labeller.tui.wrapping import graphemes

if TYPE_CHECKING:
    from labeller.tui.table_columns import TableColumns, TableLine

MARGIN = 2
"""Cells kept free at the right, so that candidates' numbers never move the line breaks."""
_BADGES = "⁰¹²³⁴⁵⁶⁷⁸⁹"


class Highlight(NamedTuple):
    start: int
    end: int
    style: str
    """Where highlights overlap, the later one shows."""
    number: int | None = None


class Piece(NamedTuple):
    """Text that is drawn in one run: a row of prose, or a row of one cell."""

    left: int
    """The column at which its cell starts."""
    column: int
    """The one at which its text does."""
    start: int
    end: int
    badges: list[int]


class DrawnRow(NamedTuple):
    line: Line
    pieces: list[Piece]

    def grapheme_at(self, text: str, column: int) -> tuple[int, int]:
        """Beside the words it is an empty place at their nearer end."""
        piece = next((each for each in reversed(self.pieces) if each.left <= column), self.pieces[0])
        if piece.left <= column < piece.column:
            return piece.start, piece.start
        used = piece.column
        for first, last, size in graphemes(text[piece.start : piece.end]):
            used += size + piece.badges.count(piece.start + first)
            if column < used:
                return piece.start + first, piece.start + last
        return piece.end, piece.end


def drawn_row(
    text: str, row: Row, highlights: Sequence[Highlight], doubtful: Sequence[Highlight]
) -> DrawnRow:
    first, last = row.extent
    near = [h for h in highlights if h.start < last and h.end > first]
    pen = _Pen(text, near, [h for h in doubtful if h.start < last and h.end > first])
    if row.table:
        return _table_row(pen, row, *row.table)
    line, end, badges = pen.styled(first, last)
    return DrawnRow(line, [Piece(0, 0, first, end, badges)])


class _Pen:
    def __init__(self, text: str, highlights: list[Highlight], doubtful: list[Highlight]) -> None:
        self._text, self._highlights, self._doubtful = text, highlights, doubtful
        self._badges_left = MARGIN

    def styled(self, start: int, end: int) -> tuple[Line, int, list[int]]:
        """The line, where its text ends, and the offsets that have a number before them."""
        text = self._text[start:end]
        text = text[:-1] if text.endswith("\n") or (len(text) > 1 and text[-1] == " ") else text
        end = start + len(text)
        highlights = [h for h in self._highlights if h.start < end and h.end > start]
        if not (highlights or self._doubtful):
            return [(text, "")], end, []
        numbered = [h for h in highlights if h.number and start <= h.start][: self._badges_left]
        self._badges_left -= len(numbered)
        # Styles change only between graphemes, or a joined emoji would fall apart.
        edges = [start + at for at, _, _ in graphemes(text)] + [end]
        marks = (*highlights, *self._doubtful)
        cuts = {edges[min(bisect_left(edges, at), len(edges) - 1)] for h in marks for at in h[:2]}
        line: Line = []
        for left, right in pairwise(sorted(cuts | {start, end})):
            line += [(_BADGES[h.number or 0], "badge") for h in numbered if left <= h.start < right]
            style = next((h.style for h in reversed(highlights) if h.start <= left < h.end), "")
            # A doubtful word must still stand out where it is evidence.
            under = next((h.style for h in self._doubtful if h.start <= left < h.end), "")
            line.append((text[left - start : right - start], f"{under} {style}".strip()))
        return line, end, [h.start for h in numbered]


def _table_row(pen: _Pen, row: Row, columns: "TableColumns", table_line: "TableLine") -> DrawnRow:
    index, is_header = row.position - table_line.start, table_line.start < columns.body_start
    left, right = (0, 0) if table_line.is_across else columns.hidden()
    line: Line = []
    pieces: list[Piece] = []
    used = edge = 0
    for number, (column, width, is_right) in enumerate(columns.slots(table_line)):
        cell_start, padding = used, columns.gap // 2
        if number:
            bar = ("‹", "key") if left and number == 1 else ("┆" if index else "│", "border")
            line += [(" " * max(0, edge + padding - used), ""), bar]
            used = cell_start = max(used, edge + padding) + 1
            edge += columns.gap
        start, end = table_line.piece(column, index) or (table_line.cells[: column + 1][-1][-1],) * 2
        words, end, badges = pen.styled(start, end)
        size = width_of(words)
        at = max(used, edge + width - size if is_right else edge - min(padding, len(badges)))
        line += [(" " * (at - used), ""), *words]
        pieces.append(Piece(cell_start, at, start, end, badges))
        used, edge = at + size, edge + width
    line.append((" " * max(0, edge - used), ""))
    under = "band" if columns.is_banded(table_line) else ""
    if is_header:
        under = "heading" if row.next == columns.body_start else "strong"
    line = [(words, f"{under} {style}".strip()) for words, style in line if words]
    is_marked = right and index == 0 and used < edge + MARGIN
    return DrawnRow([*line, ("›", "key")] if is_marked else line, pieces)
