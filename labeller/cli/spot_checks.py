"""The `spot-check` command."""

from typing import Annotated

import typer

from labeller.cli.app import AsJson, app, suggest, workspace
from labeller.cli.printing import print_json, say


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

    from labeller.words.spot_check import spot_check_lines
    from labeller.workspace.releases.spot_checks import spot_check_of

    with workspace() as ws:
        shown = spot_check_of(ws, version, size, seed, new=new)
    check, result = shown.check, shown.result
    if as_json:
        figures = {key: getattr(result, key) for key in ("checked", "finished", "error_rate", "upper_bound")}
        cells = [{"doc": doc, "field": field} for doc, field in check.cells]
        rest = {"errors": shown.mistakes, "cells": cells, "draws": shown.draws}
        return print_json(structs.asdict(check) | structs.asdict(result) | figures | rest)
    say(*spot_check_lines(check, result, shown.mistakes, shown.draws))
    return None if result.finished else suggest("review --queue spot-check")
