"""Anchoring and counting many documents on all cores."""

from collections import deque
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from functools import cache
from pathlib import Path

from labeller.db import derived, opening
from labeller.workspace.base import DATABASE, Workspace
from labeller.workspace.counts import refresh_counts_among
from labeller.workspace.pools import pool_of

DOCUMENTS_WORTH_A_POOL = 600
_ANCHORING_COSTS = 5
"""Times as much as counting."""
_SHARE = 50


def refresh_counts_in_parallel(ws: Workspace, workers: int, *, anchoring: bool) -> None:
    """Whatever this leaves, as when a worker dies, is left for `settle`."""
    count = derived.uncounted_total(ws.db)
    if workers < 2 or count < DOCUMENTS_WORTH_A_POOL * (1 if anchoring else _ANCHORING_COSTS):
        return
    docs = sorted({doc for doc, _ in derived.uncounted(ws.db, count, "")})
    shares = [docs[start : start + _SHARE] for start in range(0, len(docs), _SHARE)]
    pool = pool_of(min(workers - 1, len(shares)), uses_database=True)
    try:
        with suppress(BrokenProcessPool):
            waiting = deque((pool.submit(_settle, ws.root, share), share) for share in shares)
            done = 0
            while waiting:
                # This process works from the far end, so no time is lost while the others start.
                if len(waiting) > 1 and not waiting[0][0].done() and waiting[-1][0].cancel():
                    refresh_counts_among(ws, share := waiting.pop()[1])
                else:
                    task, share = waiting.popleft()
                    task.result()
                done += len(share)
                ws.progress("Anchoring" if anchoring else "Counting", done, len(docs))
    finally:
        pool.shutdown(cancel_futures=True)


@cache
def _workers_own(root: Path) -> Workspace:
    return Workspace(root, opening.connect(root / DATABASE), "")


def _settle(root: Path, docs: list[str]) -> None:
    refresh_counts_among(_workers_own(root), docs)
