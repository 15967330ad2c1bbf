"""Commands for training a newcomer."""

from typing import Annotated

import typer

from labeller.cli.app import AsJson, app, confirm_done, notify, suggest, workspace
from labeller.cli.printing import print_json, say
from labeller.core.errors import LabellerError
from labeller.core.plain_text import counted, listed, one_line

training = typer.Typer(help="Train a newcomer on settled gold.", no_args_is_help=True)
app.add_typer(training, name="training")

Trainee = Annotated[str | None, typer.Option("--for", metavar="NAME", help="Default: yourself.")]


@training.command()
def start(
    trainee: Trainee = None,
    doc: Annotated[
        list[str] | None,
        typer.Option("--doc", metavar="DOC", help="Default: where people have disagreed most."),
    ] = None,
    size: Annotated[int | None, typer.Option("--docs", min=1, metavar="N", help="Default: 3.")] = None,
    pass_mark: Annotated[str, typer.Option(metavar="SHARE", help="Of the cells, to be right.")] = "80%",
    seed: Annotated[int | None, typer.Option(min=0, metavar="N", help="Chooses among equals.")] = None,
    as_json: AsJson = False,
) -> None:
    """Choose the documents. The gold is shown after each answer."""
    from labeller.quality.score.gate_baseline import typed_share
    from labeller.workspace.training import start_training

    if doc and size:
        raise LabellerError("name the documents with --doc, or give their number with --docs, but not both")
    mark = typed_share(pass_mark, "--pass-mark", whole=True)
    with workspace() as ws:
        started = start_training(ws, trainee or ws.annotator, doc or (), size, mark, seed)
    cells = [{"doc": each, "field": path} for each, paths in started.cells.items() for path in paths]
    if as_json:
        about = {"id": started.id, "trainee": started.trainee, "pass_mark": mark}
        return print_json(about | {"documents": list(started.cells), "cells": cells})
    confirm_done(
        f"Training for {started.trainee}: {counted(len(cells), 'cell')} in {listed(list(started.cells))}."
    )
    if started.trainee == ws.annotator:
        return suggest("review --training")
    return notify(
        f"{started.trainee} begins with `labeller review --training`, after a sync if they have a copy."
    )


@training.command()
def status(trainee: Trainee = None, as_json: AsJson = False) -> None:
    """Give the newest training's result, by field and by rule."""
    from labeller.words.layout import Section, as_text
    from labeller.words.training import verdict_words
    from labeller.workspace.training import latest_training, result_of, trainings

    with workspace() as ws:
        name = trainee or ws.annotator
        result, attempt = result_of(ws, latest_training(ws, name)), len(trainings(ws, name))
        titles = {rule.id: one_line(f"{rule.id} {rule.title}", 50) for rule in ws.guidelines.rules.values()}
    groups = {"field": result.fields, "rule": result.rules}
    if as_json:
        about = {
            "trainee": name,
            "attempt": attempt,
            "pass_mark": result.training.pass_mark,
            "passed": result.passed,
        }
        counts = {
            f"{what}s": {
                key: {"right": right, "answered": answered} for key, (right, answered) in each.items()
            }
            for what, each in groups.items()
        }
        return print_json(
            about | {"cells": result.cells, "answered": result.answered, "score": result.score} | counts
        )
    verdict = verdict_words(result.score, result.cells, result.training.pass_mark)
    sections = [Section(f"Training {attempt} of {name}", notes=[verdict])]
    for what, each in groups.items():
        ordered = sorted(each.items(), key=lambda item: item[1][0] / item[1][1])
        rows = [[titles.get(key, key) if what == "rule" else key, *counts] for key, counts in ordered]
        if rows:
            sections.append(Section(f"By {what}, weakest first", [[what, "right", "answered"], *rows]))
    return say(as_text(sections))
