"""The dates, amounts and lengths of time that a text mentions."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from labeller.core.errors import Unreadable
from labeller.core.languages import Language, vocabulary
from labeller.core.scanning.once import once
from labeller.core.schema import Value
from labeller.core.values.conventions import Conventions
from labeller.core.values.dates import Dated, dates
from labeller.core.values.durations import spell_duration
from labeller.core.values.number_grammar import is_unspaced
from labeller.core.values.numerals import Number, times
from labeller.core.values.quantities import are_one_period, possible_numbers, quantities
from labeller.core.values.quantity import Quantity
from labeller.core.values.spelling import any_of, lazy
from labeller.core.values.units import TIME_UNITS, convert, same_currency

ORDINALS = vocabulary().ordinals
_LONGEST_NUMBER = 20
_MOST_REPEATS = 5000

_enumerator = lazy(r"(?:\.[0-9]+)*[.)]\s|(?<=\.[0-9])\s+[^\W\d]|(?<=\.[0-9]{2})\s+[^\W\d]")
_joined = lazy(r"[^\W_]|[-/:][0-9]")
_note_mark = lazy(r"(?<=\S\[)[0-9]{1,3}[\],]")
_cell_start = lazy(r"(?:\A|[\t\n]) *\( ?\Z")
_cell_end = lazy(r" ?\)%? *(?:\Z|[\t\n])")


@cache
def _reference(words: Language) -> re.Pattern[str]:
    return re.compile(rf"(?:[^\W_][-/]?|[0-9]:)\Z|(?:§|#|\b{any_of(words.references)})\s{{0,3}}\Z")


@cache
def _ordinal(words: Language) -> re.Pattern[str]:
    return re.compile(
        rf"\b(?:({any_of(words.ordinals)})|([0-9]{{1,2}}){any_of(words.ordinal_endings)})"
        r"(?:\s\([0-9a-z]{1,4}\))?[\s-]+\Z"
    )


class Mention(NamedTuple):
    start: int
    end: int
    value: Value
    is_bare: bool = False
    """It lacks the unit or currency that would show it to be of the field's kind."""


class Mentions:
    """Scans `plain` text once. A mention that could be read two ways is given both ways."""

    def __init__(self, text: str, conventions: Conventions, original: str = "") -> None:
        self._text = text
        self._original = original
        self._given = conventions
        self._by_unit: dict[str, dict[Number, list[Mention]]] = {}

    @once
    def conventions(self) -> Conventions:
        return Conventions.of_text(self._text).or_else(self._given)

    @once
    def _dates(self) -> list[Dated]:
        return list(dates(self._text, self.conventions.vocabulary, self.conventions.year_first))

    @once
    def _words(self) -> Language:
        return self.conventions.vocabulary

    @once
    def _with_tabs(self) -> str:
        """Digits in two cells are not one number, though `plain` text has only a space between them."""
        if "\t" not in self._original:
            return self._text
        cells, at = [], 0
        for cell in self._original.split("\t"):
            cells.append(self._text[at : at + len(cell)])
            at += len(cell) + 1
        return "\t".join(cells)

    @once
    def quantities(self) -> list[Quantity]:
        return [quantity for quantity in self._read_or_doubted if not quantity.doubt]

    def whole_around(self, start: int, end: int) -> list[tuple[int, int]]:
        """The place of each number that touches this stretch, whether it is read or in doubt."""
        found = self._read_or_doubted
        first = bisect_right(found, start, key=lambda quantity: quantity.end)
        last = bisect_right(found, end - 1, key=lambda quantity: quantity.start)
        places = []
        for index in range(first, last):
            low = high = found[index]
            # Both ends of a range are in doubt, and only together show why.
            if low.doubt and index and found[index - 1].doubt and low.start - found[index - 1].end < 16:
                low = found[index - 1]
            elif high.doubt and (after := found[index + 1 : index + 2]) and after[0].doubt:
                high = after[0] if after[0].start - high.end < 16 else high
            places.append((low.start, high.end))
        return places

    @once
    def _read_or_doubted(self) -> list[Quantity]:
        starts = [dated.start for dated in self._dates]
        found = []
        repeats: Counter[tuple[object, ...]] = Counter()
        for quantity in quantities(self._with_tabs, self._words):
            # One with a unit may be part of a longer period, which would read otherwise without it.
            if not quantity.unit:
                repeats[key := (quantity.numbers, quantity.currency)] += 1
                if repeats[key] > _MOST_REPEATS:
                    continue
            index = bisect_right(starts, quantity.end - 1)
            is_in_date = index and self._dates[index - 1].end > quantity.start
            if not is_in_date and len(quantity.digits) <= _LONGEST_NUMBER:
                if self._text[quantity.start - 1] == "(" and self._is_bracketed_cell(quantity):
                    quantity.numbers = tuple(times(number, -1) for number in quantity.numbers)
                found.append(quantity)
        return found

    def _is_bracketed_cell(self, quantity: Quantity) -> bool:
        """Accountants put a negative amount in brackets. In a sentence, brackets are an aside."""
        text, start = self._with_tabs, quantity.start
        if not quantity.digits:
            return False
        if quantity.unit not in (None, "percent") or (quantity.digits.isdigit() and not quantity.currency):
            return False
        before, after = (
            _cell_start().search(text, max(0, start - 6), start),
            _cell_end().match(text, quantity.end),
        )
        return bool(before and after and "\t" in before[0] + after[0])

    @once
    def _periods(self) -> list[list[Quantity]]:
        """Lengths of time, each with its parts: "two years and six months" has two."""
        periods: list[list[Quantity]] = []
        for quantity in self._read_or_doubted:
            if quantity.unit in TIME_UNITS:
                if periods and are_one_period(self._text, [*periods[-1], quantity], self._words):
                    periods[-1].append(quantity)
                else:
                    periods.append([quantity])
        periods = [parts for parts in periods if not any(part.doubt for part in parts)]
        return periods + [[anniversary] for anniversary in self._anniversaries()]

    def _anniversaries(self) -> Iterator[Quantity]:
        for word in self._words.anniversaries:
            at = -1
            while (at := self._text.find(word, at + 1)) >= 0:
                if found := _ordinal(self._words).search(self._text, max(0, at - 30), at):
                    years = self._words.ordinals[found[1]] if found[1] else int(found[2])
                    yield Quantity(found.start(), at + len(word), (years,), unit="years")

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
                    if unit == "percent" and not _could_be_percent(quantity):
                        continue
                    is_named = unit and self._text[end : end + 40].lstrip().startswith(unit.removesuffix("s"))
                    is_bare = bool(is_money or unit) and not is_named
                else:
                    continue
                yield from (Mention(start, end, number, is_bare) for number in self._possible(quantity))

    def _counts_something(self, quantity: Quantity) -> bool:
        """False for a clause number, a cross-reference, part of a code, a note's mark and a mere "one"."""
        text, start, end = self._text, quantity.start, quantity.end
        if quantity.is_fraction:
            return False
        if not quantity.digits:
            return quantity.numbers != (1,)
        if quantity.scale > 1 and is_unspaced(text[end - 1]):
            return True
        before = text[max(0, start - 14) : start]
        if (
            _joined().match(text, end)
            or _reference(self._words).search(before)
            or _note_mark().match(text, start)
        ):
            return False
        opens_line = before.rstrip(" (")[-1:] in ("", "\n")
        return not (opens_line and len(quantity.digits) < 6 and _enumerator().match(text, end))


def _could_be_percent(quantity: Quantity) -> bool:
    """Without its sign, a postcode or a year would do as well."""
    is_padded = quantity.digits.startswith("0") and quantity.digits[1:2].isdigit()
    return not is_padded and any(-100 <= number <= 100 for number in quantity.numbers)
