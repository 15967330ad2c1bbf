"""One run's answers for one document, each judged against the gold."""

from collections import Counter
from collections.abc import Container, Iterator, Mapping
from typing import Any, Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from labeller.core.errors import Unreadable
from labeller.core.field_types import read_value, type_of
from labeller.core.parts import within
from labeller.core.plain_text import counted
from labeller.core.predictions import Prediction
from labeller.core.release import GoldDocument, GoldLabel
from labeller.core.schema import Field, Schema, Value
from labeller.quality.matching import why_not, with_alternatives
from labeller.quality.score.match_rules import NATIVE, Rules

Answers = Mapping[str, Prediction]
"""One run's predictions for one document, by field."""
ScoredDocument = tuple[GoldDocument, Mapping[str, Answers]]
"""A document's gold with its predictions by run. Without `text_hash`, citations are not scored."""
Outcome = Literal["right", "absent", "missed", "invented", "wrong"]
"""Absent: neither side states a value. Wrong is both a false positive and a false negative."""
FAILURES: tuple[Outcome, ...] = ("wrong", "invented", "missed")


class WithTyped(GoldDocument, gc=False):
    typed: dict[str, GoldLabel] = msgspec.field(default_factory=dict)
    """Imported gold values that the schema could not read, and that wait in flagged cells."""


def as_scored(schema: Schema, document: GoldDocument, rules: Rules) -> GoldDocument:
    """A harness knows no schema of ours, so its rules score such a value as it was typed."""
    if not (rules.raw and isinstance(document, WithTyped)):
        return document
    fields = schema.type(document.type).fields
    typed = {
        name: label for name, label in document.typed.items() if not type_of(fields[name]).scored_by_item
    }
    withheld = {
        name: state
        for name, state in document.withheld.items()
        if all(within(name, each) is None for each in typed)
    }
    return replace(document, labels=document.labels | typed, withheld=withheld)


class Judged(Struct, gc=False):
    doc: str
    field: str
    outcome: Outcome
    expected: Value
    """The gold, with any accepted alternative that the run gave in its place."""
    actual: Any
    """The model's own value where we could not read it, or where a harness's rules apply."""
    why: str | None
    """Why it did not match."""
    prediction: Prediction | None

    @property
    def failed(self) -> bool:
        return self.outcome in FAILURES


def judge(
    schema: Schema,
    document: GoldDocument,
    answers: Answers,
    rules: Rules = NATIVE,
    only: Container[str] | None = None,
) -> Iterator[Judged]:
    """Each labelled cell, of `only` these fields, except a checklist that the run does not answer."""
    doc_type = schema.types.get(document.type)
    fields = doc_type.active if doc_type else {}
    for name, label in document.labels.items():
        if (field := fields.get(name)) is None or (only is not None and name not in only):
            continue
        prediction = answers.get(name)
        if not type_of(field).scored_by_item:
            actual = _answer(prediction, rules)
            expected = label.value
            outcome, why = _verdict(field, expected, actual, document, answers, rules)
            if label.also and outcome == "wrong" and prediction and rules is NATIVE:
                expected = with_alternatives(field, label.value, label.also, prediction)
                if any(expected is each.value for each in label.also):
                    outcome, why = "right", None
                else:
                    outcome, why = _verdict(field, expected, actual, document, answers, rules)
            yield Judged(document.id, name, outcome, expected, actual, why, prediction)
        elif prediction:
            flags = list(judge_flags(field, label.value, prediction, rules))
            failures = {flag.outcome for flag in flags} & set(FAILURES)
            outcome = "wrong" if len(failures) > 1 else failures.pop() if failures else "right"
            why = "; ".join(f"{flag.item}: {flag.why}" for flag in flags if flag.why) or None
            yield Judged(document.id, name, outcome, label.value, prediction.raw, why, prediction)


def _answer(prediction: Prediction | None, rules: Rules) -> Any:
    if prediction is None or prediction.declined:
        return None
    return prediction.raw if rules.raw or prediction.status == "invalid" else prediction.value


def _verdict(
    field: Field, gold: Value, given: Any, document: GoldDocument, answers: Answers, rules: Rules
) -> tuple[Outcome, str | None]:
    prediction, field_type = answers.get(field.name), type_of(field)
    if rules.form:
        gold, given = rules.form(field, gold), rules.form(field, given)
    if rules.abstain:
        if given is None and gold is not None and (field_type.has_choices or field_type.is_free_text):
            given = field.abstain or rules.abstain
    elif field.abstain and not rules.raw:
        gold, given = (None if value == field.abstain else value for value in (gold, given))
    if given is None:
        return ("absent", None) if gold is None else ("missed", _silence(prediction))
    if gold is None:
        return "invented", "the gold states no value"
    if rules.passage_matches and field_type.is_verbatim:
        outcomes = Counter(outcome for outcome, _, _ in judge_passages(field, gold, given, rules))
        why = (
            " and ".join(f"{counted(n, 'passage')} {each}" for each, n in outcomes.items() if each != "right")
            or None
        )
    elif rules.raw or prediction is None:
        why = rules.why(field, gold, given)
        # The gold is kept as we read it, so where reading respells a value, both sides are compared as read.
        if why and prediction and field_type.carries_unit and prediction.value:
            why = why_not(field, document.labels[field.name].value, prediction.value)
    elif prediction.status == "invalid":
        why = _invalid(field, gold, prediction)
    else:
        why = _across_units(field, gold, given, document, answers)
    return ("wrong", why) if why else ("right", None)


def _invalid(field: Field, gold: Value, prediction: Prediction) -> str | None:
    """A part that the gold does not label is never scored, even where it is what made the value invalid."""
    labelled = _labelled_parts(gold, prediction.given)
    if labelled == prediction.given:
        return f"invalid: {prediction.problem}"
    try:
        return why_not(field, gold, read_value(field, labelled))
    except Unreadable as error:
        return f"invalid: {error}"


def _labelled_parts(gold: Value, given: Any) -> Any:
    if isinstance(gold, dict) and isinstance(given, dict):
        return {key: _labelled_parts(gold[key], part) for key, part in given.items() if key in gold}
    if isinstance(gold, list) and isinstance(given, list) and all(isinstance(item, dict) for item in gold):
        keys = {key: part for item in gold for key, part in item.items()}
        return [_labelled_parts(keys, item) for item in given] if gold else given
    return given


def _across_units(
    field: Field, gold: Value, given: Value, document: GoldDocument, answers: Answers
) -> str | None:
    if not (name := field.match.unit_field):
        return why_not(field, gold, given)
    label, prediction = document.labels.get(name), answers.get(name)
    return why_not(field, gold, given, (label and label.value, prediction and prediction.value))


def _silence(prediction: Prediction | None) -> str:
    if prediction is None:
        return "the run has no prediction for it"
    if prediction.status == "failed":
        return "the extraction failed"
    if prediction.status == "not_stated":
        return "the run says that it is not stated"
    return "the run gives no usable value, and the gold has one"


def passages_of(value: Any) -> list[str]:
    items = value if isinstance(value, list) else [value]
    return [str(item) for item in items if item not in (None, "")]


def judge_passages(field: Field, gold: Value, given: Any, rules: Rules) -> Iterator[tuple[Outcome, int, str]]:
    """Each gold passage, then each distinct predicted one that matches none, with its index on that side."""
    assert rules.passage_matches
    expected = passages_of(gold)
    offered = {passage: index for index, passage in enumerate(passages_of(given))}
    matched = {passage: rules.passage_matches(field, expected, passage) for passage in offered}
    found = set().union(*matched.values())
    for index, passage in enumerate(expected):
        yield "right" if index in found else "missed", index, passage
    yield from (("invented", index, passage) for passage, index in offered.items() if not matched[passage])


class JudgedFlag(Struct, gc=False):
    item: str
    outcome: Outcome
    severity: str
    """The gold's, or else the one that it was raised with."""
    why: str | None = None
    violation: bool = False
    raised: str | None = None


def judge_flags(
    field: Field, gold: Value, prediction: Prediction | None, rules: Rules
) -> Iterator[JudgedFlag]:
    """A checklist's labelled items. Not stated means that no flag is expected."""
    expected: dict[str, Any] = dict.fromkeys(field.items, False) if gold is None else gold
    raised = _raised(field, prediction)
    for item, severity in expected.items():
        given = raised.get(item)
        if severity and given == severity:
            yield JudgedFlag(item, "right", severity)
        elif severity and given:
            yield JudgedFlag(
                item, "wrong", severity, f"raised as {given}, and the gold is {severity}", True, given
            )
        elif severity:
            yield JudgedFlag(item, "missed", severity, "not raised")
        elif given:
            yield JudgedFlag(item, "invented", given, "raised, and not expected", True, given)
    if rules.unlisted_flags_are_false:
        for item, given in raised.items():
            if item not in expected:
                yield JudgedFlag(item, "invented", given, "raised, and not in the gold", raised=given)


def _raised(field: Field, prediction: Prediction | None) -> dict[str, str]:
    """One unknown item makes a checklist invalid, and must not cost the run its other flags."""
    if prediction is None or prediction.status not in ("stated", "invalid"):
        return {}
    marks = prediction.given if prediction.value is None else prediction.value
    if isinstance(marks, list):
        marks = dict.fromkeys(map(str, marks), True)
    if not isinstance(marks, dict):
        return {}
    return {
        item: field.items.get(item, "unknown") if mark is True else str(mark)
        for item, mark in marks.items()
        if mark
    }
