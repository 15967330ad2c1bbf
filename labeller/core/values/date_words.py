"""The words of a date in some languages: its day, its month and what stands around them."""

import re
from collections.abc import Iterable
from functools import cache, cached_property

from labeller.core.languages import Language, table
from labeller.core.values.locales import months_of, weekdays_of
from labeller.core.values.spelling import any_of

_GAP = r"[\s_]{0,8}"


def _phrases(phrases: Iterable[str]) -> str:
    """A line may break inside a phrase. With no phrases, nothing matches."""
    listed = list(phrases)
    return any_of(listed).replace(r"\ ", r"[\s_]{1,8}") if listed else "(?!)"


class DateWords:
    def __init__(self, words: Language) -> None:
        self._words = words
        self._codes = [code for code in words.codes if not table(code).date_marks]
        self._days = words.ordinals | words.days
        self.months = {name: n for code in self._codes for name, n in months_of(code).items()} | words.months

    @cached_property
    def _month(self) -> re.Pattern[str]:
        return re.compile(_phrases(self.months))

    @cached_property
    def _ahead(self) -> re.Pattern[str]:
        words, month = self._words, self._month.pattern
        digits = rf"[0-9]{{1,2}}(?:\s?{_phrases(words.ordinal_endings)})?"
        day = rf"{digits}(?:\s\([^\W\d][^()0-9]{{1,24}}\))?|{_phrases(self._days)}(?:\s\({digits}\))?"
        link = rf"(?:{_GAP}{_phrases(words.date_links)}(?![^\W\d_]))?"
        article = rf"(?:{_phrases(words.date_leads)}\s)?"
        return re.compile(
            rf"(?<![^\W_])(?:(?P<day>{day})(?:\.|{link}){_GAP}(?P<month>{month})\.?"
            rf"|(?P<month_first>{month})\.?(?:{_GAP}{article}(?P<day_second>{day}))?)"
            rf"(?:(?![^\W\d_])|(?<=[0-9]))(?:,?{link}){_GAP},?{_GAP}\Z"
        )

    def ahead_of_year(self, text: str, start: int, end: int) -> re.Match[str] | None:
        """The day and the month that end at `end`."""
        return self._ahead.search(text, start, end) if self._month.search(text, start, end) else None

    @cached_property
    def lead(self) -> re.Pattern[str]:
        """What may stand in front of a typed date."""
        weekdays = [name for code in self._codes for name in weekdays_of(code)]
        return re.compile(rf"(?:{_phrases([*self._words.date_leads, *weekdays])}\.?,? ){{0,3}}")

    def day_of(self, spelt: str) -> int:
        """0 where a day in brackets is not the day in front of them."""
        days = set()
        for part in spelt.removesuffix(")").split("("):
            digits = re.match("[0-9]+", part)
            days.add(
                int(digits[0]) if digits else self._days.get(" ".join(part.replace("_", " ").split()), 0)
            )
        return days.pop() if len(days) == 1 else 0


date_words = cache(DateWords)
