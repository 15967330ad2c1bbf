"""Drawing a list's rows, for the grid and the passages editor."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from labeller.core.document import Span
from labeller.core.field_types import show_value
from labeller.core.learning.weights import Learned
from labeller.core.plain_text import counted, one_line
from labeller.core.schema import Field, Value
from labeller.tui.grid_lines import gutter
from labeller.tui.lines import Line, fit, joined, thumb_at, width_of, window, wrap
from labeller.tui.modes.editor_base import Editor
from labeller.tui.modes.page_keys import PageKeys
from labeller.tui.session import Session
from labeller.tui.text_pane import Highlight, lit
from labeller.tui.widgets.panel import ClickTarget, Panel
from labeller.workspace.review.cell_views import Candidate
from labeller.workspace.review.row_lists import Row, RowList, RowVersion


class InnerList(NamedTuple):
    """A list inside a row, which is handed back to that row and not saved."""

    field: Field
    place: str
    """Which row and column, for its draft."""
    evidence: tuple[Span, ...]
    then: Callable[[Value, tuple[Span, ...]], None]
    column: str
    """Its path in the outermost list's rows."""


class RowsView(Editor, PageKeys):
    """Drawing notes what has been on screen, since only that can be accepted or saved as evidence."""

    room = "wide"
    noun = "row"
    rows: RowList

    def __init__(self, session: Session, inner: InnerList | None) -> None:
        super().__init__(session)
        self._inner = inner
        self.field = inner.field if inner else self.field
        own = () if inner else session.focus.evidence
        self._whole = {span: False for span in own if not span.part}
        """Evidence for the list as a whole, and whether it has been lit."""
        self._read_to: dict[tuple[int, Span], int] = {}
        self._comparing = False
        self._page = self._next_page = self._span = 0
        self._rows_shown = 1
        self._offered: dict[int, Candidate] = {}
        self._following = True

    # What a kind of list decides for itself

    def _heading(self, width: int) -> list[Line]:
        """It is called first, with the width that is left beside the rows' numbers."""
        return []

    def _line(self, row: Row, *, marked: bool) -> Line:
        raise NotImplementedError

    def _rest_of(self, row: Row) -> list[Line]:
        """What its line has no room for."""
        raise NotImplementedError

    def _version_words(self, row: Row, version: RowVersion) -> str:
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

    # The row in focus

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

    def last(self) -> None:
        self._go_to(len(self.rows.rows))

    def _versions(self) -> tuple[RowVersion, ...]:
        """Those that the digits take."""
        row = self.rows.row
        return row.versions if row and (self._comparing or row.state == "disputed") else ()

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
