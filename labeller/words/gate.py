"""A gate's verdict, as lines and as JSON."""

from collections.abc import Iterator
from typing import Any

from labeller.core.plain_text import counted, one_line
from labeller.quality.score.gate import LimitCheck
from labeller.quality.score.gate_baseline import GateResult
from labeller.words.layout import table

_MOST_VIOLATIONS = 10
_MOST_PARTS = 10


def gate_json(result: GateResult) -> dict[str, Any]:
    report: dict[str, Any] = {}
    if result.verdicts:
        report["gate"] = {"passed": result.passed, "runs": {each.run: each for each in result.verdicts}}
    if result.pinned:
        report["pinned"] = str(result.pinned[0])
    return report


def gate_lines(result: GateResult) -> Iterator[str]:
    for verdict in result.verdicts:
        yield f"Gate {'passed' if verdict.passed else 'FAILED'}: {one_line(verdict.run)}"
        yield table([_check_words(check) for check in verdict.checks], "  ")
        if parts := verdict.failing_parts:
            rows = [[one_line(p.path), p.right, p.wrong, p.missed, p.invented] for p in parts[:_MOST_PARTS]]
            yield table([["parts that fail", "right", "wrong", "missed", "invented"], *rows], " " * 8)
            if len(parts) > _MOST_PARTS:
                yield f"        and {len(parts) - _MOST_PARTS:,} more, which --json lists"
        shown = verdict.first_violations[:_MOST_VIOLATIONS]
        yield from ("  FAIL  " + one_line(f"{each.doc}, {each.item}: {each.why}") for each in shown)
        if more := verdict.violations - len(shown):
            yield f"  FAIL  and {counted(more, 'more violation')}"
        if verdict.invalid:
            yield f"  FAIL  the run is invalid: {verdict.invalid}"
    if result.pinned:
        path, baseline = result.pinned
        figures = ", ".join(f"{name} {limit.baseline:.4f}" for name, limit in baseline.metrics.items())
        yield one_line(
            f"Pinned {baseline.run} on release {baseline.pin.release} ({figures}). "
            f"Commit {path} beside your CI."
        )


def _check_words(check: LimitCheck) -> list[str]:
    needs = f"{check.kind} {check.limit:.4f}"
    if check.kind == "regression" and check.baseline is not None:
        needs = f"baseline {check.baseline:.4f}, allowed to reach {check.limit:.4f}"
    value = "not measured" if check.value is None else f"{check.value:.4f}"
    return ["ok  " if check.passed else "FAIL", check.metric, value, needs]
