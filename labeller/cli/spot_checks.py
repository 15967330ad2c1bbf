"""The `spot-check` command."""

from typing import TYPE_CHECKING, Annotated

import typer

from labeller.cli.app import AsJson, app, suggest, workspace
from labeller.cli.blind import before_showing_answers
from labeller.cli.printing import print_json, say, table
from labeller.core.errors import LabellerError
from labeller.core.plain_text import counted, listed, one_line

if TYPE_CHECKING:
    from labeller.workspace.releases.spot_checks import SpotCheck, SpotCheckResult


@app.command("spot-check")
def spot_check(
    version: Annotated[
        str | None, typer.Option("--release", metavar="VERSION", help="Default: the latest.")
    ] = None,
    size: Annotated[
        int | None, typer.Option("--cells", "--size", min=1, max=10_000, metavar="N", help="Default: 59.")
    ] = None,
    seed: Annotated[
        int | None, typer.Option(min=0, max=2**53, metavar="N", help="Default: a random one.")
    ] = None,
    new: Annotated[
        bool, typer.Option("--new", help="Draw another sample. The report counts the draws.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Draw a random sample of a release to check, or report its error rate."""
    from msgspec import structs

    from labeller.workspace.releases import spot_checks
    from labeller.workspace.releases.gold_sets import find_release

    with workspace() as ws:
        release = find_release(ws, version)
        checks = [check for check in spot_checks.spot_checks(ws) if check.release == release.id]
        if new or not checks:
            checks.append(spot_checks.draw(ws, release, size or spot_checks.SIZE, seed))
        check = checks[-1]
        if seed not in (None, check.seed) or (size and min(size, check.population) != len(check.cells)):
            raise LabellerError(
                f"release {release.version} has a sample of {len(check.cells)} with seed {check.seed}, "
                "and a sample is fixed; leave out --cells and --seed to see it, or pass --new"
            )
        outcome = spot_checks.outcome_of(ws, check)
        before_showing_answers(ws, {mistake.doc for mistake in outcome.errors})
    if as_json:
        figures = {key: getattr(outcome, key) for key in ("checked", "finished", "error_rate", "upper_bound")}
        cells = [{"doc": doc, "field": field} for doc, field in check.cells]
        return print_json(
            structs.asdict(check) | structs.asdict(outcome) | figures | {"cells": cells, "draws": len(checks)}
        )
    say(*_report(check, outcome, len(checks)))
    return None if outcome.finished else suggest("review --queue spot-check")


def _report(check: "SpotCheck", outcome: "SpotCheckResult", draws: int) -> list[str]:
    from labeller.words.cells import as_typed

    lines = [
        f"Spot check of {outcome.version}: {outcome.size:,} of {counted(check.population, 'label')}, "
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
    errors = counted(len(outcome.errors), "error")
    if outcome.error_rate is None:
        lines.append(
            f"{outcome.checked:,} checked so far, with {errors}. The rate is not measured until all are."
        )
    else:
        lines += [
            f"{errors} in {outcome.size:,}: {outcome.error_rate:.1%}. With 95% confidence the rate is "
            f"{outcome.bound_words()}, if the checks are right.",
            f"Checked by {one_line(listed(list(outcome.checkers)))}"
            + f"; {outcome.own_labels:,} of the labels were the checker's own" * bool(outcome.own_labels)
            + ".",
        ]
    rows = [
        [
            each.doc,
            each.field,
            " → ".join(
                one_line("not stated" if v is None else as_typed(v), 40)
                for v in (each.released, each.checked)
            ),
        ]
        for each in outcome.errors
    ]
    return [*lines, *([table(rows, "  ")] if rows else [])]
