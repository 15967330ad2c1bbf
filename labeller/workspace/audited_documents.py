"""A document as the audit sees it, with each key of an object as a cell of its own."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from labeller.core.anchors import Anchor
from labeller.core.document import FrozenText
from labeller.core.document_state import DocumentState
from labeller.core.events import Event
from labeller.core.families import joined_event
from labeller.core.field_types import type_of
from labeller.core.gold import Cell, by_field, key_cells
from labeller.core.parts import KeyPath, Target, joined, key_field, target_at
from labeller.core.predictions import Prediction
from labeller.db import families, log
from labeller.quality.audit.cases import AuditedDocument
from labeller.workspace.base import Workspace
from labeller.workspace.families import family_text


def audited_document(ws: Workspace, state: DocumentState) -> AuditedDocument | None:
    """The gold of a shared document is not known to someone who sees only their own side of it."""
    info = state.info
    if state.doc_type is None or state.independent:
        return None
    labels, predictions, objects = {}, {}, {}
    for name, cell in state.cells.items():
        field, runs = state.doc_type.active[name], state.predictions.get(name, {})
        if not type_of(field).has_keys:
            labels[name], predictions[name] = cell.label, runs
            continue
        if cell.label:
            objects[name] = cell.value
        for key_path, key in _keys(ws, state, name).items():
            path = joined(name, *key_path)
            labels[path] = key.label and _with_own_evidence(key.label, cell, target_at(field, key_path))
            predictions[path] = {run: _of_key(whole, key_path) for run, whole in runs.items()}
    read_text: Callable[[], FrozenText] | None = None
    is_linked = info.amends or families.ever_amending(ws.db, [info.id])
    if family := family_text(ws, info.id) if is_linked else None:
        read_text = lambda: family  # noqa: E731
    elif info.edition:
        read_text = partial(log.frozen_text, ws.db, info.edition)
    return AuditedDocument(
        info.id,
        state.doc_type,
        {path: joined_event(family, label) for path, label in labels.items() if label},
        {path: runs for path, runs in predictions.items() if runs},
        read_text,
        ws.conventions,
        objects,
    )


def _keys(ws: Workspace, state: DocumentState, name: str) -> dict[KeyPath, Cell]:
    assert state.doc_type
    field, keys = state.doc_type.active[name], state.cells[name].keys
    if not keys:
        events = by_field(state.events, state.doc_type).get(name, [])
        keys = key_cells(events, field, ws.unit_history, state.info.text_hash)
    return {key_path: key for key_path, key in keys.items() if key_field(field, key_path)}


def _with_own_evidence(label: Event, cell: Cell, target: Target) -> Event:
    """The evidence of a whole object need not speak of a choice in it."""
    whole, path = cell.label or cell.gold_keys, ".".join(target.key_path)
    is_own = whole and any(span.part == path for span in whole.evidence)
    return replace(label, evidence=()) if type_of(target.field).has_choices and not is_own else label


def _of_key(whole: Prediction, key_path: KeyPath) -> Prediction:
    """What a run omits is not stated."""
    omitted = Prediction("not_stated", Anchor("none")) if whole.usable else whole
    return whole.keys.get(".".join(key_path), omitted)
