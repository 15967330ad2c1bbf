"""Feeds the scoring engine from the current gold or from a release."""

from collections.abc import Iterator, Sequence

from labeller.core.errors import LabellerError
from labeller.core.predictions import Prediction
from labeller.core.release import GoldDocument
from labeller.core.schema import Schema
from labeller.db.derived import Readings
from labeller.quality.score.judging import Case, Judged, as_scored, judge
from labeller.quality.score.match_rules import rules_named
from labeller.quality.score.scores import Scores
from labeller.quality.score.scoring import score
from labeller.workspace.base import Workspace
from labeller.workspace.dossiers import Dossier, read_runs, with_dossiers
from labeller.workspace.releases.gold_sets import (
    CURRENT,
    gold_document,
    gold_named,
    included_dossiers,
    unreadable_imports,
    with_typed,
)


def known_runs(ws: Workspace, runs: Sequence[str]) -> list[str]:
    """Each once, or every run if none is named."""
    if not ws.runs:
        raise LabellerError("there is no run yet; add one with `labeller import predictions FILE --name RUN`")
    for run in runs:
        ws.run(run)
    return list(dict.fromkeys(runs or ws.runs))


def cases_of(ws: Workspace, release: str | None = None) -> tuple[Schema, Iterator[Case]]:
    """Of the current gold, unless a version is given. A release is read with the schema that it froze."""
    if release in (None, CURRENT):
        dossiers = included_dossiers(ws, "Scoring")
        return ws.schema, ((_gold_of(each), _by_run(each.predictions)) for each in dossiers)
    gold = gold_named(ws, release)

    def cases() -> Iterator[Case]:
        for document, dossier in with_dossiers(ws, gold.documents()):
            kind = gold.schema.types.get(document.type)
            if dossier is None or kind is None:
                yield document, {}
            elif dossier.kind == kind:
                yield document, _by_run(dossier.predictions)
            else:
                yield document, _by_run(read_runs(ws, dossier.info, kind, {}))

    return gold.schema, cases()


def _gold_of(dossier: Dossier) -> GoldDocument:
    return with_typed(gold_document(dossier), unreadable_imports(dossier))


def _by_run(readings: Readings) -> dict[str, dict[str, Prediction]]:
    by_run: dict[str, dict[str, Prediction]] = {}
    for field, predictions in readings.items():
        for run, prediction in predictions.items():
            by_run.setdefault(run, {})[field] = prediction
    return by_run


def score_runs(
    ws: Workspace, runs: Sequence[str], release: str | None = None, rules: str = "native"
) -> Scores:
    runs, chosen = known_runs(ws, runs), rules_named(rules)
    return score(*cases_of(ws, release), runs, chosen)


def judged_cells(
    ws: Workspace, run: str, release: str | None = None, rules: str = "native"
) -> Iterator[Judged]:
    """Every labelled cell, right or not, in the order of the documents."""
    known_runs(ws, [run])
    chosen = rules_named(rules)
    schema, cases = cases_of(ws, release)
    for gold, runs in cases:
        yield from judge(schema, as_scored(schema, gold, chosen), runs.get(run, {}), chosen)
