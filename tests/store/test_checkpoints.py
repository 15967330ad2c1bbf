"""Older SQLite can lose a commit that overlaps a checkpoint, so none of ours runs without the write lock."""

import sqlite3
from contextlib import closing

from labeller.db.connection import WAL_BYTES, Connection

LARGE = "x" * (WAL_BYTES // 4)


def write_lock_is_held(path):
    with closing(sqlite3.connect(path, timeout=0)) as other:
        try:
            other.execute("BEGIN IMMEDIATE")
        except sqlite3.OperationalError:
            return True
    return False


def watched_checkpoints(db):
    """Gains, at each checkpoint, whether the write lock is held."""
    seen = []
    db.raw.set_trace_callback(
        lambda sql: "wal_checkpoint" in sql and seen.append(write_lock_is_held(db.path))
    )
    return seen


def test_no_connection_checkpoints_by_itself(project):
    with closing(Connection(project.root / "labeller.db")) as db:
        assert db.one("PRAGMA wal_autocheckpoint") == 0


def test_the_wal_stays_bounded_by_checkpoints_under_the_write_lock(project):
    with project.open() as ws:
        seen = watched_checkpoints(ws.db)
        for number in range(20):
            ws.db.set_local(f"large:{number}", LARGE)
            assert (project.root / "labeller.db-wal").stat().st_size < 1.5 * WAL_BYTES
        assert 3 <= len(seen) <= 6 and all(seen)
        assert not write_lock_is_held(ws.db.path)


def test_a_decision_does_not_checkpoint_a_short_wal(project):
    with project.open() as ws:
        seen = watched_checkpoints(ws.db)
        ws.db.set_local("small", 1)
        assert seen == []
        ws.db.checkpoint()
        assert seen == [True]


def test_there_is_no_checkpoint_while_another_writes(project):
    with project.open() as ws, project.open() as other, other.db.writing():
        seen = watched_checkpoints(ws.db)
        ws.db.checkpoint()
        assert seen == []


def test_a_wal_that_grew_behind_a_reader_shrinks_after_it(project):
    wal = project.root / "labeller.db-wal"
    with project.open() as ws, project.open() as reader:
        with reader.db.reading():
            reader.db.one("SELECT count(*) FROM marks")
            for number in range(10):
                ws.db.set_local(f"large:{number}", LARGE)
        assert wal.stat().st_size > 2 * WAL_BYTES
        for number in range(2):
            ws.db.set_local("small", number)
        assert wal.stat().st_size <= WAL_BYTES
