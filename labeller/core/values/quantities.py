"""A number in text, with the sign, scale, currency and unit that stand beside it."""

import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import chain

from msgspec import Struct

from labeller.core.errors import Ambiguous
from labeller.core.values.numerals import (
    FIRST_WORD,
    IN_DIGITS,
    IN_WORDS,
    SCALES,
    Number,
    digits_of,
    from_digits,
    from_words,
    times,
)
from labeller.core.values.spelling import any_of, cite, lazy, matches
from labeller.core.values.units import (
    CURRENCY,
    CURRENCY_SPELLINGS,
    TIME_UNITS,
    UNIT,
    currency_named,
    same_currency,
    unit_named,
)


class Quantity(Struct, gc=False):
    start: int
    end: int
    numbers: tuple[Number, ...]
    """One number, or two: with a decimal point and with a decimal comma."""
    digits: str = ""
    """As written. Empty for a number in words alone."""
    currency: str | None = None
    unit: str | None = None
    decimal: str | None = None
    """The decimal mark that the language of the unit suggests."""
    scaled: bool = False


_SHORT_SCALES = {
    **dict.fromkeys(("k", "tsd", "tsd."), 10**3),
    **dict.fromkeys(("mio", "mio.", "mn"), 10**6),
    **dict.fromkeys(("bn", "mrd", "mrd."), 10**9),
    **dict.fromkeys(("lakh", "lakhs"), 10**5),
    **dict.fromkeys(("crore", "crores"), 10**7),
}
_SCALES = {**SCALES, **_SHORT_SCALES, "m": 10**6, "mm": 10**6}
_END = r"(?:(?<![^\W\d])|(?![^\W\d]))"
_GAP = r"\s{0,6}"
_QUALIFIER = (
    "(?:full|whole|complete|calendar|consecutive|successive|additional|further|lease|contract|rentable|"
    "usable|useable|leasable|gross|net|total|contiguous|vacation|paid|weitere[ns]?|volle[ns]?)"
)

_number = lazy(rf"(?<!\w)(?P<words>{IN_WORDS})(?:\b|(?=jährig|monatig|wöchig|tägig))|(?P<digits>{IN_DIGITS})")
# Opening with a set of characters lets the search skip over letters, which `_number` would try one by one.
_sign_of_number = lazy(rf"[\W0-9](?:(?<=[0-9])[0-9]*|(?={FIRST_WORD}))")
_before = lazy(rf"(?:(?<![\w)%.])(-))?(?:(?<![^\W\d])({CURRENCY}){_GAP}(-)?)?(?:(?<![\w.)])(\.))?\Z")
_after = lazy(
    rf"(?:[.,]--?(?![0-9])|\sand\s(?P<cents>[0-9]{{2}}|no|xx)/100(?:ths)?|(?P<half>\sand\s(?:a|one)[\s-]half|\s?½|\s1/2))?"
    rf"(?:{_GAP}(?P<scale>{any_of(_SCALES)})(?![\w²]))?"
    rf"(?:{_GAP}\({_GAP}(?P<echo>[0-9][0-9.,]{{0,20}}|[^\W\d][^()0-9]{{2,60}}?){_GAP}(?P<sign>%)?\))?"
    rf"(?:{_GAP}(?P<currency>{CURRENCY}){_END}(?!\s?[0-9]+[.,][0-9]|(?<=[$£]){_GAP}[0-9])"
    rf"|[\s_-]{{0,6}}(?:{_QUALIFIER},?\s{{1,3}}){{0,3}}(?P<unit>{UNIT}){_END})?"
)
_opening = lazy(rf"{_GAP}\((?:{CURRENCY}{_GAP})?")


def quantities(text: str) -> Iterator[Quantity]:
    """Every number in `plain` text, in order."""
    done = 0
    for found in _numbers(text):
        if found.start() >= done and (quantity := _quantity(text, found, done)):
            if not quantity.digits:
                _join_repeat(text, quantity)
            yield quantity
            done = quantity.end


def _numbers(text: str) -> Iterator[re.Match[str]]:
    number, done = _number(), 0
    starts = (sign.start() + (not "0" <= sign[0][0] <= "9") for sign in matches(_sign_of_number(), text))
    for start in chain([0], starts):
        if start >= done and (found := number.match(text, start)):
            yield found
            done = found.end()


def _digit_values(digits: str) -> tuple[Number, ...]:
    if digits.isdigit() and len(digits) < 30:
        return (int(digits),)
    both = (from_digits(digits, "."), from_digits(digits, ","))
    return tuple(dict.fromkeys(number for number in both if number is not None))


def _quantity(text: str, found: re.Match[str], floor: int) -> Quantity | None:
    start, digits = found.start(), found["digits"] or ""
    currency = None
    negative = False
    if digits:
        lead = text[max(floor, start - 12) : start]
        if lead.endswith(("-", ".")) or lead.rstrip().endswith(CURRENCY_SPELLINGS):
            before = _before().search(text, max(floor, start - 12), start)
            assert before  # Every part of it is optional.
            start, negative = before.start(), bool(before[1] or before[3])
            currency = before[2] and currency_named(before[2])
            digits = "0." + digits if before[4] else digits
        numbers = _digit_values(digits)
    else:
        in_words = from_words(found["words"])
        numbers = () if in_words is None else (in_words,)
    after = _after().match(text, found.end())
    if not numbers or not after:
        return None
    quantity = Quantity(start, after.end(), numbers, digits, currency)
    if after.end() > found.end():
        _read_after(quantity, after)
    if negative:
        quantity.numbers = tuple(times(number, -1) for number in quantity.numbers)
    return quantity


def _read_after(quantity: Quantity, after: re.Match[str]) -> None:
    if after["half"] or (after["cents"] or "").isdigit():
        part = Decimal("0.5") if after["half"] else Decimal(f"0.{after['cents']}")
        quantity.numbers = tuple(number + part for number in quantity.numbers)
    if scale := after["scale"]:
        # A lone m is a million only in an amount of money.
        if scale in ("m", "mm") and not (quantity.currency or after["currency"]):
            quantity.end = after.start()
            return
        quantity.numbers = tuple(times(number, _SCALES[scale]) for number in quantity.numbers)
        quantity.scaled = True
    if echo := after["echo"]:
        spelt = _number().fullmatch(echo)
        repeated = _digit_values(echo) if echo[0].isdigit() else (spelt and from_words(echo),)
        agreed = tuple(number for number in quantity.numbers if number in repeated)
        if not agreed:
            quantity.end = max(after.start(), *(after.end(part) for part in ("scale", "half")))
            return
        quantity.numbers = agreed
        quantity.digits = quantity.digits or (echo if echo[0].isdigit() else "")
    if after["currency"]:
        currency = currency_named(after["currency"])
        if quantity.currency and not same_currency(quantity.currency, currency):
            quantity.end = after.start("currency")
        elif quantity.currency in (None, "$"):
            quantity.currency = currency
    elif (unit := after["unit"] or after["sign"]) and quantity.currency:
        quantity.end = max(after.start(), after.end("scale"))  # "$12 sq. ft." is a price, not an area.
    elif unit:
        quantity.unit, quantity.decimal = unit_named(unit) or (None, None)


def _join_repeat(text: str, quantity: Quantity) -> None:
    """Make one of "ten percent (10%)" or "Five Dollars ($5.00)"."""
    opening = _opening().match(text, quantity.end)
    found = opening and _number().match(text, opening.end())
    repeat = found and _quantity(text, found, quantity.end)
    if repeat and quantity.numbers[0] in repeat.numbers and text.startswith(")", repeat.end):
        quantity.numbers = tuple(number for number in repeat.numbers if number == quantity.numbers[0])
        quantity.end, quantity.digits = repeat.end + 1, repeat.digits
        quantity.currency = quantity.currency or repeat.currency
        quantity.unit = quantity.unit or repeat.unit


def possible_numbers(quantity: Quantity, decimal: str | None) -> tuple[Number, ...]:
    """The numbers that are left once the currency, the unit and the usual decimal mark have spoken."""
    if len(quantity.numbers) == 1:
        return quantity.numbers
    written = "." if "." in quantity.digits else ","
    as_groups = "," if written == "." else "."
    if quantity.unit == "percent":
        decimal = written
    elif quantity.currency in ("$", "GBP", "INR") and written == ",":
        decimal = "."
    elif quantity.scaled:
        decimal = decimal or ("." if written == "." else None)
    elif quantity.currency in ("$", "GBP", "INR"):
        decimal = decimal or (None if quantity.digits.endswith("0") else ".")
    elif quantity.currency:
        # A price may have three decimals, but not to end in a zero.
        decimal = as_groups if quantity.digits.endswith("0") else decimal or as_groups
    elif quantity.decimal == as_groups:
        decimal = as_groups
    else:
        decimal = decimal or quantity.decimal
    return quantity.numbers if decimal is None else (quantity.numbers[decimal == ","],)


def are_one_period(text: str, found: list[Quantity]) -> bool:
    """Whether these are lengths of time in ever smaller units, with nothing but "and" between them."""
    ranks = [TIME_UNITS.index(quantity.unit) for quantity in found if quantity.unit in TIME_UNITS]
    return len(ranks) == len(found) and all(
        ranks[n - 1] < ranks[n]
        and text[found[n - 1].end : found[n].start].strip(" ,_\n") in ("", "and", "und")
        for n in range(1, len(found))
    )


def one_number(quantity: Quantity, decimal: str | None, raw: str, whole: bool = False) -> Number:
    numbers = possible_numbers(quantity, decimal)
    if whole and len(numbers) > 1:
        numbers = tuple(number for number in numbers if number == int(number)) or numbers
    if len(numbers) > 1:
        small, large = sorted(numbers, key=lambda number: max(number, -number))
        raise Ambiguous(
            f"{cite(raw)} could be {digits_of(large)} or {digits_of(times(small, 1))}; "
            "write it without a thousands mark, or set a locale"
        )
    return numbers[0]
