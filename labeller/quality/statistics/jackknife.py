"""Leave-one-document-out intervals for any statistic of summed counts, in time linear in the documents."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from itertools import repeat
from math import fsum, sqrt
from operator import mul, sub
from typing import Any, NamedTuple

from msgspec.structs import replace

from labeller.quality.statistics.distributions import student_t
from labeller.quality.statistics.figures import NOT_MEASURED, UNDEFINED, Figure, Interval
from labeller.quality.statistics.proportions import proportion

Counts = Mapping[Any, int]
CountRow = tuple[int, ...]
CountRows = Mapping[CountRow, int]
"""Each distinct row of counts, with the number of documents that have it."""
RowStatistic = Callable[[CountRow], float | None]
Statistic = Callable[[Counter[Any]], float | None]
"""Of counts summed over documents. None where it has no value."""


class _Estimate(NamedTuple):
    value: float | None
    variance: float | None
    documents: int


def _estimate(rows: CountRows, statistic: RowStatistic) -> _Estimate:
    rows = {row: times for row, times in rows.items() if any(row)}
    size, totals = sum(rows.values()), summed(rows)
    value = statistic(totals) if size else None
    if value is None or size < 2:
        return _Estimate(value, None, size)
    rests = []
    for row, times in rows.items():
        if (rest := statistic(tuple(map(sub, totals, row)))) is None:
            return _Estimate(value, None, size)
        rests.append((rest, times))
    return _Estimate(value, _variance(rests, size), size)


def _variance(rests: list[tuple[float, int]], size: int) -> float:
    mean = fsum(rest * times for rest, times in rests) / size
    variance = (size - 1) / size * fsum((rest - mean) ** 2 * times for rest, times in rests)
    return variance if variance > 1e-24 else 0.0


def _around(value: float, variance: float | None, freedom: float, bounds: Interval) -> Figure:
    if not variance:
        return Figure("measured", value)
    half = student_t(freedom) * sqrt(variance)
    return Figure("measured", value, (max(bounds[0], value - half), min(bounds[1], value + half)))


def jackknife(rows: CountRows, statistic: RowStatistic, bounds: Interval = (0.0, 1.0)) -> Figure:
    """A document whose counts are all zero is not part of the sample."""
    value, variance, size = _estimate(rows, statistic)
    if value is None:
        return UNDEFINED if size else NOT_MEASURED
    return _around(value, variance, size - 1, bounds)


def as_rows(documents: Iterable[Counts], statistic: Statistic) -> tuple[CountRows, RowStatistic]:
    """Counts by name as rows, with the statistic made to take a row."""
    patterns = Counter(frozenset(counts.items()) for counts in documents)
    names = list(dict.fromkeys(name for pattern in patterns for name, _ in pattern))
    rows: Counter[CountRow] = Counter()
    for pattern, times in patterns.items():
        rows[tuple(map(dict(pattern).get, names, repeat(0)))] += times
    return rows, lambda row: statistic(Counter(dict(zip(names, row, strict=True))))


def from_rests(
    value: float, rests: Iterable[tuple[float | None, int]], bounds: Interval = (0.0, 1.0)
) -> Figure:
    """From the statistic without each document, and the number of documents that leave that rest."""
    known = []
    for rest, times in rests:
        if rest is None:
            return Figure("measured", value)
        known.append((rest, times))
    size = sum(times for _, times in known)
    return _around(value, _variance(known, size) if size > 1 else None, size - 1, bounds)


def summed(rows: CountRows) -> CountRow:
    return tuple(sum(map(mul, column, rows.values())) for column in zip(*rows, strict=True))


def share_of_rows(rows: CountRows) -> Figure:
    """From rows of hits and total. Where no document has two trials, the interval is Wilson's."""
    rows = {row: times for row, times in rows.items() if row[1]}
    hits, total = summed(rows) or (0, 0)
    if total == sum(rows.values()):
        return proportion(hits, total)
    return replace(jackknife(rows, lambda row: row[0] / row[1]), hits=hits, total=total)


def variance_of_share(rows: CountRows) -> float | None:
    return _estimate(rows, lambda row: row[0] / row[1]).variance


def hit_rate(counts: Counter[Any]) -> float | None:
    return counts["hits"] / counts["total"] if counts["total"] else None


def share(documents: Iterable[tuple[int, int]]) -> Figure:
    """From each document's hits and total. Where no document has two trials, the interval is Wilson's."""
    return share_of_rows(Counter(documents))


def paired_difference(one: Mapping[str, Counts], other: Mapping[str, Counts], statistic: Statistic) -> Figure:
    """`one` less `other`, each by document. A document is left out of both at once."""

    def difference(totals: Counter[Any]) -> float | None:
        first, second = (
            statistic(Counter({key: count for (side, key), count in totals.items() if side == wanted}))
            for wanted in (0, 1)
        )
        return None if first is None or second is None else first - second

    documents = (
        {(side, key): n for side, each in enumerate((one, other)) for key, n in each.get(doc, {}).items()}
        for doc in {**one, **other}
    )
    figure = jackknife(*as_rows(documents, difference), (-1.0, 1.0))
    return NOT_MEASURED if figure.value is None else figure


def unpaired_difference(one: Iterable[Counts], other: Iterable[Counts], statistic: Statistic) -> Figure:
    """`one` less `other`, for separate sets of documents, with Welch's degrees of freedom."""
    first, second = _estimate(*as_rows(one, statistic)), _estimate(*as_rows(other, statistic))
    if first.value is None or second.value is None:
        return NOT_MEASURED
    gap = first.value - second.value
    if first.variance is None or second.variance is None:
        return Figure("measured", gap)
    variance = first.variance + second.variance
    # A group that happens to show no spread must not lend the other its certainty.
    freedom = float(min(first.documents, second.documents) - 1)
    if first.variance and second.variance:
        freedom = variance**2 / (
            first.variance**2 / (first.documents - 1) + second.variance**2 / (second.documents - 1)
        )
    return _around(gap, variance, freedom, (-1.0, 1.0))
