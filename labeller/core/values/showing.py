"""Values as people read and edit them."""

from decimal import Decimal

from labeller.core.schema import Field, Value
from labeller.core.values.conventions import UNSETTLED, Conventions
from labeller.core.values.numerals import Number, digits_of

_ANY = Field()


def show_value(field: Field, value: Value) -> str:
    """One line. Goes by the value's own shape, so a value that no longer fits its field still shows."""
    if value is None:
        return "not stated"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int | Decimal):
        return _show_number(field, value)
    if isinstance(value, list):
        return "; ".join(show_value(field.of or _ANY, item) for item in value) or "empty list"
    if isinstance(value, dict):
        return (
            " · ".join(f"{name} {_show_part(field, name, part)}" for name, part in value.items()) or "empty"
        )
    return " ".join(str(value).split())


def _show_part(field: Field, name: str, part: Value) -> str:
    if field.type == "checklist" and part is False:
        return "not expected"
    shown = show_value(field.keys.get(name, _ANY), part)
    return f"({shown})" if isinstance(part, dict | list) else shown


def _show_number(field: Field, number: Number) -> str:
    whole, _, fraction = format(Decimal(number), ",f").partition(".")
    fraction = fraction.rstrip("0").ljust(2 if field.type == "money" else 0, "0")
    if field.type == "integer" and -10_000 < number < 10_000:
        whole = whole.replace(",", "")  # It may be a year.
    return whole + (f".{fraction}" if fraction else "") + (" %" if field.type == "percent" else "")


def editable(field: Field, value: Value, conventions: Conventions = UNSETTLED) -> str:
    """Text that reads back as this scalar value."""
    if value is None:
        return ""
    if isinstance(value, str):
        return value
    if isinstance(value, bool) or not isinstance(value, int | Decimal):
        return show_value(field, value)
    whole, point, fraction = digits_of(value).partition(".")
    if len(fraction) == 3 and conventions.decimal is None:
        fraction += "0"  # Three digits could be a group of thousands.
    return whole + (point and (conventions.decimal or ".")) + fraction
