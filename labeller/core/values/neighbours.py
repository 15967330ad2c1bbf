"""The rule that a number is read whole or not at all: whatever stands beside it must leave it as it is."""

import re

from labeller.core.values.number_grammar import FRACTION_SIGNS, NumberGrammar, is_unspaced
from labeller.core.values.numerals import times
from labeller.core.values.quantity import (
    NOT_ONE_NUMBER,
    UNREAD_SCALE,
    UNSURE_FRACTION,
    Quantity,
    is_among_figures,
)
from labeller.core.values.spelling import lazy
from labeller.core.values.units import TIME_UNITS

RANGE = "is a range"
UNSURE_SIGN = "has a sign that may or may not be its own"

_DASHES = ("-", "--", "~", "〜", "～", "/")
_more_digits = lazy(rf"[/⁄:^][0-9]|[⁰¹²³⁴-⁹{FRACTION_SIGNS}]|e[-+]?[0-9]")
_padded_group = lazy(r"0[0-9]{2}(?![0-9])")
_digits_in_front = lazy(r"[0-9][/⁄:^]")


def doubt_beside(text: str, quantity: Quantity, floor: int, grammar: NumberGrammar) -> str | None:
    """What the letters, signs and words that were not read with it could do to it."""
    start, end = quantity.start, quantity.end
    follower = text[end : end + 1]
    if follower not in " \t\n,.)" and text[end - 1].isdigit():
        if _more_digits().match(text, end):
            return NOT_ONE_NUMBER
        if quantity.currency and "a" <= follower <= "z":
            return UNREAD_SCALE
    if follower not in "\t,.)" and (found := grammar.changer.match(text, end)):
        if found["half"]:
            # Half of something else may follow an amount.
            if quantity.unit or quantity.scale > 1 or not quantity.currency:
                return UNSURE_FRACTION
        elif not quantity.unit and _is_changed(text, quantity, found):
            return UNREAD_SCALE
    if start == floor or text[start - 1] in "\t(" or (start == floor + 1 and text[floor] == " "):
        return None
    lead = text[max(floor, start - 20) : start]
    if lead[-1] != " " and text[start].isdigit():
        if _digits_in_front().match(text, max(0, start - 2), start):
            return NOT_ONE_NUMBER
        if quantity.unit and lead[-1] in "ilo" and not lead[-2:-1].isalpha():
            return NOT_ONE_NUMBER  # A scan's "l0%" or "I5 days".
    if lead.rstrip(" ").endswith(grammar.leading_signs):
        return UNSURE_SIGN
    word = lead.rstrip(" )\n").replace("\n", " ").rpartition(" ")[2]
    if word in grammar.words.negatives:
        return UNSURE_SIGN
    if not (quantity.digits or _is_measured(quantity)) and word in grammar.words.per:
        return NOT_ONE_NUMBER  # The end of "$2 per thousand".
    if word in grammar.leading_changers and not (quantity.unit and quantity.digits):
        return UNREAD_SCALE
    return None


def _is_changed(text: str, quantity: Quantity, changer: re.Match[str]) -> bool:
    if changer["rate"]:
        return not quantity.currency  # "$2 per thousand" is a price.
    if changer["short"]:
        return bool(quantity.currency)
    # After 円 or 元, the same letter starts the next word.
    return not (quantity.currency and is_unspaced(text[quantity.end - 1]))


def doubt_between(text: str, one: Quantity, other: Quantity, grammar: NumberGrammar) -> str | None:
    """Why two numbers that stand close are parts of one thing, if they are."""
    gap = text[one.end : other.start]
    if "\t" in gap:
        return None
    link, words = gap.strip(), grammar.words
    if link in ("", ",", ".") and text[one.end - 1].isdigit() and _padded_group().match(text, other.start):
        return NOT_ONE_NUMBER  # "$1, 000".
    if not link:
        if text[other.start] == "-" and "\n" not in gap:
            return RANGE if _is_range(text, one, other, "-", grammar) else None
        is_whole_euros = text[one.end - 1] == "€" and one.digits.isdigit()
        if is_whole_euros and gap == " " and len(other.digits) == 2 and not _is_measured(other):
            return NOT_ONE_NUMBER  # "12 € 50".
        return NOT_ONE_NUMBER if _continues(one, other, gap) else None
    if (link in words.decimal_words or gap == "+") and not _is_measured(one):
        return NOT_ONE_NUMBER
    if link in words.signs and one.unit in TIME_UNITS and other.unit in TIME_UNITS:
        return NOT_ONE_NUMBER if TIME_UNITS.index(one.unit) < TIME_UNITS.index(other.unit) else None
    if link in _DASHES or link.strip("- ") in words.ranges or link in words.ands:
        return RANGE if _is_range(text, one, other, gap, grammar) else None
    return None


def _is_measured(quantity: Quantity) -> bool:
    return bool(quantity.unit or quantity.currency)


def _continues(one: Quantity, other: Quantity, gap: str) -> bool:
    """As in "5 hundred", "2 million 500 thousand" and "5€50"."""
    if one.unit or not (one.numbers and other.numbers):
        return False
    if not gap:
        return not _is_measured(other)
    if one.digits and not other.digits and other.numbers[0] == 100 * other.scale:
        return True
    is_lower = gap == " " and other.numbers[0] < one.scale and not other.unit
    return is_lower and not (one.currency and (other.currency or other.scale == 1))


def _is_range(text: str, low: Quantity, high: Quantity, gap: str, grammar: NumberGrammar) -> bool:
    words, link = grammar.words, gap.strip()
    lead = text[max(0, low.start - 20) : low.start]
    word = lead.split()[-1].lstrip("([\"'") if lead.strip() else ""
    if link in _DASHES and gap != link and gap[0] == "\n":
        return False  # The next item of a list.
    if link in words.choices or link == "/" or (link in words.ands and word not in words.range_leads):
        return False
    if not _is_measured(low):
        if (
            word in words.references
            or word in words.period_names
            or word.removesuffix("s") in words.period_names
        ):
            return False  # "Section 5 - 30 days" and "months 1 to 12" name things.
        opens_line = lead.rstrip(" ")[-1:] in ("", "\n")
        if high.currency and high.digits and not text[high.start].isdigit():
            return False  # "Option 1 - $500".
        if gap != link and not _is_measured(high) and is_among_figures(text, low.start, high.end):
            return False
        if gap != link and link in _DASHES and opens_line and "." in low.digits:
            return False
    if low.unit and not (high.unit == low.unit or {low.unit, high.unit} <= set(TIME_UNITS)):
        return False
    if low.currency and high.unit:
        return False
    if not (low.unit and low.unit != high.unit) and not _ascends(low, high, 1):
        return False
    is_whole = _is_measured(low) and _is_measured(high) and not _lacks_scale(low, high)
    # "Rises from 5% to 6%" states two values.
    return not (is_whole and grammar.change.search(text, max(0, low.start - 120), low.start))


def shares_scale(text: str, one: Quantity, other: Quantity, grammar: NumberGrammar) -> bool:
    """Whether the first is in the scale of the second, as in "5 or 6 million"."""
    if other.currency and not one.currency and not text[other.start].isdigit():
        return False
    link = text[one.end : other.start].strip()
    return link in ("/", *grammar.words.choices, *grammar.words.ands) and _lacks_scale(one, other)


def _lacks_scale(low: Quantity, high: Quantity) -> bool:
    return high.scale > 1 and low.scale == 1 and not low.unit and _ascends(low, high, high.scale)


def _ascends(low: Quantity, high: Quantity, scale: int) -> bool:
    if not (low.numbers and high.numbers):
        return True
    return times(min(low.numbers), scale) < max(max(high.numbers), -min(high.numbers))
