"""Where two values of one field differ. An item that only one side has is one difference."""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from labeller.core.document import Span
from labeller.core.field_types import type_of
from labeller.core.field_types.base import NO_UNITS, Units, units_of
from labeller.core.pairing import Comparison, paired_items, paired_parts
from labeller.core.parts import OMITTED, joined, spans_within
from labeller.core.schema import Field, Value


class Difference(NamedTuple):
    kind: Literal["changed", "added", "removed", "reordered"]
    """All but the first are of a list's items."""
    field: Field
    """The declaration of what differs: a scalar, an item, or the list whose order changed."""
    before_path: str | None
    """None for an item that was added."""
    after_path: str | None
    before: Value
    """OMITTED where an object leaves the key out."""
    after: Value
    is_passage: bool = False

    @property
    def path(self) -> str:
        return (self.before_path if self.after_path is None else self.after_path) or ""


class _Side(NamedTuple):
    value: Value
    spans: tuple[Span, ...]
    """With paths from this value."""
    path: str = ""

    def key(self, name: str, field: Field) -> "_Side":
        value = self.value.get(name, OMITTED) if isinstance(self.value, dict) else self.value
        spans = () if type_of(field).is_scalar else spans_within(self.spans, name)
        return _Side(value, spans, joined(self.path, name))

    def item(self, index: int) -> "_Side":
        return _Side(self.value[index], (), joined(self.path, str(index)))


def differing_parts(
    field: Field,
    before: Value,
    after: Value,
    comparison: Comparison = "exact",
    before_spans: Iterable[Span] = (),
    after_spans: Iterable[Span] = (),
) -> list[Difference]:
    """For "agreement", a key that either side leaves out is no difference."""
    sides = _Side(before, tuple(before_spans)), _Side(after, tuple(after_spans))
    return list(_between(field, *sides, comparison, NO_UNITS))


def _between(
    field: Field, before: _Side, after: _Side, comparison: Comparison, units: Units
) -> Iterator[Difference]:
    field_type, values = type_of(field), (before.value, after.value)
    if comparison == "agreement" and any(value is OMITTED for value in values):
        return
    given = [value for value in values if value is not None and value is not OMITTED]
    # A label made before its field changed type is compared whole.
    fits = all(type(value) in field_type.holds for value in given)
    if not given:
        if before.value is not after.value:
            yield Difference("changed", field, before.path, after.path, *values)
    elif fits and field_type.has_items:
        yield from _between_lists(field, before, after, comparison)
    elif fits and (field_type.has_keys or (field_type.scored_by_item and len(given) == 2)):
        rows = [value if isinstance(value, dict) else {} for value in values]
        for name in dict.fromkeys([*field.keys, *rows[0], *rows[1]]):
            key = field.keys.get(name, Field(type="choice"))
            yield from _between(
                key, before.key(name, key), after.key(name, key), comparison, units_of(key, *rows)
            )
    elif not all(pair.matches for pair in paired_parts(field, *values, comparison, units=units)):
        yield Difference("changed", field, before.path, after.path, *values)


def _between_lists(field: Field, before: _Side, after: _Side, comparison: Comparison) -> Iterator[Difference]:
    item, is_passage = type_of(field).item(field), type_of(field).is_verbatim
    old, new = (side.value if isinstance(side.value, list) else [] for side in (before, after))
    pairs = paired_items(field, old, new, comparison, before.spans, after.spans)
    unlike = set()
    if is_passage:
        passages = paired_parts(field, old, new, comparison, before.spans, after.spans)
        unlike = {pair.left_path for pair in passages if not pair.matches}
    for one, other in pairs:
        if one is not None and other is not None:
            was, now = before.item(one), after.item(other)
            if str(one) in unlike:
                yield Difference("changed", item, was.path, now.path, was.value, now.value, is_passage)
            elif not is_passage and was.value != now.value:
                yield from _between(item, was, now, comparison, NO_UNITS)
        elif one is not None:
            yield Difference("removed", item, before.item(one).path, None, old[one], None, is_passage)
        elif other is not None:
            yield Difference("added", item, None, after.item(other).path, None, new[other], is_passage)
    order = [other for one, other in pairs if one is not None and other is not None]
    if field.match.ordered and order != sorted(order):
        yield Difference("reordered", field, before.path, after.path, old, new)
