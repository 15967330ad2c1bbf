"""Pages to read: help, guidelines, a cell's history, precedents and the changelog."""

import re
from collections.abc import Sequence
from typing import Literal

from labeller.core.errors import LabellerError
from labeller.core.gold import alive_events
from labeller.core.plain_text import one_line
from labeller.tui.bindings import TITLES
from labeller.tui.lines import Line, thumb_at, wrap
from labeller.tui.modes.base import Mode, Panel, Scrolling
from labeller.tui.modes.prompts import Prompt
from labeller.tui.phrases import SYMBOLS, clause_words, markdown_paragraphs, precedent_line, rule_heading
from labeller.tui.session import Session
from labeller.words.cells import event_words, when

IndentedLine = tuple[Line, int]
"""With the indent of its later rows."""


class Page(Scrolling):
    context = "page"

    def __init__(
        self,
        session: Session,
        title: str,
        paragraphs: Sequence[IndentedLine],
        start: int = 0,
        room: Literal["column", "body"] = "body",
    ) -> None:
        """It opens at the paragraph `start`."""
        super().__init__(session)
        self.room = room
        self._title, self._paragraphs = title, paragraphs
        self._at = start, 0
        self._query = ""
        self._width, self._height = 76, 20
        self._wrapped: dict[tuple[int, int], list[Line]] = {}

    def _rows(self, index: int) -> list[Line]:
        if (index, self._width) not in self._wrapped:
            line, indent = self._paragraphs[index]
            self._wrapped[index, self._width] = wrap(_marked(line, self._query), self._width, indent)
        return self._wrapped[index, self._width]

    def _from(self, at: tuple[int, int], count: int) -> list[tuple[int, int]]:
        found: list[tuple[int, int]] = []
        for index in range(at[0], len(self._paragraphs)):
            found += [(index, row) for row in range(len(self._rows(index))) if (index, row) >= at]
            if len(found) >= count:
                break
        return found[:count]

    def wheel(self, rows: int) -> None:
        ahead = self._from(self._at, max(0, rows) + self._height)
        if rows > 0:
            self._at = ahead[max(0, min(rows, len(ahead) - self._height))]
        for _ in range(-rows):
            index, row = self._at
            self._at = (
                (index, row - 1) if row else (index - 1, len(self._rows(index - 1)) - 1) if index else (0, 0)
            )

    def first(self) -> None:
        self._at = 0, 0

    def last(self) -> None:
        self._at = len(self._paragraphs) - 1, len(self._rows(len(self._paragraphs) - 1)) - 1
        self.page_up()

    def search(self) -> None:
        def look_for(query: str) -> None:
            self._query, self._wrapped = query, {}
            if query:
                self._step(0)

        self.session.push(Prompt(self.session, "/", look_for))

    def _step(self, by: int) -> None:
        if not self._query:
            raise LabellerError("Nothing is being searched for. / starts a search.")
        words = self._query.lower()
        found = [
            i for i, (line, _) in enumerate(self._paragraphs) if words in "".join(t for t, _ in line).lower()
        ]
        if not found:
            raise LabellerError(f"“{self._query}” is not on this page.")
        earlier, later = [i for i in found if i < self._at[0]], [i for i in found if i >= self._at[0] + by]
        index = (earlier or found)[-1] if by < 0 else (later or found)[0]
        self._at = index, 0
        self.session.say(f"Paragraph {found.index(index) + 1} of {len(found)} with “{self._query}”")

    def next_hit(self) -> None:
        self._step(1)

    def previous_hit(self) -> None:
        self._step(-1)

    def panel(self, width: int, height: int) -> Panel:
        self._width, self._height = min(width, 120), height
        shown = self._from(self._at, height)
        thumb = thumb_at(shown[0][0], shown[-1][0] + 1, len(self._paragraphs), height) if shown else range(0)
        return Panel(self._title, [self._rows(index)[row] for index, row in shown], thumb=thumb)


def _marked(line: Line, query: str) -> Line:
    if not query:
        return line
    pattern = re.compile(f"({re.escape(query)})", re.IGNORECASE)
    return [
        (part, "unsure" if n % 2 else style)
        for text, style in line
        for n, part in enumerate(pattern.split(text))
    ]


def help_page(session: Session, mode: Mode) -> Page:
    bindings = mode.bindings()
    column = max(len(binding.shown) for binding in bindings) + 2
    paragraphs: list[IndentedLine] = [
        ([(b.shown.ljust(column), "key"), (b.help, "")], column) for b in bindings
    ]
    if mode.editor:
        paragraphs += [
            ([], 0),
            ([("Typing replaces what was offered. ← or → keeps it for editing.", "dim")], 0),
        ]
    if mode.context == "review":
        paragraphs += [([], 0), ([("Symbols", "strong")], 0)]
        paragraphs += [
            ([(symbol.ljust(3), style), (meaning, "")], 3) for symbol, style, meaning in SYMBOLS.values()
        ]
    return Page(session, f"Keys: {TITLES[mode.context].lower()}", paragraphs)


def guidelines_page(session: Session) -> Page:
    guidelines = session.view.guidelines
    paragraphs = markdown_paragraphs(guidelines.text)
    own = next(iter(session.governing()), None)
    start = next((i for i, (line, _) in enumerate(paragraphs) if own and line >= own.line), 0)
    title = " ".join(filter(None, ("Guidelines", guidelines.version)))
    return Page(session, title, [paragraph for _, paragraph in paragraphs] or [([], 0)], start)


def history_page(session: Session) -> Page:
    focus, view = session.focus, session.view
    events = view.history.get(focus.name, [])
    alive = {event.id for event in alive_events(events, view.blind)}
    standing = {event.id for event in focus.cell_view.cell.standing}
    paragraphs: list[IndentedLine] = []
    for event in reversed(events):
        fate = (
            ""
            if event.id in standing or event.kind == "undo"
            else "superseded"
            if event.id in alive
            else "undone"
        )
        paragraphs += [
            ([(f"{when(event.time)} ", "dim"), (event.annotator, "accent"), (f" {fate}", "dim")], 2),
            (
                [
                    (
                        "  " + event_words(focus.cell_view.field, event),
                        "strong" if event.id in standing else "",
                    )
                ],
                2,
            ),
            *(([(f"  {clause_words(s)} “{one_line(s.quote, 200)}”", "dim")], 2) for s in event.evidence),
        ]
        if then := session.review.rule_as_cited(event):
            paragraphs.append(([(f"  Rule {then.id} then read: {then.title}. {then.text}", "warn")], 2))
    return Page(
        session, f"History of {focus.name}", paragraphs or [([("No decision yet.", "dim")], 0)], room="column"
    )


def precedents_page(session: Session) -> Page:
    review, field = session.full_review, session.focus.cell_view.field
    paragraphs: list[IndentedLine] = []
    for rule in session.governing():
        found = [(precedent_line(*each), 2) for each in review.precedents(rule.id, session.view.id)]
        paragraphs += [
            (rule_heading(rule, "strong"), 2),
            *(found or [([("  No other document cites it.", "dim")], 0)]),
        ]
    return Page(
        session, f"Precedents for {field.name}", paragraphs or [([("No rule names this field.", "dim")], 0)]
    )


def changelog_page(session: Session) -> Page:
    return markdown_page(session, "Changelog", session.full_review.changelog())


def markdown_page(session: Session, title: str, text: str) -> Page:
    return Page(session, title, [paragraph for _, paragraph in markdown_paragraphs(text)])
