"""Cutting frozen text into rows, only where it is looked at. Rows are offsets, so nothing is ever shifted."""

import re
from bisect import bisect_right
from itertools import accumulate

from rich.cells import split_graphemes

from labeller.core.plain_text import visible

TextRow = tuple[int, int]
"""Where a row starts, and where the next one does."""

_BLOCK = 4000
"""A paragraph is wrapped in blocks of about this size, so that a text with no line breaks costs no more."""
_NOT_ONE_CELL = re.compile("[^\x00-\xac\xae-\u02ff\u2010-\u2027\u2030-\u205e€™\u2400-\u2426\ufffd]")


def graphemes(text: str) -> list[tuple[int, int, int]]:
    """Start, end and width in cells of each thing that a reader would call a character."""
    if not _NOT_ONE_CELL.search(text):
        return [(index, index + 1, 1) for index in range(len(text))]
    return split_graphemes(visible(text))[0]


class Wrapping:
    def __init__(self, text: str, width: int) -> None:
        self.text, self.width = text, width
        self._blocks: dict[int, list[TextRow]] = {}

    def row_at(self, offset: int) -> TextRow:
        offset = max(0, min(offset, len(self.text) - 1))
        rows = self._rows(self._block_start(offset))
        return rows[bisect_right(rows, offset, key=lambda row: row[0]) - 1]

    def _cut(self, number: int) -> int | None:
        near = number * _BLOCK
        if number < 1 or near >= len(self.text) or "\n" in self.text[near - _BLOCK // 2 : near + 200]:
            return None
        return self.text.find(" ", near, near + 200) + 1 or near

    def _block_start(self, offset: int) -> int:
        number = offset // _BLOCK
        cuts = [cut for n in (number - 1, number) if (cut := self._cut(n)) is not None and cut <= offset]
        return max([self.text.rfind("\n", max(0, offset - 3 * _BLOCK), offset) + 1, *cuts])

    def _rows(self, start: int) -> list[TextRow]:
        if start not in self._blocks:
            number = start // _BLOCK
            cuts = [cut for n in (number, number + 1, number + 2) if (cut := self._cut(n)) and cut > start]
            end = min([self.text.find("\n", start, start + 3 * _BLOCK) + 1 or len(self.text), *cuts])
            if len(self._blocks) > 2000:
                self._blocks.clear()
            starts = [start + at for at in row_starts(self.text[start:end].removesuffix("\n"), self.width)]
            self._blocks[start] = list(zip(starts, [*starts[1:], end], strict=True))
        return self._blocks[start]


def row_starts(text: str, width: int) -> list[int]:
    cut = graphemes(text) if _NOT_ONE_CELL.search(text) else None
    columns = list(accumulate((size for _, _, size in cut), initial=0)) if cut else []
    starts = [0]
    while True:
        start = starts[-1]
        if cut:
            index = bisect_right(cut, start, key=lambda grapheme: grapheme[0]) - 1
            last = max(index + 1, bisect_right(columns, columns[index] + width) - 1)
            limit = cut[last - 1][1]
        else:
            limit = start + width
        if limit >= len(text):
            return starts
        # The space at a break stays with the row before it, in the margin.
        after = text.rfind(" ", start + 1, limit + 1) + 1 or limit
        if after >= len(text):
            return starts
        starts.append(after)
