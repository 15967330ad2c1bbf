"""A run's score by class, by confidence and by severity."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any

from labeller.core.schema import Field
from labeller.quality.score.judging import Judged, JudgedFlag
from labeller.quality.score.scores import Bucket, Classes, Flags, Violation
from labeller.quality.score.tallies import COLUMNS, CORE, group_score
from labeller.quality.statistics.jackknife import CountRow, share_of_rows
from labeller.quality.statistics.proportions import proportion

OTHER = "(no such choice)"
MOST_VIOLATIONS = 50
_EDGES = (0.5, 0.7, 0.85)
_BUCKETS = [f"{low:g} to {high:g}" for low, high in pairwise((0, *_EDGES, 1))]
BANDS = ["very low", "low", "medium", "high", "very high"]


class Confusions:
    """Fields with the same choices are pooled."""

    def __init__(self) -> None:
        self.pairs: dict[tuple[str, tuple[str, ...]], Counter[tuple[Any, Any]]] = defaultdict(Counter)

    def add(self, field: Field, cell: Judged, abstain: str | None) -> None:
        given = cell.actual
        if not cell.failed:
            given = cell.expected
        elif given is None:
            given = abstain
        elif given not in field.choices:
            given = (cell.prediction and cell.prediction.value) or OTHER
            given = OTHER if given == cell.expected else given
        # Gold that is scored as typed, and a prediction that equals it, may be of any shape.
        gold, given = (each if isinstance(each, str | None) else OTHER for each in (cell.expected, given))
        self.pairs[field.name, field.choices][gold, given] += 1

    def classes(self) -> Iterator[Classes]:
        pools: dict[frozenset[str], list[tuple[str, tuple[str, ...]]]] = defaultdict(list)
        for name, choices in self.pairs:
            pools[frozenset(choices)].append((name, choices))
        for members in pools.values():
            pairs = sum((self.pairs[member] for member in members), Counter[tuple[Any, Any]]())
            seen = dict.fromkeys(label for pair in pairs for label in pair)
            labels = tuple(label for label in dict.fromkeys((*members[0][1], *seen)) if label in seen)
            rows = tuple(tuple(pairs[gold, given] for given in labels) for gold in labels)
            yield Classes(
                tuple(name for name, _ in members),
                labels,
                rows,
                tuple(proportion(rows[n][n], sum(row[n] for row in rows)) for n in range(len(labels))),
                tuple(proportion(row[n], sum(row)) for n, row in enumerate(rows)),
            )


class Calibration:
    def __init__(self) -> None:
        self.rows: dict[str, Counter[CountRow]] = defaultdict(Counter)
        self.sums: dict[str, float] = defaultdict(float)

    def add(self, cells: Iterable[tuple[Any, bool]]) -> None:
        """One document's confidences, each with whether the answer was right."""
        here: dict[str, tuple[int, int]] = {}
        for confidence, right in cells:
            if isinstance(confidence, str):
                name = confidence.lower()
            else:
                name = _BUCKETS[bisect_right(_EDGES, float(confidence))]
                self.sums[name] += float(confidence)
            hits, total = here.get(name, (0, 0))
            here[name] = hits + right, total + 1
        for name, row in here.items():
            self.rows[name][row] += 1

    def buckets(self) -> Iterator[Bucket]:
        for name in dict.fromkeys((*_BUCKETS, *BANDS, *sorted(self.rows))):
            if name in self.rows:
                figure = share_of_rows(self.rows[name])
                yield Bucket(
                    name, figure, self.sums[name] / (figure.total or 1) if name in self.sums else None
                )


class Checklists:
    def __init__(self) -> None:
        self.answered = False
        self.rows: dict[str | None, Counter[CountRow]] = defaultdict(Counter)
        self.order: dict[str, None] = {}
        self.violations = 0
        self.first: list[Violation] = []

    def add(self, doc: str, flags: Iterable[tuple[Field, JudgedFlag]]) -> None:
        here: dict[str | None, list[int]] = {None: [0] * CORE}
        for field, flag in flags:
            self.order |= dict.fromkeys((*field.severities, flag.severity))
            for severity in (None, flag.severity):
                here.setdefault(severity, [0] * CORE)[COLUMNS[flag.outcome]] += 1
            self.violations += flag.violation
            if flag.violation and len(self.first) < MOST_VIOLATIONS:
                self.first.append(Violation(doc, field.name, flag.item, flag.why or ""))
        for severity, row in here.items():
            self.rows[severity][tuple(row)] += 1

    def flags(self) -> Flags | None:
        if not self.answered:
            return None
        severities = {name: group_score(self.rows[name]) for name in self.order if name in self.rows}
        return Flags(group_score(self.rows[None]), severities, self.violations, tuple(self.first))
