"""Reading many documents on all cores, a share of them at a time."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from pathlib import Path
from time import perf_counter
from typing import Any, TypeVar

from labeller.db import opening
from labeller.workspace.base import Workspace
from labeller.workspace.pools import pool_of

Result = TypeVar("Result")
Reader = Callable[[Workspace], Callable[[Sequence[str]], Result]]
"""Each process calls it once, and gives its shares to what that returns. It must be fit to pickle."""

SECONDS_WORTH_A_POOL = 3.0
_SHARES, _SMALLEST, _LARGEST = 64, 10, 500
_in_worker: list[Callable[[Sequence[str]], Any]] = []


@contextmanager
def in_shares(
    ws: Workspace, task: str, reader: Reader[Result], docs: Sequence[str], workers: int
) -> Iterator[Iterator[Result]]:
    """The results come in order, and are the same for any number of workers. Those start at once."""
    size = min(_LARGEST, max(_SMALLEST, len(docs) // _SHARES))
    shares, read = deque(docs[start : start + size] for start in range(0, len(docs), size)), reader(ws)
    start = perf_counter()
    first = [read(shares.popleft())] if shares else []
    is_long = (perf_counter() - start) * len(shares) > SECONDS_WORTH_A_POOL
    # Another process could not see a copy that was migrated only to be looked at.
    is_shared = workers > 1 and is_long and not (ws.db.refusal or ws.db.temporary)
    given = ws.db.path, ws.annotator, ws.for_person, reader
    pool = pool_of(workers - 1, uses_database=True, start=(_start, given)) if is_shared else None

    def results(waiting: deque[tuple[Sequence[str], Future[Result] | None]]) -> Iterator[Result]:
        yield from first
        last: list[Result] = []
        done = min(size, len(docs))
        while waiting:
            ws.progress(task, done, len(docs))
            (share, future), (own, later) = waiting[0], waiting[-1]
            # This process works from the far end while the next result is not ready.
            if future and later and not future.done() and later.cancel():
                waiting.pop()
                last.append(read(share := own))
            else:
                waiting.popleft()
                try:
                    result = future.result() if future else read(share)
                except BrokenProcessPool:
                    result = read(share)
                yield result
            done += len(share)
        ws.progress(task, done, len(docs))
        yield from reversed(last)

    try:
        yield results(deque((share, pool.submit(_read, share) if pool else None) for share in shares))
    finally:
        if pool:
            pool.shutdown(cancel_futures=True)


def _start(database: Path, annotator: str, for_person: bool, reader: Reader[Any]) -> None:
    ws = Workspace(database.parent, opening.connect_as_it_is(database), annotator)
    ws.for_person = for_person
    _in_worker.append(reader(ws))


def _read(docs: Sequence[str]) -> Any:
    return _in_worker[0](docs)
