"""The real app, without a terminal: keys go in as Textual's own events, and the painted lines come out."""

import asyncio
import time
from contextlib import contextmanager

from rich.cells import cell_len
from textual import events

from labeller.tui import review_app
from labeller.workspace.review.reviews import FullReview

_NAMED = {"space": " ", "enter": "\r", "tab": "\t"}


class Screen:
    def __init__(self, app, runner, pilot):
        self.app, self._runner, self._pilot = app, runner, pilot
        self.session = app.session
        self.keys_pressed = 0
        self._strips, self._stale = [], True

    def send(self, *sent):
        async def handled():
            for event in sent:
                self.app.post_message(event)
            done = asyncio.Event()
            self.app.call_later(done.set)
            while self.app.is_running and not self.session.finished:
                if done.is_set() and self.session.focus.findings is not None and not self.app._ticking:
                    break
                await asyncio.sleep(0.001)

        self._stale = True
        self._runner.run(asyncio.wait_for(handled(), 60))
        return self

    def press(self, *keys):
        self.keys_pressed += len(keys)
        return self.send(*(events.Key(key, key if len(key) == 1 else _NAMED.get(key)) for key in keys))

    def type(self, text):
        return self.press(*("space" if letter == " " else letter for letter in text))

    def go_to(self, field):
        distance = self.session.names.index(field) - self.session.names.index(self.session.focus.name)
        return self.press(*("j" * distance or "k" * -distance))

    def mouse(self, kind, x, y):
        return self.send(kind(None, x, y, 0, 0, 1, False, False, False))

    def resize(self, width, height):
        self._runner.run(self._pilot.resize_terminal(width, height))
        return self.send()

    def wait_for(self, words):
        deadline = time.monotonic() + 20
        while words not in self.text:
            assert time.monotonic() < deadline, self
            self.pause(0.02)

    def pause(self, seconds):
        self._runner.run(asyncio.sleep(seconds))
        self._stale = True

    def click(self, words):
        """On the last place where the words stand."""
        y = max(y for y, line in enumerate(self.lines) if words in line)
        x = cell_len(self.lines[y].rpartition(words)[0])
        return self.mouse(events.MouseDown, x, y).mouse(events.MouseUp, x, y)

    def screenshot(self):
        async def painted():
            await self._pilot.pause()
            return self.app.export_screenshot()

        return self._runner.run(painted())

    @property
    def strips(self):
        async def composed():
            # Once for the layout, once for the widgets that it resized, and once for their repaint.
            for _ in range(3):
                await self._pilot.pause(0)
            self._strips = self.app.screen._compositor.render_strips()

        if self._stale and not self.session.finished:
            self._runner.run(composed())
            self._stale = False
        return self._strips

    @property
    def lines(self):
        return [strip.text for strip in self.strips]

    @property
    def text(self):
        return "\n".join(self.lines)

    @property
    def place(self):
        return self.session.view.id, self.session.focus.name

    def __contains__(self, words):
        return words in self.text

    def __repr__(self):
        return "\n" + self.text


@contextmanager
def showing(review, size=(140, 40), greeting=None):
    app = review_app(review, greeting)
    with asyncio.Runner() as runner:
        running = app.run_test(size=size)
        pilot = runner.run(running.__aenter__())
        try:
            yield Screen(app, runner, pilot).send()
        finally:
            app.session.remember()
            runner.run(running.__aexit__(None, None, None))


@contextmanager
def reviewing(project, size=(140, 40), **choices):
    with project.open() as ws, showing(FullReview(ws, **choices), size) as screen:
        yield screen
