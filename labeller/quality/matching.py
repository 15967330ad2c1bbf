"""The native match rules: when two canonical values count as the same for a score or for agreement."""

from collections.abc import Iterable
from copy import deepcopy

from labeller.core.alternatives import Alternative
from labeller.core.field_types.base import NO_UNITS, Units, mismatch
from labeller.core.parts import key_field, put_at, value_at
from labeller.core.predictions import Prediction
from labeller.core.schema import Field, Value


def agree(field: Field, one: Value, other: Value, units: Units = NO_UNITS) -> bool:
    """Symmetric: tolerance is a share of the larger number, and only parts that both labelled count."""
    return mismatch(field, one, other, units, True) is None


def why_not(field: Field, gold: Value, predicted: Value, units: Units = NO_UNITS) -> str | None:
    """None if the prediction counts as the gold value, and otherwise the reason in words."""
    return mismatch(field, gold, predicted, units, False)


def gives(field: Field, alternative: Alternative, prediction: Prediction) -> bool:
    """Whether the run's answer for the cell, or for that key of it, counts as this alternative."""
    given = prediction.keys.get(alternative.part) if alternative.part else prediction
    own = key_field(field, alternative.key_path)
    return bool(
        own and given and given.status == "stated" and not why_not(own, alternative.value, given.value)
    )


def with_alternatives(
    field: Field, gold: Value, also: Iterable[Alternative], prediction: Prediction
) -> Value:
    """The gold, with each alternative that the run gives in the place of the value that it is for."""
    for each in also:
        if gives(field, each, prediction):
            if not each.part:
                return each.value
            if value_at(gold, each.key_path) is not None:
                put_at(gold := deepcopy(gold), each.key_path, each.value)
    return gold


def comparable(one: Value, other: Value) -> bool:
    """Two partial labels with no part in common neither agree nor disagree."""
    both_in_parts = isinstance(one, dict) and isinstance(other, dict)
    return not both_in_parts or one == other or not one.keys().isdisjoint(other)
