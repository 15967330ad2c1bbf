"""Working out each document's counts and queues, and keeping the stored ones in step with the log."""

from collections import Counter
from collections.abc import Iterator, Sequence

from labeller.core.field_types import value_key
from labeller.core.gold import BLOCKING, Cell, alive_events
from labeller.core.predictions import Prediction
from labeller.core.schema import Field
from labeller.db import derived
from labeller.db.derived import DocumentCounts, DocumentLine
from labeller.workspace.base import Workspace
from labeller.workspace.document_states import AT_ONCE, DocumentState, load_states

UNANCHORED = ("missing", "approximate", "ambiguous")


def count_document(ws: Workspace, state: DocumentState) -> DocumentCounts:
    """A tally's key is its parts, joined by tabs."""
    info, doc_type = state.info, state.doc_type
    scope = (
        "excluded" if info.excluded else "untyped" if not doc_type else "text" if info.edition else "textless"
    )
    states = [cell.state for cell in state.cells.values()]
    settled, blocked = states.count("gold"), sum(state in BLOCKING for state in states)
    badges = " ".join([*info.tags, *(f"@{name}" for name in info.assigned), *(["held-out"] * info.held_out)])
    listing = DocumentLine(info.id, info.type, info.file, scope, settled, blocked, len(states), badges)
    tally = Counter({f"documents\t{scope}": 1})
    queues: dict[str, list[str]] = {}
    if doc_type and not info.excluded:
        if settled == len(states):
            tally[f"complete\t{scope}"] = 1
        for name, cell in state.cells.items():
            tally[f"cells\t{scope}\t{doc_type.name}\t{name}\t{cell.state}"] = 1
            predictions = state.predictions.get(name, {})
            for run, prediction in predictions.items():
                tally[
                    f"anchor\t{run}\t{prediction.anchor.status if prediction.usable else prediction.status}"
                ] += 1
            for queue in cell_queues(ws, doc_type.active[name], cell, predictions, scope == "text"):
                queues.setdefault(queue, []).append(name)
        decided = decided_fields(state)
        for annotator, fields in decided.items():
            tally[f"decided\t{annotator}"] = len(fields)
        for annotator in info.assigned:
            tally[f"assigned\t{annotator}"] = len(states)
            if left := fields_left_to(annotator, state, decided):
                queues[f"mine:{annotator}"] = left
        for queue, waiting in queues.items():
            tally[f"queue\t{queue}"] = len(waiting)
            for name in waiting:
                tally[f"waiting\t{queue}\t{name}"] = 1
    return DocumentCounts(listing, dict(tally), queues)


def cell_queues(
    ws: Workspace, field: Field, cell: Cell, predictions: dict[str, Prediction], has_text: bool
) -> Iterator[str]:
    if cell.state in BLOCKING:
        yield cell.state
    if cell.state in ("unlabelled", "stale"):
        yield "open" if has_text else "no-text"
    if changed_rules(ws, field, cell):
        yield "rule-changed"
    if cell.state == "gold" and has_text and not cell.reviewed:
        yield "unconfirmed"
    if cell.reviewed or not has_text or not predictions:
        return
    if (
        len(predictions) > 1
        and len({value_key(field, p.value) for p in predictions.values() if p.usable}) > 1
    ):
        yield "disagree"
    newest = next(reversed(predictions))
    for run, prediction in predictions.items():
        doubts = {"anchor-missing": prediction.anchor.status in UNANCHORED or not prediction.usable}
        for queue, applies in (doubts | {"low-confidence": prediction.unsure}).items():
            if applies:
                yield from (f"{queue}:{run}", queue) if run == newest else (f"{queue}:{run}",)


def changed_rules(ws: Workspace, field: Field, cell: Cell) -> list[str]:
    """The rules that bear on a gold label and have changed since it was made."""
    label = cell.label
    revision = ws.revision_since(label.guidelines) if label else None
    return revision.touching(field, label.rule) if label and revision else []


def decided_fields(state: DocumentState) -> dict[str, set[str]]:
    """For each annotator, the fields that they have labelled or flagged here."""
    names = state.doc_type.current_names if state.doc_type else {}
    decided: dict[str, set[str]] = {}
    for event in alive_events(state.events):
        if event.how != "imported" and names.get(event.field) in state.cells:
            decided.setdefault(event.annotator, set()).add(names[event.field])
    return decided


def fields_left_to(annotator: str, state: DocumentState, decided: dict[str, set[str]]) -> list[str]:
    """With overlap every assignee labels every field. Without it, a field that anyone reviewed is done."""
    alone = len(state.info.assigned) < 2
    mine = decided.get(annotator, set())
    return [name for name, cell in state.cells.items() if name not in mine and not (alone and cell.reviewed)]


def recount(ws: Workspace, docs: Sequence[str]) -> None:
    """Call it inside the transaction that changed the documents."""
    states = load_states(ws, docs)
    _save(ws, [(state, count_document(ws, state)) for state in states])


def _save(ws: Workspace, results: list[tuple[DocumentState, DocumentCounts]]) -> None:
    derived.save(ws.db, [summary for _, summary in results])
    derived.save_predictions(
        ws.db, [(d.info.id, d.fresh_basis, d.predictions) for d, _ in results if d.fresh_basis]
    )


def refresh_counts(ws: Workspace) -> None:
    """Bring the derived rows up to the log, after a large write or after a crash that followed one."""
    total, done, after = derived.uncounted_total(ws.db), 0, ""
    while done < total and (docs := sorted({doc for doc, _ in derived.uncounted(ws.db, AT_ONCE, after)})):
        refresh_counts_among(ws, docs)
        done, after = done + len(docs), docs[-1]
        ws.progress("Anchoring and counting", done, total)


def refresh_counts_among(ws: Workspace, docs: Sequence[str]) -> None:
    with ws.db.reading():
        seen = derived.uncounted_among(ws.db, docs)
        states = load_states(ws, sorted({doc for doc, _ in seen}))
    # The slow part runs outside the write lock. Whoever touches a document meanwhile settles it.
    results = [(state, count_document(ws, state)) for state in states]
    with ws.db.writing():
        still = derived.uncounted_among(ws.db, docs)
        moved_on = {doc for doc, _ in seen ^ still}
        _save(ws, [result for result in results if result[0].info.id not in moved_on])
        recount(ws, sorted(moved_on & {doc for doc, _ in still}))
