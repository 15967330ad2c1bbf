"""What lists and objects share: their values hold other values, and may arrive as text in a spreadsheet."""

import re
from abc import abstractmethod
from collections.abc import Iterator
from typing import Any

import msgspec
from msgspec.structs import replace

from labeller.core.errors import Unreadable
from labeller.core.exact_json import loads
from labeller.core.field_types.base import ANY_TEXT, FieldType, Part, read_value, type_of
from labeller.core.schema import Field, Value
from labeller.core.values.conventions import Conventions
from labeller.core.values.spelling import cite


class ContainerType(FieldType):
    is_scalar = False

    @abstractmethod
    def members(self, field: Field, value: Value) -> Iterator[tuple[str, Field, Value]]:
        """The items or keys one level down, each with its step of a path."""

    def parts(self, field: Field, value: Value) -> Iterator[Part]:
        if type(value) not in self.holds:
            yield Part("", field, value)
            return
        for step, member, inner in self.members(field, value):
            for part in type_of(member).parts(member, inner):
                yield part._replace(path=f"{step}.{part.path}" if part.path else step)

    def searched_parts(self, field: Field, value: Value) -> Iterator[tuple[Field, Value]]:
        if type(value) not in self.holds:
            yield from super().searched_parts(field, value)
            return
        for _, member, inner in self.members(field, value):
            yield from type_of(member).searched_parts(part_of(field, member), inner)


def part_of(field: Field, part: Field | None) -> Field:
    """A key or an item, which is looked for near its own terms and those of the whole."""
    part = part or ANY_TEXT
    terms = (*part.search, *field.terms, *part.terms)
    return replace(part, search=tuple(dict.fromkeys(terms)))


def read_member(place: str, field: Field, raw: Any, conventions: Conventions) -> Value:
    try:
        return read_value(field, raw, conventions)
    except Unreadable as error:
        raise type(error)(f"{place}: {error}") from None


def as_container(raw: Any) -> Any:
    """The list or object that a JSON string holds. Anything else is returned as it is."""
    if not isinstance(raw, str):
        return raw
    text = raw.strip()
    if text[:1] + text[-1:] not in ("[]", "{}"):
        return raw
    try:
        return loads(text)
    except (msgspec.DecodeError, RecursionError, ValueError, ArithmeticError):
        # "[Buyer]" is a name, but a broken list must not pass for one.
        if text[0] == "{" or text[1:].lstrip()[0] in "\"'{":
            raise Unreadable(
                f"{cite(raw)} is not valid JSON; use double quotes and no trailing comma"
            ) from None
        return raw


def as_items(raw: Any) -> list[Any]:
    raw = as_container(raw)
    if isinstance(raw, str):
        # Commas belong to names and numbers.
        return [item for item in re.split(r"[;|\n]", raw) if item.strip()]
    return list(raw) if isinstance(raw, list | tuple) else [raw]
