"""Menus that change what is worked on: queues, runs and a document's marks."""

from functools import partial
from typing import Any

from labeller.core.errors import LabellerError
from labeller.tui.bindings import key_for
from labeller.tui.lines import wrap
from labeller.tui.modes.lists import Menu, MenuItem
from labeller.tui.modes.navigation import DocumentChoice
from labeller.tui.modes.prompts import Prompt
from labeller.tui.modes.waiting import Waiting
from labeller.tui.session import Session
from labeller.tui.widgets.panel import Panel
from labeller.workspace.review.document_views import FullView
from labeller.workspace.review.marking import mark_document, split_warnings
from labeller.workspace.review.queue_names import LISTED, queue_named
from labeller.workspace.review.queues import QUEUES


def queues_menu(session: Session) -> Menu:
    review, name = session.full_review, session.focus.name

    def follow(queue_name: str, field: str | None = None) -> None:
        session.follow(review.queue_named(queue_name, field))

    def work_out(queue_name: str) -> None:
        session.push(Waiting(session, lambda ws: queue_named(ws, queue_name), session.follow))

    about = {"mine": "the documents assigned to me", **QUEUES}
    choices = [
        MenuItem(
            f"{queue_name:<15}{about[queue_name]}",
            partial(follow, queue_name),
            f"{size:,}",
            "" if size else "dim",
        )
        for queue_name, size in review.queue_sizes().items()
    ]
    choices += [
        MenuItem(f"{queue_name:<15}{words}", partial(work_out, queue_name))
        for queue_name, words in LISTED.items()
    ]
    choices.append(MenuItem(f"{'this field':<15}{name} across all documents", partial(follow, "open", name)))
    menu = Menu(session, "Queues", choices)
    menu.room = "body"
    return menu


def runs_menu(session: Session) -> Menu:
    review = session.full_review
    if not review.ws.runs:
        raise LabellerError("There is no run. Import one with `labeller import predictions PATH`.")

    def choose(run: str) -> None:
        review.choose_run(run)
        session.visit(session.view.id, session.focus.name)

    current = review.run or session.focus.cell_view.run
    runs = list(reversed(review.ws.runs))
    choices = [MenuItem(run, partial(choose, run), "under review" if run == current else "") for run in runs]
    return Menu(session, "Run to review", choices)


class MarksMenu(Menu):
    def aside(self, width: int, height: int) -> Panel | None:
        view = self.session.view
        assert isinstance(view, FullView)
        lines = [(f"{note.annotator}: ", note.text) for note in reversed(view.info.notes)]
        if view.info.excluded:
            lines.append(("Excluded: ", view.info.excluded))
        if view.family:
            members = sorted(view.family.members, key=lambda member: member.rank)
            lines = [*((f"{member.short_name}: ", member.doc) for member in members), *lines]
        rows = [row for lead, text in lines for row in wrap([(lead, "accent"), (text, "")], width, 2)]
        return Panel(
            "Notes", rows or [[("None yet.", "dim")]], "`labeller show` has all" if len(rows) > height else ""
        )


def marks_menu(session: Session) -> Menu:
    ws, view = session.full_review.ws, session.view
    assert isinstance(view, FullView)
    info = view.info

    def mark(done: str, **marks: Any) -> None:
        mark_document(ws, view.id, **marks)
        session.reload()
        session.just_marked = True
        session.message = [("✓ Saved ", "good"), (done, "")]
        if marks.keys() & {"held_out", "amends", "include"}:
            session.message += [(f" ! {words}", "warn") for words in split_warnings(ws, [view.id])]

    def choose_base() -> None:
        def link(base: str) -> None:
            mark(f"that it amends {base}", amends=base)

        DocumentChoice(session, "Which document does it amend?", link).open_typing("It amends:")

    def ask(label: str, done: str, key: str) -> None:
        def answer(text: str) -> None:
            if not text:
                raise LabellerError(f"Type something, or press {key_for('back', 'prompt')}.")
            mark(done, **{key: text.replace(",", " ").split() if key == "tag" else text})

        session.push(Prompt(session, label, answer, precious=True))

    held = "Stop holding it out" if info.held_out else "Hold it out, to be scored apart"
    choices = [
        MenuItem("Add a note", partial(ask, "Note:", "the note", "note")),
        MenuItem("Add tags", partial(ask, "Tags:", "the tags", "tag")),
        MenuItem(held, partial(mark, "the held-out mark", held_out=not info.held_out)),
        MenuItem("Include it again", partial(mark, "the inclusion", include=True))
        if info.excluded
        else MenuItem("Exclude it", partial(ask, "Why exclude it?", "the exclusion", "exclude")),
        MenuItem(f"It does not amend {info.amends}", partial(mark, "that it amends nothing", unlink=True))
        if info.amends
        else MenuItem("It amends another document", choose_base),
        *(MenuItem(f"Remove the tag {tag}", partial(mark, "the tags", untag=[tag])) for tag in info.tags),
    ]
    return MarksMenu(session, "This document", choices)
