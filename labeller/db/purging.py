"""Taking a document out of the log, and out of the file's bytes."""

from collections.abc import Callable, Sequence

from labeller.core.errors import NotSaved
from labeller.core.exact_json import digest, dumps
from labeller.core.records import Purge
from labeller.db import derived, log, originals
from labeller.db.connection import Connection, DatabaseError, explain
from labeller.db.log import AMONG

UNWIPED = "purge:unwiped"
"""Set in this copy's own state from the moment rows are deleted until their bytes are gone too."""
_TABLES = ("texts", "marks", "events", "predictions")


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
        sql = "SELECT seq, id, body FROM release_rows WHERE doc = ? AND body IS NOT NULL"
        for seq, row_id, body in db.rows(sql, doc):
            remnant = remnant_of(body)
            db.run("INSERT INTO remnants VALUES (?, ?, ?)", seq, doc, remnant)
            digests[row_id] = digest(remnant)
    db.run("UPDATE release_rows SET body = NULL WHERE doc = ?", doc)
    # Where an annotator left off, with what they had typed there.
    db.run("DELETE FROM local WHERE key GLOB 'place:*' AND json_extract(value, '$[0]') = ?", doc)
    db.run("DELETE FROM drafts WHERE doc = ?", doc)
    db.run("DELETE FROM purging")
    db.set_local(UNWIPED, True)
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
