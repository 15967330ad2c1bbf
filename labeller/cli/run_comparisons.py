"""The command that compares two runs."""

from typing import Annotated

import typer

from labeller.cli.app import AsJson, app, workspace
from labeller.cli.printing import print_json, say


@app.command()
def compare(
    first: Annotated[str, typer.Argument(metavar="A", help="The earlier run.")],
    second: Annotated[str, typer.Argument(metavar="B", help="The run that may have fixed or broken cells.")],
    release: Annotated[str | None, typer.Option(metavar="VERSION", help="Default: the current gold.")] = None,
    rules: Annotated[
        str, typer.Option("--rules", metavar="RULES", help="native, leaselens, contractix, snout or cuad.")
    ] = "native",
    field: Annotated[str | None, typer.Option(metavar="NAME", help="Just this field.")] = None,
    full: Annotated[bool, typer.Option("--full", help="List every cell, with whole values.")] = False,
    as_json: AsJson = False,
) -> None:
    """List what B fixed, what it broke, what is still wrong, and where the two differ without gold."""
    from labeller.words.layout import as_text
    from labeller.words.run_comparison import comparison_blocks, comparison_json
    from labeller.workspace.releases.versions import find_release
    from labeller.workspace.scores.run_comparisons import compare_runs

    with workspace() as ws:
        found = compare_runs(ws, first, second, release, rules, field)
        version = None if release in (None, "current") else find_release(ws, release).version
    if as_json:
        print_json(comparison_json(found, version))
    else:
        say(as_text(comparison_blocks(found, version, full=full)))
