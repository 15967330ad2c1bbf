"""Numbers in digits and in words."""

import re
from decimal import Context, Decimal
from fractions import Fraction
from functools import cache, lru_cache

from labeller.core.languages import Language, table
from labeller.core.values.spelling import any_of, lazy

Number = int | Decimal
MAX_DIGITS = 30
EXACT = Context(prec=200)

_grouped = lazy(r"[1-9][0-9]{0,2}(?:(?:_[0-9]{3})+|(?:_[0-9]{2})+_[0-9]{3})")


@lru_cache(maxsize=4096)
def from_words(spelt: str, words: Language) -> int | None:
    """None for a run of words that is not one number, such as "two three" or "one and two"."""
    from text_to_num import text2num

    spelt = " ".join(spelt.replace(",", " ").replace("-", " ").split())
    values = set()
    for code in words.codes:
        language = table(code)
        if spelt in language.number_forms:
            values.add(language.number_forms[spelt])
        elif language.number_stems:
            try:
                values.add(text2num(_in_usual_forms(spelt, language), code))
            except ValueError:
                continue
    return values.pop() if len(values) == 1 else None


def _in_usual_forms(spelt: str, language: Language) -> str:
    """With each form that text2num lacks replaced by one that it has."""
    forms, usual = _other_forms(language)
    return forms.sub(lambda form: usual.get(form[0], form[0]), spelt) if usual else spelt


@cache
def _other_forms(language: Language) -> tuple[re.Pattern[str], dict[str, str]]:
    from text_to_num import text2num

    known: dict[int, str] = {}
    for stem in language.number_stems:
        try:
            known.setdefault(text2num(stem, language.codes[0]), stem)
        except ValueError:
            continue
    usual = {form: known[value] for form, value in language.number_forms.items() if value in known}
    return re.compile(any_of([*language.number_stems, *language.scales, *usual])), usual


def exactly(number: Number | Fraction) -> Number | None:
    """None for a fraction that no decimal equals, such as a third."""
    if not isinstance(number, Fraction):
        return number
    if 10**MAX_DIGITS % number.denominator:
        return None
    return tidy(EXACT.divide(number.numerator, number.denominator))


def from_digits(digits: str, decimal: str) -> Number | None:
    """The number under one decimal mark, or None if its groups do not fit that mark."""
    whole, mark, fraction = digits.partition(decimal)
    if len(digits) > 2 * MAX_DIGITS or (mark and not fraction.isdigit()):
        return None
    if whole and not whole.isdigit():
        separators = set(whole) - set("0123456789")
        if len(separators) > 1:
            return None
        whole = whole.replace(separators.pop(), "_")
        if not _grouped().fullmatch(whole):
            return None
        whole = whole.replace("_", "")
    return Decimal(f"{whole}.{fraction}") if mark else int(whole)


def tidy(number: Number) -> Number:
    """A computed number without the zeros that the arithmetic left."""
    if isinstance(number, int) or number == int(number):
        return int(number)
    return number.normalize(EXACT)


def times(number: Number, factor: Number) -> Number:
    return tidy(EXACT.multiply(number, factor))


def digits_of(number: Number) -> str:
    return format(number, "f") if isinstance(number, Decimal) else str(number)
