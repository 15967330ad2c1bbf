"""The gold as a whole: as it stands now, and as each release froze it."""

from collections.abc import Iterable, Iterator, Sequence
from copy import deepcopy
from dataclasses import replace
from itertools import islice
from typing import Any

import msgspec
from msgspec import UNSET

from labeller.core.document import Span
from labeller.core.document_state import DocumentState
from labeller.core.events import Event
from labeller.core.gold import BLOCKING, Cell
from labeller.core.parts import KeyPath, for_part, joined, put_at
from labeller.core.records import Release, Withheld
from labeller.core.release import CURRENT, Gold, GoldDocument, GoldLabel, PartSource
from labeller.core.schema import Schema
from labeller.db import log, releases
from labeller.db.derived import Predictions
from labeller.quality.score.judging import WithTyped
from labeller.workspace.base import Workspace
from labeller.workspace.counts import included_ids
from labeller.workspace.document_states import AT_ONCE, each_state, load_states, read_runs
from labeller.workspace.releases.versions import contents_of, find_release
from labeller.workspace.visibility import Hidden


def released_gold(ws: Workspace, release: Release, hidden: Hidden, *, remnants: bool = True) -> Gold:
    """With `remnants`, a purged document is there with whatever values its purge left."""
    contents = {doc: row for doc, row in contents_of(ws, release).items() if doc not in hidden.labels}
    if not remnants:
        contents = releases.unpurged(ws.db, contents)

    def documents() -> Iterator[GoldDocument]:
        for done, document in enumerate(releases.documents(ws.db, contents), 1):
            yield document
            ws.progress(f"Reading release {release.version}", done, len(contents))

    return Gold(
        release.version, ws.schema_at(release.schema), documents, lambda document: _text(ws, document)
    )


def current_gold(ws: Workspace, hidden: Hidden) -> Gold:
    def documents() -> Iterator[GoldDocument]:
        return map(gold_document, included_states(ws, hidden, "Reading the gold", predictions=False))

    return Gold(CURRENT, ws.schema, documents, lambda document: _text(ws, document))


def gold_named(ws: Workspace, version: str | None, hidden: Hidden) -> Gold:
    """For scoring and comparing, so a release's documents come with their unreadable imports."""
    return (
        current_gold(ws, hidden)
        if version in (None, CURRENT)
        else scored_gold(ws, find_release(ws, version), hidden)
    )


def scored_gold(ws: Workspace, release: Release, hidden: Hidden) -> Gold:
    """A purged document's predictions are gone, so scoring its values would count every one as missed."""
    gold = released_gold(ws, release, hidden, remnants=False)
    return replace(gold, documents=lambda: (with_typed(d, release.typed.get(d.id)) for d in gold.documents()))


def with_typed(document: GoldDocument, typed: dict[str, GoldLabel] | None) -> GoldDocument:
    return WithTyped(**msgspec.structs.asdict(document), typed=typed) if typed else document


def unreadable_imports(state: DocumentState) -> dict[str, GoldLabel]:
    """As they were typed, where nothing else stands in the cell, or in those keys of an object."""
    found = {}
    for name, cell in state.cells.items():
        if cell.state not in BLOCKING:
            continue
        blocked: dict[KeyPath, Cell] = (
            {path: key for path, key in cell.keys.items() if key.state in BLOCKING}
            if cell.gold_keys
            else {(): cell}
        )
        if all(len(key.standing) == 1 and key.standing[0].typed is not None for key in blocked.values()):
            typed = deepcopy(cell.gold_keys.value) if cell.gold_keys else cell.standing[0].typed
            for path in filter(None, blocked):
                put_at(typed, path, blocked[path].standing[0].typed)
            e = next(iter(blocked.values())).standing[0]
            found[name] = GoldLabel(
                typed, e.annotator, e.origin, "imported", e.time, (), citations=e.citations
            )
    return found


def included_states(
    ws: Workspace, hidden: Hidden, task: str, among: Sequence[str] | None = None, *, predictions: bool = True
) -> Iterator[DocumentState]:
    docs = [doc for doc in (included_ids(ws) if among is None else among) if doc not in hidden.labels]
    return (_without(hidden, state) for state in each_state(ws, docs, task, predictions=predictions))


def with_states(
    ws: Workspace, documents: Iterable[GoldDocument], hidden: Hidden
) -> Iterator[tuple[GoldDocument, DocumentState | None]]:
    """For their predictions, so none is loaded where there is no run."""
    remaining = iter(documents)
    while batch := list(islice(remaining, AT_ONCE)):
        ids = [document.id for document in batch] if ws.runs else []
        states = {each.info.id: _without(hidden, each) for each in load_states(ws, ids)}
        yield from ((document, states.get(document.id)) for document in batch)


def _without(hidden: Hidden, state: DocumentState) -> DocumentState:
    return replace(state, predictions={}, unassisted=True) if state.info.id in hidden.documents else state


def predictions_under(
    ws: Workspace, schema: Schema, document: GoldDocument | None, state: DocumentState | None
) -> Predictions:
    """Each version of the gold reads the runs with its own schema."""
    doc_type = schema.types.get(document.type) if document else None
    if state is None or doc_type is None or state.unassisted:
        return {}
    if state.doc_type is doc_type or state.doc_type == doc_type:
        return state.predictions
    return read_runs(ws, state.info, doc_type, {})


def _text(ws: Workspace, document: GoldDocument) -> str | None:
    return log.text_by_hash(ws.db, document.id, document.text_hash) if document.text_hash else None


def gold_document(state: DocumentState) -> GoldDocument:
    info = state.info
    return GoldDocument(
        id=info.id,
        spelling=info.spelling or info.id,
        type=info.type or "",
        labels={
            name: _gold_label(cell, label, info.edition is not None)
            for name, cell in state.cells.items()
            if (label := cell.label or cell.gold_keys)
        },
        withheld={path: cell.state for path, cell in _blocked(state)},
        text_hash=info.text_hash,
        carried=info.carried,
        held_out=info.held_out,
        tags=tuple(info.tags),
        notes=tuple(note.text for note in info.notes),
        amends=info.amends,
        amendment=info.amendment if info.amends else 0,
    )


def _blocked(state: DocumentState) -> Iterator[tuple[str, Cell]]:
    """An object's other keys are released without the one that is blocked."""
    for name, cell in state.cells.items():
        if cell.state in BLOCKING:
            keys = cell.keys if cell.gold_keys else {(): cell}
            yield from ((joined(name, *path), key) for path, key in keys.items() if key.state in BLOCKING)


def _part_sources(cell: Cell) -> dict[str, PartSource]:
    labels = {".".join(path): label for path, key in cell.keys.items() if (label := key.label)}
    if len({label.id for label in labels.values()}) < 2:
        return {}
    sources = {path: _gold_label(Cell(), label, has_text=True) for path, label in labels.items()}
    return {
        path: gold.parts.get(path)
        or PartSource(**{key: getattr(gold, key) for key in PartSource.__struct_fields__})
        for path, gold in sources.items()
    }


def _gold_label(cell: Cell, label: Event, has_text: bool) -> GoldLabel:
    evidence = label.evidence
    if label.provenance and not has_text:
        # It was a slice of the text in the workspace that exported it, and nothing here gainsays that.
        clause = label.citations[0] if len(label.citations) == 1 else None
        evidence = tuple(
            for_part(Span(q.start, q.end, q.text, None if q.doc else clause, doc=q.doc or UNSET), q.part)
            for q in label.quotes
            if q.start is not None and q.end
        )
    gold_cells = [key for key in cell.keys.values() if key.state == "gold"] or [cell]
    gold = GoldLabel(
        value=label.value,
        annotator=label.annotator,
        origin=label.origin,
        how=label.first_how or label.how or "entered",
        time=label.time,
        events=tuple(dict.fromkeys(e.id for each in gold_cells for e in each.labels)),
        evidence=evidence,
        citations=label.citations
        or tuple(dict.fromkeys(s.clause for s in evidence if s.clause and not s.doc)),
        rule=label.rule,
        reason=label.reason,
        guidelines=label.guidelines,
        runs=label.runs,
        unassisted=label.unassisted,
        parts=_part_sources(cell),
        accepted=label.accepted,
        also=cell.also,
    )
    if not label.provenance:
        return gold
    kept: dict[str, Any] = {"guidelines": None, **label.provenance, "origin": label.origin}
    kept["parts"] = gold.parts or msgspec.convert(kept.get("parts", {}), dict[str, PartSource])
    kept["accepted"] = gold.accepted or msgspec.convert(kept.get("accepted", {}), dict[str, tuple[str, ...]])
    return msgspec.structs.replace(
        gold, **{k: tuple(v) if isinstance(v, list) else v for k, v in kept.items()}
    )


def withheld_cells(state: DocumentState) -> Iterator[Withheld]:
    for name, cell in _blocked(state):
        last = (cell.flags or cell.standing)[-1]
        who = ", ".join(dict.fromkeys(event.annotator for event in cell.flags or cell.standing))
        rule, reason = (last.rule, last.reason) if cell.flags else (None, None)
        yield Withheld(state.info.id, name, cell.state, who, rule, reason, last.guidelines)
