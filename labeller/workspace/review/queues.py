"""Queues: the cells that a decision moves on to."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from labeller.core.document import Span
from labeller.core.events import Event
from labeller.core.gold import BLOCKING, alive_events
from labeller.core.parts import Target, target_named, within
from labeller.db import derived
from labeller.workspace.base import Workspace
from labeller.workspace.counts import cell_queues, visible_tallies
from labeller.workspace.review.cell_views import Candidate
from labeller.workspace.review.document_views import DocumentView, FullView
from labeller.workspace.visibility import blind_documents, hidden_from, visible_states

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


def queue_size(ws: Workspace, stored: str, field: str | None = None) -> int:
    key = f"queue\t{stored}" if field is None else f"waiting\t{stored}\t{field}"
    return visible_tallies(ws, key)[key]


class Queue:
    """Documents in order, and the cells in them that wait for a decision."""

    name: str
    field: str | None = None
    """Set when only this field is worked on."""
    ranked = False
    """Whether a document's cells come in an order of the queue's own."""

    def __init__(self, documents: Sequence[str]) -> None:
        self.documents = documents

    def waiting(self, view: DocumentView) -> list[str]:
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

    def item(self, doc: str, field: str) -> "QueueItem | None":
        return None

    def decided(self, event: Event, *, undone: bool = False) -> None:
        """Told of each decision and undo."""


class StoredQueue(Queue):
    """One of `QUEUES`, which the store keeps up to date for every annotator."""

    def __init__(self, ws: Workspace, name: str, field: str | None, run: str | None) -> None:
        self._ws, self._db, self.name, self.field = ws, ws.db, name, field
        self._key = stored_name(ws, name, run)
        cells = {
            t.cell.name for each in ws.schema.types.values() if field and (t := target_named(each, field))
        }
        self._cell = field = min(cells, default=None)
        if name == "open":
            types = [doc_type.name for doc_type in ws.schema.types.values() if field in doc_type.active]
            # Finished documents stay on the way, so that ] and [ go through them all.
            super().__init__(derived.document_ids(ws.db, ["text"], types))
        elif name in BLOCKING and (shared := hidden_from(ws, ask=False).labels - blind_documents(ws)):
            seen = visible_states(ws, sorted(shared), "Finding the queue", predictions=False)
            own = (s.info.id for s in seen if any(cell.state == name for cell in s.cells.values()))
            super().__init__(sorted((set(derived.queue_ids(ws.db, self._key, field)) - shared).union(own)))
        else:
            super().__init__(derived.queue_ids(ws.db, self._key, field))

    def waiting(self, view: DocumentView) -> list[str]:
        if self.name in BLOCKING and isinstance(view, FullView) and view.independent:
            names = list(view.whole_cells)
        else:
            names = derived.queued_fields(self._db, self._key, view.id)
        wanted = view.paths(self.field) if self.field else view.targets
        return [
            path
            for path, target in view.targets.items()
            if target.cell.name in names and path in wanted and self._holds(view, target)
        ]

    def _holds(self, view: DocumentView, target: Target) -> bool:
        """The store knows which cells wait. Of an object, only some keys may."""
        path = target.field.name
        cell = view.cells[path]
        if self.name in BLOCKING:
            return cell.state == self.name
        if not target.key_path:
            return True
        if self.name == "mine":
            is_alone = isinstance(view, FullView) and len(view.info.assigned) < 2
            own = (e for e in alive_events(view.history[path]) if e.annotator == self._ws.annotator)
            return all(event.how == "imported" for event in own) and not (is_alone and cell.reviewed)
        return self._key in cell_queues(
            self._ws, target.field, cell, view.predictions(path), view.frozen is not None
        )

    def left(self) -> int:
        return queue_size(self._ws, self._key, self._cell)

    def index(self, doc: str) -> int | None:
        index = bisect_left(self.documents, doc)
        return index if index < len(self.documents) and self.documents[index] == doc else None

    def beside(self, doc: str, step: int) -> str | None:
        target = bisect_right(self.documents, doc) if step > 0 else bisect_left(self.documents, doc) - 1
        return self.documents[target] if 0 <= target < len(self.documents) else None

    def onward(self, doc: str | None) -> Iterator[str]:
        after = doc or ""
        while found := derived.next_queued(self._db, self._key, self._cell, after):
            yield (after := found)
        after = ""
        while doc and (found := derived.next_queued(self._db, self._key, self._cell, after)) and found <= doc:
            yield (after := found)


@dataclass(frozen=True)
class QueueItem:
    """A cell on a listed queue, and why it is there."""

    doc: str
    field: str
    reasons: tuple[str, ...] = ()
    rivals: tuple[Candidate, ...] = ()
    """Contenders that the cell itself does not hold."""
    other: tuple[Span, ...] = ()
    """Where the text gives another reading."""
    sample: str | None = None
    """The spot check that it belongs to."""


class ListedQueue(Queue):
    """Cells that were picked beforehand. Each waits until it has been decided on this queue."""

    ranked = True

    def __init__(self, name: str, items: Sequence[QueueItem], done: Sequence[tuple[str, str]] = ()) -> None:
        self.name = name
        self._items: dict[str, dict[str, QueueItem]] = {}
        for item in items:
            self._items.setdefault(item.doc, {})[item.field] = item
        self._done = set(done)
        self._paths: dict[tuple[str, str], list[str]] = {}
        """An item may name a whole object, which is done once each of its keys is."""
        self._decided: set[tuple[str, str]] = set()
        self._size = sum(map(len, self._items.values()))
        self._places = {doc: index for index, doc in enumerate(self._items)}
        super().__init__(list(self._items))

    def waiting(self, view: DocumentView) -> list[str]:
        paths = []
        for name in self._items.get(view.id, {}):
            self._paths[view.id, name] = view.paths(name)
            if (view.id, name) not in self._done:
                paths += [path for path in view.paths(name) if (view.id, path) not in self._decided]
        return paths

    def left(self) -> int:
        return self._size - len(self._done)

    def index(self, doc: str) -> int | None:
        return self._places.get(doc)

    def item(self, doc: str, field: str) -> QueueItem | None:
        items = self._items.get(doc, {})
        return items.get(field) or next((item for name, item in items.items() if within(field, name)), None)

    def decided(self, event: Event, *, undone: bool = False) -> None:
        if (item := self.item(event.doc, event.path)) is None:
            return
        cell = item.doc, item.field
        if undone:
            self._decided.discard((event.doc, event.path))
            self._done.discard(cell)
            return
        self._decided.add((event.doc, event.path))
        if event.path == item.field or all(
            (item.doc, path) in self._decided for path in self._paths.get(cell, [""])
        ):
            self._done.add(cell)
