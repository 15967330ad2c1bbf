"""Selecting text for a list: a value of a row, whole rows of a table, or a passage."""

from labeller.core.document import Span
from labeller.core.errors import LabellerError, Unreadable
from labeller.core.field_types import show_value, type_of
from labeller.core.parts import OMITTED, value_at
from labeller.core.plain_text import counted, listed
from labeller.core.schema import Value
from labeller.core.table_rows import TableRows, rows_in
from labeller.tui import text_steps
from labeller.tui.bindings import key_for
from labeller.tui.cell_lines import clause_words
from labeller.tui.lines import Line, joined
from labeller.tui.modes.rows_editor import RowsEditor
from labeller.tui.modes.selection import LONGEST_READ, Selection
from labeller.tui.text_pane import Highlight, lit
from labeller.tui.widgets.panel import Panel
from labeller.workspace.review.row_lists import Column, RowVersion


class ListSelection(Selection):
    """It leaves the list on screen."""

    room = "wide"

    def __init__(self, editor: RowsEditor, span: Span | None, near: Span | None) -> None:
        super().__init__(editor.session, span, near)
        self._editor, self._rows = editor, editor.rows

    def _lines(self) -> list[Line]:
        raise NotImplementedError

    def take(self) -> None:
        raise NotImplementedError

    def done(self) -> None:
        self.take()
        self._close()

    def _close(self) -> None:
        self.session.pop()
        self._editor.changed()

    def lines_wanted(self, height: int) -> int:
        return self._editor.lines_wanted(height)

    def highlights(self) -> list[Highlight]:
        return [*self._editor.highlights(), *lit([self.span], "selection")]

    def panel(self, width: int, height: int) -> Panel:
        return self._editor.panel_above(self._lines(), width, height)._replace(targets=())


class GridSelection(ListSelection):
    """With no column, what is selected is added to the list."""

    context = "select_rows"

    def __init__(
        self, editor: RowsEditor, column: Column | None, span: Span | None, near: Span | None
    ) -> None:
        super().__init__(editor, span, near)
        self._column = column
        self._table: tuple[Span, TableRows] | None = None

    def grow_line(self) -> None:
        below = text_steps.letter_after(self._text, self._line_end(self.span.end))
        self._select(self.span.start, self._line_end(below), show_end=True)

    def _line_end(self, offset: int) -> int:
        end = self._text.find("\n", offset)
        return end if end >= 0 else len(self._text)

    def shrink_line(self) -> None:
        self._select(self.span.start, max(0, self._text.rfind("\n", 0, self.span.end)), show_end=True)

    def _table_rows(self) -> TableRows:
        if self._table is None or self._table[0] != self.span:
            found = rows_in(self._pane.frozen, self._rows.item, self.span, self._editor.conventions)
            self._table = self.span, found
        return self._table[1]

    def _value(self) -> Value:
        """For the value in focus, or as one more item. Raises Unreadable."""
        if self._column is None and type_of(self._rows.item).has_keys:
            raise Unreadable(
                f"select lines of a table, or press {self.key_for('back')} "
                f"and then {key_for('insert_below', 'grid')} to type a row"
            )
        field = (self._column or self._rows.columns[0]).field
        if not type_of(field).read_from_selection or len(self.span.quote) > LONGEST_READ:
            raise Unreadable("the selection is evidence only")
        if (value := self._finder.value_in(field, self.span)) is None:
            raise Unreadable("the selection gives no value")
        return value

    def _means_rows(self) -> bool:
        """Whether Enter takes rows. A sentence may run over a line's end, so text is rows only by `r`."""
        try:
            self._value()
        except Unreadable:
            return bool(self._table_rows().rows)
        return len(self._table_rows().rows) > 1 and type_of(self._rows.item).has_keys

    def take(self) -> None:
        if self._means_rows():
            return self._add_rows()
        try:
            value = self._value()
        except Unreadable as error:
            raise LabellerError(f"Not taken: {error}.") from None
        if self._column:
            self._rows.set_part(self._column, value, [self.span])
        elif self._rows.lacking([item := RowVersion((), value, (self.span,))]):
            self._rows.add([item], "entered")
        else:
            raise LabellerError(
                f"The list has this item already. {key_for('insert_below', 'grid')} types it a second time."
            )
        return None

    def accept(self) -> None:
        row = self._rows.row
        if self._column is None or row is None or value_at(row.value, self._column.key_path) is OMITTED:
            raise LabellerError(
                f"There is no value in focus for this to back. {self.key_for('done')} reads one from it."
            )
        self._rows.set_part(self._column, value_at(row.value, self._column.key_path), [self.span])
        self._close()

    def _new_rows(self) -> list[RowVersion]:
        return self._rows.lacking([RowVersion((), *row) for row in self._table_rows().rows])

    def take_rows(self) -> None:
        self._add_rows()
        self._close()

    def _add_rows(self) -> None:
        if not self._table_rows().rows:
            raise LabellerError("No selected line can be read as a row in just one way.")
        if not (new := self._new_rows()):
            raise LabellerError("The list has these rows already.")
        self._rows.add(new, "unseen")
        self.session.say(f"Added {counted(len(new), 'row')}, still to be checked.")

    def _lines(self) -> list[Line]:
        found, new, means_rows = self._table_rows(), self._new_rows(), self._means_rows()
        known = len(found.rows) - len(new)
        rows: list[Line] = [
            [
                (self.key_for("done" if means_rows else "take_rows"), "key"),
                (f" takes {counted(len(new), 'row')}", "good"),
            ],
            [(f"{known:,} in the list already" if known else "", "dim")],
            [(f"{counted(found.unread, 'line')} not read" if found.unread else "", "warn")],
        ]
        if means_rows:
            first = [[(show_value(self._rows.item, each.value), "")] for each in new[:1]]
            return [joined(rows), *first]
        try:
            value = show_value((self._column or self._rows.columns[0]).field, self._value())
            name = f"{self._column.path} = ".lstrip() if self._column else "adds "
            outcome: Line = [(f"{self.key_for('done')} ", "key"), (name + value, "good")]
        except Unreadable as error:
            outcome = [(str(error), "dim")]
        return [outcome, joined(rows) if found.rows else []]


class PassageSelection(ListSelection):
    """A passage that is added starts as a sentence. Otherwise it takes the place of the one in focus."""

    context = "select_passage"
    whole_sentences = True

    def __init__(self, editor: RowsEditor, span: Span | None, *, adding: bool) -> None:
        rows = editor.rows.rows[: editor.rows.cursor + 1]
        before = rows[-1].evidence[0] if rows and rows[-1].evidence else None
        # One more passage is likelier to follow the last than to repeat it.
        super().__init__(editor, span, before and Span(before.end, before.end, ""))
        self._adding = adding
        if span is None:
            self._take_sentence(self.span.start)

    def _take_sentence(self, offset: int) -> None:
        self._select(*self._sentence_at(offset))

    def _take_hit(self) -> None:
        if hit := self._hit():
            self._take_sentence(hit.start)

    def down(self) -> None:
        after = text_steps.letter_after(self._text, self.span.end)
        self._take_sentence(after - 1)
        self._pane.reveal(self.span, context=False)

    def up(self) -> None:
        self._take_sentence(text_steps.letter_before(self._text, self.span.start))

    def take(self) -> None:
        rows, span = self._rows, self.span
        others = (row for row in rows.rows if row.is_kept and (self._adding or row is not rows.row))
        if any(span in row.evidence for row in others):
            raise LabellerError("The list has this passage already.")
        if self._adding:
            rows.add([RowVersion((), span.quote, (span,))], "entered")
        else:
            rows.set_part(rows.columns[0], span.quote, [span])
        # Whoever selects a passage has been over it.
        rows.note_shown(rows.cursor, whole=True, lit=[span])

    def _lines(self) -> list[Line]:
        words = self.span.quote.split()
        does = "adds this passage" if self._adding else f"gives passage {self._rows.cursor + 1} these ends"
        ends = " ".join(words if len(words) <= 10 else [*words[:5], "…", *words[-5:]])
        shared = [
            str(number)
            for number, row in enumerate(self._rows.rows, 1)
            if row.is_kept and (self._adding or row is not self._rows.row)
            for span in row.evidence
            if span.start < self.span.end and self.span.start < span.end
        ]
        remarks: list[Line] = [
            [(f"{self.key_for('done')} ", "key"), (does, "good")],
            [(counted(len(words), "word"), "dim")],
            [(f"overlaps passage {listed(shared)}" if shared else "", "warn")],
        ]
        return [
            joined(remarks),
            [(clause_words(self._pane.frozen, self.span) + " ", "accent"), (ends, "")],
        ]
