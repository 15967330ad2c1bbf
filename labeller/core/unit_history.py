"""What a label's numbers counted when it was made. 36 months must never become 36 years."""

from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from functools import cached_property

from labeller.core.events import Event
from labeller.core.field_types import type_of
from labeller.core.field_types.numeric import NumericType
from labeller.core.parts import KeyPath
from labeller.core.schema import Field, Schema, Value
from labeller.core.values.units import CURRENCY_CODES, currency_named, same_currency, unit_of

Units = dict[KeyPath, dict[str, str]]
"""For each part: its "unit" and its "currency", where it has them. A list adds no step to a path."""


class UnitHistory:
    def __init__(self, schemas: Callable[[], Sequence[Schema]]) -> None:
        """`schemas` gives every version, oldest first. Most workspaces never need to ask."""
        self._schemas = schemas

    def changed(self, label: Event, field: Field) -> bool:
        """Whether any number in the label would count something else under this field."""
        if (label.field, label.shape) == (field.name, field.shape):
            return False
        then, today = self._by_field.get((label.field, label.shape), {}), _units(field)
        return any(_differ(then.get(path), today.get(path)) for path in _numbers(label.value, label.key_path))

    @cached_property
    def _by_field(self) -> dict[tuple[str, str | None], Units]:
        """By name and shape, as a label records them. A unit that a field lacked is the next declared."""
        found: dict[tuple[str, str | None], Units] = {}
        shapes: dict[tuple[str, str], set[str]] = {}
        for schema in self._schemas():
            for doc_type in schema.types.values():
                for field in doc_type.fields.values():
                    shapes.setdefault((doc_type.name, field.name), set()).add(field.shape)
                    units = _units(field)
                    for name in (field.name, *field.was):
                        for shape in shapes.get((doc_type.name, name), ()):
                            found[name, shape] = units | found.get((name, shape), {})
        return found


def _units(field: Field, path: KeyPath = ()) -> Units:
    if field.of:
        return _units(field.of, path)
    units = {at: own for name, key in field.keys.items() for at, own in _units(key, (*path, name)).items()}
    named = next((word for word in field.name.upper().split("_") if word in CURRENCY_CODES), None)
    field_type = type_of(field)
    unit = field_type.unit(field) if isinstance(field_type, NumericType) else unit_of(field.unit, field.name)
    declared = {"unit": unit, "currency": field.currency or named}
    if own := {what: name for what, name in declared.items() if name}:
        units[path] = own
    return units


def _numbers(value: Value, path: KeyPath) -> Iterator[KeyPath]:
    """A duration is words, and carries its own unit."""
    if isinstance(value, dict):
        for name, part in value.items():
            yield from _numbers(part, (*path, name))
    elif isinstance(value, list):
        for item in value:
            yield from _numbers(item, path)
    elif isinstance(value, int | Decimal) and not isinstance(value, bool):
        yield path


def _differ(then: dict[str, str] | None, today: dict[str, str] | None) -> bool:
    """Declaring a unit for the first time only says what was meant."""
    if not then or not today:
        return False
    if then.keys().isdisjoint(today):
        return True
    was, now = then.get("currency"), today.get("currency")
    if was and now and not same_currency(currency_named(was), now):
        return True
    return "unit" in then and "unit" in today and then["unit"] != today["unit"]
