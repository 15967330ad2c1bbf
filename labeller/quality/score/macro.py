"""Means over fields, with leave-one-document-out intervals in time linear in the cells."""

from collections import Counter
from collections.abc import Mapping, Sequence

from labeller.quality.score.scores import Tally
from labeller.quality.score.tallies import ABSENT, VALUED, f1_of
from labeller.quality.statistics.figures import NOT_MEASURED, Figure
from labeller.quality.statistics.jackknife import from_rests

FieldCounts = tuple[int, ...]
"""A document's cells, each as its field's number times VALUED, plus its outcome's column."""


def _ratio(hits: int, total: int) -> float | None:
    return hits / total if total else None


def _figures(counts: Sequence[int], empty_is_zero: bool) -> tuple[float | None, ...]:
    t = Tally(*counts)
    found = f1_of(t.tp, t.fp + t.fn), _ratio(t.tp, t.tp + t.fp), _ratio(t.tp, t.tp + t.fn)
    return tuple(each or 0.0 for each in found) if empty_is_zero and found[0] is not None else found


def macro(patterns: Mapping[FieldCounts, int], empty_is_zero: bool) -> dict[str, Figure]:
    counts: dict[int, list[int]] = {}
    for pattern, times in patterns.items():
        for code in pattern:
            counts.setdefault(code // VALUED, [0] * VALUED)[code % VALUED] += times
    whole = {field: _figures(row, empty_is_zero) for field, row in counts.items()}
    # A document holds one cell of a field, so leaving it out moves that field in one of five ways.
    without = {
        field * VALUED + column: _figures([n - (at == column) for at, n in enumerate(row)], empty_is_zero)
        for field, row in counts.items()
        for column in range(VALUED)
        if row[column]
    }
    figures = {}
    for index, name in enumerate(("macro_f1", "macro_precision", "macro_recall")):
        values = {field: value for field, each in whole.items() if (value := each[index]) is not None}
        total = sum(values.values())
        moves = {c: (each[index] or 0.0) - values.get(c // VALUED, 0.0) for c, each in without.items()}
        lost = {c for c, each in without.items() if each[index] is None and c // VALUED in values}
        rests: Counter[float | None] = Counter()
        for pattern, times in patterns.items():
            if any(code % VALUED != ABSENT for code in pattern):
                left = len(values) - len(lost.intersection(pattern))
                rests[(total + sum(map(moves.__getitem__, pattern))) / left if left else None] += times
        figures[name] = from_rests(total / len(values), rests.items()) if values else NOT_MEASURED
    return figures
