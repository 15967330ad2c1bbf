"""How a document, a column or a locale writes: its decimal mark, its order of dates and its languages."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from typing import TypeVar

from labeller.core.languages import CODES, USUAL, Language, table, vocabulary
from labeller.core.languages.detection import detect, pieces_of
from labeller.core.values.dates import dates_in_digits
from labeller.core.values.locales import YearFirst, date_order_of, decimal_of
from labeller.core.values.numerals import from_digits
from labeller.core.values.spelling import lazy, plain

_SAMPLE = 20_000

_marked_number = lazy(r"[0-9](?<![0-9.,][0-9])[0-9]*+(?:[.,][0-9]+)++")
_money_sign = lazy(r"[$€£%]|eur|usd|chf")
_Vote = TypeVar("_Vote")


@dataclass(frozen=True)
class Conventions:
    decimal: str | None = None
    """The decimal mark, "." or ","."""
    day_first: bool | None = None
    """Where the year is last."""
    year_first: YearFirst | None = None
    """Whether a year of two digits stands first."""
    written_in: tuple[str, ...] = ()
    """The document's languages. Empty where they are not known."""
    locale_languages: tuple[str, ...] = ()

    @property
    def languages(self) -> tuple[str, ...]:
        """Those of a typed or imported value. Empty where it could be in any."""
        return self.written_in and self.written_in + self.locale_languages

    @property
    def vocabulary(self) -> Language:
        """The words to look for in the document."""
        return vocabulary(self.written_in, () if self.written_in else USUAL + self.locale_languages)

    @staticmethod
    def of_locale(locale: str | None) -> "Conventions":
        if not locale:
            return NO_CONVENTIONS
        name = locale.replace("-", "_").partition(".")[0]
        code = name.partition("_")[0].lower()
        if code not in CODES:
            return _of_place(name)
        # "en" alone does not say which country's order is meant.
        is_bare = name.lower() == code and _of_language(code).day_first is None
        return replace(_of_language(code) if is_bare else _of_place(name), locale_languages=(code,))

    @staticmethod
    def of_text(text: str) -> "Conventions":
        """What the opening pages show by their own numbers and dates or, failing that, by the language."""
        return Conventions._of_sample(plain(text[:_SAMPLE]), tuple(map(plain, pieces_of(text))))

    @staticmethod
    @lru_cache(maxsize=8)  # Both a document's values and its predictions ask.
    def _of_sample(sample: str, pieces: tuple[str, ...]) -> "Conventions":
        marks = set()
        for found in _marked_number().finditer(sample):
            # A lone "2.1" or "3,4" is as likely a clause or a list as a fraction.
            is_long = found[0].count(".") + found[0].count(",") > 1
            if is_long or _money_sign().search(sample, max(0, found.start() - 4), found.end() + 4):
                marks.add(_proven_mark(found[0]))
        orders = {dated.day_first for dated in dates_in_digits(sample) if len(dated.days) == 1}
        languages, main = detect(pieces)
        shown = Conventions(_agreed(marks), _agreed(orders), written_in=languages)
        return shown.or_else(_common_to([_of_language(code) for code in main]))

    @staticmethod
    def of_number(text: str) -> "Conventions":
        numbers = _marked_number().findall(text)
        return Conventions(_proven_mark(numbers[0])) if len(numbers) == 1 else NO_CONVENTIONS

    @staticmethod
    def of_date(text: str) -> "Conventions":
        if text[4:5] == "-":
            return NO_CONVENTIONS
        found = dates_in_digits(plain(text))
        return Conventions(None, _agreed({dated.day_first for dated in found if len(dated.days) == 1}))

    @staticmethod
    def shared_by(columns: Collection["Conventions"]) -> "Conventions":
        return Conventions(_agreed({c.decimal for c in columns}), _agreed({c.day_first for c in columns}))

    def or_else(self, other: "Conventions") -> "Conventions":
        years = {self.year_first, other.year_first} - {None}
        return Conventions(
            self.decimal or other.decimal,
            other.day_first if self.day_first is None else self.day_first,
            "sometimes" if len(years) > 1 else self.year_first or other.year_first,
            self.written_in or other.written_in,
            self.locale_languages or other.locale_languages,
        )


NO_CONVENTIONS = Conventions()


def _of_place(name: str) -> Conventions:
    return Conventions(decimal_of(name), *date_order_of(name))


@cache
def _of_language(code: str) -> Conventions:
    return _common_to([_of_place(name) for name in table(code).locales])


def _common_to(each: list[Conventions]) -> Conventions:
    """Unlike a column, a language or a place that leaves something open counts against the others."""
    return Conventions(
        _only({one.decimal for one in each}),
        _only({one.day_first for one in each}),
        _only({one.year_first for one in each}),
    )


def _only(ways: set[_Vote | None]) -> _Vote | None:
    return ways.pop() if len(ways) == 1 else None


def _agreed(votes: set[_Vote | None]) -> _Vote | None:
    return _only(votes - {None})


def _proven_mark(digits: str) -> str | None:
    fitting = [mark for mark in ".," if from_digits(digits, mark) is not None]
    return fitting[0] if len(fitting) == 1 else None
