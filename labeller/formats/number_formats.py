"""What a workbook's number format adds to a cell: a currency, a unit, leading zeros, a date's precision.

Digits are never rounded away, and separators are left out, since they follow the viewer's locale.
"""

import datetime
import operator
import re
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from labeller.core.field_types.error_cells import SCALED

_TOKEN = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]|general|e[-+]|.', re.IGNORECASE | re.DOTALL)
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=)\s*(-?\d+(?:\.\d+)?)\]")
_COMPARISONS = {
    "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "=": operator.eq,
    "<>": operator.ne,
}  # fmt: skip
_DIGITS = ("0", "#", "?")
_SCALE_WORDS = {
    thousands: re.compile(rf"(?<![^\W\d])(?:{words})(?:\.|(?![^\W\d])|(?=eur|usd|chf|gbp))", re.IGNORECASE)
    for thousands, words in (
        (1, "k|t|tsd|thousands?|mil|千"),
        (2, "m|mm|mn|mio|mln|millions?|百万"),
        (3, "b|bn|mrd|mld|md|billions?"),
    )
}


class _Section(NamedTuple):
    """A format has one for positive numbers, and may have others for negative ones and zero."""

    before: str
    pattern: tuple[str, ...]
    """From the first digit's place to the last's. Empty where it shows only words."""
    after: str
    thousands: int
    """How often the number is divided by 1,000."""
    is_percent: bool
    condition: tuple[str, Decimal] | None


def shown_number(number: int | Decimal, number_format: str) -> str | None:
    """None where the format adds nothing. It has a decimal point, and reads the same in every locale."""
    section = _section_for(number, _sections(number_format))
    before, after = section.before, section.after
    if not section.pattern:
        return before.strip() if _has_words(before) else None
    size = abs(Decimal(number)) * (100 if section.is_percent else 1)
    if section.thousands:
        word = _SCALE_WORDS.get(section.thousands)
        if word and word.search(after):
            after = word.sub("", after, 1)
        elif word and word.search(before):
            before = word.sub("", before, 1)
        elif number:
            scaled = Decimal(number).scaleb(-3 * section.thousands).normalize()
            return f"{SCALED}holds {number} and shows {f'{before}{scaled:f}{after}'.strip()}"
    if number < 0:  # Brackets or red may stand for the sign.
        before, after = (re.sub(r"[-−()]", "", words) for words in (before, after))
    digits = _filled(section.pattern, size)
    if (before + after).strip() and len(digits.partition(".")[2]) == 3 and not digits.startswith("0."):
        digits += "0"  # Three digits could be a group of thousands.
    text = ("-" if number < 0 else "") + " ".join(f"{before}{digits}{after}".split())
    return None if text == f"{Decimal(number):f}" else text


def shown_date(moment: datetime.date, number_format: str) -> str:
    """In ISO form, and no more exact than it is shown: "March 2024" is stored as the first of the month."""
    codes = "".join(token for token in _TOKEN.findall(number_format.lower()) if len(token) == 1)
    has_year = "y" in codes or "e" in codes
    if has_year and "d" not in codes:
        return moment.isoformat()[: 7 if "m" in codes else 4]
    if "d" in codes and not has_year:  # Typing 3/4 makes such a cell, with the year in which it was typed.
        return f"{moment.day} {moment:%B}"
    if has_year and "h" not in codes:
        return moment.isoformat()[:10]
    return moment.isoformat().removesuffix("T00:00:00")


def _has_words(text: str) -> bool:
    return any(map(str.isalpha, text))


def _section_for(number: int | Decimal, sections: tuple[_Section, ...]) -> _Section:
    if any(section.condition for section in sections):
        for section in sections:
            if not section.condition or _COMPARISONS[section.condition[0]](number, section.condition[1]):
                return section
        return _sections("General")[0]
    index = 1 if number < 0 else 2 if number == 0 else 0
    # Accountants show zero as a dash, which is still zero.
    if index < len(sections) and (
        _has_words(sections[index].before) or {"0", "#"} & set(sections[index].pattern)
    ):
        return sections[index]
    return sections[0]


@lru_cache(maxsize=1024)
def _sections(number_format: str) -> tuple[_Section, ...]:
    groups: list[list[str]] = [[]]
    for token in _TOKEN.findall(number_format):
        if token == ";":
            groups.append([])
        else:
            groups[-1].append("#" if token.lower() in ("general", "@") else token)
    return tuple(map(_section, groups[:3]))


def _section(tokens: list[str]) -> _Section:
    found = next(filter(None, map(_CONDITION.fullmatch, tokens)), None)
    condition = (found[1], Decimal(found[2])) if found else None
    places = [index for index, token in enumerate(tokens) if token in _DIGITS]
    if not places:
        return _Section(_words(tokens), (), "", 0, False, condition)
    start, end = places[0], places[-1] + 1
    start -= tokens[start - 1 : start] == ["."]
    pattern = tokens[start:end]
    tail = "".join(token[0] for token in tokens[end:])
    code = "".join(token[0] for token in pattern)
    marks = ",."
    if "e" in code.lower() or "?/" in code + tail or "#/" in code + tail:
        # A fraction or an exponent is the same number, spelt another way.
        pattern, marks = ["#"], "/0123456789"
    marks = tail[: len(tail) - len(tail.lstrip(marks))]
    thousands = marks.count(",") + code.count(",.")
    after = _words(tokens[end + len(marks) :])
    return _Section(_words(tokens[:start]), tuple(pattern), after, thousands, "%" in tokens, condition)


def _words(tokens: list[str]) -> str:
    return "".join(map(_literal, tokens))


def _literal(token: str) -> str:
    if len(token) == 1:
        return token
    if token.startswith("[$"):  # A currency and its locale: [$€-407].
        return token[2:-1].partition("-")[0]
    return {'"': token[1:-1], "\\": token[1:]}.get(token[0], "")


def _filled(pattern: tuple[str, ...], size: Decimal) -> str:
    point = pattern.index(".") if "." in pattern else len(pattern)
    whole, _, fraction = f"{size.normalize():f}".partition(".")
    fraction = fraction.ljust(pattern[point:].count("0"), "0")
    places = [token for token in pattern[:point] if token != ","]
    if "0" not in places[:-1] or "," in pattern:  # Whatever stands between the digits only groups them.
        places = [token for token in places if token in _DIGITS or _literal(token).strip(" ,.'’\xa0")]
    digits, shown = list(whole), []
    for token in reversed(places):
        if token not in _DIGITS:
            shown.append(_literal(token))
        elif digits or token == "0":
            shown.append(digits.pop() if digits else "0")
    return "".join(digits + shown[::-1]) + (f".{fraction}" if fraction else "")
