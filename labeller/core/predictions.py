"""A run's answer for one cell, read through the field's type and anchored in the text."""

from decimal import Decimal
from typing import Any, Literal

from msgspec import Struct

from labeller.core.anchors import Anchor, resolve
from labeller.core.document import Span
from labeller.core.entries import Confidence, Entry, Quote
from labeller.core.errors import Unreadable
from labeller.core.field_types import read_value, type_of, value_key
from labeller.core.finding import Finder
from labeller.core.schema import Field, Value
from labeller.core.values import Conventions

RESOLVED = ("exact", "folded", "located")
LOW_CONFIDENCE = Decimal("0.7")


class Prediction(Struct, frozen=True, omit_defaults=True, gc=False):
    status: Literal["stated", "not_stated", "failed", "invalid"]
    anchor: Anchor
    value: Value = None
    """None unless the status is `stated`: a status outranks a value that came with it."""
    given: Any = None
    """The model's own value, where it differs from `value`."""
    problem: str | None = None
    quotes: tuple[Quote, ...] = ()
    confidence: Confidence = None
    citations: tuple[str, ...] = ()
    """The clause paths that the model named. They are hints, and may be malformed."""
    declined: bool = False
    """The file said "not found" or "failed", and yet gave a value."""

    @property
    def usable(self) -> bool:
        return self.status in ("stated", "not_stated")

    @property
    def raw(self) -> Any:
        return self.value if self.given is None else self.given

    @property
    def evidence(self) -> tuple[Span, ...]:
        return self.anchor.spans[: self.anchor.parts] if self.anchor.status in RESOLVED else ()

    @property
    def unsure(self) -> bool:
        if isinstance(self.confidence, str):
            return self.confidence.lower() in ("low", "very low", "medium")
        return self.confidence is not None and self.confidence < LOW_CONFIDENCE


def entry_value(field: Field, entry: Entry, conventions: Conventions) -> Value:
    if entry.status != "stated":
        return None
    counted = type_of(field).carries_unit and entry.unit and isinstance(entry.value, int | Decimal)
    return read_value(field, f"{entry.value} {entry.unit}" if counted else entry.value, conventions)


def read_prediction(
    field: Field, entry: Entry, finder: Finder | None, conventions: Conventions
) -> Prediction:
    value, problem = None, None
    try:
        value = entry_value(field, entry, conventions)
    except Unreadable as error:
        problem = str(error)
    anchor = resolve(finder, field, value, entry.quotes, entry.citations)
    if value is not None and anchor.status == "missing" and any(q.start is not None for q in entry.quotes):
        value, problem = None, "its offsets point at other text, and its quote is not in this document"
    status: Literal["stated", "not_stated", "failed", "invalid"] = (
        "invalid" if problem else "failed" if entry.status == "failed" else
        "not_stated" if value is None else "stated"
    )  # fmt: skip
    # Python holds 1 equal to True, and a harness does not.
    same = entry.value == value and (
        not isinstance(value, bool | dict | list) or value_key(field, entry.value) == value_key(field, value)
    )
    given = None if same else entry.value
    declined = entry.status != "stated" and given is not None
    return Prediction(
        status, anchor, value, given, problem, entry.quotes, entry.confidence, entry.citations, declined
    )
