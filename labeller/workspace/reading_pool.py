"""Reading many documents on all cores. Processes, because PDFium is not safe in threads."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from pathlib import Path

from labeller.core.errors import LabellerError
from labeller.ingest import ReadDocument, read_document

Result = tuple[Path, ReadDocument | str]
"""A file with its text, or with the line that says why it has none."""

_SHARE = 100
"""The work in one task, counted in plain text files. Any other kind of file counts as half a task."""
_TASKS_WORTH_A_POOL = 8


def read_all(paths: Sequence[Path], workers: int) -> Iterator[Result]:
    """In the order given."""
    tasks = deque(_tasks(paths))
    if workers < 2 or len(tasks) < _TASKS_WORTH_A_POOL:
        for task in tasks:
            yield from _read(task)
        return
    while tasks:
        try:
            yield from _pooled(tasks, workers)
        except BrokenProcessPool:
            # A reader crashed. Go through one task file by file, so that only the culprit is lost.
            for path in tasks.popleft():
                try:
                    yield from _pooled(deque([[path]]), 1)
                except BrokenProcessPool:
                    yield (
                        path,
                        f"{path}: its reader crashed; save the file again from the program that made it",
                    )


def _pooled(tasks: deque[list[Path]], workers: int) -> Iterator[Result]:
    """A task leaves `tasks` only once its results are out. Few run ahead, so memory stays flat."""
    with ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _follow_parent) as pool:
        running: deque[Future[list[Result]]] = deque()
        while tasks:
            while len(running) < min(len(tasks), 3 * workers):
                running.append(pool.submit(_read, tasks[len(running)]))
            yield from running.popleft().result()
            tasks.popleft()


def _tasks(paths: Sequence[Path]) -> Iterator[list[Path]]:
    task: list[Path] = []
    work = 0
    for path in paths:
        task.append(path)
        work += 1 if path.suffix.lower() == ".txt" else _SHARE // 2
        if work >= _SHARE:
            yield task
            task, work = [], 0
    if task:
        yield task


def _read(paths: list[Path]) -> list[Result]:
    results: list[Result] = []
    for path in paths:
        try:
            results.append((path, read_document(path)))
        except LabellerError as error:
            results.append((path, str(error)))
    return results


def _follow_parent() -> None:
    """A worker would otherwise outlive a parent that is killed, and print over one that is interrupted."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=wait, daemon=True).start()
