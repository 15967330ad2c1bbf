"""A document as one annotator may see it. What a view does not hold, no screen can show."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from msgspec import structs

from labeller.core.checks import broken_checks
from labeller.core.document import FrozenText
from labeller.core.errors import LabellerError, suggestion
from labeller.core.events import Event
from labeller.core.families import FamilyText
from labeller.core.field_types import type_of
from labeller.core.gold import Cell, by_field, cell_of_keys, events_on_key, key_cells
from labeller.core.guidelines import Guidelines
from labeller.core.marks import DocumentInfo
from labeller.core.parts import OMITTED, KeyPath, Target, target_at, target_named, targets_of
from labeller.core.predictions import Prediction
from labeller.core.schema import DocumentType, Field
from labeller.core.unit_history import UnitHistory
from labeller.core.values import Conventions
from labeller.db import log
from labeller.db.derived import Predictions
from labeller.workspace.base import Workspace
from labeller.workspace.visibility import visible_state


class OutlineRow(NamedTuple):
    """A target, or an object that holds some."""

    path: str
    name: str
    above: tuple[str, ...]
    """The names of the objects that it is in, outermost first."""
    keys: list[str]
    """The paths of all the targets in an object. Empty for a target."""


@dataclass
class DocumentView:
    """Text, fields, guidelines and the annotator's own work: all that a blind pass may show.

    Its names are the paths of targets, so each key of an object looks like a field of its own.
    """

    id: str
    declared: DocumentType
    """As the schema has it, with objects whole."""
    guidelines: Guidelines
    edition: str | None
    text_hash: str | None
    frozen: FrozenText | None
    events: list[Event]
    whole_cells: dict[str, Cell]
    units: UnitHistory
    blind: str | None = None
    notices: tuple[str, ...] = ()
    """What the reader left out of the text, or could not read."""
    outside: dict[str, list[str]] = field(default_factory=dict)
    """By event, the documents that it quotes in a text which the family no longer has."""

    @property
    def family(self) -> FamilyText | None:
        return self.frozen if isinstance(self.frozen, FamilyText) else None

    @property
    def editions(self) -> tuple[str | None, ...]:
        return tuple(member.edition for member in self.family.members) if self.family else (self.edition,)

    @property
    def own_text(self) -> FrozenText | None:
        return self.family.text_of(self.id) if self.family else self.frozen

    def __post_init__(self) -> None:
        self.targets: dict[str, Target] = {}
        self.cells: dict[str, Cell] = {}
        self.history: dict[str, list[Event]] = {}
        grouped = by_field(sorted(self.events, key=lambda event: event.order), self.declared)
        known = {(each.cell.name, each.key_path): each for each in targets_of(self.declared).values()}
        for name, cell in self.whole_cells.items():
            field, events = self.declared.active[name], grouped.get(name, [])
            keys: dict[KeyPath, Cell] = {(): cell}
            if type_of(field).has_keys:
                keys = cell.keys or key_cells(events, field, self.units, self.text_hash, self.blind)
            for key_path, own in keys.items():
                target = known.get((name, key_path)) or target_at(field, key_path)
                path = target.field.name
                self.targets[path], self.cells[path] = target, own
                self.history[path] = _history(events, field, key_path)
        fields = {path: target.field for path, target in self.targets.items()}
        is_flat = fields.keys() == self.declared.active.keys()
        self.doc_type = self.declared if is_flat else structs.replace(self.declared, fields=fields, checks=())

    @cached_property
    def outline(self) -> list[OutlineRow]:
        rows: list[OutlineRow] = []
        objects: dict[tuple[str, ...], OutlineRow] = {}
        for path, target in self.targets.items():
            steps = (target.cell.name, *target.key_path)
            for depth in range(1, len(steps)):
                if (own := steps[:depth]) not in objects:
                    objects[own] = OutlineRow(".".join(own), own[-1], own[:-1], [])
                    rows.append(objects[own])
                objects[own].keys.append(path)
            rows.append(OutlineRow(path, steps[-1], steps[:-1], []))
        return rows

    def keep_cell(self, name: str, earlier: "DocumentView") -> None:
        """As the earlier view had it, so that a decision supersedes only what the annotator saw."""
        self.cells[name], self.history[name] = earlier.cells[name], earlier.history[name]
        if not self.targets[name].key_path:
            self.whole_cells[name] = earlier.whole_cells[name]

    def paths(self, name: str) -> list[str]:
        """The targets that a field's name or a path stands for, today or under an earlier name."""
        target = target_named(self.declared, name)
        if target is None:
            return []
        return [
            path
            for path, each in self.targets.items()
            if each.cell.name == target.cell.name and each.key_path[: len(target.key_path)] == target.key_path
        ]

    def target(self, name: str) -> Target:
        """A whole object too."""
        if name in self.targets:
            return self.targets[name]
        if (target := target_named(self.declared, name)) and self.paths(name):
            return target
        raise LabellerError(
            f"the type {self.declared.name} has no field {name!r}; {suggestion(name, list(self.targets))}"
        )

    def cell(self, target: Target) -> Cell:
        if not target.key_path:
            return self.whole_cells[target.cell.name]
        if target.field.name in self.cells:
            return self.cells[target.field.name]
        below = (self.targets[path] for path in self.paths(target.field.name))
        return cell_of_keys(
            {each.key_path[len(target.key_path) :]: self.cells[each.field.name] for each in below}
        )

    def predictions(self, name: str) -> dict[str, Prediction]:
        return {}

    def contradictions(self, name: str) -> list[str]:
        """The broken cross-field checks in which this field's gold takes part."""
        values = {each: cell.value for each, cell in self.whole_cells.items() if cell.state == "gold"}
        return [broken.words for broken in broken_checks(self.declared, values) if name in broken.fields]


def _history(events: list[Event], field: Field, key_path: KeyPath) -> list[Event]:
    if not key_path:
        return events
    own = [event for event in events_on_key(events, field, key_path) if event.value is not OMITTED]
    ids = {event.id for event in own}
    return [event for event in own if event.kind != "undo" or event.undoes in ids]


@dataclass(kw_only=True)
class FullView(DocumentView):
    info: DocumentInfo
    all_predictions: Predictions = field(default_factory=dict)
    unassisted: bool = False
    """Predictions are withheld until every field has been decided."""
    independent: bool = False
    """Other annotators' labels are withheld until this one has decided every field."""

    def predictions(self, name: str) -> dict[str, Prediction]:
        target = self.targets.get(name)
        if target is None or not target.key_path:
            return self.all_predictions.get(name, {})
        path, whole = ".".join(target.key_path), self.all_predictions.get(target.cell.name, {})
        return {run: prediction.keys[path] for run, prediction in whole.items() if path in prediction.keys}


def text_of(ws: Workspace, edition: str | None, earlier: DocumentView | None) -> FrozenText | None:
    """`earlier` saves reading the same text again."""
    if earlier and earlier.edition == edition:
        return earlier.own_text
    return log.frozen_text(ws.db, edition) if edition else None


def open_view(ws: Workspace, doc: str, earlier: DocumentView | None = None) -> FullView:
    state = visible_state(ws, doc)
    info, doc_type = state.info, state.doc_type
    if doc_type is None:
        types = "|".join(ws.schema.types)
        raise LabellerError(
            f"{doc} has no document type; give it one with `labeller mark {doc} --type {types}`"
        )
    return FullView(
        doc,
        doc_type,
        ws.guidelines,
        info.edition,
        info.text_hash,
        text_of(ws, info.edition, earlier),
        [event for event in state.events if not event.blind],
        state.cells,
        ws.unit_history,
        notices=info.source.notices,
        info=info,
        all_predictions=state.predictions,
        unassisted=state.unassisted,
        independent=state.independent,
    )


def typing_conventions(ws: Workspace, view: DocumentView) -> Conventions:
    """The workspace's locale, or else how the document itself writes numbers and dates."""
    return ws.conventions.or_else(Conventions.of_text(view.frozen.text)) if view.frozen else ws.conventions
