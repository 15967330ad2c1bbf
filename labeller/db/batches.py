"""Large writes: staged in short transactions that annotators can get between, and published in one."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress

from labeller.core.errors import NotSaved
from labeller.core.exact_json import dumps
from labeller.core.originals import Attachment
from labeller.db import log, originals
from labeller.db.connection import Connection
from labeller.db.log import Row
from labeller.db.opening import bulk_lock

_ROWS_AT_ONCE = 2000
_CHARACTERS_AT_ONCE = 1_000_000


class Batch:
    """Nothing that is added can be seen until the `with` block of `staging` ends well."""

    def __init__(self, db: Connection, source: str) -> None:
        self._db = db
        self._source = source
        self.id: int | None = None
        self._rows: list[Row] = []
        self._parts: list[originals.Part] = []
        self._attached: list[tuple[Attachment, bytes | None]] = []
        self._touched: set[str] = set()
        self._size = 0
        self.local: dict[str, object] = {}
        """This copy's own state, to be set in the transaction that publishes."""
        self.check_row: Callable[[Row], None] = lambda row: None
        self.check_published: Callable[[], None] = lambda: None
        """Runs in that transaction, with the rows in sight. If it raises, they are dropped."""

    def add(self, *rows: Row) -> None:
        for row in rows:
            self.check_row(row)
            self._rows.append(row)
            self._size += len(row.values[-1] or "")
            if row.doc is not None and row.table != "release_rows":
                self._touched.add(row.doc)
        if len(self._rows) >= _ROWS_AT_ONCE or self._size >= _CHARACTERS_AT_ONCE:
            self.flush()

    def keep_original(self, file_hash: str, data: bytes) -> None:
        for part in originals.parts(file_hash, data):
            self._parts.append(part)
            self._grow(len(part[-1]))

    def attach(self, attachment: Attachment, packed_boxes: bytes | None) -> None:
        self._attached.append((attachment, packed_boxes))
        self.touch([attachment.doc])
        self._grow(len(packed_boxes or b""))

    def _grow(self, size: int) -> None:
        self._size += size
        if self._size >= _CHARACTERS_AT_ONCE:
            self.flush()

    def touch(self, docs: Iterable[str]) -> None:
        """Have these documents' derived rows worked out again."""
        for doc in docs:
            self._touched.add(doc)
            if len(self._touched) >= _ROWS_AT_ONCE:
                self.flush()

    def flush(self) -> None:
        if not (self._rows or self._touched or self._parts):
            return
        with self._db.writing():
            if self.id is None:
                self._db.run("INSERT INTO batches (source) VALUES (?)", self._source)
                self.id = self._db.one("SELECT last_insert_rowid()")
            assert self.id is not None
            log.insert(self._db, self._rows, self.id)
            originals.insert(self._db, self._parts, self._attached, self.id)
            self._db.run_many(
                "INSERT OR IGNORE INTO unsettled VALUES (?, ?)", ((doc, self.id) for doc in self._touched)
            )
        self._rows, self._touched, self._size = [], set(), 0
        self._parts, self._attached = [], []

    def publish(self) -> None:
        self.flush()
        if self.id is None and not self.local:
            return
        with self._db.writing():
            self._db.run("UPDATE batches SET published = 1 WHERE id = ?", self.id)
            self.check_published()
            for key, value in self.local.items():
                self._db.set_local(key, value)


@contextmanager
def staging(db: Connection, source: str) -> Iterator[Batch]:
    with bulk_lock(db.path):
        discard_staged(db)
        batch = Batch(db, source)
        try:
            yield batch
            batch.publish()
        except BaseException:
            # If the disk is full this may fail too. The rows stay unseen, and the next batch drops them.
            with suppress(NotSaved):
                discard_staged(db)
            raise


def discard_staged(db: Connection) -> None:
    """Call it with the bulk lock held: only then is a staged batch known to be abandoned."""
    if not db.one("SELECT count(*) FROM staged"):
        return
    for table in (*log.COLUMNS, "originals", "attachments"):
        rows = db.column(f"SELECT rowid FROM {table} WHERE batch IN staged")
        step = {"texts": 200, "originals": 50, "attachments": 200}.get(table, _ROWS_AT_ONCE)
        for start in range(0, len(rows), step):
            with db.writing():
                db.run(f"DELETE FROM {table} WHERE rowid {log.AMONG}", dumps(rows[start : start + step]))
    # With the check on, SQLite would scan every table for the rows that have just gone, holding the lock.
    db.run("PRAGMA foreign_keys = OFF")
    try:
        with db.writing():
            db.run("DELETE FROM unsettled WHERE batch IN staged")
            db.run("DELETE FROM batches WHERE NOT published")
    finally:
        db.run("PRAGMA foreign_keys = ON")
