"""What a change of the gold does to each run's score, and whether the gold is drifting toward a run."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from labeller.core.changes import Change, Pair
from labeller.core.field_types import value_key
from labeller.core.plain_text import code, counted
from labeller.core.predictions import Prediction
from labeller.core.release import GoldDocument
from labeller.core.schema import Schema
from labeller.db.derived import Predictions
from labeller.quality.score.judging import as_scored, judge
from labeller.quality.score.match_rules import Rules
from labeller.quality.score.tallies import f1_of, lift
from labeller.quality.statistics.figures import rounded
from labeller.quality.statistics.jackknife import CountRow
from labeller.workspace.base import Workspace
from labeller.workspace.document_states import DocumentState, read_runs

HEADING = "### Scores"
DRIFT_LEAST = 5
DRIFT_PERCENT = 80
_MISSES = {"missed": 1, "invented": 1, "wrong": 2}


@dataclass
class _Shift:
    rows: Counter[CountRow] = field(default_factory=Counter)
    """Documents by their hits and misses: after, then before."""
    matching: Counter[str] = field(default_factory=Counter)
    """By kind of change."""
    on_screen: int = 0
    """Of the matching corrections."""

    def f1(self, at: int) -> float | None:
        return f1_of(*(sum(row[at + i] * times for row, times in self.rows.items()) for i in (0, 1)))


class RunShifts:
    """Takes one document at a time, and keeps only counts."""

    def __init__(self, ws: Workspace, before: Schema, after: Schema, rules: Rules) -> None:
        self._ws, self._before, self._after, self.rules = ws, before, after, rules
        self._runs = {run: _Shift() for run in ws.runs}
        self._values: Counter[str] = Counter()
        """The changes that gave a cell a new value, which are those that can equal a prediction."""
        self._withheld = self._as_typed = self._other_cells = False

    def take(self, pair: Pair, changes: list[Change], state: DocumentState | None) -> None:
        old, new = self._scored(self._before, pair[0]), self._scored(self._after, pair[1])
        valued = [change for change in changes if change.kind in ("corrected", "added")]
        self._values.update(change.kind for change in valued)
        self._other_cells |= bool(old and old.labels.keys() - (new.labels if new else {}))
        unchanged = old and new and old.type == new.type and self._before is self._after and not changes
        if any(document and document.withheld for document in pair):
            unchanged = False  # A value that is scored as typed can change within its withheld cell.
        predictions = self._predictions(self._after, new, state)
        earlier = predictions if unchanged else self._predictions(self._before, old, state)
        for run, shift in self._runs.items():
            answers = _answers(predictions, run)
            after = self._counts(self._after, new, answers)
            before = after if unchanged else self._counts(self._before, old, _answers(earlier, run))
            if (old and old.labels) or (new and new.labels):
                shift.rows[after + before] += 1
            for change in valued:
                if _equal(change, answers.get(change.field)):
                    shift.matching[change.kind] += 1
                    if change.kind == "corrected" and change.after.label:
                        shift.on_screen += run in change.after.label.runs

    def _scored(self, schema: Schema, document: GoldDocument | None) -> GoldDocument | None:
        if document is None or not document.withheld:
            return document
        scored = as_scored(schema, document, self.rules)
        self._withheld |= bool(scored.withheld)
        self._as_typed |= len(scored.withheld) < len(document.withheld)
        return scored

    def _predictions(
        self, schema: Schema, document: GoldDocument | None, state: DocumentState | None
    ) -> Predictions:
        """Each version reads the runs with its own schema, as `score --release` does."""
        doc_type = schema.types.get(document.type) if document else None
        if state is None or doc_type is None:
            return {}
        if state.doc_type is doc_type or state.doc_type == doc_type:
            return state.predictions
        return read_runs(self._ws, state.info, doc_type, {})

    def _counts(
        self, schema: Schema, document: GoldDocument | None, answers: Mapping[str, Prediction]
    ) -> CountRow:
        hits = misses = 0
        if document:
            fields = schema.types[document.type].fields
            for cell in judge(schema, document, answers, self.rules):
                if fields[cell.field].type != "checklist":
                    hits += cell.outcome == "right"
                    misses += _MISSES.get(cell.outcome, 0)
        return hits, misses

    def _drifting(self, shift: _Shift) -> bool:
        """First labels do not count: accepting a good run's answers is what reviewing is for."""
        equal = shift.matching["corrected"]
        return equal >= DRIFT_LEAST and 100 * equal >= DRIFT_PERCENT * self._values["corrected"]

    def figures(self) -> dict[str, dict[str, Any]]:
        return {
            run: {
                "f1_before": shift.f1(2),
                "f1_after": shift.f1(0),
                "changes_matching": shift.matching.total(),
                "corrections_matching": shift.matching["corrected"],
                "drifting": self._drifting(shift),
            }
            for run, shift in self._runs.items()
        }

    def blocks(self, *, first: bool = False, note: str = "") -> list[str]:
        """As Markdown. A first release has nothing to compare with."""
        if not self._runs:
            return []
        lead = [f"Micro F1 under the {self.rules.name} rules."]
        if not first:
            lead.append("Each change in F1 has its 95% interval, with the document as the unit.")
            if self._values["added"] or self._other_cells:
                lead.append("The two versions do not label the same cells.")
        if self._as_typed:
            lead.append("Withheld imports that the schema cannot read are scored as they were typed.")
        if self._withheld:
            lead.append(f"{'Other withheld' if self._as_typed else 'Withheld'} cells are not scored.")
        lead += [note] * bool(note)
        lines = [f"- {self._line(run, shift, first)}" for run, shift in self._runs.items()]
        drifting = [self._warning(run, shift) for run, shift in self._runs.items() if self._drifting(shift)]
        return [HEADING, " ".join(lead), "\n".join(lines), *drifting]

    def _line(self, run: str, shift: _Shift, first: bool) -> str:
        before, after = shift.f1(2), shift.f1(0)
        if first:
            return f"{code(run)}: F1 {_f1_words(after)}"
        score = f"F1 {_f1_words(before)} to {_f1_words(after)}"
        if before is not None and after is not None and before != after:
            score += f", by {lift(shift.rows, f1_of).words('+.3f')}"
        return "; ".join([f"{code(run)}: {score}", *self._matching_words(run, shift)])

    def _matching_words(self, run: str, shift: _Shift) -> Iterable[str]:
        for kind, noun in (("corrected", "correction"), ("added", "new label")):
            if total := self._values[kind]:
                equal = shift.matching[kind]
                part = f"all {equal:,}" if equal == total > 1 else f"{equal:,}"
                yield f"of {counted(total, noun)}, {part} {'equals' if equal == 1 else 'equal'} {code(run)}"

    def _warning(self, run: str, shift: _Shift) -> str:
        return (
            f"**Warning: the gold is drifting toward {code(run)}.** {shift.matching['corrected']:,} of "
            f"{counted(self._values['corrected'], 'correction')} equal its prediction, which is recorded as "
            f"on screen for {shift.on_screen:,} of them. They may all be right. But if errors were looked "
            "for where this run disagrees, those that it shares with the gold remain, and its score is too "
            "high; `labeller spot-check` looks at cells drawn at random. "
            f"This warning is given when at least {DRIFT_LEAST} corrections, and at least {DRIFT_PERCENT}% "
            "of them all, equal one run. New labels do not count."
        )


def _answers(predictions: Predictions, run: str) -> dict[str, Prediction]:
    return {name: by_run[run] for name, by_run in predictions.items() if run in by_run}


def _equal(change: Change, prediction: Prediction | None) -> bool:
    """As typed values, whatever the rules: a near match is no sign that the value came from the run."""
    kind, label = change.after.field, change.after.label
    if kind is None or label is None or prediction is None or not prediction.usable:
        return False
    given = prediction.value
    if isinstance(label.value, dict) and isinstance(given, dict):
        # Only the labelled parts count, and what a run omits is its answer.
        whole = dict.fromkeys(kind.items, False) | given
        given = {key: whole.get(key) for key in label.value}
    return value_key(kind, label.value) == value_key(kind, given)


def _f1_words(f1: float | None) -> str:
    return "undefined" if f1 is None else rounded(f1)
