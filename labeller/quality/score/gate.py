"""Holding a run's figures against floors and against a pinned baseline."""

from collections.abc import Mapping
from typing import Literal

from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import replace

from labeller.core.errors import LabellerError, suggestion
from labeller.core.parts import within
from labeller.core.plain_text import counted, listed
from labeller.core.records import RecordBody
from labeller.quality.score.metrics import BY_PART, METRICS, RANKED
from labeller.quality.score.scores import RunScore, Scores, Violation

LOWER_IS_BETTER = frozenset(name for name, metric in METRICS.items() if not metric.higher_is_better)
NEED_TEXT = ("citation_recall", "unsupported_rate")
_BY_FIELD = ("f1", "precision", "recall", "accuracy")
_BY_PATH = ("f1", "precision", "recall")
_NOISE = 1e-9
"""A score that is exactly on its limit passes, whatever binary fractions make of the subtraction."""


class Pin(Struct, frozen=True, forbid_unknown_fields=True):
    """What must be the same for two scores to be comparable."""

    release: str | None
    """The version, for people: the hash decides. None where the gold is not that of any release."""
    release_hash: str
    rules: str
    rules_digest: str
    rulesets: dict[str, str | None] = {}
    """The version of each checklist's catalogue, by `type.field`."""
    sample: str | UnsetType = UNSET
    """The id of the sample, where the figures are its estimates."""

    def changes_since(self, pinned: "Pin") -> list[str]:
        changes = []
        if self.release_hash != pinned.release_hash and self.release and self.release == pinned.release:
            changes.append(
                f"release {self.release} had the hash {pinned.release_hash[7:15]} and has "
                f"{self.release_hash[7:15]}, as after a purge or in another project"
            )
        elif self.release_hash != pinned.release_hash:
            changes.append(
                f"the gold was release {pinned.release} ({pinned.release_hash[7:15]}) "
                f"and is now {self.release or 'unreleased'} ({self.release_hash[7:15]})"
            )
        if self.rules != pinned.rules:
            changes.append(f"the match rules were {pinned.rules} and are {self.rules}")
        elif self.rules_digest != pinned.rules_digest:
            changes.append("the schema's match rules have changed")
        if self.sample != pinned.sample:
            was, now = (
                f"the sample {pin.sample[-8:]}" if pin.sample else "all labelled cells"
                for pin in (pinned, self)
            )
            changes.append(f"the figures were from {was} and are from {now}")
        for name in sorted(self.rulesets.keys() | pinned.rulesets.keys()):
            was, now = (pin.rulesets.get(name, "absent") or "unversioned" for pin in (pinned, self))
            if was != now:
                changes.append(f"the ruleset of {name} was {was} and is {now}")
        return changes


class FailingParts(Struct, frozen=True):
    """The parts of one column, or of a field that has none, where some do not match the gold."""

    path: str
    right: int
    wrong: int
    missed: int
    invented: int


class MeasuredRun(RecordBody, frozen=True):
    """All that the gate and the history know of one score."""

    KIND = "score"
    run: str
    pin: Pin
    metrics: dict[str, float | None]
    """By name, also as `f1:FIELD` and `part_f1:FIELD.KEY`. None is "not measured"."""
    invalid: str | None = None
    """Why these figures describe a broken run or the wrong file, and not a system."""
    violations: int = 0
    first_violations: tuple[Violation, ...] = ()
    failing_parts: tuple[FailingParts, ...] | UnsetType = UNSET
    """Most failures first. Unset where every cell is one part, and in the history."""
    selection_warning: str | UnsetType | None = UNSET


def measured_runs(scores: Scores, pin: Pin) -> list[MeasuredRun]:
    found, pin = [], replace(pin, sample=scores.sample.id) if scores.sample else pin
    for run, score in scores.runs.items():
        metrics = {name: figure.value for name, figure in score.metrics.items()}
        for field, part in score.fields.items():
            metrics |= {f"{name}:{field}": getattr(part, name).value for name in _BY_FIELD}
        for path, part in score.parts.by_path().items():
            metrics |= {f"part_{name}:{path}": getattr(part, name).value for name in _BY_PATH}
        failing = _failing_parts(score) if scores.fields_with_parts else UNSET
        violations = (score.flags.violations, score.flags.first_violations) if score.flags else (0, ())
        found.append(
            MeasuredRun(run, pin, metrics, _invalid(score), *violations, failing, scores.selection_warning)
        )
    return found


def _failing_parts(score: RunScore) -> tuple[FailingParts, ...]:
    found = []
    for field, columns in score.parts.columns.items():
        tallies = {field: score.parts.fields[field].tally}
        tallies |= {f"{field}.{column}": each.tally for column, each in columns.items()}
        for path, t in tallies.items():
            if t.failures and not any(each.failures for p, each in tallies.items() if within(p, path)):
                found.append(FailingParts(path, t.right, t.wrong, t.missed, t.invented))
    return tuple(sorted(found, key=lambda each: -(each.wrong + each.missed + each.invented)))


def _invalid(score: RunScore) -> str | None:
    cells = score.tally.cells
    if score.flags and score.flags.overall.tally.tp + score.flags.overall.tally.fp:
        return None
    # One bad value makes a whole table invalid, and a run may rank passages without being sure of any.
    if score.parts.tp > score.tally.tp or any(point.recall for point in score.curve):
        return None
    if not cells:
        return None if score.flags else "no labelled cell was scored"
    if score.unanswered + score.invalid == cells:
        return f"it has no usable answer for any of the {counted(cells, 'labelled cell')}"
    if score.tally.fn and not score.metrics["coverage"].value:
        return "it gives no value at all, though the gold has some"
    return None


class Limit(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    baseline: float | None = None
    allowed_regression: float | None = None
    """How much worse than `baseline` the metric may get. None leaves the metric free to move."""
    floor: float | None = None
    ceiling: float | None = None
    """In place of a floor, where lower is better."""


class LimitCheck(Struct, frozen=True):
    metric: str
    kind: Literal["floor", "ceiling", "regression"]
    value: float | None
    limit: float
    """The worst value that passes."""
    baseline: float | None
    passed: bool


class Verdict(Struct, frozen=True):
    run: str
    passed: bool
    checks: tuple[LimitCheck, ...]
    violations: int
    first_violations: tuple[Violation, ...]
    invalid: str | None
    failing_parts: tuple[FailingParts, ...] = ()
    """Those that count towards a part figure that failed."""
    selection_warning: str | None = None


def check_names(limits: Mapping[str, Limit], measured: MeasuredRun) -> None:
    for name, limit in limits.items():
        if name in RANKED and name not in measured.metrics:
            raise LabellerError(f"the {measured.pin.rules} rules do not measure {name}; add --rules cuad")
        if name not in measured.metrics:
            raise LabellerError(f"there is no metric {name!r}; {suggestion(name, list(measured.metrics))}")
        wrong, right = ("floor", "ceiling") if name in LOWER_IS_BETTER else ("ceiling", "floor")
        if getattr(limit, wrong) is not None:
            better = "lower" if name in LOWER_IS_BETTER else "higher"
            raise LabellerError(f"{better} is better for {name}; give it a {right}, not a {wrong}")
        if limit.allowed_regression is not None and limit.baseline is None:
            raise LabellerError(f"{name} has no baseline to fall from; pin it with `--pin --allow {name}=…`")


def refuse_changed(pinned: Pin, measured: MeasuredRun, place: str, release_option: str) -> None:
    """`release_option` is how the command at hand chooses a release, up to the version."""
    if not (changes := measured.pin.changes_since(pinned)):
        return
    other_gold = measured.pin.release_hash != pinned.release_hash and measured.pin.release != pinned.release
    ways = [f"{release_option} {pinned.release}"] if other_gold else []
    if measured.pin.rules != pinned.rules:
        ways.append(f"--rules {pinned.rules}")
    if pinned.sample and not measured.pin.sample:
        ways.append("--sample")
    back = f"score with {' and '.join(ways)}, or " if ways else ""
    raise LabellerError(
        f"{place}: not compared, since {listed(changes)}; {back}run the accepted system again with --pin"
    )


def judge(measured: MeasuredRun, limits: Mapping[str, Limit]) -> Verdict:
    check_names(limits, measured)
    checks = []
    for name, limit in limits.items():
        value, sign = measured.metrics[name], -1 if name in LOWER_IS_BETTER else 1
        worst: dict[Literal["floor", "ceiling", "regression"], float | None] = {
            "floor": limit.floor,
            "ceiling": limit.ceiling,
        }
        if limit.baseline is not None and limit.allowed_regression is not None:
            worst["regression"] = limit.baseline - sign * limit.allowed_regression
        for kind, bound in worst.items():
            if bound is not None:
                passed = value is not None and sign * (value - bound) >= -_NOISE
                checks.append(LimitCheck(name, kind, value, bound, limit.baseline, passed))
    if not checks:
        raise LabellerError("the gate has nothing to check; give a floor such as `--floor f1=0.8`, or --pin")
    passed = all(check.passed for check in checks) and not measured.violations and not measured.invalid
    failed = [check.metric.partition(":") for check in checks if not check.passed]
    scopes = {path for metric, _, path in failed if metric in BY_PART}
    parts = (p for p in measured.failing_parts or () if any(within(p.path, s) is not None for s in scopes))
    return Verdict(
        measured.run,
        passed,
        tuple(checks),
        measured.violations,
        measured.first_violations,
        measured.invalid,
        tuple(parts),
        measured.selection_warning or None,
    )
