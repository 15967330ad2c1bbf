"""Commands that say how far the labels can be trusted."""

from typing import Annotated

import typer

from labeller.cli.app import AsJson, app, workspace
from labeller.cli.printing import print_json, say
from labeller.core.errors import LabellerError


@app.command()
def agreement(
    everything: Annotated[
        bool, typer.Option("--all", help="List every disagreement, and show each run by field.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Report self-agreement, agreement between people, and people against models."""
    from labeller.words.agreement import agreement_json, agreement_lines
    from labeller.workspace.agreement import report as measuring

    with workspace() as ws:
        report = measuring.agreement(ws)
    return print_json(agreement_json(report)) if as_json else say(*agreement_lines(report, everything))


@app.command()
def anchoring(
    share: Annotated[
        str | None,
        typer.Option(
            "--share", metavar="SHARE", help="Hide predictions in this share of documents: 0.2 or 20%."
        ),
    ] = None,
    seed: Annotated[
        int | None, typer.Option(min=0, max=2**53, metavar="N", help="Chooses those documents.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Compare each run's accuracy on labels made with and without predictions in sight."""
    from labeller.words.agreement import bias_lines
    from labeller.workspace.agreement import prediction_bias as measuring

    wanted = None if share is None else _read_share(share)
    with workspace() as ws:
        measuring.set_unassisted(ws, wanted, seed)
        report = measuring.prediction_bias(ws)
    return print_json(report) if as_json else say(*bias_lines(report))


def _read_share(text: str) -> float:
    words = text.strip().replace(",", ".")
    try:
        share = float(words.removesuffix("%")) / (100 if words.endswith("%") else 1)
    except ValueError:
        share = -1
    if not 0 <= share <= 1:
        raise LabellerError(f"--share {text!r} is not a share from 0 to 1; write one such as 0.2 or 20%")
    return round(share, 12)
