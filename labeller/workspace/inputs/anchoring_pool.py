"""Anchoring many documents' predictions on all cores."""

from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from functools import cache
from itertools import repeat
from pathlib import Path

from labeller.db import derived, opening
from labeller.workspace.base import DATABASE, Workspace
from labeller.workspace.dossiers import load_dossiers
from labeller.workspace.inputs.pools import pool_of

DOCUMENTS_WORTH_A_POOL = 600
_SHARE = 100


def anchor_ahead(ws: Workspace, workers: int) -> None:
    """Store the readings that settling is about to need. It works out any that are missing or outdated."""
    count = derived.unsettled_count(ws.db)
    if workers < 2 or not ws.runs or count < DOCUMENTS_WORTH_A_POOL:
        return
    docs = sorted({doc for doc, _ in derived.unsettled(ws.db, count, "")})
    shares = [docs[start : start + _SHARE] for start in range(0, len(docs), _SHARE)]
    pool = pool_of(min(workers, len(shares)), uses_database=True)
    try:
        with suppress(BrokenProcessPool):
            for done, _ in enumerate(pool.map(_anchor, repeat(ws.root), shares), 1):
                ws.progress("Anchoring", min(done * _SHARE, len(docs)), len(docs))
    finally:
        pool.shutdown(cancel_futures=True)


@cache
def _workers_own(root: Path) -> Workspace:
    return Workspace(root, opening.connect(root / DATABASE), "")


def _anchor(root: Path, docs: list[str]) -> None:
    ws = _workers_own(root)
    fresh = [(d.info.id, d.fresh_basis, d.predictions) for d in load_dossiers(ws, docs) if d.fresh_basis]
    with ws.db.writing():
        derived.save_readings(ws.db, fresh)
