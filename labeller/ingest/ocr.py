"""A page's picture into words: turned upright, read by Tesseract, and set on level lines."""

import math
from statistics import median
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from labeller.ingest import scan_marks, tesseract
from labeller.ingest.file_text import tidy
from labeller.ingest.pdf_text import DOUBTFUL_BELOW
from labeller.ingest.pdf_words import Word
from labeller.ingest.tesseract import SeenLine

DPI = 300
_INK_DPI = 100
_EDGES_IN_A_CHARACTER = 12
_SURE = 70
_UPRIGHT_SHARE = 0.6
_LEGIBLE_SHARE = 0.25
_SLOPES = [step / 500 for step in range(-45, 46)]
"""To five degrees either way."""
_MOST_STROKES = 100_000

_Ink = NDArray[np.bool]


class OcrReading(NamedTuple):
    words: list[Word]
    """In points, with the slope taken out about the page's middle."""
    turn: int
    slope: float
    crossed: int = 0
    """How many of the words have a line through them."""


def printed_characters(picture: Image.Image) -> int:
    """A rough count, from the edges in the ink. It tells print from a blank sheet, and needs no Tesseract."""
    ink = _ink(picture)
    return int(min((ink[:, 1:] > ink[:, :-1]).sum(), (ink[1:] > ink[:-1]).sum())) // _EDGES_IN_A_CHARACTER


def read_picture(picture: Image.Image, scale: float, language: str, name: str) -> OcrReading:
    """Tries each way up until one reads well. Tesseract's own detector is slower, and needs a full page.

    `scale` is the points in a pixel.
    """
    ink = _ink(picture)
    (across, slope), (down, mirrored) = _alignment(ink), _alignment(ink.T)
    turns = (0, 180, 90, 270)
    if down > across:
        turns, slope = (90, 270, 0, 180), -mirrored
    if slope:
        degrees = math.degrees(math.atan(slope))
        picture = picture.rotate(degrees, Image.Resampling.BICUBIC, fillcolor=paper_level(picture))
    best: tuple[int, int, list[SeenLine]] = (0, 0, [])
    for turn in turns:
        lines = tesseract.read_lines(picture.rotate(-turn, expand=True), DPI, language, name)
        sure, every = _sure_characters(lines)
        if sure > max(best[0], _LEGIBLE_SHARE * every):
            best = sure, turn, lines
            if sure >= _UPRIGHT_SHARE * every:
                break
    _, turn, lines = best
    if not lines:
        return OcrReading([], turn, slope)
    picture = picture.rotate(-turn, expand=True)
    lines = _with_strays(lines, picture, language, name)
    crossed = _doubt_marked_words(lines, picture)
    return OcrReading(_words(lines, scale), turn, slope, crossed)


def _doubt_marked_words(lines: list[SeenLine], picture: Image.Image) -> int:
    """Returns how many are plainly crossed. They stay: OCR cannot tell which letters are struck."""
    ink, crossed = np.asarray(picture) < 0.7 * paper_level(picture), 0
    for line in lines:
        for index, word in enumerate(line.words if line.level else ()):
            length = scan_marks.crossing(ink, line, word)
            crossed += length >= scan_marks.LONGER_THAN_A_BLUR
            if length or scan_marks.ends_raised(ink, line, word):
                line.words[index] = word._replace(confidence=0)
    return crossed


def _with_strays(lines: list[SeenLine], picture: Image.Image, language: str, name: str) -> list[SeenLine]:
    """Tesseract drops what stands apart, such as a clause's number, so the ink that is left is read again."""
    rest, paper = picture.copy(), paper_level(picture)
    pen = ImageDraw.Draw(rest)
    for line in lines:
        top, bottom = line.baseline - line.size, line.baseline + 0.35 * line.size
        for word in line.words:
            pen.rectangle((word.left - line.size / 4, top, word.right + line.size / 4, bottom), paper)
    if not printed_characters(rest):
        return lines
    for stray in tesseract.read_lines(rest, DPI, language, name, as_one_block=True):
        for word in stray.words:
            if word.confidence >= DOUBTFUL_BELOW and any(map(str.isalnum, word.text)):
                _insert(lines, stray._replace(words=[word]))
    return lines


def _insert(lines: list[SeenLine], stray: SeenLine) -> None:
    """Into the nearest line that is level with it."""
    [word] = stray.words
    level = [line for line in lines if abs(line.baseline - stray.baseline) < 0.5 * line.size]
    if not level:
        below = (index for index, line in enumerate(lines) if line.baseline > stray.baseline)
        lines.insert(next(below, len(lines)), stray)
        return
    words = min((line.words for line in level), key=lambda words: abs(words[0].left - word.right))
    if not any(other.left < word.right and word.left < other.right for other in words):
        words.insert(sum(other.left < word.left for other in words), word)


def paper_level(picture: Image.Image) -> int:
    return int(np.median(np.asarray(picture)[::16, ::16]))


def _ink(picture: Image.Image) -> _Ink:
    levels = np.asarray(picture.reduce(DPI // _INK_DPI), np.int16)
    paper = paper_level(picture)
    ink: _Ink = (levels < paper - 40) | (levels > paper + 40)
    return ink


def _alignment(ink: _Ink) -> tuple[float, float]:
    """How sharply the strokes gather in lines across the page, and the slope at which they do so best."""
    rows, columns = np.nonzero(ink[:, 1:] > ink[:, :-1])
    step = len(rows) // _MOST_STROKES + 1
    rows, columns = rows[::step], columns[::step]

    def sharpness(slope: float) -> float:
        # Lines of print are thicker than these bands, and the columns of a typewriter's letters are not.
        counts = np.bincount((rows - slope * columns + ink.shape[1]).astype(int) // 3, minlength=3)
        return float(np.square(counts[2:] - counts[:-2]).sum()) / max(len(rows), 1) ** 2

    scores = {slope: sharpness(slope) for slope in _SLOPES}
    best = max(scores, key=scores.__getitem__)
    return scores[best], best if scores[best] > 1.05 * scores[0] else 0


def _sure_characters(lines: list[SeenLine]) -> tuple[int, int]:
    """With the number of all. Noise is often taken for a lone letter with great confidence."""
    words = [(word, line.level) for line in lines for word in line.words]
    counts = [(sum(map(str.isalnum, word.text)), level and word.confidence >= _SURE) for word, level in words]
    return sum(count for count, sure in counts if sure and count > 1), sum(count for count, _ in counts)


def _words(lines: list[SeenLine], scale: float) -> list[Word]:
    sizes = [line.size for line in lines for _ in line.words]
    usual = median(sizes) if sizes else 0
    words = []
    for line in lines:
        # A line's measured size wavers with its letters, and a change of size would open a paragraph.
        size = usual if 0.7 * usual < line.size < 1.35 * usual else line.size
        top, bottom = (line.baseline - 0.95 * size) * scale, (line.baseline + 0.25 * size) * scale
        for word in line.words:
            if text := tidy(word.text):
                # A bar is a table's rule or the word I, however sure Tesseract is of it.
                confidence = 0 if text == "|" else word.confidence
                words.append(Word(text, word.left * scale, top, word.right * scale, bottom, confidence))
    return words
