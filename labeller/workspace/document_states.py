"""Loading documents with nothing hidden. Whatever shows them to a person goes through `visibility`."""

from collections.abc import Iterator, Sequence
from functools import cache

from labeller.core.document_state import DocumentState
from labeller.core.finding import Finder
from labeller.core.gold import cells_of
from labeller.core.marks import DocumentInfo
from labeller.core.predictions import read_prediction
from labeller.core.schema import DocumentType
from labeller.core.values import Conventions
from labeller.db import derived, log
from labeller.db.derived import Predictions
from labeller.workspace.base import Workspace
from labeller.workspace.originals import boxes_of

AT_ONCE = 200


def load_states(ws: Workspace, docs: Sequence[str], *, predictions: bool = True) -> list[DocumentState]:
    with ws.db.reading():
        ws.catch_up()
        infos, events = log.infos(ws.db, docs), log.events(ws.db, docs)
        runs = log.runs_of(ws.db, docs) if predictions else {}
        kept = derived.stored_predictions(ws.db, list(runs))
        states = []
        for doc, info in infos.items():
            doc_type = ws.schema.types.get(info.type or "")
            state = DocumentState(
                info,
                doc_type,
                events[doc],
                cells_of(events[doc], doc_type, ws.unit_history, info.text_hash) if doc_type else {},
                {},
            )
            if doc_type and doc in runs:
                # Runs are only ever added, so their number stands for them.
                basis = (
                    f"{info.edition} {doc_type.name} {ws.prediction_basis[doc_type.name]} {len(runs[doc])}"
                )
                if doc in kept and kept[doc][0] == basis:
                    state.predictions = kept[doc][1]
                else:
                    earlier = _still_right(ws, info, doc_type, *kept[doc]) if doc in kept else {}
                    state.predictions, state.fresh_basis = read_runs(ws, info, doc_type, earlier), basis
            states.append(state)
        return states


def _still_right(
    ws: Workspace, info: DocumentInfo, doc_type: DocumentType, basis: str, kept: Predictions
) -> Predictions:
    """Of the predictions that were read on another basis."""
    place, _, of_schema = basis.rpartition(" ")[0].rpartition(" ")
    alike = (
        ws.fields_read_alike(doc_type.name, of_schema) if place == f"{info.edition} {doc_type.name}" else ()
    )
    return {name: runs for name, runs in kept.items() if name in alike}


def load_state(ws: Workspace, doc: str) -> DocumentState | None:
    return next(iter(load_states(ws, [doc])), None)


def each_state(
    ws: Workspace, docs: Sequence[str], task: str | None, *, predictions: bool = True
) -> Iterator[DocumentState]:
    for start in range(0, len(docs), AT_ONCE):
        yield from load_states(ws, docs[start : start + AT_ONCE], predictions=predictions)
        if task:
            ws.progress(task, min(start + AT_ONCE, len(docs)), len(docs))


def finder_for(ws: Workspace, info: DocumentInfo) -> Finder | None:
    if not info.edition:
        return None
    frozen = log.frozen_text(ws.db, info.edition)
    return Finder(frozen, ws.conventions, lambda: boxes_of(ws, info.id, info.edition))


def read_runs(ws: Workspace, info: DocumentInfo, doc_type: DocumentType, earlier: Predictions) -> Predictions:
    @cache
    def text() -> tuple[Finder | None, Conventions]:
        finder = finder_for(ws, info)
        return finder, Conventions.of_text(finder.frozen.text) if finder else Conventions()

    entries = log.entries_of(ws.db, info.id)
    predictions: Predictions = {}
    for run, record in ws.runs.items():
        for given_name, entry in entries.get(run, {}).items():
            field = doc_type.active.get(doc_type.current_names.get(given_name, ""))
            if field is None:
                continue
            prediction = earlier.get(field.name, {}).get(run)
            if prediction is None:
                finder, language = text()
                column = Conventions(*record.body.conventions.get(given_name, ()))
                conventions = column.or_else(ws.conventions).or_else(language)
                prediction = read_prediction(field, entry, finder, conventions)
            predictions.setdefault(field.name, {})[run] = prediction
    return predictions
