"""Lengths of time. A month is never turned into days."""

from functools import lru_cache, partial
from typing import Any

from labeller.core.errors import Unreadable
from labeller.core.languages import Language
from labeller.core.values.conventions import Conventions
from labeller.core.values.numerals import Number
from labeller.core.values.quantities import are_one_period, one_number, whole_quantities
from labeller.core.values.spelling import cite, lazy, plain
from labeller.core.values.units import TIME_UNITS, convert, unit_named
from labeller.core.values.whole_values import read_in

_SMALLER = {"years": "months", "weeks": "days"}
_iso = lazy(r"p(?:([0-9]{1,6})y)?(?:([0-9]{1,6})m)?(?:([0-9]{1,6})w)?(?:([0-9]{1,6})d)?")


def read_duration(raw: Any, usual_unit: str | None, conventions: Conventions) -> str:
    if (
        isinstance(raw, bool | list | dict)
        or (isinstance(raw, int) and abs(raw) > 10**9)
        or len(str(raw)) > 300
    ):
        raise Unreadable("this is not a length of time; write one such as 2 years or 30 days")
    return read_in(conventions.languages, raw, partial(_read, str(raw), usual_unit, conventions.decimal))


@lru_cache(maxsize=4096)
def _read(raw: str, usual_unit: str | None, decimal: str | None, words: Language) -> str:
    text = " ".join(plain(raw).replace("_", " ").split())
    if (iso := _iso().fullmatch(text)) and iso.lastindex:
        return spell_duration(
            [(int(n), unit) for n, unit in zip(iso.groups(), TIME_UNITS, strict=False) if n]
        )
    if text in words.half_year:
        return "6 months"
    first, _, rest = text.partition(" ")
    if first in words.articles and unit_named(rest.partition(" ")[0].rstrip(".,"), words):
        text = f"1 {rest}"
    found = whole_quantities(text, words, raw)
    if found and not found[0].start and text[found[-1].end :] in ("", ".", "'"):
        if len(found) == 1 and not (found[0].unit or found[0].currency):
            if usual_unit not in TIME_UNITS:
                raise Unreadable(f"{cite(raw)} has no unit; add years, months, weeks or days")
            found[0].unit = usual_unit
        if are_one_period(text, found, words):
            return spell_duration([(one_number(part, decimal, raw), part.unit or "") for part in found])
    raise Unreadable(f"{cite(raw)} is not a length of time; write one such as 2 years or 30 days")


def spell_duration(parts: list[tuple[Number, str]]) -> str:
    counts = dict.fromkeys(TIME_UNITS, 0)
    for number, unit in parts:
        if not 0 <= number < 10**6:
            raise Unreadable(f"a length of time cannot be {number} {unit}")
        counts[unit] += int(number)
        if fraction := number - int(number):
            rest = convert(fraction, unit, _SMALLER[unit]) if unit in _SMALLER else None
            if not isinstance(rest, int):
                raise Unreadable(f"{number} {unit} is no whole number of months or days; write it in days")
            counts[_SMALLER[unit]] += rest
    stated = [f"{count} {unit[:-1] if count == 1 else unit}" for unit, count in counts.items() if count]
    return " ".join(stated) or f"0 {parts[0][1]}"


def duration_parts(value: str) -> tuple[int, int]:
    """The months and the days of a canonical duration."""
    months = days = 0
    words = value.replace("business ", "").split()
    for count, unit in zip(words[::2], words[1::2], strict=True):
        months += int(count) * {"y": 12, "m": 1}.get(unit[0], 0)
        days += int(count) * {"w": 7, "d": 1}.get(unit[0], 0)
    return months, days
