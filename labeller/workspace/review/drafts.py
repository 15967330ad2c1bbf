"""Unfinished work on a list, which outlives the screen. A draft is no label, and nobody else sees it."""

from typing import NamedTuple

from msgspec import Struct

from labeller.core.events import Event
from labeller.core.exact_json import decoder, dumps
from labeller.db import drafts
from labeller.workspace.base import Workspace
from labeller.workspace.review.row_lists import Basis, Row, RowList

_PATIENCE = 0.05
"""Seconds. A key must not wait for an import, and the next key writes what this one could not."""


class Head(Struct):
    basis: Basis
    order: list[int]
    cursor: int


class Draft(NamedTuple):
    basis: Basis
    rows: list[Row]
    cursor: int


class StoredDraft:
    """One list's draft. It remembers what it wrote, so that a key writes only the rows that changed."""

    def __init__(self, ws: Workspace, key: drafts.DraftKey) -> None:
        self._db, self._key = ws.db, key
        self._head: str | None = None
        self._rows: dict[int, Row] = {}

    def read(self) -> Draft | None:
        bodies = drafts.slots(self._db, self._key)
        self._head = bodies.get(drafts.HEAD)
        if self._head is None:
            return None
        head, rows = decoder(Head).decode(self._head), decoder(Row)
        self._rows = {each: rows.decode(bodies[each]) for each in head.order}
        return Draft(head.basis, list(self._rows.values()), head.cursor)

    def write(self, basis: Basis, rows: RowList) -> None:
        """Raises NotSaved."""
        head = dumps(Head(basis, [row.id for row in rows.rows], rows.cursor))
        with self._db.writing(_PATIENCE):
            # Another screen may have written or ended this draft.
            written = self._rows if drafts.head(self._db, self._key) == self._head else {}
            changed = {row.id: dumps(row) for row in rows.rows if written.get(row.id) is not row}
            drafts.put(self._db, self._key, changed | {drafts.HEAD: head})
        self._head, self._rows = head, {row.id: row for row in rows.rows}

    def discard(self) -> None:
        with self._db.writing():
            drafts.discard(self._db, self._key)
        self._head, self._rows = None, {}


class Drafts:
    """Those of one annotator, in one blind pass or outside any."""

    def __init__(self, ws: Workspace, blind: str | None) -> None:
        self._ws, self._owner = ws, (ws.annotator, blind or "")

    def fields(self, doc: str) -> set[str]:
        return drafts.fields(self._ws.db, doc, *self._owner)

    def of(self, doc: str, field: str, inner_list: str = "") -> StoredDraft:
        return StoredDraft(self._ws, drafts.DraftKey(doc, *self._owner, field, inner_list))

    def close(self, label: Event) -> None:
        drafts.close(self._ws.db, drafts.DraftKey(label.doc, *self._owner, label.path), label.id)

    def reopen(self, undone: Event) -> None:
        drafts.reopen(self._ws.db, self._ws.annotator, undone.id)
