"""The Textual app: it hands every key and click to the session, in order, and paints the result."""

import asyncio
import gc
import os
import signal
import sys
import time
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial

from rich.segment import Segment
from textual import events
from textual.app import App, ComposeResult
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from labeller.tui.drawing import fit_text, frame
from labeller.tui.escapes import keep_escapes
from labeller.tui.focus import Focus
from labeller.tui.lines import Line
from labeller.tui.modes.prompts import ask_to_quit
from labeller.tui.mouse import Mouse
from labeller.tui.session import Session
from labeller.tui.themes import style_of
from labeller.workspace.review.cell_views import SearchResults

_SEARCHED_AT_ONCE = 15_000
"""Up to this many characters, finding candidates takes less time than painting twice would."""
_IDLE_SECONDS = 0.5


class Canvas(Widget):
    """The whole screen as one widget, which repaints only the lines that changed."""

    ALLOW_SELECT = False

    def __init__(self) -> None:
        super().__init__()
        self._lines: list[Line] = []
        self._strips: list[Strip] = []
        self._theme_shown = ""

    def show(self, lines: list[Line], width: int, theme: str) -> None:
        if len(lines) != len(self._lines) or theme != self._theme_shown:
            self._lines, self._strips = [[] for _ in lines], [Strip.blank(width)] * len(lines)
        changed = [y for y, line in enumerate(lines) if line != self._lines[y]]
        for y in changed:
            self._strips[y] = Strip(
                [Segment(text, style_of(theme, style)) for text, style in lines[y]], width
            )
        self._lines, self._theme_shown = lines, theme
        if changed:
            self.refresh(*(Region(0, y, width, 1) for y in changed))

    def render_lines(self, crop: Region) -> list[Strip]:
        strips = self._strips[crop.y : crop.bottom]
        strips += [Strip.blank(crop.right)] * (crop.height - len(strips))
        return [strip.crop_extend(crop.x, crop.right, None) for strip in strips]


class ReviewApp(App[None], inherit_bindings=False):
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False
    TITLE = "labeller"

    def __init__(self, session: Session) -> None:
        self._colourless = bool(os.environ.get("NO_COLOR"))
        super().__init__(ansi_color=True)
        keep_escapes()
        self.session = session
        self.canvas = Canvas()
        self._mouse = Mouse(session)
        self._searcher = ThreadPoolExecutor(1)
        self._search: tuple[Focus, Future[SearchResults]] | None = None
        self._deaf_until = self._last_input = 0.0
        self._warm = self._ticking = False

    def compose(self) -> ComposeResult:
        yield self.canvas

    def on_mount(self) -> None:
        self.set_interval(_IDLE_SECONDS, self._idle)
        self._draw()
        self.call_after_refresh(gc.freeze)
        if not self.is_headless and sys.platform != "win32":
            for ending in (signal.SIGHUP, signal.SIGTERM):
                asyncio.get_running_loop().add_signal_handler(ending, self._hang_up)

    def _hang_up(self) -> None:
        self.session.remember(again=True)
        self.exit()

    def on_resize(self) -> None:
        self.call_later(self._draw)

    def on_unmount(self) -> None:
        self._searcher.shutdown(wait=False, cancel_futures=True)

    async def on_event(self, event: events.Event) -> None:
        """Widgets have queues of their own, which would reorder keys that come in a burst."""
        if not isinstance(event, events.Key | events.Paste | events.MouseEvent):
            return await super().on_event(event)
        if event.time < self._deaf_until or self.session.finished:
            return None
        self._last_input = time.monotonic()
        fit_text(self.session, *self.size)
        if isinstance(event, events.Key):
            for key in _keys(event):
                await self._press(key)
        elif isinstance(event, events.Paste):
            self.session.act(partial(self.session.mode.paste, event.text))
        elif not self._point(event):
            return None
        return self._after_input()

    def _after_input(self) -> None:
        if self.session.save_failed:
            # Keys typed ahead were meant for the next cell, and this one is still open.
            self._deaf_until, self.session.save_failed = time.monotonic(), False
        if self.session.finished:
            self.exit()
        self._draw()

    async def _press(self, key: str) -> None:
        session = self.session
        if key in ("ctrl+c", "ctrl+q"):
            return session.act(partial(ask_to_quit, session))
        if session.mode.needs_findings(key) and session.focus.findings is None:
            focus = session.focus
            session.take_findings(focus, await asyncio.wrap_future(self._start_search()))
            self._draw()
            painted = asyncio.Event()
            self.canvas.call_after_refresh(painted.set)
            with suppress(TimeoutError):
                await asyncio.wait_for(painted.wait(), 0.2)
        return session.press(key)

    def _point(self, event: events.MouseEvent) -> bool:
        at = int(event.screen_x), int(event.screen_y), *self.size
        if isinstance(event, events.MouseScrollDown | events.MouseScrollUp):
            self.session.act(
                partial(self._mouse.wheel, 1 if isinstance(event, events.MouseScrollDown) else -1, *at)
            )
        elif isinstance(event, events.MouseDown) and event.button == 1:
            self.session.act(partial(self._mouse.down, *at))
        elif isinstance(event, events.MouseMove | events.MouseUp) and self._mouse.is_down:
            self.session.act(partial(self._mouse.move, *at, up=isinstance(event, events.MouseUp)))
        else:
            return False
        return True

    def _draw(self) -> None:
        session, (width, height) = self.session, self.size
        fit_text(session, width, height)
        if session.focus.findings is None:
            frozen = session.view.frozen
            if self._warm and (frozen is None or len(frozen.text) < _SEARCHED_AT_ONCE):
                session.findings()
            else:
                # A search holds the interpreter for long stretches, so it starts once the text is on screen.
                self.canvas.call_after_refresh(self._start_search)
        if session.mode.busy and not self._ticking:
            self._ticking = True
            self.set_timer(0.03, self._tick)
        self.canvas.show(frame(session, width, height), width, "plain" if self._colourless else session.theme)

    async def _tick(self) -> None:
        due: list[str] = []
        self.session.act(lambda: due.extend(self.session.mode.tick()))
        for key in due:
            if not self.session.finished and not self.session.save_failed:
                await self._press(key)
        self._ticking = False
        self._after_input()

    def _start_search(self) -> Future[SearchResults]:
        focus = self.session.focus
        if self._search is None or self._search[0] is not focus:
            if self._search:
                self._search[1].cancel()
            future = self._searcher.submit(self.session.search_task())
            future.add_done_callback(
                lambda done: done.cancelled() or self.call_later(self._found, focus, done)
            )
            self._search = focus, future
        return self._search[1]

    def _found(self, focus: Focus, done: Future[SearchResults]) -> None:
        self._warm = True
        self.session.take_findings(focus, done.result())
        self._draw()

    def _idle(self) -> None:
        if time.monotonic() - self._last_input > _IDLE_SECONDS / 2 and self.session.idle():
            self._draw()


def _keys(event: events.Key) -> list[str]:
    """Terminals that report Alt as a modifier behave like those that send Escape first."""
    key = event.key
    if key.startswith("alt+"):
        key = key.removeprefix("alt+")
        return [
            "escape",
            key[-1].upper() if key.startswith("shift+") and len(key) == 7 else _named(event, key),
        ]
    return [_named(event, key)]


def _named(event: events.Key, key: str) -> str:
    if key in ("ctrl+j", "ctrl+m"):
        return "enter"
    return event.character if event.character and event.character.isprintable() and key != "space" else key
