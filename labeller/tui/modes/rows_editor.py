"""What the grid and the passages editor share: deciding a list row by row, its draft, and its last step."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from labeller.core.document import Span
from labeller.core.errors import LabellerError, NotSaved
from labeller.core.field_types import same, show_value
from labeller.core.learning.weights import Learned
from labeller.core.plain_text import counted, one_line
from labeller.core.schema import Field, Value
from labeller.tui.bindings import key_for
from labeller.tui.grid_lines import gutter
from labeller.tui.lines import Line, fit, joined, thumb_at, width_of, window, wrap
from labeller.tui.modes.editor_base import Editor
from labeller.tui.modes.page_keys import PageKeys
from labeller.tui.modes.prompts import Searching, step_hit
from labeller.tui.modes.rule_picker import cite_and_save, save
from labeller.tui.session import Session
from labeller.tui.text_pane import Highlight, lit
from labeller.tui.widgets.panel import ClickTarget, Panel
from labeller.workspace.review.cell_views import Candidate
from labeller.workspace.review.deciding import Decision
from labeller.workspace.review.row_lists import Basis, Row, RowList, Version
from labeller.workspace.review.starting_rows import beside_others, reread, rows_of, rows_of_raw, starting_rows


class InnerList(NamedTuple):
    """A list inside a row, which is handed back to that row and not saved."""

    field: Field
    place: str
    """Which row and column, for its draft."""
    evidence: tuple[Span, ...]
    then: Callable[[Value, tuple[Span, ...]], None]
    column: str
    """Its path in the outermost list's rows."""


class RowsEditor(Editor, PageKeys):
    """Drawing notes what has been on screen, since only that can be accepted or saved as evidence."""

    room = "wide"
    noun = "row"

    def __init__(
        self, session: Session, value: Value = None, raw: Value = None, inner: InnerList | None = None
    ) -> None:
        super().__init__(session)
        self._given, self._inner = (value, raw), inner
        self.field = inner.field if inner else self.field
        self._basis = Basis(
            session.view.family.hash if session.view.family else session.view.text_hash,
            session.focus.cell_view.field.shape,
            tuple(event.id for event in session.focus.cell_view.cell.standing),
        )
        self._draft = session.review.drafts.of(session.view.id, session.focus.name, self.place)
        self._worked = self._unstored = False
        self.rows = self._resumed() or self._begun()
        own = () if inner else session.focus.evidence
        self._whole = {span: False for span in own if not span.part}
        """Evidence for the list as a whole, and whether it has been lit."""
        self._read_to: dict[tuple[int, Span], int] = {}
        self._comparing = False
        self._page = self._next_page = self._span = 0
        self._rows_shown = 1
        self._offered: dict[int, Candidate] = {}
        self._following = True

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

    def _heading(self, width: int) -> list[Line]:
        """It is called first, with the width that is left beside the rows' numbers."""
        return []

    def _line(self, row: Row, *, marked: bool) -> Line:
        raise NotImplementedError

    def _rest_of(self, row: Row) -> list[Line]:
        """What its line has no room for."""
        raise NotImplementedError

    def _version_words(self, row: Row, version: Version) -> str:
        raise NotImplementedError

    def _remarks(self, row: Row) -> list[Line]:
        return []

    def _must_be_lit(self, row: Row) -> Sequence[Span]:
        return ()

    def _own_spans(self, row: Row) -> Sequence[Span]:
        """Those of the part in focus."""
        return row.evidence

    def _targets(self, index: int, line: int, left: int) -> list[ClickTarget]:
        return [ClickTarget(line, partial(self._go_to, index))]

    def _candidates(self) -> dict[int, Candidate]:
        """Items for the list, under the numbers that they have on the main screen."""
        session = self.session
        if self._inner:
            found = (
                session.finder.candidates(self.field, learned=self.learned_of(self.field))
                if session.finder
                else []
            )
            return {n: Candidate(value, (span,), is_item=True) for n, (value, span) in enumerate(found, 1)}
        candidates = session.focus.findings.candidates if session.focus.findings else ()
        return {n: candidate for n, candidate in enumerate(candidates, 1) if candidate.is_item}

    def learned_of(self, part: Field, path: str = "") -> Learned | None:
        learned = self.session.findings().learned
        return learned and learned.of_part(part, self.column_path(path))

    def column_path(self, path: str) -> str:
        return ".".join(filter(None, (self._inner and self._inner.column, path)))

    def _candidate_words(self, candidate: Candidate) -> str:
        return show_value(self.rows.item, candidate.value)

    def take_candidate(self, candidate: Candidate) -> None:
        """One that the list has already is only brought into focus."""
        rows = self.rows
        had = next(
            (i for i, row in enumerate(rows.rows) if same(rows.item, row.value, candidate.value)), None
        )
        if had is not None and rows.rows[had].is_kept:
            self.session.say(f"The list has this {self.noun} already. {self.key_for('reject')} rejects it.")
            return self._go_to(had)
        rows.add([Version((), candidate.value, candidate.evidence)], "entered")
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

    def _arrive(self) -> None:
        self._page = self._span = 0
        self._following = True

    def _follow(self) -> None:
        """When it is next drawn, since only then is the size of the text known."""
        row, pane = self.rows.row, self.session.pane
        if row and pane and row.evidence:
            start, end = min(s.start for s in row.evidence), max(s.end for s in row.evidence)
            if end - start < pane.size[0] * pane.height:
                pane.reveal(Span(start, end, ""))
            pane.reveal(next(iter(self._own_spans(row) or row.evidence)), context=False)

    def _go_to(self, index: int) -> None:
        self.rows.go_to(index)
        self._arrive()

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

    def last(self) -> None:
        self._go_to(len(self.rows.rows))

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

    def _versions(self) -> tuple[Version, ...]:
        """Those that the digits take."""
        row = self.rows.row
        return row.versions if row and (self._comparing or row.state == "disputed") else ()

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

    def _take_version(self, version: Version) -> None:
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

    # Drawing

    def _rival_spans(self, row: Row) -> list[Span]:
        return [span for each in self._versions() for span in each.evidence if span not in row.evidence]

    def _in_view(self) -> range:
        return window(self.rows.cursor, len(self.rows.rows) + 1, self._rows_shown)

    def highlights(self) -> list[Highlight]:
        rows, row, hits = self.rows.rows, self.rows.row, self.session.hits
        near = rows[max(0, self.rows.cursor - 60) : self.rows.cursor + 60]
        found = [
            *lit(list(self._whole), "evidence"),
            *(Highlight(*self._ends(c), "candidate", n) for n, c in self._offered.items() if c.evidence),
            *lit([span for each in near if each.is_kept for span in each.evidence], "evidence"),
        ]
        if row:
            own = lit(row.evidence, "focus" if row.is_kept else "unsure")
            # The longer go first, so that one inside another still shows.
            found += sorted([*lit(self._rival_spans(row), "rival"), *own], key=lambda h: h.start - h.end)
        return [*found, *(hits.highlights() if hits else ())]

    @staticmethod
    def _ends(candidate: Candidate) -> tuple[int, int]:
        return candidate.evidence[0].start, candidate.evidence[0].end

    def panel(self, width: int, height: int) -> Panel:
        return self.panel_above(None, width, height)

    def panel_above(self, below: list[Line] | None, width: int, height: int) -> Panel:
        """Another mode's lines may take the place of the details."""
        rows = self.rows
        if self._following:
            self._following = False
            self._follow()
        digits = len(str(len(rows.rows)))
        left = digits + 4
        lines: list[Line] = [[(" " * left, ""), *line] for line in self._heading(width - left)]
        room = height - len(lines) - 1
        details = self._details(width, room - 1) if below is None else below[: room - 1]
        self._rows_shown = max(1, room - max(len(details), 2))
        shown, targets = self._in_view(), []
        self._note_shown(shown, with_details=below is None)
        for index in shown:
            marked = index == rows.cursor
            if index < len(rows.rows):
                row = rows.rows[index]
                targets += self._targets(index, len(lines), left)
                line = [*gutter(row, index + 1, digits, marked=marked), *self._line(row, marked=marked)]
            else:
                targets.append(ClickTarget(len(lines), self.last))
                line = [("▶" if marked else " ", "key"), (" " * (left - 1), ""), self._last_line()]
            lines.append(fit(line, width, "cursor") if marked else line)
        lines += [[("─" * width, "border")], *details]
        thumb = thumb_at(shown.start, shown.stop, len(rows.rows) + 1, height)
        return Panel(self.field.name, lines, self._progress(), thumb, targets=targets)

    def _note_shown(self, shown: range, *, with_details: bool) -> None:
        pane, rows = self.session.text_in_view, self.rows
        first, last = pane.extent if pane else (0, 0)
        for span in self._whole:
            self._whole[span] |= span.start < last and span.end > first
        for index in range(shown.start, min(shown.stop, len(rows.rows))):
            row, marked = rows.rows[index], index == rows.cursor
            if marked or row.state == "agreed":
                spans = [*row.evidence, *(self._rival_spans(row) if marked else ())]
                now_lit = [span for span in spans if self._read_on(row, span, first, last)]
                whole = not self._next_page if marked and with_details else not self._rest_of(row)
                whole &= all(row.is_lit(span) or span in now_lit for span in self._must_be_lit(row))
                rows.note_shown(index, whole=whole, lit=now_lit)

    def _read_on(self, row: Row, span: Span, first: int, last: int) -> bool:
        """Whether the span has been on screen to its end, perhaps a page at a time."""
        at, pane = self._read_to.get((row.id, span), span.start), self.session.text_in_view
        # Between those offsets, a table's column may be out of view.
        if not first <= at < last or (at == span.start and pane and not pane.shows(at)):
            return False
        if last < span.end:
            self._read_to[row.id, span] = last
        return last >= span.end

    def _progress(self) -> str:
        counts = self.rows.counts()
        kept = sum(row.is_kept for row in self.rows.rows)
        waiting = {"to check": counts["open"], "offered": counts["offered"]}
        return " · ".join([counted(kept, self.noun), *(f"{n:,} {what}" for what, n in waiting.items() if n)])

    def _last_line(self) -> tuple[str, str]:
        if not any(row.is_kept for row in self.rows.rows):
            return f"The document states no {self.noun}", "strong"
        is_ready = not any(row.is_open for row in self.rows.rows)
        return "The list is complete", "strong" if is_ready else "dim"

    def _details(self, width: int, height: int) -> list[Line]:
        """What must be read comes first, a page at a time. Candidates take what room is left."""
        row, versions = self.rows.row, self._versions()
        needed = self._rest_of(row) if row else []
        for number, version in enumerate(versions, 1):
            words = (
                f"no such {self.noun}"
                if version.value is None or not row
                else self._version_words(row, version)
            )
            needed.append(
                [(f"{number} ", "badge"), (", ".join(version.sources) + "  ", "accent"), (words, "")]
            )
        lines = [wrapped for line in needed for wrapped in wrap(line, width, 2)][self._page :]
        self._next_page, self._offered = 0, {}
        if len(lines) > height:
            size = max(1, height - 1)
            self._next_page = self._page + size
            more = f"{counted(len(lines) - size, 'more line')}; {self.key_for('accept')} shows them"
            return [*lines[:size], [(more, "warn")]]
        remarks = self._row_remarks(row) if row else self._last_remarks()
        lines += wrap(joined(remarks), width, most=min(2, height - len(lines))) if remarks else []
        if not versions and len(lines) < height:
            room = min(height - len(lines), max(1, height // 4, 2 - len(lines)))
            lines += self._candidate_lines(width, room)
        return lines[:height]

    def _row_remarks(self, row: Row) -> list[Line]:
        remarks = self._remarks(row)
        if row.state == "offered":
            who = ", ".join(name for each in row.versions if each.value is not None for name in each.sources)
            keys = f"{self.key_for('accept')} adds it, {self.key_for('reject')} leaves it out"
            remarks.insert(0, [(f"Only in {who}: {keys}", "warn")])
        elif not self._versions() and any(each.value is None for each in row.versions) and row.is_kept:
            who = ", ".join(name for each in row.versions if each.value is None for name in each.sources)
            remarks.append([(f"not in {who}", "dim")])
        return remarks

    def _last_remarks(self) -> list[Line]:
        counts = self.rows.counts()
        if counts["open"]:
            left = counted(counts["open"], self.noun)
            return [[(f"{left} still to check. {self.key_for('done')} goes there.", "warn")]]
        states = ("accepted", "agreed", "corrected", "entered", "rejected")
        done = ", ".join(f"{counts[state]:,} {state}" for state in states if counts[state])
        kept = len(self.rows.value())
        says = f"says that no {self.noun} is missing" if kept else "says that it is not stated"
        return [
            [
                (f"{self.key_for('done')} ", "key"),
                (f"{says}, and {'goes back' if self._inner else 'saves'}", ""),
            ],
            [
                (self.key_for("insert_below" if self.context == "grid" else "add_span"), "key"),
                (" adds one", ""),
            ],
            [(done, "dim")],
            [(f"{counts['offered']:,} offered and left out" if counts["offered"] else "", "warn")],
        ]

    def _candidate_lines(self, width: int, height: int) -> list[Line]:
        lines: list[Line] = []
        for number, candidate in self._candidates().items():
            words = one_line(self._candidate_words(candidate), max(24, width // 2 - 5))
            sources = f" {', '.join(candidate.sources)}" if candidate.sources else ""
            piece: Line = [(f"{number} ", "badge"), (words, ""), (sources, "warn"), ("   ", "")]
            if not lines or width_of(lines[-1]) + width_of(piece) - 3 > width:
                if len(lines) == height:
                    break
                lines.append([])
            lines[-1] += piece
            self._offered[number] = candidate
        return [line[:-1] for line in lines]
