"""The one rule for what a person may see.

Three things are hidden, each so that a label can be made without them:

- everything about the documents of the annotator's open blind pass, and their families, unless they ask
  and it is recorded;
- others' decisions and threads on a shared document, until the annotator has decided every field of it;
- the predictions of an unassisted document, until every field of it has been decided.

One document is shown `as_seen`. A report on many leaves out the `Hidden` ones, and says so.
"""

import hashlib
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from msgspec import structs

from labeller.core.document_state import DocumentState
from labeller.core.errors import LabellerError
from labeller.core.events import Event
from labeller.core.gold import cells_of
from labeller.core.marks import Reply
from labeller.core.plain_text import listed
from labeller.core.records import PassRevealed
from labeller.core.schema import Schema
from labeller.db import derived, log
from labeller.workspace.base import Workspace
from labeller.workspace.blind_passes import answers, close_pass, open_pass
from labeller.workspace.document_states import each_state, load_state
from labeller.workspace.families import with_relatives
from labeller.workspace.log_writes import append


def as_seen(ws: Workspace, state: DocumentState, annotator: str | None = None) -> DocumentState:
    """Without what is hidden from this annotator, or from another, on a shared or unassisted document."""
    info, doc_type, annotator = state.info, state.doc_type, annotator or ws.annotator
    if doc_type is None:
        return state
    if len(info.assigned) > 1 and annotator in info.assigned and state.fields_left_to(annotator):
        events = [event for event in state.events if _is_own_side(event, annotator)]
        cells = cells_of(events, doc_type, ws.unit_history, info.text_hash)
        info = structs.replace(
            info, replies=[r for r in info.replies if _may_hear(r, annotator, info.assigned)]
        )
        state = replace(state, info=info, events=events, cells=cells, independent=True)
    if is_unassisted(ws.schema, state):
        state = replace(state, predictions={}, fresh_basis=None, unassisted=True)
    return state


def _is_own_side(event: Event, annotator: str) -> bool:
    return event.annotator == annotator or not event.by_person_here


def _may_hear(reply: Reply, annotator: str, assigned: list[str]) -> bool:
    """An answer to their own question, from someone who is not labelling the document."""
    is_theirs = annotator in reply.askers and set(reply.askers).isdisjoint(set(assigned) - {annotator})
    return reply.annotator == annotator or (is_theirs and reply.annotator not in assigned)


def is_unassisted(schema: Schema, state: DocumentState) -> bool:
    return (
        in_unassisted_share(schema, state.info.id)
        and any(cell.is_open for cell in state.cells.values())
        # Once a prediction has been on screen for this document, hiding the rest would prove nothing.
        and not any(event.runs for event in state.events if not event.blind)
    )


def in_unassisted_share(schema: Schema, doc: str) -> bool:
    if not schema.unassisted_share:
        return False
    draw = hashlib.sha256(f"{schema.unassisted_seed}\n{doc}".encode()).digest()
    return int.from_bytes(draw[:8]) / 2**64 < schema.unassisted_share


# One document at a time


def visible_state(ws: Workspace, doc: str) -> DocumentState:
    confirm_showing(ws, [doc])
    if (state := load_state(ws, doc)) is None:
        raise LabellerError(f"{doc} is no longer in this workspace")
    return as_seen(ws, state) if ws.for_person else state


def visible_states(
    ws: Workspace, docs: Sequence[str], task: str | None, *, predictions: bool = True
) -> Iterator[DocumentState]:
    """It steps around the documents of a blind pass. Call `confirm_showing` first to have them too."""
    blind = blind_documents(ws)
    for state in each_state(ws, [doc for doc in docs if doc not in blind], task, predictions=predictions):
        yield as_seen(ws, state) if ws.for_person else state


def visible_events(ws: Workspace) -> Iterator[Event]:
    """The whole log, oldest first."""
    shared = hidden_from(ws).labels
    return (e for e in log.all_events(ws.db) if e.doc not in shared or _is_own_side(e, ws.annotator))


# Many documents


@dataclass(frozen=True)
class Hidden:
    """The documents that a report must leave out. Whatever reads the gold as a whole needs one."""

    labels: frozenset[str] = frozenset()
    """Those with labels that the annotator may not see."""
    predictions: frozenset[str] = frozenset()
    """Those that are part labelled, with predictions that the annotator may not see."""

    @property
    def documents(self) -> frozenset[str]:
        return self.labels | self.predictions

    def __bool__(self) -> bool:
        return bool(self.labels or self.predictions)


NOTHING_HIDDEN = Hidden()
"""For what is stored or written to a file and not shown, and for a gate's verdict, which is one total."""


def hidden_from(ws: Workspace, *, ask: bool = True, unlabelled: bool = False) -> Hidden:
    """Without `ask`, the documents of an open blind pass are among those to leave out.

    `unlabelled` is for a report that shows predictions even where a document has no label.
    """
    if not ws.for_person:
        return NOTHING_HIDDEN
    if ask:
        confirm_showing(ws)
    labels, predictions = set(blind_documents(ws)), set()
    docs = _unfinished_documents(ws)
    with_runs = log.runs_of(ws.db, docs)
    for state in each_state(ws, docs, "Checking what may be shown", predictions=False):
        seen = as_seen(ws, state)
        if len(seen.events) < len(state.events):
            labels.add(state.info.id)
        if seen.unassisted and (unlabelled or state.events) and state.info.id in with_runs:
            predictions.add(state.info.id)
    return Hidden(frozenset(labels), frozenset(predictions))


def _unfinished_documents(ws: Workspace) -> list[str]:
    """All in which something could be hidden. The stored counts lag behind a large write."""
    docs = {*derived.queue_ids(ws.db, f"mine:{ws.annotator}"), *derived.document_ids(ws.db, ["excluded"])}
    docs.update(doc for doc, _ in derived.uncounted(ws.db, -1))
    if ws.schema.unassisted_share:
        docs.update(doc for doc in derived.document_ids(ws.db) if in_unassisted_share(ws.schema, doc))
    return sorted(docs)


def say_left_out(ws: Workspace, docs: Collection[str], of: str = "of this report") -> None:
    notice = f"Left out {of}, with answers hidden until they are fully labelled: {listed(sorted(docs), 3)}."
    if docs and notice not in ws.notices:
        ws.notices.append(notice)


# Blind passes


def blind_documents(ws: Workspace) -> set[str]:
    """Those of the annotator's open pass. One with no cell left is closed, as its answers may be seen."""
    if not ws.for_person:
        return set()
    ws.catch_up()
    if ws.blind_documents is None:
        blind = open_pass(ws)
        if blind and all(each.second for each in answers(ws, blind)):
            close_pass(ws)
            ws.notices.append("Your blind pass had no cell left, and is now finished.")
            blind = None
        docs = log.infos(ws.db, list(blind.baseline)).keys() - blind.revealed.keys() if blind else set()
        # An amendment repeats its contract's values, and its labels may quote that contract.
        ws.blind_documents = with_relatives(ws, docs)
    return ws.blind_documents


def confirm_showing(ws: Workspace, docs: Collection[str] | None = None) -> None:
    """With no `docs`, the answers of every document are about to be shown."""
    hidden = sorted(doc for doc in blind_documents(ws) if docs is None or doc in docs)
    if not hidden:
        return
    if not ws.confirm_reveal(hidden):
        raise LabellerError(
            f"this shows the answers for {listed(hidden, 3)}, in the open blind pass of {ws.annotator}; "
            "finish the pass, or confirm with `labeller blind reveal [DOC...]`, which is recorded"
        )
    reveal(ws, hidden)


def reveal(ws: Workspace, docs: Collection[str]) -> None:
    with ws.db.writing():
        if blind := open_pass(ws):
            sampled = with_relatives(ws, docs) & blind.baseline.keys()
            append(ws, [ws.record(PassRevealed(blind.id, sorted(sampled)))])
