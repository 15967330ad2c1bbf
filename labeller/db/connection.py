"""One connection to `labeller.db`, and its transactions."""

import os
import sqlite3
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from labeller.core.errors import LabellerError, NotSaved
from labeller.core.exact_json import dumps, loads

DatabaseError = sqlite3.DatabaseError
WRITE_PATIENCE = 10.0
"""Seconds that a write waits for other writers."""
_READ_PATIENCE_MS = 10_000
READ_ONLY = "the workspace is read-only; make its folder and files writable"
WAL_BYTES = 2**22
"""A commit that leaves the WAL larger than this is followed by a checkpoint."""


class Connection:
    def __init__(self, path: Path, *, create: bool = False, temporary: bool = False) -> None:
        """A `temporary` one is an empty stand-in for `path`, in a nameless file that goes with it."""
        self.path, self.temporary = path, temporary
        self.refusal: str | None = None
        """If set, why no write is accepted."""
        self._wal = Path(f"{path.resolve()}-wal")
        mode = "rwc" if create else "rw"
        if not create and not os.access(path.parent, os.W_OK) and not self._wal.exists():
            # SQLite cannot read a WAL database where it cannot make its side files, unless told this.
            mode = "ro&immutable=1"
        self.raw = sqlite3.connect(
            "" if temporary else f"{path.resolve().as_uri()}?mode={mode}",
            uri=True,
            isolation_level=None,
            timeout=_READ_PATIENCE_MS / 1000,
        )
        # SQLite's own checkpoints run without the write lock. See `checkpoint`.
        self.raw.execute("PRAGMA wal_autocheckpoint = 0")
        self._writing = False

    def configure(self) -> None:
        # Recursive triggers make the guards hold against INSERT OR REPLACE too.
        for setting in ("synchronous = FULL", "foreign_keys = ON", "recursive_triggers = ON"):
            self.raw.execute(f"PRAGMA {setting}")
        self.raw.execute("PRAGMA cache_size = -20000")
        # The file is cut back to this whenever the WAL starts over, so a larger file means a longer WAL.
        self.raw.execute(f"PRAGMA journal_size_limit = {WAL_BYTES}")

    def rows(self, sql: str, *parameters: Any) -> list[Any]:
        return self.raw.execute(sql, parameters).fetchall()

    def stream(self, sql: str, *parameters: Any) -> Iterator[Any]:
        return self.raw.execute(sql, parameters)

    def column(self, sql: str, *parameters: Any) -> list[Any]:
        return [row[0] for row in self.raw.execute(sql, parameters)]

    def one(self, sql: str, *parameters: Any) -> Any:
        rows = self.rows(sql, *parameters)
        return rows[0][0] if rows else None

    def run(self, sql: str, *parameters: Any) -> None:
        self.raw.execute(sql, parameters)

    def run_many(self, sql: str, rows: Iterable[Sequence[Any]]) -> None:
        self.raw.executemany(sql, rows)

    @contextmanager
    def writing(self, patience: float | None = None) -> Iterator[None]:
        """All or nothing, and durable on return. An inner call joins the outer transaction."""
        if self._writing:
            yield
            return
        if self.refusal:
            raise NotSaved(f"{self.path.name}: not saved: {self.refusal}")
        try:
            self._begin(WRITE_PATIENCE if patience is None else patience)
            self._writing, began = True, time.monotonic()
            yield
            self.raw.execute("COMMIT")
        except sqlite3.OperationalError as error:
            raise NotSaved(f"{self.path.name}: not saved: {explain(error)}") from error
        finally:
            self._writing = False
            if self.raw.in_transaction:
                self.raw.execute("ROLLBACK")
        if wal_size(self._wal) > WAL_BYTES:
            # So a large write waits its turn to clear up after itself, and a key's write does not.
            self.checkpoint(patience=time.monotonic() - began)

    def _begin(self, patience: float) -> None:
        # SQLite's own wait backs off to 100 ms, and would keep missing the gaps that an import leaves.
        deadline = time.monotonic() + patience
        self.raw.execute("PRAGMA busy_timeout = 3")
        try:
            while True:
                try:
                    self.raw.execute("BEGIN IMMEDIATE")
                    return
                except sqlite3.OperationalError as error:
                    if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                        raise
        finally:
            self.raw.execute(f"PRAGMA busy_timeout = {_READ_PATIENCE_MS}")

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Every query inside sees the same moment."""
        if self.raw.in_transaction:
            yield
            return
        self.raw.execute("BEGIN")
        try:
            yield
        finally:
            if self.raw.in_transaction:
                self.raw.execute("ROLLBACK")

    def local(self, key: str) -> Any:
        value = self.one("SELECT value FROM local WHERE key = ?", key)
        return None if value is None else loads(value)

    def set_local(self, key: str, value: Any) -> None:
        with self.writing():
            self.run("INSERT OR REPLACE INTO local VALUES (?, ?)", key, dumps(value))

    def outside_writes(self) -> int:
        """Changes whenever another connection commits."""
        return int(self.one("PRAGMA data_version"))

    def checkpoint(self, patience: float = 0) -> None:
        """Move the WAL into the file, unless another is writing. What is in the WAL is already safe.

        Up to SQLite 3.51.2, a checkpoint that overlaps another connection's commit can lose commits.
        So a second connection holds the write lock meanwhile: one in a transaction cannot checkpoint,
        and the FULL mode goes on without the lock when it cannot get it.
        """
        if self.temporary:
            return
        with suppress(sqlite3.OperationalError), closing(Connection(self.path)) as holder:
            holder._begin(patience)
            self.rows("PRAGMA wal_checkpoint(PASSIVE)")

    def copy_to(self, target: Path) -> None:
        """A whole and consistent copy, even while others write. It is as private as the database."""
        partial = target.with_name(f".{target.name}.partial")
        try:
            partial.unlink(missing_ok=True)
            partial.touch(0o600)
            partial.chmod(self.path.stat().st_mode & 0o666 | 0o600)
            self.run("VACUUM INTO ?", str(partial))
            with partial.open("r+b") as file:
                os.fsync(file.fileno())
            partial.replace(target)
        except sqlite3.OperationalError as error:
            raise LabellerError(f"{target}: not written: {explain(error)}") from error
        except OSError as error:
            raise LabellerError(
                f"{target}: not written: {error.strerror}; check its permissions and the free space"
            ) from error
        finally:
            with suppress(OSError):
                partial.unlink()

    def close(self) -> None:
        self.raw.close()


def wal_size(wal: Path) -> int:
    """The last connection to close deletes it, at any moment."""
    try:
        return wal.stat().st_size
    except OSError:
        return 0


def explain(error: sqlite3.Error) -> str:
    """The cause and the remedy."""
    return {
        sqlite3.SQLITE_BUSY: "another program is holding the database; try again",
        sqlite3.SQLITE_FULL: "the disk is full; free some space and try again",
        sqlite3.SQLITE_IOERR: "the disk refused the write, and may be full; check it and try again",
        sqlite3.SQLITE_READONLY: READ_ONLY,
        sqlite3.SQLITE_CANTOPEN: "the file cannot be opened; check that its folder exists and is writable",
        sqlite3.SQLITE_CORRUPT: "the file is damaged; restore a backup",
        sqlite3.SQLITE_NOTADB: "it is not a labeller database, or it is damaged; restore a backup",
    }.get(getattr(error, "sqlite_errorcode", 0) & 0xFF, f"{error}; run `labeller verify`")
