"""The mouse: the wheel scrolls, a click picks a field, and a drag selects evidence."""

from labeller.tui.drawing import SMALLEST, field_at, layout_of
from labeller.tui.session import Session
from labeller.tui.steps import trimmed

_TEXT_CORNER = 2, 2
_ROWS_A_NOTCH = 3


class Mouse:
    """Each method takes the cell under the pointer, then the size of the screen."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._anchor: tuple[int, int] | None = None
        self._pressed_at: tuple[int, int] | None = None

    @property
    def is_down(self) -> bool:
        return self._anchor is not None

    def wheel(self, notches: int, x: int, y: int, width: int, height: int) -> None:
        mode = self._session.mode
        if mode.room == "body":
            mode.wheel(notches * _ROWS_A_NOTCH)
        elif x < layout_of(self._session, width, height).left:
            mode.scroll_text(notches * _ROWS_A_NOTCH)
        else:
            mode.wheel(notches)

    def down(self, x: int, y: int, width: int, height: int) -> None:
        session, layout = self._session, layout_of(self._session, width, height)
        if session.mode.context not in ("review", "select") or width < SMALLEST[0] or height < SMALLEST[1]:
            return
        if x >= layout.left:
            if session.mode.context == "review" and (name := field_at(session, layout, y - 1)):
                session.go_to_field(name)
        elif session.pane and _TEXT_CORNER[1] <= y < layout.text:
            if x == layout.left - 1:
                session.pane.go_to(len(session.pane.frozen.text) * (y - _TEXT_CORNER[1]) // (layout.text - 3))
            else:
                self._anchor = session.pane.grapheme_at(x - _TEXT_CORNER[0], y - _TEXT_CORNER[1])
                self._pressed_at = x, y

    def move(self, x: int, y: int, width: int, height: int, *, up: bool) -> None:
        pane, anchor = self._session.pane, self._anchor
        if up:
            self._anchor = None
        if pane is None or anchor is None or (x, y) == self._pressed_at:
            return
        self._pressed_at = None
        row = y - _TEXT_CORNER[1]
        here = pane.grapheme_at(x - _TEXT_CORNER[0], row)
        if not up and not 0 <= row < pane.height:
            pane.scroll(-1 if row < 0 else 1)
        start, end = trimmed(pane.frozen.text, min(anchor[0], here[0]), max(anchor[1], here[1]))
        if start < end:
            self._session.mode.drag(pane.frozen.span(start, end))
