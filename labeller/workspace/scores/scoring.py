"""Feeds the scoring engine from the current gold or from a release."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from labeller.core.document_state import DocumentState
from labeller.core.errors import LabellerError
from labeller.core.parts import within
from labeller.core.predictions import Prediction
from labeller.core.release import CURRENT, GoldDocument
from labeller.db.derived import Predictions
from labeller.quality.score.judging import Judged, ScoredDocument, judge
from labeller.quality.score.match_rules import NATIVE, rules_named
from labeller.quality.score.part_judging import JudgedPart, failing_parts
from labeller.quality.score.scores import Scores
from labeller.quality.score.scoring import score
from labeller.quality.score.selection import LabelledCells
from labeller.workspace.base import Workspace
from labeller.workspace.releases.gold_sets import (
    gold_document,
    gold_named,
    included_states,
    predictions_under,
    unreadable_imports,
    with_states,
    with_typed,
)
from labeller.workspace.visibility import Hidden, hidden_from, say_left_out


def known_runs(ws: Workspace, runs: Sequence[str]) -> list[str]:
    """Each once, or every run if none is named."""
    if not ws.runs:
        raise LabellerError("there is no run yet; add one with `labeller import predictions FILE --name RUN`")
    for run in runs:
        ws.run(run)
    return list(dict.fromkeys(runs or ws.runs))


def hidden_from_scores(ws: Workspace) -> Hidden:
    say_left_out(ws, (hidden := hidden_from(ws)).documents)
    return hidden


class Cases:
    """The documents to score, of the current gold unless a version is given. They are read once."""

    def __init__(self, ws: Workspace, release: str | None, hidden: Hidden) -> None:
        # Without its predictions, every value of a document would count as missed.
        self._ws, self._hidden = ws, Hidden(hidden.documents)
        self._released = None if release in (None, CURRENT) else gold_named(ws, release, self._hidden)
        self.schema = self._released.schema if self._released else ws.schema
        """A release is read with the schema that it froze."""
        self._labelled = LabelledCells(self.schema)

    def _read(self) -> Iterator[tuple[GoldDocument, Predictions, DocumentState | None]]:
        ws = self._ws
        if self._released is None:
            for each in included_states(ws, self._hidden, "Scoring"):
                yield _gold_of(each), each.predictions, each
        else:
            for document, state in with_states(ws, self._released.documents(), self._hidden):
                yield document, predictions_under(ws, self.schema, document, state), state

    def __iter__(self) -> Iterator[ScoredDocument]:
        return ((document, _by_run(predictions)) for document, predictions, _ in self._read())

    def watched(self) -> Iterator[ScoredDocument]:
        """Noting on the way what `selection_warning` needs."""
        for document, predictions, state in self._read():
            self._labelled.take(document, runs := _by_run(predictions), state.first_queues() if state else {})
            yield document, runs

    def selection_warning(self) -> str | None:
        return self._labelled.warning()


def _gold_of(state: DocumentState) -> GoldDocument:
    return with_typed(gold_document(state), unreadable_imports(state))


def _by_run(predictions: Predictions) -> dict[str, dict[str, Prediction]]:
    by_run: dict[str, dict[str, Prediction]] = {}
    for field, answers in predictions.items():
        for run, prediction in answers.items():
            by_run.setdefault(run, {})[field] = prediction
    return by_run


def score_runs(
    ws: Workspace, runs: Sequence[str], release: str | None = None, rules: str = "native"
) -> Scores:
    runs, chosen = known_runs(ws, runs), rules_named(rules)
    cases = Cases(ws, release, hidden_from_scores(ws))
    scores = score(cases.schema, cases.watched(), runs, chosen)
    return replace(scores, selection_warning=cases.selection_warning())


def failing_cells(
    ws: Workspace, run: str, field: str | None = None, column: str = ""
) -> Iterator[tuple[Judged, list[JudgedPart]]]:
    """Against the current gold, each with its failing parts. With a column, those in which it fails."""
    known_runs(ws, [run])
    cases = Cases(ws, None, hidden_from_scores(ws))
    schema = cases.schema
    for gold, runs in cases:
        for cell in judge(schema, gold, runs.get(run, {})):
            if field in (None, cell.field):
                declared = schema.types[gold.type].active[cell.field]
                parts = failing_parts(declared, gold.labels[cell.field], cell, NATIVE)
                parts = [part for part in parts if within(part.pair.column, column) is not None]
                if parts or (cell.failed and not column):
                    yield cell, parts
