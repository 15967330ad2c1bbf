"""Means over fields, with leave-one-document-out intervals in time linear in the cells."""

from collections import Counter
from collections.abc import Mapping, Sequence
from operator import sub

from labeller.quality.score.scores import Tally
from labeller.quality.score.tallies import f1_of
from labeller.quality.statistics.figures import NOT_MEASURED, Figure
from labeller.quality.statistics.jackknife import CountRow, from_rests, summed

FieldCounts = tuple[int, ...]
"""A document's cells, each as a code for its field and its counts."""


def _ratio(hits: int, total: int) -> float | None:
    return hits / total if total else None


def _figures(counts: Sequence[int], empty_is_zero: bool) -> tuple[float | None, ...]:
    t = Tally(*counts)
    found = f1_of(t.tp, t.fp + t.fn), _ratio(t.tp, t.tp + t.fp), _ratio(t.tp, t.tp + t.fn)
    return tuple(each or 0.0 for each in found) if empty_is_zero and found[0] is not None else found


def macro(
    patterns: Mapping[FieldCounts, int],
    cells: Mapping[int, tuple[str, CountRow]],
    empty_is_zero: bool = False,
) -> dict[str, Figure]:
    """F1, precision and recall. `cells` gives each code's field, and its counts as a Tally orders them."""
    uses: Counter[int] = Counter()
    for pattern, times in patterns.items():
        for code in pattern:
            uses[code] += times
    rows: dict[str, dict[CountRow, int]] = {}
    for code, times in uses.items():
        field, row = cells[code]
        rows.setdefault(field, {})[row] = times
    counts = {field: summed(each) for field, each in rows.items()}
    whole = {field: _figures(row, empty_is_zero) for field, row in counts.items()}
    # A document holds one cell of a field, so that cell's code says how leaving it out moves the field.
    without = {c: _figures(list(map(sub, counts[cells[c][0]], cells[c][1])), empty_is_zero) for c in uses}
    stating = {code for code in uses if _figures(cells[code][1], False)[0] is not None}
    figures = {}
    for index, name in enumerate(("f1", "precision", "recall")):
        values = {field: value for field, each in whole.items() if (value := each[index]) is not None}
        total = sum(values.values())
        moves = {c: (each[index] or 0.0) - values.get(cells[c][0], 0.0) for c, each in without.items()}
        lost = {c for c, each in without.items() if each[index] is None and cells[c][0] in values}
        rests: Counter[float | None] = Counter()
        for pattern, times in patterns.items():
            if not stating.isdisjoint(pattern):
                left = len(values) - len(lost.intersection(pattern))
                rests[(total + sum(map(moves.__getitem__, pattern))) / left if left else None] += times
        figures[name] = from_rests(total / len(values), rests.items()) if values else NOT_MEASURED
    return figures
