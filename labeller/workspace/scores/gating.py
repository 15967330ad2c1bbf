"""Scoring runs for a report, and holding them against floors and a baseline."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from labeller.core.errors import LabellerError, NotSaved
from labeller.core.release import CURRENT
from labeller.quality.score import gate, gate_baseline
from labeller.quality.score.gate import MeasuredRun
from labeller.quality.score.gate_baseline import GateResult
from labeller.quality.score.report import ScoreReport, chosen_slices
from labeller.quality.score.scores import SampleFacts
from labeller.words.sample import unfinished_words
from labeller.workspace.agreement.report import self_agreement
from labeller.workspace.base import Workspace
from labeller.workspace.files import read_text, write_text
from labeller.workspace.releases.versions import find_release
from labeller.workspace.scores import score_history
from labeller.workspace.scores.samples import sample_of
from labeller.workspace.scores.scoring import hidden_from_scores
from labeller.workspace.visibility import NOTHING_HIDDEN

BASELINE = "labeller-baseline.json"


@dataclass
class GateRequest:
    gate: bool = False
    pin: bool = False
    baseline: Path | None = None
    floor: Sequence[str] | None = None
    ceiling: Sequence[str] | None = None
    allow: Sequence[str] | None = None

    def __post_init__(self) -> None:
        if self.gate and self.pin:
            raise LabellerError("a run cannot be held against itself; give --gate or --pin, not both")
        # A limit that was typed and then not checked would let a failing run through.
        self.gate |= not self.pin and bool(self.baseline or self.floor or self.ceiling or self.allow)


def score_and_gate(
    ws: Workspace,
    runs: Sequence[str],
    release: str | None,
    rules: str,
    request: GateRequest,
    slices: Sequence[str] = (),
    *,
    sample: bool = False,
) -> tuple[ScoreReport, GateResult]:
    """Pins or gates as requested, and keeps the history."""
    version = CURRENT if release in (None, CURRENT) else find_release(ws, release).version
    hidden = hidden_from_scores(ws)
    drawn = sample_of(ws, release) if sample else None
    whole, measured = score_history.measure(ws, runs, release, rules, hidden, drawn)
    scores = whole
    report = ScoreReport(scores, version, self_agreement(ws), chosen_slices(scores, slices))
    if hidden:
        # A verdict on part of the gold would pass for one on all of it. Nor is such a score kept.
        report.hidden = sorted(hidden.documents)
        if request.gate or request.pin:
            whole, judged = score_history.measure(ws, runs, release, rules, NOTHING_HIDDEN, drawn)
            measured = [
                replace(
                    each,
                    first_violations=tuple(v for v in each.first_violations if v.doc not in hidden.documents),
                    failing_parts=each.failing_parts and (shown.failing_parts or ()),
                )
                for each, shown in zip(judged, measured, strict=True)
            ]
    result = apply_gate(measured, request, ws.root / BASELINE, "--release", whole.sample)
    if not (hidden or sample):
        _remember(ws, measured)
        report.trend = score_history.trend(ws, measured[0])
    return report, result


def _remember(ws: Workspace, measured: list[MeasuredRun]) -> None:
    try:
        score_history.remember(ws, measured)
    except NotSaved as error:
        ws.notices.append(f"The score is left out of the history. {error}")
    ws.notices += [
        f"{each.run} is invalid, and is left out of the history: {each.invalid}."
        for each in measured
        if each.invalid
    ]


def apply_gate(
    scores: list[MeasuredRun],
    request: GateRequest,
    default: Path,
    release_option: str,
    sample: SampleFacts | None = None,
) -> GateResult:
    """`default` is the baseline's place where none is named."""
    if not (request.gate or request.pin):
        return GateResult()
    if sample and not sample.is_estimated:
        raise LabellerError(
            f"there is no estimate to hold to a limit: {unfinished_words(sample)}; "
            "finish them with `labeller review --queue sample`"
        )
    typed = gate_baseline.typed_limits(request.floor or (), request.ceiling or (), request.allow or ())
    path = request.baseline or default
    needed = request.gate and (request.baseline or not typed)
    if needed and not path.exists():
        raise LabellerError(
            f"{path}: no baseline here; write one with --pin, or gate on a floor alone, as in --floor f1=0.8"
        )
    earlier = gate_baseline.read_baseline(read_text(path), str(path)) if path.exists() else None
    if request.gate:
        if earlier:
            gate.refuse_changed(earlier.pin, scores[0], str(path), release_option)
        limits = gate_baseline.overlaid(earlier.metrics if earlier else {}, typed)
        return GateResult([gate.judge(score, limits) for score in scores])
    if len(scores) > 1:
        raise LabellerError("a baseline is one run's score; give --pin a single run")
    [score] = scores
    baseline = gate_baseline.new_baseline(score, earlier, typed)
    if failed := [check for check in gate.judge(score, baseline.metrics).checks if not check.passed]:
        raise LabellerError(
            f"{score.run} is not pinned: its {failed[0].metric} of {failed[0].value:.4f} fails the "
            f"{failed[0].kind} of {failed[0].limit:g}; give another --{failed[0].kind}, or pin a better run"
        )
    path.parent.mkdir(parents=True, exist_ok=True)
    write_text(path, baseline.text())
    return GateResult(pinned=(path, baseline))
