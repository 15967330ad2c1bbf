"""Reading lines of a table in the text as rows of a list.

A value is taken only if every way of reading the line by the columns' types gives it to the same column.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import chain, combinations, islice, pairwise, permutations, zip_longest
from typing import Any, NamedTuple

from labeller.core.document import FrozenText, Span
from labeller.core.errors import Unreadable
from labeller.core.field_types import read_value, type_of
from labeller.core.layout import Table
from labeller.core.parts import OMITTED, KeyPath, for_part, key_field, key_paths, put_at
from labeller.core.scanning.folding import Place
from labeller.core.schema import Field, Value
from labeller.core.values import Conventions

_LONGEST_LINE = 1000
_MOST_WORDS = 24
"""Of a line whose cells are only a space apart."""
_MOST_CELLS = 10
"""Of a line whose cells have to be told apart by their types."""
_MOST_REORDERED = 5
_LONGEST_VALUE = 6
"""Words."""
_ROW_NUMBER = re.compile(r"\d{1,3}\.?")
_RULED = re.compile(r"[\s|:=+_-]*")
_LINE = re.compile(r"[^\n]+")
_TABLE_CELL = re.compile(r" *([^\t]*?) *(?:\t|\Z)")
_SIGN_ALONE = re.compile(r"[$€£]")

Reading = dict[int, Place]
"""Where each column's value stands, by the column's index."""


class TableRow(NamedTuple):
    value: Value
    evidence: tuple[Span, ...]
    """With paths from the row."""


class TableRows(NamedTuple):
    rows: list[TableRow]
    unread: int
    """Lines that give no row, the heading and ruled lines aside."""


def rows_in(frozen: FrozenText, item: Field, span: Span, conventions: Conventions) -> TableRows:
    """One row for each line that the span touches."""
    reader = _Reader(frozen, item, conventions)
    rows, unread = [], 0
    for line in _lines(frozen.text, span):
        if _RULED.fullmatch(frozen.text, *line):
            continue
        reader.enter(frozen.layout.table_at(line[0]))
        if reader.takes_heading(line):
            continue
        row = reader.row(line)
        # A line with a date or an amount is a row, even where the file sets it as a header.
        if line[0] < reader.body_start and not (row and reader.is_typed):
            continue
        if row:
            rows.append(row)
        else:
            unread += 1
    return TableRows(rows, unread)


def _lines(text: str, span: Span) -> Iterator[Place]:
    start, end = text.rfind("\n", 0, span.start) + 1, text.find("\n", span.end - 1)
    for line in text[start : end if end >= 0 else len(text)].split("\n"):
        yield start, start + len(line)
        start += len(line) + 1


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.lower())


class _Reader:
    def __init__(self, frozen: FrozenText, item: Field, conventions: Conventions) -> None:
        self._frozen, self._text, self._conventions = frozen, frozen.text, conventions
        fields = ((path, key_field(item, path) or item) for path in key_paths(item))
        self._columns: list[tuple[KeyPath, Field]] = [each for each in fields if type_of(each[1]).is_scalar]
        self._heading: dict[int, int] = {}
        """The cell that each column has, where a heading names it."""
        self._heading_size = 0
        self._read = cache(self._read_once)
        self.is_typed = any(not type_of(field).is_free_text for _, field in self._columns)
        self._table: Table | None = None
        self.body_start = 0
        self._under_header: dict[int, range] = {}
        """The cells that each column has, where the header of the layout's table names it."""

    def enter(self, table: Table | None) -> None:
        """A table's header counts for its rows whether or not it is selected, and for no others."""
        if table == self._table:
            return
        self._table, self._heading, self._under_header, self.body_start = table, {}, {}, 0
        if table is None or not table.header_rows:
            return
        lines = list(islice(_LINE.finditer(self._text, table.start, table.end), table.header_rows))
        self.body_start = lines[-1].end() if lines else 0
        stacks = zip_longest(*(line[0].split("\t") for line in lines), fillvalue="")
        cells = [_words(" ".join(stack)) for stack in stacks]
        found = self._named(cells)
        if len(set(found.values())) == len(self._columns):
            # A heading that was merged over several cells stands in the first of them.
            ends = dict(pairwise([*(index for index, cell in enumerate(cells) if cell), len(cells)]))
            self._under_header = {column: range(index, ends[index]) for column, index in found.items()}

    def _named(self, cells: list[list[str]]) -> dict[int, int]:
        """The one cell of a heading that names each column, where there is one."""
        found = {}
        for column, (path, _) in enumerate(self._columns):
            name = _words(path[-1]) if path else []
            near = [n for n, cell in enumerate(cells) if name and set(name) <= set(cell)]
            if len(fitting := [n for n in near if cells[n] == name] or near) == 1:
                found[column] = fitting[0]
        return found

    def _by_header(self, line: Place) -> Reading:
        cells = [cell.span(1) for cell in _TABLE_CELL.finditer(self._text, *line)]
        reading = {}
        for column, indexes in self._under_header.items():
            filled = [cell for cell in cells[indexes.start : indexes.stop] if cell[0] < cell[1]]
            if filled[1:] and _SIGN_ALONE.fullmatch(self._text, *filled[-1]):
                filled.pop()  # It is the next column's.
            reading[column] = (filled[0][0], filled[-1][1]) if filled else (line[1], line[1])
        return reading

    def _read_once(self, column: int, place: Place) -> Any:
        with suppress(Unreadable):
            words = " ".join(self._text[slice(*place)].split())
            return read_value(self._columns[column][1], words, self._conventions)
        return OMITTED

    def _cells(self, line: Place) -> list[Place]:
        """Empty cells are kept where tabs or bars show them."""
        text, (start, end) = self._text, line
        bare = text[start:end].strip(" ")
        if not self._table and bare.startswith("|") and bare.endswith("|") and len(bare) > 1:
            start, end = text.index("|", start) + 1, text.rindex("|", start, end)
        apart = r"\t" if self._table or "\t" in bare else r"\|" if "|" in bare else r"(?<=\S)\s{2,}(?=\S)"
        edges = [
            start,
            *(at for gap in re.compile(apart).finditer(text, start, end) for at in gap.span()),
            end,
        ]
        cells: list[Place] = []
        for left, right in zip(edges[::2], edges[1::2], strict=True):
            piece = text[left:right]
            left += len(piece) - len(piece.lstrip())
            right = left + len(piece.strip())
            # Filings set a currency sign or a percent sign in a cell of its own.
            if cells and (_SIGN_ALONE.fullmatch(text, *cells[-1]) or piece.strip() == "%"):
                left = cells.pop()[0]
            cells.append((left, right))
        return cells

    def takes_heading(self, line: Place) -> bool:
        cells = [_words(self._text[slice(*cell)]) for cell in self._cells(line)]
        if any(word.isdigit() for cell in cells for word in cell):
            return False
        found = self._named(cells)
        if len(found) < len(self._columns) or not found:
            return False
        if len(set(found.values())) == len(found):
            self._heading, self._heading_size = found, len(cells)
        return True

    def row(self, line: Place) -> TableRow | None:
        if line[1] - line[0] > _LONGEST_LINE or not self._columns:
            return None
        readings = self._readings(line)
        first = next(readings, {})
        for other in readings:
            first = {column: place for column, place in first.items() if other.get(column) == place}
            if not first:
                break
        stated = {c: place for c, place in sorted(first.items()) if self._read(c, place) is not None}
        # Any line at all can be read as text, so text alone makes a row only if it fills every column.
        typed = any(not type_of(self._columns[column][1]).is_free_text for column in stated)
        if not stated or not (typed or len(first) == len(self._columns)):
            return None
        value: Value = {}
        evidence = []
        for column, place in stated.items():
            path = self._columns[column][0]
            if path:
                put_at(value, path, self._read(column, place))
            else:
                value = self._read(column, place)
            evidence.append(for_part(self._frozen.span(*place), ".".join(path)))
        return TableRow(value, tuple(evidence))

    def _readings(self, line: Place) -> Iterator[Reading]:
        cells, columns = self._cells(line), range(len(self._columns))
        if self._heading and len(cells) == self._heading_size:
            named = {column: cells[index] for column, index in self._heading.items()}
            return iter([named] if self._fits(named) else [])
        if self._under_header:
            named = self._by_header(line)
            return iter([named] if self._fits(named) else [])
        if len(cells) == 1 and len(columns) > 1:
            words = [word.span() for word in re.compile(r"\S+").finditer(self._text, *line)]
            if len(words) > _MOST_WORDS:
                return iter(())
            if first := next(splits := self._splits(words, 0), None):
                return chain([first], splits)
            cells = self._typed_cells(words)
        elif len(cells) > 1:
            cells = [*self._without_row_number(cells[0]), *cells[1:]]
        if len(cells) == len(columns) and self._fits(dict(enumerate(cells))):
            return iter([dict(enumerate(cells))])
        cells = [cell for cell in cells if cell[0] < cell[1]]
        if len(cells) > _MOST_CELLS or len(columns) > _MOST_CELLS:
            return iter(())
        # Nothing says that the table's columns stand in the schema's order.
        choices = permutations if min(len(cells), len(columns)) <= _MOST_REORDERED else combinations
        if len(cells) >= len(columns):
            ways = (dict(enumerate(chosen)) for chosen in choices(cells, len(columns)))
        else:
            ways = (dict(zip(chosen, cells, strict=True)) for chosen in choices(columns, len(cells)))
        return (way for way in ways if self._fits(way) and not self._takes_row_number(way, cells))

    def _without_row_number(self, cell: Place) -> list[Place]:
        """A row's number may stand only a space before its first value."""
        number = re.compile(rf"({_ROW_NUMBER.pattern}) +").match(self._text, *cell)
        if number is None or any(self._read(c, cell) is not OMITTED for c in range(len(self._columns))):
            return [cell]
        return [number.span(1), (number.end(), cell[1])]

    def _typed_cells(self, words: Sequence[Place]) -> list[Place]:
        """The longest runs of words that some column can read, in a line that has other columns too."""
        if any(type_of(field).is_free_text for _, field in self._columns):
            return []
        runs = [(one[0], other[1]) for n, one in enumerate(words) for other in words[n : n + _LONGEST_VALUE]]
        runs = [(start, end - (self._text[end - 1] in ":;")) for start, end in runs]
        columns = range(len(self._columns))
        read = [run for run in runs if any(self._read(c, run) not in (OMITTED, None) for c in columns)]
        cells: list[Place] = []
        for start, end in sorted(read, key=lambda run: run[0] - run[1]):
            if all(end <= other[0] or other[1] <= start for other in cells):
                cells.append((start, end))
        return sorted(cells) if len(cells) >= len(columns) else []

    def _takes_row_number(self, reading: Reading, cells: Sequence[Place]) -> bool:
        """The 5 that starts a line is no amount, where the line has one with a currency sign."""
        signed = [
            cell for cell in cells if _SIGN_ALONE.match(self._text, *cell) and cell not in reading.values()
        ]
        return any(
            place == cells[0]
            and _ROW_NUMBER.fullmatch(self._text, *place)
            and any(self._read(column, cell) is not OMITTED for cell in signed)
            for column, place in reading.items()
        )

    def _fits(self, reading: Reading) -> bool:
        return all(self._read(column, place) is not OMITTED for column, place in reading.items())

    def _splits(self, words: Sequence[Place], column: int) -> Iterator[Reading]:
        """Every way to share the words out among the columns from this one on."""
        later = len(self._columns) - column - 1
        for size in range(1, len(words) - later + 1) if later else [len(words)]:
            place = words[0][0], words[size - 1][1]
            if self._read(column, place) is not OMITTED:
                for rest in self._splits(words[size:], column + 1) if later else [{}]:
                    yield {column: place, **rest}
