"""One document and one cell, as the signals see them."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from labeller.core.checks import BrokenCheck, broken_checks
from labeller.core.document import FrozenText, Span
from labeller.core.events import Event
from labeller.core.field_types import show_value, type_of
from labeller.core.finding import Finder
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


@dataclass
class AuditedDocument:
    id: str
    doc_type: DocumentType
    labels: Mapping[str, Event]
    """Of the gold cells only."""
    predictions: Mapping[str, Mapping[str, Prediction]]
    """By field, then by run."""
    read_text: Callable[[], FrozenText] | None
    conventions: Conventions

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
        return broken_checks(self.doc_type, self.values)

    @cached_property
    def answering(self) -> set[str] | None:
        """A run that states nothing at all in a document has probably not read it."""
        if len(self.predictions) < _LEAST_FIELDS:
            return None
        return {run for runs in self.predictions.values() for run, p in runs.items() if p.status == "stated"}

    def cells(self) -> Iterator["GoldCell"]:
        for name, label in self.labels.items():
            field = self.doc_type.active[name]
            gold = _stated(field, label.value)
            answers = []
            for run, prediction in self.predictions.get(name, {}).items():
                if prediction.usable and (self.answering is None or run in self.answering):
                    value = _stated(field, prediction.value)
                    answers.append(Answer(run, prediction, value, why_not(field, gold, value) is None))
            yield GoldCell(self, field, label, gold, answers)

    def quoted(self, field: Field, value: Value, spans: Sequence[Span]) -> bool:
        """Whether the spans alone state the value, which spares a scan of the text."""
        if not spans:
            return False
        quotes = FrozenText("\n".join(span.quote for span in spans), ())
        return Finder(quotes, self.conventions).states(field, value)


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
    def wording(self) -> Value:
        """The parts of the gold that the text should contain: not codes such as "cash_settled"."""
        return _without_codes(self.field, self.gold, any(answer.agrees for answer in self.answers))

    def shown(self, value: Value) -> str:
        return one_line(show_value(self.field, value), 80)


def place_words(spans: Sequence[Span]) -> str:
    return f"in clause {spans[0].clause}" if spans and spans[0].clause else "in the text"
