"""What is known about a frozen text and is not in it. It is stored and synced with the text."""

from bisect import bisect_right

from msgspec import Struct


class Struck(Struct, frozen=True, array_like=True, gc=False):
    """Words that the page crosses out, and so are not in the text."""

    at: int
    """The offset before which they stood."""
    text: str


class Table(Struct, frozen=True, array_like=True, gc=False):
    """Each row is one line, and has as many tabs as the others. Rows are parted by one or two line breaks."""

    start: int
    end: int
    header_rows: int = 0


class DoubtfulWord(Struct, frozen=True, array_like=True, gc=False):
    """A word that OCR was not sure of."""

    start: int
    end: int
    confidence: int
    """From 0 to 100."""


class Layout(Struct, frozen=True, omit_defaults=True):
    """Each list is in the text's order, and no two of its members overlap."""

    struck: tuple[Struck, ...] = ()
    tables: tuple[Table, ...] = ()
    doubtful: tuple[DoubtfulWord, ...] = ()

    def table_at(self, offset: int) -> Table | None:
        index = bisect_right(self.tables, offset, key=lambda table: table.start) - 1
        return self.tables[index] if index >= 0 and offset <= self.tables[index].end else None

    def doubtful_in(self, start: int, end: int) -> tuple[DoubtfulWord, ...]:
        first = bisect_right(self.doubtful, start, key=lambda word: word.end)
        return self.doubtful[first : bisect_right(self.doubtful, end - 1, key=lambda word: word.start)]


NO_LAYOUT = Layout()
