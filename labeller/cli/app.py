"""The `labeller` command, its global options, and what every subcommand shares."""

import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from labeller.cli.help_text import Commands
from labeller.cli.printing import ProgressLine, on_a_terminal, warn
from labeller.core.plain_text import listed, visible

if TYPE_CHECKING:
    from labeller.workspace.base import Workspace

app = typer.Typer(
    cls=Commands,
    help="Review a model's contract extractions and turn them into versioned gold. Try `labeller demo`.",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120},
)

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
SheetOption = Annotated[
    str | None, typer.Option("--sheet", metavar="NAME", help="Of a workbook. Default: the widest table.")
]
Doc = Annotated[str, typer.Argument(metavar="DOC", help="A document's id. Its extension may be left off.")]


@dataclass
class Options:
    workspace: Path | None = None
    annotator: str | None = None
    quiet: bool = False


options = Options()


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"labeller {version('labeller')}")
        raise typer.Exit


@app.callback()
def _global_options(
    workspace: Annotated[
        Path | None,
        typer.Option("--workspace", "-w", envvar="LABELLER_WORKSPACE", metavar="DIR", help="The workspace."),
    ] = None,
    annotator: Annotated[
        str | None,
        typer.Option(
            "--as",
            envvar="LABELLER_ANNOTATOR",
            metavar="NAME",
            help="Who is working. Default: the login name.",
        ),
    ] = None,
    quiet: Annotated[bool, typer.Option("--quiet", "-q", help="Print only results and errors.")] = False,
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    options.workspace, options.annotator, options.quiet = workspace, annotator, quiet


@contextmanager
def workspace(*, edits: bool = True) -> Iterator["Workspace"]:
    from labeller.workspace.opening import open_workspace

    with (
        ProgressLine(options.quiet) as progress,
        open_workspace(options.workspace, options.annotator, progress, edits=edits) as ws,
    ):
        notify(*ws.notices)
        ws.notices.clear()
        ws.confirm_reveal = lambda docs: _confirm_reveal(ws.annotator, docs)
        yield ws
    notify(*ws.notices)


def _confirm_reveal(annotator: str, docs: list[str]) -> bool:
    question = (
        f"This shows the answers for {listed(docs, 3)}, in the open blind pass of {annotator}. "
        "It will be in the report. Go on?"
    )
    ProgressLine.clear()
    return on_a_terminal() and typer.confirm(visible(question), err=True)


def suggest(arguments: str) -> None:
    place = f"-w {shlex.quote(str(options.workspace))} " if options.workspace else ""
    notify(f"Next: labeller {place}{arguments}")


def notify(*lines: str) -> None:
    """Warnings and hints, which `--quiet` leaves out."""
    if not options.quiet:
        for line in lines:
            warn(line)


def confirm_done(*lines: str) -> None:
    """What a command that writes has done, which `--quiet` leaves out."""
    from labeller.cli.printing import say

    if not options.quiet:
        say(*lines)
