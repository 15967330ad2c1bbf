"""The `sample` command."""

from typing import Annotated

import typer

from labeller.cli.app import AsJson, app, suggest, workspace
from labeller.cli.printing import print_json, say
from labeller.core.errors import LabellerError
from labeller.core.plain_text import counted

MOST_CELLS = 100_000


@app.command()
def sample(
    cells: Annotated[
        int | None, typer.Option(min=2, max=MOST_CELLS, metavar="N", help="Draw a new sample of so many.")
    ] = None,
    seed: Annotated[
        int | None, typer.Option(min=0, max=2**53, metavar="N", help="Default: a random one.")
    ] = None,
    compare: Annotated[
        tuple[str, str] | None,
        typer.Option(
            metavar="A B", help="Aim at the difference between these runs. Default: each run's level."
        ),
    ] = None,
    more: Annotated[
        int | None, typer.Option(min=1, max=MOST_CELLS, metavar="N", help="Add so many to the sample.")
    ] = None,
    width: Annotated[
        str | None,
        typer.Option(metavar="SHARE", help="Say how many more labels so wide an interval would take."),
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Say what to expect, and draw nothing.")] = False,
    as_json: AsJson = False,
) -> None:
    """Draw the cells to label for a score of the whole collection, or say how far they are."""
    from msgspec.structs import asdict

    from labeller.quality.score.gate_baseline import typed_share
    from labeller.quality.score.sample_widths import expected_lift_width, expected_width
    from labeller.words.layout import Section, as_text
    from labeller.words.sample import ONE_LOOK, drawn_words, expectation_lines, unfinished_words
    from labeller.workspace.releases.versions import all_samples
    from labeller.workspace.scores import samples

    if cells and more:
        raise LabellerError("give --cells for a new sample, or --more to extend this one, but not both")
    if not cells and (compare or seed is not None):
        raise LabellerError("--compare and --seed are for a new sample; add --cells N")
    if dry_run and not (cells or more):
        raise LabellerError("--dry-run says what a draw would give; add --cells N or --more N")
    wanted = typed_share(width, "--width") if width else None
    with workspace() as ws:
        earlier = all_samples(ws)
        if cells or more:
            drawn = (
                samples.new_sample(ws, cells, seed, compare or ())
                if cells
                else samples.extended_sample(ws, more or 0)
            )
            drawn = drawn if dry_run else samples.keep_sample(ws, drawn)
        else:
            drawn = samples.sample_of(ws)
        runs, (facts, narrowings) = samples.runs_of(ws, drawn), samples.sample_progress(ws, drawn, wanted)
    if as_json:
        by_document = drawn.by_document()
        docs = () if dry_run else samples.in_walking_order(drawn)
        return print_json(
            asdict(facts)
            | {
                "seed": drawn.seed,
                "compare": runs if drawn.compared else None,
                "cells": [{"doc": doc, "field": name} for doc in docs for name in sorted(by_document[doc])],
                "strata": [
                    {"kinds": s.kinds, "size": s.size, "drawn": len(s.cells), "chance": len(s.cells) / s.size}
                    for s in drawn.strata
                    if s.size
                ],
                "expected_width": expected_width(drawn, 0.95),
                "expected_lift_width": expected_lift_width(drawn) if drawn.compared else None,
                "narrowing": narrowings,
            }
        )
    notes = [*expectation_lines(drawn)] if cells or more or not narrowings else []
    if dry_run:
        return say(as_text([Section(f"Would draw {drawn_words(drawn, runs)}", notes=notes)]))
    if cells and earlier and drawn.id != earlier[-1].id:
        notes.append("It replaces the earlier sample. Drawing again until a figure pleases would bias it.")
    notes.append(
        f"Still to do: {unfinished_words(facts)}." if facts.unfinished else "Every drawn cell has gold."
    )
    if wanted and not narrowings:
        notes.append("What a narrower interval would take is known once there is an estimate for a run.")
    for each in narrowings:
        what = (
            f"The lift in accuracy of {each.run} over {each.over}" if each.over else f"The F1 of {each.run}"
        )
        takes = f"about {counted(each.more, 'more label')}" if each.more else "no more cells than are drawn"
        figure = each.figure.words("+.3f" if each.over else ".3f")
        notes.append(f"{what} is {figure}. An interval {each.width:.3f} wide would take {takes}.")
    if narrowings or more:
        notes.append(ONE_LOOK)
    say(as_text([Section(f"The sample has {drawn_words(drawn, runs)}", notes=notes)]))
    return suggest("review --queue sample" if facts.unfinished else "score --sample")
