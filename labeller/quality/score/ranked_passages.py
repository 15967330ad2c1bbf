"""Precision and recall of passages as the least probability falls, and the area under that curve."""

from collections import Counter
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import accumulate, pairwise

from labeller.core.predictions import Prediction
from labeller.core.schema import Field
from labeller.quality.score.judging import Judged, passages_of
from labeller.quality.score.match_rules import PassageMatches
from labeller.quality.score.scores import CurvePoint
from labeller.quality.statistics.figures import NOT_MEASURED, Figure
from labeller.quality.statistics.jackknife import CountRow, jackknife, summed

THRESHOLDS = (*(Decimal(step) / 100 for step in range(99, 0, -1)), Decimal("0.001"), Decimal(0))
_STEPS = len(THRESHOLDS)


class RankedPassages:
    """A document's row holds its true positives at each threshold, then its false ones, then its gold."""

    def __init__(self, matches: PassageMatches) -> None:
        self.matches = matches
        self.rows: Counter[CountRow] = Counter()
        self.has_probabilities = False

    def add(self, cells: Sequence[tuple[Field, Judged]]) -> None:
        hits, false, expected = [0] * (_STEPS + 1), [0] * (_STEPS + 1), 0
        for field, cell in cells:
            gold = passages_of(cell.expected)
            found = [_STEPS] * len(gold)
            for passage, probability in dict(_offered(cell)).items():
                self.has_probabilities |= probability is not None
                step = 0 if probability is None else sum(probability <= each for each in THRESHOLDS)
                matched = self.matches(field, gold, passage)
                false[step] += not matched
                for index in matched:
                    found[index] = min(found[index], step)
            expected += len(gold)
            for step in found:
                hits[step] += 1
        self.rows[*accumulate(hits[:_STEPS]), *accumulate(false[:_STEPS]), expected] += 1

    def curve(self) -> tuple[CurvePoint, ...]:
        return tuple(_points(summed(self.rows))) if self.has_probabilities else ()

    def metrics(self) -> dict[str, Figure]:
        """Without any probability there is one point, and no curve."""
        points = self.curve()
        if not points or points[0].recall is None:
            return dict.fromkeys(("aupr", "precision_at_80_recall", "precision_at_90_recall"), NOT_MEASURED)
        figures = {"aupr": jackknife(self.rows, _area)}
        for percent in (80, 90):
            # CUAD never looks at the last threshold here. The figure jumps, so the jackknife does not apply.
            reached = (best for recall, best in _envelope(points)[:-1] if recall >= percent / 100)
            figures[f"precision_at_{percent}_recall"] = Figure("measured", next(reached, 0.0))
        return figures


def _offered(cell: Judged) -> Iterator[tuple[str, Decimal | None]]:
    """Each passage with its probability: its own, or else the cell's."""
    prediction: Prediction | None = cell.prediction
    if prediction is None:
        return
    whole = _probability(prediction.confidence)
    for passage in passages_of(cell.actual):
        yield passage, whole
    for quote in prediction.quotes:
        if quote.text and (own := _probability(getattr(quote, "confidence", None))) is not None:
            yield quote.text, own


def _probability(confidence: object) -> Decimal | None:
    return Decimal(str(confidence)) if isinstance(confidence, int | float | Decimal) else None


def _points(row: CountRow) -> Iterator[CurvePoint]:
    for threshold, hits, false in zip(THRESHOLDS, row, row[_STEPS:], strict=False):
        precision = hits / (hits + false) if hits + false else None
        yield CurvePoint(float(threshold), precision, hits / row[-1] if row[-1] else None)


def _envelope(points: Sequence[CurvePoint]) -> list[tuple[float, float]]:
    """From precision 1 at recall 0, each recall with the best precision at that or any later step."""
    recalls = [0.0, *(point.recall or 0.0 for point in points)]
    precisions = [1.0, *(point.precision or 0.0 for point in points)]
    return list(zip(recalls, list(accumulate(reversed(precisions), max))[::-1], strict=True))


def _area(row: CountRow) -> float | None:
    steps = pairwise(_envelope(list(_points(row))))
    return sum((end - start) * (one + other) / 2 for (start, one), (end, other) in steps) if row[-1] else None
