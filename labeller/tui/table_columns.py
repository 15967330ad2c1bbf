"""A table of the text in aligned columns. A cell wraps within its column, so none is ever cut."""

import re
from bisect import bisect_right
from itertools import islice, zip_longest
from typing import NamedTuple

from rich.cells import cell_len

from labeller.core.layout import Table
from labeller.core.plain_text import visible
from labeller.core.scanning.folding import Place
from labeller.tui.wrapping import row_starts

_LINE = re.compile(r"[^\n]+")
_BREAKS = re.compile(r"\n*")
_FIGURE = re.compile(r"[-+−–—$€£¥()%x\[\]\d.,\s]+")
_MEASURED_WHOLE = 40_000
"""Characters. A longer table's columns are measured on a sample of its lines."""
_SAMPLE = 60
_NARROW, _NARROW_PROSE, _PROSE, _LONGEST_WORD, _UNMEASURED = 12, 20, 60, 24, 6


class Slot(NamedTuple):
    """A cell that is in view, and the room that it has."""

    column: int
    width: int
    is_right: bool = False


class TableLine(NamedTuple):
    """One row of the table, which may take several rows of the screen."""

    start: int
    end: int
    """Where the next line starts."""
    cells: list[list[int]]
    """For each cell, where each of its rows starts, and then where it ends."""
    height: int
    is_across: bool
    """Only its first cell has words, so they may run over the other columns."""

    def piece(self, column: int, row: int) -> Place | None:
        edges = self.cells[column] if column < len(self.cells) else []
        return (edges[row], edges[row + 1]) if row + 1 < len(edges) else None

    def cell_at(self, offset: int) -> tuple[int, int]:
        """The column, and the row within the line."""
        column = bisect_right(self.cells, offset, key=lambda edges: edges[0]) - 1
        edges = self.cells[column]
        return column, min(bisect_right(edges, offset), len(edges) - 1) - 1


def _size(text: str) -> int:
    return len(text) if text.isascii() else cell_len(visible(text))


def _is_across(cells: list[str]) -> bool:
    return not "".join(cells[1:]).strip()


class TableColumns:
    def __init__(self, text: str, table: Table, width: int) -> None:
        self._text, self.table, self._width = text, table, width
        self._lines: dict[int, TableLine] = {}
        self._is_sampled = table.end - table.start > _MEASURED_WHOLE
        every = _LINE.finditer(text, table.start, table.end)
        found = list(islice(every, _SAMPLE + table.header_rows if self._is_sampled else None))
        self._numbers = {} if self._is_sampled else {line.start(): n for n, line in enumerate(found)}
        header = found[: table.header_rows] if table.header_rows < len(found) else []
        self.body_start = found[len(header)].start() if found else table.start
        self._last_header = header[-1].start() if header else table.start
        body = [line[0] for line in found[len(header) :]]
        if self._is_sampled:
            step = (table.end - table.start) // _SAMPLE
            body += [text[slice(*self._bounds(at))] for at in range(table.end, self.body_start, -step)]
        self._measure([line[0].split("\t") for line in header], [line.split("\t") for line in body])
        self.first = 0
        """How many columns are scrolled out of view."""

    def _measure(self, header: list[list[str]], body: list[list[str]]) -> None:
        width, count = self._width, max(map(len, [*header, *body]), default=1)
        heads, columns = (
            [
                [cell for cell in column[1:] if cell.strip()]
                for column in zip_longest(
                    [""] * count, *(c for c in lines if not _is_across(c)), fillvalue=""
                )
            ]
            for lines in (header, body)
        )
        own_heads = header[-1] if header and not _is_across(header[-1]) else []
        self._is_figures = [
            2 * sum(len(cell) < 40 and bool(_FIGURE.fullmatch(cell)) for cell in cells[:40]) > len(cells[:40])
            for cells in columns
        ]
        full, unwrapped, least, roomy = [], [], [], []
        for head, cells, own_head in zip_longest(heads, columns, own_heads, fillvalue=""):
            own = max(map(_size, cells), default=0)
            # Lines outside the sample may have more in this column.
            own = max(own + 1, _UNMEASURED) if self._is_sampled else own
            word = min(_LONGEST_WORD, max(map(_size, " ".join([*head, *cells]).split()), default=0))
            narrow = _NARROW if own < _PROSE else _NARROW_PROSE
            full.append(min(width, max(own, word, _size(str(own_head).strip()))))
            unwrapped.append(min(width, max(own, word)))
            least.append(min(width, max(word, min(own, narrow))))
            roomy.append(min(width, max(word, min(own, max(narrow, min(36, width * 2 // 5))))))
        self._used = [column for column in range(count) if full[column]] or [0]
        gaps = len(self._used) - 1
        self.gap = 3 if sum(least) + 3 * gaps <= width else 1
        room = width - self.gap * gaps
        # The header wraps before the body does.
        self._wraps = sum(unwrapped) > room
        self.widths = _shared_out(*((least, unwrapped) if self._wraps else (unwrapped, full)), room)
        self.widths = self.widths if sum(least) <= room else roomy
        self._wraps &= self.widths != unwrapped

    def _bounds(self, offset: int) -> Place:
        """Of the line, without the breaks after it."""
        text, table = self._text, self.table
        offset = min(offset, table.end)
        while offset > table.start and text[offset - 1] == "\n" and text[offset : offset + 1] in ("\n", ""):
            offset -= 1
        end = text.find("\n", offset, table.end)
        return text.rfind("\n", table.start, offset) + 1 or table.start, table.end if end < 0 else end

    def line_at(self, offset: int) -> TableLine:
        start, end = self._bounds(offset)
        if start not in self._lines:
            if len(self._lines) > 2000:
                self._lines.clear()
            self._lines[start] = self._line(start, end)
        return self._lines[start]

    def _line(self, start: int, end: int) -> TableLine:
        texts = self._text[start:end].split("\t", len(self.widths) - 1)
        is_across, cells, at = _is_across(texts), [], start
        widths = dict(enumerate(self.widths))
        if is_across or start < self._last_header:
            slots = self._slots(start, [bool(words.strip()) for words in texts], is_across=is_across)
            widths = {slot.column: slot.width for slot in slots}
        for column, words in enumerate(texts):
            starts = row_starts(words, widths.get(column, self._width)) if words.strip() else [0]
            cells.append([*(at + each for each in starts), at + len(words)])
            at += len(words) + 1
        breaks = _BREAKS.match(self._text, end, max(end + 1, self.table.end))
        return TableLine(start, breaks.end() if breaks else end, cells, max(map(len, cells)) - 1, is_across)

    def slots(self, line: TableLine) -> list[Slot]:
        cells = line.cells if line.start < self._last_header else []
        filled = [bool(self._text[edges[0] : edges[-1]].strip()) for edges in cells]
        return self._slots(line.start, filled, is_across=line.is_across)

    def _slots(self, start: int, filled: list[bool], *, is_across: bool) -> list[Slot]:
        if is_across:
            return [Slot(0, self._width)]
        if start >= self._last_header:
            return [Slot(column, self.widths[column], self._is_figures[column]) for column in self.in_view()]
        # In a header's upper lines, a cell stands over the empty ones after it.
        owners = [column for column, has_words in enumerate(filled) if has_words and column]
        slots: list[Slot] = []
        for column in self.in_view():
            index = bisect_right(owners, column)
            owner, width = owners[index - 1] if index else column, self.widths[column]
            if slots and slots[-1].column == owner:
                slots[-1] = Slot(owner, slots[-1].width + self.gap + width)
            else:
                slots.append(Slot(owner, width, self._is_figures[column]))
        return slots

    def is_banded(self, line: TableLine) -> bool:
        """Every other line, where cells wrap and it would be hard to see where a line ends."""
        return self._wraps and line.start >= self.body_start and self._numbers.get(line.start, 0) % 2 == 1

    def in_view(self) -> list[int]:
        """Whole columns only, since part of a number reads as another number."""
        used, widths = self._used, self.widths
        shown = used[self.first :]
        # The first column names the rows, so it stays while there is room.
        if self.first and self._keeps_first(shown[0]):
            shown = [used[0], *shown]
        room = self._width + self.gap
        for count, column in enumerate(shown):
            room -= widths[column] + self.gap
            if room < 0:
                return shown[: max(1, count)]
        return shown

    def _keeps_first(self, beside: int) -> bool:
        return self.widths[self._used[0]] + self.gap + self.widths[beside] <= self._width

    def shows(self, line: TableLine, offset: int) -> bool:
        column = line.cell_at(offset)[0]
        return column not in self._used or any(slot.column == column for slot in self.slots(line))

    def hidden(self) -> tuple[int, int]:
        """How many columns are out of view to the left, and to the right."""
        shown = self.in_view()
        right = sum(column > shown[-1] for column in self._used)
        return len(self._used) - len(shown) - right, right

    def scroll(self, by: int) -> bool:
        """By one column. Returns whether there was one more that way."""
        before = self.in_view()
        if not self.hidden()[by > 0]:
            return False
        while self.in_view() == before:
            self.first += by
        self._lines = {start: line for start, line in self._lines.items() if start >= self._last_header}
        return True

    def reveal(self, column: int) -> None:
        while column in self._used and column not in (shown := self.in_view()):
            self.scroll(1 if column > shown[-1] else -1)


def _shared_out(least: list[int], full: list[int], room: int) -> list[int]:
    """The widest columns give way first."""

    def capped(most: int) -> list[int]:
        return [max(low, min(high, most)) for low, high in zip(least, full, strict=True)]

    return capped(bisect_right(range(max(full) + 1), room, key=lambda most: sum(capped(most))) - 1)
