"""The native match rules: when two canonical values count as the same for a score or for agreement."""

from labeller.core.field_types.base import NO_UNITS, Units, mismatch
from labeller.core.schema import Field, Value


def agree(field: Field, one: Value, other: Value, units: Units = NO_UNITS) -> bool:
    """Symmetric: tolerance is a share of the larger number, and only parts that both labelled count."""
    return mismatch(field, one, other, units, True) is None


def why_not(field: Field, gold: Value, predicted: Value, units: Units = NO_UNITS) -> str | None:
    """None if the prediction counts as the gold value, and otherwise the reason in words."""
    return mismatch(field, gold, predicted, units, False)


def comparable(one: Value, other: Value) -> bool:
    """Two partial labels with no part in common neither agree nor disagree."""
    both_in_parts = isinstance(one, dict) and isinstance(other, dict)
    return not both_in_parts or one == other or not one.keys().isdisjoint(other)
