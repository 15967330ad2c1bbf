"""Reading the log, and the rows in which it is written."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from labeller.core.document import Clause, FrozenText
from labeller.core.entries import Entry
from labeller.core.errors import LabellerError
from labeller.core.events import Event
from labeller.core.exact_json import decoder, digest, dumps
from labeller.core.layout import NO_LAYOUT, Layout
from labeller.core.marks import DocumentInfo, Mark, fold_marks
from labeller.core.records import Body, Record, RecordBody
from labeller.db.connection import Connection

COLUMNS = {
    "records": ("id", "kind", "annotator", "time", "body"),
    "texts": ("id", "doc", "hash", "layout", "body"),
    "marks": ("id", "doc", "body"),
    "events": ("id", "doc", "field", "kind", "decider", "rule", "body"),
    "predictions": ("id", "doc", "run", "body"),
    "release_rows": ("id", "doc", "release", "digest", "body"),
}
PUBLISHED = "batch NOT IN staged"
AMONG = "IN (SELECT value FROM json_each(?))"

# A run starts at its first symbol, as a query does, which spares a match for each space between words.
_symbols = re.compile(r"(?:[^\w ]|_)[\W_]*")
decode_event = decoder(Event).decode
decode_mark = decoder(Mark).decode
decode_entries = decoder(dict[str, Entry]).decode


class StoredLayout(NamedTuple):
    clauses: tuple[Clause, ...]
    pages: tuple[int, ...]
    layout: Layout = NO_LAYOUT
    """Left out where it is empty, so that such a text keeps the id that format 1 gives it."""


decode_layout = decoder(StoredLayout).decode


class Row(NamedTuple):
    table: str
    values: tuple[Any, ...]
    """In the order of `COLUMNS`."""

    @property
    def doc(self) -> str | None:
        return None if self.table == "records" else str(self.values[1])


def event_row(event: Event) -> Row:
    own = event.kind != "undo" and event.how != "imported" and not event.carried_from
    decider = event.annotator if own else None
    return Row("events", (event.id, event.doc, event.field, event.kind, decider, event.rule, dumps(event)))


def mark_row(mark: Mark) -> Row:
    return Row("marks", (mark.id, mark.doc, dumps(mark)))


def text_row(doc: str, frozen: FrozenText) -> Row:
    stored = (frozen.clauses, frozen.pages, frozen.layout)
    layout = dumps(stored[:2] if frozen.layout == NO_LAYOUT else stored)
    return Row("texts", (edition_id(doc, frozen.hash, layout), doc, frozen.hash, layout, frozen.text))


def edition_id(doc: str, text_hash: str, layout: str) -> str:
    return digest(f"{doc}\n{text_hash}\n{layout}")[7:39]


def prediction_row(run: str, doc: str, entries: dict[str, Entry]) -> Row:
    return Row("predictions", (dumps([run, doc]), doc, run, dumps(entries)))


def record_row(record: Record[RecordBody]) -> Row:
    return Row("records", (record.id, record.body.KIND, record.annotator, record.time, dumps(record.body)))


def insert(db: Connection, rows: Iterable[Row], batch: int = 0) -> None:
    grouped: dict[str, list[tuple[Any, ...]]] = {}
    for row in rows:
        grouped.setdefault(row.table, []).append(row.values)
    for table, values in grouped.items():
        columns = COLUMNS[table]
        sql = f"INSERT INTO {table} (batch, {', '.join(columns)}) VALUES ({batch}{', ?' * len(columns)})"
        db.run_many(sql, values)
    db.run_many(
        "INSERT INTO text_signs SELECT seq, ? FROM texts WHERE id = ?",
        ((signs_in(text[-1]), text[0]) for text in grouped.get("texts", ())),
    )


def signs_in(text: str) -> str:
    """As `text_signs` holds them, parted by a letter, which no sign contains."""
    return "x".join(each_sign(text))


def each_sign(text: str) -> list[str]:
    """What the index of words lacks, each once: runs of symbols, and letters of scripts without spaces."""
    runs = set(_symbols.findall(text))
    return sorted(runs if text.isascii() else runs.union(filter(is_unspaced, set(text))))


def is_unspaced(character: str) -> bool:
    return "\u0e00" <= character <= "\u0e7f" or "\u3040" <= character <= "\u9fff"


def infos(db: Connection, docs: Sequence[str]) -> dict[str, DocumentInfo]:
    """A document that is not there is left out."""
    marks: dict[str, list[Mark]] = {}
    for doc, body in db.stream(f"SELECT doc, body FROM marks WHERE doc {AMONG} AND {PUBLISHED}", dumps(docs)):
        marks.setdefault(doc, []).append(decode_mark(body))
    return {doc: fold_marks(doc, marks[doc]) for doc in docs if doc in marks}


def ids_starting(db: Connection, prefix: str) -> list[str]:
    sql = f"SELECT DISTINCT doc FROM marks WHERE doc >= ? AND doc < ? AND {PUBLISHED}"
    return db.column(sql, prefix, prefix + "\U0010ffff")


def events(
    db: Connection, docs: Sequence[str], fields: Sequence[str] | None = None
) -> dict[str, list[Event]]:
    found: dict[str, list[Event]] = {doc: [] for doc in docs}
    sql, given = f"SELECT doc, body FROM events WHERE doc {AMONG} AND {PUBLISHED}", [dumps(docs)]
    if fields is not None:
        sql, given = f"{sql} AND +field {AMONG}", [*given, dumps(fields)]
    for doc, body in db.stream(sql, *given):
        found[doc].append(decode_event(body))
    return found


def all_events(db: Connection) -> Iterator[Event]:
    """Oldest first."""
    sql = f"SELECT body FROM events WHERE {PUBLISHED} ORDER BY json_extract(body, '$.time'), id"
    return (decode_event(body) for (body,) in db.stream(sql))


def last_seq(db: Connection, table: str) -> int:
    return int(db.one(f"SELECT coalesce(max(seq), 0) FROM {table}"))


def decisions_since(db: Connection, point: Sequence[int | str]) -> int:
    """After a row number and a time. A decision and its undo cancel out; undoing an earlier one counts."""
    seq, time = point
    since = f"seq > ?1 AND {PUBLISHED}"
    if time:
        since += " AND json_extract(body, '$.time') > ?2"
    given = [seq, time] if time else [seq]
    # Batch by batch, an index counts a large import without reading it.
    made = "SELECT count(*) FROM events INDEXED BY events_batch WHERE batch IN (SELECT id FROM batches)"
    undone = f"SELECT json_extract(body, '$.undoes') FROM events WHERE kind = 'undo' AND {since}"
    cancelled = f"SELECT count(*) FROM events WHERE id IN ({undone}) AND +{since}"
    return int(db.one(f"SELECT ({made} AND {since}) - 2 * ({cancelled})", *given))


def decisions_by(db: Connection, annotator: str) -> Iterator[Event]:
    """Newest first."""
    last = 2**62
    sql = f"SELECT seq, body FROM events WHERE decider = ? AND seq < ? AND {PUBLISHED} ORDER BY seq DESC"
    while rows := db.rows(sql + " LIMIT 50", annotator, last):
        yield from (decode_event(body) for _, body in rows)
        last = rows[-1][0]


def citing(db: Connection, rule: str, limit: int) -> list[Event]:
    """Newest first."""
    sql = f"SELECT body FROM events WHERE rule = ? AND {PUBLISHED} ORDER BY seq DESC LIMIT ?"
    return [decode_event(body) for body in db.column(sql, rule, limit)]


def frozen_text(db: Connection, edition: str) -> FrozenText:
    if not (found := db.rows("SELECT layout, body FROM texts WHERE id = ?", edition)):
        raise LabellerError(
            "a document's text is gone, as when it is purged meanwhile; try again, then `labeller verify`"
        )
    [(layout, text)] = found
    return FrozenText(text, *decode_layout(layout))


def text_by_hash(db: Connection, doc: str, text_hash: str) -> str | None:
    text: str | None = db.one("SELECT body FROM texts WHERE doc = ? AND hash = ?", doc, text_hash)
    return text


def edition_by_hash(db: Connection, doc: str, text_hash: str) -> str | None:
    sql = "SELECT id FROM texts WHERE doc = ? AND hash = ? ORDER BY seq DESC"
    edition: str | None = db.one(sql, doc, text_hash)
    return edition


def has_row(db: Connection, table: str, row_id: str) -> bool:
    return bool(db.one(f"SELECT 1 FROM {table} WHERE id = ?", row_id))


def runs_of(db: Connection, docs: Sequence[str]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    sql = f"SELECT doc, run FROM predictions WHERE doc {AMONG} AND {PUBLISHED}"
    for doc, run in db.stream(sql, dumps(docs)):
        found.setdefault(doc, []).append(run)
    return found


def entries_of(db: Connection, doc: str) -> dict[str, dict[str, Entry]]:
    """By run, then by field."""
    rows = db.rows(f"SELECT run, body FROM predictions WHERE doc = ? AND {PUBLISHED}", doc)
    return {run: decode_entries(body) for run, body in rows}


def records(db: Connection, body_type: type[Body]) -> list[Record[Body]]:
    """Oldest first."""
    sql = f"SELECT id, annotator, time, body FROM records WHERE kind = ? AND {PUBLISHED} ORDER BY time, id"
    rows = db.rows(sql, body_type.KIND)
    return [Record(row[0], row[1], row[2], record_body(body_type, row[3])) for row in rows]


def record_body(body_type: type[Body], stored: str) -> Body:
    return decoder(body_type).decode(stored)  # type: ignore[no-any-return]


def record_count(db: Connection) -> int:
    """Changes whenever a schema, guidelines or a run may have."""
    return int(db.one(f"SELECT count(*) FROM records WHERE {PUBLISHED}"))


def labelled_fields(db: Connection) -> list[tuple[str, str]]:
    """Each document type with each field name that its events use."""
    return db.rows(
        f"SELECT DISTINCT type, field FROM events JOIN documents ON documents.id = doc WHERE {PUBLISHED}"
    )


def documents_citing(db: Connection) -> list[str]:
    return db.column(f"SELECT DISTINCT doc FROM events WHERE rule IS NOT NULL AND {PUBLISHED} ORDER BY doc")


def documents_written_directly(db: Connection, after: Mapping[str, int]) -> list[str]:
    """Those with a mark or an event after these row numbers that came in no batch."""
    sql = " UNION ".join(f"SELECT doc FROM {t} WHERE seq > ? AND +batch = 0" for t in ("marks", "events"))
    return db.column(sql, after["marks"], after["events"])


def documents_written(db: Connection, after: Mapping[str, int]) -> list[str]:
    """Those with a text, a mark, an event or a prediction after these row numbers."""
    tables = ("texts", "marks", "events", "predictions")
    sql = " UNION ALL ".join(f"SELECT doc FROM {table} NOT INDEXED WHERE seq > ?" for table in tables)
    return db.column(f"SELECT DISTINCT doc FROM ({sql})", *(after[table] for table in tables))


def fields_decided(db: Connection, fields: Sequence[str], rules: Sequence[str]) -> dict[str, set[str]]:
    """By document, the fields with an event that is of one of these fields or cites one of these rules."""
    found: dict[str, set[str]] = {}
    sql = f"SELECT doc, field FROM events WHERE (field {AMONG} OR rule {AMONG}) AND {PUBLISHED}"
    for doc, field in db.stream(sql, dumps(fields), dumps(rules)) if fields or rules else ():
        found.setdefault(doc, set()).add(field)
    return found


def event_ids_after(db: Connection, doc: str, seq: int) -> set[str]:
    return set(db.column("SELECT id FROM events WHERE doc = ? AND seq > ?", doc, seq))


def came_by_sync(db: Connection, event_id: str) -> bool:
    sql = "SELECT source = 'sync' FROM events JOIN batches ON batches.id = batch WHERE events.id = ?"
    return bool(db.one(sql, event_id))


def documents_with_imports(db: Connection) -> set[str]:
    sql = "SELECT DISTINCT doc FROM events WHERE decider IS NULL AND json_extract(body, '$.how') = 'imported'"
    return set(db.column(f"{sql} AND {PUBLISHED}"))


def documents_decided(db: Connection) -> list[str]:
    return db.column(
        f"SELECT DISTINCT doc FROM events WHERE decider IS NOT NULL AND {PUBLISHED} ORDER BY doc"
    )


def first_decision_by(db: Connection, annotator: str) -> Event | None:
    body = db.one(
        f"SELECT body FROM events WHERE decider = ? AND {PUBLISHED} ORDER BY seq LIMIT 1", annotator
    )
    return decode_event(body) if body else None


def people(db: Connection) -> set[str]:
    """Whoever has decided, stored or been assigned anything."""
    assigned = "SELECT substr(queue, 6) FROM queued WHERE queue GLOB 'mine:*'"
    trainees = "SELECT json_extract(body, '$.trainee') FROM records WHERE kind = 'training'"
    deciders = "SELECT decider FROM events WHERE decider IS NOT NULL"
    return set(db.column(f"{deciders} UNION SELECT annotator FROM records UNION {assigned} UNION {trainees}"))
