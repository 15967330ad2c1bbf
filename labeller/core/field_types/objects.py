"""An object with declared keys. A key that is left out is unlabelled, and one that is None is not stated."""

from collections.abc import Hashable, Iterable, Iterator
from contextlib import suppress
from typing import Any

from labeller.core.errors import LabellerError, Unreadable
from labeller.core.field_types.base import (
    ANY_TEXT,
    Units,
    from_plain,
    mismatch,
    show_value,
    to_plain,
    type_of,
    units_of,
    value_key,
)
from labeller.core.field_types.containers import ContainerType, as_container, read_member
from labeller.core.field_types.known_words import among, hint
from labeller.core.schema import Field, Value
from labeller.core.values.conventions import Conventions
from labeller.core.values.spelling import cite


class ObjectType(ContainerType):
    name = "object"
    holds = (dict,)
    has_keys = True
    read_from_selection = False

    def checked(self, field: Field, place: str) -> Field:
        if not field.keys:
            raise LabellerError(f"is an object without keys; add a table such as [{place}.keys.amount]")
        return field

    def read(self, field: Field, raw: Any, conventions: Conventions) -> dict[str, Value]:
        raw = as_container(raw)
        if not isinstance(raw, dict):
            raise Unreadable(f"{cite(raw)} is not an object with the keys {', '.join(field.keys)}")
        value = {}
        for written, part in raw.items():
            name = among(str(written), field.keys)
            if name is None:
                raise Unreadable(f"there is no key {cite(written)}; {hint(str(written), field.keys)}")
            if name in value:
                raise Unreadable(f"the key {name!r} is given twice; keep one")
            value[name] = read_member(name, field.keys[name], part, conventions)
        return value

    def from_plain(self, field: Field, plain: Any) -> Any:
        if not isinstance(plain, dict):
            return plain
        return {name: from_plain(field.keys.get(name, ANY_TEXT), part) for name, part in plain.items()}

    def to_plain(self, field: Field, value: Value) -> Any:
        return {name: to_plain(field.keys.get(name, ANY_TEXT), part) for name, part in value.items()}

    def conventions_shown(self, field: Field, raws: Iterable[Any]) -> Iterator[Conventions]:
        objects = []
        for raw in raws:
            with suppress(Unreadable):
                if isinstance(given := as_container(raw), dict):
                    objects.append(given)
        for name, key in field.keys.items():
            yield from type_of(key).conventions_shown(key, [given.get(name) for given in objects])

    def show(self, field: Field, value: Value) -> str:
        shown = (f"{name} {self._show_key(field, name, part)}" for name, part in value.items())
        return " · ".join(shown) or "empty"

    def _show_key(self, field: Field, name: str, part: Value) -> str:
        shown = show_value(field.keys.get(name, ANY_TEXT), part)
        return f"({shown})" if isinstance(part, dict | list) else shown

    def members(self, field: Field, value: Value) -> Iterator[tuple[str, Field, Value]]:
        return ((name, field.keys[name], part) for name, part in value.items() if name in field.keys)

    def key(self, field: Field, value: Value) -> Hashable:
        parts = ((name, value_key(field.keys.get(name, ANY_TEXT), part)) for name, part in value.items())
        return ("object", frozenset(parts))

    def mismatch(self, field: Field, gold: Value, given: Value, units: Units, mutual: bool) -> str | None:
        if mutual and gold.keys().isdisjoint(given):
            return "no part is labelled on both sides"
        names = (name for name in gold if name in given or not mutual)
        reasons = ((name, self._key_mismatch(field, name, gold, given, mutual)) for name in names)
        return "; ".join(f"{name}: {why}" for name, why in reasons if why) or None

    def _key_mismatch(self, field: Field, name: str, gold: Value, given: Value, mutual: bool) -> str | None:
        key = field.keys.get(name, ANY_TEXT)
        return mismatch(key, gold[name], given.get(name), units_of(key, gold, given), mutual)

    def match_words(self, field: Field) -> str:
        return "every labelled part matches"

    def can_locate(self, field: Field) -> bool:
        return any(type_of(key).can_locate(key) for key in field.keys.values())

    def evidence_outlives_value(self, field: Field) -> bool:
        return True  # A quote that backs an object still does once a key is mended.

    def advice(self, field: Field) -> str:
        return f"Give those of its parts that the document states: {', '.join(field.keys)}."

    def json_words(self, field: Field) -> str:
        keys = (f"{name}: {type_of(key).json_words(key)}" for name, key in field.keys.items())
        return "object {" + "; ".join(keys) + "}"
