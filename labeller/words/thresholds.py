"""Precision against coverage, as a small plot and in words."""

from collections.abc import Iterator, Mapping, Sequence
from math import floor

from labeller.core.plain_text import one_line
from labeller.quality.score.scores import Threshold
from labeller.quality.score.thresholds import lowest_that_holds
from labeller.quality.statistics.figures import rounded

_MARKS = "●○×+◆"
_SHARED = "*"
_WIDTH, _HEIGHT = 41, 5


def plot_lines(runs: Mapping[str, Sequence[Threshold]]) -> Iterator[str]:
    """A mark for each threshold of the last few runs."""
    shown = dict(zip(_MARKS, list(runs.items())[-len(_MARKS) :], strict=False))
    points = [
        (mark, each.coverage.value or 0, each.precision.value or 0)
        for mark, (_, thresholds) in shown.items()
        for each in thresholds
    ]
    lowest = min(0.96, floor(min(precision for *_, precision in points) * 25) / 25)
    grid = [[" "] * _WIDTH for _ in range(_HEIGHT)]
    for mark, coverage, precision in points:
        row, column = (
            grid[round((1 - precision) / (1 - lowest) * (_HEIGHT - 1))],
            round(coverage * (_WIDTH - 1)),
        )
        row[column] = mark if row[column] in (" ", mark) else _SHARED
    legend = [f"{mark} {one_line(run, 24)}" for mark, (run, _) in shown.items()]
    for at, row in enumerate(grid):
        level = 1 - at * (1 - lowest) / (_HEIGHT - 1)
        yield f"  {level:.2f} ┤{''.join(row)}  {legend[at] if at < len(legend) else ''}".rstrip()
    yield f"       └0%{'─' * 6} coverage: cells given a value {'─' * 1}100%"


def least_words(least: float | str) -> str:
    return least if isinstance(least, str) else f"{least:g}"


def threshold_words(run: str, thresholds: Sequence[Threshold], wanted: float) -> str:
    goal = f"precision of {wanted:g}"
    if found := lowest_that_holds(thresholds, wanted):
        return (
            f"{run}: a {goal} holds from confidence {least_words(found.least)} up, with 95% confidence. "
            f"That keeps a value in {rounded(found.coverage.value or 0, '.0%')} of the cells."
        )
    best = max(thresholds, key=lambda each: each.precision_at_least)
    shown = (
        f"The most that is shown is {floor(best.precision_at_least * 100) / 100:.2f}, from "
        f"{least_words(best.least)} up."
    )
    if any((each.precision.value or 0) >= wanted for each in thresholds):
        return f"{run}: too few labels to show a {goal} at any confidence. {shown}"
    return f"{run}: no confidence gives a {goal} on these labels. {shown}"
