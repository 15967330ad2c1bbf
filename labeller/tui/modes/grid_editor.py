"""A list as a grid: a column for each key of its objects, or one column for any other item."""

from collections.abc import Sequence
from functools import partial

from labeller.core.document import Span
from labeller.core.errors import LabellerError
from labeller.core.field_types import show_value, type_of
from labeller.core.finding import can_locate
from labeller.core.parts import OMITTED, spans_within, value_at
from labeller.core.plain_text import listed
from labeller.core.schema import Value
from labeller.tui.grid_lines import GAP, Grid, part_words
from labeller.tui.lines import Line
from labeller.tui.modes.part_editor import PartEditor
from labeller.tui.modes.passages_editor import PassagesEditor
from labeller.tui.modes.row_selecting import GridSelection
from labeller.tui.modes.rows_editor import RowsEditor
from labeller.tui.modes.rows_view import InnerList
from labeller.tui.session import Session
from labeller.tui.widgets.panel import ClickTarget
from labeller.workspace.review.cell_views import Candidate
from labeller.workspace.review.row_lists import Column, Row, RowVersion
from labeller.workspace.review.row_places import RowPlaces


class GridEditor(RowsEditor):
    context = "grid"

    def __init__(
        self, session: Session, value: Value = None, raw: Value = None, inner: InnerList | None = None
    ) -> None:
        super().__init__(session, value, raw, inner)
        self._grid = Grid(self.rows.columns, self.rows.rows)
        self._widths: dict[int, int] = {}
        self._has_keys = type_of(self.rows.item).has_keys
        self.places = RowPlaces(
            self.rows, session.finder, lambda column: self.learned_of(column.field, column.path)
        )
        self._at = 0
        self._go_to_doubt()

    def lines_wanted(self, height: int) -> int:
        return max(len(self.rows.rows), 3) + 9

    @property
    def column(self) -> Column:
        return self.rows.columns[self._at]

    # Moving

    def _go_to_part(self, index: int, column: int) -> None:
        self._at = max(0, min(column, len(self.rows.columns) - 1))
        self._go_to(index)

    def right(self) -> None:
        self._go_to_part(self.rows.cursor, self._at + 1)

    def left(self) -> None:
        self._go_to_part(self.rows.cursor, self._at - 1)

    def _go_on(self) -> None:
        super()._go_on()
        self._go_to_doubt()

    def _go_to_doubt(self) -> None:
        if row := self.rows.row:
            doubts = (n for n, column in enumerate(self.rows.columns) if self._doubt(row, column))
            self._at = next(doubts, self._at)

    def _follow(self) -> None:
        row = self.rows.row
        if row and not row.evidence and (place := self.places.place()):
            self.session.reveal(Span(*place, ""))
        super()._follow()

    # Changing values

    def set_part(self, value: Value, evidence: Sequence[Span]) -> None:
        self.rows.set_part(self.column, value, evidence)
        self.changed()

    def correct(self) -> None:
        if self.rows.row is None:
            return self.insert_below()
        return self._type(filling=False)

    def _type(self, *, filling: bool) -> None:
        """With `filling`, each value that is entered leads on to the next column."""
        row, column = self.rows.in_focus(), self.column
        if type_of(column.field).has_items:
            return self._open_inner(row, column)

        def entered(value: Value, evidence: Sequence[Span]) -> None:
            self.set_part(value, evidence)
            if filling and self._at + 1 < len(self.rows.columns):
                self._at += 1
                self._type(filling=True)

        return self.session.push(PartEditor(self, column, self.places, entered, self._drop_blank_row))

    def _drop_blank_row(self) -> None:
        while (row := self.rows.row) and row.is_blank and row.state == "entered" and self.rows.can_undo:
            self.undo()

    def _open_inner(self, row: Row, column: Column) -> None:
        # Its draft is kept by this row's id, which only this list's own draft holds still.
        self.changed()
        value = value_at(row.value, column.key_path)
        evidence = spans_within(row.spans_of(column), column.path)
        place = "/".join(filter(None, (self.place, f"{row.id}.{column.path}")))
        inner = InnerList(column.field, place, evidence, self._take_inner, self.column_path(column.path))
        editor = PassagesEditor if type_of(column.field).is_verbatim else GridEditor
        self.session.push(
            editor(self.session, None if value is OMITTED else value, row.unreadable.get(column.path), inner)
        )

    def _take_inner(self, value: Value, evidence: tuple[Span, ...]) -> None:
        self.rows.set_part(self.column, value, evidence)
        self.rows.note_shown(self.rows.cursor, whole=False, lit=evidence)
        self.changed()

    def _insert(self, at: int) -> None:
        self.rows.insert(at)
        self._at = 0
        self._arrive()
        self._type(filling=True)

    def insert_below(self) -> None:
        self._insert(min(self.rows.cursor + 1, len(self.rows.rows)))

    def insert_above(self) -> None:
        self._insert(self.rows.cursor)

    def not_stated(self) -> None:
        if not self._has_keys:
            return self.reject()
        return self.set_part(None, ())

    def remove_span(self) -> None:
        row = self.rows.in_focus()
        if not row.spans_of(self.column):
            raise LabellerError("This value has no evidence of its own to remove.")
        self.set_part(value_at(row.value, self.column.key_path), ())

    def selection(self, *, adding: bool = False, span: Span | None = None) -> None:
        row, place = self.rows.row, self.places.place()
        own = next(iter(row.spans_of(self.column)), None) if row else None
        near = own or (place and Span(place[0], place[0], ""))
        column = None if adding or row is None else self.column
        self.session.push(GridSelection(self, column, span, near))

    def add_selected(self, span: Span) -> None:
        selection = GridSelection(self, None, span, None)
        try:
            selection.take()
        except LabellerError as error:
            self._whole[span] = True
            self.session.say(f"{error} The selection is kept as evidence for the whole list.", "warn")

    def add_span(self) -> None:
        self.selection(adding=True)

    def _candidates(self) -> dict[int, Candidate]:
        if not self._has_keys:
            return super()._candidates()
        is_ready = self.session.focus.findings is not None
        if self.rows.row is None or not is_ready or type_of(self.column.field).has_items:
            return {}
        return dict(enumerate(self.places.candidates(self.column), 1))

    def _candidate_words(self, candidate: Candidate) -> str:
        return show_value(self.column.field, candidate.value)

    def take_candidate(self, candidate: Candidate) -> None:
        if candidate.is_item:
            return super().take_candidate(candidate)
        evidence = candidate.evidence or self.places.ways_to_back(self.column, candidate.value)[0]
        return self.set_part(candidate.value, evidence)

    # Drawing

    def _differs(self, row: Row, column: Column) -> bool:
        own = part_words(column, row.value)
        return any(part_words(column, each.value) != own for each in row.versions if each.value is not None)

    def _lacks_evidence(self, row: Row, column: Column) -> bool:
        value = value_at(row.value, column.key_path)
        could_have = self.session.finder and value not in (None, OMITTED) and can_locate(column.field)
        return bool(could_have) and not row.spans_of(column)

    def _doubt(self, row: Row, column: Column) -> str:
        """The style of a value that deserves a closer look."""
        if column.path in row.unreadable or (row.state == "disputed" and self._differs(row, column)):
            return "bad"
        is_unchecked = row.state in ("unseen", "offered")
        return (
            "warn"
            if is_unchecked and (self._lacks_evidence(row, column) or self._differs(row, column))
            else ""
        )

    def _heading(self, width: int) -> list[Line]:
        if self.rows.row:
            self._grid.words(self.rows.row)
        self._widths = self._grid.widths(width, self._at)
        return [self._grid.heading(self._widths, self._at)] if self._has_keys else []

    def _progress(self) -> str:
        shown, count = list(self._widths), len(self.rows.columns)
        columns = f"columns {shown[0] + 1}-{shown[-1] + 1} of {count} · " if len(shown) < count else ""
        return columns + super()._progress()

    def _line(self, row: Row, *, marked: bool) -> Line:
        plain = {"rejected": "struck", "offered": "dim italic"}.get(row.state, "")
        styles = [self._doubt(row, column) or plain for column in self.rows.columns]
        if marked and self._has_keys:
            styles[self._at] = "unsure" if styles[self._at] in ("warn", "bad") else "selection"
        return self._grid.line(row, styles, self._widths)

    def _targets(self, index: int, line: int, left: int) -> list[ClickTarget]:
        targets = []
        for column, width in self._widths.items():
            go = partial(self._go_to_part, index, column)
            targets.append(ClickTarget(line, go, range(left, left + width + GAP)))
            left += width + GAP
        return targets + super()._targets(index, line, left)

    def _rest_of(self, row: Row) -> list[Line]:
        words = self._grid.words(row)
        line: Line = []
        for index in self._grid.cut(row, self._widths):
            name = self.rows.columns[index].path
            line += [
                (" · " if line else "", "dim"),
                (f"{name} " if name else "", "accent"),
                (words[index], ""),
            ]
        return [line] if line else []

    def _version_words(self, row: Row, version: RowVersion) -> str:
        differing = [column for column in self.rows.columns if self._differs(row, column)]
        parts = (f"{c.path} {part_words(c, version.value) or 'left out'}".strip() for c in differing)
        return " · ".join(parts) or "this row"

    def _remarks(self, row: Row) -> list[Line]:
        remarks: list[Line] = []
        if row.unreadable:
            remarks.append([(f"{listed([path or 'this' for path in row.unreadable])} cannot be read", "bad")])
        if lacking := [c.path or "this" for c in self.rows.columns if self._lacks_evidence(row, c)]:
            remarks.append([(f"no place in the text for {listed(lacking)}", "warn")])
        pane = self.session.text_in_view
        if pane and any(not row.is_lit(span) and not pane.shows(span.start) for span in row.evidence):
            step = self.key_for("next_place")
            remarks.append(
                [(f"{step} shows evidence that is out of view, which is not saved unseen", "warn")]
            )
        return remarks

    def _own_spans(self, row: Row) -> Sequence[Span]:
        return row.spans_of(self.column)
