"""A run's answer for one cell, read through the field's type and anchored in the text."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Any, Literal

from msgspec import Struct, structs

from labeller.core.anchors import RESOLVED, Anchor, resolve
from labeller.core.document import Span
from labeller.core.entries import Confidence, Entry, Quote, lowest
from labeller.core.errors import Unreadable
from labeller.core.field_types import read_value, type_of, value_key
from labeller.core.finding import Finder
from labeller.core.given_paths import with_read_paths
from labeller.core.parts import OMITTED, enclosing, key_paths, readable_keys, target_at, value_at, within
from labeller.core.readable_parts import readable_parts
from labeller.core.scanning.folding import Place
from labeller.core.schema import Field, Value
from labeller.core.values import Conventions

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
    keys: dict[str, "Prediction"] = {}
    """Each key of an object that the run answers, by path. One may be usable where the whole is not."""
    confidences: dict[str, Confidence] = {}
    """By path, of the parts that have their own."""
    readable: Value = None
    """What can be read of a list or an object that is invalid as a whole. It is scored, and never saved."""

    @property
    def usable(self) -> bool:
        return self.status in ("stated", "not_stated")

    @property
    def raw(self) -> Any:
        return self.value if self.given is None else self.given

    @property
    def evidence(self) -> tuple[Span, ...]:
        return self.anchor.evidence

    @property
    def whole_evidence(self) -> tuple[Span, ...]:
        """None unless every part has a sure place, which is what a figure for the whole cell asks."""
        return self.evidence if self.anchor.status in RESOLVED else ()

    @property
    def unanchored(self) -> bool:
        return self.anchor.status in ("missing", "approximate", "ambiguous") or not self.usable

    @property
    def unsure(self) -> bool:
        return is_low(self.confidence)

    def confidence_at(self, path: str) -> Confidence:
        """The part's own, or else its row's, or else one that was given for the cell as a whole."""
        own = (self.confidences[each] for each in (*enclosing(path), "") if each in self.confidences)
        return next(own, None if self.confidences else self.confidence)


def is_low(confidence: Confidence) -> bool:
    if isinstance(confidence, str):
        return confidence.lower() in ("low", "very low", "medium")
    return confidence is not None and confidence < LOW_CONFIDENCE


def entry_value(field: Field, entry: Entry, conventions: Conventions) -> Value:
    if entry.status != "stated":
        return None
    counted = type_of(field).carries_unit and entry.unit and isinstance(entry.value, int | Decimal)
    return read_value(field, f"{entry.value} {entry.unit}" if counted else entry.value, conventions)


def read_prediction(
    field: Field, entry: Entry, finder: Finder | None, conventions: Conventions, near: Sequence[Place] = ()
) -> Prediction:
    value, problem = None, None
    try:
        value = entry_value(field, entry, conventions)
    except Unreadable as error:
        problem = str(error)
    entry = with_read_paths(field, entry, conventions)
    # A ranked passage that is not in the value is a candidate, and no evidence that there is none.
    quotes = [quote for quote in entry.quotes if value is not None or quote.confidence is None]
    anchor = resolve(finder, field, value, quotes, entry.citations, near, entry.pages)
    is_elsewhere = anchor.status == "missing" and not anchor.evidence and not type_of(field).is_verbatim
    if (
        value is not None
        and is_elsewhere
        and not anchor.struck
        and any(quote.start is not None for quote in quotes)
    ):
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
        status,
        anchor,
        value,
        given,
        problem or entry.problem,
        entry.quotes,
        entry.confidence,
        entry.citations,
        declined,
        _read_keys(field, entry, finder, conventions, anchor),
        entry.confidences,
        readable_parts(field, entry.value, conventions) if problem and not type_of(field).is_scalar else None,
    )


def _read_keys(
    field: Field, entry: Entry, finder: Finder | None, conventions: Conventions, anchor: Anchor
) -> dict[str, Prediction]:
    if not type_of(field).has_keys:
        return {}
    whole, problems = readable_keys(field, entry.value if entry.status == "stated" else None, conventions)
    unreadable = {problem.key_path: problem.raw for problem in problems}
    found = {}
    for key_path in key_paths(field):
        raw = next(
            (unreadable[key_path[:n]] for n in range(len(key_path) + 1) if key_path[:n] in unreadable), None
        )
        if raw is None and (raw := value_at(whole, key_path)) is OMITTED:
            continue
        path = ".".join(key_path)
        near = [(s.start, s.end) for s in anchor.evidence if within(s.part or "", path) is not None]
        own = _entry_of_key(entry, path, raw)
        found[path] = read_prediction(target_at(field, key_path).field, own, finder, conventions, near)
    return found


def _entry_of_key(entry: Entry, path: str, raw: Any) -> Entry:
    """What was given for an object around the key counts where the key has nothing of its own."""
    outer = (*enclosing(path), "")
    quotes = tuple(
        structs.replace(quote, part=rest)
        for quote in entry.quotes
        if (rest := within(quote.part, path)) is not None
    ) or tuple(structs.replace(quote, part="") for quote in entry.quotes if quote.part in outer)
    own = structs.replace(entry, value=raw, quotes=quotes)
    if entry.confidences:
        inner = {rest: each for at, each in entry.confidences.items() if (rest := within(at, path))}
        around = [entry.confidences[at] for at in outer if at in entry.confidences][:1]
        own.confidence = lowest([*inner.values(), *around])
        own.confidences = inner | {"": around[0]} if inner and around else inner
    return own
