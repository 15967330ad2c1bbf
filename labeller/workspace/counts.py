"""Working out each document's counts and queues, and keeping the stored ones in step with the log."""

from collections import Counter
from collections.abc import Iterator, Sequence

from labeller.core.document_state import DocumentState
from labeller.core.field_types import value_key
from labeller.core.gold import BLOCKING, Cell, State
from labeller.core.inbox import messages
from labeller.core.parts import target_at, targets_of
from labeller.core.predictions import Prediction
from labeller.core.schema import Field
from labeller.core.target_events import labelled_keys
from labeller.db import derived
from labeller.db.derived import DocumentCounts, DocumentLine
from labeller.workspace.base import Workspace
from labeller.workspace.document_states import AT_ONCE, load_states
from labeller.workspace.originals import needs_reading_again
from labeller.workspace.visibility import as_seen, is_unassisted


def count_document(ws: Workspace, state: DocumentState) -> DocumentCounts:
    """A tally's key is its parts, joined by tabs."""
    info, line = state.info, document_line(state)
    tally = Counter({f"documents\t{line.scope}": 1})
    if info.source.notices and not info.excluded:
        tally["reading\tnotices"] = 1
    if not info.excluded and needs_reading_again(ws, info):
        tally["reading\tolder"] = 1
    queues: dict[str, list[str]] = {}
    if state.doc_type and not info.excluded:
        # A queue of doubtful predictions would say something of hidden ones.
        shown = {} if is_unassisted(ws.schema, state) else state.predictions
        for name, cell in state.cells.items():
            for run, prediction in state.predictions.get(name, {}).items():
                status = prediction.anchor.status if prediction.usable else prediction.status
                tally[f"anchor\t{run}\t{status}"] += 1
            field = state.doc_type.active[name]
            for queue in cell_queues(ws, field, cell, shown.get(name, {}), line.scope == "text"):
                queues.setdefault(queue, []).append(name)
        for annotator, fields in state.decided_fields().items():
            tally[f"decided\t{annotator}"] = len(fields)
        tally.update(progress := _progress(state, line))
        for annotator in info.assigned:
            tally[f"assigned\t{annotator}"] = len(state.assigned_fields)
            if left := state.fields_left_to(annotator):
                queues[f"mine:{annotator}"] = left
                seen = as_seen(ws, state, annotator)
                difference = _progress(seen, document_line(seen))
                difference.subtract(progress)
                tally.update({f"seen\t{annotator}\t{key}": n for key, n in difference.items() if n})
        for queue, waiting in queues.items():
            if queue not in BLOCKING:
                tally.update(queue_keys(queue, waiting))
        # An inbox holds the ids of its messages, so that those that were read cost no loading.
        for message in messages(state.doc_type, state.events, info.replies, ws.unit_history):
            queues.setdefault(f"inbox:{message.to}", []).append(message.id)
    return DocumentCounts(line, dict(tally), queues)


def document_line(state: DocumentState) -> DocumentLine:
    info = state.info
    scope = (
        "excluded"
        if info.excluded
        else "untyped"
        if not state.doc_type
        else "text"
        if info.edition
        else "textless"
    )
    states = [_counted_state(cell) for cell in state.cells.values()]
    badges = [*info.tags, *(f"@{name}" for name in info.assigned)]
    if info.held_out:
        badges.append("held-out")
    blocked = sum(each in BLOCKING for each in states)
    return DocumentLine(
        info.id, info.type, info.file, scope, states.count("gold"), blocked, len(states), " ".join(badges)
    )


def _progress(state: DocumentState, line: DocumentLine) -> Counter[str]:
    """The tallies that tell how others decided, such as whether they agree. See `visible_tallies`."""
    tally = Counter(
        f"cells\t{line.scope}\t{line.type}\t{name}\t{_counted_state(cell)}"
        for name, cell in state.cells.items()
    )
    assert state.doc_type is not None
    for target in targets_of(state.doc_type).values():
        cell = state.cells[target.cell.name]
        own = cell.keys.get(target.key_path, cell)
        tally[f"parts\t{line.scope}\ttotal"] += 1
        if own.state != "gold" and (own.standing or cell.is_open):
            tally[f"parts\t{line.scope}\tleft"] += 1
    if line.settled == line.cells:
        tally[f"complete\t{line.scope}"] = 1
    for name, cell in state.cells.items():
        if cell.state in BLOCKING:
            tally.update(queue_keys(cell.state, [name]))
    return tally


def _counted_state(cell: Cell) -> State:
    """An object is not done while keys of it are left."""
    return "unlabelled" if cell.state == "gold" and cell.open_keys else cell.state


def queue_keys(queue: str, fields: list[str]) -> dict[str, int]:
    return {f"queue\t{queue}": len(fields)} | {f"waiting\t{queue}\t{name}": 1 for name in fields}


def visible_tallies(ws: Workspace, prefix: str = "") -> Counter[str]:
    """As if the decisions that are hidden from this annotator had not been made.

    Each shared document stores, for each assignee who has not finished it, how their tallies differ.
    """
    tallies = Counter(
        {key: n for key, n in derived.tallies_under(ws.db, prefix).items() if not key.startswith("seen\t")}
    )
    if ws.for_person:
        own = f"seen\t{ws.annotator}\t"
        tallies.update(
            {key.removeprefix(own): n for key, n in derived.tallies_under(ws.db, own + prefix).items()}
        )
    return +tallies


def cell_queues(
    ws: Workspace, field: Field, cell: Cell, predictions: dict[str, Prediction], has_text: bool
) -> Iterator[str]:
    if cell.state in BLOCKING:
        yield cell.state
    if cell.is_open or cell.state == "stale":
        yield "open" if has_text else "no-text"
    if changed_rules(ws, field, cell):
        yield "rule-changed"
    if has_text and any(each.state == "gold" and not each.reviewed for each in cell.keys.values() or [cell]):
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
        doubts = {"anchor-missing": prediction.unanchored}
        for queue, applies in (doubts | {"low-confidence": prediction.unsure}).items():
            if applies:
                yield from (f"{queue}:{run}", queue) if run == newest else (f"{queue}:{run}",)


def changed_rules(ws: Workspace, field: Field, cell: Cell) -> list[str]:
    """The rules that bear on a gold label and have changed since it was made."""
    if cell.keys:
        by_key = (changed_rules(ws, target_at(field, path).field, key) for path, key in cell.keys.items())
        return list(dict.fromkeys(rule for rules in by_key for rule in rules))
    label = cell.label
    revision = ws.revision_since(label.guidelines) if label else None
    if not (label and revision):
        return []
    # One label of a whole object also falls under the rules of each key that it gives.
    keys = (target_at(field, path).field for path in labelled_keys(field, label.value) if path)
    touched = (rule for each in (field, *keys) for rule in revision.touching(each, label.rule))
    return list(dict.fromkeys(touched))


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
    # The slow part runs outside the write lock. Whoever touches a document meanwhile recounts it.
    results = [(state, count_document(ws, state)) for state in states]
    with ws.db.writing():
        still = derived.uncounted_among(ws.db, docs)
        moved_on = {doc for doc, _ in seen ^ still}
        _save(ws, [result for result in results if result[0].info.id not in moved_on])
        recount(ws, sorted(moved_on & {doc for doc, _ in still}))


def included_ids(ws: Workspace) -> list[str]:
    """Every document that has a type and is not excluded."""
    refresh_counts(ws)
    return derived.document_ids(ws.db, ["text", "textless"])
