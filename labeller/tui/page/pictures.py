"""Keeps the terminal's picture the one that the layout wants. Textual knows only the cells beneath it."""

import time
from collections.abc import Callable
from concurrent.futures import Future

from textual._compositor import ChopsUpdate
from textual.app import App
from textual.geometry import Region

from labeller.pictures.requests import PictureRequest
from labeller.tui.page.graphics import QUESTIONS, Replies, is_multiplexed
from labeller.tui.page.pane import PagePane
from labeller.tui.page.renderer import Rendered, Renderer
from labeller.tui.widgets.base import PlacedWidget
from labeller.workspace.originals import Original

_KITTY_REMOVE = "\x1b_Ga=d,d=I,i=1,q=2\x1b\\"
_SECONDS_FOR_A_REPLY = 0.5
_SECONDS_FOR_A_PAGE_LEFT = 1
"""A page that nobody wants any more is given up after this long, so that the next need not wait for it."""


class Pictures:
    def __init__(self, pane: PagePane, app: App[None], wake: Callable[[], object]) -> None:
        """`wake` may be called from any thread, and has the screen drawn again."""
        self._pane, self._app, self._wake = pane, app, wake
        self._replies = Replies()
        self._asked_at: float | None = None
        self._renderer = Renderer()
        self._original: tuple[str, Future[Original]] | None = None
        self._rendering: tuple[PictureRequest, Future[Rendered], float] | None = None
        self._rendered: tuple[PictureRequest, Rendered] | None = None
        self._wanted: tuple[Region, PictureRequest] | None = None
        self._on_screen: tuple[Region, PictureRequest] | None = None

    def _write(self, sequence: str) -> None:
        if self._app._driver and not self._app.is_headless:
            self._app._driver.write(sequence)

    # Asking the terminal

    def ask(self) -> None:
        if self._asked_at is None and self._pane.wants_pictures and not is_multiplexed():
            self._asked_at = time.monotonic()
            self._write(QUESTIONS)

    def take_reply(self, reply: str) -> None:
        self._replies.take(reply)
        self.measure()
        if self._pane.graphics:
            self._renderer.start()

    def measure(self) -> None:
        self._pane.graphics = self._replies.graphics()

    @property
    def seconds_to_linger(self) -> float:
        """A reply that came after the screen had closed would be typed into the shell."""
        if self._asked_at is None or self._replies.are_complete or self._app.is_headless:
            return 0
        return max(0, self._asked_at + _SECONDS_FOR_A_REPLY - time.monotonic())

    # Rendering

    def collect(self) -> None:
        """Before a frame is laid out, since a page that cannot be drawn is shown as text."""
        if not (self._rendering and self._rendering[1].done()):
            return
        request, rendered = self._rendering[0], self._rendering[1].result()
        self._rendering, self._rendered = None, (request, rendered)
        if isinstance(rendered, str):
            self._rendered = self._original = None
        if isinstance(rendered, str) and (view := self._pane.view) and view.original == request.original:
            view.failures[request.raster.page] = rendered

    def want(self, wanted: tuple[Region, PictureRequest] | None) -> None:
        """One request is out at a time, so a burst of keys renders only its last frame."""
        self._wanted = wanted
        if wanted and not (self._rendered and self._rendered[0] == wanted[1]):
            self._render(wanted[1])
        self._send()

    def _render(self, request: PictureRequest) -> None:
        if self._rendering:
            busy, _, since = self._rendering
            if _same_page(busy, request) or time.monotonic() - since < _SECONDS_FOR_A_PAGE_LEFT:
                return
            self._renderer.stop()
        if self._original is None or self._original[0] != request.original:
            self._original = request.original, self._pane.original()
        future = self._renderer.render(request, self._original[1])
        self._rendering = request, future, time.monotonic()
        future.add_done_callback(lambda _: self._wake())

    def between_keys(self) -> None:
        self.want(self._wanted)

    # Drawing

    def repainted(self, update: object) -> None:
        """What Textual has just written may have gone over the picture."""
        if (shown := self._on_screen) and (
            not isinstance(update, ChopsUpdate)
            or any(shown[0].overlaps(Region(x, y, end - x, 1)) for y, x, end in update.spans)
        ):
            self._send(again=True)

    def _send(self, *, again: bool = False) -> None:
        """Until the next is ready, the last picture stays only if it is of the same page, and as large."""
        wanted, ready = self._wanted, self._rendered
        if not (wanted and ready and isinstance(ready[1], list) and _stands_in(ready[0], wanted[1])):
            return self._erase()
        area = wanted[0]
        if again or self._on_screen != (area, ready[0]):
            self._on_screen = area, ready[0]
            self._write("".join(_at(area.x + x, area.y + y) + sequence for x, y, sequence in ready[1]))
        return None

    def _erase(self) -> None:
        shown, self._on_screen = self._on_screen, None
        if shown and shown[1].protocol == "kitty":
            self._write(_KITTY_REMOVE)
        elif shown:
            # Sixels go when their cells are written. Refreshing the screen would drop other widgets' changes.
            for widget in self._app.screen.query(PlacedWidget):
                if widget.area.overlaps(shown[0]):
                    widget.refresh()

    def close(self) -> None:
        self._renderer.stop()
        if self._on_screen and self._on_screen[1].protocol == "kitty":
            self._write(_KITTY_REMOVE)
        self._wanted = self._on_screen = None


def _same_page(one: PictureRequest, other: PictureRequest) -> bool:
    return (one.original, one.raster.page) == (other.original, other.raster.page)


def _stands_in(one: PictureRequest, other: PictureRequest) -> bool:
    return (
        _same_page(one, other)
        and Region.from_corners(*one.window).size == Region.from_corners(*other.window).size
    )


def _at(x: int, y: int) -> str:
    return f"\x1b[{y + 1};{x + 1}H"
