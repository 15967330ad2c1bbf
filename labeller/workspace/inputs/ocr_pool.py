"""Reading scanned pages on all cores, whether they are of one file or of many."""

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from multiprocessing import active_children
from multiprocessing.process import BaseProcess
from pathlib import Path

from labeller.core.errors import LabellerError
from labeller.ingest.reading import ReadDocument, finish_document, read_scanned_page
from labeller.ingest.scanned_file import PageReading, ScannedFile
from labeller.workspace.base import Progress
from labeller.workspace.pools import pool_of

ReadResult = tuple[Path, ReadDocument | str]
"""A file with its text, or with the line that says why it has none."""
OpenResult = tuple[Path, ReadDocument | ScannedFile | str]

_TASK = "Reading scanned pages"
_FILES_AHEAD = 8
"""For each core. They wait in memory behind a scan, to keep their order."""


def with_scans_read(files: Iterable[OpenResult], workers: int, progress: Progress) -> Iterator[ReadResult]:
    """In the order given."""
    pages = _Pages(workers, progress)
    waiting: deque[tuple[OpenResult, list[Future[PageReading]]]] = deque()
    try:
        for path, file in files:
            waiting.append(((path, file), pages.start(file) if isinstance(file, ScannedFile) else []))
            while waiting and (
                not waiting[0][1]
                or len(waiting) > _FILES_AHEAD * workers
                or pages.total - pages.done - len(waiting[0][1]) >= 2 * workers
            ):
                yield pages.finish(*waiting.popleft())
        while waiting:
            yield pages.finish(*waiting.popleft())
    except KeyboardInterrupt:
        pages.interrupt()
        raise
    finally:
        pages.close()


class _Pages:
    def __init__(self, workers: int, progress: Progress) -> None:
        self.done = self.total = 0
        self._workers, self._progress = workers, progress
        self._pool: ProcessPoolExecutor | None = None
        self._processes: set[BaseProcess] = set()

    def start(self, file: ScannedFile) -> list[Future[PageReading]]:
        self._pool = self._pool or pool_of(self._workers)
        others = set(active_children())
        try:
            running = [self._pool.submit(read_scanned_page, job) for job in file.jobs()]
        except BrokenProcessPool:
            self.close()
            return self.start(file)
        self._processes |= set(active_children()) - others
        self.total += len(running)
        return running

    def finish(self, opened: OpenResult, running: list[Future[PageReading]]) -> ReadResult:
        path, file = opened
        if not isinstance(file, ScannedFile):
            return path, file
        readings: list[PageReading] = []
        try:
            for page in running:
                self._progress(_TASK, self.done + len(readings), self.total)
                readings.append(page.result())
            return path, finish_document(file, readings)
        except LabellerError as error:
            return path, str(error)
        except BrokenProcessPool:
            return path, f"{path}: OCR was stopped from outside, as when memory runs out; add it again"
        finally:
            for page in running:
                page.cancel()
            self.done += len(running)
            self._progress(_TASK, self.done, self.total)

    def interrupt(self) -> None:
        """Closing alone would first read the pages that the pool has queued."""
        for process in self._processes:
            process.terminate()

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)
        self._pool = None
