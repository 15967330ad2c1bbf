"""The command that scores runs against the gold."""

from typing import Annotated

import typer

from labeller.cli.app import AsJson, app, options, workspace
from labeller.cli.gate_options import Allowed, BaselineFile, Ceilings, Floors, Gate, GateRequest, PinOption
from labeller.cli.gating import scored
from labeller.cli.printing import print_json, say
from labeller.core.errors import LabellerError, suggestion

_FORMATS = {"text": "text", "markdown": "markdown", "md": "markdown", "json": "json"}


@app.command()
def score(
    runs: Annotated[
        list[str] | None,
        typer.Argument(metavar="RUN...", help="Later runs are compared with the first. Default: every run."),
    ] = None,
    release: Annotated[str | None, typer.Option(metavar="VERSION", help="Default: the current gold.")] = None,
    rules: Annotated[
        str, typer.Option("--rules", metavar="RULES", help="native, leaselens, contractix or snout.")
    ] = "native",
    by: Annotated[
        list[str] | None, typer.Option(metavar="KEY", help="Show just this slice, in full. May be repeated.")
    ] = None,
    output: Annotated[str, typer.Option("--format", metavar="F", help="text, markdown or json.")] = "text",
    as_json: AsJson = False,
    gate: Gate = False,
    pin: PinOption = False,
    baseline: BaselineFile = None,
    floor: Floors = None,
    ceiling: Ceilings = None,
    allow: Allowed = None,
) -> None:
    """Score runs against the gold, with 95% intervals."""
    from labeller.cli.blind import before_showing_answers
    from labeller.cli.scoring_json import report_json
    from labeller.cli.scoring_report import ScoreReport, chosen_slices
    from labeller.words import layout
    from labeller.words.score import blocks
    from labeller.workspace.agreement.report import self_agreement
    from labeller.workspace.releases.gold_sets import CURRENT, find_release

    if (form := "json" if as_json else _FORMATS.get(output.lower())) is None:
        raise LabellerError(f"there is no format {output!r}; {suggestion(output, list(_FORMATS))}")
    wanted = GateRequest(gate, pin, baseline, floor, ceiling, allow)
    with workspace() as ws:
        version = CURRENT if release in (None, CURRENT) else find_release(ws, release).version
        scores, outcome = scored(ws, runs or [], release, rules, wanted)
        slices = chosen_slices(scores, by or ())
        flags = (run.flags for run in scores.runs.values() if run.flags)
        if named := {violation.doc for each in flags for violation in each.first_violations}:
            before_showing_answers(ws, named)
        report = ScoreReport(scores, version, self_agreement(ws), slices, outcome.trend)
    if form == "json":
        print_json(report_json(report) | outcome.json())
    else:
        lay_out = layout.as_markdown if form == "markdown" else layout.as_text
        verdict = [layout.Verbatim(lines)] if (lines := outcome.lines()) else []
        say(lay_out([*blocks(report, explained=not options.quiet), *verdict]))
    raise typer.Exit(outcome.code)
