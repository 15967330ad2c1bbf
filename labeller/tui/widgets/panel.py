"""A pane with a border, a title and a note."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from labeller.tui.lines import Line, box
from labeller.tui.widgets.base import LinesWidget, PlacedWidget


class Inset(NamedTuple):
    """Another widget, laid over some rows of a panel."""

    widget: type[PlacedWidget]
    content: object
    rows: range
    indent: int = 0


class ClickTarget(NamedTuple):
    """What the router does on a click. Rows and columns count from inside the border."""

    row: int
    action: Callable[[], None]
    columns: range | None = None


class Panel(NamedTuple):
    title: str
    rows: list[Line]
    note: str = ""
    thumb: range = range(0)
    inset: Inset | None = None
    targets: Sequence[ClickTarget] = ()
    title_style: str = "strong"
    note_style: str = "dim"
    active: bool = False
    open_top: bool = False
    """It shares its top border with the pane above, which is `open_bottom`."""
    open_bottom: bool = False
    marked: Sequence[int] = ()
    """The rows that have a mark in the gutter."""

    def framed(self, width: int, height: int) -> list[Line]:
        return box(
            [(self.title, self.title_style)],
            self.rows,
            width,
            height,
            note=[(self.note, self.note_style)] if self.note else [],
            active=self.active,
            top="├┤" if self.open_top else "╭╮",
            closed=not self.open_bottom,
            thumb=self.thumb,
            marked=self.marked,
        )


class PanelWidget(LinesWidget):
    _shown: object = None

    def draw(self, content: Panel, theme: str) -> None:
        shown = content._replace(inset=None, targets=()), self.area.size, theme
        if shown != self._shown:
            self._shown = shown
            super().draw(content.framed(*self.area.size), theme)
