"""Which values can be looked for in a text."""

from labeller.core.field_types import type_of
from labeller.core.field_types.containers import part_of
from labeller.core.schema import Field

__all__ = ["can_locate", "part_of"]


def can_locate(field: Field) -> bool:
    """Whether it means anything that the text does not contain a value of this field."""
    return type_of(field).can_locate(field)
