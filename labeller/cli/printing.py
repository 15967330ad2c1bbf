"""Output. Users' text passes through here, and no control character gets out."""

import os
import re
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from types import TracebackType
from typing import TYPE_CHECKING, Any, ClassVar, Self

from labeller.core.plain_text import visible, visible_lines

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID


@contextmanager
def reader_may_leave() -> Iterator[None]:
    """When `head` has seen enough the command goes on unheard, so a failed gate still exits with 1."""
    try:
        yield
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def say(*lines: str) -> None:
    ProgressLine.clear()
    with reader_may_leave():
        for line in lines:
            print(visible_lines(line))


def warn(line: str) -> None:
    ProgressLine.clear()
    print(visible(line), file=sys.stderr)


def print_json(value: Any) -> None:
    from labeller.core.exact_json import pretty

    ProgressLine.clear()
    # JSON escapes the C0 controls, but a terminal also acts on these.
    text = re.sub(
        "[\x7f-\x9f\u2028-\u202e\u2066-\u2069]", lambda match: f"\\u{ord(match[0]):04x}", pretty(value)
    )
    with reader_may_leave():
        print(text)


class ProgressLine:
    """Shows a task once it has taken a while: as a bar on a terminal, and as occasional lines elsewhere."""

    _DELAY = 0.5
    _LINE_EVERY = 3.0
    _bars: ClassVar["Progress | None"] = None
    _tasks: ClassVar[dict[str, "TaskID"]] = {}

    def __init__(self, quiet: bool) -> None:
        self._quiet = quiet
        self._next = time.monotonic() + self._DELAY

    def __call__(self, task: str, done: int, total: int) -> None:
        ends_a_bar = 0 < done == total and task in self._tasks
        if self._quiet or (time.monotonic() < self._next and not ends_a_bar):
            return
        if not sys.stderr.isatty():
            warn(f"{task}: {done:,} of {total:,}" if total > 1 else f"{task}…")
            self._next = time.monotonic() + self._LINE_EVERY
            return
        self._next = time.monotonic() + 0.1
        bars = ProgressLine._bars = ProgressLine._bars or self._start()
        if task not in self._tasks:
            self._tasks[task] = bars.add_task(visible(task), total=total or None)
        bars.update(self._tasks[task], completed=done, total=total or None, refresh=True)

    @staticmethod
    def _start() -> "Progress":
        # From a thread beside busy work, each file of this import waits its turn, which adds up to seconds.
        turn = sys.getswitchinterval()
        sys.setswitchinterval(turn / 50)
        try:
            from rich import progress
            from rich.console import Console
        finally:
            sys.setswitchinterval(turn)

        bars = progress.Progress(
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.MofNCompleteColumn(),
            progress.TimeElapsedColumn(),
            progress.TimeRemainingColumn(),
            console=Console(stderr=True),
            transient=True,
            auto_refresh=False,
            redirect_stdout=False,
            redirect_stderr=False,
        )
        bars.start()
        return bars

    @classmethod
    def clear(cls) -> None:
        if cls._bars:
            cls._bars.stop()
            cls._bars = None
            cls._tasks.clear()

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self.clear()


def on_a_terminal() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()
