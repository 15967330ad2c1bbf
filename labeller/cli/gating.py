"""The `gate` command, which needs no workspace."""

from pathlib import Path
from typing import Annotated

import typer
from msgspec import UNSET

from labeller.cli.app import AsJson, SheetOption, app, notify
from labeller.cli.gate_options import (
    Allowed,
    BaselineFile,
    Ceilings,
    Floors,
    OnSample,
    PinOption,
)
from labeller.cli.printing import print_json, say
from labeller.core.plain_text import counted, listed
from labeller.words.layout import Section, as_text, table


@app.command()
def gate(
    export: Annotated[Path, typer.Argument(metavar="EXPORT", help="The folder of a native export.")],
    predictions: Annotated[Path, typer.Argument(metavar="PREDICTIONS", help="A file or folder of them.")],
    baseline: BaselineFile = None,
    floor: Floors = None,
    ceiling: Ceilings = None,
    allow: Allowed = None,
    pin: PinOption = False,
    rules: Annotated[
        str, typer.Option(metavar="NAME", help="native, leaselens, contractix, snout or cuad.")
    ] = "native",
    format: Annotated[
        str | None, typer.Option(metavar="NAME", help="The predictions' format. Default: by their shape.")
    ] = None,
    documents: Annotated[
        list[Path] | None,
        typer.Option(metavar="PATH", help="The contracts, for the metrics that need their text."),
    ] = None,
    sample: OnSample = False,
    sheet: SheetOption = None,
    as_json: AsJson = False,
) -> None:
    """Hold predictions against an exported release and a baseline. Needs no workspace."""
    from labeller.quality.score.gate import NEED_TEXT
    from labeller.quality.score.metrics import metric_named, shown_metrics
    from labeller.words.gate import gate_json, gate_lines
    from labeller.words.sample import scope_lines
    from labeller.workspace.scores.exported_gold import open_export, read_run
    from labeller.workspace.scores.gating import BASELINE, GateRequest, apply_gate

    request = GateRequest(not pin, pin, baseline, floor, ceiling, allow)
    run = read_run(open_export(export), predictions, format, documents or (), sheet)
    scores, measured = run.measure(predictions.resolve().stem, rules, sample=sample)
    figures = scores.runs[measured.run].metrics
    notify(*run.warnings)
    if run.strangers:
        notify(f"Not in the release, so not scored: {listed(run.strangers, 3)}.")
    if run.lacking_text:
        notify(
            f"The export holds no text, and {counted(len(run.lacking_text), 'document')} had one in the "
            f"workspace, so {' and '.join(NEED_TEXT)} are not measured; pass the contracts with "
            "--documents, or export --with-text."
        )
    if run.paired_by_words(rules):
        notify("Without the text, passages are paired by their words, which may move the part figures.")
    result = apply_gate([measured], request, Path(BASELINE), "an export of release", scores.sample)
    if as_json:
        about: dict[str, object] = {
            "release": run.export.version,
            "rules": measured.pin.rules,
            "without_text": run.lacking_text,
        }
        about |= {"selection_warning": scores.selection_warning, "sample": scores.sample}
        print_json(about | {"metrics": figures} | gate_json(result))
    else:
        ordered = shown_metrics(figures, measured.failing_parts is not UNSET)
        shown = {n: f for n, f in ordered.items() if f.value is not None or n in NEED_TEXT}
        title = f"Release {run.export.version}, {measured.pin.rules} rules, with 95% intervals"
        notes = [*scope_lines(scores.sample)] if scores.sample else []
        if scores.selection_warning:
            notes.append(f"Warning: {scores.selection_warning}")
        if run.export.sample and not sample:
            notes.append("The release has a sample, from which --sample estimates for the whole collection.")
        say(as_text([Section(title, notes=notes)]))
        say(table([[metric_named(name).title, each.words()] for name, each in shown.items()], "  "), "")
        say(*gate_lines(result))
        if not result.passed:
            notify("To see each failure, import the run into the workspace and use `labeller brief`.")
    raise typer.Exit(0 if result.passed else 1)
