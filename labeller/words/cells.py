"""Cells, predictions and events in words, the same in the screen and on the command line."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from labeller.core.alternatives import Alternative
from labeller.core.errors import Unreadable
from labeller.core.events import Event, rule_words
from labeller.core.exact_json import dumps
from labeller.core.field_types import read_value, show_value
from labeller.core.gold import Cell
from labeller.core.parts import key_field
from labeller.core.predictions import Prediction
from labeller.core.schema import Field, Schema


def when(time: str) -> str:
    return datetime.fromisoformat(time).astimezone().strftime("%Y-%m-%d %H:%M")


def as_typed(raw: Any) -> str:
    return raw if isinstance(raw, str) else dumps(raw)


def label_words(field: Field | None, label: Event) -> str:
    """A label made under an earlier shape of the field may not fit it any more."""
    if label.value is None:
        return "not stated"
    if field is None:
        return as_typed(label.value)
    if label.shape == field.shape:
        return show_value(field, label.value)
    try:
        value = read_value(field, label.value)
    except Unreadable:
        value = None
    return as_typed(label.value) if value is None else show_value(field, value)


def alternative_words(field: Field | None, alternative: Alternative) -> str:
    own = field and key_field(field, alternative.key_path)
    words = show_value(own, alternative.value) if own else as_typed(alternative.value)
    return f"{alternative.part} {words}" if alternative.part else words


def also_words(field: Field | None, also: Sequence[Alternative]) -> str:
    return "also right: " + " / ".join(alternative_words(field, each) for each in also) if also else ""


def field_named(schema: Schema, event: Event) -> Field | None:
    """A field that reads the event's value, for when the document's type is not at hand."""
    fields = (
        doc_type.fields[name]
        for doc_type in schema.types.values()
        if (name := doc_type.current_names.get(event.field))
    )
    found = next((field for field in fields if field.shape == event.shape), None)
    return key_field(found, event.key_path) if found else None


def prediction_words(field: Field, prediction: Prediction) -> str:
    if prediction.usable:
        return show_value(field, prediction.value)
    return "extraction failed" if prediction.status == "failed" else f"invalid: {as_typed(prediction.raw)}"


def cell_words(field: Field, cell: Cell) -> str:
    """What a cell that is not gold holds."""
    if cell.flags:
        flag = cell.flags[-1]
        return (
            f"typed as {as_typed(flag.typed)}"
            if flag.typed is not None
            else flag.reason or rule_words(flag.rule)
        )
    return " / ".join(dict.fromkeys(label_words(field, label) for label in cell.labels or cell.standing))


def rule_and_reason(event: Event) -> str:
    return ": ".join(part for part in (rule_words(event.rule), event.reason) if part)


def event_words(field: Field | None, event: Event, value_words: str | None = None) -> str:
    """`value_words` stand in place of the whole value."""
    if event.kind == "undo":
        return "undid a decision"
    if event.kind == "flag":
        what = "flagged" + (f" (typed as {as_typed(event.typed)})" if event.typed is not None else "")
    else:
        how = (
            "carried over"
            if event.carried_from
            else "in training"
            if event.is_training
            else "blind"
            if event.blind
            else event.how
        )
        what = f"{how} {value_words or label_words(field, event)}"
        if event.also:
            what += f" ({also_words(field if field and event.shape == field.shape else None, event.also)})"
    origin = f" (origin {event.origin})" if event.origin != "human" else ""
    return f"{what}{origin}" + (f" · {grounds}" if (grounds := rule_and_reason(event)) else "")
