"""Lists for getting around: the outline, the documents, the corpus search and the palette."""

from collections.abc import Callable
from functools import partial

from labeller.core.document import stem
from labeller.core.errors import LabellerError
from labeller.core.plain_text import one_line
from labeller.core.search_query import query_words
from labeller.tui.bindings import NUMBERED
from labeller.tui.cell_lines import shortened, signed
from labeller.tui.lines import Line, apart, bar, fit
from labeller.tui.mode import Mode
from labeller.tui.modes.lists import ListMode, Menu, MenuItem
from labeller.tui.search_hits import Hits
from labeller.tui.session import Session
from labeller.tui.text_pane import clause_title
from labeller.workspace.review.reviews import SHOWINGS
from labeller.workspace.review.searching import Hit, search_corpus

_MOST_DOCUMENTS = 50


class Outline(ListMode):
    """The text follows the cursor, and goes back if nothing is chosen."""

    title = "Outline"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        if session.pane is None:
            raise LabellerError("This document has no text, and so no clauses.")
        self._pane, self._position, top = session.pane, session.pane.position, session.pane.top
        self._clauses = list(session.pane.frozen.clauses)
        self.cursor = max(0, sum(clause.start <= top for clause in self._clauses) - 1)

    def count(self) -> int:
        return len(self._clauses)

    def narrow(self, text: str) -> None:
        frozen, words = self._pane.frozen, text.lower().split()
        titles = ((c, f"{c.path} {clause_title(frozen, c)}".lower()) for c in frozen.clauses)
        self._clauses = [c for c, title in titles if all(word in title for word in words)]
        self.first()

    def wheel(self, rows: int) -> None:
        super().wheel(rows)
        if self._clauses:
            self._pane.go_to(self._clauses[self.cursor].start)

    def lines(self, shown: range, width: int) -> list[Line]:
        frozen, text = self._pane.frozen, self._pane.frozen.text
        return [
            apart(
                [
                    (
                        "  " * min(3, max(0, c.level - 1)) + clause_title(frozen, c, short=True),
                        "strong" if c.level == 1 else "",
                    ),
                    (
                        "" if c.heading else " " + one_line(text[c.start : min(c.end, c.start + 2 * width)]),
                        "dim",
                    ),
                ],
                [(f"p.{c.page}" if c.page else "", "dim")],
                width,
            )
            for c in self._clauses[shown.start : shown.stop]
        ]

    def chosen(self, index: int) -> None:
        self.wheel(0)
        self.session.pop()

    def back(self) -> None:
        self._pane.position = self._position
        super().back()


class DocumentList(ListMode):
    room = "body"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._review, self._showing = session.full_review, 0
        self.narrow("")
        self.cursor = self._ids.index(session.view.id) if session.view.id in self._ids else 0

    def count(self) -> int:
        return len(self._ids)

    def narrow(self, text: str) -> None:
        self._ids = self._review.documents(SHOWINGS[self._showing], text.split())
        self.title = (
            f"Documents: {SHOWINGS[self._showing]} ({self.key_for('switch')} shows others; "
            f"{self.key_for('filter')} filters by name, type or tag)"
        )
        self.cursor = 0

    def switch(self) -> None:
        self._showing = (self._showing + 1) % len(SHOWINGS)
        self.narrow("")

    def lines(self, shown: range, width: int) -> list[Line]:
        ids = self._ids[shown.start : shown.stop]
        listings = self._review.listings(ids)
        lines: list[Line] = []
        for doc in ids:
            each = listings.get(doc)
            if each is None:
                lines.append([(doc, "dim")])
                continue
            scope = {"text": "", "textless": "no text", "untyped": "no type"}.get(each.scope, each.scope)
            done = each.cells and each.settled == each.cells
            symbol = ("⚑ ", "warn") if each.blocked else ("✓ ", "good") if done else ("· ", "dim")
            progress = [*bar(each.settled, each.cells, 10), (f"{each.settled:>4}/{each.cells:<3}", "dim")]
            marks = " ".join(filter(None, (scope, each.badges, each.type)))
            name = shortened(doc, max(width // 3, width - 23 - len(marks)))
            lines.append(
                [
                    symbol,
                    *apart([(name, "dim" if scope else "")], [(marks + " ", "dim")], width - 20),
                    *progress,
                ]
            )
        return lines

    def chosen(self, index: int) -> None:
        self.session.visit(self._ids[index])


class DocumentChoice(DocumentList):
    """Of any document but the one on screen."""

    def __init__(self, session: Session, question: str, then: Callable[[str], None]) -> None:
        self._question, self._then = question, then
        super().__init__(session)

    def narrow(self, text: str) -> None:
        super().narrow(text)
        others, typed = [doc for doc in self._ids if doc != self.session.view.id], text.strip().lower()
        # "lease" is also every lease's type, and Enter takes the first.
        self._ids = sorted(others, key=lambda doc: (stem(doc).lower() != typed, typed not in doc.lower()))
        self.title = self._question

    def switch(self) -> None:
        self.down()

    def chosen(self, index: int) -> None:
        self.session.pop()
        self._then(self._ids[index])


class CorpusSearch(ListMode):
    room = "body"
    title = "Search every document"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._ws = session.full_review.ws
        self.narrow("")

    def count(self) -> int:
        return len(self._hits)

    def narrow(self, text: str) -> None:
        self._query, self.cursor = text.strip(), 0
        self._hits: list[Hit] = search_corpus(self._ws, text, _MOST_DOCUMENTS)
        self.empty = "No document has these words." if self._query else "Type the words to look for."
        self.title = type(self).title
        if len(self._hits) == _MOST_DOCUMENTS:
            self.title += f": the first {_MOST_DOCUMENTS} that match"

    def lines(self, shown: range, width: int) -> list[Line]:
        names, lead = width // 3, width // 5
        places = min(width // 5, max((len(signed(hit.place)) for hit in self._hits), default=0))
        return [
            [
                *fit([(shortened(hit.doc, names - 1), "accent")], names),
                *fit([(signed(hit.place), "dim")], places),
                (" ", ""),
                (hit.before[-lead:], "dim"),
                (one_line(hit.span.quote), "hit"),
                (hit.after, "dim"),
            ]
            for hit in self._hits[shown.start : shown.stop]
        ]

    def chosen(self, index: int) -> None:
        self.session.revealing(self._hits[index].doc, partial(self._open, self._hits[index]))

    def _open(self, hit: Hit) -> None:
        session = self.session
        session.visit(hit.doc)
        session.findings()
        spans = session.finder.search(self._query) if session.finder else []
        if session.finder and not spans:
            found = (
                span for word in query_words(self._query) for span in session.finder.search(word.strip('"'))
            )
            spans = [span for span in found if span.end <= hit.span.start or span.start >= hit.span.end]
            spans = sorted([*spans, hit.span], key=lambda span: span.start)
        session.hits = Hits(self._query, spans)
        session.reveal(session.hits.step(1, hit.span.start))
        session.say(session.hits.words())


def palette(session: Session, mode: Mode) -> Menu:
    menu = Menu(
        session,
        "Commands",
        [
            MenuItem(
                binding.help[0].upper() + binding.help[1:],
                partial(mode.do, binding.action),
                binding.shown,
            )
            for binding in mode.bindings()
            if binding.action not in NUMBERED and binding.action != "palette"
        ],
    )
    menu.room = "body"
    return menu
