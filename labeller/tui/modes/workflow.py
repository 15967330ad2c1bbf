"""Menus that change what is worked on: queues, runs, a document's marks, and releasing."""

from functools import partial
from typing import Any

from labeller.core.errors import LabellerError
from labeller.core.plain_text import counted
from labeller.tui.ink import wrap
from labeller.tui.modes.base import Panel
from labeller.tui.modes.lists import Choice, Menu
from labeller.tui.modes.pages import changelog_page, markdown_page
from labeller.tui.modes.prompts import Confirming, Prompt
from labeller.tui.modes.waiting import Waiting
from labeller.tui.session import Session
from labeller.workspace.review.marking import mark_document
from labeller.workspace.review.queues import QUEUES
from labeller.workspace.review.routing import LISTED, route_named
from labeller.workspace.review.sheets import FullSheet


def queues_menu(session: Session) -> Menu:
    desk, name = session.review, session.focus.name

    def follow(queue: str, field: str | None = None) -> None:
        session.follow(desk.route_named(queue, field))

    def work_out(queue: str) -> None:
        session.push(Waiting(session, lambda ws: route_named(ws, queue), session.follow))

    about = {"mine": "the documents assigned to me", **QUEUES}
    choices = [
        Choice(f"{queue:<15}{about[queue]}", partial(follow, queue), f"{size:,}", "" if size else "dim")
        for queue, size in desk.queue_sizes().items()
    ]
    choices += [Choice(f"{queue:<15}{words}", partial(work_out, queue)) for queue, words in LISTED.items()]
    choices.append(Choice(f"{'this field':<15}{name} across all documents", partial(follow, "open", name)))
    menu = Menu(session, "Queues", choices)
    menu.room = "body"
    return menu


def runs_menu(session: Session) -> Menu:
    desk = session.review
    if not desk.ws.runs:
        raise LabellerError("There is no run. Import one with `labeller import predictions PATH`.")

    def choose(run: str) -> None:
        desk.choose_run(run)
        session.visit(session.sheet.id, session.focus.name)

    current = desk.run or session.focus.question.run
    runs = list(reversed(desk.ws.runs))
    choices = [Choice(run, partial(choose, run), "under review" * (run == current)) for run in runs]
    return Menu(session, "Run to review", choices)


class Marks(Menu):
    def aside(self, width: int, height: int) -> Panel | None:
        sheet = self.session.sheet
        assert isinstance(sheet, FullSheet)
        lines = [(f"{note.annotator}: ", note.text) for note in reversed(sheet.info.notes)]
        lines += [("Excluded: ", sheet.info.excluded or "")] * bool(sheet.info.excluded)
        rows = [row for lead, text in lines for row in wrap([(lead, "accent"), (text, "")], width, 2)]
        return Panel(
            "Notes", rows or [[("None yet.", "dim")]], "`labeller show` has all" * (len(rows) > height)
        )


def marks_menu(session: Session) -> Menu:
    ws, sheet = session.review.ws, session.sheet
    assert isinstance(sheet, FullSheet)
    info = sheet.info

    def mark(done: str, **marks: Any) -> None:
        mark_document(ws, sheet.id, **marks)
        session.reload()
        session.just_marked = True
        session.message = [("✓ Saved ", "good"), (done, "")]

    def ask(label: str, done: str, key: str) -> None:
        def answer(text: str) -> None:
            if not text:
                raise LabellerError("Type something, or press Esc.")
            mark(done, **{key: text.replace(",", " ").split() if key == "tag" else text})

        session.push(Prompt(session, label, answer, precious=True))

    held = "Stop holding it out" if info.held_out else "Hold it out, to be scored apart"
    choices = [
        Choice("Add a note", partial(ask, "Note:", "the note", "note")),
        Choice("Add tags", partial(ask, "Tags:", "the tags", "tag")),
        Choice(held, partial(mark, "the held-out mark", held_out=not info.held_out)),
        Choice("Include it again", partial(mark, "the inclusion", include=True))
        if info.excluded
        else Choice("Exclude it", partial(ask, "Why exclude it?", "the exclusion", "exclude")),
        *(Choice(f"Remove the tag {tag}", partial(mark, "the tags", untag=[tag])) for tag in info.tags),
    ]
    return Marks(session, "This document", choices)


def start_release(session: Session) -> None:
    from labeller.workspace.releases.gold_sets import Release
    from labeller.workspace.releases.releasing import make_release, size_words

    desk = session.review
    blocked = sum(desk.route_size(state) for state in ("flagged", "disputed", "stale"))

    def released(made: Release) -> None:
        session.reload()
        if not desk.hides():
            session.push(changelog_page(session))
        session.message = [(f"✓ Released {made.version}: ", "good"), (size_words(made.counts), "")]

    def release(message: str) -> None:
        session.push(
            Waiting(session, partial(make_release, message=message, withhold=bool(blocked)), released)
        )

    def ask(proposed: Release) -> None:
        if not desk.hides():
            session.push(markdown_page(session, f"Not released yet: {proposed.version}", proposed.changelog))
        session.push(Prompt(session, f"Enter releases {proposed.version}. Message:", release, precious=True))

    def try_out() -> None:
        session.push(Waiting(session, partial(make_release, withhold=bool(blocked), dry_run=True), ask))

    if blocked:
        cells = counted(blocked, "flagged, disputed or stale cell")
        session.push(Confirming(session, f"Release, withholding {cells}?", try_out))
    else:
        try_out()
