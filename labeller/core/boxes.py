"""Where a frozen text's characters stand on the pages of its original."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from msgspec import Struct

PAGE_UNITS = 10_000
"""A box is measured in these parts of its page's width and height, from the top left of the upright page."""


class Box(NamedTuple):
    page: int
    """Counted from 1."""
    left: int
    top: int
    right: int
    bottom: int


class TextBox(Struct, frozen=True, array_like=True, gc=False):
    """Characters that stand side by side on one line, such as a word."""

    start: int
    end: int
    box: Box
    edges: tuple[int, ...] = ()
    """Where each character but the first begins. Without them the characters share the width evenly."""
    confidence: int | None = None
    """From 0 to 100, where OCR read it."""

    def part(self, start: int, end: int) -> Box:
        return self.box._replace(left=self._edge(start), right=self._edge(end))

    def _edge(self, offset: int) -> int:
        left, right = self.box.left, self.box.right
        if not self.start < offset < self.end:
            return left if offset <= self.start else right
        if self.edges:
            return self.edges[offset - self.start - 1]
        return left + (right - left) * (offset - self.start) // (self.end - self.start)


class PageShape(Struct, frozen=True, array_like=True, gc=False):
    width: float
    height: float
    """In points, once upright."""
    turn: int = 0
    """The degrees clockwise by which the page, as a viewer shows it, must be turned to stand upright."""


class PageBoxes(Struct, frozen=True):
    pages: Sequence[PageShape] = ()
    text_boxes: Sequence[TextBox] = ()
    """In the text's order. No two hold one character."""

    def boxes(self, start: int, end: int) -> list[Box]:
        """One for each line that the characters touch."""
        first = bisect_right(self.text_boxes, start, key=lambda one: one.end)
        lines: list[Box] = []
        for one in self.text_boxes[first : bisect_left(self.text_boxes, end, key=lambda one: one.start)]:
            box = one.part(start, end)
            if lines and _follows(lines[-1], box):
                last = lines.pop()
                box = Box(
                    box.page, last.left, min(last.top, box.top), box.right, max(last.bottom, box.bottom)
                )
            lines.append(box)
        return lines

    def stretches_in(self, box: Box) -> list[tuple[int, int]]:
        """Of the text, for the words whose middles stand in a box."""
        first = bisect_left(self.text_boxes, box.page, key=lambda one: one.box.page)
        last = bisect_right(self.text_boxes, box.page, key=lambda one: one.box.page)
        stretches: list[tuple[int, int]] = []
        follows = False
        for one in self.text_boxes[first:last]:
            across, down = (one.box.left + one.box.right) / 2, (one.box.top + one.box.bottom) / 2
            inside = box.left <= across <= box.right and box.top <= down <= box.bottom
            if inside:
                stretches.append((stretches.pop()[0] if follows else one.start, one.end))
            follows = inside
        return stretches


def _follows(line: Box, box: Box) -> bool:
    middle = (box.top + box.bottom) // 2
    return line.page == box.page and line.left <= box.left and line.top <= middle <= line.bottom
