"""Commands for questions: answering a flag, and seeing what waits."""

from typing import TYPE_CHECKING, Annotated

import typer

from labeller.cli.app import AsJson, Doc, app, confirm_done, notify, suggest, workspace
from labeller.cli.printing import print_json, say
from labeller.core.plain_text import one_line

if TYPE_CHECKING:
    from labeller.workspace.review.inbox import InboxItem

_KEYS = ("doc", "field", "kind", "by", "text", "time")


@app.command()
def reply(
    doc: Doc,
    field: Annotated[str, typer.Argument(metavar="FIELD", help="Its name, or the path of a key.")],
    text: Annotated[
        str, typer.Argument(metavar="TEXT", help="It stays with the cell, and is never exported.")
    ],
    to: Annotated[str | None, typer.Option(metavar="NAME", help="Default: back to whoever asked.")] = None,
    rule: Annotated[str | None, typer.Option(metavar="R", help="The rule that answers it.")] = None,
    as_json: AsJson = False,
) -> None:
    """Answer a flag, or hand it on, without deciding the cell."""
    from labeller.workspace.document_ids import find_document
    from labeller.workspace.review import inbox
    from labeller.workspace.review.document_views import open_view

    with workspace() as ws:
        doc = find_document(ws, doc)
        sent = inbox.reply(ws, open_view(ws, doc), field, text, to, rule)
    if as_json:
        return print_json({"id": sent.id, "doc": doc, "field": sent.field, "to": sent.to})
    return confirm_done(
        one_line(f"Saved the reply on {doc} {sent.field}" + (f", for {sent.to}." if sent.to else "."))
    )


@app.command("inbox")
def show_inbox(
    clear: Annotated[bool, typer.Option("--clear", help="Mark all of it as read.")] = False,
    as_json: AsJson = False,
) -> None:
    """Show what waits for you: answers, labels of yours that were changed, and changed rules."""
    from labeller.words.inbox import summary
    from labeller.workspace.counts import refresh_counts
    from labeller.workspace.review.inbox import inbox
    from labeller.workspace.review.read_messages import mark_read

    with workspace() as ws:
        refresh_counts(ws)
        items = inbox(ws)
        if clear:
            mark_read(ws, (item.id for item in items))
    if as_json:
        return print_json({"items": [{key: getattr(item, key) for key in _KEYS} for item in items]})
    say(f"For {ws.annotator}: {summary(item.kind for item in items) or 'nothing waits'}.")
    for item in items:
        place = f"{item.doc} {item.field}" if item.doc else "guidelines"
        say("", one_line(f"{place}: {item.kind}, by {item.by}"), f"  {one_line(item.text)}")
    if clear and items:
        confirm_done("", "All of it is now marked as read.")
    return suggest("review --queue inbox") if any(item.doc for item in items) and not clear else None


def tell_of_inbox(items: list["InboxItem"]) -> None:
    from labeller.words.inbox import summary

    if items:
        notify(f"Waiting for you: {summary(item.kind for item in items)}. `labeller inbox` shows it.")
