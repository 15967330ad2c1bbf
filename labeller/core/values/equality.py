"""When two canonical values are the same value. Nothing here is fuzzy."""

from collections import Counter
from collections.abc import Hashable

from labeller.core.schema import Field, Value
from labeller.core.values.durations import duration_parts

_ANY = Field()


def value_key(field: Field, value: Value) -> Hashable:
    """Goes by the value's own shape, so a label made before the field changed its type still has a key."""
    if isinstance(value, bool):
        return ("boolean", value)
    if isinstance(value, dict):
        parts = ((name, value_key(field.keys.get(name, _ANY), part)) for name, part in value.items())
        return ("object", frozenset(parts))
    if isinstance(value, list):
        items = [value_key(field.of or _ANY, item) for item in value]
        return ("list", tuple(items) if field.match.ordered else frozenset(Counter(items).items()))
    if field.type == "duration" and isinstance(value, str):
        try:
            return ("duration", *duration_parts(value), "business" in value)
        except ValueError:
            return value
    key: Hashable = value
    return key


def same(field: Field, one: Value, other: Value) -> bool:
    return value_key(field, one) == value_key(field, other)
