"""Selecting evidence by keyboard or by mouse."""

from labeller.core.document import Span
from labeller.core.errors import Unreadable
from labeller.core.field_types import show_value, type_of
from labeller.core.plain_text import counted, one_line
from labeller.core.schema import Value
from labeller.tui.cell_lines import clause_words
from labeller.tui.lines import Line, wrap
from labeller.tui.modes.editors import editor_for, list_editor_for
from labeller.tui.modes.selection import LONGEST_READ, Selection
from labeller.tui.session import Session
from labeller.tui.text_pane import Highlight, lit
from labeller.tui.widgets.panel import Panel
from labeller.words.doubtful_words import doubt_warning


class Selecting(Selection):
    """The selection takes the place of the span in focus, unless `adding`. Other spans are untouched."""

    context = "select"

    def __init__(self, session: Session, *, adding: bool = False, span: Span | None = None) -> None:
        focus = session.focus
        super().__init__(session, span, focus.opening())
        self._inherited = [other for other in focus.evidence if adding or other != focus.place]
        self._kept: list[Span] = []
        self._adding = adding
        self.whole_sentences = type_of(focus.cell_view.field).is_verbatim

    def keep(self) -> None:
        self._kept = list(dict.fromkeys([*self._kept, self.span]))
        self.session.say(
            "Kept. Select the next span; "
            f"{self.key_for('done')} or {self.key_for('accept')} when you have them all."
        )

    def _selected_value(self) -> Value:
        """The value that the selection gives. Raises Unreadable."""
        cell_view = self.session.focus.cell_view
        field, shown = cell_view.field, cell_view.shown
        spans = list(dict.fromkeys([*self._kept, self.span]))
        if not type_of(field).read_from_selection or len(self.span.quote) > LONGEST_READ:
            raise Unreadable("the selection is evidence only")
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

    def _add_to_list(self) -> None:
        """What gives no item is evidence for the list as a whole."""
        editor = list_editor_for(self.session)
        for span in dict.fromkeys([*self._kept, self.span]):
            editor.add_selected(span)
        editor.changed()
        self.session.pop()
        self.session.push(editor)

    def done(self) -> None:
        cell_view = self.session.focus.cell_view
        if type_of(cell_view.field).has_items:
            return self._add_to_list()
        try:
            value = self._selected_value()
        except Unreadable:
            value = None
        self._hand_back(
            same_value=value is None or bool(cell_view.shown and cell_view.same(cell_view.shown.value, value))
        )
        return self.session.push(editor_for(self.session, value))

    def accept(self) -> None:
        self._hand_back(same_value=True)
        self.session.mode.do("accept")

    def not_stated(self) -> None:
        self._hand_back(same_value=False)
        self.session.mode.do("not_stated")

    def highlights(self) -> list[Highlight]:
        hits = self.session.hits.highlights() if self.session.hits else []
        others = lit([*self._inherited, *self._kept], "evidence")
        return [*self.session.focus.backdrop(), *hits, *others, *lit([self.span], "selection")]

    def _outcome(self) -> tuple[str, str]:
        field = self.session.focus.cell_view.field
        if type_of(field).has_items:
            return "adds this to the list, and opens it", "good"
        try:
            return "= " + show_value(field, self._selected_value()), "good"
        except Unreadable as error:
            return f"then type the value: {error}", "dim"

    def panel(self, width: int, height: int) -> Panel:
        cell_view = self.session.focus.cell_view
        quote: Line = [
            (clause_words(self._pane.frozen, self.span) + " ", "dim"),
            (one_line(self.span.quote[:1000]), "strong"),
        ]
        rows = wrap(quote, width, most=max(1, min(6, height - 5)))
        rows += wrap([(f"{self.key_for('done')} ", "key"), self._outcome()], width, 2, 3)
        if doubt := doubt_warning(self._pane.frozen, [self.span]):
            rows += wrap([(f"! {doubt}", "warn")], width, 2, 2)
        if cell_view.shown:
            rows.append(
                [
                    (f"{self.key_for('accept')} ", "key"),
                    ("keeps ", "dim"),
                    (show_value(cell_view.field, cell_view.shown.value), ""),
                ]
            )
        others = len({*self._inherited, *self._kept} - {self.span})
        return Panel(
            f"Evidence for {cell_view.field.name}", rows, f"and {counted(others, 'span')}" if others else ""
        )
