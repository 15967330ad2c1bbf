"""A list with a cursor, drawn by Textual's OptionList."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from textual.content import Content
from textual.widgets import OptionList

from labeller.tui.lines import Line, fit, thumb_at, window
from labeller.tui.themes import text_style
from labeller.tui.widgets.base import PlacedWidget
from labeller.tui.widgets.panel import ClickTarget, Inset, Panel


class OptionRows(NamedTuple):
    lines: list[Line]
    cursor: int | None


class OptionsWidget(OptionList, PlacedWidget, can_focus=False, inherit_bindings=False):
    """It is given only the rows in view, since OptionList measures every row that it holds."""

    _shown: tuple[OptionRows, str, int] | None = None

    def draw(self, content: OptionRows, theme: str) -> None:
        if self._shown == (content, theme, self.area.width):
            return
        self._shown = content, theme, self.area.width
        self.set_options(
            Content.assemble(
                *((text, text_style(theme, names)) for text, names in fit(line, self.area.width))
            )
            for line in content.lines
        )
        self.highlighted = content.cursor


def list_panel(
    title: str,
    height: int,
    *,
    count: int,
    cursor: int,
    lines: Callable[[range], list[Line]],
    click: Callable[[int], None],
    above: Sequence[Line] = (),
    below: Sequence[Line] = (),
) -> Panel:
    """`lines` is asked only for the rows in view, and two cells are put before each for the cursor."""
    shown = window(cursor, count, max(1, height - len(above) - len(below)))
    marked: list[Line] = [
        [("▶ " if index == cursor else "  ", "key"), *line]
        for index, line in zip(shown, lines(shown), strict=True)
    ]
    rows = range(len(above), len(above) + len(shown))
    content = OptionRows(marked, cursor - shown.start if cursor in shown else None)
    return Panel(
        title,
        [*above, *([] for _ in shown), *below],
        thumb=thumb_at(shown.start, shown.stop, count, height),
        inset=Inset(OptionsWidget, content, rows) if shown else None,
        targets=[ClickTarget(row, partial(click, index)) for row, index in zip(rows, shown, strict=True)],
    )
