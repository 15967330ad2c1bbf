"""One document and one cell, as the signals see them."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from msgspec.structs import replace

from labeller.core.checks import BrokenCheck, broken_checks
from labeller.core.differences import Difference, differing_parts
from labeller.core.document import IN_DOCUMENT, FrozenText, Span
from labeller.core.events import Event
from labeller.core.field_types import show_value, type_of
from labeller.core.field_types.base import Part
from labeller.core.finding import Finder
from labeller.core.learning.weights import Learned
from labeller.core.parts import OMITTED, Target, joined, targets_of
from labeller.core.place_names import place_name
from labeller.core.plain_text import one_line
from labeller.core.predictions import Prediction
from labeller.core.schema import DocumentType, Field, Value
from labeller.core.values import Conventions
from labeller.quality.matching import why_not

_LEAST_FIELDS = 3
_CODE = re.compile(r"[a-z]+(?:_[a-z0-9]+)*")


class Answer(NamedTuple):
    run: str
    prediction: Prediction
    value: Value
    agrees: bool
    """With the gold as it is written: an amount for another period differs."""
    differences: Sequence[Difference] = ()
    """Of a list, from the gold to the run's value."""


@dataclass
class AuditedDocument:
    id: str
    doc_type: DocumentType
    labels: Mapping[str, Event]
    """Of the gold fields and keys only, by path."""
    predictions: Mapping[str, Mapping[str, Prediction]]
    """By path, then by run."""
    read_text: Callable[[], FrozenText] | None
    conventions: Conventions
    objects: Mapping[str, Value]
    """The gold of each whole object, which is what a check can name."""
    learned: Callable[[str], Learned] | None = None
    """By path, what the other documents teach."""

    @cached_property
    def fields(self) -> dict[str, Field]:
        return {path: _with_unit_path(target) for path, target in targets_of(self.doc_type).items()}

    @cached_property
    def finder(self) -> Finder:
        """The text is read only if a signal asks."""
        assert self.read_text
        return Finder(self.read_text(), self.conventions)

    @cached_property
    def values(self) -> dict[str, Value]:
        return {name: label.value for name, label in self.labels.items()}

    @cached_property
    def broken(self) -> list[BrokenCheck]:
        return broken_checks(self.doc_type, {**self.values, **self.objects})

    @cached_property
    def answering(self) -> set[str] | None:
        """A run that states nothing at all in a document has probably not read it."""
        if len(self.predictions) < _LEAST_FIELDS:
            return None
        return {run for runs in self.predictions.values() for run, p in runs.items() if p.status == "stated"}

    def cells(self) -> Iterator["GoldCell"]:
        """A key of an object is audited as a cell of its own."""
        for name, label in self.labels.items():
            field = self.fields[name]
            gold = _stated(field, label.value)
            answers = [
                _answer(run, prediction, field, gold, label)
                for run, prediction in self.predictions.get(name, {}).items()
                if prediction.usable and (self.answering is None or run in self.answering)
            ]
            yield GoldCell(self, field, label, gold, answers)

    def quoted(self, field: Field, value: Value, spans: Sequence[Span]) -> bool:
        """Whether the spans alone state the value, which spares a scan of the text."""
        if not spans:
            return False
        quotes = FrozenText("\n".join(span.quote for span in spans), ())
        return Finder(quotes, self.conventions).states(field, value)


def has_rows(field: Field) -> bool:
    """A table or passages. A list of plain values is short enough to be audited whole."""
    field_type = type_of(field)
    return field_type.has_items and (field_type.is_verbatim or not type_of(field_type.item(field)).is_scalar)


def _with_unit_path(target: Target) -> Field:
    """A key's unit is in the key beside it."""
    field = target.field
    if not (target.key_path and (unit := field.match.unit_field)):
        return field
    path = joined(target.cell.name, *target.key_path[:-1], unit)
    return replace(field, match=replace(field.match, unit_field=path))


def _answer(run: str, prediction: Prediction, field: Field, gold: Value, label: Event) -> Answer:
    value = _stated(field, prediction.value)
    if not has_rows(field) or value is None or value == gold:
        return Answer(run, prediction, value, why_not(field, gold, value) is None)
    # What the gold omits is unlabelled, and what a run omits is not stated.
    found = differing_parts(field, gold, value, "score", label.evidence, prediction.evidence)
    found = [each._replace(after=None) if each.after is OMITTED else each for each in found]
    found = [
        each for each in found if each.before is not OMITTED and (each.before, each.after) != (None, None)
    ]
    return Answer(run, prediction, value, not found, found)


def stated_parts(field: Field, value: Value) -> list[Part]:
    return [part for part in type_of(field).parts(field, value) if part.value is not None]


def matching_parts(field: Field, answer: Answer) -> tuple[int, int]:
    """How many of the run's stated parts the gold has too, and how many there are."""
    if not has_rows(field):
        return int(answer.agrees), 1
    total = len(stated_parts(field, answer.value))
    wrong = (each for each in answer.differences if each.kind != "reordered")
    return total - sum(len(stated_parts(each.field, each.after)) for each in wrong), total


def _stated(field: Field, value: Value) -> Value:
    return None if field.abstain and value == field.abstain else value


def _without_codes(field: Field, value: Value, agreed: bool) -> Value:
    """A drafted schema takes a rare choice for text. One plain word is a code only if a run gives it too."""
    if isinstance(value, dict):
        parts = {key: part for key, part in value.items() if key in field.keys}
        return {key: _without_codes(field.keys[key], part, agreed) for key, part in parts.items()}
    if isinstance(value, list):
        return [_without_codes(field.of or Field(), item, agreed) for item in value]
    is_word = type_of(field).is_free_text and isinstance(value, str) and _CODE.fullmatch(value)
    return None if is_word and (agreed or "_" in value) else value


class GoldCell(NamedTuple):
    case: AuditedDocument
    field: Field
    label: Event
    gold: Value
    """None for the choice that declines to answer, too."""
    answers: list[Answer]

    @property
    def key(self) -> tuple[str, str]:
        return self.case.doc_type.name, self.field.name

    @property
    def cell_name(self) -> str:
        return targets_of(self.case.doc_type)[self.field.name].cell.name

    def column(self, path: str) -> tuple[str, str]:
        """As `key`, for the parts at this path in every item of a list."""
        steps = (step for step in path.split(".") if not step.isdecimal())
        return self.case.doc_type.name, joined(self.field.name, *steps)

    @property
    def wording(self) -> Value:
        """The parts of the gold that the text should contain: not codes such as "cash_settled"."""
        return _without_codes(self.field, self.gold, any(answer.agrees for answer in self.answers))

    def shown(self, value: Value) -> str:
        return one_line(show_value(self.field, value), 80)


def place_words(cell: GoldCell, spans: Sequence[Span]) -> str:
    return f"in {clause_words(cell, spans[0].clause)}" if spans and spans[0].clause else "in the text"


def clause_words(cell: GoldCell, path: str) -> str:
    name = place_name(cell.case.finder.frozen, path)
    if name[:1].isdigit() and IN_DOCUMENT not in path:
        return f"clause {name}"
    return {"top": "the opening words", "preamble": "the preamble"}.get(name, name)
