"""Typing one value of a row, under the grid."""

from collections.abc import Callable, Sequence

from labeller.core.document import Span
from labeller.core.errors import LabellerError, Unreadable
from labeller.core.field_types import editable, read_value, show_value, type_of
from labeller.core.parts import OMITTED, for_part, value_at
from labeller.core.schema import Value
from labeller.tui.cell_lines import evidence_rows
from labeller.tui.line_editor import LineEditor
from labeller.tui.lines import Line, width_of
from labeller.tui.modes.base import SessionMode
from labeller.tui.modes.editor_base import LOCATED_WHILE_TYPING
from labeller.tui.modes.rows_editor import RowsEditor
from labeller.tui.text_pane import Highlight, lit
from labeller.tui.widgets.panel import Panel
from labeller.workspace.review.row_lists import Column
from labeller.workspace.review.row_places import RowPlaces


class PartEditor(SessionMode):
    context = "part"
    room = "wide"
    editor: LineEditor

    def __init__(
        self,
        grid: RowsEditor,
        column: Column,
        places: RowPlaces,
        entered: Callable[[Value, Sequence[Span]], None],
        left: Callable[[], None],
    ) -> None:
        super().__init__(grid.session)
        self._grid, self._column, self._places = grid, column, places
        self._entered, self._left = entered, left
        row = grid.rows.in_focus()
        value = OMITTED if row.is_blank else value_at(row.value, column.key_path)
        self._prefill(value, tuple(for_part(span, "") for span in row.spans_of(column)))
        self._suggested = -1
        self.editor = LineEditor(row.unreadable.get(column.path, self._prefilled[0]))
        self.edited()

    def _prefill(self, value: Value, evidence: tuple[Span, ...]) -> None:
        text = "" if value is OMITTED else editable(self._column.field, value, self._grid.conventions)
        self._prefilled = text, value, evidence

    def edited(self) -> None:
        text, self._problem = self.editor.text, None
        self._ways: list[tuple[Span, ...]] | None = None
        self._way = 0
        try:
            if text == self._prefilled[0]:
                self._value = self._prefilled[1]
            elif text.strip():
                self._value = read_value(self._column.field, text, self._grid.conventions)
            else:
                self._value = OMITTED
        except Unreadable as error:
            self._value, self._problem = OMITTED, str(error)
        frozen = self.session.view.frozen
        if frozen is None or len(frozen.text) < LOCATED_WHILE_TYPING:
            self._locate()

    def _locate(self) -> list[tuple[Span, ...]]:
        if self._ways is None:
            text, _, had = self._prefilled
            found = [()] if self._value is OMITTED else self._places.ways_to_back(self._column, self._value)
            self._ways = list(dict.fromkeys([had, *found] if had and text == self.editor.text else found))
            self.session.reveal(next(iter(self._evidence), None))
        return self._ways

    @property
    def _evidence(self) -> tuple[Span, ...]:
        return self._ways[self._way] if self._ways else ()

    def next_place(self) -> None:
        located = self._ways is not None
        self._way = (self._way + located) % len(self._locate())
        self.session.reveal(next(iter(self._evidence), None))

    def _suggest(self, by: int) -> None:
        found = self._places.candidates(self._column)
        if not found:
            raise LabellerError("The text suggests no value of this type.")
        self._suggested = (max(self._suggested, 0 if by < 0 else -1) + by) % len(found)
        self._prefill(found[self._suggested].value, found[self._suggested].evidence)
        self.editor.prefill(self._prefilled[0])
        self.edited()

    def next_suggestion(self) -> None:
        self._suggest(1)

    def previous_suggestion(self) -> None:
        self._suggest(-1)

    def done(self) -> None:
        if self._problem:
            raise LabellerError(f"Not taken: {self._problem}")
        self._locate()
        self.session.pop()
        self._entered(self._value, self._evidence)
        if self.session.mode is self._grid:
            self._left()

    def back(self) -> None:
        super().back()
        self._left()

    def unsent(self) -> str | None:
        return self.editor.text if self.editor.touched else None

    def lines_wanted(self, height: int) -> int:
        return self._grid.lines_wanted(height)

    def highlights(self) -> list[Highlight]:
        return [*self._grid.highlights(), *lit(self._evidence, "selection")]

    def panel(self, width: int, height: int) -> Panel:
        field = self._column.field
        label: Line = [(f"{self._column.path} › ".lstrip(), "key")]
        if self._problem:
            preview: Line = [("✗ ", "bad"), (self._problem, "warn")]
        elif self._value is OMITTED:
            hint = ", ".join(field.choices) or type_of(field).typing_hint(field)
            preview = [(f"Type {hint}, or nothing to leave it out", "dim")]
        else:
            preview = [(f"= {show_value(field, self._value)}", "good")]
            if self._ways is not None and self._value is not None:
                room = width - width_of(preview)
                preview += evidence_rows(self.session.view.frozen, self._evidence[:1], max(room, 20), 1)[0]
        lines = [[*label, *self.editor.line(width - width_of(label))], preview]
        return self._grid.panel_above(lines, width, height)._replace(targets=())
