"""A page measured in the terminal's cells: as a picture, or as its words laid out where they are printed."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby, pairwise
from math import ceil
from statistics import median

from rich.cells import cell_len
from textual.geometry import Region, Size

from labeller.core.boxes import PAGE_UNITS, PageShape, TextBox
from labeller.core.plain_text import visible
from labeller.tui.lines import Line
from labeller.tui.text_pane import Highlight
from labeller.tui.wrapping import graphemes

_COLUMN_GAP = 2.5
"""In characters' widths. A narrower gap is a space between words, however justified text stretches it."""
_MOST_COLUMNS = 400
_MOST_EMPTY_ROWS = 2
_CURRENCIES = ("$", "€", "£")
_FILLED = 0.8
"""Of the width. The rest is for lines that need more than their share."""
_FIGURE = re.compile(r"[-–—(]?[$€£]?[\d,.]*\d ?%?\)?%?")
"""It is set flush right, as in a table."""
_MOST_PIXELS = 6_000


class Sheet:
    size: Size
    places: dict[TextBox, Region]
    """In the text's order."""

    def place(self, word: TextBox, start: int, end: int) -> Region:
        """Of those characters of the box that lie between the offsets."""
        raise NotImplementedError


class PictureSheet(Sheet):
    def __init__(self, shape: PageShape, words: Sequence[TextBox], width: int, cell: tuple[int, int]) -> None:
        """`width` is in pixels."""
        tall = max(shape.height, 1) / max(shape.width, 1)
        width = max(1, min(width, _MOST_PIXELS, int(_MOST_PIXELS / tall)))
        self.pixels = width, max(1, round(width * tall))
        self._across, self._down = (pixels / side for pixels, side in zip(self.pixels, cell, strict=True))
        self.size = Size(ceil(self._across), ceil(self._down))
        self.places = {word: self.place(word, word.start, word.end) for word in words}

    def place(self, word: TextBox, start: int, end: int) -> Region:
        box = word.part(start, end)
        return Region.from_corners(
            int(box.left * self._across / PAGE_UNITS),
            int(box.top * self._down / PAGE_UNITS),
            int(box.right * self._across / PAGE_UNITS) + 1,
            int(box.bottom * self._down / PAGE_UNITS) + 1,
        )


class TextSheet(Sheet):
    def __init__(self, text: str, words: Sequence[TextBox], width: int) -> None:
        """Its columns are drawn together as far as `width`, if the words allow it."""
        self._text = text
        self._rows: list[list[TextBox]] = []
        self.places = dict.fromkeys(words, Region())
        if words:
            self._lay_out(words, width)
        self.size = Size(max((place.right for place in self.places.values()), default=0), len(self._rows))

    def place(self, word: TextBox, start: int, end: int) -> Region:
        left, right = (cell_len(visible(self._text[word.start : min(at, word.end)])) for at in (start, end))
        return Region(self.places[word].x + left, self.places[word].y, max(1, right - left), 1)

    def _cells(self, word: TextBox) -> int:
        return cell_len(visible(self._text[word.start : word.end]))

    def _lay_out(self, words: Sequence[TextBox], width: int) -> None:
        lines = _printed_lines(words)
        widths = [(word.box.right - word.box.left) / max(1, self._cells(word)) for word in words]
        letter = max(median(widths), PAGE_UNITS / _MOST_COLUMNS)
        phrases = [_phrases(self._text, line, letter * _COLUMN_GAP) for line in lines]
        columns = self._columns(phrases, letter, width)
        middles = [median(word.box.top + word.box.bottom for word in line) / 2 for line in lines]
        gaps = [below - above for above, below in pairwise(middles)]
        height = median(word.box.bottom - word.box.top for word in words)
        pitch = max(1, height, min(sorted(gaps)[len(gaps) // 4] if gaps else 0, 2 * height))
        for line, gap in zip(phrases, [0, *gaps], strict=True):
            self._rows += [[] for _ in range(min(_MOST_EMPTY_ROWS, int(gap / pitch - 0.4)))]
            x = -2
            for phrase in line:
                left = columns[phrase[0].box.left]
                if self._is_figure(phrase):
                    left = columns[phrase[-1].box.right] - self._phrase_cells(phrase)
                x = max(x + 2, left)
                for before, word in pairwise([phrase[0], *phrase]):
                    x += word is not before and word.start != before.end
                    self.places[word] = Region(x, len(self._rows), self._cells(word), 1)
                    x = self.places[word].right
            self._rows.append([word for phrase in line for word in phrase])

    def _is_figure(self, phrase: list[TextBox]) -> bool:
        return bool(_FIGURE.fullmatch(self._text, phrase[0].start, phrase[-1].end))

    def _phrase_cells(self, phrase: list[TextBox]) -> int:
        spaces = sum(word.start != before.end for before, word in pairwise(phrase))
        return spaces + sum(map(self._cells, phrase))

    def _columns(self, lines: list[list[list[TextBox]]], letter: float, width: int) -> dict[int, int]:
        """A column for each edge of a phrase, so that what is aligned stays so, and all fits."""
        needs: dict[int, list[tuple[int, int]]] = defaultdict(list)
        for line in lines:
            for before, phrase in pairwise([[], *line]):
                left = phrase[0].box.left
                needs[left] += [(before[-1].box.right, 2)] if before else []
                # Words that end their line push nothing aside, or one long line would spread a whole table.
                is_free = phrase is line[-1] and not self._is_figure(phrase)
                needs[phrase[-1].box.right] += [] if is_free else [(left, self._phrase_cells(phrase))]
        edges = sorted(needs)
        step = max(letter, (edges[-1] - edges[0]) / (width * _FILLED))
        columns: dict[int, int] = {}
        column = 0
        for edge in edges:
            needed = (columns.get(earlier, 0) + cells for earlier, cells in needs[edge])
            column = columns[edge] = max(column, round((edge - edges[0]) / step), *needed)
        return columns

    def lines(self, window: Region, highlights: Sequence[Highlight]) -> list[Line]:
        return [
            self._line(self._rows[y], window, highlights) if 0 <= y < len(self._rows) else []
            for y in window.line_range
        ]

    def _line(self, words: list[TextBox], window: Region, highlights: Sequence[Highlight]) -> Line:
        def style(start: int, end: int) -> str:
            return next((h.style for h in reversed(highlights) if h.start <= start and end <= h.end), "")

        cells: Line = []
        used, before = window.x, None
        for word in words:
            x, text = self.places[word].x, visible(self._text[word.start : word.end])
            for first, last, size in graphemes(text):
                # One character past the window is kept, so that a line that goes on ends in an ellipsis.
                if window.x <= x and used <= window.right:
                    is_between = before and not first and 0 < word.start - before.end <= 2
                    cells.append(
                        (" " * (x - used), style(word.start - 1, word.start + 1) if is_between else "")
                    )
                    cells.append((text[first:last], style(word.start + first, word.start + first + 1)))
                    used = x + size
                x += size
            before = word
        return [
            ("".join(text for text, _ in run), name)
            for name, run in groupby((cell for cell in cells if cell[0]), key=lambda cell: cell[1])
        ]


def _printed_lines(words: Sequence[TextBox]) -> list[list[TextBox]]:
    """From the top down, and each from the left."""
    lines: list[list[TextBox]] = []
    for word in sorted(words, key=lambda word: word.box.top + word.box.bottom):
        if lines and _is_level(lines[-1][len(lines[-1]) // 2], word):
            lines[-1].append(word)
        else:
            lines.append([word])
    return [sorted(line, key=lambda word: word.box.left) for line in lines]


def _is_level(one: TextBox, other: TextBox) -> bool:
    shared = min(one.box.bottom, other.box.bottom) - max(one.box.top, other.box.top)
    return 3 * shared >= min(word.box.bottom - word.box.top for word in (one, other))


def _phrases(text: str, line: list[TextBox], gap: float) -> list[list[TextBox]]:
    phrases = [line[:1]]
    for before, word in pairwise(line):
        # A table's currency sign often stands nearer to the figure before it than to its own.
        is_cell = text[word.start - 1 : word.start] == "\t" or text[word.start : word.end] in _CURRENCIES
        if word.box.left - before.box.right > gap or (is_cell and text[before.end - 1] in "0123456789)%"):
            phrases.append([])
        phrases[-1].append(word)
    return phrases
