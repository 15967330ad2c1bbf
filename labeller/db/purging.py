"""Taking a document out of the log, and out of the file's bytes."""

from collections.abc import Callable, Sequence
from typing import Any

from labeller.core.document import IN_DOCUMENT
from labeller.core.errors import NotSaved
from labeller.core.events import Event
from labeller.core.exact_json import digest, dumps
from labeller.core.records import Purge
from labeller.db import derived, log, originals
from labeller.db.connection import Connection, DatabaseError, explain
from labeller.db.log import AMONG

UNWIPED = "purge:unwiped"
"""Set in this copy's own state from the moment rows are deleted until their bytes are gone too."""
_TABLES = ("texts", "marks", "events", "predictions")
_RELEASED = (
    "SELECT seq, id, own.doc, coalesce(own.body, remnants.body) AS held "
    "FROM release_rows AS own LEFT JOIN remnants USING (seq)"
)


def purged_ids(db: Connection) -> set[str]:
    return {record.body.doc for record in log.records(db, Purge)}


def row_counts(db: Connection, docs: Sequence[str]) -> dict[str, int]:
    counts = {
        table: db.one(f"SELECT count(*) FROM {table} WHERE doc {AMONG} AND {log.PUBLISHED}", dumps(docs))
        for table in _TABLES
    }
    return counts | {"originals": kept} if (kept := originals.count_for(db, docs)) else counts


def remove(db: Connection, doc: str, remnant_of: Callable[[str], str] | None) -> dict[str, str]:
    """Call it inside a transaction. Returns the digest of each new remnant, by the id of its release row.

    A release row keeps its digest, so that its release still matches its hash.
    """
    db.run("INSERT INTO purging VALUES (?)", doc)
    for table in _TABLES:
        db.run(f"DELETE FROM {table} WHERE doc = ?", doc)
    derived.forget(db, doc)
    originals.remove(db, doc)
    digests = {}
    if remnant_of is None:
        db.run("DELETE FROM remnants WHERE doc = ?", doc)
    else:
        for seq, row_id, _, body in db.rows(f"{_RELEASED} WHERE own.doc = ? AND held IS NOT NULL", doc):
            digests[row_id] = _leave_remnant(db, seq, doc, remnant_of(body))
    db.run("UPDATE release_rows SET body = NULL WHERE doc = ?", doc)
    # Where an annotator left off, with what they had typed there.
    db.run("DELETE FROM local WHERE key GLOB 'place:*' AND json_extract(value, '$[0]') = ?", doc)
    db.run("DELETE FROM local WHERE key GLOB 'answer:*' AND json_extract(value, '$[0]') = ?", doc)
    db.run("DELETE FROM drafts WHERE doc = ?", doc)
    db.run("DELETE FROM purging")
    db.set_local(UNWIPED, True)
    return digests


def _leave_remnant(db: Connection, seq: int, doc: str, remnant: str) -> str:
    db.run("DELETE FROM remnants WHERE seq = ?", seq)
    db.run("INSERT INTO remnants VALUES (?, ?, ?)", seq, doc, remnant)
    return digest(remnant)


def naming(db: Connection, doc: str) -> tuple[list[Any], list[Any]]:
    """The events and the release rows of other documents that have its id anywhere."""
    sql = "SELECT seq, batch, doc, body FROM events WHERE doc != ? AND instr(body, ?)"
    released = db.rows(f"{_RELEASED} WHERE own.doc != ? AND instr(held, ?)", doc, dumps(doc))
    return db.rows(sql, doc, dumps(doc)), released


def remove_quotes(
    db: Connection, doc: str, event_left: Callable[[Event], Event], row_left: Callable[[str], str]
) -> dict[str, str]:
    """As `remove`, for its words in the rows of other documents."""
    events, released = naming(db, doc)
    db.run_many("INSERT OR IGNORE INTO purging VALUES (?)", ((row[2],) for row in (*events, *released)))
    columns = ("seq", "batch", *log.COLUMNS["events"])
    for seq, batch, _, body in events:
        if (left := event_left(event := log.decode_event(body))) != event:
            # Under the same number, so that a sync does not send it again, and undo keeps its order.
            db.run("DELETE FROM events WHERE seq = ?", seq)
            sql = f"INSERT INTO events ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})"
            db.run(sql, seq, batch, *log.event_row(left).values)
    digests = {}
    for seq, row_id, other, body in released:
        if (remnant := row_left(body)) != body:
            digests[row_id] = _leave_remnant(db, seq, other, remnant)
            db.run("UPDATE release_rows SET body = NULL WHERE seq = ?", seq)
    drafted = "SELECT doc, annotator, field FROM drafts WHERE instr(body, ?)"
    db.run(f"DELETE FROM drafts WHERE (doc, annotator, field) IN ({drafted})", dumps(doc + IN_DOCUMENT)[:-1])
    db.run("DELETE FROM purging")
    return digests


def wipe(db: Connection) -> None:
    """Deleted words linger in the search index's older segments, in free space and in the WAL."""
    with db.writing():
        db.run("INSERT INTO texts_fts (texts_fts) VALUES ('optimize')")
    try:
        db.run("VACUUM")
        if db.one("PRAGMA wal_checkpoint(TRUNCATE)"):
            raise NotSaved("another program is still reading the database; close it")
    except DatabaseError as error:
        raise NotSaved(explain(error)) from error
    with db.writing():
        db.run("DELETE FROM local WHERE key = ?", UNWIPED)
