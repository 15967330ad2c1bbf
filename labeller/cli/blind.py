"""Commands for blind passes."""

from typing import Annotated

import typer

from labeller.cli.app import AsJson, app, confirm_done, suggest, workspace
from labeller.cli.printing import print_json, say
from labeller.core.plain_text import counted, listed, visible
from labeller.words.layout import table

blind = typer.Typer(help="Label documents again, blind, to measure agreement.", no_args_is_help=True)
app.add_typer(blind, name="blind")


@blind.command()
def start(
    docs: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="How many documents. Default: 10.")
    ] = None,
    after: Annotated[
        str | None,
        typer.Option(metavar="DELAY", help="How long ago you must have labelled them. Default: 24h."),
    ] = None,
    seed: Annotated[
        int | None, typer.Option(min=0, max=2**53, metavar="N", help="Default: a random one.")
    ] = None,
    second_opinion: Annotated[
        bool,
        typer.Option(
            "--second-opinion", help="Sample documents that others labelled, or that were imported."
        ),
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Draw a random sample of documents, and pin their labels and the guidelines."""
    from labeller.workspace.agreement.blind_sampling import read_delay, start_pass
    from labeller.workspace.blind_passes import cells_drawn

    delay = None if after is None else read_delay(after)
    with workspace() as ws:
        made = start_pass(ws, docs, delay, seed, second_opinion=second_opinion)
        cells = cells_drawn(ws, made)
    if as_json:
        return print_json(
            {"id": made.id, "kind": made.kind, "seed": made.seed, "docs": list(made.baseline), "cells": cells}
        )
    confirm_done(
        f"Started a blind {'pass' if made.kind == 'self' else 'second opinion'}: "
        f"{counted(cells, 'cell')} in "
        f"{len(made.baseline):,} of {counted(made.eligible, 'qualifying document')} (seed {made.seed})."
    )
    return suggest("review --blind")


@blind.command()
def status(as_json: AsJson = False) -> None:
    """List the blind passes, and the documents of your open one."""
    from labeller.words.cells import when
    from labeller.workspace.blind_passes import blind_passes, cells_done

    with workspace() as ws:
        passes = [
            {
                **{key: getattr(each, key) for key in ("id", "annotator", "kind", "time", "seed", "closed")},
                "docs": list(each.baseline),
                "cells": cells,
                "done": done,
                "revealed": list(each.revealed),
            }
            for each in blind_passes(ws)
            for done, cells in [cells_done(ws, each)]
        ]
    if as_json:
        return print_json(passes)
    if not passes:
        return say("There is no blind pass yet. Start one with `labeller blind start`.")
    rows = [
        [
            when(p["time"]),
            p["annotator"],
            p["kind"],
            "closed" if p["closed"] else "open",
            p["done"],
            p["cells"],
        ]
        for p in passes
    ]
    say(table([["started", "by", "kind", "state", "done", "cells"], *rows]))
    for each in passes:
        if each["annotator"] == ws.annotator and not each["closed"]:
            say(
                "",
                *(
                    visible(f"{doc}  (answers shown)" if doc in each["revealed"] else doc)
                    for doc in each["docs"]
                ),
            )
    return None


@blind.command()
def finish() -> None:
    """Close your pass where it stands. One with no cell left closes by itself."""
    from labeller.workspace.blind_passes import cells_done, cells_drawn, close_pass

    with workspace() as ws:
        closed = close_pass(ws)
        done, cells = cells_done(ws, closed)[0], cells_drawn(ws, closed)
    confirm_done(f"Closed the pass with {done:,} of {counted(cells, 'cell')} done.")
    suggest("agreement")


@blind.command()
def reveal(
    docs: Annotated[list[str] | None, typer.Argument(metavar="[DOC...]", help="Default: all.")] = None,
) -> None:
    """Allow the answers of documents in your open pass to be shown. The report will say so."""
    from labeller.workspace import visibility
    from labeller.workspace.document_ids import find_document

    with workspace() as ws:
        hidden = visibility.blind_documents(ws)
        if shown := hidden & {find_document(ws, doc) for doc in docs} if docs else hidden:
            visibility.reveal(ws, shown)
    confirm_done(
        f"Recorded: the answers for {listed(sorted(shown))} may be shown." if shown else "Nothing is hidden."
    )
