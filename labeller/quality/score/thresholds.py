"""How precision trades against coverage as the least confidence rises, and where a wanted precision holds."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence

from labeller.core.entries import Confidence
from labeller.quality.score.breakdowns import BANDS
from labeller.quality.score.scores import Threshold
from labeller.quality.statistics.distributions import beta_quantile, student_t
from labeller.quality.statistics.figures import Figure
from labeller.quality.statistics.jackknife import CountRow, share_of_rows, variance_of_share
from labeller.quality.statistics.stratified import Z

_NUMBERS = (0.0, 0.2, 0.4, 0.5, 0.6, 0.7, 0.8, 0.85, 0.9, 0.95, 0.98, 0.99, 0.999)
STEPS: tuple[float | str, ...] = (*_NUMBERS, *BANDS)
"""Fixed beforehand, so that the labels have no say in which are tried."""
USUAL_PRECISION = 0.95
_RISK = 0.05

Measured = tuple[Figure, Figure, tuple[float, float]]
"""Precision and coverage, and the hits and total of independent trials that would say as much."""


def step_of(confidence: Confidence) -> int | None:
    """The highest step that it reaches. A band of another name has no place in the order."""
    if isinstance(confidence, str):
        return STEPS.index(confidence.lower()) if confidence.lower() in BANDS else None
    return None if confidence is None else max(0, bisect_right(_NUMBERS, float(confidence)) - 1)


def reaches(step: int | None, least: int) -> bool:
    """Numbers and bands are two scales."""
    return step is not None and step >= least and (step < len(_NUMBERS)) == (least < len(_NUMBERS))


def thresholds_at(steps: Iterable[int], measure: Callable[[int], Measured]) -> tuple[Threshold, ...]:
    """Each bound is Clopper and Pearson's, with the risk split over the steps, so that all hold at once."""
    tried, found = sorted(steps), []
    for step in tried:
        precision, coverage, (hits, total) = measure(step)
        least = beta_quantile(_RISK / len(tried), hits, total - hits + 1) if hits > 0 else 0.0
        found.append(Threshold(STEPS[step], precision, coverage, least))
    return tuple(found)


def lowest_that_holds(thresholds: Sequence[Threshold], wanted: float) -> Threshold | None:
    holding = [each for each in thresholds if each.precision_at_least >= wanted]
    return max(holding, key=lambda each: each.coverage.value or 0, default=None)


class ThresholdCounter:
    def __init__(self) -> None:
        self._documents: Counter[tuple[int, tuple[tuple[int, bool], ...]]] = Counter()

    def add(self, cells: int, given: Iterable[tuple[Confidence, bool]]) -> None:
        """One document's values, each with its confidence and whether it is right."""
        steps = ((step_of(confidence), is_right) for confidence, is_right in given)
        self._documents[cells, tuple(sorted((at, hit) for at, hit in steps if at is not None))] += 1

    def result(self) -> tuple[Threshold, ...]:
        steps = {step for _, given in self._documents for step, _ in given}
        counts = {step: self._counts(step) for step in steps}
        overall = _inflation(counts[min(steps)][0]) if steps else None

        def measure(step: int) -> Measured:
            rows, covered = counts[step]
            precision = share_of_rows(rows)
            hits, total = precision.hits or 0, precision.total or 0
            # With no error to show how errors cluster, a document counts as one trial.
            inflation = _inflation(rows) or overall or total / rows.total()
            return precision, share_of_rows(covered), (hits / inflation, total / inflation)

        return thresholds_at(steps, measure)

    def _counts(self, least: int) -> tuple[Counter[CountRow], Counter[CountRow]]:
        rows: Counter[CountRow] = Counter()
        covered: Counter[CountRow] = Counter()
        for (cells, given), times in self._documents.items():
            if kept := [is_right for step, is_right in given if reaches(step, least)]:
                rows[sum(kept), len(kept)] += times
            covered[len(kept), cells] += times
        return rows, covered


def _inflation(rows: Mapping[CountRow, int]) -> float | None:
    """How many cells say as much as one independent trial, as Korn and Graubard reckon it."""
    hits, total = (sum(row[at] * times for row, times in rows.items()) for at in (0, 1))
    documents, variance = sum(rows.values()), variance_of_share(rows)
    if not variance:
        return None
    effect = variance * total**3 / (hits * (total - hits)) * (student_t(documents - 1) / Z) ** 2
    return min(max(1.0, effect), total / documents)
