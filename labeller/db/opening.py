"""Creating, recognising and upgrading `labeller.db`."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from labeller.core.errors import LabellerError, NotSaved
from labeller.db.connection import Connection, explain
from labeller.resources import resource

if TYPE_CHECKING:
    from sqlite_utils import Database

APPLICATION_ID = int.from_bytes(b"LBLR")
LOCK_PATIENCE = 600.0
CHECKED_ON_OPENING = 8_000_000
"""Bytes. Reading every page of a larger file would slow each start, so that is left to `verify`."""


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
    """Nothing is written until the file is known to be ours, whole and not newer than we are."""
    with _recognised(path, check_pages=True) as (db, found):
        if found < (ours := len(migration_files())):
            _upgrade(db, ours)
        if db.one("PRAGMA journal_mode") == "delete":
            _resume_wal(db)
    return db


def connect_as_it_is(path: Path) -> Connection:
    """For checking a workspace or a backup, which may be damaged and must not be changed."""
    with _recognised(path, check_pages=False) as (db, found):
        if found < len(migration_files()):
            raise LabellerError(
                f"{path}: in the older format {found}; open it as a workspace first, with `labeller status`"
            )
    return db


@contextmanager
def _recognised(path: Path, *, check_pages: bool) -> Iterator[tuple[Connection, int]]:
    """With its format. The connection stays open unless something fails."""
    db = None
    try:
        # SQLite would take an empty file for a new database, and delete the WAL beside it.
        if not path.stat().st_size:
            raise LabellerError(f"{path}: the file is empty; restore a backup")
        if Path(f"{path}-wal").exists():
            # On closing, a connection that may write moves the WAL into the file, even one that we refuse.
            with closing(_read_only(path)) as raw:
                found = _format_of(path, raw, check_pages)
            db = Connection(path)
        else:
            db = Connection(path)
            found = _format_of(path, db.raw, check_pages)
        db.configure()
        yield db, found
    except BaseException as error:
        if db:
            db.close()
        if isinstance(error, sqlite3.Error):
            raise LabellerError(f"{path}: {explain(error)}") from error
        raise


def _read_only(path: Path, options: str = "") -> sqlite3.Connection:
    return sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro{options}", uri=True, timeout=10)


def _format_of(path: Path, raw: sqlite3.Connection, check_pages: bool) -> int:
    def one(sql: str) -> Any:
        return raw.execute(sql).fetchall()[0][0]

    if one("PRAGMA application_id") != APPLICATION_ID:
        raise LabellerError(f"{path}: not a labeller database; move it away or restore a backup")
    found, ours, size = int(one("PRAGMA user_version")), len(migration_files()), path.stat().st_size
    if found > ours or one("SELECT count(*) FROM _sqlite_migrations") > ours:
        raise LabellerError(f"{path}: written by a newer labeller (this one reads format {ours}); upgrade")
    # SQLite notices missing pages, but reads the missing end of a page as zeros.
    # With pages waiting in the WAL, a ragged end is a checkpoint that a full disk or a crash cut short.
    wal = Path(f"{path}-wal")
    cut = size % one("PRAGMA page_size") and not (wal.exists() and wal.stat().st_size)
    if cut or (check_pages and size <= CHECKED_ON_OPENING and not _pages_are_sound(raw)):
        raise LabellerError(f"{path}: the file is damaged; restore a backup")
    return found


def pages_are_sound(db: Connection) -> bool:
    return _pages_are_sound(db.raw)


def _pages_are_sound(raw: sqlite3.Connection) -> bool:
    """A newer SQLite also reports on the search index, which `verify --repair` can rebuild."""
    return all(said == "ok" or "FTS5" in said for (said,) in raw.execute("PRAGMA quick_check").fetchall())


def is_ours(path: Path) -> bool:
    try:
        with closing(_read_only(path, "&immutable=1")) as raw:
            return bool(raw.execute("PRAGMA application_id").fetchone()[0] == APPLICATION_ID)
    except sqlite3.DatabaseError:
        return False


def is_damage(error: sqlite3.Error) -> bool:
    """As against a full disk or a busy file. Text that is not UTF-8 comes without a code."""
    return getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF == sqlite3.SQLITE_CORRUPT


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
            try:
                _migrate(db)
            except (sqlite3.Error, NotSaved) as error:
                raise LabellerError(
                    f"{db.path}: not upgraded to format {ours}, and left as it was "
                    f"({explain(error) if isinstance(error, sqlite3.Error) else error}); "
                    "the labeller that wrote it still opens it"
                ) from error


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
