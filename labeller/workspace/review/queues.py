"""The queues, and the routes by which the screen goes through them."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from labeller.core.document import Span
from labeller.db import derived
from labeller.workspace.base import Workspace
from labeller.workspace.review.offers import Offer
from labeller.workspace.review.sheets import Sheet

QUEUES = {
    "open": "cells with no label",
    "flagged": "cells that need another look",
    "disputed": "cells that were decided differently",
    "stale": "labels whose field or text has changed",
    "rule-changed": "labels whose rule has changed",
    "unconfirmed": "gold from an import or a model that nobody has confirmed here",
    "disagree": "cells on which the runs disagree",
    "anchor-missing": "predictions that are invalid or not anchored",
    "low-confidence": "predictions with low confidence",
    "no-text": "open cells of documents that have no text",
}
_PER_RUN = ("anchor-missing", "low-confidence")


def stored_name(ws: Workspace, name: str, run: str | None) -> str:
    if name == "mine":
        return f"mine:{ws.annotator}"
    return f"{name}:{run}" if run and name in _PER_RUN else name


class Route:
    """Documents in order, and the cells in them that wait for a decision."""

    name: str
    field: str | None = None
    """Set when only this field is worked on."""
    ranked = False
    """Whether a document's cells come in an order of the route's own."""

    def __init__(self, documents: Sequence[str]) -> None:
        self.documents = documents

    def waiting(self, sheet: Sheet) -> list[str]:
        raise NotImplementedError

    def left(self) -> int:
        raise NotImplementedError

    def index(self, doc: str) -> int | None:
        return self.documents.index(doc) if doc in self.documents else None

    def beside(self, doc: str, step: int) -> str | None:
        index = self.index(doc)
        target = 0 if index is None else index + step
        return self.documents[target] if 0 <= target < len(self.documents) else None

    def onward(self, doc: str | None) -> Iterator[str]:
        """The documents that may have a waiting cell, starting after this one and coming round again."""
        index = None if doc is None else self.index(doc)
        start = 0 if index is None else index + 1
        size = len(self.documents)
        return (self.documents[(start + step) % size] for step in range(size))

    def stop(self, doc: str, field: str) -> "Stop | None":
        return None

    def decided(self, doc: str, field: str, *, undone: bool = False) -> None:
        """Told of each decision and undo."""


class StoredRoute(Route):
    """One of `QUEUES`, which the store keeps up to date for every annotator."""

    def __init__(self, ws: Workspace, name: str, field: str | None, run: str | None) -> None:
        self._db, self.name, self.field = ws.db, name, field
        self._key = stored_name(ws, name, run)
        if name == "open":
            types = [kind.name for kind in ws.schema.types.values() if field in kind.active]
            # Finished documents stay on the way, so that ] and [ go through them all.
            super().__init__(derived.document_ids(ws.db, ["text"], types))
        else:
            super().__init__(derived.queue_ids(ws.db, self._key, field))

    def waiting(self, sheet: Sheet) -> list[str]:
        names = derived.queued_fields(self._db, self._key, sheet.id)
        return [name for name in names if self.field in (None, name) and name in sheet.cells]

    def left(self) -> int:
        return derived.queue_size(self._db, self._key, self.field)

    def index(self, doc: str) -> int | None:
        index = bisect_left(self.documents, doc)
        return index if index < len(self.documents) and self.documents[index] == doc else None

    def beside(self, doc: str, step: int) -> str | None:
        target = bisect_right(self.documents, doc) if step > 0 else bisect_left(self.documents, doc) - 1
        return self.documents[target] if 0 <= target < len(self.documents) else None

    def onward(self, doc: str | None) -> Iterator[str]:
        after = doc or ""
        while found := derived.next_queued(self._db, self._key, self.field, after):
            yield (after := found)
        after = ""
        while doc and (found := derived.next_queued(self._db, self._key, self.field, after)) and found <= doc:
            yield (after := found)


@dataclass(frozen=True)
class Stop:
    """A cell on a listed route, and why it is there."""

    doc: str
    field: str
    reasons: tuple[str, ...] = ()
    rivals: tuple[Offer, ...] = ()
    """Contenders that the cell itself does not hold."""
    other: tuple[Span, ...] = ()
    """Where the text gives another reading."""
    sample: str | None = None
    """The spot check that it belongs to."""


class ListedRoute(Route):
    """Cells that were picked beforehand. Each waits until it has been decided on this route."""

    ranked = True

    def __init__(self, name: str, stops: Sequence[Stop], done: Sequence[tuple[str, str]] = ()) -> None:
        self.name = name
        self._stops: dict[str, dict[str, Stop]] = {}
        for stop in stops:
            self._stops.setdefault(stop.doc, {})[stop.field] = stop
        self._done = set(done)
        self._size = sum(map(len, self._stops.values()))
        self._places = {doc: index for index, doc in enumerate(self._stops)}
        super().__init__(list(self._stops))

    def waiting(self, sheet: Sheet) -> list[str]:
        stops = self._stops.get(sheet.id, {})
        return [name for name in stops if name in sheet.cells and (sheet.id, name) not in self._done]

    def left(self) -> int:
        return self._size - len(self._done)

    def index(self, doc: str) -> int | None:
        return self._places.get(doc)

    def stop(self, doc: str, field: str) -> Stop | None:
        return self._stops.get(doc, {}).get(field)

    def decided(self, doc: str, field: str, *, undone: bool = False) -> None:
        if undone:
            self._done.discard((doc, field))
        elif self.stop(doc, field):
            self._done.add((doc, field))
