"""Words become printed lines. A wide gap ends one, so each cell or column has lines of its own."""

import re
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from labeller.ingest.outline_words import WORDS, as_heading
from labeller.ingest.pdf_words import Word, WordPage

_NUMBER = (
    rf"(?:(?:§|{as_heading(WORDS.clause_words)}) ?[\dIVX][\d.IVX]*"
    r"|\d+\.[\d.]*|\(?\w{1,4}\)|[A-Za-z]\.|[ivxIVX]{2,4}\.)"
)
ITEM = re.compile(rf"{_NUMBER}(?: [^a-z]|\Z)|[•▪●◦☐☒☑]|第\d+条|\(\w{{1,4}}\) ")
LABEL = re.compile(rf"{_NUMBER}|[•▪●◦]")
GAP = 0.8
"""In line heights: wider than a space between words."""


@dataclass(slots=True, eq=False)
class PrintedLine:
    words: list[Word]
    text: str
    left: float
    top: float
    right: float
    bottom: float
    order: int = 0
    """Its place in the drawing order."""
    edge: float = 0
    """The right edge of its column."""

    @property
    def height(self) -> float:
        return max(self.bottom - self.top, 1.0)

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2


class PrintedTable(NamedTuple):
    rows: list[list[list[PrintedLine]]]
    """Each cell's lines. All rows have as many cells."""
    header_rows: int


Block = PrintedLine | PrintedTable


def line_of(words: list[Word], order: int = 0) -> PrintedLine:
    if len(words) == 1:
        [word] = words
        return PrintedLine(words, word.text, word.left, word.top, word.right, word.bottom, order)
    # A bullet or a footnote mark is not of the line's size.
    main = max(words, key=lambda word: len(word.text))
    text = words[0].text + "".join(word.text if word.joined else f" {word.text}" for word in words[1:])
    right = max(word.right for word in words)
    return PrintedLine(words, text, words[0].left, main.top, right, main.bottom, order)


def joined(lines: list[PrintedLine]) -> PrintedLine:
    if len(lines) == 1:
        return lines[0]
    words = [word for line in lines for word in line.words]
    if any(second.left - first.right < 0.15 * second.height for first, second in pairwise(lines)):
        # A correction is drawn after the rest of its line, and may be part of a word.
        words.sort(key=lambda word: word.left)
        for last, word in pairwise(words):
            if word.baseline and last.baseline and abs(word.baseline - last.baseline) < 0.1 * word.height:
                word.joined = abs(word.left - last.right) < 0.15 * word.height
    return line_of(words, min(line.order for line in lines))


def printed_lines(page: WordPage) -> list[PrintedLine]:
    groups: list[list[Word]] = []
    for word in page.words:
        if groups and _follows(groups[-1][-1], word):
            groups[-1].append(word)
        else:
            word.joined &= word.text[0] in ".,;)" and not word.text[1:2].isdecimal()
            groups.append([word])
    return [line_of(words, order) for order, words in enumerate(groups)]


def _follows(last: Word, word: Word) -> bool:
    height = max(last.height, word.height)
    shared = min(last.bottom, word.bottom) - max(last.top, word.top)
    return (
        shared > 0.4 * min(last.height, word.height)
        and -0.6 * height < word.left - last.right < GAP * height
        and not (last.sideways or word.sideways or word.walled)
    )


def in_rows(lines: list[PrintedLine]) -> list[list[PrintedLine]]:
    """The lines that are level with each other, from the top down and from left to right."""
    rows: list[list[PrintedLine]] = []
    for line in sorted(lines, key=lambda line: line.middle):
        if rows and _level(rows[-1], line):
            rows[-1].append(line)
        else:
            rows.append([line])
    return [sorted(row, key=lambda line: line.left) if len(row) > 1 else row for row in rows]


def _level(row: list[PrintedLine], line: PrintedLine) -> bool:
    first = row[0]
    if line.top >= first.bottom or first.words[0].sideways or line.words[0].sideways:
        return False
    # Blocks that stand side by side are often a little out of step.
    apart = all(line.left > other.right or line.right < other.left for other in row)
    return line.middle - first.middle < (0.65 if apart else 0.4) * min(first.height, line.height)
