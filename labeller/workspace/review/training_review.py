"""The review of a training: blind until each answer is given, and then its lesson."""

from labeller.core.errors import LabellerError
from labeller.core.events import Event
from labeller.words.keys import key_or
from labeller.words.training import verdict_words
from labeller.workspace.base import Workspace
from labeller.workspace.review.blind_review import PassReview
from labeller.workspace.review.deciding import Decision
from labeller.workspace.review.document_views import DocumentView
from labeller.workspace.training import Lesson, latest_training, lessons, result_of

_FIRST_COUNTS = "In training the first answer counts, since the gold is shown after it."


class TrainingReview(PassReview):
    def __init__(self, ws: Workspace, doc: str | None = None) -> None:
        self._training = training = latest_training(ws, ws.annotator)
        cells = {
            (each.doc, each.target.field.name): each.answer is not None for each in lessons(ws, training)
        }
        super().__init__(ws, "training", training.id, ws.guidelines.hash, training.cells, cells, doc)

    def save(self, view: DocumentView, decision: Decision) -> Event:
        if decision.kind == "flag":
            raise LabellerError("Training takes no flag. Give your best answer, and the gold is shown.")
        with self.ws.db.writing():
            lesson = self._lesson(view.id, view.target(decision.field).field.name)
            if lesson is None:
                raise LabellerError("This cell has no settled gold, and is not part of the training.")
            if lesson.answer:
                raise LabellerError(_FIRST_COUNTS)
            return super().save(view, decision)

    def undo(self) -> Event:
        raise LabellerError(_FIRST_COUNTS)

    def _lesson(self, doc: str, path: str) -> Lesson | None:
        return next((e for e in lessons(self.ws, self._training, [doc]) if e.target.field.name == path), None)

    def lesson(self, event: Event) -> Lesson | None:
        return self._lesson(event.doc, event.path)

    def why_empty(self) -> str | None:
        return None if self.queue.documents else "No cell of this training has settled gold any more."

    def next_steps(self) -> list[str]:
        result = result_of(self.ws, self._training)
        return [
            verdict_words(result.score, result.cells, self._training.pass_mark),
            f"{key_or('q', 'quit')} quits. `labeller training status` gives it by field and rule.",
        ]
