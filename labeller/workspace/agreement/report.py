"""The agreement report: a person with themselves, people with each other, and people against models."""

from msgspec import structs

from labeller.core.document_state import DocumentState
from labeller.core.events import Event
from labeller.core.field_types import type_of
from labeller.core.parts import KeyPath
from labeller.core.schema import Field, Value
from labeller.core.target_events import whole_label
from labeller.db import derived
from labeller.quality.agreement import Rated, Rating
from labeller.quality.agreement_report import (
    AgreementReport,
    LabelComparison,
    NoSelfAgreement,
)
from labeller.workspace.agreement.blind_agreement import gathered_in
from labeller.workspace.agreement.comparisons import RatedCells, rating_of
from labeller.workspace.agreement.first_labels import (
    Labels,
    by_person,
    labelled_documents,
    unit_in,
    was_assisted,
)
from labeller.workspace.agreement.prediction_bias import BiasTally
from labeller.workspace.base import Workspace
from labeller.workspace.blind_passes import blind_passes
from labeller.workspace.visibility import hidden_from, say_left_out


def agreement(ws: Workspace) -> AgreementReport:
    hidden = hidden_from(ws, ask=False)
    passes = _passes(ws)
    people, bias = RatedCells("between", []), BiasTally(ws)
    models: dict[str, RatedCells] = {}
    for labels in labelled_documents(ws):
        _between(labels, people)
        if labels.doc not in hidden.labels:
            _model_labels(labels, models)
        if labels.doc not in hidden.documents:
            _runs(labels, models)
            bias.add(labels)
    say_left_out(ws, hidden.documents)
    people.sides = sorted({rating.who for cell in people.cells for rating in cell.ratings})
    gathered = [*passes, *([people] if people.cells else []), *models.values()]
    gathered.sort(key=lambda each: ("self", "between", "model").index(each.kind))
    measured = any(each.kind == "self" and each.cells for each in passes)
    why = None if measured else _why_no_self(ws, passes)
    return AgreementReport(
        [each.measured(hidden.labels, ws.annotator) for each in gathered], why, bias.report()
    )


def self_agreement(ws: Workspace) -> LabelComparison | NoSelfAgreement:
    """That of the newest finished pass that measured it, or why there is none. It only reads."""
    passes = _passes(ws)
    for each in reversed(passes):
        if each.kind == "self" and each.cells and each.blind_pass and not each.blind_pass.in_progress:
            return structs.replace(each.measured(), disagreements=[])
    return _why_no_self(ws, passes)


class GoldAgreement:
    """What bears on the gold itself: finished blind passes, and people's independent labels. It only reads.

    It is handed the documents by a caller that goes through them anyway.
    """

    def __init__(self, ws: Workspace) -> None:
        self._ws = ws
        self._people = RatedCells("between", [])
        self._several = sum(key.startswith("decided\t") for key in derived.tallies(ws.db)) > 1

    def take(self, state: DocumentState) -> None:
        if self._several and len({event.annotator for event in state.events if by_person(event)}) > 1:
            _between(Labels(self._ws, state), self._people)

    def measured(self) -> tuple[list[LabelComparison], NoSelfAgreement | None]:
        """With the reason why there is no self-agreement, if there is none. No disagreement is listed."""
        passes, people = _passes(self._ws), self._people
        people.sides = sorted({rating.who for cell in people.cells for rating in cell.ratings})
        finished = [each for each in passes if each.blind_pass and not each.blind_pass.in_progress]
        found = [
            structs.replace(each.measured(), disagreements=[]) for each in [*finished, people] if each.cells
        ]
        found = [each for each in found if each.cells]
        return found, None if any(each.kind == "self" for each in found) else _why_no_self(self._ws, passes)


def _passes(ws: Workspace) -> list[RatedCells]:
    return [gathered for blind in blind_passes(ws) for gathered in gathered_in(ws, blind)]


def _why_no_self(ws: Workspace, passes: list[RatedCells]) -> NoSelfAgreement:
    own = [each for each in passes if each.kind == "self"]
    if own:
        return "open" if any(each.cells for each in own) else "revealed"
    if passes and passes[-1].not_self:
        return passes[-1].not_self
    return "no_blind_label" if blind_passes(ws) else "no_pass"


def _between(labels: Labels, people: RatedCells) -> None:
    independent = {name: found for name in labels.of if (found := labels.independent(name))}
    for name, found in independent.items():
        field = labels.fields[name]
        units = {label.annotator: label.value for label in independent.get(field.match.unit_field or "", ())}
        ratings = [rating_of(label, units.get(label.annotator)) for label in found]
        people.cells.append(Rated(labels.doc, field, ratings))
        people.on_screen += was_assisted(found)


def _model_labels(labels: Labels, models: dict[str, RatedCells]) -> None:
    by_model: dict[str, dict[str, dict[KeyPath, Event]]] = {}
    for name, keys in labels.of.items():
        for key_path, found in keys.items():
            first = labels.first_by_key.get(name, {}).get(key_path)
            for label in (label for label in found if label.origin == "model"):
                who = "imported model labels" if label.how == "imported" else f"model {label.annotator}"
                kept = by_model.setdefault(who, {}).setdefault(name, {})
                # The last word before the person's, or else the first after it.
                if first is None or label.order < first.order or key_path not in kept:
                    kept[key_path] = label
    for who, by_key in by_model.items():
        own = {name: whole_label(labels.fields[name], keys) for name, keys in by_key.items()}
        for name in (name for name in own if by_key[name].keys() & labels.first_by_key.get(name, {})):
            field, first, label = labels.fields[name], labels.first[name], own[name]
            gathered = models.get(who) or models.setdefault(who, RatedCells("model", ["people", who]))
            ratings = (
                rating_of(first, unit_in(field, labels.first)),
                rating_of(label, unit_in(field, own), who),
            )
            gathered.cells.append(Rated(labels.doc, field, ratings))
            gathered.on_screen += any(
                key.id in labels.seen_by(labels.first_by_key[name].get(key_path, first))
                for key_path, key in by_key[name].items()
            )
            gathered.model_came_later |= label.order > first.order


def _runs(labels: Labels, models: dict[str, RatedCells]) -> None:
    predictions = labels.state.predictions
    for name, label in labels.first.items():
        field = labels.fields[name]
        person = rating_of(label, unit_in(field, labels.first))
        for run, prediction in predictions.get(name, {}).items():
            who = f"run {run}"
            gathered = models.get(who) or models.setdefault(who, RatedCells("model", ["people", who]))
            if not prediction.usable:
                gathered.unusable += 1
                continue
            unit = predictions.get(field.match.unit_field or "", {}).get(run)
            # Offsets into a text that has since been replaced cannot be compared.
            evidence = prediction.evidence if label.text == labels.state.info.text_hash else ()
            model = Rating(who, _whole(field, prediction.value), unit.value if unit else None, evidence)
            gathered.cells.append(Rated(labels.doc, field, (person, model)))
            gathered.on_screen += run in label.runs


def _whole(field: Field, value: Value) -> Value:
    """What a person omits is unlabelled, but what a run omits is its answer."""
    if isinstance(value, list):
        return [_whole(type_of(field).item(field), item) for item in value]
    if not isinstance(value, dict):
        return value
    keys = {name: _whole(key, value.get(name)) for name, key in field.keys.items()}
    return dict.fromkeys(field.items, False) | value | keys
