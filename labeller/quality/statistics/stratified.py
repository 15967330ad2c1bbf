"""Ratios for a whole collection, and sums of ratios, from a stratified random sample of its cells.

The interval is Agresti and Coull's, carried over to strata: z² made-up cells, half right and half wrong, are
shared among the strata as each bears on the variance. So a stratum with no error still widens it.
"""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from math import sqrt
from statistics import NormalDist, fmean
from typing import NamedTuple

from labeller.quality.statistics.figures import NOT_MEASURED, Figure

Z = NormalDist().inv_cdf(0.975)

Shares = tuple[tuple[Hashable, float, float], ...]
"""What one cell adds to each ratio that it bears on: the ratio's key, hits and total."""
Tallied = Mapping[Shares, float]
"""Each with the number of cells that have it."""


class StratumCells(NamedTuple):
    size: int
    finished: Tallied
    unfinished: float = 0
    is_tied: bool = False
    """Whether the two sides of a difference are known to give the same answer in every cell of it."""


class Estimate(NamedTuple):
    value: float
    variance: float
    """With the made-up cells, as is `centre`."""
    centre: float
    step: float
    """How far one label moves the figure."""

    @property
    def margin(self) -> float:
        """With half a step more, since errors come in whole cells."""
        return Z * sqrt(self.variance) + self.step / 2


def ratio(strata: Sequence[StratumCells]) -> Figure:
    """The mean of the ratios, where cells have more than one key."""
    return _figure(strata, _equal_weights(strata), (0.0, 1.0))


def difference(strata: Sequence[StratumCells]) -> Figure:
    """The ratio with the key 0, less that with the key 1."""
    return _figure(strata, {0: 1.0, 1: -1.0} if len(_equal_weights(strata)) == 2 else {}, (-1.0, 1.0))


def as_trials(strata: Sequence[StratumCells]) -> tuple[float, float]:
    """The hits and total of a plain random sample that would say as much. An unfinished cell is a miss."""
    if not (weights := _equal_weights(strata)):
        return 0.0, 0.0
    found = _estimate(strata, weights, "worst")
    cells = sum(times for each in strata for shares, times in each.finished.items() if shares)
    total = min(cells, found.centre * (1 - found.centre) / found.variance) if found.variance else cells
    return found.value * total, total


def _equal_weights(strata: Sequence[StratumCells]) -> dict[Hashable, float]:
    keys = dict.fromkeys(key for each in strata for shares in each.finished for key, _, n in shares if n)
    return {key: 1 / len(keys) for key in keys}


def _figure(
    strata: Sequence[StratumCells], weights: Mapping[Hashable, float], bounds: tuple[float, float]
) -> Figure:
    if not weights:
        return NOT_MEASURED
    plain = worst = best = _estimate(strata, weights, None)
    if any(each.unfinished for each in strata):
        worst, best = _estimate(strata, weights, "worst"), _estimate(strata, weights, "best")
    low = min(plain.value, worst.value, worst.centre - worst.margin)
    high = max(plain.value, best.value, best.centre + best.margin)
    return Figure("measured", plain.value, (max(bounds[0], low), min(bounds[1], high)))


def _estimate(
    strata: Sequence[StratumCells], weights: Mapping[Hashable, float], unfinished_as: str | None
) -> Estimate:
    totals = [total for each in strata for shares in each.finished for _, _, total in shares]
    counts = [times for each in strata for shares, times in each.finished.items() for _ in shares]
    # Weighted by size, since an error that was not seen may well be in a long table.
    usual = sum(n * n * times for n, times in zip(totals, counts, strict=True)) / sum(
        n * times for n, times in zip(totals, counts, strict=True)
    )
    is_difference = min(weights.values()) < 0
    seen: list[tuple[int, dict[Shares, float]]] = []
    tied, bearing = [], []
    for each in strata:
        cells, is_tied = dict(each.finished), is_difference and each.is_tied
        if unfinished_as and each.unfinished:
            assumed = _made_up(weights, max(totals), is_best=unfinished_as == "best")
            _add(cells, [()] if is_tied else assumed, each.unfinished)
        if drawn := sum(cells.values()):
            seen.append((each.size, cells))
            tied.append(is_tied)
            bearing.append(each.size * max(0.0, each.size - drawn) / drawn)
    made_up: dict[bool, list[Shares]] = {
        False: [*_made_up(weights, usual, is_best=True), *_made_up(weights, usual, is_best=False)],
        # Where both sides answer alike, only the number of cells that count is in doubt.
        True: [tuple((key, 0.0, usual) for key in weights), ()],
    }
    padded, stands_for = [], 0.0
    for (size, cells), is_tied, own in zip(seen, tied, bearing, strict=True):
        padded.append(dict(cells))
        if own:
            share = own / sum(each for each, other in zip(bearing, tied, strict=True) if other == is_tied)
            _add(padded[-1], made_up[is_tied], Z * Z * share)
            stands_for += 0 if is_tied else share * own / size
    plain, adjusted = _totals(seen, [cells for _, cells in seen]), _totals(seen, padded)
    variance = sum(
        _variance(size, sum(cells.values()), more, weights, adjusted)
        for (size, cells), more in zip(seen, padded, strict=True)
    )
    step = stands_for * usual * fmean(abs(weight) / adjusted[key][1] for key, weight in weights.items())
    return Estimate(_value(weights, plain), variance, _value(weights, adjusted), step)


def _made_up(weights: Mapping[Hashable, float], size: float, *, is_best: bool) -> list[Shares]:
    """Cells that raise the figure as far as one can, or that lower it."""
    shares = [(key, size * ((weight > 0) == is_best), size) for key, weight in weights.items()]
    return [tuple(shares)] if min(weights.values()) < 0 else [(each,) for each in shares]


def _add(cells: dict[Shares, float], more: Sequence[Shares], in_all: float) -> None:
    for shares in more:
        cells[shares] = cells.get(shares, 0) + in_all / len(more)


def _totals(seen: Sequence[tuple[int, Tallied]], like: Sequence[Tallied]) -> dict[Hashable, list[float]]:
    """The drawn cells as they are, and the rest of each stratum as those in `like`."""
    totals: dict[Hashable, list[float]] = defaultdict(lambda: [0.0, 0.0])
    for (size, drawn), typical in zip(seen, like, strict=True):
        scale = (size - sum(drawn.values())) / sum(typical.values())
        for cells, weight in ((drawn, 1.0), (typical, scale)):
            for shares, times in cells.items():
                for key, hits, total in shares:
                    totals[key][0] += weight * times * hits
                    totals[key][1] += weight * times * total
    return totals


def _value(weights: Mapping[Hashable, float], totals: Mapping[Hashable, Sequence[float]]) -> float:
    return sum(weight * totals[key][0] / totals[key][1] for key, weight in weights.items())


def _variance(
    size: int,
    drawn: float,
    cells: Tallied,
    weights: Mapping[Hashable, float],
    totals: Mapping[Hashable, Sequence[float]],
) -> float:
    """One stratum's share, from how far each of its cells moves the figure."""

    def pull(key: Hashable, hits: float, total: float) -> float:
        all_hits, all_total = totals[key]
        return weights[key] * (hits - total * all_hits / all_total) / all_total

    pulls = [(sum(pull(*each) for each in shares if each[2]), times) for shares, times in cells.items()]
    count = sum(cells.values())
    mean = sum(each * times for each, times in pulls) / count
    spread = sum((each - mean) ** 2 * times for each, times in pulls) / max(1.0, count - 1)
    return size * max(0.0, size - drawn) * spread / count
