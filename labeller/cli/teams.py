"""Commands for labelling as a team: assigning documents, syncing copies and joining."""

import shlex
from collections import Counter
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from labeller.cli.app import AsJson, app, confirm_done, notify, options, workspace
from labeller.cli.inbox import tell_of_inbox
from labeller.cli.printing import ProgressLine, print_json
from labeller.core.errors import LabellerError
from labeller.core.plain_text import counted
from labeller.words.layout import table

_NOUNS = {
    "texts": "text",
    "decisions": "decision",
    "marks": "mark",
    "runs": "run",
    "schema": "schema version",
    "guidelines": "guidelines version",
    "releases": "release",
    "records": "other record",
    "originals": "original",
}


class KeepOption(StrEnum):
    mine = "mine"
    theirs = "theirs"


def _in_words(tally: Counter[str]) -> str:
    return ", ".join(counted(tally[key], noun) for key, noun in _NOUNS.items() if tally[key]) or "nothing"


@app.command()
def assign(
    names: Annotated[list[str], typer.Argument(metavar="NAME", help="As they pass it to --as.")],
    overlap: Annotated[
        str, typer.Option(metavar="SHARE", help="Documents that several label: a share (20%) or a count (5).")
    ] = "0",
    each: Annotated[int, typer.Option(min=2, metavar="N", help="How many label each of those.")] = 2,
    doc: Annotated[
        list[str] | None, typer.Option("--doc", metavar="DOC", help="Default: all unassigned and unfinished.")
    ] = None,
    tag: Annotated[
        list[str] | None, typer.Option("--tag", metavar="TAG", help="Only documents with this tag.")
    ] = None,
    type_name: Annotated[str | None, typer.Option("--type", help="Only documents of this type.")] = None,
    sample: Annotated[bool, typer.Option("--sample", help="Only the cells that `sample` drew.")] = False,
    limit: Annotated[int | None, typer.Option("--docs", min=1, metavar="N", help="At most so many.")] = None,
    seed: Annotated[int, typer.Option(metavar="N", help="The same seed deals the same way.")] = 0,
    remove: Annotated[bool, typer.Option("--remove", help="Take these people off the documents.")] = False,
    as_json: AsJson = False,
) -> None:
    """Share documents out evenly among annotators."""
    from labeller.workspace.teams import assigning

    if remove and (overlap != "0" or limit):
        raise LabellerError("--remove takes no --overlap or --docs; choose with --doc, --tag or --type")
    selection = assigning.WorkToAssign(doc or (), tag or (), type_name, sample)
    with workspace() as ws:
        if remove:
            done = assigning.unassign(ws, names, selection)
        else:
            done = assigning.assign(ws, names, selection, overlap=overlap, each=each, limit=limit, seed=seed)
    if as_json:
        return print_json({"removed" if remove else "assigned": done})
    if remove:
        return confirm_done(f"Took the assignment off {counted(len(done), 'document')}. Labels stay.")
    shares = Counter(name for people in done.values() for name in people)
    shared = Counter(name for people in done.values() if len(people) > 1 for name in people)
    overlapping = f", {shared.total() // each:,} of them to {each} people" if shared else ""
    return confirm_done(
        f"Assigned {counted(len(done), 'document')}{overlapping}.",
        table([("", "documents", "shared"), *((n, shares[n], shared[n]) for n in sorted(shares))], "  "),
    )


@app.command()
def sync(
    remote: Annotated[
        str | None, typer.Argument(metavar="[REMOTE]", help="A git repository. Default: the last one.")
    ] = None,
    keep: Annotated[
        KeepOption | None,
        typer.Option(help="Whose schema, guidelines or text stands, where both changed it."),
    ] = None,
    renumber: Annotated[
        list[str] | None, typer.Option(metavar="VERSION", help="For your release whose version is taken.")
    ] = None,
    private_run: Annotated[
        list[str] | None, typer.Option(metavar="RUN", help="Leave this run out of syncs from now on.")
    ] = None,
    merge: Annotated[bool, typer.Option("--merge", help="Unite two workspaces that began apart.")] = False,
    originals: Annotated[
        bool | None,
        typer.Option(
            "--originals/--no-originals",
            help="Send the original files this time, or from now on take none in.",
            show_default=False,
        ),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Exchange work with other copies through git. The repository gets the documents' text."""
    from labeller.workspace.review.inbox import inbox
    from labeller.workspace.status import status_of
    from labeller.workspace.teams import syncing
    from labeller.workspace.teams.clashes import Choices

    choices = Choices(keep.value if keep else None, renumber or (), merge, private_run or (), originals)
    with workspace() as ws:
        done = syncing.sync(ws, remote, choices)
        disputed = status_of(ws).state("disputed")
        waiting = inbox(ws)
    if as_json:
        return print_json(
            {
                "remote": done.remote,
                "received": dict(done.received),
                "sent": dict(done.sent),
                "disputed": disputed,
                "inbox": len(waiting),
            }
        )
    confirm_done(
        f"Synced with {done.remote}: received {_in_words(done.received)}; sent {_in_words(done.sent)}."
    )
    if done.sent["originals"]:
        notify("Whoever can read that repository can read the originals, with all that is hidden in them.")
    elif done.sent["texts"]:
        notify("Whoever can read that repository can read the documents' text.")
    if disputed:
        notify(f"{counted(disputed, 'cell is', 'cells are')} disputed; settle with `labeller reconcile`.")
    return tell_of_inbox(waiting)


@app.command()
def join(
    remote: Annotated[str, typer.Argument(metavar="REMOTE", help="The team's git repository.")],
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where your copy goes.")],
    no_originals: Annotated[
        bool, typer.Option("--no-originals", help="Take in no original files, now or in later syncs.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Get your own copy of a team's workspace."""
    from labeller.workspace.teams import syncing

    with ProgressLine(options.quiet) as progress:
        done = syncing.join(remote, folder, options.annotator, progress, originals=not no_originals)
    if as_json:
        return print_json({"remote": done.remote, "workspace": str(folder), "received": dict(done.received)})
    confirm_done(f"Joined {done.remote}: received {_in_words(done.received)}.")
    command = f"labeller -w {shlex.quote(str(folder))}"
    return notify("Next:", f"  {command} review", f"  {command} sync")
