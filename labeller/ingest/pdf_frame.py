"""From a PDF's own coordinates to points from the top left of the upright page."""

from typing import Any

from labeller.core.boxes import PageShape
from labeller.ingest.pdf_words import Area


class Frame:
    def __init__(self, page: Any, turns: int) -> None:
        self.turns = turns
        """The quarter turns clockwise by which the text is turned, before the page's own rotation."""
        self._left = self._top = 0.0
        self._left, self._top, right, bottom = self.area(*page.get_bbox())
        turn = (-90 * turns - page.get_rotation()) % 360
        self.shape = PageShape(max(right - self._left, 1), max(bottom - self._top, 1), turn)

    def point(self, x: Any, y: Any) -> tuple[Any, Any]:
        """Of numbers, or of arrays of them."""
        if self.turns % 2:
            x, y = -y, x
        if self.turns > 1:
            x, y = -x, -y
        return x - self._left, -y - self._top

    def area(self, x0: float, y0: float, x1: float, y1: float) -> Area:
        (x0, y0), (x1, y1) = self.point(x0, y0), self.point(x1, y1)
        return Area(min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1))
