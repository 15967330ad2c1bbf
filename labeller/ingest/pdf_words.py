"""A page as words and their places, whether pdfium or OCR found them.

Places are in points from the top left of the upright page.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from labeller.core.boxes import PageShape


class Area(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float


@dataclass(slots=True, eq=False)
class Word:
    """One word, or several with single spaces between them. Its top and bottom are those of its type."""

    text: str
    left: float
    top: float
    right: float
    bottom: float
    confidence: int | None = None
    """From 0 to 100, where OCR read it."""
    edges: Sequence[float] | NDArray[np.float64] = ()
    """Where each character begins. Without them the characters share the width evenly."""
    joined: bool = False
    """No space parts it from the word before."""
    struck: bool = False
    sideways: bool = False
    """It does not run the way that the page's other words do."""
    walled: bool = False
    """An upright rule stands just before it, as between a table's cells."""
    baseline: float | None = None

    @property
    def height(self) -> float:
        return max(self.bottom - self.top, 1.0)

    def edge(self, index: int) -> float:
        if index >= len(self.text):
            return self.right
        return (
            float(self.edges[index])
            if len(self.edges)
            else self.left + (self.right - self.left) * index / len(self.text)
        )

    def middle(self, index: int) -> float:
        return (self.edge(index) + self.edge(index + 1)) / 2

    def part(self, start: int, end: int) -> list["Word"]:
        """Those characters without the spaces around them, or nothing if there are no others."""
        text = self.text[start:end].strip()
        if not text:
            return []
        start = self.text.index(text, start)
        end = start + len(text)
        joined = self.text[start - 1] != " " if start else self.joined
        left, right, edges = self.edge(start), self.edge(end), self.edges[start:end]
        walled = self.walled and not start
        return [replace(self, text=text, left=left, right=right, edges=edges, joined=joined, walled=walled)]


@dataclass
class WordPage:
    words: list[Word]
    """In the order in which they were drawn or read."""
    shape: PageShape
    notices: tuple[str, ...] = ()
    """Each has `{pages}` where the pages that it is true of are named."""
    pictured: float = 0
    """The share of the page that images cover."""
    rules: Sequence[Area] = ()
    """The level lines that are drawn on it."""
