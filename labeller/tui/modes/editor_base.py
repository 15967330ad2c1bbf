"""What the editors of a value share: the preview of how it is read, and the evidence that goes with it."""

from labeller.core.defined_values import defined_values
from labeller.core.document import Span
from labeller.core.errors import LabellerError, Unreadable
from labeller.core.field_types import part_of, show_value, type_of, value_key
from labeller.core.schema import Field, Value
from labeller.core.values import Conventions
from labeller.tui.bindings import key_for
from labeller.tui.cell_lines import evidence_rows
from labeller.tui.lines import Line, wrap
from labeller.tui.modes.base import SessionMode
from labeller.tui.modes.rule_picker import cite_and_save
from labeller.tui.session import Session
from labeller.tui.text_pane import Highlight, lit
from labeller.workspace.review.cell_views import evidence_for
from labeller.workspace.review.deciding import Decision

LOCATED_WHILE_TYPING = 300_000
"""In a longer text, locating a value takes long enough to feel, so it waits for Enter or Tab."""


def conventions_of(session: Session) -> Conventions:
    ws = session.review.ws
    return ws.conventions.or_else(session.finder.conventions) if session.finder else ws.conventions


def suggestions(session: Session, part: Field) -> list[Value]:
    """For the field in focus, or for one of its keys or items."""
    whole = session.focus.cell_view.field
    if options := type_of(part).options(part):
        return list(options)
    if part is whole:
        values = [each.value for each in session.findings().candidates if each.value is not None]
        defined = defined_values(session.finder, whole, session.focus.draft or ()) if session.finder else []
        return list({value_key(whole, each): each for each in [*(v for v, _ in defined), *values]}.values())
    return (
        [found.value for found in session.finder.candidates(part_of(whole, part))] if session.finder else []
    )


class Editor(SessionMode):
    """The value is read once for each change, so what is saved is what was shown.

    Each editor is made from the session, a value, and `raw`: what a file or a person gave that could not be
    read, which is shown for mending.
    """

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.field = session.focus.cell_view.field
        self.conventions = conventions_of(session)
        self.value: Value = None
        self.problem: str | None = None
        self._ways: list[tuple[Span, ...]] | None = None
        self._way = 0

    @property
    def editing(self) -> bool:
        return True

    def back(self) -> None:
        super().back()
        if self.unsent():
            self.session.kept_editors[self.session.cell_key] = self
            self.session.say(f"Not saved. {key_for('correct')} brings back what you typed.")

    def reopen(self) -> None:
        """The evidence may have been changed since it was left."""
        self._ways = None
        self.edited()
        self.session.say(f"This is what you typed before. {self.key_for('restart')} starts again.")

    def restart(self) -> None:
        self.session.pop()
        self.session.kept_editors.pop(self.session.cell_key, None)
        self.session.mode.do("correct")

    def read(self) -> Value:
        raise NotImplementedError

    def edited(self) -> None:
        before = self.problem, value_key(self.field, self.value)
        try:
            self.value, self.problem = self.read(), None
        except Unreadable as error:
            self.value, self.problem = None, str(error)
        if self._ways is None or before != (self.problem, value_key(self.field, self.value)):
            self._ways, self._way = None, 0
            frozen = self.session.view.frozen
            if (
                frozen is None
                or len(frozen.text) < LOCATED_WHILE_TYPING
                or self.session.focus.draft is not None
            ):
                self._locate()

    def _locate(self) -> list[tuple[Span, ...]]:
        focus = self.session.focus
        shown = focus.cell_view.shown
        if self._ways is None:
            if focus.draft is not None:
                self._ways = [focus.draft]
            else:
                unchanged = (
                    shown
                    and focus.evidence
                    and not self.problem
                    and focus.cell_view.same(shown.value, self.value)
                )
                found = evidence_for(focus.cell_view, self.session.finder, self.value)
                self._ways = list(dict.fromkeys([focus.evidence, *found] if unchanged else found))
                self.session.reveal(next(iter(self._ways[0]), None))
        return self._ways

    @property
    def evidence(self) -> tuple[Span, ...]:
        return self._ways[self._way] if self._ways else ()

    def next_place(self) -> None:
        located = self._ways is not None
        self._way = (self._way + located) % len(self._locate())
        self.session.reveal(next(iter(self.evidence), None))

    def done(self) -> None:
        if self.problem:
            raise LabellerError(f"Not saved: {self.problem}")
        self._locate()
        cite_and_save(self.session, Decision(self.field.name, value=self.value, evidence=self.evidence))

    def highlights(self) -> list[Highlight]:
        return [*self.session.focus.backdrop(), *lit(self.evidence, "focus")]

    def preview(self, width: int, height: int) -> list[Line]:
        if self.problem:
            return wrap([("✗ ", "bad"), (self.problem, "warn")], width, 2, height)
        rows = wrap(
            [("= ", "good"), (show_value(self.field, self.value), "good")], width, 2, max(1, height // 2)
        )
        if self._ways is not None and self.value is not None:
            rows += evidence_rows(
                self.session.view.frozen, self.evidence, width, max(1, height - len(rows) - 1)
            )
            if len(self._ways) > 2 and self.evidence and self.context == "value":
                place = f"place {self._way + 1} of {len(self._ways) - 1}"
                rows.append([(f"  {place}; {key_for('next_place', 'value')} for the next", "dim")])
        return rows[:height]
