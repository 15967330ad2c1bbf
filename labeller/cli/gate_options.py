"""The options that `score` and `gate` share, what they lead to, and the verdict in words."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from labeller.cli.printing import table
from labeller.core.errors import LabellerError
from labeller.core.plain_text import counted, one_line

if TYPE_CHECKING:
    from labeller.quality.score.gate import LimitCheck, MeasuredRun, Verdict

BASELINE = "labeller-baseline.json"
_MOST_VIOLATIONS = 10


def _limit(name: str, help: str) -> Any:
    return typer.Option(name, metavar="METRIC=SHARE", help=f"{help} May be repeated.")


Gate = Annotated[bool, typer.Option("--gate", help="Exit with 1 below a floor, or on a regression.")]
PinOption = Annotated[bool, typer.Option("--pin", help="Write this score as the baseline.")]
BaselineFile = Annotated[Path | None, typer.Option(metavar="FILE", help=f"Default: {BASELINE}.")]
Floors = Annotated[list[str] | None, _limit("--floor", "The least that passes, as in f1=0.8.")]
Ceilings = Annotated[list[str] | None, _limit("--ceiling", "The most that passes, where lower is better.")]
Allowed = Annotated[list[str] | None, _limit("--allow", "How much worse than the baseline still passes.")]


@dataclass
class GateRequest:
    gate: bool = False
    pin: bool = False
    baseline: Path | None = None
    floor: list[str] | None = None
    ceiling: list[str] | None = None
    allow: list[str] | None = None

    def __post_init__(self) -> None:
        if self.gate and self.pin:
            raise LabellerError("a run cannot be held against itself; give --gate or --pin, not both")
        # A limit that was typed and then not checked would let a failing run through.
        self.gate |= not self.pin and bool(self.baseline or self.floor or self.ceiling or self.allow)


@dataclass
class GateResult:
    verdicts: list["Verdict"] = field(default_factory=list)
    pinned: Path | None = None
    notes: list[str] = field(default_factory=list)
    trend: list[tuple[str, float]] = field(default_factory=list)

    @property
    def code(self) -> int:
        return int(not all(verdict.passed for verdict in self.verdicts))

    def json(self) -> dict[str, Any]:
        gate = {"passed": not self.code, "runs": {verdict.run: verdict for verdict in self.verdicts}}
        return ({"gate": gate} if self.verdicts else {}) | (
            {"pinned": str(self.pinned)} if self.pinned else {}
        )

    def lines(self) -> list[str]:
        return [*(line for verdict in self.verdicts for line in _verdict_lines(verdict)), *self.notes]


def _verdict_lines(verdict: "Verdict") -> list[str]:
    more = verdict.violations - _MOST_VIOLATIONS
    return [
        f"Gate {'passed' if verdict.passed else 'FAILED'}: {one_line(verdict.run)}",
        table([_check_words(check) for check in verdict.checks], "  "),
        *(
            "  FAIL  " + one_line(f"{each.doc}, {each.item}: {each.why}")
            for each in verdict.first_violations[:_MOST_VIOLATIONS]
        ),
        *[f"  FAIL  and {counted(more, 'more violation')}"] * (more > 0),
        *[f"  FAIL  the run is invalid: {verdict.invalid}"] * bool(verdict.invalid),
    ]


def _check_words(check: "LimitCheck") -> list[str]:
    needs = f"{check.kind} {check.limit:.4f}"
    if check.kind == "regression" and check.baseline is not None:
        needs = f"baseline {check.baseline:.4f}, allowed to reach {check.limit:.4f}"
    value = "not measured" if check.value is None else f"{check.value:.4f}"
    return ["ok  " if check.passed else "FAIL", check.metric, value, needs]


def decide(
    scores: list["MeasuredRun"], wanted: GateRequest, default: Path, release_option: str
) -> GateResult:
    """Pins or gates, as wanted. `default` is the baseline's place where none is named."""
    from labeller.quality.score import gate, gate_baseline
    from labeller.workspace.files import read_text, write_text

    if not (wanted.gate or wanted.pin):
        return GateResult()
    typed = gate_baseline.typed_limits(wanted.floor or (), wanted.ceiling or (), wanted.allow or ())
    path = wanted.baseline or default
    needed = wanted.gate and (wanted.baseline or not typed)
    if needed and not path.exists():
        raise LabellerError(
            f"{path}: no baseline here; write one with --pin, or gate on a floor alone, as in --floor f1=0.8"
        )
    earlier = gate_baseline.read_baseline(read_text(path), str(path)) if path.exists() else None
    if wanted.gate:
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
    figures = ", ".join(f"{name} {limit.baseline:.4f}" for name, limit in baseline.metrics.items())
    note = f"Pinned {score.run} on release {score.pin.release} ({figures}). Commit {path} beside your CI."
    return GateResult(pinned=path, notes=[one_line(note)])
