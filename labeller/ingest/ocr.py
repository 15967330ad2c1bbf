"""A page's picture into words: turned upright, read by Tesseract, and set on level lines."""

from statistics import median
from typing import NamedTuple

import numpy as np
from PIL import Image

from labeller.ingest import tesseract
from labeller.ingest.file_text import tidy
from labeller.ingest.pdf_words import Word
from labeller.ingest.tesseract import SeenLine

DPI = 300
_INK_DPI = 100
_EDGES_IN_A_CHARACTER = 12
_SURE = 70
_UPRIGHT_SHARE = 0.6
_LEGIBLE_SHARE = 0.25


class OcrReading(NamedTuple):
    words: list[Word]
    """In points, with the slope taken out about the page's middle."""
    turn: int
    slope: float


def printed_characters(picture: Image.Image) -> int:
    """A rough count, from the edges in the ink. It tells print from a blank sheet, and needs no Tesseract."""
    ink = _ink(picture)
    return int(min((ink[:, 1:] > ink[:, :-1]).sum(), (ink[1:] > ink[:-1]).sum())) // _EDGES_IN_A_CHARACTER


def read_picture(picture: Image.Image, scale: float, language: str, name: str) -> OcrReading:
    """Tries each way up until one reads well. Tesseract's own detector is slower, and needs a full page.

    `scale` is the points in a pixel.
    """
    best: tuple[int, int, list[SeenLine]] = (0, 0, [])
    for turn in (90, 270, 0, 180) if _lies_sideways(picture) else (0, 180, 90, 270):
        lines = tesseract.read_lines(picture.rotate(-turn, expand=True), DPI, language, name)
        sure, every = _sure_characters(lines)
        if sure > max(best[0], _LEGIBLE_SHARE * every):
            best = sure, turn, lines
            if sure >= _UPRIGHT_SHARE * every:
                break
    _, turn, lines = best
    slope = _slope(lines)
    width, height = picture.size[::-1] if turn % 180 else picture.size
    return OcrReading(_words(lines, scale, slope, width / 2, height / 2), turn, slope)


def paper_level(picture: Image.Image) -> int:
    return int(np.median(np.asarray(picture)[::16, ::16]))


def _ink(picture: Image.Image) -> "np.typing.NDArray[np.bool]":
    levels = np.asarray(picture.reduce(DPI // _INK_DPI), np.int16)
    paper = paper_level(picture)
    ink: np.typing.NDArray[np.bool] = (levels < paper - 40) | (levels > paper + 40)
    return ink


def _lies_sideways(picture: Image.Image) -> bool:
    """Across lines of print, ink and paper alternate. Along them, the ink is even."""
    ink = _ink(picture)
    rows, columns = ink.sum(axis=1), ink.sum(axis=0)
    # Four pixels apart is more than a stroke's width, and less than a line's height.
    down, across = (
        np.abs(np.diff(np.convolve(sums, np.ones(4))[::4])).sum() for sums in (rows, columns)
    )
    return bool(across > 1.2 * down)


def _sure_characters(lines: list[SeenLine]) -> tuple[int, int]:
    """With the number of all. Noise is often taken for a lone letter with great confidence."""
    words = [(word, line.level) for line in lines for word in line.words]
    counts = [(sum(map(str.isalnum, word.text)), level and word.confidence >= _SURE) for word, level in words]
    return sum(count for count, sure in counts if sure and count > 1), sum(count for count, _ in counts)


def _slope(lines: list[SeenLine]) -> float:
    longest = sorted((line for line in lines if line.level), key=lambda line: -len(line.words))[:9]
    return median(line.slope for line in longest) if longest else 0.0


def _words(lines: list[SeenLine], scale: float, slope: float, middle_x: float, middle_y: float) -> list[Word]:
    sizes = [line.size for line in lines for _ in line.words]
    usual = median(sizes) if sizes else 0
    words = []
    for line in lines:
        # A line's measured size wavers with its letters, and a change of size would open a paragraph.
        size = usual if 0.7 * usual < line.size < 1.35 * usual else line.size
        centre = (line.left + line.words[-1].right) / 2
        baseline = line.baseline + line.slope * (centre - line.left) - slope * (centre - middle_x)
        top, bottom = (baseline - 0.95 * size) * scale, (baseline + 0.25 * size) * scale
        shift = slope * (baseline - middle_y)
        for word in line.words:
            if text := tidy(word.text):
                left, right = (word.left + shift) * scale, (word.right + shift) * scale
                words.append(Word(text, left, top, right, bottom, word.confidence))
    return words
