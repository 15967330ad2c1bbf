"""Dates. A part that the text leaves out is never filled in."""

import re
from collections.abc import Iterator
from datetime import date
from typing import Any

from msgspec import Struct

from labeller.core.errors import Ambiguous, Unreadable
from labeller.core.values.spelling import any_of, cite, lazy, plain

_MONTH_NAMES = (
    "january jan januar jänner", "february feb februar", "march mar märz maerz mär mrz", "april apr",
    "may mai", "june jun juni", "july jul juli", "august aug", "september sep sept",
    "october oct oktober okt", "november nov", "december dec dezember dez",
)  # fmt: skip
_MONTHS = {name: number for number, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}
_ORDINAL_WORDS = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth "
    "fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
)
ORDINALS = {word: number for number, word in enumerate(_ORDINAL_WORDS.split(), 1)}
ORDINALS |= {f"twenty-{word}": 20 + number for word, number in ORDINALS.items() if number < 10}
ORDINALS |= {"thirtieth": 30, "thirty-first": 31, "ersten": 1, "erster": 1}

_MONTH = any_of(_MONTHS)
_DAY = rf"(?:[0-9]{{1,2}}(?:\s?(?:st|nd|rd|th))?|{any_of(ORDINALS)}(?:\s\([0-9]{{1,2}}[a-z]{{2}}\))?)"
_GAP = r"[\s_]{0,8}"

# The digits of a year are cheap to find, so the rest of a date is only looked for in front of them.
_digits = lazy(
    r"[0-9](?<![0-9]{2})(?:[0-9]{0,3}([./-])(?:[0-9]{1,2}|[a-z]{3})\1[0-9]{1,4}|[0-9]{3})(?![0-9])"
)
_ahead_of_year = lazy(
    rf"(?<![^\W_])(?:(?P<day>{_DAY})(?:\.|{_GAP}(?:day{_GAP})?of|{_GAP}day)?{_GAP}(?P<month>{_MONTH})\.?"
    rf"|(?P<month_first>{_MONTH})\.?(?:{_GAP}(?:the\s)?(?P<day_second>{_DAY})|\sof)?){_GAP},?{_GAP}\Z"
)
_month_only = lazy(r"([0-9]{4})[-/]([0-9]{1,2})|([0-9]{1,2})[-/.]([0-9]{4})")
_lead = lazy(
    r"(?:(?:on|am|zum|the|this|den|(?:mon|tues|wednes|thurs|fri|satur|sun)day,?"
    r"|(?:mon|diens|donners|frei|sams|sonn)tag,?|mittwoch,?) ){0,3}"
)
_time = lazy(r"(?:[t ][0-9]{1,2}:[0-9]{2}(?::[0-9]{2}(?:\.[0-9]+)?)?(?:z| ?[+-][0-9:]{2,5}| ?[ap]m)?)?[.,]?")


class Dated(Struct, gc=False):
    start: int
    end: int
    days: tuple[str, ...]
    """None for a day that no calendar has, one, or two: month first and day first."""
    day_first: bool | None = None
    """The order that the digits prove, or that dots between them suggest."""

    def possible_days(self, day_first: bool | None) -> tuple[str, ...]:
        order = self.day_first if day_first is None else day_first
        return self.days if len(self.days) < 2 or order is None else (self.days[order],)


def _day(year: int, month: int, day: int) -> tuple[str, ...]:
    try:
        return (date(year, month, day).isoformat(),) if year >= 1000 else ()
    except ValueError:
        return ()


def dates(text: str) -> Iterator[Dated]:
    """Every day and every named month with its year in `plain` text, in order."""
    floor = 0
    for found in _digits().finditer(text):
        dated = _in_digits(text, found) if found[1] else _with_month_name(text, found, floor)
        if dated:
            floor = dated.end
            yield dated


def dates_in_digits(text: str) -> Iterator[Dated]:
    """Only these can show whether the day comes first."""
    return filter(None, (_in_digits(text, found) for found in _digits().finditer(text) if found[1]))


def _in_digits(text: str, found: re.Match[str]) -> Dated | None:
    start, end = found.span()
    mark = found[1]
    first, second, third = found[0].split(mark)
    is_part = (text[end : end + 1] == mark and text[end + 1 : end + 2].isdigit() and mark != "-") or (
        start > 1 and text[start - 1] == mark != "-" and text[start - 2].isdigit()
    )
    month = int(second) if second.isdigit() else _MONTHS.get(second)
    if is_part or month is None:
        return None
    if len(first) == 4:
        return Dated(start, end, _day(int(first), month, int(third))) if len(third) <= 2 else None
    # 2.1.10 is a clause, and 02.01.10 a date.
    if len(first) > 2 or len(third) not in (2, 4) or (mark == "." and len(third) == 2 and end - start < 8):
        return None
    year = int(third) if len(third) == 4 else int(third) + (2000 if int(third) < 69 else 1900)
    day_first = _day(year, month, int(first))
    if not second.isdigit() or month == int(first):
        return Dated(start, end, day_first)
    month_first = _day(year, int(first), month)
    if day_first and month_first:
        return Dated(start, end, month_first + day_first, True if mark == "." else None)
    return Dated(start, end, month_first + day_first, bool(day_first) if day_first or month_first else None)


def _with_month_name(text: str, found: re.Match[str], floor: int) -> Dated | None:
    if found[0][0] not in "12":
        return None
    ahead = _ahead_of_year().search(text, max(floor, found.start() - 48), found.start())
    if not ahead:
        return None
    year, month = int(found[0]), _MONTHS[ahead["month"] or ahead["month_first"]]
    day = ahead["day"] or ahead["day_second"]
    if not day:
        return Dated(ahead.start(), found.end(), (f"{year}-{month:02}",))
    number = int(day.rstrip("stndrh").strip()) if day[0].isdigit() else ORDINALS[day.split()[0]]
    return Dated(ahead.start(), found.end(), _day(year, month, number))


def read_date(raw: Any, day_first: bool | None) -> str:
    if isinstance(raw, int) and 1000 <= raw <= 2999:
        return str(raw)
    if not isinstance(raw, str) or len(raw) > 300:
        raise Unreadable("this is not a date; write one such as 2024-03-01 or 1 March 2024")
    if len(raw) == 10 and raw[4] == raw[7] == "-" and raw[0] != "0":
        try:
            return date.fromisoformat(raw).isoformat()
        except ValueError:
            pass
    text = " ".join(plain(raw).split())
    if text.isascii() and text.isdigit() and len(text) == 4 and text[0] in "12":
        return text
    if (month := _month_only().fullmatch(text)) and (
        first := _day(int(month[1] or month[4]), int(month[2] or month[3]), 1)
    ):
        return first[0][:7]
    text = re.sub(r"(?<=[0-9]\.) (?=[0-9])", "", text)
    dated = next(dates(text), None)
    if not (dated and _lead().fullmatch(text, 0, dated.start) and _time().fullmatch(text, dated.end)):
        raise Unreadable(
            f"{cite(raw)} is not a date; write one such as 2024-03-01, 1 March 2024 or March 2024"
        )
    return one_date(dated, day_first, raw)


def one_date(dated: Dated, day_first: bool | None, raw: str) -> str:
    days = dated.possible_days(day_first)
    if not days:
        raise Unreadable(f"{cite(raw)} is not a day of the calendar")
    if len(days) > 1:
        first, second = (f"{day} ({_in_words(day)})" for day in days)
        raise Ambiguous(f"{cite(raw)} could be {first} or {second}; write one of these, or set a locale")
    return days[0]


def _in_words(day: str) -> str:
    return f"{int(day[8:])} {_MONTH_NAMES[int(day[5:7]) - 1].split()[0].title()}"
