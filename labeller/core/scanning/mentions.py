"""The dates, amounts and lengths of time that a text mentions."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from labeller.core.errors import Unreadable
from labeller.core.languages import vocabulary
from labeller.core.scanning.once import once
from labeller.core.schema import Value
from labeller.core.values.conventions import Conventions
from labeller.core.values.dates import Dated, dates
from labeller.core.values.durations import spell_duration
from labeller.core.values.numerals import Number
from labeller.core.values.quantities import Quantity, are_one_period, possible_numbers, quantities
from labeller.core.values.spelling import any_of, lazy
from labeller.core.values.units import TIME_UNITS, convert, same_currency

ORDINALS = vocabulary().ordinals
_LONGEST_NUMBER = 20
_MOST_REPEATS = 5000

_reference = lazy(
    r"(?:[^\W_][-/]?|[0-9]:)\Z|(?:§|#|\b(?:sections?|articles?|clauses?|paragraphs?|exhibit|schedule|annex|appendix|page|suites?|no\."
    r"|ziffer|ziff\.|artikel|art\.|absatz|abs\.|anlage|seite|nr\.))\s{0,3}\Z"
)
_enumerator = lazy(r"(?:\.[0-9]+)*[.)]\s|(?<=\.[0-9])\s+[^\W\d]|(?<=\.[0-9]{2})\s+[^\W\d]")
_joined = lazy(r"[^\W_]|[-/:][0-9]")
_ordinal = lazy(
    rf"\b(?:({any_of(ORDINALS)})|([0-9]{{1,2}})(?:st|nd|rd|th))(?:\s\([0-9a-z]{{1,4}}\))?[\s-]+\Z"
)


class Mention(NamedTuple):
    start: int
    end: int
    value: Value
    is_bare: bool = False
    """It lacks the unit or currency that would show it to be of the field's kind."""


class Mentions:
    """Scans `plain` text once. A mention that could be read two ways is given both ways."""

    def __init__(self, text: str, conventions: Conventions) -> None:
        self._text = text
        self._given = conventions
        self._by_unit: dict[str, dict[Number, list[Mention]]] = {}

    @once
    def conventions(self) -> Conventions:
        return Conventions.of_text(self._text).or_else(self._given)

    @once
    def _dates(self) -> list[Dated]:
        return list(dates(self._text, self.conventions.vocabulary, self.conventions.year_first))

    @once
    def quantities(self) -> list[Quantity]:
        starts = [dated.start for dated in self._dates]
        found = []
        repeats: Counter[tuple[object, ...]] = Counter()
        for quantity in quantities(self._text):
            # One with a unit may be part of a longer period, which would read otherwise without it.
            if not quantity.unit:
                repeats[key := (quantity.numbers, quantity.currency)] += 1
                if repeats[key] > _MOST_REPEATS:
                    continue
            index = bisect_right(starts, quantity.end - 1)
            is_in_date = index and self._dates[index - 1].end > quantity.start
            if not is_in_date and len(quantity.digits) <= _LONGEST_NUMBER:
                found.append(quantity)
        return found

    @once
    def _periods(self) -> list[list[Quantity]]:
        """Lengths of time, each with its parts: "two years and six months" has two."""
        periods: list[list[Quantity]] = []
        for quantity in self.quantities:
            if quantity.unit in TIME_UNITS:
                if periods and are_one_period(self._text, [*periods[-1], quantity]):
                    periods[-1].append(quantity)
                else:
                    periods.append([quantity])
        return periods + [[anniversary] for anniversary in self._anniversaries()]

    def _anniversaries(self) -> Iterator[Quantity]:
        at = -1
        while (at := self._text.find("anniversary", at + 1)) >= 0:
            if found := _ordinal().search(self._text, max(0, at - 30), at):
                years = ORDINALS[found[1]] if found[1] else int(found[2])
                yield Quantity(found.start(), at + len("anniversary"), (years,), unit="years")

    def dates(self) -> Iterator[Mention]:
        for dated in self._dates:
            days = dated.possible_days(self.conventions.day_first)
            yield from (Mention(dated.start, dated.end, day) for day in days)

    @once
    def dates_within(self) -> dict[str, list[Mention]]:
        """By year, by month and by day, so that a long list does not go through them all for each row."""
        index: dict[str, list[Mention]] = {}
        for found in self.dates():
            for period in {found.value[:4], found.value[:7], found.value}:
                index.setdefault(period, []).append(found)
        return index

    @once
    def _by_number(self) -> dict[Number, list[Quantity]]:
        index: dict[Number, list[Quantity]] = {}
        for quantity in self.quantities:
            for number in set(quantity.numbers):
                index.setdefault(number, []).append(quantity)
        return index

    def _counted_in(self, unit: str) -> dict[Number, list[Mention]]:
        """What is written with a unit that converts to this one, by the number that it comes to."""
        if unit not in self._by_unit:
            index: dict[Number, list[Mention]] = {}
            for found in self._converted(unit):
                index.setdefault(found.value, []).append(found)
            self._by_unit[unit] = index
        return self._by_unit[unit]

    def _converted(self, unit: str) -> Iterator[Mention]:
        if unit in TIME_UNITS:
            for parts in self._periods:
                counts = [convert(self._possible(part)[0], part.unit or "", unit) for part in parts]
                if None not in counts:
                    yield Mention(parts[0].start, parts[-1].end, sum(filter(None, counts)))
            return
        for quantity in self.quantities:
            for written in self._possible(quantity) if quantity.unit else ():
                if (number := convert(written, quantity.unit or "", unit)) is not None:
                    yield Mention(quantity.start, quantity.end, number)

    def durations(self) -> Iterator[Mention]:
        for parts in self._periods:
            with suppress(Unreadable):
                value = spell_duration([(self._possible(part)[0], part.unit or "") for part in parts])
                yield Mention(parts[0].start, parts[-1].end, value)

    def _possible(self, quantity: Quantity) -> tuple[Number, ...]:
        return (
            possible_numbers(quantity, self.conventions.decimal) if quantity.numbers[1:] else quantity.numbers
        )

    def amounts(
        self, unit: str | None, currency: str | None, is_money: bool, wanted: Number | None
    ) -> Iterator[Mention]:
        """Numbers that could be in this unit or currency. Giving the wanted number only saves work."""
        if unit and not is_money:
            yield from self._converted(unit) if wanted is None else self._counted_in(unit).get(wanted, ())
        for quantity in self.quantities if wanted is None else self._by_number.get(wanted, ()):
            start, end = quantity.start, quantity.end
            if not (quantity.unit and (unit or is_money)):
                if quantity.currency:
                    declared = currency or (None if is_money else unit)
                    if declared and not same_currency(quantity.currency, declared):
                        continue
                    is_bare = False
                elif quantity.unit or self._counts_something(quantity):
                    is_named = unit and self._text[end : end + 40].lstrip().startswith(unit.removesuffix("s"))
                    is_bare = bool(is_money or unit) and not is_named
                else:
                    continue
                yield from (Mention(start, end, number, is_bare) for number in self._possible(quantity))

    def _counts_something(self, quantity: Quantity) -> bool:
        """False for a clause number, a cross-reference, part of a code, and "one" or "ein" as a mere word."""
        text, start, end = self._text, quantity.start, quantity.end
        if not quantity.digits:
            return quantity.numbers != (1,)
        before = text[max(0, start - 14) : start]
        if _joined().match(text, end) or _reference().search(before):
            return False
        opens_line = before.rstrip(" (")[-1:] in ("", "\n")
        return not (opens_line and len(quantity.digits) < 6 and _enumerator().match(text, end))
