"""Dates. A part that the text leaves out is never filled in."""

import re
from collections.abc import Iterator
from datetime import date
from functools import cache
from heapq import merge
from typing import Any

from msgspec import Struct

from labeller.core.errors import Ambiguous, Unreadable
from labeller.core.languages import Language, every_language, vocabulary
from labeller.core.values.date_words import date_words
from labeller.core.values.locales import YearFirst, months_of
from labeller.core.values.spelling import any_of, cite, lazy, matches, plain
from labeller.core.values.whole_values import read_in

_REACH = 72
"""How far ahead of its year a date may start."""

# The digits of a year are cheap to find, so the rest of a date is only looked for in front of them.
_digits = lazy(
    r"[0-9](?<![0-9]{2})(?:[0-9]{0,3}([./-])(?:[0-9]{1,2}|[^\W\d_]{3,4})\1[0-9]{1,4}|[0-9]{3})(?![0-9])"
)
_goes_on = lazy(r"[.,/][0-9]")
_inside_number = lazy(r"(?<=[0-9][.,:'])[0-9]")
_month_only = lazy(r"([0-9]{4})[-/]([0-9]{1,2})|([0-9]{1,2})[-/.]([0-9]{4})")
_time = lazy(r"(?:[t ][0-9]{1,2}:[0-9]{2}(?::[0-9]{2}(?:\.[0-9]+)?)?(?:z| ?[+-][0-9:]{2,5}| ?[ap]m)?)?[.,]?")
_WIDE_DIGITS = str.maketrans("０１２３４５６７８９／．－", "0123456789/.-")


class Dated(Struct, gc=False):
    start: int
    end: int
    days: tuple[str, ...]
    """None for a day that no calendar has, one, or two: month first and day first."""
    day_first: bool | None = None
    """The order that the digits prove, or that dots between them suggest."""
    with_year_first: tuple[str, ...] = ()
    """Another day that it could be, where the year only sometimes stands first."""

    def possible_days(self, day_first: bool | None) -> tuple[str, ...]:
        order = self.day_first if day_first is None else day_first
        days = self.days if len(self.days) < 2 or order is None else (self.days[order],)
        return days + tuple(day for day in self.with_year_first if day not in days)


def _day(year: int, month: int, day: int) -> tuple[str, ...]:
    try:
        return (date(year, month, day).isoformat(),) if year >= 1000 else ()
    except ValueError:
        return ()


def _full_year(digits: str) -> int:
    return int(digits) if len(digits) == 4 else int(digits) + (2000 if int(digits) < 69 else 1900)


def dates(text: str, words: Language | None = None, year_first: YearFirst | None = None) -> Iterator[Dated]:
    """Every day and every named month with its year in `plain` text, in order."""
    spelt = _spelt(text, words or vocabulary(), year_first)
    if text.isascii() or every_language().date_marks[0] not in text:
        return spelt
    return merge(spelt, _with_marks(text), key=lambda dated: dated.start)


def _spelt(text: str, words: Language, year_first: YearFirst | None) -> Iterator[Dated]:
    floor = 0
    for found in _digits().finditer(text):
        if found[1]:
            dated = _in_digits(text, found, words, year_first)
        else:
            dated = _with_month_name(text, found, floor, words)
        if dated:
            floor = dated.end
            yield dated


def dates_in_digits(text: str) -> Iterator[Dated]:
    """Only these can show whether the day comes first."""
    found = (each for each in _digits().finditer(text) if each[1] and each[0].replace(each[1], "").isdigit())
    return filter(None, (_in_digits(text, each, vocabulary(), None) for each in found))


def _in_digits(
    text: str, found: re.Match[str], words: Language, year_first: YearFirst | None
) -> Dated | None:
    start, end = found.span()
    mark = found[1]
    first, second, third = found[0].split(mark)
    is_joined = (text[end : end + 1] == mark and text[end + 1 : end + 2].isdigit()) or (
        start > 1 and text[start - 1] == mark and text[start - 2].isdigit()
    )
    # A dash may also stand between two dates, which a whole year or a month's name tells from a code.
    is_plain = mark == "-" and (4 in (len(first), len(third)) or not second.isdigit())
    month = int(second) if second.isdigit() else date_words(words).months.get(second)
    if (is_joined and not is_plain) or month is None:
        return None
    if len(first) == 4:
        return Dated(start, end, _day(int(first), month, int(third))) if len(third) <= 2 else None
    # 2.1.10 is a clause, and 02.01.10 a date.
    if len(first) > 2 or (mark == "." and len(third) <= 2 and end - start < 8):
        return None
    leading: tuple[str, ...] = ()
    if year_first in ("always", "sometimes") and len(first) == 2 and len(third) <= 2 and second.isdigit():
        leading = _day(_full_year(first), month, int(third))
        if leading and (year_first == "always" or mark == "-"):
            return Dated(start, end, leading)
    if len(third) not in (2, 4):
        return None
    year = _full_year(third)
    day_first = _day(year, month, int(first))
    if not second.isdigit() or month == int(first):
        return Dated(start, end, day_first, None, leading)
    month_first = _day(year, int(first), month)
    if day_first and month_first:
        return Dated(start, end, month_first + day_first, True if mark == "." else None, leading)
    order = bool(day_first) if day_first or month_first else None
    return Dated(start, end, month_first + day_first, order, leading)


def _with_month_name(text: str, found: re.Match[str], floor: int, words: Language) -> Dated | None:
    if found[0][0] not in "12":
        return None
    names = date_words(words)
    ahead = names.ahead_of_year(text, max(floor, found.start() - _REACH), found.start())
    if not ahead or _inside_number().match(text, ahead.start()):
        return None
    year, month = int(found[0]), names.months[ahead["month"] or ahead["month_first"]]
    if day := ahead["day"] or ahead["day_second"]:
        return Dated(ahead.start(), found.end(), _day(year, month, names.day_of(day)))
    if _goes_on().match(text, found.end()):
        return None
    return Dated(ahead.start(), found.end(), (f"{year}-{month:02}",))


@cache
def _marked() -> re.Pattern[str]:
    """Such as 2025年4月1日. The marks mean nothing else in any language, so every document may have them."""
    words = every_language()
    year, month, *day = words.date_marks
    return re.compile(
        rf"(?:(?P<era>{any_of(words.eras)}) ?(?P<count>\d{{1,3}}|{any_of(words.first_years)})"
        rf"|(?<![\d.,])(?P<year>\d{{4}}))\s?{year}\s?(?P<month>\d{{1,2}})\s?{month}"
        rf"(?:\s?(?P<day>\d{{1,2}})\s?{any_of(day)}|(?!\s?\d|[^\W\d]{{0,3}}{any_of(day)}))"
    )


def _with_marks(text: str) -> Iterator[Dated]:
    for found in matches(_marked(), text):
        if found["era"]:
            count = int(found["count"]) if found["count"].isdecimal() else 1
            year = every_language().eras[found["era"]] + count - 1 if count else 0
        else:
            year = int(found["year"])
        days = _day(year, int(found["month"]), int(found["day"] or 1))
        yield Dated(*found.span(), days if found["day"] else tuple(day[:7] for day in days))


def read_date(
    raw: Any, day_first: bool | None, year_first: YearFirst | None = None, languages: tuple[str, ...] = ()
) -> str:
    if isinstance(raw, int) and 1000 <= raw <= 2999:
        return str(raw)
    is_text_of_five_digits = isinstance(raw, str) and len(raw) == 5 and raw.isdecimal()
    if is_text_of_five_digits or (isinstance(raw, int) and 10_000 <= raw <= 99_999):
        # Which day it is depends on whether the workbook counts from 1900 or 1904.
        raise Unreadable(
            f"{cite(raw)} is not a date; if it is a spreadsheet's day number, format its cell as a date"
        )
    if not isinstance(raw, str) or len(raw) > 300:
        raise Unreadable("this is not a date; write one such as 2024-03-01 or 1 March 2024")
    if len(raw) == 10 and raw[4] == raw[7] == "-" and raw[0] != "0":
        try:
            return date.fromisoformat(raw).isoformat()
        except ValueError:
            pass
    text = " ".join(plain(raw).translate(_WIDE_DIGITS).split())
    year = text if text.isascii() else text.removesuffix(every_language().date_marks[0])
    if year.isascii() and year.isdigit() and len(year) == 4 and year[0] in "12":
        return year
    if (month := _month_only().fullmatch(text)) and (
        first := _day(int(month[1] or month[4]), int(month[2] or month[3]), 1)
    ):
        return first[0][:7]
    text = re.sub(r"(?<=[0-9]\.) (?=[0-9])", "", text)

    def read(words: Language) -> str:
        dated = next(dates(text, words, year_first), None)
        if not (
            dated
            and (not dated.start or date_words(words).lead.fullmatch(text, 0, dated.start))
            and _time().fullmatch(text, dated.end)
        ):
            raise Unreadable(
                f"{cite(raw)} is not a date; write one such as 2024-03-01, 1 March 2024 or March 2024"
            )
        return one_date(dated, day_first, raw)

    return read_in(languages, raw, read)


def one_date(dated: Dated, day_first: bool | None, raw: str) -> str:
    days = dated.possible_days(day_first)
    if not days:
        raise Unreadable(f"{cite(raw)} is not a day of the calendar")
    if len(days) > 1:
        either = " or ".join(f"{day} ({_in_words(day)})" for day in days)
        advice = "" if dated.with_year_first else ", or set a locale"
        raise Ambiguous(f"{cite(raw)} could be {either}; write one of these{advice}")
    return days[0]


def _in_words(day: str) -> str:
    month = next(name for name, number in months_of("en").items() if number == int(day[5:7]))
    return f"{int(day[8:])} {month.title()}"
