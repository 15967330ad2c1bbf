"""Scores as they were measured, kept as records that are only ever added."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec import UNSET
from msgspec.structs import astuple, replace

from labeller.core.exact_json import digest, dumps
from labeller.core.records import Sample
from labeller.core.release import CURRENT, GoldDocument, content_hash
from labeller.db import log
from labeller.quality.score.gate import MeasuredRun, measured_runs
from labeller.quality.score.gate_baseline import pin_of
from labeller.quality.score.judging import ScoredDocument, WithTyped, as_scored
from labeller.quality.score.match_rules import rules_named
from labeller.quality.score.metrics import BY_PART
from labeller.quality.score.sample_scoring import score_sample
from labeller.quality.score.scores import Scores
from labeller.quality.score.scoring import score
from labeller.workspace.base import Workspace
from labeller.workspace.log_writes import append
from labeller.workspace.releases.versions import all_releases, find_release
from labeller.workspace.scores.samples import runs_of
from labeller.workspace.scores.scoring import Cases, known_runs
from labeller.workspace.visibility import Hidden


def measure(
    ws: Workspace,
    runs: Sequence[str],
    release: str | None,
    rules: str,
    hidden: Hidden,
    sample: Sample | None = None,
) -> tuple[Scores, list[MeasuredRun]]:
    """Scores the runs, and says on what. The current gold is hashed on the way, as a release would be."""
    runs, chosen = known_runs(ws, runs), rules_named(rules)
    cases = Cases(ws, release, hidden)
    schema, documents = cases.schema, iter(cases) if sample else cases.watched()
    digests: list[str] = []

    def hashed(cases: Iterable[ScoredDocument]) -> Iterator[ScoredDocument]:
        for case in cases:
            digests.append(digest(dumps(_as_released(as_scored(schema, case[0], chosen)))))
            yield case

    named = None if release in (None, CURRENT) else find_release(ws, release)
    documents = documents if named else hashed(documents)
    if sample:
        scores = score_sample(schema, documents, runs, sample, chosen, runs_of(ws, sample), hidden.documents)
    else:
        scores = score(schema, documents, runs, chosen)
        scores = replace(scores, selection_warning=cases.selection_warning())
    gold = named.hash if named else content_hash(ws.current("schema").body.hash, ws.guidelines.hash, digests)
    named = named or next((each for each in reversed(all_releases(ws)) if each.hash == gold), None)
    return scores, measured_runs(scores, pin_of(named.version if named else None, gold, chosen.name, schema))


def _as_released(document: GoldDocument) -> GoldDocument:
    if not isinstance(document, WithTyped):
        return document
    return GoldDocument(*astuple(document)[: len(GoldDocument.__struct_fields__)])


def history(ws: Workspace) -> list[MeasuredRun]:
    """Oldest first. Two copies may each have recorded one score before they synced: it counts once."""
    found: dict[str, MeasuredRun] = {}
    for record in log.records(ws.db, MeasuredRun):
        found.setdefault(_key(record.body), record.body)
    return list(found.values())


def _key(measured: MeasuredRun) -> str:
    # A release of gold that was scored while it was current is the same gold under a new name.
    pin = replace(measured.pin, release=None)
    return dumps([measured.run, pin, measured.metrics], sort_keys=True)


def remember(ws: Workspace, scores: Sequence[MeasuredRun]) -> None:
    """Leaves out an invalid run, and a score that is already there.

    A record is shared and never removed, so it holds figures only. The run goes by its digest, since a
    private run's name is not for others, and may be that of another run in their copies.
    """
    valid = (each for each in scores if not each.invalid)
    bare = (_bare(each, ws.run(each.run).body.digest) for each in valid)
    new = {_key(each): each for each in bare}
    if new.keys() <= set(map(_key, history(ws))):
        return
    with ws.db.writing():
        known = set(map(_key, history(ws)))
        append(ws, [ws.record(each) for key, each in new.items() if key not in known])


def _bare(measured: MeasuredRun, run_digest: str) -> MeasuredRun:
    """Without the part figures, so that every version of labeller makes the same record of one score."""
    metrics = {name: each for name, each in measured.metrics.items() if name.partition(":")[0] not in BY_PART}
    return replace(
        measured,
        run=run_digest,
        metrics=metrics,
        first_violations=(),
        failing_parts=UNSET,
        selection_warning=UNSET,
    )


def trend(ws: Workspace, measured: MeasuredRun, metric: str = "f1") -> list[tuple[str, float]]:
    """Each run that was scored on the same gold by the same rules, in the order of their import."""
    values = {
        each.run: value
        for each in history(ws)
        if not each.pin.changes_since(measured.pin) and (value := each.metrics.get(metric)) is not None
    }
    return [(name, values[run.body.digest]) for name, run in ws.runs.items() if run.body.digest in values]
