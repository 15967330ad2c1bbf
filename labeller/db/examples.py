"""What the latest labels teach about candidates, kept so that their texts need not be read again."""

from collections.abc import Iterator, Sequence
from heapq import merge
from typing import NamedTuple

from msgspec import DecodeError, msgpack

from labeller.core.exact_json import dumps
from labeller.core.learning.examples import Examples
from labeller.db.connection import Connection
from labeller.db.log import AMONG, PUBLISHED

_MOST_KEPT = 60
"""For each field."""
_MOST_LABELS = 2000

_decode = msgpack.Decoder(Examples).decode


class Key(NamedTuple):
    doc: str
    type: str
    path: str
    basis: str


def lately_labelled(db: Connection, doc_type: str, names: Sequence[str]) -> Iterator[str]:
    """The documents with a label that states a value under one of these names, newest first.

    They are read as they are asked for, since the screen asks with each key, and needs only the first few.
    """
    sql = f"""
        SELECT seq, (SELECT id FROM documents WHERE id = doc AND type = ? AND scope = 'text')
        FROM events INDEXED BY events_stating
        WHERE field = ? AND kind = 'label' AND instr(body, '"value":') AND {PUBLISHED}
        ORDER BY seq DESC LIMIT {_MOST_LABELS}
    """
    seen = {None}
    for _, doc in merge(*(db.stream(sql, doc_type, name) for name in names), reverse=True):
        if doc not in seen:
            seen.add(doc)
            yield doc


def sizes_in_log(db: Connection, docs: Sequence[str]) -> dict[str, tuple[int, int]]:
    """Each document's number of events and of marks, one of which changes whenever its gold does."""
    counts = (
        f"(SELECT count(*) FROM {table} WHERE doc = value AND {PUBLISHED})" for table in ("events", "marks")
    )
    rows = db.rows(f"SELECT value, {', '.join(counts)} FROM json_each(?)", dumps(docs))
    return {doc: (events, marks) for doc, events, marks in rows}


def stored(db: Connection, key: Key) -> Examples | None:
    body = db.one("SELECT body FROM examples WHERE doc = ? AND type = ? AND path = ? AND basis = ?", *key)
    try:
        return _decode(body) if isinstance(body, bytes) else None
    except (DecodeError, UnicodeDecodeError):
        return None


def save(db: Connection, made: dict[Key, Examples]) -> None:
    """Nothing is kept of a document that was purged in the meantime."""
    here = set(db.column(f"SELECT id FROM documents WHERE id {AMONG}", dumps([key.doc for key in made])))
    rows = ((*key, msgpack.encode(examples)) for key, examples in made.items() if key.doc in here)
    db.run_many("INSERT OR REPLACE INTO examples VALUES (?, ?, ?, ?, ?)", rows)
    newest_first = "SELECT rowid FROM examples WHERE type = ? AND path = ? ORDER BY rowid DESC"
    older = f"{newest_first} LIMIT -1 OFFSET {_MOST_KEPT}"
    db.run_many(f"DELETE FROM examples WHERE rowid IN ({older})", {(key.type, key.path) for key in made})
