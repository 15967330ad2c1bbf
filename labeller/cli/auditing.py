"""The `audit` command."""

import os
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Any

import typer

from labeller.cli.app import AsJson, app, suggest, workspace
from labeller.cli.printing import print_json, say
from labeller.core.plain_text import counted, listed, one_line

if TYPE_CHECKING:
    from labeller.quality.audit.findings import Audit

SHOWN = 30


@app.command()
def audit(
    limit: Annotated[
        int | None,
        typer.Option(min=0, metavar="N", help=f"How many suspects. Default: {SHOWN}, or all with --json."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Rank the gold cells that are likeliest to be wrong, and report patterns. It changes nothing."""
    from labeller.workspace import auditing

    with workspace() as ws:
        found = auditing.audit(ws, os.cpu_count() or 1)
    if as_json:
        print_json(_as_json(found, limit))
        return
    say(*_lines(found, SHOWN if limit is None else limit))
    if found.suspects:
        suggest("review --queue audit")


def _as_json(found: "Audit", limit: int | None) -> dict[str, Any]:
    return {
        "cells": found.cells,
        "suspect_cells": len(found.suspects),
        "without_text": found.without_text,
        "quiet": found.quiet,
        "unsettled": found.unsettled,
        "withheld_documents": found.withheld,
        "runs": {run: {"hits": hits, "total": total} for run, (hits, total) in found.strengths.items()},
        "runs_by_part": {
            run: {"hits": hits, "total": total}
            for run, (hits, total) in (found.strengths | found.part_strengths).items()
        },
        "patterns": found.patterns,
        "suspects": found.suspects[:limit],
    }


def _lines(found: "Audit", limit: int) -> Iterator[str]:
    from labeller.core.field_types import show_value
    from labeller.core.schema import Field

    if found.cells:
        yield f"{counted(len(found.suspects), 'suspect')} among {counted(found.cells, 'gold cell')}."
    else:
        yield "There is no gold to audit yet."
    yield from _caveats(found)
    if found.patterns:
        yield "\nQuestions for the guidelines"
    for pattern in found.patterns:
        yield f"  {one_line(pattern.field)}: {one_line(pattern.words)}."
        yield f"    {one_line(pattern.question)}"
        yield f"    In {one_line(listed(list(pattern.docs), 3))}"
    shown = found.suspects[:limit]
    if shown:
        yield "\nSuspects, likeliest first"
    width = len(str(len(shown))) + 2
    for rank, suspect in enumerate(shown, 1):
        is_in_parts = bool(suspect.parts)
        gold = "" if is_in_parts else f": {one_line(show_value(Field(), suspect.gold), 80)}"
        yield f"{rank:>{width}}. {one_line(suspect.doc)}  {one_line(suspect.field)}{gold}"
        yield from (f"{'':{width}}  - {one_line(reason, 400)}" for reason in suspect.reasons)
    if rest := len(found.suspects) - len(shown):
        yield f"\n{rest:,} more; list them with --limit {len(found.suspects)}."


def _caveats(found: "Audit") -> Iterator[str]:
    if found.strengths:
        shares = (f"{one_line(run)} {hits:,}/{total:,}" for run, (hits, total) in found.strengths.items())
        yield f"Values that match the gold: {', '.join(shares)}."
        if found.part_strengths:
            by_part = found.part_strengths.items()
            shares = (f"{one_line(run)} {hits:,}/{total:,}" for run, (hits, total) in by_part)
            yield f"Parts that match the gold: {', '.join(shares)}."
    elif found.cells:
        yield "No run answers these cells, so nothing was compared with predictions."
    if found.without_text:
        yield f"Not checked against a text, for want of one: {counted(found.without_text, 'cell')}."
    if found.quiet:
        yield f"Left out as confirmed: {counted(found.quiet, 'cell')}."
    if found.unsettled:
        yield f"Not gold yet, being flagged, disputed or stale: {counted(found.unsettled, 'cell')}."
    if found.withheld:
        yield (
            f"Predictions or others' labels stay hidden in {counted(found.withheld, 'document')} "
            "whose labelling is not finished."
        )
