"""What a change of the gold does to each run's score, and whether the gold is drifting toward a run."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from labeller.core.changes import Change, Pair
from labeller.core.field_types import type_of
from labeller.core.predictions import Prediction
from labeller.core.release import GoldDocument
from labeller.core.schema import Schema
from labeller.core.sums import add_pairs
from labeller.quality.matching import gives
from labeller.quality.score.drift import equals_prediction
from labeller.quality.score.judging import as_scored, judge
from labeller.quality.score.match_rules import Rules
from labeller.quality.score.selection import LabelledCells
from labeller.quality.score.tallies import f1_of
from labeller.quality.statistics.jackknife import CountRow

DRIFT_LEAST = 5
DRIFT_PERCENT = 80
_MISSES = {"missed": 1, "invented": 1, "wrong": 2}
_ByField = Mapping[str, Mapping[str, Prediction]]


@dataclass
class RunShift:
    rows: Counter[CountRow] = field(default_factory=Counter)
    """Documents by their hits and misses: after, then before."""
    matching: Counter[str] = field(default_factory=Counter)
    """The changes that equal its prediction, by kind."""
    on_screen: int = 0
    """Of the matching corrections."""
    favouring: int = 0
    """The new alternatives that it gives."""

    @property
    def f1_before(self) -> float | None:
        return self._f1(2)

    @property
    def f1_after(self) -> float | None:
        return self._f1(0)

    def _f1(self, at: int) -> float | None:
        return f1_of(*(sum(row[at + i] * times for row, times in self.rows.items()) for i in (0, 1)))


class SteadyCounts:
    """What some documents would add to `RunShifts` in a later comparison that finds them unchanged."""

    def __init__(self, schema: Schema) -> None:
        self.labelled = LabelledCells(schema)
        self.rows: dict[str, Counter[CountRow]] = defaultdict(Counter)

    def sums(self) -> list[Any]:
        return [self.labelled.sums(), {run: list(rows.items()) for run, rows in self.rows.items()}]


class RunShifts:
    """Takes one document at a time, and keeps only counts."""

    def __init__(self, runs: Iterable[str], before: Schema, after: Schema, rules: Rules) -> None:
        self._before, self._after, self.rules = before, after, rules
        self.runs = {run: RunShift() for run in runs}
        self.values: Counter[str] = Counter()
        """The changes that gave a cell a new value, which are those that can equal a prediction."""
        self.alternatives = 0
        self.labelled = LabelledCells(after)
        self.has_withheld = self.has_typed = self.has_other_cells = False

    def take(
        self,
        pair: Pair,
        changes: list[Change],
        predictions_before: _ByField,
        predictions_after: _ByField,
        queues: Mapping[str, str | None],
        steady: SteadyCounts | None = None,
    ) -> None:
        """With `steady`, the comparison is whole only once its sums are given to `add`."""
        if pair[1]:
            (steady or self).labelled.take(
                pair[1], {run: _answers(predictions_after, run) for run in self.runs}, queues
            )
        self._take_alternatives(changes, predictions_after)
        old, new = self._scored(self._before, pair[0]), self._scored(self._after, pair[1])
        valued = [change for change in changes if change.kind in ("corrected", "added")]
        self.values.update(change.kind for change in valued)
        self.has_other_cells |= bool(old and old.labels.keys() - (new.labels if new else {}))
        unchanged = old and new and old.type == new.type and self._before is self._after and not changes
        if any(document and document.withheld for document in pair):
            unchanged = False  # A value that is scored as typed can change within its withheld cell.
        for run, shift in self.runs.items():
            answers = _answers(predictions_after, run)
            after = self._counts(self._after, new, answers)
            before = (
                after if unchanged else self._counts(self._before, old, _answers(predictions_before, run))
            )
            if (old and old.labels) or (new and new.labels):
                shift.rows[after + before] += 1
            if steady and new and new.labels:
                steady.rows[run][after + after] += 1
            for change in valued:
                if equals_prediction(change, answers):
                    shift.matching[change.kind] += 1
                    if change.kind == "corrected" and change.after.label:
                        shift.on_screen += run in change.after.label.runs

    def add(self, sums: list[Any], *, was_read: bool) -> None:
        """The sums of `SteadyCounts`. Documents that were read have been scored already."""
        labelled, rows = sums
        self.labelled.add(labelled)
        for run in () if was_read else rows:
            add_pairs(self.runs[run].rows, rows[run])

    def _take_alternatives(self, changes: list[Change], predictions: _ByField) -> None:
        for change in changes:
            for each in change.new_alternatives():
                self.alternatives += 1
                for run, whole in predictions.get(change.cell, {}).items():
                    own = whole.keys.get(".".join(change.key_path)) if change.key_path else whole
                    if own and change.after.field and run in self.runs:
                        self.runs[run].favouring += gives(change.after.field, each, own)

    def _scored(self, schema: Schema, document: GoldDocument | None) -> GoldDocument | None:
        if document is None or not document.withheld:
            return document
        scored = as_scored(schema, document, self.rules)
        self.has_withheld |= bool(scored.withheld)
        self.has_typed |= len(scored.withheld) < len(document.withheld)
        return scored

    def _counts(
        self, schema: Schema, document: GoldDocument | None, answers: Mapping[str, Prediction]
    ) -> CountRow:
        hits = misses = 0
        if document:
            fields = schema.types[document.type].fields
            for cell in judge(schema, document, answers, self.rules):
                if not type_of(fields[cell.field]).scored_by_item:
                    hits += cell.outcome == "right"
                    misses += _MISSES.get(cell.outcome, 0)
        return hits, misses

    def is_drifting(self, shift: RunShift) -> bool:
        """First labels do not count: accepting a good run's answers is what reviewing is for."""
        equal = shift.matching["corrected"]
        return equal >= DRIFT_LEAST and 100 * equal >= DRIFT_PERCENT * self.values["corrected"]

    def figures(self) -> dict[str, dict[str, Any]]:
        return {
            run: {
                "f1_before": shift.f1_before,
                "f1_after": shift.f1_after,
                "changes_matching": shift.matching.total(),
                "corrections_matching": shift.matching["corrected"],
                "alternatives_favouring": shift.favouring,
                "drifting": self.is_drifting(shift),
            }
            for run, shift in self.runs.items()
        }


def _answers(predictions: _ByField, run: str) -> dict[str, Prediction]:
    return {name: by_run[run] for name, by_run in predictions.items() if run in by_run}
