"""An object that files give as a list, with its keys in order."""

from typing import Any

from labeller.core.field_types.containers import as_container
from labeller.core.field_types.objects import ObjectType
from labeller.core.schema import Field, Value
from labeller.core.values.conventions import Conventions


class TupleType(ObjectType):
    name = "tuple"
    since_format = 2

    def reshaped(self, field: Field, raw: Any) -> Any:
        fits = isinstance(raw, list) and len(raw) == len(field.keys)
        return dict(zip(field.keys, raw, strict=True)) if fits else raw

    def read(self, field: Field, raw: Any, conventions: Conventions) -> dict[str, Value]:
        return super().read(field, self.reshaped(field, as_container(raw)), conventions)

    def from_plain(self, field: Field, plain: Any) -> Any:
        return super().from_plain(field, self.reshaped(field, plain))

    def to_plain(self, field: Field, value: Value) -> Any:
        """One with a key still unlabelled stays an object, since a shorter list would shift the others."""
        parts = super().to_plain(field, value)
        return [parts[name] for name in field.keys] if parts.keys() == field.keys.keys() else parts
