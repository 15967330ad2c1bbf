"""A spot check in words."""

import math
from collections.abc import Sequence

from labeller.core.plain_text import counted, listed, one_line
from labeller.core.records import SpotCheck
from labeller.quality.spot_check import Mistake, SpotCheckResult
from labeller.words.cells import as_typed
from labeller.words.layout import table


def spot_check_lines(
    check: SpotCheck, result: SpotCheckResult, mistakes: Sequence[Mistake], draws: int
) -> list[str]:

    lines = [
        f"Spot check of {result.version}: {result.size:,} of {counted(check.population, 'label')}, "
        f"drawn at random with seed {check.seed}."
    ]
    if check.without_text:
        lines.append(
            f"It says nothing of the {counted(check.without_text, 'label')} in documents without text."
        )
    if draws > 1:
        lines.append(
            f"This is draw {draws} from this release. Keeping only the best of several voids the bound."
        )
    errors = counted(len(result.errors), "error")
    if result.error_rate is None:
        lines.append(
            f"{result.checked:,} checked so far, with {errors}. The rate is not measured until all are."
        )
    else:
        lines += [
            f"{errors} in {result.size:,}: {result.error_rate:.1%}. With 95% confidence the rate is "
            f"{bound_words(result)}, if the checks are right.",
            f"Checked by {one_line(listed(list(result.checkers)))}"
            + (f"; {result.own_labels:,} of the labels were the checker's own" if result.own_labels else "")
            + ".",
        ]
    rows = [
        [
            each.doc,
            each.field,
            one_line("; ".join(each.parts), 160)
            or " → ".join(
                one_line("not stated" if v is None else as_typed(v), 40)
                for v in (each.released, each.checked)
            ),
        ]
        for each in mistakes
    ]
    return [*lines, *([table(rows, "  ")] if rows else [])]


def bound_words(result: SpotCheckResult) -> str:
    assert result.upper_bound is not None
    # Rounding down would claim too much.
    words = f"at most {math.ceil(result.upper_bound * 1000) / 1000:.1%}"
    if result.lost:
        words += (
            f", counting as errors the {counted(result.lost, 'drawn label')} that can no longer be checked"
        )
    return words
