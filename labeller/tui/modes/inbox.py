"""Replying to a flag, and walking what waits."""

import re

from labeller.core.errors import LabellerError
from labeller.core.events import rule_words
from labeller.core.inbox import thread_of
from labeller.tui.bindings import key_for
from labeller.tui.line_editor import LineEditor
from labeller.tui.lines import Line, wrap
from labeller.tui.modes.base import SessionMode
from labeller.tui.modes.rule_picker import RulePicker
from labeller.tui.modes.text_page import IndentedLine, TextPage
from labeller.tui.session import Session
from labeller.tui.widgets.panel import Panel
from labeller.words.inbox import reply_words, speaker_words
from labeller.workspace.review import inbox
from labeller.workspace.review.deciding import Decision
from labeller.workspace.review.document_views import FullView
from labeller.workspace.review.read_messages import mark_read


def open_inbox(session: Session) -> None:
    review = session.full_review
    rules = [item for item in inbox.inbox(review.ws) if item.doc is None]
    queue = review.queue_named("inbox")
    if not (rules or queue.documents):
        raise LabellerError("Nothing waits for you.")
    if queue.documents:
        session.follow(queue)
        session.say(f"{key_for('next_open')} goes to the next cell that waits for you.")
    if rules:
        lines = [
            each
            for item in rules
            for each in (IndentedLine([(f"{item.by}: ", "accent"), *_marked(item.text)], 2), IndentedLine([]))
        ]
        session.push(TextPage(session, f"Rules that changed; {key_for('back', 'page')} goes on", lines))
        mark_read(review.ws, (item.id for item in rules))


def _marked(text: str) -> Line:
    parts = re.split(r"(\[-.*?-\]|\{\+.*?\+\})", text)
    return [
        (part, "" if n % 2 == 0 else "struck" if part[0] == "[" else "good") for n, part in enumerate(parts)
    ]


class Replying(SessionMode):
    context = "reply"
    editor: LineEditor

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._ws, self._rule = session.full_review.ws, session.focus.cited
        self.editor = LineEditor()

    def done(self) -> None:
        session, view = self.session, self.session.view
        assert isinstance(view, FullView)
        named = re.match(r'\s*@(?:"([^"]+)"|([^\s:,]+))[\s:,]*', self.editor.text)
        text, to = self.editor.text[named.end() if named else 0 :], named and (named[1] or named[2])
        self._ws.notices.clear()
        sent = inbox.reply(self._ws, view, session.focus.name, text, to, self._rule)
        session.reload()
        session.just_marked = True
        session.message = [("✓ Saved ", "good"), (f"the reply{f', for {sent.to}' if sent.to else ''}", "")]
        session.message += [(f" ! {notice}", "warn") for notice in self._ws.notices]

    def cite(self) -> None:
        def cited(rule: str | None) -> None:
            self._rule = rule
            self.session.pop()

        about = Decision(self.session.focus.name, "flag")
        self.session.push(RulePicker(self.session, about, cited, "Which rule answers it?"))

    def unsent(self) -> str | None:
        return self.editor.text or None

    def panel(self, width: int, height: int) -> Panel:
        focus, view = self.session.focus, self.session.view
        assert isinstance(view, FullView)
        said = [(flag.annotator, flag.reason or "flagged it") for flag in focus.cell_view.cell.flags]
        said += [
            (speaker_words(r), reply_words(r))
            for r in thread_of(view.info.replies, view.declared, focus.name)
        ]
        thread = [row for who, words in said for row in wrap([(f"{who}: ", "accent"), (words, "")], width, 2)]
        hint = rule_words(self._rule).capitalize() or "@name first hands it to someone."
        own: list[Line] = [
            *self.editor.rows(width, height // 2),
            [(hint, "accent" if self._rule else "dim")],
        ]
        return Panel(f"Reply on {focus.name}", [*thread[-max(1, height - len(own)) :], *own])
