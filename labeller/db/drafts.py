"""Unfinished work on lists."""

from collections.abc import Mapping
from typing import NamedTuple

from labeller.db.connection import Connection

HEAD = -1
"""The slot that holds what is known of the list as a whole."""
_OF_CELL = "doc = ? AND annotator = ? AND blind = ? AND field = ?"
_OF_LIST = f"{_OF_CELL} AND inner_list = ?"


class DraftKey(NamedTuple):
    doc: str
    annotator: str
    blind: str
    field: str
    inner_list: str = ""


def slots(db: Connection, key: DraftKey) -> dict[int, str]:
    return dict(db.rows(f"SELECT slot, body FROM drafts WHERE {_OF_LIST} AND closed_by IS NULL", *key))


def head(db: Connection, key: DraftKey) -> str | None:
    body: str | None = db.one(
        f"SELECT body FROM drafts WHERE {_OF_LIST} AND slot = {HEAD} AND closed_by IS NULL", *key
    )
    return body


def fields(db: Connection, doc: str, annotator: str, blind: str) -> set[str]:
    sql = f"""SELECT field FROM drafts WHERE doc = ? AND annotator = ? AND blind = ?
        AND slot = {HEAD} AND closed_by IS NULL"""
    return {field for (field,) in db.rows(sql, doc, annotator, blind)}


def put(db: Connection, key: DraftKey, bodies: Mapping[int, str]) -> None:
    # A screen that is still open must not write back the words of a purged document.
    if db.one("SELECT 1 FROM marks WHERE doc = ? LIMIT 1", key.doc):
        sql = "INSERT OR REPLACE INTO drafts VALUES (?, ?, ?, ?, ?, ?, ?, NULL)"
        db.run_many(sql, ((*key, slot, body) for slot, body in bodies.items()))


def discard(db: Connection, key: DraftKey) -> None:
    """With the drafts of the lists inside it."""
    inside = f"{key.inner_list}/" if key.inner_list else ""
    sql = f"DELETE FROM drafts WHERE {_OF_CELL} AND (inner_list = ? OR substr(inner_list, 1, ?) = ?)"
    db.run(sql, *key, len(inside), inside)


def close(db: Connection, key: DraftKey, event: str) -> None:
    """Only an annotator's last closed draft is kept."""
    if db.one(f"SELECT 1 FROM drafts WHERE {_OF_CELL} AND closed_by IS NULL LIMIT 1", *key[:4]):
        db.run("DELETE FROM drafts WHERE annotator = ? AND closed_by IS NOT NULL", key.annotator)
        db.run(f"UPDATE drafts SET closed_by = ? WHERE {_OF_CELL}", event, *key[:4])


def reopen(db: Connection, annotator: str, event: str) -> None:
    db.run("UPDATE drafts SET closed_by = NULL WHERE annotator = ? AND closed_by = ?", annotator, event)
