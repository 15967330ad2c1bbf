"""A run's counts of parts, by document, so that intervals keep the document as their unit."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

from labeller.quality.score.macro import FieldCounts, macro
from labeller.quality.score.scores import GroupScore, PartScore
from labeller.quality.score.tallies import MISSED, RIGHT, VALUED, WRONG, group_score, regrouped
from labeller.quality.statistics.figures import Figure
from labeller.quality.statistics.jackknife import CountRow, CountRows

ONE_PART = [tuple(int(at == column) for at in range(VALUED)) for column in range(VALUED)]
"""The counts of a scalar cell, by its outcome's column."""


class PartCounter:
    def __init__(self) -> None:
        self.codes: dict[tuple[str, CountRow], int] = {}
        self.patterns: Counter[FieldCounts] = Counter()
        self.rows: Counter[CountRow] = Counter()
        self.slices: dict[str, Counter[CountRow]] = defaultdict(Counter)
        self.columns: dict[tuple[str, str], Counter[CountRow]] = defaultdict(Counter)

    def add_columns(self, field: str, counts: Mapping[str, CountRow]) -> None:
        for column, row in counts.items():
            if column:
                self.columns[field, column][row] += 1

    def add(self, cells: Sequence[tuple[str, CountRow]], groups: Iterable[str]) -> CountRow:
        """One document's fields, each with its parts by outcome. Returns their sum."""
        codes = self.codes
        self.patterns[tuple([codes.setdefault(cell, len(codes)) for cell in cells])] += 1
        row = tuple(map(sum, zip((0,) * VALUED, *[counts for _, counts in cells], strict=True)))
        self.rows[row] += 1
        for group in groups:
            self.slices[group][row] += 1
        return row

    def result(
        self, slices: Sequence[str], columns: Mapping[str, Iterable[str]]
    ) -> tuple[PartScore, dict[str, Figure]]:
        """With its metrics by name. `columns` has every field, in the order to show."""
        cells = dict(enumerate(self.codes))
        fields: dict[str, Counter[CountRow]] = defaultdict(Counter)
        for pattern, times in self.patterns.items():
            for code in pattern:
                name, row = cells[code]
                fields[name][row] += times
        scored = [name for name in columns if name in fields]
        whole = _score(self.rows)
        metrics = {f"part_{name}": getattr(whole, name) for name in ("f1", "precision", "recall")}
        metrics |= {f"macro_part_{name}": mean for name, mean in macro(self.patterns, cells).items()}
        return PartScore(
            whole,
            {name: _score(fields[name]) for name in scored},
            {name: {each: _score(self.columns[name, each]) for each in columns[name]} for name in scored},
            {name: _score(self.slices[name]) for name in slices},
        ), metrics


def with_valued(row: CountRow) -> CountRow:
    return (*row, row[RIGHT] + row[MISSED] + row[WRONG], row[RIGHT])


def _score(rows: CountRows) -> GroupScore:
    return group_score(regrouped(rows, with_valued))
