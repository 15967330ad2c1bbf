"""A value of one of several types, such as an amount or the word "uncapped".

Text that would be read as something else stands in double quotes, and a list or an object as JSON text.
"""

from collections.abc import Hashable, Iterator
from contextlib import suppress
from decimal import Decimal
from typing import Any

from msgspec.structs import replace

from labeller.core.errors import Ambiguous, LabellerError, Unreadable
from labeller.core.exact_json import dumps, loads
from labeller.core.field_types.base import (
    FIELD_TYPES,
    FieldType,
    Places,
    ScoredCandidate,
    Units,
    editable,
    mismatch,
    read_value,
    show_value,
    type_of,
    value_key,
)
from labeller.core.scanning.scans import Scans
from labeller.core.schema import Field, Value
from labeller.core.values.conventions import Conventions
from labeller.core.values.spelling import cite, lazy

JSON = "json"
"""Among a field's `types`: any list or object."""
_iso_date = lazy(r"\d{4}(?:-\d\d){0,2}")
# Beside free text, "12B" and "007" are no numbers.
_plain_number = lazy(r"[-+]?[$€£]?(?!0\d)\d[\d.,]*")


def _members(field: Field) -> list[Field]:
    """In the order in which they are tried."""
    members = [replace(field, type=name, types=()) for name in field.types if name != JSON]
    return sorted(members, key=lambda each: (type_of(each).holds_words, not type_of(each).has_choices))


def _parsed(text: str, opening: str) -> list[Any]:
    with suppress(ValueError, RecursionError):
        return [loads(text)] if text and text[0] in opening else []
    return []


def _takes_text(field: Field) -> bool:
    return any(type_of(each).holds_words for each in _members(field))


class EitherType(FieldType):
    name = "either"
    holds = (str, int, Decimal, bool)
    since_format = 2

    def checked(self, field: Field, place: str) -> Field:
        scalars = [name for name, each in FIELD_TYPES.items() if each.is_scalar and each is not self]
        if not field.types or not set(field.types) <= {*scalars, JSON}:
            raise LabellerError(f'needs types = ["number", "choice"], from: {", ".join([*scalars, JSON])}')
        for member in _members(field):
            type_of(member).checked(member, place)
        return field

    def _member(self, field: Field, value: Value) -> Field:
        """JSON text counts as a choice, which is compared exactly."""
        for each in _members(field):
            own = type_of(each)
            if type(value) not in own.holds or (own.has_choices and value not in each.choices):
                continue
            if (own.is_date and not _iso_date().fullmatch(value)) or self._json_in(field, value):
                continue
            if not own.carries_unit or value[:1].isdigit():
                return each
        return Field(type="choice")

    def _json_in(self, field: Field, value: Value) -> list[Any]:
        return _parsed(value, "[{") if JSON in field.types and isinstance(value, str) else []

    def takes_any_keys(self, field: Field) -> bool:
        return JSON in field.types

    def reshaped(self, field: Field, raw: Any) -> Any:
        return dumps(raw, sort_keys=True) if isinstance(raw, dict | list) and JSON in field.types else raw

    def read(self, field: Field, raw: Any, conventions: Conventions) -> Value:
        raw, takes_text = self.reshaped(field, raw), _takes_text(field)
        for parsed in self._json_in(field, raw):
            return dumps(parsed, sort_keys=True)
        for quoted in _parsed(raw, '"') if takes_text and isinstance(raw, str) else ():
            return self.from_plain(field, quoted)
        members = _members(field)
        if not isinstance(raw, str):
            members.sort(key=lambda each: type(raw) not in type_of(each).holds)
        for each in members:
            if (
                takes_text
                and isinstance(raw, str)
                and type_of(each).is_numeric
                and not _plain_number().fullmatch(raw)
            ):
                continue
            try:
                return type_of(each).read(each, raw, conventions)
            except Ambiguous:
                if not takes_text:
                    raise
            except Unreadable:
                continue
        raise Unreadable(f"{cite(raw)} is not {self.typing_hint(field)}")

    def from_plain(self, field: Field, plain: Any) -> Any:
        if not isinstance(plain, str) or not _takes_text(field):
            return self.reshaped(field, plain)
        with suppress(Unreadable):
            if self.to_plain(field, read := read_value(field, plain)) == plain == read:
                return plain
        return dumps(plain)

    def to_plain(self, field: Field, value: Value) -> Any:
        quoted = _parsed(value, '"') if isinstance(value, str) and _takes_text(field) else []
        return next(iter(self._json_in(field, value) or quoted), value)

    def show(self, field: Field, value: Value) -> str:
        return show_value(self._member(field, value), value)

    def editable(self, field: Field, value: Value, conventions: Conventions) -> str:
        return editable(self._member(field, value), value, conventions)

    def options(self, field: Field) -> tuple[Value, ...]:
        """None, since the digits are for candidates of every one of its types."""
        return ()

    def key(self, field: Field, value: Value) -> Hashable:
        return value_key(self._member(field, value), value)

    def mismatch(self, field: Field, gold: Value, given: Value, units: Units, mutual: bool) -> str | None:
        member = self._member(field, gold)
        if member.type != self._member(field, given).type:
            return "another kind of value"
        return mismatch(member, gold, given, units, mutual)

    def match_words(self, field: Field) -> str:
        return (
            " or ".join(dict.fromkeys(type_of(each).match_words(each) for each in _members(field))) or "equal"
        )

    def can_locate(self, field: Field) -> bool:
        """Only if every value can be. That a text lacks the word "uncapped" means nothing."""
        return JSON not in field.types and all(type_of(each).can_locate(each) for each in _members(field))

    def places(self, scans: Scans, field: Field, value: Value) -> Places:
        member = self._member(field, value)
        return type_of(member).places(
            scans, member, self.to_plain(field, value) if member.type != "choice" else value
        )

    def candidates(self, scans: Scans, field: Field, clause_starts: list[int]) -> Iterator[ScoredCandidate]:
        for member in _members(field):
            yield from type_of(member).candidates(scans, member, clause_starts)
            for choice in type_of(member).options(member) if type_of(member).has_choices else ():
                for place in type_of(member).places(scans, member, choice)[0]:
                    yield scans.nearness(field).score(*place), *place, choice

    def typing_hint(self, field: Field) -> str:
        hints = [
            " or ".join(each.choices) if type_of(each).has_choices else type_of(each).typing_hint(each)
            for each in _members(field)
        ]
        return " or ".join([*hints, "JSON"] if JSON in field.types else hints)

    def advice(self, field: Field) -> str:
        return f"Give {self.typing_hint(field)}."

    def json_words(self, field: Field) -> str:
        words = [type_of(each).json_words(each) for each in _members(field)]
        return " or ".join([*words, "any JSON"] if JSON in field.types else words)

    def json_schema(self, field: Field) -> dict[str, Any]:
        return {} if JSON in field.types else {"anyOf": [type_of(m).json_schema(m) for m in _members(field)]}
