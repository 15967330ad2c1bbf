"""A part's path as people say it, with items counted from 1."""

from labeller.core.field_types import type_of
from labeller.core.schema import Field


def item_noun(field: Field) -> str:
    field_type = type_of(field)
    return (
        "passage" if field_type.is_verbatim else "row" if type_of(field_type.item(field)).has_keys else "item"
    )


def part_name(field: Field, path: str) -> str:
    """Such as "row 5, amount" for `4.amount`, and "limit.amount" for itself."""
    name, separator = "", ""
    for step in path.split(".") if path else ():
        if type_of(field).has_items and step.isdecimal():
            name += f"{', ' if name else ''}{item_noun(field)} {int(step) + 1}"
            field, separator = type_of(field).item(field), ", "
        else:
            name += separator + step
            field, separator = field.keys.get(step, Field()), "."
    return name
