"""What integers, numbers, money and percentages share. A value is an int or a Decimal."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import cache, partial
from typing import Any

from labeller.core.errors import Unreadable
from labeller.core.field_types.base import Period, Places, Units
from labeller.core.field_types.mentioned import MentionedType
from labeller.core.languages import USUAL, Language, every_language
from labeller.core.scanning.mentions import Mention
from labeller.core.scanning.scans import Scans
from labeller.core.schema import Field, Value
from labeller.core.values.conventions import Conventions
from labeller.core.values.numerals import MAX_DIGITS, Number, digits_of, times
from labeller.core.values.quantities import are_one_period, one_number, whole_quantities
from labeller.core.values.quantity import Quantity
from labeller.core.values.spelling import any_of, cite, lazy, plain
from labeller.core.values.units import (
    DAYS_IN_A_MONTH,
    MONEY_SCALES,
    TIME_UNITS,
    convert,
    same_currency,
    unit_of,
)
from labeller.core.values.whole_values import read_in

_LIMIT = 10**MAX_DIGITS
_BESIDE_A_TERM = 0.5
_MONTHS_AND_DAYS = {"years": (12, 0), "months": (1, 0), "weeks": (0, 7), "days": (0, 1)}

_clean = lazy(r"-?[0-9]{1,30}(?:\.(?:[0-9]{1,2}|[0-9]{4,30}))?|-?[0-9](?:\.[0-9]{1,30})?[eE][-+]?[0-9]{1,3}")
_note_mark = lazy(r"(?<=\S)\[[0-9]{1,3}\]")
_space_groups = lazy(r"(?<![0-9.,])[0-9]{1,3}(?: [0-9]{3})+(?![0-9/])")


@cache
def _lead(words: Language) -> re.Pattern[str]:
    return re.compile(rf"\s*(?:{any_of([*words.about, '~', '+'])}\s*)?")


@cache
def _trail(words: Language) -> re.Pattern[str]:
    """What may follow an amount and leave it as it is. "Per month" does, and "per million" does not."""
    every = every_language()
    counted = any_of([*every.scales, *every.number_stems, *every.fractions])
    rate = rf"{any_of([*words.per, '/'])}(?:\s+|(?<=/))(?!{counted}\b)[^\W\d]+\.?"
    return re.compile(
        rf"(?:\s*(?:{rate}|{any_of([*words.rates, 'p.a.', 'p. a.', 'p.m.', 'p. m.'])})(?!\w)){{0,3}}\s*\.?"
    )


@cache
def _counted_things(words: Language) -> re.Pattern[str]:
    """As in "12 shares"."""
    every = every_language()
    changers = [*every.scales, *every.short_scales, *every.changers, *every.fractions, *MONEY_SCALES, "b"]
    unsure = any_of(
        [*changers, *words.ranges, *words.ands, *words.signs, *words.number_stems, *words.decimal_words]
    )
    word = rf"(?!{unsure}\b)[^\W\d]+"
    return re.compile(rf"\s+{word}(?: {word})?\.?")


class NumericType(MentionedType):
    holds = (int, Decimal)
    is_numeric = True

    example: str
    json_name = ""
    """What a prompt calls it, where that is not its name."""
    is_whole = False
    is_money = False
    least_decimals = 0
    rounding = Decimal(0)
    """How far an amount may have been rounded when it was turned into another unit."""

    def unit(self, field: Field) -> str | None:
        return unit_of(field.unit, field.name)

    def read(self, field: Field, raw: Any, conventions: Conventions) -> Number:
        if isinstance(raw, str):
            raw = self._from_text(field, raw, conventions)
        elif isinstance(raw, float):
            raw = Decimal(repr(raw))
        if isinstance(raw, bool) or not isinstance(raw, int | Decimal):
            raise self._not_a_number(raw)
        if isinstance(raw, Decimal):
            exponent = raw.as_tuple().exponent
            if not isinstance(exponent, int):
                raise self._not_a_number(raw)
            if exponent < -MAX_DIGITS or raw.adjusted() >= MAX_DIGITS:
                raise _too_long()
            return self._from_decimal(raw, exponent)
        if not -_LIMIT < raw < _LIMIT:
            raise _too_long()
        return raw

    def json_schema(self, field: Field) -> dict[str, Any]:
        return {"type": "integer" if self.is_whole else "number"}

    def _from_decimal(self, number: Decimal, exponent: int) -> Number:
        return int(number) if exponent >= 0 else number

    def _not_a_number(self, raw: Any) -> Unreadable:
        return Unreadable(f"{cite(raw)} is not a number; write one such as {self.example}")

    def _from_text(self, field: Field, raw: str, conventions: Conventions) -> Number:
        if _clean().fullmatch(raw):
            return Decimal(raw)
        if len(raw) > 300:
            raise self._not_a_number(raw)
        return read_in(conventions.languages, raw, partial(self._from_words, field, raw, conventions.decimal))

    def _from_words(self, field: Field, raw: str, decimal: str | None, words: Language) -> Number:
        text = _note_mark().sub("", " ".join(plain(raw).split()))
        text = _space_groups().sub(lambda groups: groups[0].replace(" ", "'"), text)
        sign, _, rest = text.partition(" ")
        is_negative = sign in words.negatives
        text = rest if is_negative else text
        # Accountants put a negative amount in brackets.
        bracketed = self.is_money and text.startswith("(") and text.endswith(")")
        text = text[1:-1] if bracketed else text
        found = whole_quantities(text, words, raw)
        if not found or not _lead(words).fullmatch(text, 0, found[0].start):
            raise self._not_a_number(raw)
        if len(found) > 1 and not is_negative:
            return self._sum_of_time(field, raw, text, found, decimal, words)
        quantity = found[0]
        if not _trail(words).fullmatch(text, quantity.end):
            unit = self.unit(field)
            rest = text[quantity.end :].strip(" .")
            is_own = unit is not None and rest.removesuffix("s") == unit.removesuffix("s")
            # A second try in another language would take the words of the first for things.
            is_free = (
                unit is None
                and not self.is_money
                and USUAL[0] in words.codes
                and _counted_things(words).fullmatch(text, quantity.end)
            )
            if not (is_own or is_free):
                wanted = f"in {unit}" if unit else "alone"
                raise Unreadable(f"{cite(raw)} has {cite(rest)} after its number; write the number {wanted}")
        number = self._amount(field, quantity, decimal, raw)
        return times(number, -1) if (bracketed or is_negative) and number > 0 else number

    def _sum_of_time(
        self, field: Field, raw: str, text: str, found: list[Quantity], decimal: str | None, words: Language
    ) -> Number:
        """Several numbers are one value only as in "2 years and 6 months"."""
        if (
            self.unit(field) in TIME_UNITS
            and are_one_period(text, found, words)
            and _trail(words).fullmatch(text, found[-1].end)
        ):
            return sum(self._amount(field, quantity, decimal, raw) for quantity in found)
        raise Unreadable(f"{cite(raw)} holds {len(found)} numbers; write one")

    def _amount(self, field: Field, quantity: Quantity, decimal: str | None, raw: str) -> Number:
        """The quantity in the field's unit and currency."""
        unit = self.unit(field)
        if quantity.currency:
            if field.currency and not same_currency(quantity.currency, field.currency):
                raise Unreadable(f"{cite(raw)} is in {quantity.currency}; this field is in {field.currency}")
            if unit and not self.is_money and not same_currency(quantity.currency, unit):
                raise Unreadable(f"{cite(raw)} is an amount of money; this field is in {unit}")
        if quantity.unit and self.is_money:
            raise Unreadable(f"{cite(raw)} is in {quantity.unit}; this field is an amount of money")
        if quantity.is_fraction and unit == "percent" and not quantity.unit:
            raise Unreadable(f"{cite(raw)} could be a share of the whole or of one per cent; write it with %")
        number = one_number(quantity, decimal, raw, self.is_whole)
        if not (unit and quantity.unit):
            return number
        converted = convert(number, quantity.unit, unit)
        if converted is None:
            raise Unreadable(f"{cite(raw)} is in {quantity.unit}, which gives no exact number of {unit}")
        return converted

    def show(self, field: Field, value: Value) -> str:
        whole, _, fraction = format(Decimal(value), ",f").partition(".")
        fraction = fraction.rstrip("0").ljust(self.least_decimals, "0")
        return f"{whole}.{fraction}" if fraction else whole

    def editable(self, field: Field, value: Value, conventions: Conventions) -> str:
        whole, point, fraction = digits_of(value).partition(".")
        if len(fraction) == 3 and conventions.decimal is None:
            fraction += "0"  # Three digits could be a group of thousands.
        return whole + (point and (conventions.decimal or ".")) + fraction

    def mismatch(self, field: Field, gold: Value, given: Value, units: Units, mutual: bool) -> str | None:
        tolerance = field.match.tolerance

        def close(one: Decimal, other: Decimal) -> bool:
            return abs(one - other) <= tolerance * (max(abs(one), abs(other)) if mutual else abs(one))

        if close(gold, given):
            return None
        ours, theirs = (field.match.factors.get(unit) if isinstance(unit, str) else None for unit in units)
        converted = ""
        if ours and theirs and ours != theirs:
            gold, given, converted = (
                gold * ours,
                given * theirs,
                f" once {units[1]} is turned into {units[0]}",
            )
            rounded = abs(gold - given) <= self.rounding * (ours + theirs)
            if rounded or close(gold, given):
                return None
        if not gold:
            return "the gold is zero"
        allowed = f", and {(tolerance * 100).normalize():f}% is allowed" if tolerance else ""
        off = Decimal(abs(given - gold)) * 100 / abs(gold)
        size = f"{off:,.1f}%" if off >= Decimal("0.1") else "less than 0.1%"
        return f"{size} {'above' if given > gold else 'below'} the gold{converted}{allowed}"

    def match_words(self, field: Field) -> str:
        match = field.match
        near = f"within {(match.tolerance * 100).normalize():f}% of gold" if match.tolerance else "equal"
        return f"{near}, or equivalent by {match.unit_field}" if match.unit_field else near

    def period(self, field: Field, value: Value) -> Period | None:
        unit = self.unit(field) or "months"
        if (size := _MONTHS_AND_DAYS.get(unit.removeprefix("business "))) is None:
            return None
        months = int(value * size[0])
        days = round(value * size[1] + (value * size[0] - months) * DAYS_IN_A_MONTH)
        return Period(months, days, unit == "business days")

    def mentions(self, scans: Scans, field: Field, wanted: Number | None = None) -> Iterator[Mention]:
        return scans.mentions.amounts(self.unit(field), field.currency, self.is_money, wanted)

    def places_in_row(self, scans: Scans, field: Field, value: Value) -> Places:
        equal = [found for found in self.mentions(scans, field, value) if found.value == value]
        return [each[:2] for each in equal if not each.is_bare], [each[:2] for each in equal if each.is_bare]

    def places(self, scans: Scans, field: Field, value: Value) -> Places:
        sure, bare = self.places_in_row(scans, field, value)
        if bare and -1000 < value < 1000:
            # Small numbers are everywhere, so one without its unit counts only beside a search term.
            score = scans.nearness(field).score
            bare = [place for place in bare if score(*place) >= _BESIDE_A_TERM]
        return sure, bare

    def advice(self, field: Field) -> str:
        return f"Give the number in {field.unit}." if field.unit else ""

    def json_words(self, field: Field) -> str:
        words, unit = self.json_name or self.name, field.unit or field.currency
        return f"{words}, in {unit}" if unit else words


def _too_long() -> Unreadable:
    return Unreadable(f"the number has more than {MAX_DIGITS} digits before or after its point")
