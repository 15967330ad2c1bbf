"""Drawing and extending the sample, and finding how far its labelling is."""

import secrets
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from labeller.core.errors import LabellerError
from labeller.core.plain_text import counted
from labeller.core.records import CellKind, Sample
from labeller.core.release import CURRENT
from labeller.quality.score.match_rules import NATIVE
from labeller.quality.score.sample_scoring import drawn_fields, drawn_gold, is_finished, whole_cell
from labeller.quality.score.sample_widths import more_cells_for, width_of
from labeller.quality.score.sampling import draw, random_number
from labeller.quality.score.scores import SampleFacts
from labeller.quality.score.strata import kind_of
from labeller.quality.statistics import stratified
from labeller.quality.statistics.figures import Figure
from labeller.workspace.base import Workspace, new_id
from labeller.workspace.log_writes import append
from labeller.workspace.releases.gold_sets import gold_document
from labeller.workspace.releases.versions import all_samples, find_release
from labeller.workspace.scores.scoring import Cases, hidden_from_scores, known_runs
from labeller.workspace.visibility import NOTHING_HIDDEN, visible_states


def sample_of(ws: Workspace, release: str | None = None) -> Sample:
    """The newest, or the one that a release carries."""
    samples = all_samples(ws)
    if not samples:
        raise LabellerError("there is no sample yet; draw one with `labeller sample --cells 200`")
    if release in (None, CURRENT):
        return samples[-1]
    named = find_release(ws, release)
    if (carried := next((each for each in samples if each.id == named.sample), None)) is None:
        raise LabellerError(f"release {named.version} is older than the sample; release again")
    return carried


def runs_of(ws: Workspace, sample: Sample) -> list[str]:
    """Those that made its strata, and that this copy has. Two names may hold the same predictions."""
    return [
        name
        for digest in dict.fromkeys(sample.runs)
        for name, run in ws.runs.items()
        if run.body.digest == digest
    ]


def _cells(ws: Workspace, runs: Sequence[str]) -> Iterator[tuple[str, str, CellKind]]:
    """Hidden predictions too, since which cells are drawn shows no answer."""
    for document, predictions in Cases(ws, None, NOTHING_HIDDEN):
        answers = [predictions.get(run, {}) for run in runs]
        for name, field in ws.schema.types[document.type].active.items() if document.text_hash else ():
            yield document.id, name, kind_of(field, answers)


def new_sample(ws: Workspace, size: int, seed: int | None, compared: Sequence[str] = ()) -> Sample:
    runs = known_runs(ws, compared) if compared else list(ws.runs)
    if compared and len(runs) < 2:
        raise LabellerError(f"{runs[0]} is named twice; name two runs to compare")
    seed = secrets.randbelow(10**6) if seed is None else seed
    strata = draw(_cells(ws, runs), size, seed, compared=bool(compared))
    sample = Sample(new_id(), seed, tuple(ws.run(run).body.digest for run in runs), bool(compared), strata)
    if not sample.size:
        raise LabellerError("no document has both a text and a type; add some with `labeller add PATH...`")
    return sample


def extended_sample(ws: Workspace, more: int) -> Sample:
    earlier = sample_of(ws)
    runs = runs_of(ws, earlier)
    if {ws.run(run).body.digest for run in runs} != set(earlier.runs):
        raise LabellerError(
            "the sample was drawn by a run that this copy lacks; extend it in the copy that has the run"
        )
    strata = draw(_cells(ws, runs), more, earlier.seed, compared=earlier.compared, earlier=earlier.strata)
    if strata == earlier.strata:
        raise LabellerError("the sample holds every cell already")
    sample = replace(earlier, id=new_id(), strata=strata, extensions=earlier.extensions + 1)
    had, has = ({cell for each in one.strata for cell in each.cells} for one in (earlier, sample))
    if lost := had - has:
        ws.notices.append(
            f"{counted(len(lost), 'cell')} of the earlier draw left the sample, as documents, "
            "texts or fields "
            "have changed. Their labels stay in the gold."
        )
    return sample


def keep_sample(ws: Workspace, sample: Sample) -> Sample:
    """The same draw again is not a new one."""
    if (earlier := all_samples(ws)) and replace(earlier[-1], id=sample.id) == sample:
        return earlier[-1]
    append(ws, [ws.record(sample, sample.id)])
    return sample


def in_walking_order(sample: Sample) -> list[str]:
    """Its documents, shuffled, so that neither a stratum nor a name decides which are labelled first."""
    return sorted(sample.by_document(), key=lambda doc: random_number(sample.seed, doc))


def unfinished_cells(ws: Workspace, sample: Sample) -> Iterator[tuple[str, list[str], list[str]]]:
    """Each document with its drawn fields that have no gold yet, in the schema's order, and its assignees."""
    drawn = sample.by_document()
    for state in visible_states(ws, in_walking_order(sample), "Reading the sample", predictions=False):
        document = gold_document(state)
        fields = drawn_fields(ws.schema, document, drawn[document.id])
        left = {field.name for field, _ in fields if not is_finished(document, field)}
        if left and not state.info.excluded:
            yield document.id, [name for name in state.cells if name in left], state.info.assigned


@dataclass
class Narrowing:
    """What a narrower interval would take."""

    run: str
    over: str | None
    """Set where the figure is the lift in accuracy over this run, and not the run's F1."""
    figure: Figure
    width: float
    more: int


def sample_progress(
    ws: Workspace, sample: Sample, width: float | None
) -> tuple[SampleFacts, list[Narrowing]]:
    """With no `width`, what half of today's would take."""
    hidden, tied = hidden_from_scores(ws), runs_of(ws, sample)
    pair = tied[:: len(tied) - 1] if sample.compared and tied[1:] else []
    runs = pair or list(ws.runs)
    gold = drawn_gold(ws.schema, Cases(ws, None, hidden), runs, NATIVE, sample, tied, hidden.documents)[0]
    found = []
    for run in (pair[1:] or runs) if gold.facts.is_estimated else ():
        estimate = stratified.difference if pair else stratified.ratio
        strata = (
            gold.lift(run, pair[0], "accuracy", whole_cell) if pair else gold.ratio(run, "f1", whole_cell)
        )
        if now := width_of(figure := estimate(strata)):
            wanted = width or now / 2
            more = more_cells_for(wanted, sample, strata, estimate)
            found.append(Narrowing(run, pair[0] if pair else None, figure, wanted, more))
    return gold.facts, found
