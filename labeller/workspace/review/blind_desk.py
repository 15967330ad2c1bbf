"""The desk of a blind pass. Its sheets are built from the pass's own events, so they hold no answer."""

from labeller.core.errors import LabellerError
from labeller.core.events import Event
from labeller.core.gold import UNLABELLED, by_field, cells_of
from labeller.db import log
from labeller.workspace.base import Workspace
from labeller.workspace.naming import find_document
from labeller.workspace.review.deciding import Decision
from labeller.workspace.review.desks import Desk, Place
from labeller.workspace.review.queues import ListedRoute, Stop
from labeller.workspace.review.sheets import Sheet, text_of
from labeller.workspace.trust.blind_passes import answers, open_pass


class BlindDesk(Desk):
    def __init__(self, ws: Workspace, doc: str | None = None) -> None:
        super().__init__(ws)
        opened = open_pass(ws)
        if opened is None:
            raise LabellerError(
                f"{ws.annotator} has no open blind pass; start one with `labeller blind start`"
            )
        self.blind, self._guidelines = opened.id, opened.guidelines
        infos = log.infos(ws.db, list(opened.baseline))
        cells = {
            (each, ws.schema.types[infos[each].type or ""].current_names.get(name, name)): second is not None
            for (each, name), (_, second) in answers(ws, opened).items()
        }
        self._size = len(cells)
        self.route = ListedRoute(
            "blind", [Stop(*cell) for cell in cells], [c for c, done in cells.items() if done]
        )
        self._doc = doc and self._in_pass(find_document(ws, doc))

    def _in_pass(self, doc: str) -> str:
        if self.route.index(doc) is None:
            raise LabellerError(
                f"{doc} is not in this blind pass; `labeller blind status` lists its documents"
            )
        return doc

    def sheet(self, doc: str, earlier: Sheet | None = None) -> Sheet:
        ws = self.ws
        ws.catch_up()
        info = log.infos(ws.db, [self._in_pass(doc)]).get(doc)
        if info is None:
            raise LabellerError(f"{doc} is no longer in this workspace")
        kind = ws.schema.type(info.type or "")
        own = sorted(
            (e for e in log.events(ws.db, [doc])[doc] if e.blind == self.blind), key=lambda e: e.order
        )
        return Sheet(
            doc,
            kind,
            ws.guidelines_at(self._guidelines),
            info.edition,
            info.text_hash,
            text_of(ws, info.edition, earlier),
            cells_of(own, kind, info.text_hash, self.blind),
            by_field(own, kind),
            self.blind,
        )

    def why_empty(self) -> str | None:
        return (
            None
            if self.route.documents
            else "Nothing is left of this pass. End it with `labeller blind finish`."
        )

    def start(self) -> Place:
        return Place(self._doc) if self._doc else super().start()

    def save(self, sheet: Sheet, decision: Decision) -> Event:
        with self.ws.db.writing():
            self._refuse_if_closed()
            return super().save(sheet, decision)

    def undo(self) -> Event:
        with self.ws.db.writing():
            self._refuse_if_closed()
            undone = super().undo()
        # An earlier blind label of the same cell may stand again.
        if self.sheet(undone.doc).cells.get(undone.field, UNLABELLED).standing:
            self.route.decided(undone.doc, undone.field)
        return undone

    def _refuse_if_closed(self) -> None:
        opened = open_pass(self.ws)
        if opened is None or opened.id != self.blind:
            raise LabellerError(
                "Not saved: this blind pass has been closed, and its figures no longer change."
            )

    def progress(self) -> tuple[int, int]:
        return self._size - self.route.left(), self._size

    def next_steps(self) -> list[str]:
        return [
            "q quits. Then `labeller agreement` gives the figures, and `labeller reconcile` the differences."
        ]
