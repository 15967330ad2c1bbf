"""What every widget of the screen has, and the widget that draws styled lines."""

from typing import Any

from rich.segment import Segment
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from labeller.tui.lines import Line
from labeller.tui.themes import rich_style


class PlacedWidget(Widget, can_focus=False):
    """It stands where the layout puts it."""

    ALLOW_SELECT = False
    area = Region()

    def place(self, area: Region) -> None:
        if area != self.area:
            self.area = area
            self.styles.offset, self.styles.width, self.styles.height = area.offset, area.width, area.height

    def draw(self, content: Any, theme: str) -> None:
        """Called after every key, so it repaints only if `content` or the theme has changed."""
        raise NotImplementedError


class LinesWidget(PlacedWidget):
    """Repaints only the lines that changed. Each must be as wide as the widget."""

    def __init__(self) -> None:
        super().__init__()
        self._lines: list[Line] = []
        self._strips: dict[int, Strip] = {}
        self._theme = ""

    def draw(self, content: Any, theme: str) -> None:
        lines: list[Line] = content
        if len(lines) != len(self._lines) or theme != self._theme:
            self._strips.clear()
            self.refresh()
        elif changed := [y for y, line in enumerate(lines) if line != self._lines[y]]:
            for y in changed:
                self._strips.pop(y, None)
            self.refresh(*(Region(0, y, self.area.width, 1) for y in changed))
        self._lines, self._theme = lines, theme

    def render_lines(self, crop: Region) -> list[Strip]:
        strips = [self._strip(y) for y in crop.line_range]
        if (crop.x, crop.width) == (0, self.area.width):
            return strips
        return [strip.crop_extend(crop.x, crop.right, None) for strip in strips]

    def _strip(self, y: int) -> Strip:
        if y >= len(self._lines):
            return Strip.blank(self.area.width)
        if y not in self._strips:
            segments = [
                Segment(text, rich_style(self._theme, f"base {names}")) for text, names in self._lines[y]
            ]
            self._strips[y] = Strip(segments, self.area.width)
        return self._strips[y]
