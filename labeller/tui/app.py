"""The Textual app: the one router, which hands every key and click to the session in order."""

import asyncio
import gc
import os
import signal
import sys
import time
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import nullcontext, suppress
from functools import partial
from threading import Thread
from typing import TYPE_CHECKING

from rich.console import RenderableType
from textual import events
from textual.app import App, ComposeResult
from textual.screen import Screen

from labeller.tui.bindings import QUIT_KEYS
from labeller.tui.focus import Focus
from labeller.tui.layout import Placement, fit_text, placements, wanted_picture
from labeller.tui.modes.prompts import ask_to_quit
from labeller.tui.mouse import Mouse
from labeller.tui.session import Session
from labeller.tui.terminal_input import REPLY, UNREADABLE, key_names, patch_textual_parser
from labeller.tui.text_pane import TextPane
from labeller.tui.themes import THEMES
from labeller.tui.widgets.base import PlacedWidget
from labeller.workspace.review.cell_views import SearchResults

if TYPE_CHECKING:
    from labeller.tui.page.pictures import Pictures

_SEARCHED_AT_ONCE = 15_000
"""Up to this many characters, finding candidates takes less time than painting twice would."""
_IDLE_SECONDS = 0.5


class ReviewApp(App[None], inherit_bindings=False):
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False
    AUTO_FOCUS = None
    TITLE = "labeller"
    CSS = """
    Screen { layers: panes insets notice message; overflow: hidden; }
    PlacedWidget, OptionsWidget { position: absolute; }
    OptionsWidget {
        border: none; padding: 0; overflow: hidden; text-wrap: nowrap; text-overflow: clip;
        color: $foreground; background: $background;
        & > .option-list--option-highlighted {
            color: $foreground; background: $cursor; text-style: $cursor-style;
        }
    }
    """

    def __init__(self, session: Session) -> None:
        self._colourless = bool(os.environ.get("NO_COLOR"))
        super().__init__(ansi_color=True)
        patch_textual_parser()
        self.session = session
        self.crashed = False
        for theme in THEMES.values():
            self.register_theme(theme)
        # Assigning to `theme` would have the style sheet parsed twice before the first frame.
        self.set_reactive(App.theme, self._theme_name)
        self.stylesheet.set_variables(self.get_css_variables())
        self._widgets: dict[tuple[str, type[PlacedWidget]], PlacedWidget] = {}
        self._unpainted: list[Placement] | None = None
        self._mouse = Mouse(session)
        self._pictures: Pictures | None = None
        self._learning: Future[None] | None = None
        self._searcher = ThreadPoolExecutor(1)
        self._search: tuple[Focus, Future[SearchResults]] | None = None
        self._scanned: TextPane | None = None
        self._deaf_until = self._last_input = 0.0
        self._warm = self._ticking = False

    @property
    def _theme_name(self) -> str:
        return "plain" if self._colourless else self.session.theme

    def compose(self) -> ComposeResult:
        fit_text(self.session, *self.size)
        yield from self._update_widgets(placements(self.session, *self.size))

    def on_mount(self) -> None:
        self.set_interval(_IDLE_SECONDS, self._between_keys)
        self._find_candidates()
        self.call_after_refresh(gc.freeze)
        if not self.is_headless and sys.platform != "win32":
            for ending in (signal.SIGHUP, signal.SIGTERM):
                asyncio.get_running_loop().add_signal_handler(ending, self._hang_up)

    def panic(self, *renderables: RenderableType) -> None:
        """Textual leaves the exit code at 0 when the thread that reads the keys fails."""
        self.crashed = True
        super().panic(*renderables)

    def _hang_up(self) -> None:
        self.session.remember(again=True)
        self.exit()

    def on_resize(self) -> None:
        if self._pictures:
            self._pictures.measure()
        self.call_later(self._draw)

    def on_unmount(self) -> None:
        self._searcher.shutdown(wait=False, cancel_futures=True)
        if self._pictures:
            self._pictures.close()
        if self.session.pages:
            self.session.pages.close()

    def _display(self, screen: Screen[object], renderable: RenderableType | None) -> None:
        """Textual's own hook does not say which cells were written."""
        super()._display(screen, renderable)
        if self._pictures and renderable is not None and not self._batch_count:
            self._pictures.repainted(renderable)

    async def on_event(self, event: events.Event) -> None:
        """Widgets have queues of their own, which would reorder keys that come in a burst."""
        if not isinstance(event, events.Key | events.Paste | events.MouseEvent):
            return await super().on_event(event)
        if isinstance(event, events.Key) and event.key == REPLY:
            if self._pictures and not self.session.finished:
                self._pictures.take_reply(event.character or "")
                await self._draw()
            return None
        if event.time < self._deaf_until or self.session.finished:
            return None
        self._last_input = time.monotonic()
        fit_text(self.session, *self.size)
        if isinstance(event, events.Key):
            for key in key_names(event, editing=self.session.mode.editing):
                await self._press(key)
            if event.character == UNREADABLE:
                self.session.say("That key did not arrive as UTF-8. Set the terminal to UTF-8.", "warn")
        elif isinstance(event, events.Paste):
            self.session.act(partial(self.session.mode.paste, event.text))
        elif not self._point(event):
            return None
        return await self._after_input()

    async def _after_input(self) -> None:
        if outside := self.session.outside:
            self.session.outside = None
            with nullcontext() if self.is_headless else self.suspend():
                self.session.act(outside)
        if self.session.save_failed:
            # Keys typed ahead were meant for the next cell, and this one is still open.
            self._deaf_until, self.session.save_failed = time.monotonic(), False
        if self.session.finished:
            await asyncio.sleep(self._pictures.seconds_to_linger if self._pictures else 0)
            self.exit()
        # A burst paints only its last frame. Each is laid out, so that keys act as if typed slowly.
        self._lay_out()
        if not self.message_queue_size:
            await self._paint()

    async def _press(self, key: str) -> None:
        session = self.session
        if key in QUIT_KEYS:
            return session.act(partial(ask_to_quit, session))
        if session.mode.needs_findings(session.mode.action_of(key)) and session.focus.findings is None:
            focus = session.focus
            session.take_findings(focus, await asyncio.wrap_future(self._start_search()))
            await self._draw()
            painted = asyncio.Event()
            self.screen.call_after_refresh(painted.set)
            with suppress(TimeoutError):
                await asyncio.wait_for(painted.wait(), 0.2)
        return session.press(key)

    def _point(self, event: events.MouseEvent) -> bool:
        at = event.screen_offset, self.size
        if isinstance(event, events.MouseScrollDown | events.MouseScrollUp):
            notches = 1 if isinstance(event, events.MouseScrollDown) else -1
            self.session.act(partial(self._mouse.wheel, notches, *at))
        elif isinstance(event, events.MouseDown) and event.button == 1:
            self.session.act(partial(self._mouse.down, *at, event.time))
        elif isinstance(event, events.MouseMove | events.MouseUp) and self._mouse.is_down:
            self.session.act(partial(self._mouse.move, *at, up=isinstance(event, events.MouseUp)))
        else:
            return False
        return True

    async def _draw(self) -> None:
        self._lay_out()
        await self._paint()

    def _lay_out(self) -> None:
        if self._pictures:
            self._pictures.collect()
        fit_text(self.session, *self.size)
        self._find_candidates()
        if self.session.mode.busy and not self._ticking:
            self._ticking = True
            self.set_timer(0.03, self._tick)
        self._unpainted = placements(self.session, *self.size)

    async def on_idle(self) -> None:
        await self._paint()

    async def _paint(self) -> None:
        frame, self._unpainted = self._unpainted, None
        if frame is None:
            return
        self.theme = self._theme_name
        if new := self._update_widgets(frame):
            with self.batch_update():
                await self.screen.mount_all(new)
        if self.session.pages and not self.session.finished:
            self._prepare_pictures().want(wanted_picture(self.session, frame, self._theme_name))

    def _prepare_pictures(self) -> "Pictures":
        if self._pictures is None:
            from labeller.tui.page.pictures import Pictures

            self._pictures = Pictures(self.session.page_pane(), self, partial(self.call_later, self._draw))
        self._pictures.ask()
        return self._pictures

    def _update_widgets(self, frame: list[Placement]) -> list[PlacedWidget]:
        """Returns those that are needed for the first time. One that is not needed is hidden, and kept."""
        placed = {(each.name, each.widget): each for each in frame}
        new = []
        for key, each in placed.items():
            if key not in self._widgets:
                self._widgets[key] = each.widget()
                self._widgets[key].styles.layer = each.layer
                new.append(self._widgets[key])
            self._widgets[key].place(each.area)
            self._widgets[key].draw(each.content, self._theme_name)
        for key, widget in self._widgets.items():
            if (widget.styles.display != "none") != (key in placed):
                widget.display = key in placed
        return new

    def _find_candidates(self) -> None:
        session = self.session
        if session.focus.findings is None:
            frozen = session.view.frozen
            if self._warm and (
                frozen is None
                or (len(frozen.text) < _SEARCHED_AT_ONCE and not session.has_gold_to_learn_from())
            ):
                session.findings()
            else:
                # A search holds the interpreter for long stretches, so it starts once the text is on screen.
                self.screen.call_after_refresh(self._start_search)

    async def _tick(self) -> None:
        due: list[str] = []
        self.session.act(lambda: due.extend(self.session.mode.tick()))
        for key in due:
            if not self.session.finished and not self.session.save_failed:
                await self._press(key)
        self._ticking = False
        await self._after_input()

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

    async def _found(self, focus: Focus, done: Future[SearchResults]) -> None:
        self._warm = True
        self.session.take_findings(focus, done.result())
        await self._draw()

    async def _between_keys(self) -> None:
        is_idle, frozen = time.monotonic() - self._last_input > _IDLE_SECONDS / 2, self.session.view.frozen
        if self._pictures:
            self._pictures.between_keys()
        elif is_idle and self._warm and frozen and frozen.pages and not self.session.finished:
            # Starting the rendering process takes longer than drawing a page, so it is not left to P.
            self._prepare_pictures()
        if self.session.pages and (failure := self.session.pages.viewer_failure()):
            self.session.say(failure, "warn")
            await self._draw()
        if is_idle and self.session.idle():
            await self._draw()
        if is_idle and self.session.focus.findings is not None:
            self._mark_references()
            self._learn_backlog()

    def _learn_backlog(self) -> None:
        is_free = not self.session.finished and (not self._learning or self._learning.done())
        if is_free and (learn := self.session.review.learner.backlog()):
            self._learning = self._searcher.submit(learn)

    def _mark_references(self) -> None:
        """In a thread of its own, so that no search for candidates waits for it."""
        pane, finder = self.session.pane, self.session.finder
        if pane is None or finder is None or pane.references or self._scanned is pane:
            return

        def scan() -> None:
            if finder.references.all:
                pane.references = finder.references
                self.call_later(self._draw)

        self._scanned = pane
        Thread(target=scan, daemon=True).start()
