"""Worker processes that end with the command that started them."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from typing import Any

Start = tuple[Callable[..., None], tuple[Any, ...]]
"""A function that each worker calls first, with its arguments."""


def pool_of(workers: int, *, uses_database: bool = False, start: Start | None = None) -> ProcessPoolExecutor:
    """A fork starts at once, but is unsafe beside threads, and SQLite must not be used across one."""
    can_fork = sys.platform == "linux" and threading.active_count() == 1 and not uses_database
    return ProcessPoolExecutor(
        workers, multiprocessing.get_context("fork" if can_fork else "spawn"), _follow_parent, (start,)
    )


def _follow_parent(start: Start | None) -> None:
    """A worker would otherwise outlive a parent that is killed, and print over one that is interrupted."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=wait, daemon=True).start()
    if start:
        start[0](*start[1])
