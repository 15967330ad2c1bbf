"""How wide a sample's interval should turn out, and how many more labels would narrow it."""

from bisect import bisect_left
from collections.abc import Callable, Sequence

from labeller.core.records import Sample, Stratum
from labeller.quality.score.sampling import allocation
from labeller.quality.statistics import stratified
from labeller.quality.statistics.figures import Figure
from labeller.quality.statistics.stratified import Shares, StratumCells

_RIGHT: Shares = ((0, 1, 1),)
_WRONG: Shares = ((0, 0, 1),)


def width_of(figure: Figure) -> float | None:
    return figure.interval[1] - figure.interval[0] if figure.interval else None


def _giving(stratum: Stratum) -> float:
    """The share of its cells in which a run gives a value. The others are taken to have none to find."""
    return 1 - stratum.by_kind.get("not_given", 0) / stratum.size


def expected_width(sample: Sample, accuracy: float) -> float | None:
    """Of a run's accuracy, if it is about this good in every stratum."""
    strata = []
    for each in filter(lambda each: each.size, sample.strata):
        valued = len(each.cells) * (_giving(each) if sample.runs else 1)
        cells = {_RIGHT: valued * accuracy, _WRONG: valued * (1 - accuracy), (): len(each.cells) - valued}
        strata.append(StratumCells(each.size, {shares: n for shares, n in cells.items() if n}))
    return width_of(stratified.ratio(strata))


def expected_lift_width(sample: Sample) -> float | None:
    """Of the difference in accuracy at its widest: where the runs differ, each is right half the time."""
    strata = []
    for each in filter(lambda each: each.size, sample.strata):
        split = len(each.cells) * each.by_kind.get("differ", 0) / each.size
        valued = len(each.cells) * _giving(each)
        cells: dict[Shares, float] = {
            ((0, 1, 1), (1, 0, 1)): split / 2,
            ((0, 0, 1), (1, 1, 1)): split / 2,
            ((0, 1, 1), (1, 1, 1)): valued - split,
            (): len(each.cells) - valued,
        }
        strata.append(StratumCells(each.size, {k: n for k, n in cells.items() if n > 0}, 0, each.is_tied))
    return width_of(stratified.difference(strata))


def more_cells_for(
    width: float,
    sample: Sample,
    strata: Sequence[StratumCells],
    estimate: Callable[[Sequence[StratumCells]], Figure],
) -> int:
    """Beyond those drawn, if the new ones turn out like those that are finished."""
    drawn = [len(each.cells) for each in sample.strata]

    def is_enough(more: int) -> bool:
        counts = allocation(
            [each.by_kind for each in sample.strata], sum(drawn) + more, sample.compared, drawn
        )
        scaled = [
            each._replace(
                finished={k: n * count / sum(each.finished.values()) for k, n in each.finished.items()},
                unfinished=0,
            )
            for each, count in zip(strata, counts, strict=True)
        ]
        return (width_of(estimate(scaled)) or 0) <= width

    return bisect_left(range(sample.size - sample.drawn), True, key=is_enough)
