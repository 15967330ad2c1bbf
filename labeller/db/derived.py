"""Counts, queues and readings that are kept ready, so that no screen has to go through the whole log."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from labeller.core.exact_json import decoder, dumps, loads
from labeller.core.predictions import Prediction
from labeller.db.connection import Connection
from labeller.db.log import AMONG, PUBLISHED

Predictions = dict[str, dict[str, Prediction]]
"""By field, then by run, oldest run first."""

_readings = decoder(Predictions).decode
_ids = decoder(list[str]).decode


class DocumentLine(NamedTuple):
    """A document's line in the document list."""

    id: str
    type: str | None
    file: str | None
    scope: str
    settled: int
    blocked: int
    cells: int
    badges: str


class DocumentCounts(NamedTuple):
    listing: DocumentLine
    tally: dict[str, int]
    queues: dict[str, list[str]]


def save(db: Connection, summaries: Sequence[DocumentCounts]) -> None:
    docs = [summary.listing.id for summary in summaries]
    _replace_tallies(db, docs, [summary.tally for summary in summaries])
    db.run_many(
        "INSERT OR REPLACE INTO documents VALUES (?, ?, ?, ?, ?, ?, ?, ?)", (s.listing for s in summaries)
    )
    db.run_many(
        "INSERT OR REPLACE INTO document_tallies VALUES (?, ?)",
        ((summary.listing.id, dumps(summary.tally)) for summary in summaries),
    )
    db.run(f"DELETE FROM queued WHERE doc {AMONG}", dumps(docs))
    db.run_many(
        "INSERT INTO queued VALUES (?, ?, ?)",
        ((queue, s.listing.id, dumps(fields)) for s in summaries for queue, fields in s.queues.items()),
    )
    db.run(f"DELETE FROM unsettled WHERE doc {AMONG} AND {PUBLISHED}", dumps(docs))


def forget(db: Connection, doc: str) -> None:
    _replace_tallies(db, [doc], [])
    db.run("DELETE FROM documents WHERE id = ?", doc)
    for table in ("document_tallies", "queued", "readings", "examples", "unsettled"):
        db.run(f"DELETE FROM {table} WHERE doc = ?", doc)


def _replace_tallies(db: Connection, docs: Sequence[str], new: Sequence[dict[str, int]]) -> None:
    change: Counter[str] = Counter()
    for tally in new:
        change.update(tally)
    for body in db.column(f"SELECT body FROM document_tallies WHERE doc {AMONG}", dumps(docs)):
        change.subtract(loads(body))
    db.run_many(
        "INSERT INTO tallies VALUES (?, ?) ON CONFLICT (key) DO UPDATE SET count = count + excluded.count",
        (item for item in change.items() if item[1]),
    )


def stored(db: Connection, docs: Sequence[str]) -> dict[str, DocumentCounts]:
    sql = f"SELECT documents.*, body FROM documents JOIN document_tallies ON doc = id WHERE id {AMONG}"
    found = {
        row[0]: DocumentCounts(DocumentLine(*row[:-1]), loads(row[-1]), {})
        for row in db.rows(sql, dumps(docs))
    }
    for queue, doc, fields in db.rows(f"SELECT * FROM queued WHERE doc {AMONG}", dumps(list(found))):
        found[doc].queues[queue] = loads(fields)
    return found


def tallies(db: Connection) -> dict[str, int]:
    return dict(db.rows("SELECT key, count FROM tallies WHERE count != 0"))


def tallies_under(db: Connection, prefix: str) -> dict[str, int]:
    return dict(
        db.rows("SELECT key, count FROM tallies WHERE key >= ? AND key < ?", prefix, prefix + "\U0010ffff")
    )


def uncounted(db: Connection, limit: int, after: str = "") -> list[tuple[str, int]]:
    return db.rows(
        f"SELECT doc, batch FROM unsettled WHERE doc > ? AND {PUBLISHED} ORDER BY doc LIMIT ?", after, limit
    )


def uncounted_total(db: Connection) -> int:
    # What a migration queued in a copy that is only looked at is no lag of the file that it stands for.
    first_batch = 1 if db.refusal else 0
    sql = f"SELECT count(DISTINCT doc) FROM unsettled WHERE batch >= ? AND {PUBLISHED}"
    return int(db.one(sql, first_batch))


def uncounted_since_migration(db: Connection) -> bool:
    return bool(db.one("SELECT 1 FROM unsettled WHERE batch = 0 LIMIT 1"))


def uncounted_among(db: Connection, docs: Sequence[str]) -> set[tuple[str, int]]:
    return set(db.rows(f"SELECT doc, batch FROM unsettled WHERE doc {AMONG} AND {PUBLISHED}", dumps(docs)))


def stored_predictions(db: Connection, docs: Sequence[str]) -> dict[str, tuple[str, Predictions]]:
    rows = db.stream(f"SELECT doc, basis, body FROM readings WHERE doc {AMONG}", dumps(docs))
    return {doc: (basis, _readings(body)) for doc, basis, body in rows}


def save_predictions(db: Connection, rows: Sequence[tuple[str, str, Predictions]]) -> None:
    db.run_many("INSERT OR REPLACE INTO readings VALUES (?, ?, ?)", ((d, b, dumps(r)) for d, b, r in rows))


def document_ids(db: Connection, scopes: Sequence[str] = (), types: Sequence[str] = ()) -> list[str]:
    """In order. An empty filter lets everything through."""
    wanted = {"scope": scopes, "type": types}
    tests = "".join(
        f" AND {name} IN ({', '.join('?' * len(any_of))})" for name, any_of in wanted.items() if any_of
    )
    return _ordered(db, "id", f"documents WHERE 1{tests}", *scopes, *types)


def _ordered(db: Connection, column: str, source: str, *parameters: str) -> list[str]:
    """As one array, which is several times as fast as a row for each of 100,000 ids."""
    return sorted(_ids(db.one(f"SELECT json_group_array({column}) FROM {source}", *parameters)))


def document_files(db: Connection) -> list[tuple[str, str | None]]:
    return db.rows("SELECT id, file FROM documents")


def types_in_use(db: Connection) -> list[str]:
    return db.column("SELECT DISTINCT type FROM documents WHERE type IS NOT NULL")


def listings(db: Connection, docs: Sequence[str]) -> list[DocumentLine]:
    return [DocumentLine(*row) for row in db.rows(f"SELECT * FROM documents WHERE id {AMONG}", dumps(docs))]


_SHOWING = {
    "all": "1",
    "open": "settled < cells AND scope = 'text'",
    "done": "settled = cells AND cells > 0 AND scope != 'excluded'",
    "blocked": "blocked > 0",
    "no text": "file IS NULL",
    "excluded": "scope = 'excluded'",
}
SHOWINGS = tuple(_SHOWING)


def filtered_ids(db: Connection, showing: str, words: Sequence[str]) -> list[str]:
    matches = "".join(
        " AND instr(lower(id || ' ' || coalesce(type, '') || ' ' || badges), lower(?))" for _ in words
    )
    return _ordered(db, "id", f"documents WHERE {_SHOWING[showing]}{matches}", *words)


def queue_ids(db: Connection, queue: str, field: str | None = None) -> list[str]:
    if field is None:
        return _ordered(db, "doc", "queued WHERE queue = ?", queue)
    return _ordered(db, "doc", "queued WHERE queue = ? AND instr(fields, ?)", queue, dumps(field))


def next_queued(db: Connection, queue: str, field: str | None, after: str) -> str | None:
    if not queue_size(db, queue, field):
        return None
    sql = "SELECT doc FROM queued WHERE queue = ? AND doc > ? AND instr(fields, ?) ORDER BY doc LIMIT 1"
    doc: str | None = db.one(sql, queue, after, dumps(field) if field else "[")
    return doc


def queued_cells(db: Connection, queue: str, limit: int) -> list[tuple[str, str]]:
    sql = "SELECT doc, value FROM queued, json_each(fields) WHERE queue = ? ORDER BY doc LIMIT ?"
    return db.rows(sql, queue, limit)


def queued_fields(db: Connection, queue: str, doc: str) -> list[str]:
    return list(loads(db.one("SELECT fields FROM queued WHERE queue = ? AND doc = ?", queue, doc) or "[]"))


def queue_size(db: Connection, queue: str, field: str | None = None) -> int:
    key = f"queue\t{queue}" if field is None else f"waiting\t{queue}\t{field}"
    return int(db.one("SELECT count FROM tallies WHERE key = ?", key) or 0)
