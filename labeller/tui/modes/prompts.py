"""One-line questions, asked in the message line over whatever was on screen."""

from collections.abc import Callable
from functools import partial

from labeller.core.errors import LabellerError
from labeller.tui.line_editor import LineEditor
from labeller.tui.lines import Line, apart, width_of
from labeller.tui.modes.base import SessionMode
from labeller.tui.search_hits import MOST_HITS, Hits
from labeller.tui.session import Session
from labeller.tui.text_pane import Highlight
from labeller.tui.widgets.panel import Panel

_SEARCHED_WHILE_TYPING = 300_000
"""In a longer text a search takes long enough to feel, so it waits for Enter."""


class Overlay(SessionMode):
    """Leaves the mode beneath it on screen."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.room = session.mode.room

    def panel(self, width: int, height: int) -> Panel:
        return self.below().panel(width, height)._replace(targets=())

    def lines_wanted(self, height: int) -> int:
        return self.below().lines_wanted(height)

    def aside(self, width: int, height: int) -> Panel | None:
        return self.below().aside(width, height)

    def highlights(self) -> list[Highlight]:
        return self.below().highlights()


class Prompt(Overlay):
    context = "prompt"
    editor: LineEditor

    def __init__(
        self,
        session: Session,
        label: str,
        answer: Callable[[str], None],
        text: str = "",
        *,
        precious: bool = False,
    ) -> None:
        """`precious` text is not dropped without a warning."""
        super().__init__(session)
        self._label, self._answer, self._precious = label, answer, precious
        self.editor = LineEditor(text)

    def done(self) -> None:
        self._close_then(partial(self._answer, self.editor.text.strip()))

    def _close_then(self, action: Callable[[], None]) -> None:
        """The prompt stays open if the action is refused."""
        modes = list(self.session.modes)
        self.session.pop()
        try:
            action()
        except LabellerError:
            self.session.modes = modes
            raise

    def up(self) -> None:
        self.below().wheel(-1)

    def down(self) -> None:
        self.below().wheel(1)

    def unsent(self) -> str | None:
        return self.editor.text if self._precious and self.editor.touched else None

    def note(self) -> str:
        return ""

    def prompt(self, width: int) -> Line:
        label: Line = [(self._label + " ", "key")]
        room = width - width_of(label) - len(self.note()) - 1
        return apart([*label, *self.editor.line(room)], [(self.note(), "dim")], width)


class Filtering(Prompt):
    """Narrows a list as it is typed. Enter chooses from what is left."""

    def __init__(
        self,
        session: Session,
        narrow: Callable[[str], None],
        choose: Callable[[], None],
        label: str = "/",
        *,
        leave_list: bool = False,
    ) -> None:
        super().__init__(session, label, lambda text: choose())
        self._narrow, self._leave_list = narrow, leave_list

    def edited(self) -> None:
        self._narrow(self.editor.text)

    def panel(self, width: int, height: int) -> Panel:
        panel = self.below().panel(width, height)
        targets = [each._replace(action=partial(self._close_then, each.action)) for each in panel.targets]
        return panel._replace(targets=targets)

    def back(self) -> None:
        self.session.pop()
        if self._leave_list:
            self.session.mode.back()
        else:
            self._narrow("")


class Searching(Prompt):
    def __init__(self, session: Session, then: Callable[[], None] | None = None) -> None:
        if session.finder is None or session.pane is None:
            raise LabellerError("This document has no text to search. Add its file with `labeller add`.")
        super().__init__(session, "/", self._go)
        self._finder, self._pane, self._then = session.finder, session.pane, then
        self._before = session.hits, session.pane.position

    def edited(self) -> None:
        if len(self._finder.frozen.text) < _SEARCHED_WHILE_TYPING:
            self._search(self.editor.text.strip())

    def _search(self, query: str) -> None:
        self._pane.position = self._before[1]
        hits = self.session.hits = Hits(query, self._finder.search(query, MOST_HITS)) if query else None
        if hits:
            self.session.reveal(hits.step(1, self._pane.top))

    def _go(self, query: str) -> None:
        self._search(query)
        if hits := self.session.hits:
            hint = ""
            if hits.spans and not self._then:
                key = self.session.mode.key_for
                hint = f". {key('next_hit')} and {key('previous_hit')} step; {key('select')} selects it."
            self.session.say(hits.words() + hint)
            if self._then and hits.spans:
                self._then()

    def note(self) -> str:
        hits = self.session.hits
        return (
            f"{len(hits.spans or ()):,} found"
            if hits and hits.query == self.editor.text.strip() != ""
            else ""
        )

    def back(self) -> None:
        self.session.hits, self._pane.position = self._before
        super().back()


def step_hit(session: Session, by: int) -> None:
    if session.finder is None or session.pane is None:
        raise LabellerError("This document has no text to search.")
    hits = session.hits = session.hits or Hits("", session.findings().term_hits)
    if hits.spans is None:
        hits.spans = session.finder.search(hits.query, MOST_HITS)
    session.reveal(hits.step(by, session.pane.top))
    session.say(hits.words())


class Confirming(Overlay):
    context = "confirm"

    def __init__(self, session: Session, question: str, then: Callable[[], None]) -> None:
        super().__init__(session)
        self._question, self._then = question, then

    def yes(self) -> None:
        self.session.pop()
        self._then()

    def prompt(self, width: int) -> Line:
        return [
            (self._question + " ", "warn"),
            (self.key_for("yes"), "key"),
            (" / ", "dim"),
            (self.key_for("back"), "key"),
        ]


def ask_to_quit(session: Session) -> None:
    """Typed text and selected evidence are never dropped in silence."""

    def finish() -> None:
        session.finished = True

    if isinstance(session.mode, Confirming) or not (session.unsent or session.unsaved_evidence):
        finish()
    else:
        what = "What you typed" if session.unsent else "Evidence that you changed"
        session.push(Confirming(session, f"{what} is not saved. Quit anyway?", finish))
