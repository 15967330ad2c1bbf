"""The rows of the text pane, of prose and of tables alike, worked out only where they are looked at."""

from __future__ import annotations

from bisect import bisect_right
from typing import TYPE_CHECKING, NamedTuple

from labeller.tui.shown_text import ShownText
from labeller.tui.wrapping import Wrapping

if TYPE_CHECKING:
    from labeller.tui.table_columns import TableColumns, TableLine


class Row(NamedTuple):
    """Rows tile the shown text. The nth row of a table's line has the line's nth offset as its position."""

    position: int
    next: int
    table: tuple[TableColumns, TableLine] | None = None

    @property
    def names_columns(self) -> bool:
        """Whether it has words in view beyond a table's first column."""
        if self.table is None:
            return False
        columns, line = self.table
        pieces = (line.piece(slot.column, self.position - line.start) for slot in columns.slots(line)[1:])
        return any(piece and piece[0] < piece[1] for piece in pieces)

    @property
    def extent(self) -> tuple[int, int]:
        """From the first offset that is drawn in it to the last."""
        if self.table is None:
            return self.position, self.next
        line = self.table[1]
        index = self.position - line.start
        pieces = [piece for column in range(len(line.cells)) if (piece := line.piece(column, index))]
        return pieces[0][0], line.end if self.next == line.end else pieces[-1][1]


class TextRows:
    def __init__(self, shown: ShownText, width: int) -> None:
        self._shown, self.width = shown, width
        self.wrapping = Wrapping(shown.text, width)
        self._columns: dict[int, TableColumns] = {}

    def _table_at(self, offset: int) -> TableColumns | None:
        tables = self._shown.tables
        index = bisect_right(tables, offset, key=lambda table: table.start) - 1
        if index < 0 or offset > tables[index].end:
            return None
        if index not in self._columns:
            from labeller.tui.table_columns import TableColumns

            self._columns[index] = TableColumns(self._shown.text, tables[index], self.width)
        return self._columns[index]

    def at(self, position: int) -> Row:
        position = max(0, min(position, len(self._shown.text) - 1))
        columns = self._table_at(position)
        if columns is None:
            return Row(*self.wrapping.row_at(position))
        line = columns.line_at(position)
        last = line.start + line.height - 1
        return Row(min(position, last), position + 1 if position < last else line.end, (columns, line))

    def holding(self, offset: int) -> Row:
        """The row in which this offset of the shown text is drawn."""
        row = self.at(offset)
        if row.table is None:
            return row
        line = row.table[1]
        return self.at(line.start + line.cell_at(offset)[1])

    def starting(self, position: int, count: int) -> list[Row]:
        rows = [self.at(position)]
        while len(rows) < count and rows[-1].next < len(self._shown.text):
            rows.append(self.at(rows[-1].next))
        return rows

    def moved(self, position: int, rows: int) -> int:
        """The position of the row that many below, or above."""
        if rows >= 0:
            return self.starting(position, rows + 1)[-1].position
        position = self.at(position).position
        for _ in range(-rows):
            position = self.at(position - 1).position
        return position

    def header_above(self, position: int, most: int) -> list[Row]:
        """The rows of a table's header that have gone off the top. Of a tall one, those that say most."""
        columns = self._table_at(position)
        rows: list[Row] = []
        if columns:
            position = min(position, columns.body_start)
            while position > columns.table.start and len(rows) < 3 * most:
                rows.insert(0, self.at(position - 1))
                position = rows[0].position
        if len(rows) > most:
            rows = [row for row in rows if row.names_columns] or rows
        return rows[len(rows) - most :] if len(rows) > most else rows
