"""The numbers of a text. Each is read whole, or carries the reason why it is not read."""

from collections.abc import Iterator

from labeller.core.errors import Ambiguous, Unreadable
from labeller.core.languages import Language
from labeller.core.values.locales import decimal_of
from labeller.core.values.neighbours import doubt_beside, doubt_between, shares_scale
from labeller.core.values.number_grammar import NumberGrammar, grammar_of
from labeller.core.values.numerals import Number, digits_of, times
from labeller.core.values.quantity import UNREAD_SCALE, Quantity, QuantityReader
from labeller.core.values.spelling import STRIDE, cite, lazy
from labeller.core.values.units import TIME_UNITS

_WIDE = str.maketrans("０１２３４５６７８９，．－", "0123456789,.-")
_wide_number = lazy(r"－?[０-９]+(?:[，．][０-９]+)*")


def quantities(text: str, words: Language) -> Iterator[Quantity]:
    """Every number in `plain` text, in order. One that has a `doubt` has no value."""
    if not text.isascii() and any(digit in text for digit in "０１２３４５６７８９"):
        text = _wide_number().sub(lambda wide: wide[0].translate(_WIDE), text)
    grammar = grammar_of(words)
    reader = QuantityReader(text, grammar)
    last, done = None, 0
    for start in _starts(text, grammar):
        if start < done or not (quantity := reader.read(start, done)):
            continue
        quantity.doubt = quantity.doubt or doubt_beside(text, quantity, done, grammar)
        if last:
            if quantity.start - done < 16 and (doubt := doubt_between(text, last, quantity, grammar)):
                last.doubt, quantity.doubt = last.doubt or doubt, quantity.doubt or doubt
                last.unit = last.unit or quantity.unit  # So that a period which ends in it is in doubt too.
            elif quantity.scale > 1 and shares_scale(text, last, quantity, grammar):
                last.doubt = UNREAD_SCALE
            yield last
        last, done = quantity, quantity.end
    if last:
        yield last


def _starts(text: str, grammar: NumberGrammar) -> Iterator[int]:
    """A regex holds the GIL, so no call looks far ahead."""
    yield 0
    for at in range(0, len(text), STRIDE):
        found = grammar.opening.finditer(text, at, at + STRIDE + 100)
        yield from [sign.start(sign.lastindex or 0) for sign in found if sign.start() < at + STRIDE]


def whole_quantities(text: str, words: Language, raw: str) -> list[Quantity]:
    """Those of a typed or imported value, which is refused if any is in doubt."""
    found = list(quantities(text, words))
    for quantity in found:
        if quantity.doubt:
            raise Unreadable(f"{cite(raw)} {quantity.doubt}; write one number, in digits")
    return found


def possible_numbers(quantity: Quantity, decimal: str | None) -> tuple[Number, ...]:
    """The numbers that are left once the currency, the unit and the usual decimal mark have spoken."""
    if len(quantity.numbers) == 1:
        return quantity.numbers
    written = "." if "." in quantity.digits else ","
    as_groups = "," if written == "." else "."
    if quantity.unit in ("percent", "per mille"):
        decimal = written
    elif quantity.currency in ("$", "GBP", "INR", "JPY", "CNY", "¥") and written == ",":
        decimal = "."
    elif quantity.scale > 1:
        decimal = decimal or ("." if written == "." and _has_decimal_point(quantity) else None)
    elif quantity.currency in ("$", "GBP", "INR"):
        decimal = decimal or (None if quantity.digits.endswith("0") else ".")
    elif quantity.currency:
        # A price may have three decimals, but not to end in a zero.
        decimal = as_groups if quantity.digits.endswith("0") else decimal or as_groups
    elif quantity.language:
        usual = decimal_of(quantity.language)
        decimal = usual if usual == as_groups else decimal or usual
    return quantity.numbers if decimal is None else (quantity.numbers[decimal == ","],)


def _has_decimal_point(scaled: Quantity) -> bool:
    """True of "1.125 million". "1.500 millones" and "TEUR 1.500" may well group their thousands."""
    if scaled.currency in ("EUR", "CHF") and scaled.digits.endswith("0"):
        return False
    return scaled.language is not None and decimal_of(scaled.language) == "."


def are_one_period(text: str, found: list[Quantity], words: Language) -> bool:
    """Whether these are lengths of time in ever smaller units, with nothing but "and" between them."""
    ranks = [TIME_UNITS.index(quantity.unit) for quantity in found if quantity.unit in TIME_UNITS]
    return len(ranks) == len(found) and all(
        ranks[n - 1] < ranks[n]
        and text[found[n - 1].end : found[n].start].strip(" ,_\n") in ("", *words.ands)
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
