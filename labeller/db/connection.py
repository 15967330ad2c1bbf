"""One connection to `labeller.db`, and its transactions."""

import os
import sqlite3
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from labeller.core.errors import LabellerError, NotSaved
from labeller.core.exact_json import dumps, loads

DatabaseError = sqlite3.DatabaseError
WRITE_PATIENCE = 10.0
"""Seconds that a write waits for other writers."""
_READ_PATIENCE_MS = 10_000


class Connection:
    def __init__(self, path: Path, *, create: bool = False) -> None:
        self.path = path
        mode = "rwc" if create else "rw"
        if not create and not os.access(path.parent, os.W_OK) and not Path(f"{path}-wal").exists():
            # SQLite cannot read a WAL database where it cannot make its side files, unless told this.
            mode = "ro&immutable=1"
        self.raw = sqlite3.connect(
            f"{path.resolve().as_uri()}?mode={mode}",
            uri=True,
            isolation_level=None,
            timeout=_READ_PATIENCE_MS / 1000,
        )
        self._writing = False

    def configure(self) -> None:
        # Recursive triggers make the guards hold against INSERT OR REPLACE too.
        for setting in ("synchronous = FULL", "foreign_keys = ON", "recursive_triggers = ON"):
            self.raw.execute(f"PRAGMA {setting}")
        self.raw.execute("PRAGMA cache_size = -20000")
        self.raw.execute(f"PRAGMA journal_size_limit = {2**26}")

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
        try:
            self._begin(WRITE_PATIENCE if patience is None else patience)
            self._writing = True
            yield
            self.raw.execute("COMMIT")
        except sqlite3.OperationalError as error:
            raise NotSaved(f"{self.path.name}: not saved: {explain(error)}") from error
        finally:
            self._writing = False
            if self.raw.in_transaction:
                self.raw.execute("ROLLBACK")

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

    def checkpoint(self) -> None:
        # Only housekeeping: what is in the WAL is already safe.
        with suppress(sqlite3.OperationalError):
            self.rows("PRAGMA wal_checkpoint(PASSIVE)")

    def copy_to(self, target: Path) -> None:
        """A whole and consistent copy, even while others write."""
        partial = target.with_name(f".{target.name}.partial")
        try:
            partial.unlink(missing_ok=True)
            self.run("VACUUM INTO ?", str(partial))
            with partial.open("r+b") as file:
                os.fsync(file.fileno())
            partial.replace(target)
        except sqlite3.OperationalError as error:
            raise LabellerError(f"{target}: not written: {explain(error)}") from error
        finally:
            with suppress(OSError):
                partial.unlink()

    def close(self) -> None:
        self.raw.close()


def explain(error: sqlite3.Error) -> str:
    """The cause and the remedy."""
    return {
        sqlite3.SQLITE_BUSY: "another program is holding the database; try again",
        sqlite3.SQLITE_FULL: "the disk is full; free some space and try again",
        sqlite3.SQLITE_IOERR: "the disk refused the write, and may be full; check it and try again",
        sqlite3.SQLITE_READONLY: "the workspace is read-only; make its folder and files writable",
        sqlite3.SQLITE_CANTOPEN: "the file cannot be opened; check that its folder exists and is writable",
        sqlite3.SQLITE_CORRUPT: "the file is damaged; restore a backup",
        sqlite3.SQLITE_NOTADB: "it is not a labeller database, or it is damaged; restore a backup",
    }.get(getattr(error, "sqlite_errorcode", 0) & 0xFF, f"{error}; run `labeller verify`")
