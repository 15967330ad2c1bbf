"""Creating, recognising and upgrading `labeller.db`."""

import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from labeller.core.errors import LabellerError, NotSaved
from labeller.db.connection import Connection, explain, wal_size
from labeller.resources import resource

if TYPE_CHECKING:
    from sqlite_utils import Database

APPLICATION_ID = int.from_bytes(b"LBLR")
LOCK_PATIENCE = 600.0
CHECKED_ON_OPENING = 8_000_000
"""Bytes. Reading every page of a larger file would slow each start, so that is left to `verify`."""
_BACKUP = "labeller.format-{}.backup.db"

Busy = Callable[[str], AbstractContextManager[object]]
"""Given a step's name, shows the user that it is going on."""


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


def connect(path: Path, busy: Busy = nullcontext) -> Connection:
    """Nothing is written until the file is known to be ours, whole and not newer than we are.

    An older file that cannot be written is read through a `temporary` copy in today's format.
    """
    with _recognised(path, check_pages=True) as (db, found):
        older = found < len(migration_files())
        if not is_writable(path):
            if older:
                with closing(db):
                    return _migrated_copy(db, busy)
        elif older or db.one("PRAGMA journal_mode") == "delete":
            with bulk_lock(path):
                _upgrade(db, busy)
                # A restored backup comes without WAL.
                db.rows("PRAGMA journal_mode = WAL")
    return db


def connect_as_it_is(path: Path, busy: Busy = nullcontext) -> Connection:
    """For checking a workspace or a backup, which may be damaged and must not be changed."""
    with _recognised(path, check_pages=False) as (db, found):
        if found == len(migration_files()):
            return db
        try:
            copy = _migrated_copy(db, busy)
        except _NotMigrated:
            # The checks of the file itself will say what is wrong with it.
            return db
        db.close()
        copy.refusal = f"it is in the older format {found}; upgrade it first, with `labeller status`"
        return copy


def is_writable(path: Path) -> bool:
    return os.access(path, os.W_OK) and os.access(path.parent, os.W_OK)


def migration_backups(path: Path) -> list[Path]:
    return sorted(path.parent.glob(_BACKUP.format("*")))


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
    cut = size % one("PRAGMA page_size") and not wal_size(Path(f"{path}-wal"))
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


def _upgrade(db: Connection, busy: Busy) -> None:
    """Call it with the bulk lock held. Whoever held it before may have done the job."""
    found, ours = db.one("PRAGMA user_version"), len(migration_files())
    if found >= ours:
        return
    try:
        with busy("Backing up before the upgrade"):
            db.copy_to(db.path.with_name(_BACKUP.format(found)))
        with busy("Upgrading"):
            _migrate(db)
    except (sqlite3.Error, LabellerError) as error:
        raise LabellerError(
            f"{db.path}: not upgraded to format {ours}, and left as it was "
            f"({explain(error) if isinstance(error, sqlite3.Error) else error}); "
            "the labeller that wrote it still opens it"
        ) from error


class _NotMigrated(LabellerError):
    """Because of what the file holds, and not for want of room."""


def _migrated_copy(db: Connection, busy: Busy) -> Connection:
    """Page for page, so that any damage is in the copy too."""
    copy = Connection(db.path, temporary=True)
    try:
        with busy("Reading the older format"):
            db.raw.backup(copy.raw)
            copy.configure()
            _migrate(copy)
    except (sqlite3.Error, NotSaved) as error:
        copy.close()
        code = getattr(error.__cause__ or error, "sqlite_errorcode", 0) & 0xFF
        if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN):
            raise LabellerError(
                f"{db.path}: its older format is read through a copy, and the temporary folder "
                "has no space for one; free some, or set TMPDIR"
            ) from error
        raise _NotMigrated(f"{db.path}: its older format cannot be read; run `labeller verify`") from error
    return copy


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
