"""Long work on a connection and a thread of its own, so that the screen keeps answering."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Generic, TypeVar

from labeller.core.errors import LabellerError
from labeller.db.opening import connect
from labeller.workspace.base import Workspace

T = TypeVar("T")


class BackgroundTask(Generic[T]):
    def __init__(self, ws: Workspace, work: Callable[[Workspace], T]) -> None:
        self.result: Future[T] = Future()
        self.progress = "", 0, 0
        self._cancelled = False
        threading.Thread(target=self._run, args=(ws, work), daemon=True).start()

    def cancel(self) -> None:
        """It stops when it next reports progress, and what it had staged is dropped."""
        self._cancelled = True

    def _report(self, task: str, done: int, total: int) -> None:
        if self._cancelled:
            raise LabellerError("Cancelled.")
        self.progress = task, done, total

    def _run(self, ws: Workspace, work: Callable[[Workspace], T]) -> None:
        try:
            with Workspace(ws.root, connect(ws.db.path), ws.annotator, self._report) as own:
                outcome = work(own)
        except Exception as error:
            self.result.set_exception(error)
        else:
            self.result.set_result(outcome)
