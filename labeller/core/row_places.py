"""Placing a list's rows together: a row's values near each other, and the rows in one table, in order."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from labeller.core.document import FrozenText
from labeller.core.scanning.folding import Place
from labeller.core.scanning.lines import Lines

ROW_REACH = 400
"""The greatest distance between two values of a row, in characters."""
_LINE_BREAK = 60
"""What a line break adds to that distance."""
_FEW_PLACES = 24
_LAYOUTS_KEPT = 10
# A row that is found whole gains more than any step costs, so a list may also be spread over the text.
_WHOLE_ROW = 2.0
_HINTED = 1.0


class SoughtValue(NamedTuple):
    column: str
    places: Sequence[Place]
    """Every place that states it, in the text's order."""
    weight: float


RowPlaces = dict[str, Place]
"""By column."""


class _Option(NamedTuple):
    """One way to place a row."""

    gain: float
    start: int
    end: int
    line: int
    places: RowPlaces


class _Layout(NamedTuple):
    """One way to place the rows so far, as a chain that ends in the last row that has a place."""

    score: float
    row: int = -1
    option: _Option | None = None
    before: "_Layout | None" = None


class Stretches:
    """Hinted stretches of the text, which may overlap."""

    def __init__(self, places: Iterable[Place]) -> None:
        self._edges: list[int] = []
        for start, end in sorted(places):
            if self._edges and start <= self._edges[-1]:
                self._edges[-1] = max(end, self._edges[-1])
            else:
                self._edges += (start, end)

    def __contains__(self, offset: int) -> bool:
        return bisect_right(self._edges, offset) % 2 == 1


def _telling(row: Sequence[SoughtValue]) -> list[SoughtValue]:
    """A choice is no sign of a row, where the row has more to go by."""
    heaviest = max((value.weight for value in row), default=0)
    return [value for value in row if value.places and value.weight == heaviest]


def _rare_places(row: Sequence[SoughtValue]) -> list[Place]:
    return [place for value in _telling(row) if len(value.places) <= _FEW_PLACES for place in value.places]


def _is_vouched_for(row: Sequence[SoughtValue], index: int, chosen: dict[int, _Option]) -> bool:
    """A currency or a year is on every page, and alone says nothing of where a row is."""
    option = chosen[index]
    found = [value for value in _telling(row) if value.column in option.places]
    neighbours = (chosen[other].line for other in (index - 1, index + 1) if other in chosen)
    return (
        any(len(value.places) <= _FEW_PLACES for value in found)
        or len(found) >= min(2, len(row))
        or any(abs(line - option.line) == 1 for line in neighbours)
    )


class RowPlacer:
    def __init__(
        self, frozen: FrozenText, lines: Lines, hints: Stretches, nearness: Callable[[int, int], float]
    ) -> None:
        self._frozen, self._lines, self._hints, self._nearness = frozen, lines, hints, nearness

    def place(self, rows: Sequence[Sequence[SoughtValue]]) -> list[RowPlaces]:
        """A beam search through the rows, so each costs the same however many there are."""
        layouts = [_Layout(0)]
        for index, row in enumerate(rows):
            beside = [layout.option.end for layout in layouts[:3] if layout.option]
            beside += (place[0] for after in rows[index + 1 : index + 2] for place in _rare_places(after))
            longer = [self._extended(layouts, index, option) for option in self._options(row, beside)]
            # Only the next row shows which of this one's places are good, so all stay until then.
            layouts = sorted([*longer, *layouts[:_LAYOUTS_KEPT]], key=lambda layout: -layout.score)
        chosen: dict[int, _Option] = {}
        last: _Layout | None = layouts[0]
        while last and last.option:
            chosen[last.row], last = last.option, last.before
        chosen = {index: chosen[index] for index in chosen if _is_vouched_for(rows[index], index, chosen)}
        for index, row in enumerate(rows):
            # A row that stands apart from the others has a place only if all of it is there.
            if index not in chosen and all(value.places for value in row):
                whole = [option for option in self._options(row, []) if len(option.places) == len(row)]
                if whole:
                    chosen[index] = max(whole, key=lambda option: option.gain)
        self._drop_values_of_other_lines(list(chosen.values()))
        return [chosen[index].places if index in chosen else {} for index in range(len(rows))]

    def _options(self, row: Sequence[SoughtValue], beside: Sequence[int]) -> list[_Option]:
        """Around each place of a rare value, and around a frequent one where it is beside another row."""
        seeds, telling = _rare_places(row), _telling(row)
        if telling and not seeds:
            seeds += min((value.places for value in telling), key=len)[: 3 if beside else _FEW_PLACES * 10]
        for value in telling:
            for offset in beside if len(value.places) > _FEW_PLACES else ():
                at = bisect_left(value.places, (offset, 0))
                seeds += value.places[max(0, at - 1) : at + 1]
        best: dict[tuple[int, tuple[Place, ...]], _Option] = {}
        for seed in sorted(set(seeds)):
            option = self._around(row, seed)
            key = option.line, tuple(option.places.values())
            if key not in best or option.gain > best[key].gain:
                best[key] = option
        return list(best.values())

    def _around(self, row: Sequence[SoughtValue], seed: Place) -> _Option:
        line, found = self._lines.number(seed[0]), 0.0
        places: RowPlaces = {}
        lines: Counter[int] = Counter()
        for value in row:
            at = bisect_left(value.places, seed)
            near = [
                # Two equal values of a row each have their own place, where there are two.
                (self._distance(seed, line, place), place in places.values(), place)
                for place in value.places[max(0, at - 2) : at + 2]
            ]
            if near := [each for each in near if each[0] <= ROW_REACH]:
                distance, _, place = min(near, key=lambda each: each[0] + each[1] * (_LINE_BREAK - 1))
                places[value.column] = place
                lines[self._lines.number(place[0])] += 2 + (len(value.places) <= _FEW_PLACES)
                found += value.weight / (1 + distance / ROW_REACH)
        start, end = min(places.values())[0], max(place[1] for place in places.values())
        gain = _WHOLE_ROW * found / sum(value.weight for value in row)
        gain += _HINTED * (seed[0] in self._hints) + 0.3 * min(2, self._nearness(start, end))
        return _Option(gain, start, end, max(lines, key=lambda each: (lines[each], each == line)), places)

    def _distance(self, seed: Place, line: int, place: Place) -> int:
        gap = max(0, place[0] - seed[1], seed[0] - place[1])
        if gap > ROW_REACH or not (breaks := abs(self._lines.number(place[0]) - line)):
            return gap
        is_apart = self._frozen.clause_at(place[0]) is not self._frozen.clause_at(seed[0])
        return gap + _LINE_BREAK * breaks + is_apart * ROW_REACH

    def _extended(self, layouts: Sequence[_Layout], row: int, option: _Option) -> _Layout:
        score, before = -1.0, None
        for layout in layouts:
            if layout.score <= score:
                break
            if (after := layout.score - self._step_cost(layout.option, option)) > score:
                score, before = after, layout
        return _Layout(max(0, score) + option.gain, row, option, before if score >= 0 else None)

    def _step_cost(self, last: _Option | None, option: _Option) -> float:
        if last is None:
            return 0
        if last.places == option.places:
            return 1
        cost = 0.2 * (option.start < last.start)
        if abs(option.line - last.line) > 1:
            cost += min(0.5, max(0, option.start - last.end, last.start - option.end) / 500)
            cost += 0.6 * (self._lines.block(last.line) != self._lines.block(option.line))
            cost += 0.4 * (self._frozen.clause_at(last.start) is not self._frozen.clause_at(option.start))
        return cost

    def _drop_values_of_other_lines(self, options: Sequence[_Option]) -> None:
        """Where a column stands on its row's own line, an equal value on the next line is another row's."""
        placed: Counter[str] = Counter()
        strays: dict[str, list[_Option]] = {}
        for option in options:
            for column, place in option.places.items():
                placed[column] += 1
                if self._lines.number(place[0]) != option.line:
                    strays.setdefault(column, []).append(option)
        for column, rows in strays.items():
            if len(rows) * 3 <= placed[column]:
                for option in rows:
                    if not self._lines.is_wrapped(option.line):
                        del option.places[column]
