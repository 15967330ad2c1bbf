"""A page's printed lines and their places. x grows to the right and y down the page, as it is read."""

import ctypes
import math
import re
from bisect import bisect_left
from dataclasses import dataclass
from typing import Any, NamedTuple

from pypdfium2 import raw

from labeller.ingest.file_text import tidy

Box = tuple[float, float, float, float]

# pdfium joins a line that ends in a hyphen to the next, with U+FFFE or U+0002 for the hyphen.
_LINE = re.compile(r"[^\s\ufffe\x02][^\r\n\ufffe\x02]*[\ufffe\x02]?")
_HYPHENS = ("\ufffe", "\x02", "\xad")
_WORD = re.compile(r"\S+")
_BLANK = re.compile(r"_{2,}|\.{4,}|[^\s_]+")


class FormField(NamedTuple):
    value: str
    box: Box


@dataclass(slots=True, eq=False)
class PrintedLine:
    text: str
    left: float
    top: float
    right: float
    bottom: float
    edge: float = 0
    """The right edge of its column."""

    @property
    def height(self) -> float:
        return max(self.bottom - self.top, 1.0)


class PrintedPage(NamedTuple):
    lines: list[PrintedLine]
    top: float
    bottom: float


class _Characters:
    def __init__(self, text_page: Any) -> None:
        self._handle = text_page.raw
        count = text_page.count_chars()
        self.text: str = text_page.get_text_range(errors="replace") if count > 0 else ""
        if len(self.text) != count:
            # pdfium left characters out or paired them, so positions in its text would not be its indexes.
            codes = (raw.FPDFText_GetUnicode(self._handle, index) for index in range(count))
            self.text = "".join(chr(code) if 0 < code < 0x110000 else "\u200b" for code in codes)
        angles = sorted(
            round(max(0, raw.FPDFText_GetCharAngle(self._handle, count * fifth // 6)) / (math.pi / 2)) % 4
            for fifth in range(1, 6)
        )
        self._turns = angles[2]
        self._rectangle = raw.FS_RECTF()

    def upright(self, box: Box) -> Box:
        x0, y0, x1, y1 = box
        x0, x1, y0, y1 = min(x0, x1), max(x0, x1), min(y0, y1), max(y0, y1)
        if not self._turns:
            return x0, -y1, x1, -y0
        return ((-y1, -x1, -y0, -x0), (-x1, y0, -x0, y1), (y0, x0, y1, x1))[self._turns - 1]

    def box(self, index: int) -> Box:
        found = self._rectangle
        raw.FPDFText_GetLooseCharBox(self._handle, index, ctypes.byref(found))
        return self.upright((found.left, found.bottom, found.right, found.top))

    def line(self, start: int, end: int) -> PrintedLine:
        words = self.text[start:end].rstrip()
        first, last = self.box(start), self.box(start + len(words) - 1)
        # A bullet or a footnote mark is not of the line's size, so the middle of three is taken.
        middle = self.box(start + len(words[: len(words) // 2 + 1].rstrip()) - 1)
        top, bottom = (sorted(box[side] for box in (first, middle, last))[1] for side in (1, 3))
        return PrintedLine(words, first[0], top, max(last[2], first[2]), bottom)

    def first_past(self, x: float, words: list[re.Match[str]]) -> int:
        return bisect_left(words, x, key=lambda word: self.box(word.start())[0])


def read_page(page: Any, text_page: Any, fields: list[FormField]) -> PrintedPage:
    characters = _Characters(text_page)
    spans = [match.span() for match in _LINE.finditer(characters.text)]
    lines = _split_columns(characters, {span: characters.line(*span) for span in spans})
    apart = _fill_in(characters, lines, fields)
    for line in lines.values():
        words = line.text[:-1] + "-" if line.text.endswith(_HYPHENS) else line.text
        line.text = tidy(words.encode("utf-16", "surrogatepass").decode("utf-16", "replace"))
    _, top, _, bottom = characters.upright(page.get_bbox())
    return PrintedPage([line for line in lines.values() if line.text] + apart, top, bottom)


def _split_columns(
    characters: _Characters, lines: dict[tuple[int, int], PrintedLine]
) -> dict[tuple[int, int], PrintedLine]:
    """Columns that were drawn row by row arrive as one line with a gutter in it."""
    if not lines:
        return lines
    left, right = min(line.left for line in lines.values()), max(line.right for line in lines.values())
    middle = (left + right) / 2
    gutters: dict[tuple[int, int], int] = {}
    prose = 0
    for (start, end), line in lines.items():
        if not line.left < middle < line.right:
            continue
        words = list(_WORD.finditer(characters.text, start, end))
        index = characters.first_past(middle, words)
        if 0 < index < len(words):
            before, after = characters.box(words[index - 1].end() - 1), characters.box(words[index].start())
            if after[0] - before[2] > line.height:
                gutters[start, end] = words[index].start()
                # A table's cells are short, and its rows are best left whole.
                prose += min(index, len(words) - index) >= 4 and before[2] > left + 0.6 * (middle - left)
    if prose < 4 or 2 * prose < len(gutters):
        return lines
    split: dict[tuple[int, int], PrintedLine] = {}
    for (start, end), line in lines.items():
        if gutter := gutters.get((start, end)):
            split |= {span: characters.line(*span) for span in ((start, gutter), (gutter, end))}
        else:
            split[start, end] = line
    return split


def _fill_in(
    characters: _Characters, lines: dict[tuple[int, int], PrintedLine], fields: list[FormField]
) -> list[PrintedLine]:
    """Puts each value into the line that it is printed on, and returns those that stand alone."""
    apart: list[PrintedLine] = []
    values: dict[tuple[int, int], list[tuple[float, str]]] = {}
    for field in fields:
        left, top, right, bottom = characters.upright(field.box)
        beside = [
            (max(line.left - right, left - line.right, 0), abs(line.bottom - bottom), span)
            for span, line in lines.items()
            if top <= (line.top + line.bottom) / 2 <= bottom
        ]
        if beside:
            values.setdefault(min(beside)[2], []).append((left, field.value))
        else:
            apart.append(PrintedLine(field.value, left, top, right, min(bottom, top + 14)))
    for (start, end), filled in values.items():
        words = list(_BLANK.finditer(characters.text, start, end))
        pieces, at = [], start
        for left, value in sorted(filled):
            index = characters.first_past(left - 3, words)
            blanks = [
                w
                for w in words[max(0, index - 1) : index + 1]
                if w[0][:2] in ("__", "..") and w.start() >= at
            ]
            here = max(at, words[index].start() if index < len(words) else end)
            before, after = blanks[-1].span() if blanks else (here, here)
            pieces += [
                characters.text[at:before],
                f" {value}",
                "" if characters.text[after : after + 1] in ".,;" else " ",
            ]
            at = after
        lines[start, end].text = "".join(pieces) + characters.text[at:end]
    return apart
