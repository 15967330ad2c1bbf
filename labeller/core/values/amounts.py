"""Integers, numbers, money and percentages."""

from decimal import Decimal
from typing import Any

from labeller.core.errors import Ambiguous, Unreadable
from labeller.core.schema import Field
from labeller.core.values.numerals import MAX_DIGITS, Number, digits_of, times
from labeller.core.values.quantities import Quantity, quantities, settle
from labeller.core.values.spelling import cite, lazy, plain
from labeller.core.values.units import TIME_UNITS, convert, same_currency, unit_of

_LIMIT = 10**MAX_DIGITS
_EXAMPLES = {"integer": "12", "number": "1250.5", "money": "2500.00", "percent": "7.5 %"}

_clean = lazy(r"-?[0-9]{1,30}(?:\.(?:[0-9]{1,2}|[0-9]{4,30}))?|-?[0-9](?:\.[0-9]{1,30})?[eE][-+]?[0-9]{1,3}")
_space_groups = lazy(r"(?<![0-9.,])[0-9]{1,3}(?: [0-9]{3})+(?![0-9])")
_lead = lazy(r"\s*(?:(?:approx(?:imately|\.)?|about|ca\.?|circa|rund|etwa|~|\+)\s*)?")
_trail = lazy(
    r"(?:\s*(?:(?:per|a|each|pro|je|im|/)\s*[^\W\d]+\.?|p\.\s?[am]\.|monthly|yearly|annually|weekly"
    r"|monatlich|jährlich|gross|net|brutto|netto)(?!\w)){0,3}\s*\.?"
)
_plain_words = lazy(
    r"\s+(?!(?:or|to|and|bis|oder|und|plus|\w+illion\w*|hundred|hundert|dozen|dutzend|m|mm|b)\b)"
    r"[^\W\d]+(?: [^\W\d]+)?\.?"
)


def read_amount(field: Field, raw: Any, decimal: str | None) -> Number:
    if isinstance(raw, str):
        raw = _from_text(field, raw, decimal)
    elif isinstance(raw, float):
        raw = Decimal(repr(raw))
    if isinstance(raw, bool) or not isinstance(raw, int | Decimal):
        raise _not_a_number(field, raw)
    if isinstance(raw, Decimal):
        exponent = raw.as_tuple().exponent
        if not isinstance(exponent, int):
            raise _not_a_number(field, raw)
        if exponent < -MAX_DIGITS or raw.adjusted() >= MAX_DIGITS:
            raise _too_long()
        if field.type == "integer" and raw != int(raw):
            raise Unreadable(f"{digits_of(raw)} is not a whole number")
        return int(raw) if exponent >= 0 or field.type == "integer" else raw
    if not -_LIMIT < raw < _LIMIT:
        raise _too_long()
    return raw


def _too_long() -> Unreadable:
    return Unreadable(f"the number has more than {MAX_DIGITS} digits before or after its point")


def _not_a_number(field: Field, raw: Any) -> Unreadable:
    return Unreadable(f"{cite(raw)} is not a number; write one such as {_EXAMPLES[field.type]}")


def _from_text(field: Field, raw: str, decimal: str | None) -> Number:
    if _clean().fullmatch(raw):
        return Decimal(raw)
    if len(raw) > 300:
        raise _not_a_number(field, raw)
    text = _space_groups().sub(lambda groups: groups[0].replace(" ", "'"), " ".join(plain(raw).split()))
    # Accountants put a negative amount in brackets.
    bracketed = field.type == "money" and text.startswith("(") and text.endswith(")")
    text = text[1:-1] if bracketed else text
    found = list(quantities(text))
    if not found or not _lead().fullmatch(text, 0, found[0].start):
        raise _not_a_number(field, raw)
    if len(found) > 1:
        return _sum_of_time(field, raw, text, found, decimal)
    quantity = found[0]
    if not _trail().fullmatch(text, quantity.end):
        unit = unit_of(field)
        words = text[quantity.end :].strip(" .")
        is_own = unit is not None and words.removesuffix("s") == unit.removesuffix("s")
        is_free = unit is None and field.type != "money" and _plain_words().fullmatch(text, quantity.end)
        if not (is_own or is_free):
            wanted = f"in {unit}" if unit else "alone"
            raise Unreadable(f"{cite(raw)} has {cite(words)} after its number; write the number {wanted}")
    number = amount(field, quantity, decimal, raw)
    return times(number, -1) if bracketed and number > 0 else number


def _sum_of_time(field: Field, raw: str, text: str, found: list[Quantity], decimal: str | None) -> Number:
    """Several numbers are one value only as in "2 years and 6 months"."""
    if (
        unit_of(field) in TIME_UNITS
        and are_one_period(text, found)
        and _trail().fullmatch(text, found[-1].end)
    ):
        return sum(amount(field, quantity, decimal, raw) for quantity in found)
    raise Unreadable(f"{cite(raw)} holds {len(found)} numbers; write one")


def are_one_period(text: str, found: list[Quantity]) -> bool:
    """Whether these are lengths of time in ever smaller units, with nothing but "and" between them."""
    ranks = [TIME_UNITS.index(quantity.unit) for quantity in found if quantity.unit in TIME_UNITS]
    return len(ranks) == len(found) and all(
        ranks[n - 1] < ranks[n]
        and text[found[n - 1].end : found[n].start].strip(" ,_\n") in ("", "and", "und")
        for n in range(1, len(found))
    )


def one_reading(quantity: Quantity, decimal: str | None, raw: str, whole: bool = False) -> Number:
    readings = settle(quantity, decimal)
    if whole and len(readings) > 1:
        readings = tuple(number for number in readings if number == int(number)) or readings
    if len(readings) > 1:
        small, large = sorted(readings, key=lambda number: max(number, -number))
        raise Ambiguous(
            f"{cite(raw)} could be {digits_of(large)} or {digits_of(times(small, 1))}; "
            "write it without a thousands mark, or set a locale"
        )
    return readings[0]


def amount(field: Field, quantity: Quantity, decimal: str | None, raw: str) -> Number:
    """The quantity in the field's unit and currency."""
    unit = unit_of(field)
    if quantity.currency:
        if field.currency and not same_currency(quantity.currency, field.currency):
            raise Unreadable(f"{cite(raw)} is in {quantity.currency}; this field is in {field.currency}")
        if unit and field.type != "money" and not same_currency(quantity.currency, unit):
            raise Unreadable(f"{cite(raw)} is an amount of money; this field is in {unit}")
    if quantity.unit and field.type == "money":
        raise Unreadable(f"{cite(raw)} is in {quantity.unit}; this field is an amount of money")
    number = one_reading(quantity, decimal, raw, field.type == "integer")
    if not (unit and quantity.unit):
        return number
    converted = convert(number, quantity.unit, unit)
    if converted is None:
        raise Unreadable(f"{cite(raw)} is in {quantity.unit}, which gives no exact number of {unit}")
    return converted
