"""A document and the log as plain data, for `show` and `log`."""

from collections.abc import Callable, Collection, Iterable, Iterator
from functools import partial
from typing import Any

from msgspec import structs

from labeller.core.document import Span
from labeller.core.events import Event
from labeller.core.finding import Finder
from labeller.core.gold import Cell
from labeller.core.parts import target_named
from labeller.core.plain_text import listed
from labeller.core.predictions import Prediction
from labeller.workspace.base import Workspace
from labeller.workspace.families import family_of
from labeller.workspace.learning import Learner
from labeller.workspace.originals import SpanPages, needs_reading_again, original_facts
from labeller.workspace.review.cell_views import cell_view_of, from_the_text
from labeller.workspace.review.document_views import FullView, open_view, text_of
from labeller.workspace.review.family_views import gold_warnings, with_family
from labeller.workspace.visibility import hidden_from, visible_events, visible_state

SpanReport = Callable[[Iterable[Span]], list[dict[str, Any]]]


def document_report(ws: Workspace, doc: str) -> tuple[dict[str, Any], FullView | None]:
    """A document that has no type yet has text and clauses, but no view."""
    state = visible_state(ws, doc)
    info = state.info
    view = open_view(ws, doc) if state.doc_type else None
    frozen = view.frozen if view else text_of(ws, info.edition, None)
    spans = partial(_spans, SpanPages(ws, info))
    family = [each.id for each in family_of(ws, doc)]
    report = {
        "id": doc,
        "type": info.type,
        "file": info.file,
        "hash": info.text_hash,
        "text": frozen.text if frozen else None,
        "clauses": [structs.asdict(clause) for clause in frozen.clauses] if frozen else [],
        "pages": frozen.pages if frozen else [],
        "notices": info.source.notices,
        "older_reader": needs_reading_again(ws, info),
        "original": original_facts(ws, info),
        "tags": info.tags,
        "notes": info.notes,
        "replies": info.replies,
        "held_out": info.held_out,
        "excluded": info.excluded,
        "amends": info.amends,
        "family": family if family[1:] else [],
        "family_warnings": gold_warnings(with_family(ws, view)) if view else {},
        "assigned": info.assigned,
        "carried": info.carried,
        "predictions_hidden": bool(view and view.unassisted),
        "others_hidden": bool(view and view.independent),
        "fields": {name: _field_with_keys(view, name, spans) for name in view.whole_cells} if view else {},
    }
    return report, view


def add_candidates(ws: Workspace, view: FullView, fields: dict[str, Any]) -> None:
    """To each field of a document's report, and to each key of an object."""
    view, learner = with_family(ws, view), Learner(ws)
    finder = Finder(view.frozen, ws.conventions) if view.frozen else None
    for field in fields.values():
        field["candidates"] = []
    for path, target in view.targets.items():
        field = fields[target.cell.name]
        own = field["keys"][".".join(target.key_path)] if target.key_path else field
        own["candidates"] = []
        if finder is None:
            continue
        learned = learner.learned(view.id, view.declared.name, target)
        for value, joined in from_the_text(cell_view_of(view, path, None), finder, learned):
            if span := view.family.stored(joined) if view.family else joined:
                place = {"start": span.start, "end": span.end} | ({"doc": span.doc} if span.doc else {})
                own["candidates"].append({"value": value, **place})
    learner.save()


def _field_with_keys(view: FullView, name: str, spans: SpanReport) -> dict[str, Any]:
    report = _field(view.whole_cells[name], view.predictions(name), spans)
    keys = {
        ".".join(target.key_path): _field(view.cells[path], view.predictions(path), spans)
        for path, target in view.targets.items()
        if target.key_path and target.cell.name == name
    }
    return report | {"keys": keys} if keys else report


def _spans(pages: SpanPages, spans: Iterable[Span]) -> list[dict[str, Any]]:
    return [
        structs.asdict(span)
        | {"part": span.part or "", "page": span.page or None, "boxes": span.boxes or ()}
        | {"doc": span.doc or None, "text_hash": span.text_hash or None}
        for span in map(pages.paged, spans)
    ]


def _field(cell: Cell, predictions: dict[str, Prediction], spans: SpanReport) -> dict[str, Any]:
    label = cell.label or cell.gold_keys
    return {
        "state": cell.state,
        "value": label.value if label else None,
        "evidence": spans(label.evidence) if label else [],
        "citations": label.citations if label else [],
        "annotator": label.annotator if label else None,
        "origin": label.origin if label else None,
        "rule": label.rule if label else None,
        "reason": label.reason if label else None,
        "accepted": label.accepted if label else {},
        "also": cell.also,
        "flags": [
            {
                "annotator": f.annotator,
                "rule": f.rule,
                "reason": f.reason,
                "typed": f.typed,
                "part": ".".join(f.key_path),
            }
            for f in cell.flags
        ],
        "contenders": [
            {"annotator": c.annotator, "value": c.value, "part": ".".join(c.key_path)}
            for c in cell.labels
            if cell.state == "disputed"
        ],
        "predictions": {run: _prediction(prediction, spans) for run, prediction in predictions.items()},
    }


def _prediction(prediction: Prediction, spans: SpanReport) -> dict[str, Any]:
    return {
        "value": prediction.raw if prediction.status == "invalid" else prediction.value,
        "status": prediction.status,
        "problem": prediction.problem,
        "given": prediction.raw,
        "confidence": prediction.confidence,
        "confidences": prediction.confidences,
        "quotes": [quote.text for quote in prediction.quotes],
        "anchor": prediction.anchor.status,
        "anchor_note": prediction.anchor.note or None,
        "missing": prediction.anchor.missing,
        "unsure": prediction.anchor.unsure,
        "struck": prediction.anchor.struck,
        "spans": spans(prediction.anchor.spans),
    }


def logged_events(ws: Workspace, doc: str | None = None, field: str | None = None) -> Iterator[Event]:
    """Oldest first. A field's earlier names count as that field."""
    if doc is None:
        _say_hidden(ws, hidden_from(ws).labels)
        return visible_events(ws)
    state = visible_state(ws, doc)
    _say_hidden(ws, [doc] if state.independent else [])
    events = sorted(state.events, key=lambda event: event.order)
    if field is None or state.doc_type is None:
        return iter(events)
    names, target = state.doc_type.current_names, target_named(state.doc_type, field)
    name = names.get(field) or (target.cell.name if target else state.doc_type.field(field).name)
    keys = target.key_path if target else ()
    return (
        e for e in events if names.get(e.field) == name and e.key_path[: len(keys)] == keys[: len(e.key_path)]
    )


def _say_hidden(ws: Workspace, docs: Collection[str]) -> None:
    if docs:
        ws.notices.append(
            f"Others' decisions on {listed(sorted(docs), 3)} are hidden until you finish there."
        )
