"""One number, with the sign, fraction, scale, currency and unit that belong to it."""

import re
import unicodedata
from decimal import Decimal
from fractions import Fraction
from math import gcd

from msgspec import Struct

from labeller.core.languages import table
from labeller.core.values.locales import decimal_of
from labeller.core.values.number_grammar import NumberGrammar, is_unspaced
from labeller.core.values.numerals import Number, exactly, from_digits, from_words, times
from labeller.core.values.spelling import lazy
from labeller.core.values.units import MONEY_SCALES, currency_named, same_currency, unit_named

NOT_ONE_NUMBER = "is not one number"
INEXACT = "has a fraction that no decimal equals"
DISAGREES = "says one thing in words and another in digits"
UNSURE_FRACTION = "has what may or may not be a fraction"
UNREAD_SCALE = "has a word beside its number that changes it"

_HALF = Fraction(1, 2)
_DENOMINATORS = (2, 3, 4, 5, 6, 8, 10, 12, 16, 32, 64, 100, 1000)
_bracket = lazy(r"\s{0,6}\(\s{0,6}([^()]{1,160}?)\s{0,6}\)")
_slash = lazy(r"([0-9]+) ?[/⁄] ?([0-9]+)")
_figure_before = lazy(r"[0-9] (?:- )?\Z")
_figure_after = lazy(r" (?:- )?[0-9]")
_usual_digits = lazy(r"([1-9][0-9]{0,2}(?:,[0-9]{3}){2,6})|[0-9]{1,20}\.[0-9]{1,2}")
_closing = lazy(r" ?\)")


class Quantity(Struct, gc=False):
    start: int
    end: int
    numbers: tuple[Number, ...]
    """One number, or two: with a decimal point and with a decimal comma."""
    digits: str = ""
    """As written. Empty for a number in words alone."""
    currency: str | None = None
    unit: str | None = None
    language: str | None = None
    """That of the unit or the scale, which suggests a decimal mark."""
    scale: int = 1
    is_fraction: bool = False
    """It has no whole part, so that without a unit it may be a share of anything."""
    doubt: str | None = None
    """Why it is not read, to follow the text in a message."""
    inexact: Fraction | None = None
    """Its value while that has no decimal, which a scale or a repeat in digits may still give it."""


def is_among_figures(text: str, start: int, end: int) -> bool:
    """Whether the stretch is in a row of figures, where spaces part columns and a dash is nothing."""
    return bool(_figure_before().search(text, max(0, start - 4), start) or _figure_after().match(text, end))


def _digit_values(digits: str) -> tuple[Number, ...]:
    if digits.isdigit() and len(digits) < 30:
        return (int(digits),)
    if usual := _usual_digits().fullmatch(digits):
        return (int(digits.replace(",", "")),) if usual[1] else (Decimal(digits),)
    with_point, with_comma = from_digits(digits, "."), from_digits(digits, ",")
    if with_point is None or with_comma is None or with_point == with_comma:
        either = with_comma if with_point is None else with_point
        return () if either is None else (either,)
    return with_point, with_comma


def _language_of_scale(word: str, codes: tuple[str, ...]) -> str:
    having = (code for code in codes if word in table(code).scales or word in table(code).short_scales)
    return next(having, "en")


def _slashed(written: str) -> Fraction | None:
    """None for "24/7", "50/50" and "30/60", which are no fractions."""
    found = _slash().match(unicodedata.normalize("NFKC", written))
    assert found
    above, below = int(found[1]), int(found[2])
    if above >= below or (len(written) > 1 and below not in _DENOMINATORS):
        return None
    return Fraction(above, below) if below % 100 == 0 or (gcd(above, below) == 1 and above) else None


def _compute(quantity: Quantity, factor: Fraction | int = 1, added: Fraction | int = 0) -> None:
    values = [Fraction(number) * factor + added for number in quantity.numbers]
    if quantity.inexact:
        values = [quantity.inexact * factor + added]
    quantity.numbers = tuple(number for number in map(exactly, values) if number is not None)
    quantity.inexact = values[0] if values and not quantity.numbers else None


class QuantityReader:
    """Reads from left to right. Each step takes what it recognises and moves the quantity's end."""

    def __init__(self, text: str, grammar: NumberGrammar) -> None:
        self._text, self._grammar, self._words = text, grammar, grammar.words

    def read(self, start: int, floor: int) -> Quantity | None:
        """The quantity whose number starts here. Its currency and sign may start as early as `floor`."""
        text, grammar = self._text, self._grammar
        found = grammar.number.match(text, start)
        if not found:
            return None
        digits, end = found["digits"], found.end()
        quantity = Quantity(start, end, (), digits or found["slashed"] or "")
        before = self._take_before(quantity, floor) if quantity.digits else None
        if digits and not before and " " not in digits and grammar.ending_mark.match(text, end):
            quantity.numbers = _digit_values(digits)
            quantity.doubt = None if quantity.numbers else NOT_ONE_NUMBER
            return quantity
        self._take_number(quantity, found)
        if not quantity.is_fraction and (part := grammar.part.match(text, quantity.end)):
            self._take_part(quantity, part)
        if quantity.is_fraction:
            self._take_whole_of_fraction(quantity)
        if before and (scaled := grammar.scaled_currencies.get(before["currency"])):
            self._scale(quantity, scaled[1])
        is_bracketed = before and (before["sign"] or "").startswith("(")
        closing = is_bracketed and _closing().match(text, quantity.end)
        if closing:
            quantity.end = closing.end()
        self._take_after(quantity)
        if found["half"] and not (quantity.unit or quantity.scale > 1 or quantity.digits):
            return None
        if found["spaced"] and not self._is_grouped(quantity):
            if not (quantity.unit or quantity.currency) and is_among_figures(text, start, found.end()):
                first = quantity.digits.partition(" ")[0]
                return Quantity(start, start + len(first), (int(first),), first)
            quantity.doubt = NOT_ONE_NUMBER
        if before and (before["minus"] or closing or (before["sign"] and not is_bracketed)):
            quantity.numbers = tuple(times(number, -1) for number in quantity.numbers)
        if not quantity.numbers:
            quantity.doubt = quantity.doubt or (INEXACT if quantity.inexact else NOT_ONE_NUMBER)
        return quantity

    def _take_before(self, quantity: Quantity, floor: int) -> re.Match[str] | None:
        grammar, low = self._grammar, quantity.start - 14 if quantity.start - 14 > floor else floor
        lead = self._text[low : quantity.start]
        if lead[-1:] not in ("-", ".", "▲", "△"):
            lead = lead.rstrip(" \t\n(-")
            if not (lead and lead.endswith(grammar.currencies_by_end.get(lead[-1], ()))):
                return None
        before = grammar.before.search(self._text, low, quantity.start)
        assert before  # Every part of it is optional.
        if not before[0] or before["sign"] == "- " or (before["sign"] and "\n" in before[0]):
            return None  # "In euros - 500", or "$ -" for nothing in the column before.
        quantity.start = before.start()
        if before["currency"]:
            quantity.currency = self._currency(before["currency"])
        if before["point"]:
            quantity.digits = "0." + quantity.digits
        return before

    def _currency(self, spelling: str) -> str:
        scaled = self._grammar.scaled_currencies.get(spelling)
        return scaled[0] if scaled else currency_named(" ".join(spelling.split()), self._words)

    def _take_number(self, quantity: Quantity, found: re.Match[str]) -> None:
        if found["digits"]:
            quantity.numbers = _digit_values(quantity.digits)
        elif found["words"]:
            number = from_words(found["words"], self._words)
            quantity.numbers = () if number is None else (number,)
            last = found["words"].rsplit(None, 1)[-1]
            # What "and a half" is half of. The words have been multiplied already.
            quantity.scale = self._words.scales.get(last, 1)
        elif found["article"]:
            quantity.numbers = (1,)
        elif found["three_halves"]:
            quantity.numbers = (Decimal("1.5"),)
        elif part := _HALF if found["half"] else _slashed(found["slashed"]):
            quantity.numbers, quantity.is_fraction = (0,), True
            _compute(quantity, added=part)
            if quantity.currency and len(quantity.digits) > 1:
                quantity.doubt = UNSURE_FRACTION  # "$3/4 weeks" is a price.

    def _fraction(self, found: re.Match[str]) -> Fraction | None:
        if found["half"]:
            return _HALF
        if found["slashed"]:
            return _slashed(found["slashed"])
        above = from_words(found["above"], self._words) if found["above"] else 1
        below = self._words.fractions[found["below"]]
        return Fraction(above, below) if above and above < below else None

    def _take_part(self, quantity: Quantity, part: re.Match[str]) -> None:
        if part["alone"] is not None:
            self._take_denominator(quantity, part)
            return
        if part["decimals"]:
            digits = [from_words(word, self._words) for word in part["decimals"].replace("-", " ").split()]
            are_digits = all(digit is not None and digit < 10 for digit in digits)
            added = Fraction("0." + "".join(map(str, digits))) if are_digits else None
        elif part["half"] or part["slashed"] or part["below"]:
            added = self._fraction(part)
        else:
            quantity.end = part.end()
            return
        if any(number != int(number) for number in quantity.numbers[:1]) and not quantity.numbers[1:]:
            return  # A clause's number, and then a fraction.
        is_cents = (part["slashed"] or "").rstrip("ths").endswith("/100")
        following = "".join(self._text[part.end() : part.end() + 8].split()[:1])
        is_of_another = not (is_cents or part["decimals"]) and following in self._words.part_links
        if quantity.currency and (part["half"] or part["below"]):
            if is_of_another:
                return  # "$1,000 and one-half of the costs".
            is_of_another = not self._grammar.scale.match(self._text, part.end())
        quantity.end = part.end()
        if added is None or is_of_another:
            quantity.doubt = UNSURE_FRACTION
            return
        _compute(quantity, added=added if is_cents else added * quantity.scale)
        if is_cents and len(quantity.numbers) == 1 and quantity.numbers[0] != int(quantity.numbers[0]):
            quantity.numbers = (quantity.numbers[0] + Decimal("0.00"),)

    def _take_denominator(self, quantity: Quantity, part: re.Match[str]) -> None:
        """In words, "three-quarters" is a fraction, "four quarters" a count, and "twenty-fifth" neither."""
        below, joint = self._words.fractions[part["below"]], part["alone"]
        if quantity.currency or len(quantity.numbers) != 1 or joint in ("\t", "\n"):
            return
        if quantity.numbers[0] >= below or quantity.digits:
            is_ordinal = joint == "-" and not quantity.digits
            is_share = quantity.numbers[0] < below and self._grammar.part_link.match(self._text, part.end())
            if is_ordinal or is_share:
                quantity.end, quantity.doubt = part.end(), UNSURE_FRACTION
            return
        quantity.end, quantity.is_fraction = part.end(), True
        _compute(quantity, Fraction(1, below))
        if joint == " " and below > 2 and not self._grammar.part_link.match(self._text, part.end()):
            quantity.doubt = UNSURE_FRACTION  # "One third party", "three quarters".

    def _take_whole_of_fraction(self, quantity: Quantity) -> None:
        self._take_repeat(quantity)
        if quantity.unit or not (link := self._grammar.part_link.match(self._text, quantity.end)):
            return
        quantity.end = link.end()
        spelt = link[0].replace("(1)", "").replace("-", " ").split()
        if spelt and from_words(spelt[-1], self._words) not in (None, 1):
            quantity.doubt = UNSURE_FRACTION

    def _take_after(self, quantity: Quantity) -> None:
        self._take_scale(quantity)
        if self._take_repeat(quantity) and quantity.scale == 1:
            self._take_scale(quantity)
        if self._take_measure(quantity):
            if quantity.currency:
                self._take_cents(quantity)
            else:
                self._take_added(quantity)
            self._take_repeat(quantity)

    def _scale(self, quantity: Quantity, scale: int) -> None:
        quantity.scale *= scale
        _compute(quantity, scale)

    def _take_scale(self, quantity: Quantity) -> None:
        text, grammar = self._text, self._grammar
        found = grammar.scale.match(text, quantity.end)
        if not found:
            return
        word = " ".join(found[1].split())
        if word in self._words.currency_scales:
            currency, scale = self._words.currency_scales[word]
            if quantity.currency != currency:
                return
        else:
            scale = grammar.scales[word]
        if word in MONEY_SCALES and not quantity.currency:
            measure = grammar.measure.match(text, found.end())
            if not (measure and measure["currency"]):
                return
        if quantity.scale > 1:
            quantity.doubt = UNREAD_SCALE
        quantity.end = found.end()
        quantity.language = _language_of_scale(word, self._words.codes)
        self._scale(quantity, scale)
        if is_unspaced(word):
            self._take_lower_places(quantity, scale)
        self._take_added(quantity)

    def _take_lower_places(self, quantity: Quantity, scale: int) -> None:
        """In 1億2千500万3000, a larger scale multiplies all that follows the last one larger still."""
        text, grammar = self._text, self._grammar
        # These languages write a decimal point, and that reading comes first.
        places = [(Fraction(number), scale) for number in quantity.numbers[:1]]
        if not places:
            return
        while len(places) < 12:
            number = grammar.number.match(text, quantity.end)
            digits = number["digits"] if number else None
            end = number.end() if number and digits else quantity.end
            found = grammar.scale.match(text, end)
            size = grammar.scales.get(found[1], 1) if found and found.start(1) == end else 1
            if not digits and size == 1:
                break
            value = from_digits(digits, ".") if digits else 0
            total = Fraction(value or 0)
            while places and places[-1][1] < size:
                total += places.pop()[0]
            quantity.end = found.end() if found and size > 1 else end
            # 1万5 may be short for 1万5千.
            is_short = size == 1 and len(digits or "") == 1 and places[-1][1] > 10
            if value is None or is_short or not total or (places and total * size >= places[-1][1]):
                quantity.doubt = NOT_ONE_NUMBER
                return
            places.append((total * size, size))
            if size == 1:
                break
        quantity.numbers = (0,)
        _compute(quantity, added=sum(value for value, _ in places))

    def _take_measure(self, quantity: Quantity) -> bool:
        found = self._grammar.measure.match(self._text, quantity.end)
        if not found:
            return False
        if found["unit"]:
            if quantity.currency:
                return False  # "$12 sq. ft." is a price, not an area.
            quantity.unit, quantity.language = unit_named(found["unit"], self._words) or (None, None)
        else:
            currency = self._currency(found["currency"])
            is_next_cell = (
                "\t" in found[0] and self._text[found.end() : found.end() + 2].strip()[:1].isdigit()
            )
            is_next_cell = is_next_cell or bool(quantity.currency and found["currency"] in "$£€¥")
            if is_next_cell or (quantity.currency and not same_currency(quantity.currency, currency)):
                return False
            if quantity.currency in (None, "$"):
                quantity.currency = currency
            if scaled := self._grammar.scaled_currencies.get(found["currency"]):
                self._scale(quantity, scaled[1])
        quantity.end = found.end()
        return True

    def _take_added(self, quantity: Quantity) -> None:
        """The half of "a year and a half" and "two million and a half"."""
        found = self._grammar.added.match(self._text, quantity.end)
        if not found:
            return
        added = self._fraction(found)
        is_a_third = self._words.fractions.get(found["below"]) == 3 and not found["above"]
        if is_a_third and self._text[found.end() : found.end() + 2].strip(" -")[:1].isalpha():
            return  # "And a third party".
        quantity.end = found.end()
        if added is None or found["object"] is not None or (quantity.unit and quantity.scale > 1):
            quantity.doubt = UNSURE_FRACTION
        else:
            _compute(quantity, added=added * quantity.scale)

    def _take_cents(self, quantity: Quantity) -> None:
        """The end of "ten dollars and fifty cents" and "ten dollars and 50/100"."""
        text, grammar = self._text, self._grammar
        part = grammar.part.match(text, quantity.end)
        if part and part[0].rstrip("ths").endswith("/100"):
            self._take_part(quantity, part)
            return
        gap = grammar.cents.match(text, quantity.end)
        number = gap and (gap if gap["none"] else grammar.number.match(text, gap.end()))
        measure = number and grammar.measure.match(text, number.end())
        if not (gap and number and measure and measure["unit"]):
            return
        cents = Quantity(number.start(), number.end(), (0,))
        if not gap["none"]:
            cents.digits = number["digits"] or ""
            self._take_number(cents, number)
        if self._take_measure(cents) and cents.unit == "cents":
            quantity.end = cents.end
            if len(cents.numbers) == 1 and cents.numbers[0] < 100:
                _compute(quantity, added=Fraction(cents.numbers[0]) / 100)
            else:
                quantity.doubt = NOT_ONE_NUMBER

    def _take_repeat(self, quantity: Quantity) -> bool:
        """Make one of "ten (10)", "ten percent (10%)" or "$5.00 (five dollars)"."""
        bracket = _bracket().match(self._text, quantity.end)
        repeat = bracket and (quantity.numbers or quantity.inexact) and self._alone_in(bracket[1])
        if not (bracket and repeat) or not _are_of_one_kind(quantity, repeat):
            return False
        if quantity.digits and repeat.digits and (quantity.unit or quantity.currency or repeat.currency):
            return False
        agreed = tuple(number for number in repeat.numbers if _agrees(quantity, number))
        if not agreed and not (quantity.inexact and quantity.inexact == repeat.inexact):
            if not self._contradicts(quantity, repeat, bracket.end()):
                return False
            quantity.doubt = DISAGREES
        elif agreed:
            quantity.numbers, quantity.inexact = agreed, None
        quantity.end, quantity.digits = bracket.end(), quantity.digits or repeat.digits
        quantity.unit = quantity.unit or repeat.unit
        if quantity.currency in (None, "$"):
            quantity.currency = repeat.currency or quantity.currency
        return True

    def _alone_in(self, text: str) -> Quantity | None:
        """The quantity that is all of a bracket."""
        start = next((at for at, letter in enumerate(text[:10]) if letter.isdigit()), 0)
        reader = QuantityReader(text, self._grammar)
        found = reader.read(0, 0) or (reader.read(start, 0) if start else None)
        return found if found and not found.start and found.end == len(text) else None

    def _contradicts(self, quantity: Quantity, repeat: Quantity, end: int) -> bool:
        """Whether the bracket can only be meant as a repeat. That of "Year Two ($5,000)" is not."""
        if bool(quantity.digits) == bool(repeat.digits) or not (repeat.numbers or repeat.inexact):
            return False
        is_measured = bool(repeat.unit or repeat.currency)
        if quantity.is_fraction and not quantity.unit and repeat.unit:
            return False  # "One-half (50%)".
        if quantity.unit or quantity.currency:
            return is_measured or not repeat.digits
        is_large = any(number >= 100 for number in quantity.numbers)
        return not is_measured or is_large or bool(self._grammar.measure.match(self._text, end))

    def _is_grouped(self, quantity: Quantity) -> bool:
        """Whether spaces group the digits of one number, rather than part two."""
        if "," in quantity.digits or " 0" in quantity.digits or quantity.currency in ("EUR", "CHF"):
            return True
        groups_by_space = any(decimal_of(code) == "," for code in self._words.codes)
        return groups_by_space and bool(quantity.unit or quantity.currency not in (None, "$", "GBP"))


def _are_of_one_kind(one: Quantity, other: Quantity) -> bool:
    if one.currency and other.currency:
        return same_currency(one.currency, other.currency)
    measures = (one.unit or one.currency, other.unit or other.currency)
    return None in measures or measures[0] == measures[1]


def _agrees(quantity: Quantity, number: Number) -> bool:
    """Digits may round a fraction that has no decimal."""
    if not quantity.inexact:
        return number in quantity.numbers
    places = -int(Decimal(number).as_tuple().exponent)
    return places > 0 and abs(quantity.inexact - Fraction(number)) < Fraction(1, 10**places)
