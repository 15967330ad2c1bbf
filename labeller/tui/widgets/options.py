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

    _shown: object = None

    def draw(self, content: OptionRows, theme: str) -> None:
        shown = content.lines, theme, self.area.width
        if shown != self._shown:
            self._shown = shown
            self.set_options(_prompt(fit(line, self.area.width), theme) for line in content.lines)
        self.highlighted = content.cursor


def _prompt(line: Line, theme: str) -> Content:
    return Content.assemble(*((text, text_style(theme, names)) if names else text for text, names in line))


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
    """`lines` is asked only for the rows in view, which start two cells in, after the cursor's mark."""
    shown = window(cursor, count, max(1, height - len(above) - len(below)))
    margin: list[Line] = [[("▶ ", "cursor key")] if index == cursor else [] for index in shown]
    rows = range(len(above), len(above) + len(shown))
    content = OptionRows(lines(shown), cursor - shown.start if cursor in shown else None)
    return Panel(
        title,
        [*above, *margin, *below],
        thumb=thumb_at(shown.start, shown.stop, count, height),
        inset=Inset(OptionsWidget, content, rows, indent=2) if shown else None,
        targets=[ClickTarget(row, partial(click, index)) for row, index in zip(rows, shown, strict=True)],
    )
