"""What babel knows of a locale. It is imported only here, and only when asked, since it slows start-up."""

import re
from functools import cache
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from babel import Locale

YearFirst = Literal["always", "sometimes", "never"]


@cache
def _locale(name: str) -> "Locale | None":
    from babel import Locale, UnknownLocaleError

    for known in (name, name.partition("_")[0]):  # A language is also written outside its own countries.
        try:
            return Locale.parse(known)
        except (UnknownLocaleError, ValueError):
            pass
    return None


def decimal_of(name: str) -> str | None:
    locale = _locale(name)
    mark = str(locale.number_symbols["latn"]["decimal"]) if locale else None
    return mark if mark in (".", ",") else None


def date_order_of(name: str) -> tuple[bool | None, YearFirst | None]:
    """Whether the day stands before the month where the year is last, and whether the year stands first."""
    locale = _locale(name)
    if not locale:
        return None, None
    short, long = (
        re.findall("[yMd]", re.sub("'.*?'", "", locale.date_formats[length].pattern))[0]
        for length in ("short", "long")
    )
    if short != "y":
        return short == "d", "never"
    # Sweden and South Africa put the year first in digits, but write the day first too.
    return (None, "always") if long == "y" else (long == "d" or None, "sometimes")


@cache
def months_of(code: str) -> dict[str, int]:
    return {name: number for number, name in _names(code, "months") if name.isalpha()}


def weekdays_of(code: str) -> list[str]:
    return [name for _, name in _names(code, "days")]


def _names(code: str, kind: str) -> list[tuple[int, str]]:
    contexts = getattr(_locale(code), kind)
    return [
        (number, name.lower().removesuffix("."))
        for context in ("format", "stand-alone")
        for width in ("wide", "abbreviated")
        for number, name in contexts[context][width].items()
    ]
