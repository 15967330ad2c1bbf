"""Waiting for long work, with its progress in view."""

from collections.abc import Callable
from typing import Generic, TypeVar

from labeller.tui.lines import Line, bar
from labeller.tui.modes.prompts import Overlay
from labeller.tui.session import Session
from labeller.workspace.background_tasks import BackgroundTask
from labeller.workspace.base import Workspace

T = TypeVar("T")


class Waiting(Overlay, Generic[T]):
    """Keys typed meanwhile are kept for whatever comes next."""

    context = "wait"
    busy = True

    def __init__(self, session: Session, work: Callable[[Workspace], T], then: Callable[[T], None]) -> None:
        super().__init__(session)
        self._task, self._then = BackgroundTask(session.full_review.ws, work), then
        self._typed_ahead: list[str] = []

    def press(self, key: str) -> None:
        if self.action_of(key) == "back" and not self._typed_ahead:
            self.back()
        else:
            self._typed_ahead.append(key)

    def back(self) -> None:
        # It may be past stopping, so the outcome is still waited for.
        self._task.cancel()

    def tick(self) -> list[str]:
        if not self._task.result.done():
            return []
        self.session.pop()
        self._then(self._task.result.result())
        return self._typed_ahead

    def prompt(self, width: int) -> Line:
        task, done, total = self._task.progress
        return [
            (f"{task or 'Working'}… ", "accent"),
            *bar(done, total, 20),
            (f" {done:,}/{total:,}" if total else "", "dim"),
        ]
