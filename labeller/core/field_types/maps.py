"""Values under names that the schema does not know beforehand, held as rows of a key and a value."""

from collections import Counter
from typing import Any

from msgspec.structs import replace

from labeller.core.errors import Unreadable
from labeller.core.field_types.base import ANY_TEXT, type_of
from labeller.core.field_types.containers import as_container
from labeller.core.field_types.lists import ListType
from labeller.core.schema import Field, Value
from labeller.core.values.conventions import Conventions
from labeller.core.values.spelling import cite

KEY = Field(name="key", type="either", types=("text",))
"""Unlike text, it can be the word "none"."""


def row_of(name: str, value: Field) -> Field:
    return Field(name=name, type="object", keys={"key": KEY, "value": replace(value, name="value")})


class MapType(ListType):
    name = "map"
    since_format = 2

    def checked(self, field: Field, place: str) -> Field:
        of = field.of or ANY_TEXT
        return field if list(of.keys) == ["key", "value"] else replace(field, of=row_of(field.name, of))

    def takes_any_keys(self, field: Field) -> bool:
        return True

    def reshaped(self, field: Field, raw: Any) -> Any:
        if not isinstance(raw, dict):
            return raw
        key = self.item(field).keys["key"]
        return [{"key": type_of(key).from_plain(key, name), "value": part} for name, part in raw.items()]

    def read(self, field: Field, raw: Any, conventions: Conventions) -> Value:
        rows = super().read(field, self.reshaped(field, as_container(raw)), conventions)
        self.refuse_repeats(field, rows)
        return rows

    def refuse_repeats(self, field: Field, value: Value) -> None:
        counts = Counter(row.get("key") for row in value or ())
        if repeated := [key for key, count in counts.items() if count > 1]:
            raise Unreadable(f"the key {cite(repeated[0])} stands twice; give each key one row")
        super().refuse_repeats(field, value)

    def from_plain(self, field: Field, plain: Any) -> Any:
        if not isinstance(plain, dict):
            return plain
        return super().from_plain(field, [{"key": name, "value": part} for name, part in plain.items()])

    def to_plain(self, field: Field, value: Value) -> Any:
        return {row.get("key"): row.get("value") for row in super().to_plain(field, value)}

    def advice(self, field: Field) -> str:
        return "Give a row for each that the document states, with its name as the key."
