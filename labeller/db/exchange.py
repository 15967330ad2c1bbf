"""The log as a sync sees it: which rows a repository holds, and how things would stand with its rows in."""

from collections.abc import Iterator, Sequence

from labeller.core.exact_json import dumps
from labeller.core.marks import Mark
from labeller.db import log
from labeller.db.connection import Connection
from labeller.db.log import AMONG, COLUMNS, Row, decode_mark

Reach = dict[str, int]
"""For each table, a row number. With the bulk lock held, no row below the highest can still appear."""

_NOT_HELD = "NOT EXISTS (SELECT 1 FROM held WHERE held.source = ? AND held.row_id = id)"


def reach(db: Connection) -> Reach:
    with db.reading():
        return {table: log.last_seq(db, table) for table in COLUMNS}


def forget_held(db: Connection) -> None:
    """The ids in the bundles just read are kept in a temporary table, as there may be millions."""
    db.run("DROP TABLE IF EXISTS temp.held")
    db.run("CREATE TEMP TABLE held (source TEXT, row_id TEXT, PRIMARY KEY (source, row_id)) WITHOUT ROWID")


def note_held(db: Connection, table: str, ids: Sequence[str]) -> None:
    db.run("INSERT OR IGNORE INTO held SELECT ?, value FROM json_each(?)", table, dumps(ids))


def rows_by_id(db: Connection, table: str, ids: Sequence[str]) -> dict[str, Row]:
    """Staged rows too."""
    sql = f"SELECT {', '.join(COLUMNS[table])} FROM {table} WHERE id {AMONG}"
    return {values[0]: Row(table, values) for values in db.stream(sql, dumps(ids))}


def unsent(db: Connection, sent: Reach, upto: Reach) -> Iterator[Row]:
    for table, columns in COLUMNS.items():
        sql = f"SELECT {', '.join(columns)} FROM {table} WHERE seq > ? AND seq <= ? AND {_NOT_HELD}"
        for values in db.stream(sql + " ORDER BY seq", sent.get(table, 0), upto[table], table):
            yield Row(table, values)


def text_marks(db: Connection, docs: Sequence[str], sent: Reach) -> dict[str, tuple[list[Mark], list[Mark]]]:
    """For each document, the marks of its text that only this copy has, and those that the repository has."""
    of_text = f"doc {AMONG} AND json_extract(body, '$.key') = 'text'"
    sql = f"SELECT body, seq > ? AND {_NOT_HELD} FROM marks WHERE {of_text}"
    found: dict[str, tuple[list[Mark], list[Mark]]] = {}
    for body, only_here in db.stream(sql, sent.get("marks", 0), "marks", dumps(docs)):
        mark = decode_mark(body)
        found.setdefault(mark.doc, ([], []))[0 if only_here else 1].append(mark)
    return found


def has_text(db: Connection, doc: str, edition: str, text_hash: str) -> bool:
    return bool(db.one("SELECT 1 FROM texts WHERE id = ? AND doc = ? AND hash = ?", edition, doc, text_hash))


def preview(db: Connection) -> Connection:
    """A second connection, to which staged rows look published: its own `staged` hides the real one."""
    ahead = Connection(db.path)
    ahead.run("CREATE TEMP VIEW staged AS SELECT 0 AS id WHERE 0")
    return ahead


def own_text_marks(db: Connection, doc: str) -> list[Mark]:
    """Those that this copy had before the sync."""
    sql = f"SELECT body FROM marks WHERE doc = ? AND {log.PUBLISHED}"
    return [mark for mark in map(decode_mark, db.column(sql, doc)) if mark.key == "text"]


def last_event_until(db: Connection, time: str) -> int:
    """The row number just before the first event that was made after this time."""
    first = db.one("SELECT min(seq) FROM events WHERE json_extract(body, '$.time') > ?", time)
    return int(first - 1) if first else log.last_seq(db, "events")
