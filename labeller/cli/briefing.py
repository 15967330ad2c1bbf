"""The `brief` command."""

import sys
from typing import Annotated

import typer

from labeller.cli.app import AsJson, app, workspace
from labeller.core.errors import LabellerError, suggestion


@app.command()
def brief(
    run: Annotated[str, typer.Argument(metavar="RUN", help="The name of a run.")],
    format: Annotated[
        str | None, typer.Option(metavar="NAME", help="md, github or json. Default: md.")
    ] = None,
    budget: Annotated[int, typer.Option(min=1, metavar="N", help="The most characters to print.")] = 30_000,
    release: Annotated[
        str | None, typer.Option(metavar="VERSION", help="Default: the gold as it stands.")
    ] = None,
    rules: Annotated[
        str, typer.Option(metavar="NAME", help="native, leaselens, contractix, snout or cuad.")
    ] = "native",
    as_json: AsJson = False,
) -> None:
    """Write up a run's failures, worst first, for a person or a model to act on."""
    from labeller.quality.score.brief import fitted
    from labeller.words.brief import FORMATS, GITHUB_LIMIT
    from labeller.workspace.scores.briefs import brief_of

    format = (format or ("json" if as_json else "md")).lower().replace("markdown", "md")
    if format not in FORMATS:
        raise LabellerError(f"there is no brief format {format!r}; {suggestion(format, list(FORMATS))}")
    if as_json and format != "json":
        raise LabellerError(f"--json and --format {format} differ; give one of them")
    with workspace() as ws:
        found = brief_of(ws, run, release, rules, budget)
        text = fitted(found, FORMATS[format], min(budget, GITHUB_LIMIT) if format == "github" else budget)
    sys.stdout.write(text)
