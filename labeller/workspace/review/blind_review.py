"""The review of a blind pass. Its views are built from the pass's own events, so they hold no answer."""

from collections.abc import Collection

from labeller.core.errors import LabellerError
from labeller.core.events import Event
from labeller.core.gold import UNLABELLED, cells_of
from labeller.core.plain_text import listed
from labeller.db import log
from labeller.words.keys import key_or
from labeller.workspace.base import Workspace
from labeller.workspace.blind_passes import answers, open_pass
from labeller.workspace.document_ids import find_document
from labeller.workspace.learning import Learner
from labeller.workspace.review.deciding import Decision
from labeller.workspace.review.document_views import DocumentView, text_of
from labeller.workspace.review.family_views import with_family
from labeller.workspace.review.queues import ListedQueue, QueueItem
from labeller.workspace.review.reviews import Position, Review


class PassReview(Review):
    """Of a blind pass or a training. `cells` says of each whether it has been answered."""

    def __init__(
        self,
        ws: Workspace,
        name: str,
        pass_id: str,
        guidelines: str,
        docs: Collection[str],
        cells: dict[tuple[str, str], bool],
        doc: str | None,
    ) -> None:
        super().__init__(ws)
        self.blind, self._guidelines, self._size = pass_id, guidelines, len(cells)
        self.learner = Learner(ws, leaving_out=docs)
        self.queue = ListedQueue(
            name, [QueueItem(*c) for c in cells], [c for c, done in cells.items() if done]
        )
        self._doc = doc and self._in_pass(find_document(ws, doc))

    def _in_pass(self, doc: str) -> str:
        if self.queue.index(doc) is None:
            name = self.queue.name
            raise LabellerError(
                f"{doc} is not in this {name} pass, which has {listed(list(self.queue.documents))}"
            )
        return doc

    def view(self, doc: str, earlier: DocumentView | None = None) -> DocumentView:
        ws = self.ws
        ws.catch_up()
        info = log.infos(ws.db, [self._in_pass(doc)]).get(doc)
        if info is None:
            raise LabellerError(f"{doc} is no longer in this workspace")
        doc_type = ws.schema.type(info.type or "")
        own = sorted(
            (e for e in log.events(ws.db, [doc])[doc] if e.blind == self.blind), key=lambda e: e.order
        )
        view = DocumentView(
            doc,
            doc_type,
            ws.guidelines_at(self._guidelines),
            info.edition,
            info.text_hash,
            text_of(ws, info.edition, earlier),
            own,
            cells_of(own, doc_type, ws.unit_history, info.text_hash, self.blind),
            ws.unit_history,
            self.blind,
            info.source.notices,
        )
        return with_family(ws, view, earlier)

    def start(self) -> Position:
        return Position(self._doc) if self._doc else super().start()

    def progress(self) -> tuple[int, int]:
        return self._size - self.queue.left(), self._size


class BlindReview(PassReview):
    def __init__(self, ws: Workspace, doc: str | None = None) -> None:
        opened = open_pass(ws)
        if opened is None:
            raise LabellerError(
                f"{ws.annotator} has no open blind pass; start one with `labeller blind start`"
            )
        cells = {(each.doc, each.path): each.second is not None for each in answers(ws, opened)}
        super().__init__(ws, "blind", opened.id, opened.guidelines, opened.baseline, cells, doc)

    def why_empty(self) -> str | None:
        return (
            None
            if self.queue.documents
            else "Nothing is left of this pass. End it with `labeller blind finish`."
        )

    def save(self, view: DocumentView, decision: Decision) -> Event:
        with self.ws.db.writing():
            self._refuse_if_closed()
            return super().save(view, decision)

    def undo(self) -> Event:
        with self.ws.db.writing():
            self._refuse_if_closed()
            undone = super().undo()
        # An earlier blind label of the same cell may stand again.
        if self.view(undone.doc).cells.get(undone.path, UNLABELLED).standing:
            self.queue.decided(undone)
        return undone

    def _refuse_if_closed(self) -> None:
        opened = open_pass(self.ws)
        if opened is None or opened.id != self.blind:
            raise LabellerError(
                "Not saved: this blind pass has been closed, and its figures no longer change."
            )

    def next_steps(self) -> list[str]:
        return [
            f"{key_or('q', 'quit')} quits. Then `labeller agreement` gives the figures, "
            "and `labeller reconcile` the differences."
        ]
