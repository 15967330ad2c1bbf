"""Reading many documents on all cores. Processes, because PDFium is not safe in threads."""

from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from pathlib import Path

from labeller.core.errors import LabellerError
from labeller.ingest.options import USUAL_OPTIONS, ReadOptions
from labeller.ingest.reading import open_document
from labeller.workspace.base import Progress
from labeller.workspace.inputs.ocr_pool import OpenResult, ReadResult, with_scans_read
from labeller.workspace.pools import pool_of

_SHARE = 125_000
"""The work in one task, in bytes of plain text. Any other kind of file is a task of its own."""
_OPENING_A_FILE = 500
_TASKS_WORTH_A_POOL = 8


def read_all(
    paths: Sequence[Path],
    workers: int,
    options: ReadOptions = USUAL_OPTIONS,
    progress: Progress = lambda task, done, total: None,
) -> Iterator[ReadResult]:
    """In the order given. `progress` is told of scanned pages."""
    return with_scans_read(_open_all(paths, workers, options), workers, progress)


def _open_all(paths: Sequence[Path], workers: int, options: ReadOptions) -> Iterator[OpenResult]:
    tasks = deque(_tasks(paths))
    if workers < 2 or len(tasks) < _TASKS_WORTH_A_POOL:
        for task in tasks:
            yield from _read(task, options)
        return
    while tasks:
        try:
            yield from _pooled(tasks, workers, options)
        except BrokenProcessPool:
            # A reader crashed. Go through one task file by file, so that only the culprit is lost.
            for path in tasks.popleft():
                try:
                    yield from _pooled(deque([[path]]), 1, options)
                except BrokenProcessPool:
                    yield (
                        path,
                        f"{path}: its reader crashed; save the file again from the program that made it",
                    )


def _pooled(tasks: deque[list[Path]], workers: int, options: ReadOptions) -> Iterator[OpenResult]:
    """A task leaves `tasks` only once its results are out. Few run ahead, so memory stays flat."""
    with pool_of(workers) as pool:
        running: deque[Future[list[OpenResult]]] = deque()
        while tasks:
            while len(running) < min(len(tasks), 3 * workers):
                running.append(pool.submit(_read, tasks[len(running)], options))
            yield from running.popleft().result()
            tasks.popleft()


def _tasks(paths: Sequence[Path]) -> Iterator[list[Path]]:
    task: list[Path] = []
    work = 0
    for path in paths:
        task.append(path)
        work += _work(path)
        if work >= _SHARE:
            yield task
            task, work = [], 0
    if task:
        yield task


def _work(path: Path) -> int:
    if path.suffix.lower() == ".txt":
        with suppress(OSError):  # The reader will say what is wrong.
            return _OPENING_A_FILE + path.stat().st_size
    return _SHARE


def _read(paths: list[Path], options: ReadOptions) -> list[OpenResult]:
    results: list[OpenResult] = []
    for path in paths:
        try:
            results.append((path, open_document(path, options)))
        except LabellerError as error:
            results.append((path, str(error)))
    return results
