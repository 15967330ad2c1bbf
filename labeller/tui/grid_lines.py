"""The rows of a list as lines, in columns that share the width."""

from collections.abc import Sequence

from rich.cells import cell_len

from labeller.core.field_types import show_value, type_of
from labeller.core.parts import OMITTED, value_at
from labeller.core.plain_text import visible
from labeller.core.schema import Value
from labeller.tui.lines import Line, fit
from labeller.workspace.review.row_lists import Column, Row

ROW_SYMBOLS = {
    "unseen": ("·", "dim", "still to be checked"),
    "agreed": ("=", "good", "labelled so already, and only has to be seen"),
    "accepted": ("✓", "good", "accepted"),
    "corrected": ("✎", "good", "corrected"),
    "entered": ("+", "good", "added"),
    "offered": ("?", "warn", "offered by another run, and left out unless it is accepted"),
    "disputed": ("≠", "bad", "the two sides differ"),
    "rejected": ("✗", "bad", "rejected"),
}
GAP = 2
_NARROWEST = 12
_MEASURED = 400


def part_words(column: Column, row_value: Value) -> str:
    value = OMITTED if row_value is None else value_at(row_value, column.key_path)
    return "" if value is OMITTED else show_value(column.field, value)


def gutter(row: Row, number: int, digits: int, *, marked: bool) -> Line:
    symbol, style, _ = ROW_SYMBOLS[row.state]
    return [("▶" if marked else " ", "key"), (f"{number:>{digits}} ", "dim"), (f"{symbol} ", style)]


class Grid:
    """It keeps each row's words, so that a key costs the same however long the list is."""

    def __init__(self, columns: Sequence[Column], rows: Sequence[Row]) -> None:
        self._columns = columns
        self._words: dict[int, tuple[Value, dict[str, str], list[str]]] = {}
        self._wanted = [max(cell_len(column.path), 4) for column in columns]
        self._first = 0
        for row in rows:
            self.words(row)

    def words(self, row: Row) -> list[str]:
        known = self._words.get(row.id)
        if known is None or known[0] is not row.value or known[1] != row.unreadable:
            words = [row.unreadable.get(c.path) or part_words(c, row.value) for c in self._columns]
            self._wanted = [max(size, _size(text)) for size, text in zip(self._wanted, words, strict=True)]
            known = self._words[row.id] = row.value, row.unreadable, words
        return known[2]

    def widths(self, width: int, focus: int) -> dict[int, int]:
        """Of the columns that fit, by index. The widest give way first, and then the grid scrolls."""
        least = [min(wanted, _NARROWEST) + GAP for wanted in self._wanted]
        self._first = min(self._first, focus)
        while self._first < focus and sum(least[self._first : focus + 1]) > width + GAP:
            self._first += 1
        last = focus + 1
        while last < len(least) and sum(least[self._first : last + 1]) <= width + GAP:
            last += 1
        shown = sorted(range(self._first, last), key=lambda index: self._wanted[index])
        room, widths = width - GAP * (len(shown) - 1), {}
        for done, index in enumerate(shown):
            widths[index] = min(self._wanted[index], room // (len(shown) - done))
            room -= widths[index]
        return dict(sorted(widths.items()))

    def cut(self, row: Row, widths: dict[int, int]) -> list[int]:
        """The columns whose words are not all in the row's line."""
        return [index for index, text in enumerate(self.words(row)) if _size(text) > widths.get(index, 0)]

    def heading(self, widths: dict[int, int], focus: int) -> Line:
        styles = ["key" if index == focus else "dim" for index in range(len(self._columns))]
        return self._line([column.path for column in self._columns], styles, widths)

    def line(self, row: Row, styles: Sequence[str], widths: dict[int, int]) -> Line:
        return self._line(self.words(row), styles, widths)

    def _line(self, words: Sequence[str], styles: Sequence[str], widths: dict[int, int]) -> Line:
        line: Line = []
        for index, width in widths.items():
            text = words[index]
            if type_of(self._columns[index].field).is_numeric:
                text = " " * (width - _size(text)) + text
            line += [*fit([(text, "")], width, styles[index]), (" " * GAP, "")]
        return line[:-1]


def _size(text: str) -> int:
    return cell_len(visible(text[:_MEASURED])) + max(0, len(text) - _MEASURED)
