"""What the grid and the passages editor share: deciding a list row by row, its draft, and its last step."""

from labeller.core.document import Span
from labeller.core.errors import LabellerError, NotSaved
from labeller.core.field_types import same
from labeller.core.plain_text import counted
from labeller.core.schema import Value
from labeller.tui.bindings import key_for
from labeller.tui.modes.prompts import Searching, step_hit
from labeller.tui.modes.rows_view import InnerList, RowsView
from labeller.tui.modes.rule_picker import cite_and_save, save
from labeller.tui.session import Session
from labeller.workspace.review.cell_views import Candidate
from labeller.workspace.review.deciding import Decision
from labeller.workspace.review.row_lists import Basis, Row, RowList, RowVersion
from labeller.workspace.review.starting_rows import beside_others, reread, rows_of, rows_of_raw, starting_rows


class RowsEditor(RowsView):
    def __init__(
        self, session: Session, value: Value = None, raw: Value = None, inner: InnerList | None = None
    ) -> None:
        super().__init__(session, inner)
        self._given = value, raw
        self._basis = Basis(
            session.view.family.hash if session.view.family else session.view.text_hash,
            session.focus.cell_view.field.shape,
            tuple(event.id for event in session.focus.cell_view.cell.standing),
        )
        self._draft = session.review.drafts.of(session.view.id, session.focus.name, self.place)
        self._worked = self._unstored = False
        self.rows = self._resumed() or self._begun()

    @property
    def place(self) -> str:
        return self._inner.place if self._inner else ""

    def _starting_rows(self) -> list[Row]:
        session, (value, raw) = self.session, self._given
        cell_view, finder = session.focus.cell_view, session.finder
        if raw is not None and not (cell_view.contested and not self._inner):
            rows = rows_of_raw(self.field, raw, self.conventions, finder)
            return rows if self._inner else beside_others(cell_view, rows, finder, disputing=False)
        if self._inner:
            return rows_of(self.field, value, self._inner.evidence, finder)
        shown = cell_view.shown
        evidence = shown.evidence if shown and shown.value == value else ()
        return starting_rows(cell_view, value, evidence, finder, session.review.ws.annotator)

    def _begun(self) -> RowList:
        rows = RowList(self.field, self._starting_rows())
        rows.go_on(0)
        if rows.row is None:
            rows.go_to(0)
        return rows

    def _resumed(self) -> RowList | None:
        if (draft := self._draft.read()) is None:
            return None
        session, then, now = self.session, draft.basis, self._basis
        cell_view = session.focus.cell_view
        found = reread(self.field, draft.rows, then, now, self.conventions, session.finder)
        words, style = "This is your draft.", "dim"
        if then.standing != now.standing and cell_view.cell.labels and not self._inner:
            found = beside_others(cell_view, found, session.finder, disputing=True)
            words, style = "This cell was labelled since your draft. ≠ marks where they differ.", "warn"
        elif then != now:
            what = "text" if then.text != now.text else "field" if then.shape != now.shape else "cell"
            words, style = f"The {what} has changed since your draft, so check it again.", "warn"
        session.say(f"{words} {self.key_for('restart')} starts again.", style)
        rows = RowList(self.field, found)
        rows.go_to(draft.cursor if then == now else rows.first_open())
        self._worked = True
        return rows

    # What a kind of list decides for itself

    def selection(self, *, adding: bool = False, span: Span | None = None) -> None:
        raise NotImplementedError

    def add_selected(self, span: Span) -> None:
        """What was selected before the list was opened."""
        raise NotImplementedError

    def take_candidate(self, candidate: Candidate) -> None:
        """One that the list has already is only brought into focus."""
        rows = self.rows
        had = next(
            (i for i, row in enumerate(rows.rows) if same(rows.item, row.value, candidate.value)), None
        )
        if had is not None and rows.rows[had].is_kept:
            self.session.say(f"The list has this {self.noun} already. {self.key_for('reject')} rejects it.")
            return self._go_to(had)
        rows.add([RowVersion((), candidate.value, candidate.evidence)], "entered")
        return self.changed()

    # The draft

    def changed(self) -> None:
        self._worked = True
        self._arrive()
        self._store()

    def _store(self) -> None:
        try:
            self._draft.write(self._basis, self.rows)
            self._unstored = False
        except NotSaved as error:
            self._unstored = True
            self.session.say(f"Your draft is not kept on disk yet: {error}", "warn")

    def unsent(self) -> str | None:
        return f"changes to the {self.noun}s of {self.field.name}" if self._unstored else None

    @property
    def editing(self) -> bool:
        return False

    def back(self) -> None:
        if self.session.hits:
            self.session.hits = None
            return
        if self._worked:
            self.session.say(f"Not saved yet. Your draft is kept, and {key_for('correct')} goes on with it.")
            self._store()
        if self._inner:
            self.session.pop()
        else:
            super().back()

    def reopen(self) -> None:
        self._arrive()
        self._store()

    def restart(self) -> None:
        self._draft.discard()
        self.rows.start_again(self._starting_rows())
        self._worked = self._unstored = False
        self._arrive()
        self.session.say(
            f"Started again from what the cell shows. {self.key_for('undo')} brings your work back."
        )

    def undo(self) -> None:
        self.rows.undo()
        self.changed()

    # Moving

    def wheel(self, rows: int) -> None:
        self._go_to(self.rows.cursor + rows)

    def down(self) -> None:
        self.wheel(1)

    def up(self) -> None:
        self.wheel(-1)

    def rows_down(self) -> None:
        self.wheel(self._rows_shown)

    def rows_up(self) -> None:
        self.wheel(-self._rows_shown)

    def first(self) -> None:
        self._go_to(0)

    def _go_on(self) -> None:
        self.rows.go_on(self.rows.cursor + 1)

    def next_open(self) -> None:
        self._go_on()
        self._arrive()

    def line_down(self) -> None:
        self.session.scroll_text(1)

    def line_up(self) -> None:
        self.session.scroll_text(-1)

    def next_place(self) -> None:
        row = self.rows.in_focus()
        spans = list(dict.fromkeys([*row.evidence, *self._rival_spans(row), *self._whole]))
        if not spans:
            raise LabellerError(
                f"There is no evidence to step through. {self.key_for('select')} selects some."
            )
        self._span = (self._span + 1) % len(spans)
        self.session.reveal(spans[self._span])

    def search(self) -> None:
        self.session.push(Searching(self.session))

    def next_hit(self) -> None:
        step_hit(self.session, 1)

    def previous_hit(self) -> None:
        step_hit(self.session, -1)

    def guidelines(self) -> None:
        from labeller.tui.modes.pages import guidelines_page

        self.session.push(guidelines_page(self.session))

    # Deciding rows

    def needs_findings(self, action: str | None) -> bool:
        return action == "take"

    def _shows_more(self, row: Row) -> bool:
        """Moves on to what has not been on screen of this row, if there is any."""
        unlit = [span for span in self._must_be_lit(row) if not row.is_lit(span)]
        if unlit and self.session.pane:
            self.session.pane.go_to(at := self._read_to.get((row.id, unlit[0]), unlit[0].start))
            self.show_on_page(at)
        elif row.seen or not self._next_page:
            return False
        self._page = self._next_page
        self.session.say(f"Here is the rest of this {self.noun}. Press the key again.", "warn")
        return True

    def accept(self) -> None:
        row = self.rows.row
        if row is None:
            return self.done()
        if row.state != "disputed" and self._shows_more(row):
            return None
        self.rows.accept()
        self._go_on()
        return self.changed()

    def reject(self) -> None:
        self.rows.reject()
        self._go_on()
        self.changed()

    def contest(self) -> None:
        if not self.rows.in_focus().versions:
            raise LabellerError(f"No run and no annotator has this {self.noun} otherwise.")
        self._comparing = not self._comparing

    def take(self, number: int) -> None:
        if versions := self._versions():
            if number > len(versions):
                raise LabellerError(f"There is no side {number}.")
            return self._take_version(versions[number - 1])
        if number not in self._offered:
            raise LabellerError(
                f"No candidate {number} is shown. {self.key_for('select')} selects from the text."
            )
        return self.take_candidate(self._offered[number])

    def _take_version(self, version: RowVersion) -> None:
        if self._next_page and self._shows_more(self.rows.in_focus()):
            return
        self.rows.take_version(version)
        row = self.rows.in_focus()
        if row.is_kept and row.seen and all(map(row.is_lit, self._must_be_lit(row))):
            self.rows.accept(as_one_change=True)
        if not self.rows.in_focus().is_open:
            self._go_on()
        self._comparing = False
        self.changed()

    def move_down(self) -> None:
        self.rows.move(1)
        self.changed()

    def move_up(self) -> None:
        self.rows.move(-1)
        self.changed()

    def select(self) -> None:
        self.selection()

    def drag(self, span: Span) -> None:
        self.selection(span=span)

    # The last step

    def done(self) -> None:
        rows = self.rows
        waiting = [row for row in rows.rows if row.is_open]
        if waiting and all(row.state == "agreed" and not self._rest_of(row) for row in waiting):
            return self._show_agreed(len(waiting))
        if left := len(waiting):
            self._go_to(rows.first_open())
            raise LabellerError(f"Not saved: {counted(left, self.noun)} still to check. This is the first.")
        if rows.row is not None:
            return self.last()
        value = self._value() or ([] if self._given[0] == [] else None)
        if self._inner:
            self._draft.discard()
            self.session.pop()
            return self._inner.then(value, rows.evidence())
        cell_view = self.session.focus.cell_view
        unchanged = cell_view.shown is not None and cell_view.same(cell_view.shown.value, value)
        decision = Decision(self.field.name, value=value, evidence=self._evidence(unchanged=unchanged))
        return (save if unchanged and not cell_view.contested else cite_and_save)(self.session, decision)

    def _show_agreed(self, left: int) -> None:
        """A whole page of them, since they only have to be seen."""
        first = self.rows.first_open()
        middle = min(first + (self._rows_shown - 1) // 2, len(self.rows.rows) - 1)
        self._go_to(first if self._must_be_lit(self.rows.rows[first]) else middle)
        self.session.say(
            f"Not saved yet: {counted(left, self.noun)} had not been on screen. "
            f"{self.key_for('done')} goes on."
        )

    def _value(self) -> list[Value]:
        return self.rows.value()

    def _evidence(self, *, unchanged: bool) -> tuple[Span, ...]:
        """A quote for the whole list outlives a change only if it holds some of what is left."""
        parts = self.rows.evidence()
        places = {(span.start, span.end) for span in parts}
        whole = (
            span
            for span, was_lit in self._whole.items()
            if was_lit
            and (span.start, span.end) not in places
            and (unchanged or any(span.start <= start < span.end for start, _ in places))
        )
        return (*parts, *whole)
