"""Selecting evidence by keyboard or by mouse."""

from labeller.core.document import Span
from labeller.core.errors import LabellerError, Unreadable
from labeller.core.field_types import show_value, type_of
from labeller.core.plain_text import counted, one_line
from labeller.core.schema import Value
from labeller.tui import text_steps
from labeller.tui.cell_lines import clause_words
from labeller.tui.lines import Line, wrap
from labeller.tui.modes.base import SessionMode
from labeller.tui.modes.editors import editor_for
from labeller.tui.modes.prompts import Searching, step_hit
from labeller.tui.session import Session
from labeller.tui.text_pane import Highlight, lit
from labeller.tui.widgets.panel import Panel

_LONGEST_READ = 5000


class Selecting(SessionMode):
    """The selection takes the place of the span in focus, unless `adding`. Other spans are untouched."""

    context = "select"

    def __init__(self, session: Session, *, adding: bool = False, span: Span | None = None) -> None:
        super().__init__(session)
        if session.pane is None or session.finder is None:
            raise LabellerError("This document has no text to select. Add its file with `labeller add`.")
        self._pane, self._finder, self._text = session.pane, session.finder, session.pane.frozen.text
        focus = session.focus
        self._inherited = [other for other in focus.evidence if adding or other != focus.place]
        self._kept: list[Span] = []
        self._adding = adding
        starts = (span, self._hit(), focus.opening())
        start = next(
            (each for each in starts if each and (each is span or self._pane.shows(each.start))), None
        )
        self.span = start or self._pane.frozen.span(*text_steps.word_at(self._text, self._pane.top))

    def _select(self, start: int, end: int, *, show_end: bool = False) -> None:
        start, end = text_steps.trimmed(self._text, start, end)
        if start >= end:
            raise LabellerError("The selection cannot get any smaller.")
        self.span = self._pane.frozen.span(start, end)
        edge = end - 1 if show_end else start
        self._pane.reveal(self._pane.frozen.span(edge, edge + 1), context=False)

    def drag(self, span: Span) -> None:
        self.span = span

    def next_word(self) -> None:
        self._select(*text_steps.word_at(self._text, text_steps.next_end(self._text, self.span.start)))

    def previous_word(self) -> None:
        self._select(*text_steps.word_before(self._text, self.span.start))

    def _row(self, by: int) -> None:
        wrapping = self._pane.wrapping
        start, _ = row = wrapping.row_at(self.span.start)
        column = self.span.start - start
        while (moved := wrapping.row_at(wrapping.moved(row[0], by))) != row:
            row = moved
            if words := self._text[row[0] : row[1]].rstrip():
                at = row[0] + min(column, len(words) - 1)
                return self._select(
                    *text_steps.word_before(
                        self._text, max(at, text_steps.word_at(self._text, row[0])[0]) + 1
                    )
                )
        return None

    def down(self) -> None:
        self._row(1)

    def up(self) -> None:
        self._row(-1)

    def grow(self) -> None:
        self._select(self.span.start, text_steps.next_end(self._text, self.span.end), show_end=True)

    def shrink(self) -> None:
        self._select(self.span.start, text_steps.previous_start(self._text, self.span.end), show_end=True)

    def grow_start(self) -> None:
        self._select(text_steps.previous_start(self._text, self.span.start), self.span.end)

    def shrink_start(self) -> None:
        self._select(text_steps.next_end(self._text, self.span.start), self.span.end)

    def grow_letter(self) -> None:
        self._select(self.span.start, text_steps.letter_after(self._text, self.span.end), show_end=True)

    def shrink_letter(self) -> None:
        self._select(self.span.start, text_steps.letter_before(self._text, self.span.end), show_end=True)

    def grow_start_letter(self) -> None:
        self._select(text_steps.letter_before(self._text, self.span.start), self.span.end)

    def shrink_start_letter(self) -> None:
        self._select(text_steps.letter_after(self._text, self.span.start), self.span.end)

    def sentence(self) -> None:
        self._widen(
            *text_steps.widened(
                self._text, self.span, lambda at: text_steps.sentence_at(self._pane.frozen, at)
            )
        )

    def clause(self) -> None:
        self._widen(
            *text_steps.widened(self._text, self.span, lambda at: text_steps.clause_at(self._pane.frozen, at))
        )

    def _widen(self, start: int, end: int) -> None:
        self._select(start, end, show_end=start == self.span.start)

    def search(self) -> None:
        self.session.push(Searching(self.session, self._take_hit))

    def _hit(self) -> Span | None:
        hit = self.session.hits.current if self.session.hits else None
        return hit and self._pane.frozen.span(*text_steps.whole_words(self._text, hit.start, hit.end))

    def _take_hit(self) -> None:
        self.span = self._hit() or self.span

    def next_hit(self) -> None:
        step_hit(self.session, 1)
        self._take_hit()

    def previous_hit(self) -> None:
        step_hit(self.session, -1)
        self._take_hit()

    def page_down(self) -> None:
        super().page_down()
        self._select(*text_steps.word_at(self._text, self._pane.top))

    def page_up(self) -> None:
        super().page_up()
        self._select(*text_steps.word_at(self._text, self._pane.top))

    def keep(self) -> None:
        self._kept = list(dict.fromkeys([*self._kept, self.span]))
        self.session.say("Kept. Select the next span; Enter or a when you have them all.")

    def _selected_value(self) -> Value:
        """The value that the selection gives. Raises Unreadable."""
        cell_view = self.session.focus.cell_view
        field, shown = cell_view.field, cell_view.shown
        spans = list(dict.fromkeys([*self._kept, self.span]))
        if not type_of(field).read_from_selection or len(self.span.quote) > _LONGEST_READ:
            raise Unreadable("the selection is evidence only")
        if type_of(field).has_items:
            had = shown.value or [] if shown and self._adding else []
            items = [item for span in spans for item in self._finder.value_in(field, span) or []]
            return [*had, *(item for item in items if item not in had)]
        if self._adding and shown and shown.value is not None:
            return shown.value
        value = self._finder.value_in(field, spans[0])
        if value is None:
            raise Unreadable("the selection gives no value")
        return value

    def _hand_back(self, *, same_value: bool) -> None:
        # Spans that backed another value say nothing for this one.
        inherited = self._inherited if same_value or self._adding else []
        self.session.focus.set_draft((*inherited, *self._kept, self.span))
        self.session.pop()

    def done(self) -> None:
        cell_view = self.session.focus.cell_view
        try:
            value = self._selected_value()
        except Unreadable:
            value = None
        self._hand_back(
            same_value=value is None or bool(cell_view.shown and cell_view.same(cell_view.shown.value, value))
        )
        self.session.push(editor_for(self.session, value))

    def accept(self) -> None:
        self._hand_back(same_value=True)
        self.session.mode.press("a")

    def not_stated(self) -> None:
        self._hand_back(same_value=False)
        self.session.mode.press("x")

    def highlights(self) -> list[Highlight]:
        hits = self.session.hits.highlights() if self.session.hits else []
        others = lit([*self._inherited, *self._kept], "evidence")
        return [*self.session.focus.backdrop(), *hits, *others, *lit([self.span], "selection")]

    def panel(self, width: int, height: int) -> Panel:
        cell_view = self.session.focus.cell_view
        quote: Line = [(clause_words(self.span) + " ", "dim"), (one_line(self.span.quote[:1000]), "strong")]
        rows = wrap(quote, width, most=max(1, min(6, height - 5)))
        try:
            outcome: Line = [
                ("Enter ", "key"),
                ("= " + show_value(cell_view.field, self._selected_value()), "good"),
            ]
        except Unreadable as error:
            outcome = [("Enter ", "key"), (f"then type the value: {error}", "dim")]
        rows += wrap(outcome, width, 2, 3)
        if cell_view.shown:
            rows.append(
                [("a ", "key"), ("keeps ", "dim"), (show_value(cell_view.field, cell_view.shown.value), "")]
            )
        others = len({*self._inherited, *self._kept} - {self.span})
        return Panel(
            f"Evidence for {cell_view.field.name}", rows, f"and {counted(others, 'span')}" if others else ""
        )
