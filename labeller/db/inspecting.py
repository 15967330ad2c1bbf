"""What `verify` asks of the file itself. Nothing here writes to it, except the repairs at the end."""

import re
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import zip_longest
from typing import Any

from labeller.core.exact_json import dumps
from labeller.db import log
from labeller.db.connection import Connection, DatabaseError
from labeller.db.log import AMONG, COLUMNS, PUBLISHED, Row
from labeller.db.opening import migration_files

_DERIVED = {
    "documents": "id",
    "document_tallies": "doc",
    "queued": "doc",
    "readings": "doc",
    "examples": "doc",
}
_TEXTS_AT_ONCE = 200


def file_faults(db: Connection) -> Iterator[str]:
    for message in db.column("PRAGMA integrity_check"):
        # A newer SQLite also looks into the search index, which has a check of its own and can be rebuilt.
        if message != "ok" and "FTS5" not in message:
            yield message
    for table, seq, parent, _ in db.stream("PRAGMA foreign_key_check"):
        yield f"row {seq} of {table} points at a row of {parent} that is not there"


def structure_faults(db: Connection) -> Iterator[str]:
    """Against an empty database that the migrations make."""
    with closing(sqlite3.connect(":memory:")) as model:
        for file in migration_files()[: db.one("PRAGMA user_version")]:
            model.executescript(file.read_text(encoding="utf-8"))
        expected = _definitions(model)
    found = _definitions(db.raw)
    for (kind, name), sql in expected.items():
        if found.get((kind, name)) != sql:
            yield f"the {kind} {name} {'was altered' if (kind, name) in found else 'is missing'}"
    yield from (f"the trigger {n} is not ours" for k, n in found.keys() - expected.keys() if k == "trigger")
    if ("table", "purging") in found:
        yield from (f"the guards are lifted for {doc}" for doc in db.column("SELECT * FROM purging"))


def _definitions(raw: sqlite3.Connection) -> dict[tuple[str, str], str]:
    own = "name NOT GLOB 'sqlite_*' AND name NOT GLOB 'texts_fts_*'"
    rows = raw.execute(f"SELECT type, name, sql FROM sqlite_master WHERE {own}")
    return {(kind, name): re.sub(r"--.*|\s+", "", sql) for kind, name, sql in rows}


def row_count(db: Connection, table: str) -> int:
    return int(db.one(f"SELECT count(*) FROM {table} WHERE {PUBLISHED}"))


def published_rows(db: Connection, table: str) -> Iterator[Row]:
    sql = f"SELECT {', '.join(COLUMNS[table])} FROM {table} WHERE {PUBLISHED}"
    return (Row(table, values) for values in db.stream(sql))


def document_ids(db: Connection) -> Iterator[str]:
    """As the log has them, whatever the document list says."""
    return (doc for (doc,) in db.stream(f"SELECT DISTINCT doc FROM marks WHERE {PUBLISHED} ORDER BY doc"))


def strays(db: Connection, *, derived: bool) -> Iterator[tuple[str, str]]:
    """Each table that has rows of a document which the log does not know, with that document."""
    tables = _DERIVED if derived else dict.fromkeys(("texts", "events", "predictions"), "doc")
    for table, column in tables.items():
        unknown = f"NOT EXISTS (SELECT 1 FROM marks WHERE marks.doc = own.{column} AND marks.{PUBLISHED})"
        sql = f"SELECT DISTINCT {column} FROM {table} AS own WHERE {unknown}"
        yield from ((table, doc) for (doc,) in db.stream(sql if derived else f"{sql} AND {PUBLISHED}"))


def document_tallies(db: Connection) -> Iterator[tuple[str, str]]:
    return db.stream("SELECT doc, body FROM document_tallies")


def emptied_release_rows(db: Connection) -> Iterator[tuple[str, str, str | None, bool]]:
    """The id, document and remnant of each, and whether a sync brought it."""
    return db.stream(
        "SELECT own.id, own.doc, remnants.body, source = 'sync' FROM release_rows AS own "
        "JOIN batches ON batches.id = batch LEFT JOIN remnants USING (seq) "
        "WHERE digest IS NOT NULL AND own.body IS NULL AND published"
    )


def index_texts_afresh(db: Connection) -> Iterator[tuple[int, int]]:
    """Into a temporary index, yielding progress. SQLite's own check would hold the write lock throughout."""
    definition = db.one("SELECT sql FROM sqlite_master WHERE name = 'texts_fts'")
    [tokenizer] = re.findall(r"tokenize = '[^']*'", definition)
    db.run(f"CREATE VIRTUAL TABLE temp.afresh USING fts5 (body, content = '', {tokenizer})")
    last = log.last_seq(db, "texts")
    for start in range(0, last, _TEXTS_AT_ONCE):
        end = min(start + _TEXTS_AT_ONCE, last)
        db.run(
            "INSERT INTO afresh (rowid, body) SELECT seq, body FROM texts WHERE seq > ? AND seq <= ?",
            start,
            end,
        )
        yield end, last


def index_is_sound(db: Connection) -> bool:
    """After `index_texts_afresh`: each text has as many words in both, and each word as many places."""
    db.run("CREATE VIRTUAL TABLE temp.words_afresh USING fts5vocab (temp, afresh, row)")
    db.run("CREATE VIRTUAL TABLE temp.words_kept USING fts5vocab (main, texts_fts, row)")
    words, sizes = "SELECT CAST(term AS BLOB), doc, cnt FROM {}", "SELECT * FROM {}_docsize ORDER BY id"
    signs = ((seq, log.signs_in(body)) for seq, body in db.stream("SELECT seq, body FROM texts ORDER BY seq"))
    try:
        return (
            _same(db.stream(sizes.format("afresh")), db.stream(sizes.format("texts_fts")))
            and _same(db.stream(words.format("words_afresh")), db.stream(words.format("words_kept")))
            and _same(signs, db.stream("SELECT seq, signs FROM text_signs ORDER BY seq"))
        )
    except DatabaseError as error:
        if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_CORRUPT:
            raise
        return False


def _same(one: Iterator[Any], other: Iterator[Any]) -> bool:
    return all(a == b for a, b in zip_longest(one, other))


def rebuild_index(db: Connection) -> None:
    with db.writing():
        db.run("INSERT INTO texts_fts (texts_fts) VALUES ('rebuild')")
        db.run("DELETE FROM text_signs")
        signs = ((seq, log.signs_in(body)) for seq, body in db.stream("SELECT seq, body FROM texts"))
        db.run_many("INSERT INTO text_signs VALUES (?, ?)", signs)


def drop_derived(db: Connection, docs: Sequence[str]) -> None:
    """Without reading the rows, which may be unreadable. The sums are wrong until `set_tallies`."""
    for table, column in _DERIVED.items():
        db.run(f"DELETE FROM {table} WHERE {column} {AMONG}", dumps(docs))


def set_tallies(db: Connection, tallies: dict[str, int]) -> None:
    db.run("DELETE FROM tallies")
    db.run_many("INSERT INTO tallies VALUES (?, ?)", tallies.items())
