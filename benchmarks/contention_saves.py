"""The kinds of save that an annotator of the contention trial makes, one after another."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import count

from benchmarks.soak_material import schedule, write_draft
from labeller.core.errors import NotSaved
from labeller.db import log
from labeller.workspace.base import Workspace
from labeller.workspace.review import inbox
from labeller.workspace.review.alternatives import with_alternatives
from labeller.workspace.review.deciding import Decision
from labeller.workspace.review.reviews import FullReview
from labeller.workspace.review.training_review import TrainingReview
from labeller.workspace.training import latest_training, lessons


def saves(ws: Workspace, doc: str) -> Iterator[tuple[str, Callable[[], str]]]:
    """Each kind with its save, which returns an id. The view is opened beforehand, as on the screen."""
    review, training = FullReview(ws), TrainingReview(ws)
    cells = [(each.doc, each.target.field.name) for each in lessons(ws, latest_training(ws, ws.annotator))]

    def decided(decision: Decision) -> Callable[[], str]:
        view = review.view(doc)
        return lambda: review.save(view, decision).id

    def replied(view: object, text: str) -> str:
        return inbox.reply(ws, view, "landlord_name", text, ws.annotator).id

    def answered(view: object, name: str) -> str:
        return training.save(view, Decision(name)).id

    for turn in count(1):
        yield "value", decided(Decision("base_rent_amount", value=turn, reason="amended"))
        yield "key", decided(Decision("parties.tenant", value=f"Gorse {turn}", reason="amended"))
        rows = schedule(turn % 20 + 1)
        with suppress(NotSaved):  # A draft never waits for a writer. The next key makes up for it.
            write_draft(review, doc, rows)
        yield "rows", decided(Decision("schedule", value=rows, reason="amended"))
        name = Decision("tenant_name", value="Heron Audio")
        yield "also", decided(with_alternatives(ws, review.view(doc), name, [f"Spelling {turn}"]))
        yield "reply", partial(replied, review.view(doc), f"Reply {turn}")
        if cells:
            trained_on, field = cells.pop()
            yield "answer", partial(answered, training.view(trained_on), field)


def kept(ws: Workspace, docs: list[str]) -> set[str]:
    """The ids of these documents' events and replies."""
    events = {event.id for events in log.events(ws.db, docs).values() for event in events}
    return events | {reply.id for info in log.infos(ws.db, docs).values() for reply in info.replies}
