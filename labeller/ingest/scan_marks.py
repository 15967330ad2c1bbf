"""Marks on a scan that Tesseract misreads with confidence: lines through words, and raised digits."""

import re

import numpy as np
from numpy.typing import NDArray

from labeller.ingest.tesseract import SeenLine, SeenWord

Ink = NDArray[np.bool]

# All are shares of the line's size.
_MIDDLE = (0.14, 0.42)
"""Heights above the baseline. Serifs join below them, and the bars of t and f above."""
_LONGER_THAN_A_LETTER = 0.9
LONGER_THAN_A_BLUR = 1.6
"""Blurred letters run together into shorter lines."""
_THICKEST_LINE = 0.14
_ABOVE_THE_BASELINE = 0.2
_AS_HIGH_AS_A_DIGIT = 0.55
_WIDER_THAN_A_SPECK = 0.15

_ENDS_IN_DIGITS = re.compile(r"\d[.,]?\d$")


def _rows(ink: Ink, line: SeenLine, word: SeenWord, low: float, high: float) -> Ink:
    top, bottom = (max(round(line.baseline - height * line.size), 0) for height in (high, low))
    return ink[top:bottom, max(int(word.left), 0) : max(int(word.right), 0)]


def _inked_columns(rows: Ink) -> Ink:
    return np.asarray(rows.any(axis=0))


def _stretches(row: Ink) -> list[tuple[int, int]]:
    edges = np.flatnonzero(np.diff(row, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def crossing(ink: Ink, line: SeenLine, word: SeenWord) -> float:
    """The length of a line through the word, or 0. A dash has no letters above and below it."""
    rows = _rows(ink, line, word, *_MIDDLE)
    length, start, end, index = max(
        (
            (end - start, start, end, index)
            for index in np.flatnonzero(rows.sum(axis=1) >= _LONGER_THAN_A_LETTER * line.size).tolist()
            for start, end in _stretches(rows[index])
        ),
        default=(0, 0, 0, 0),
    )
    if length < _LONGER_THAN_A_LETTER * line.size:
        return 0
    height = _MIDDLE[1] - index / line.size
    beside = (height + _THICKEST_LINE, height - _THICKEST_LINE - 0.04)
    inked = (_rows(ink, line, word, low, low + 0.04)[:, start:end] for low in beside)
    return length / line.size if all(part.size and 0.1 < part.mean() < 0.7 for part in inked) else 0


def ends_raised(ink: Ink, line: SeenLine, word: SeenWord) -> bool:
    """Whether the last digit of a number stands above the baseline, as a note's mark does."""
    if not _ENDS_IN_DIGITS.search(word.text):
        return False
    high = _inked_columns(_rows(ink, line, word, _AS_HIGH_AS_A_DIGIT, 0.8))
    low = _inked_columns(_rows(ink, line, word, 0, _ABOVE_THE_BASELINE))
    if not high.any() or not low.any():
        return False
    start, end = _stretches(_inked_columns(_rows(ink, line, word, 0, 0.8)))[-1]
    is_mark = end - start > _WIDER_THAN_A_SPECK * line.size and high[start:end].any()
    return bool(is_mark and not low[start:end].any())
