"""The command that scores runs against the gold."""

from typing import Annotated

import typer

from labeller.cli.app import AsJson, app, options, workspace
from labeller.cli.gate_options import Allowed, BaselineFile, Ceilings, Floors, Gate, OnSample, PinOption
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
        str, typer.Option("--rules", metavar="RULES", help="native, leaselens, contractix, snout or cuad.")
    ] = "native",
    by: Annotated[
        list[str] | None, typer.Option(metavar="KEY", help="Show just this slice, in full. May be repeated.")
    ] = None,
    sample: OnSample = False,
    precision: Annotated[
        str, typer.Option(metavar="SHARE", help="Name the least confidence from which this precision holds.")
    ] = "0.95",
    full: Annotated[
        bool, typer.Option("--full", help="Every metric, field, slice and class of each run.")
    ] = False,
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
    from labeller.quality.score.gate_baseline import typed_share
    from labeller.words import layout
    from labeller.words.gate import gate_json, gate_lines
    from labeller.words.score import score_blocks, summary_blocks
    from labeller.words.score_json import report_json
    from labeller.workspace.scores.gating import GateRequest, score_and_gate

    if (form := "json" if as_json else _FORMATS.get(output.lower())) is None:
        raise LabellerError(f"there is no format {output!r}; {suggestion(output, list(_FORMATS))}")
    request = GateRequest(gate, pin, baseline, floor, ceiling, allow)
    wanted = typed_share(precision, "--precision")
    with workspace() as ws:
        report, result = score_and_gate(ws, runs or [], release, rules, request, by or (), sample=sample)
    report.wanted_precision = wanted
    if form == "json":
        print_json(report_json(report) | gate_json(result))
    else:
        lay_out = layout.as_markdown if form == "markdown" else layout.as_text
        verdict = [layout.Verbatim(lines)] if (lines := list(gate_lines(result))) else []
        is_full = full or form == "markdown"
        blocks = (
            score_blocks(report, explained=not options.quiet)
            if is_full
            else summary_blocks(report, by=bool(by))
        )
        say(lay_out([*blocks, *verdict]))
    raise typer.Exit(0 if result.passed else 1)
