"""Creating, recognising and upgrading `labeller.db`."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from labeller.core.errors import LabellerError
from labeller.db.connection import Connection, explain
from labeller.resources import resource

if TYPE_CHECKING:
    from sqlite_utils import Database

APPLICATION_ID = int.from_bytes(b"LBLR")
LOCK_PATIENCE = 600.0


def migration_files() -> list[Path]:
    """The workspace format's version is their number."""
    return sorted(resource("store").glob("[0-9]*.sql"))


def create(path: Path) -> Connection:
    db = Connection(path, create=True)
    db.run(f"PRAGMA application_id = {APPLICATION_ID}")
    db.rows("PRAGMA journal_mode = WAL")
    db.configure()
    _migrate(db)
    return db


def connect(path: Path) -> Connection:
    """Nothing is written until the file is known to be ours and not newer than we are."""
    db = None
    try:
        db = Connection(path)
        if db.one("PRAGMA application_id") != APPLICATION_ID:
            raise LabellerError(f"{path}: not a labeller database; move it away or restore a backup")
        found, ours = db.one("PRAGMA user_version"), len(migration_files())
        if found > ours or db.one("SELECT count(*) FROM _sqlite_migrations") > ours:
            raise LabellerError(
                f"{path}: written by a newer labeller (this one reads format {ours}); upgrade"
            )
        db.configure()
        if found < ours:
            _upgrade(db, ours)
        if db.one("PRAGMA journal_mode") == "delete":
            _resume_wal(db)
        return db
    except BaseException as error:
        if db:
            db.close()
        if isinstance(error, sqlite3.Error):
            raise LabellerError(f"{path}: {explain(error)}") from error
        raise


def _resume_wal(db: Connection) -> None:
    """A restored backup comes without WAL. A read-only one can do without."""
    try:
        db.rows("PRAGMA journal_mode = WAL")
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_READONLY:
            raise


@contextmanager
def bulk_lock(path: Path) -> Iterator[None]:
    """One import, release, sync or migration at a time. Labelling never waits for this lock."""
    from filelock import FileLock, Timeout

    # Whoever may write the database may take the lock, whatever the umask of the first to take it.
    lock = FileLock(path.with_suffix(".lock"), mode=path.stat().st_mode & 0o666 | 0o600, is_singleton=True)
    try:
        held = lock.acquire(timeout=LOCK_PATIENCE)
    except Timeout:
        raise LabellerError(f"{path}: another import, release or sync is running; try again later") from None
    with held:
        yield


def _upgrade(db: Connection, ours: int) -> None:
    with bulk_lock(db.path):
        found = db.one("PRAGMA user_version")
        if found < ours:
            db.copy_to(db.path.with_name(f"labeller.format-{found}.backup.db"))
            _migrate(db)


def _migrate(db: Connection) -> None:
    # Imported here because it would add a third to every start-up.
    from sqlite_utils import Database, Migrations

    migrations = Migrations("labeller")
    for version, file in enumerate(migration_files(), 1):
        migrations(name=file.stem)(partial(_apply, file, version))  # type: ignore[type-var]
    with db.writing():
        migrations.apply(Database(db.raw, execute_plugins=False))


def _apply(file: Path, version: int, database: "Database") -> None:
    database.executescript(file.read_text(encoding="utf-8"))
    database.execute(f"PRAGMA user_version = {version}")
