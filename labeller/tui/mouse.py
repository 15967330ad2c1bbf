"""The mouse: the wheel scrolls, a click chooses from a list, and a drag selects evidence."""

from typing import NamedTuple

from textual.geometry import Offset, Region, Size

from labeller.tui.layout import inside, pane_areas, placements
from labeller.tui.session import Session
from labeller.tui.text_pane import TextPane
from labeller.tui.text_steps import Offsets, trimmed
from labeller.tui.widgets.panel import Panel

_ROWS_A_NOTCH = 3
_DOUBLE_CLICK_SECONDS = 0.4


class Drag(NamedTuple):
    pane: TextPane
    size: Size
    """Of the screen."""
    first: Offsets
    pressed_at: Offset | None
    """None once the pointer has moved."""
    from_header: bool


class Mouse:
    """It asks the layout what is under the pointer, since the widgets may lag behind the keys."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._drag: Drag | None = None
        self._last_choice: tuple[Offset, float] | None = None

    @property
    def is_down(self) -> bool:
        return self._drag is not None

    def wheel(self, notches: int, at: Offset, size: Size) -> None:
        session = self._session
        if session.mode.room == "body":
            session.mode.wheel(notches * _ROWS_A_NOTCH)
        elif not pane_areas(session, *size).column.contains(*at):
            session.scroll_text(notches * _ROWS_A_NOTCH)
        else:
            session.mode.wheel(notches)

    def down(self, at: Offset, size: Size, time: float) -> None:
        # The second half of a double click must not choose from whatever the first has opened.
        last, self._drag = self._last_choice, None
        if last and last[0] == at and time - last[1] < _DOUBLE_CLICK_SECONDS:
            return
        for placed in reversed(placements(self._session, *size)):
            if not placed.area.contains(*at) or placed.layer == "insets":
                continue
            if placed.name == "text":
                self._down_in_text(at, placed.area, size)
            elif isinstance(placed.content, Panel):
                x, y = at - inside(placed.area).offset
                for target in placed.content.targets:
                    if target.row == y and (target.columns is None or x in target.columns):
                        self._last_choice = at, time
                        target.action()
                        break
            return

    def _down_in_text(self, at: Offset, area: Region, size: Size) -> None:
        pane, text = self._session.pane, inside(area)
        x, y = at - text.offset
        if pane is None or not self._session.mode.takes_drags or not 0 <= y < text.height:
            return
        if at.x == area.right - 1:
            pane.go_to(len(pane.frozen.text) * y // (text.height - 1))
        else:
            self._drag = Drag(pane, size, pane.grapheme_at(x, y), at, y < pane.header_height)

    def move(self, at: Offset, size: Size, *, up: bool) -> None:
        drag, self._drag = self._drag, None
        # After a resize or in another document, the place where the button went down is gone.
        if drag is None or drag.pane is not self._session.pane or drag.size != size:
            return
        moved = at != drag.pressed_at
        if not up:
            self._drag = drag._replace(pressed_at=None) if moved else drag
        if not moved:
            return
        pane = drag.pane
        x, y = at - inside(pane_areas(self._session, *size).text).offset
        # A table's header that is kept in view stands for the rows beneath it.
        top = pane.header_height if not drag.from_header else 0
        here = pane.grapheme_at(x, max(y, top))
        if not up and not top <= y < pane.height:
            pane.scroll(-1 if y < top else 1)
        elif not up and not 0 <= x < pane.size[0]:
            pane.scroll_sideways(-1 if x < 0 else 1)
        start, end = trimmed(pane.frozen.text, min(drag.first[0], here[0]), max(drag.first[1], here[1]))
        if start < end:
            self._session.mode.drag(pane.frozen.span(start, end))
