"""The decimal mark and the order of day and month, for numbers and dates that could be read two ways."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeVar

from labeller.core.languages import Language, vocabulary
from labeller.core.values.dates import dates_in_digits
from labeller.core.values.numerals import from_digits
from labeller.core.values.spelling import lazy, plain

_SAMPLE = 20_000
_COMMA_LANGUAGES = "bg ca cs da de el es et fi fr hr hu id it lt lv nb nl nn no pl pt ro ru sk sl sv tr uk vi"
_POINT_LANGUAGES = "en he hi ja ko th zh"
_POINT_PLACES = ("de_ch", "de_li", "it_ch", "es_mx", "es_us")
_ENGLISH = (" the ", " and ", " of ", " shall ", " is ")
_GERMAN = (" der ", " die ", " und ", " das ", " ist ", " wird ")

_marked_number = lazy(r"[0-9](?<![0-9.,][0-9])[0-9]*+(?:[.,][0-9]+)++")
_money_sign = lazy(r"[$€£%]|eur|usd|chf")
_Vote = TypeVar("_Vote")


@dataclass(frozen=True)
class Conventions:
    decimal: str | None = None
    """The decimal mark, "." or ","."""
    day_first: bool | None = None
    languages: tuple[str, ...] = ()
    """Those of the document and the locale. Empty where they are not known."""

    @property
    def vocabulary(self) -> Language:
        """The words to look for in a text."""
        return vocabulary(self.languages)

    @staticmethod
    def of_locale(locale: str | None) -> "Conventions":
        name = (locale or "").lower().replace("-", "_").partition(".")[0]
        language, _, place = name.partition("_")
        if language in _COMMA_LANGUAGES.split():
            return Conventions(
                "." if name in _POINT_PLACES else ",", None if language in ("hu", "lt") else True
            )
        if language not in _POINT_LANGUAGES.split():
            return Conventions()
        if language != "en" or place in ("", "ca"):
            return Conventions(".")
        return Conventions(".", place not in ("us", "ph"))

    @staticmethod
    def of_text(text: str) -> "Conventions":
        """What the opening pages show by their own numbers and dates or, failing that, by their language."""
        return Conventions._of_sample(plain(text[:_SAMPLE]))

    @staticmethod
    @lru_cache(maxsize=8)  # Both a document's values and its predictions ask.
    def _of_sample(sample: str) -> "Conventions":
        marks = set()
        for found in _marked_number().finditer(sample):
            # A lone "2.1" or "3,4" is as likely a clause or a list as a fraction.
            is_long = found[0].count(".") + found[0].count(",") > 1
            if is_long or _money_sign().search(sample, max(0, found.start() - 4), found.end() + 4):
                marks.add(_proven_mark(found[0]))
        orders = {dated.day_first for dated in dates_in_digits(sample) if len(dated.days) == 1}
        shown = Conventions(_agreed(marks), _agreed(orders))
        german = sum(map(sample.count, _GERMAN))
        if shown.decimal and german < 2:  # English would show nothing more.
            return shown
        english = sum(map(sample.count, _ENGLISH))
        language = Conventions()
        if german > 2 * english + 1:
            language = Conventions(",", True)
        elif english > 2 * german + 1:
            language = Conventions(".")
        return shown.or_else(language)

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
        return Conventions(
            self.decimal or other.decimal, other.day_first if self.day_first is None else self.day_first
        )


NO_CONVENTIONS = Conventions()


def _agreed(votes: set[_Vote | None]) -> _Vote | None:
    cast = votes - {None}
    return cast.pop() if len(cast) == 1 else None


def _proven_mark(digits: str) -> str | None:
    fitting = [mark for mark in ".," if from_digits(digits, mark) is not None]
    return fitting[0] if len(fitting) == 1 else None
