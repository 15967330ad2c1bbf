"""Commands that only look: status, show, log and search."""

from collections import Counter
from typing import TYPE_CHECKING, Annotated, Any

import typer

from labeller.cli.app import AsJson, Doc, app, notify, workspace
from labeller.cli.printing import print_json, say
from labeller.core.plain_text import counted, listed, one_line
from labeller.words.layout import bar, table

if TYPE_CHECKING:
    from labeller.workspace.review.document_views import FullView
    from labeller.workspace.status import WorkspaceStatus

_STATES = ("gold", "unlabelled", "flagged", "disputed", "stale")
_NOTICES_SHOWN = 10


@app.command()
def status(
    by_person: Annotated[
        bool, typer.Option("--people", help="Each person's pace, and how often their labels were changed.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Show how far the work has come, and what is waiting."""
    if by_person:
        return _people(as_json)
    from msgspec import structs

    from labeller.core.entries import Usage
    from labeller.workspace.counts import refresh_counts
    from labeller.workspace.families import split_families, warn_of_split_families
    from labeller.workspace.releases.versions import all_releases
    from labeller.workspace.review.queues import QUEUES
    from labeller.workspace.status import reading_notices, status_of, unreleased_events

    with workspace() as ws:
        refresh_counts(ws)
        now, versions, since = (
            status_of(ws),
            [release.version for release in all_releases(ws)],
            unreleased_events(ws),
        )
        people = {
            name: {
                "decided": now.decided[name],
                "assigned": now.assigned[name],
                "assigned_left": now.queue[f"mine:{name}"],
            }
            for name in sorted({*now.decided, *now.assigned})
        }
        queues = {name: now.queue[name] for name in QUEUES if now.queue[name]}
        notices = reading_notices(ws) if now.reading["notices"] else {}
        if as_json:
            return print_json(
                {
                    **_progress_json(now),
                    "queues": queues,
                    "runs": {
                        name: {
                            "anchors": now.anchors.get(name, {}),
                            **structs.asdict(run.body.usage or Usage()),
                            "prompt": run.body.prompt or None,
                        }
                        for name, run in ws.runs.items()
                    },
                    "annotators": people,
                    "guidelines": {
                        "hash": ws.guidelines.hash,
                        "version": ws.guidelines.version,
                        "name": ws.guidelines_name(ws.guidelines.hash),
                    },
                    "releases": versions,
                    "notices": notices,
                    "older_reader": now.reading["older"],
                    "split_families": split_families(ws),
                }
            )
        warn_of_split_families(ws)
        if not now.documents:
            return say("This workspace is empty. Add documents with `labeller add PATH...`.")
        lines = [
            *_progress_lines(now),
            *_reading_lines(notices, now.reading["older"]),
            ("Queues", ", ".join(f"{name} {count:,}" for name, count in queues.items()) or "all empty"),
            ("Runs", ", ".join(ws.runs) or "none; import one with `labeller import predictions PATH`"),
            (
                "Releases",
                _releases_words(versions, since),
            ),
        ]
        for name, work in people.items():
            words = f"{counted(work['decided'], 'cell')} decided"
            if work["assigned"]:
                words += f"; {work['assigned_left']:,} of {work['assigned']:,} assigned cells left"
            lines.append((name, words))
        say(table(lines))
        for kind, fields in now.fields.items():
            rows = [
                [name, *(fields[name][state] for state in _STATES)]
                for name in ws.schema.types[kind].active
                if name in fields
            ]
            say("", table([[kind, *_STATES], *rows]))
        if notices:
            shown = list(notices.items())[:_NOTICES_SHOWN]
            say("", *(one_line(f"{doc}: {notice}") for doc, each in shown for notice in each))
    return None


def _reading_lines(notices: dict[str, tuple[str, ...]], older: int) -> list[tuple[str, str]]:
    lines = []
    if notices:
        where = "below" if len(notices) <= _NOTICES_SHOWN else f"{_NOTICES_SHOWN} below, and all in --json"
        lines.append(("Notices", f"{counted(len(notices), 'document')}; {where}"))
    if older:
        words = f"an older reader froze {counted(older, 'document')}; add the files again to compare"
        lines.append(("Reader", words))
    return lines


def _releases_words(versions: list[str], since: int) -> str:
    words = listed(versions[::-1]) or "none"
    return f"{words}; {counted(since, 'decision')} since" if since else words


def _people(as_json: bool) -> None:
    from labeller.words.layout import as_text
    from labeller.words.people import people_blocks
    from labeller.workspace.teams.people import people_report

    with workspace() as ws:
        report = people_report(ws)
    return print_json(report) if as_json else say(as_text(people_blocks(report)))


def _progress_json(now: "WorkspaceStatus") -> dict[str, Any]:
    scopes = {scope: now.documents[scope] for scope in ("text", "textless", "untyped", "excluded")}
    return {
        "documents": {"total": now.documents.total(), **scopes, "complete": now.complete["text"]},
        "cells": _by_state(now.cells["text"]),
        "parts": {key: now.parts["text"][key] for key in ("total", "left")},
        "cells_without_text": _by_state(now.cells["textless"]),
        "fields": {
            kind: {name: _by_state(states) for name, states in fields.items()}
            for kind, fields in now.fields.items()
        },
    }


def _by_state(states: Counter[str]) -> dict[str, int]:
    return {"total": states.total(), **{state: states[state] for state in _STATES}}


def _progress_lines(now: "WorkspaceStatus") -> list[tuple[str, str]]:
    cells, documents = now.cells["text"], now.documents
    lines = [("Documents", f"{documents['text']:,} with text, {now.complete['text']:,} of them complete")]
    if cells:
        lines.append(
            ("Gold", f"{bar(cells['gold'] / cells.total(), 20)} {cells['gold']:,} of {cells.total():,} cells")
        )
    if (parts := now.parts["text"])["total"] > cells.total():
        lines.append(
            ("Parts", f"{parts['left']:,} of {parts['total']:,} left, counting each key of an object")
        )
    if textless := now.cells["textless"]:
        gold = f"{textless['gold']:,} of {textless.total():,} cells are gold"
        lines.append(("No text", f"{counted(documents['textless'], 'document')}, which review skips; {gold}"))
    if documents["untyped"]:
        lines.append(
            ("No type", f"{counted(documents['untyped'], 'document')}; see `labeller mark DOC --type TYPE`")
        )
    if documents["excluded"]:
        lines.append(("Excluded", counted(documents["excluded"], "document")))
    return lines


@app.command()
def show(
    doc: Doc,
    text: Annotated[bool, typer.Option("--text", help="Print the frozen text, clause by clause.")] = False,
    candidates: Annotated[
        bool, typer.Option("--candidates", help="Add each field's candidates, best first.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Show a document's fields, gold and predictions."""
    from labeller.words.inbox import reply_words, speaker_words
    from labeller.workspace.document_ids import find_document
    from labeller.workspace.review.reports import add_candidates, document_report

    with workspace() as ws:
        report, view = document_report(ws, find_document(ws, doc))
        if candidates and view:
            add_candidates(ws, view, report["fields"])
    if as_json:
        return print_json(report)
    size = (
        f"{len(report['text']):,} characters in {counted(len(report['clauses']), 'clause')}"
        if report["text"]
        else "no text"
    )
    say(one_line(f"{report['id']} ({report['type'] or 'no type'}; {size})"))
    marks = [*(f"notice: {notice}" for notice in report["notices"]), *report["tags"]]
    if report["older_reader"]:
        marks.append("an older reader froze its text; add its file again to compare")
    if report["family"]:
        marks.append("family: " + " → ".join(report["family"]))
    marks += [
        f"warning: {name}: {line}" for name, lines in report["family_warnings"].items() for line in lines
    ]
    marks += [f"{each.field}, {speaker_words(each)}: {reply_words(each)}" for each in report["replies"]]
    if report["held_out"]:
        marks.append("held out")
    if report["excluded"]:
        marks.append(f"excluded: {report['excluded']}")
    say(
        *(one_line(line) for line in [*marks, *(f"note by {n.annotator}: {n.text}" for n in report["notes"])])
    )
    if view:
        say("", table(_field_rows(view)))
    if view and candidates:
        say("", table(_candidate_rows(view, report["fields"])))
    if report["others_hidden"]:
        notify(
            "This is your own work: others' labels, and any dispute, are hidden until you decide every field."
        )
    if report["predictions_hidden"]:
        notify("Predictions are hidden until this document has been labelled unassisted.")
    for clause in report["clauses"] if text else []:
        say(
            "",
            f"── {_clause_heading(view, clause['path'])}",
            report["text"][clause["start"] : clause["end"]].strip("\n"),
        )
    return None


def _candidate_rows(view: "FullView", fields: dict[str, Any]) -> list[list[str]]:
    from labeller.core.field_types import show_value
    from labeller.core.field_types.base import candidate_field

    rows = []
    for path, (cell, key_path, field) in view.targets.items():
        own = fields[cell.name]["keys"][".".join(key_path)] if key_path else fields[cell.name]
        item = candidate_field(field)
        shown = [
            f"{n} {one_line(show_value(item, each['value']), 80)}"
            for n, each in enumerate(own["candidates"], 1)
        ]
        rows += [["" if n else path, words] for n, words in enumerate(shown or ["no plausible candidate"])]
    return rows


def _clause_heading(view: "FullView | None", path: str) -> str:
    """With the path too, since a prediction cites that."""
    from labeller.core.place_names import place_name

    name = place_name(view.frozen if view else None, path)
    return name if name == path else f"{name} [{one_line(path)}]"


def _field_rows(view: "FullView") -> list[list[str]]:
    from labeller.words.cell_rows import cell_rows

    return [
        row
        for path, cell in view.cells.items()
        for row in cell_rows(path, view.targets[path].field, cell, view.predictions(path), view.frozen)
    ]


@app.command()
def log(
    doc: Annotated[str | None, typer.Argument(metavar="[DOC]")] = None,
    field: Annotated[str | None, typer.Argument(metavar="[FIELD]")] = None,
    as_json: AsJson = False,
) -> None:
    """List every decision, oldest first."""
    from msgspec import structs

    from labeller.words.cells import field_named, when
    from labeller.words.log import LogWords
    from labeller.workspace.document_ids import find_document
    from labeller.workspace.guideline_history import reads_otherwise, rule_as_cited
    from labeller.workspace.review.reports import logged_events

    with workspace() as ws:
        doc = doc and find_document(ws, doc)
        events = logged_events(ws, doc, field)
        if as_json:
            return print_json(
                [structs.asdict(event) | {"cited": rule_as_cited(ws, event)} for event in events]
            )
        undoable: dict[str | None, str] = {}
        event, log_words = None, LogWords()
        for event in events:
            words, changes = log_words.of(field_named(ws.schema, event), event)
            if (then := rule_as_cited(ws, event)) and reads_otherwise(ws, then):
                words += f" · rule {then.id} then read: {then.title}: {then.text}"
            if event.undoes in undoable:
                words = f"undid: {undoable[event.undoes]}"
            elif event.how != "imported":
                undoable[event.id] = words
            say(one_line(f"{when(event.time)} · {event.annotator} · {event.doc} · {event.path} · {words}"))
            for line in changes:
                say(f"    {line}")
        if event is None:
            notify("No decision has been made yet.")
    return None


@app.command()
def search(
    text: Annotated[list[str], typer.Argument(metavar="TEXT")],
    limit: Annotated[int, typer.Option(min=1, help="How many documents to list.")] = 50,
    as_json: AsJson = False,
) -> None:
    """Find the documents that have all the words. Double quotes ask for a phrase."""

    from labeller.workspace.review.searching import search_corpus

    # The shell has taken the quotes off a phrase that stands among other words.
    query = " ".join(f'"{each}"' if text[1:] and " " in each and '"' not in each else each for each in text)
    with workspace() as ws:
        hits = search_corpus(ws, query, limit + 1)
    found = [
        {
            "doc": hit.doc,
            **{key: getattr(hit.span, key) for key in ("start", "end", "quote", "clause")},
            "context": hit.before + hit.span.quote + hit.after,
        }
        for hit in hits[:limit]
    ]
    if as_json:
        print_json(found)
    elif found:
        say(table([[h.doc, h.place, one_line(h.before + h.span.quote + h.after)] for h in hits[:limit]]))
    else:
        notify("No document has these words.")
    if len(hits) > limit:
        notify(f"More than {limit} documents have these words; raise --limit to see the rest.")
