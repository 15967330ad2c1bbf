"""Commands that label: the review screen, the demo, and single decisions."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from labeller.cli.app import AsJson, Doc, app, confirm_done, notify, options, workspace
from labeller.cli.inputs import OriginChoice, TypeName
from labeller.cli.printing import on_a_terminal, print_json, say, warn
from labeller.core.errors import LabellerError

if TYPE_CHECKING:
    from labeller.core.guidelines import Rule
    from labeller.workspace.review.reviews import Review
    from labeller.workspace.training import Lesson


Blind = Annotated[bool, typer.Option("--blind", help="In your open blind pass.")]
InTraining = Annotated[bool, typer.Option("--training", help="In your training.")]


def open_screen(review: "Review", greeting: str | None = None) -> None:
    from labeller.cli.printing import ProgressLine
    from labeller.tui import review_in_terminal

    if not on_a_terminal():
        raise LabellerError("the review screen needs a terminal; in a script, use `labeller label`")
    ProgressLine.clear()
    review.ws.progress = lambda task, done, total: None
    review.ws.confirm_reveal = lambda docs: False  # The screen asks in its own way.
    for line in review_in_terminal(review, greeting):
        warn(line)


@app.command()
def demo(folder: Annotated[Path, typer.Argument(metavar="[DIR]")] = Path("labeller-demo")) -> None:
    """Try labeller on eight fictional leases, with mistakes planted in their predictions."""
    from labeller.workspace.demo import open_demo
    from labeller.workspace.review.reviews import FullReview

    command = f"labeller -w {shlex.quote(str(folder))}"
    with open_demo(folder, options.annotator) as ws:
        if on_a_terminal():
            _work_at(FullReview(ws), "demo")
    say(f"The demo workspace is in {folder}. Its contracts and predictions are invented.")
    notify(
        "Next:",
        *(
            f"  {command} {rest}"
            for rest in (
                "review",
                "blind start",
                "review --blind",
                "agreement",
                "release",
                "export --format native --out gold",
            )
        ),
    )


@app.command()
def review(
    doc: Annotated[str | None, typer.Argument(metavar="[DOC]", help="Default: where you left off.")] = None,
    run: Annotated[str | None, typer.Option(help="The run to review. Default: the newest.")] = None,
    field: Annotated[str | None, typer.Option(help="Work on this one field across all documents.")] = None,
    queue: Annotated[
        str | None,
        typer.Option(
            help="open, mine, flagged, disputed, stale, disagree, anchor-missing, low-confidence, "
            "rule-changed, unconfirmed, no-text, inbox, sample, reconcile, audit or spot-check."
        ),
    ] = None,
    blind: Blind = False,
    training: InTraining = False,
) -> None:
    """Open the review screen."""
    if blind and training:
        raise LabellerError("give --blind or --training, but not both")
    if (blind or training) and (run or field or queue):
        what = "a blind pass" if blind else "a training"
        raise LabellerError(f"{what} has its own order and no runs; leave out --run, --field and --queue")
    with workspace() as ws:
        if training:
            from labeller.workspace.review.training_review import TrainingReview

            _work_at(TrainingReview(ws, doc))
        elif blind:
            from labeller.workspace.review.blind_review import BlindReview

            _work_at(BlindReview(ws, doc))
        else:
            from labeller.workspace.review.reviews import FullReview

            _work_at(FullReview(ws, doc=doc, run=run, field=field, queue=queue))


def _work_at(review: "Review", greeting: str | None = None) -> None:
    if why := review.why_empty():
        return say(why)
    review.confirm_start()
    return open_screen(review, greeting)


@app.command()
def reconcile() -> None:
    """Settle disputes and blind disagreements, with the contenders side by side."""
    review(queue="reconcile")


@app.command()
def label(
    doc: Doc,
    field: Annotated[
        str, typer.Argument(metavar="FIELD", help="Its name, or a key such as parties.borrower.")
    ],
    value: Annotated[
        str | None, typer.Option(metavar="V", help="The value. An object or a list may be JSON.")
    ] = None,
    absent: Annotated[bool, typer.Option("--absent", help="The document does not state it.")] = False,
    flag: Annotated[bool, typer.Option("--flag", help="It needs another look.")] = False,
    also: Annotated[
        list[str] | None,
        typer.Option(metavar="V", help="Another spelling that is right too. May be repeated."),
    ] = None,
    not_also: Annotated[list[str] | None, typer.Option(metavar="V", help="Take back an --also.")] = None,
    quote: Annotated[
        list[str] | None, typer.Option(metavar="Q", help="Evidence, copied from the text.")
    ] = None,
    clause: Annotated[
        list[str] | None,
        typer.Option("--clause", metavar="CLAUSE", help="Where a repeated quote is meant: its name or path."),
    ] = None,
    quoted_doc: Annotated[
        str | None,
        typer.Option("--in", metavar="DOC", help="The document of its family that the quotes are from."),
    ] = None,
    rule: Annotated[
        str | None, typer.Option(metavar="R", help="The rule that decides it, or `none`.")
    ] = None,
    reason: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Needed to change gold or clear a flag.")
    ] = None,
    origin: Annotated[OriginChoice, typer.Option(help="Who decided.")] = OriginChoice.human,
    blind: Blind = False,
    training: InTraining = False,
    as_json: AsJson = False,
) -> None:
    """Decide one cell without the screen."""
    from labeller.core.field_types import show_value
    from labeller.core.plain_text import one_line
    from labeller.words.cells import also_words
    from labeller.workspace.review.typed_decisions import TypedDecision, decide_typed

    decides = (value is not None) + absent + flag
    if decides > 1 or not (decides or also or not_also):
        raise LabellerError("give one of --value V, --absent or --flag")
    if (also or not_also) and (absent or flag):
        raise LabellerError("only a value has alternatives; leave out --absent and --flag")
    typed = TypedDecision(
        doc, field, "flag" if flag else "label" if decides else None, value, also or (), not_also or (),
        quote or (), clause or (), quoted_doc, rule, reason, origin.value, blind, training,
    )  # fmt: skip
    with workspace() as ws:
        event, target, state, lesson = decide_typed(ws, typed)
        if lesson:
            return _teach(lesson, ws.guidelines.rules.get(lesson.rule or ""), as_json)
    if as_json:
        about = {"id": event.id, "doc": event.doc, "field": target.name}
        print_json(about | {"value": event.value, "state": state, "also": event.also})
    else:
        saved = "flagged" if flag else one_line(show_value(target, event.value), 300)
        saved += f" ({one_line(also_words(target, event.also), 300)})" if event.also else ""
        confirm_done(
            f"Saved {event.doc} {target.name}: {saved}"
            + ("" if flag or state in ("gold", "blind") else f". The cell is {state}.")
        )
    return None


def _teach(lesson: "Lesson", rule: "Rule | None", as_json: bool) -> None:
    from labeller.core.plain_text import one_line
    from labeller.words.training import lesson_lines

    field, gold = lesson.target.field, lesson.gold.label
    assert lesson.answer and gold
    if as_json:
        about = {
            "doc": lesson.doc,
            "field": field.name,
            "value": lesson.answer.value,
            "right": lesson.is_right,
        }
        grounds = {"evidence": gold.evidence, "rule": lesson.rule, "reason": gold.reason}
        return print_json(about | {"state": "training", "gold": gold.value} | grounds)
    lines = lesson_lines(field, lesson.gold, lesson.answer.value, rule, is_cited=lesson.is_cited)
    return say(
        "Right." if lesson.is_right else "Not the gold.",
        *(one_line(f"{what}: {words}") for what, words in lines),
    )


@app.command()
def undo(blind: Blind = False, as_json: AsJson = False) -> None:
    """Undo your last decision."""
    from labeller.workspace.review import deciding
    from labeller.workspace.review.blind_review import BlindReview

    with workspace() as ws:
        undone = BlindReview(ws).undo() if blind else deciding.undo(ws)
    if as_json:
        print_json({"undone": undone.id, "doc": undone.doc, "field": undone.path})
    else:
        confirm_done(f"Undid the {undone.kind} on {undone.doc} {undone.path}.")


@app.command()
def mark(
    docs: Annotated[list[str], typer.Argument(metavar="DOC")],
    note: Annotated[str | None, typer.Option(metavar="TEXT", help="Add a note.")] = None,
    tag: Annotated[list[str] | None, typer.Option("--tag", metavar="TAG", help="Add a tag.")] = None,
    untag: Annotated[list[str] | None, typer.Option(metavar="TAG", help="Remove a tag.")] = None,
    held_out: Annotated[
        bool | None, typer.Option("--held-out/--not-held-out", help="Score it apart.")
    ] = None,
    exclude: Annotated[
        str | None, typer.Option(metavar="REASON", help="Leave it out of review and releases.")
    ] = None,
    include: Annotated[bool, typer.Option("--include", help="Take back an exclusion.")] = False,
    type_name: TypeName = None,
    amends: Annotated[
        str | None, typer.Option(metavar="BASE", help="It amends BASE, and comes last in that family.")
    ] = None,
    unlink: Annotated[bool, typer.Option("--amends-nothing", help="Take back --amends.")] = False,
) -> None:
    """Put a note, a tag, a held-out mark, an exclusion or a type on documents, or link amendments."""
    from labeller.core.plain_text import listed
    from labeller.workspace.document_ids import find_document
    from labeller.workspace.review.marking import mark_document, split_warnings

    if (
        not (note or tag or untag or include or type_name or amends or unlink)
        and held_out is None
        and exclude is None
    ):
        raise LabellerError("say what to mark; see `labeller mark --help`")
    with workspace() as ws, ws.db.writing():
        found = [find_document(ws, doc) for doc in docs]
        base = amends and find_document(ws, amends)
        for doc in found:
            mark_document(
                ws, doc, note=note, tag=tag or (), untag=untag or (), held_out=held_out,
                exclude=exclude, include=include, type_name=type_name, amends=base, unlink=unlink,
            )  # fmt: skip
        if amends or include or held_out is not None:
            ws.notices.extend(f"Warning: {words}." for words in split_warnings(ws, found))
    confirm_done(f"Marked {listed(found)}.")
