"""The document pane: a view onto frozen text, kept as a position, with highlights laid over it."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from labeller.core.document import IN_DOCUMENT, Clause, FrozenText, Span
from labeller.core.place_names import place_name
from labeller.core.scanning.folding import Place
from labeller.tui.lines import thumb_at
from labeller.tui.row_drawing import MARGIN, DrawnRow, Highlight, drawn_row
from labeller.tui.shown_text import ShownText
from labeller.tui.text_rows import Row, TextRows
from labeller.tui.widgets.panel import Panel

if TYPE_CHECKING:
    from labeller.core.references import References
    from labeller.tui.table_columns import TableColumns

__all__ = ["Highlight", "TextPane", "clause_title", "lit"]


def lit(spans: Sequence[Span], style: str) -> list[Highlight]:
    return [Highlight(span.start, span.end, style) for span in spans]


def clause_title(frozen: FrozenText, clause: Clause | None, *, short: bool = False) -> str:
    """A `short` one does not name the annex that it is in."""
    if clause is None:
        return ""
    doc, _, path = clause.path.rpartition(IN_DOCUMENT)
    if doc and (text := frozen.text_of(doc)):
        return f"{doc}: {clause_title(text, text.clause_by_path[path], short=short)}"
    name = place_name(frozen, clause.path)
    name = name.rpartition(", ")[2] if short and "/" in clause.path else name
    is_named_by_heading = clause.heading and name.startswith(clause.heading[:20]) and not clause.number
    return (clause.heading or name) if is_named_by_heading else f"{name} {clause.heading or ''}".strip()


class TextPane:
    """It takes and gives offsets of the frozen text. Only `position` is one of its own."""

    def __init__(self, frozen: FrozenText, width: int = 60, height: int = 20) -> None:
        self.frozen = frozen
        self.position = 0
        """Of the first row that scrolls."""
        self.height = height
        self._shown = ShownText(frozen)
        self.rows = TextRows(self._shown, width - MARGIN)
        self.target: Span | None = None
        """The span that was last revealed."""
        self.reveals = 0
        self._view: tuple[object, list[Row], list[Row]] = None, [], []
        self._drawn: list[DrawnRow] = []
        self._labelled: list[tuple[int, int]] = []
        """In order, and none overlaps another."""
        self.references: References | None = None
        """None until the text has been scanned for them."""
        self.followed: list[Highlight] = []
        """Where the last jump, or the last step back, has led. It is lit until something else is revealed."""
        self._jumps: list[tuple[int, Place]] = []
        """The position before each jump, and its reference."""

    def mark_labelled(self, spans: Iterable[Span]) -> None:
        """The gutter marks the rows that these touch."""
        merged: list[tuple[int, int]] = []
        self._labelled = merged
        for start, end in sorted((span.start, span.end) for span in spans):
            if merged and start <= merged[-1][1]:
                merged[-1] = merged[-1][0], max(end, merged[-1][1])
            else:
                merged.append((start, end))

    def _is_labelled(self, row: Row) -> bool:
        first, last = map(self._shown.offset, row.extent)
        index = bisect_right(self._labelled, first, key=lambda place: place[1])
        return index < len(self._labelled) and self._labelled[index][0] < last

    @property
    def size(self) -> tuple[int, int]:
        return self.rows.width + MARGIN, self.height

    def resize(self, width: int, height: int) -> None:
        if (width, height) == self.size:
            return
        target = self.target if self.target and self.shows(self.target.start) else None
        if width != self.size[0]:
            self.rows = TextRows(self._shown, width - MARGIN)
        self.height = height
        if target:
            self.reveal(target)

    # What is in view

    def _header_at(self, position: int) -> list[Row]:
        return self.rows.header_above(position, self.height // 3)

    def _in_view(self) -> tuple[list[Row], list[Row]]:
        """The header that is kept in view, and the rows that scroll."""
        if self._view[0] != (key := (self.position, self.size)):
            header = self._header_at(self.rows.at(self.position).position)
            self._view = key, header, self.rows.starting(self.position, self.height - len(header))
        return self._view[1:]

    @property
    def header_height(self) -> int:
        return len(self._in_view()[0])

    @property
    def top(self) -> int:
        return self.extent[0]

    @property
    def extent(self) -> tuple[int, int]:
        """From the first offset in the rows that scroll to the last."""
        rows = self._in_view()[1]
        last = max(row.extent[1] for row in rows) if rows[-1].table else rows[-1].next
        return self._shown.offset(rows[0].extent[0]), self._shown.offset(last)

    @property
    def offset_in_view(self) -> int:
        """That which was last revealed, or else the top."""
        first, last = self.extent
        return self.target.start if self.target and first <= self.target.start < last else first

    def shows(self, offset: int) -> bool:
        at = self._shown.at(offset)
        for rows in filter(None, self._in_view()):
            first, last = rows[0], rows[-1]
            start = first.table[1].start if first.table else first.position
            if start <= at < (last.table[1].end if last.table else last.next):
                row = self.rows.holding(at)
                if any(row.position == each.position for each in rows):
                    return row.table is None or row.table[0].shows(row.table[1], at)
        return False

    # Moving

    def scroll(self, rows: int) -> None:
        # A header takes the place of rows, which a page must not skip.
        if rows < -1:
            rows = min(-1, rows + len(self._header_at(self.rows.moved(self.position, rows))))
        elif rows > 1:
            rows = max(1, rows - self.header_height)
        self._move_to(self.rows.moved(self.position, rows))

    def _wide_tables(self) -> list["TableColumns"]:
        tables = dict.fromkeys(row.table[0] for row in self._in_view()[1] if row.table)
        return [table for table in tables if any(table.hidden())]

    def scroll_sideways(self, by: int) -> bool:
        """Each table in view, by a column. Returns whether any had one more that way."""
        moved = [table.scroll(by) for table in self._wide_tables()]
        self._view = None, [], []  # A header wraps to the columns in view.
        return any(moved)

    def go_to(self, offset: int) -> None:
        """Put this offset's row at the top, as far as the end of the text allows."""
        self._move_to(self.rows.holding(self._shown.at(offset) if offset else 0).position)

    def _move_to(self, position: int) -> None:
        length = len(self._shown.text)
        self.position = min(position, self.rows.moved(length, 1 - self.height))
        while self.position < position and self._in_view()[1][-1].next < length:
            self.position = self.rows.moved(self.position, 1)

    def reveal(self, span: Span, *, context: bool = True) -> None:
        """The view stays where it is if the span is already in it, with a row to spare if `context` is on.

        An empty span stands for the struck text at its place.
        """
        self.target, self.reveals, self.followed = span, self.reveals + 1, []
        start, end = self._shown.at(span.start), self._shown.before(span.end)
        start, end = min(start, end), max(start, end)
        if table := self.rows.at(start).table:
            columns, line = table
            for at in (min(max(start, end - 1), line.end - 1), start):
                columns.reveal(line.cell_at(at)[0] if not line.is_across else -1)
            self._view = None, [], []
        first, last = self.rows.holding(start), self.rows.holding(max(start, end - 1))
        rows = self._in_view()[1]
        top = rows[context and self.position > 0 and len(rows) > 1].position
        bottom = rows[-1].position if context and rows[-1].next < len(self._shown.text) else rows[-1].next
        if not (top <= first.position < bottom and last.position < bottom):
            room = self.height - len(self._header_at(first.position))
            tall = sum(row.position <= last.position for row in self.rows.starting(first.position, room))
            self._move_to(self.rows.moved(first.position, -((room - max(1, tall)) * 2 // 5)))

    def follow(self, reference: Place, target: Place) -> None:
        self._jumps.append((self.position, reference))
        self.go_to(target[0])
        self.reveal(self.frozen.span(target[0], target[0] + 1), context=False)
        self.followed = [Highlight(*target, "followed")]

    def retrace(self) -> int | None:
        """Back to where the last jump began. Returns how many jumps are left, or None if there was none."""
        if not self._jumps:
            return None
        self.position, reference = self._jumps.pop()
        if self.shows(reference[0]):
            self.reveal(self.frozen.span(reference[0], reference[0] + 1), context=False)
        self.followed = [Highlight(*reference, "followed")]
        return len(self._jumps)

    def beside(self, offset: int, by: int) -> int | None:
        """A character in the nearest row below, or above, that has one. In a table, of the same column."""
        at = self._shown.at(offset)
        row = self.rows.holding(at)
        column = row.table[1].cell_at(at)[0] if row.table else 0
        across = 0 if row.table else at - row.position
        while (moved := self.rows.at(self.rows.moved(row.position, by))).position != row.position:
            row, place = moved, moved.extent
            if row.table:
                line = row.table[1]
                columns = (
                    range(min(column, len(line.cells) - 1), len(line.cells)) if column == 0 else [column]
                )
                pieces = (line.piece(each, row.position - line.start) for each in columns)
                place = next((piece for piece in pieces if piece and piece[0] < piece[1]), (0, 0))
            start, end = map(self._shown.offset, place)
            if (words := self.frozen.text[start:end]).strip():
                indent = len(words) - len(words.lstrip())
                return start + max(indent, min(across, len(words.rstrip()) - 1))
        return None

    # Drawing

    def grapheme_at(self, column: int, row: int) -> tuple[int, int]:
        """What was drawn at a cell. Beside the words, and on struck text, it is an empty place."""
        drawn = self._drawn[max(0, min(row, len(self._drawn) - 1))]
        start, end = drawn.grapheme_at(self._shown.text, column)
        return self._shown.offset(start), self._shown.offset(end)

    def panel(self, highlights: Sequence[Highlight], width: int, height: int) -> Panel:
        self.resize(width, height)
        header, rows = self._in_view()
        self._drawn = [*self._draw(header, highlights), *self._draw(rows, highlights)]
        at, length = self.offset_in_view, len(self._shown.text)
        page = self.frozen.page_at(at)
        start, end = rows[0].position, rows[-1].next
        notes = [
            "←→" if self._wide_tables() else "",
            f"p.{page}" if page else "",
            "all" if end - start == length else f"{100 * end // length}%",
        ]
        return Panel(
            clause_title(self.frozen, self.frozen.clause_at(at)),
            [drawn.line for drawn in self._drawn],
            " · ".join(filter(None, notes)),
            thumb_at(start, end, length, height),
            marked=[index for index, row in enumerate([*header, *rows]) if self._is_labelled(row)],
        )

    def _draw(self, rows: list[Row], highlights: Sequence[Highlight]) -> list[DrawnRow]:
        if not rows:
            return []
        shown, top, bottom = self._shown, rows[0], rows[-1]
        start = top.table[1].start if top.table else top.position
        end = bottom.table[1].end if bottom.table else bottom.next
        first, last = shown.offset(start), shown.offset(end)
        marks = [*self.followed, *self._reference_marks(first, last), *self._headings(first, last)]
        near = [
            Highlight(shown.at(h.start), shown.before(h.end), h.style, h.number)
            for h in (*marks, *highlights)
            if h.start < last and h.end > first
        ]
        # An empty highlight is for the struck text at its place.
        meant = {shown.before(h.start) for h in highlights if h.start == h.end and h.style == "quoted_struck"}
        near += [
            Highlight(*place, "quoted_struck" if shown.before(shown.offset(place[0])) in meant else "struck")
            for place in shown.struck_in(start, end)
        ]
        doubtful = [
            Highlight(shown.at(word.start), shown.before(word.end), "doubtful")
            for word in self.frozen.layout.doubtful_in(first, last)
        ]
        return [drawn_row(shown.text, row, near, doubtful) for row in rows]

    def _reference_marks(self, first: int, last: int) -> list[Highlight]:
        marks = []
        for each in self.references.between(first, last) if self.references else ():
            is_followed = any(lit.start <= each.start < lit.end for lit in self.followed)
            marks.append(
                Highlight(each.start, each.end, "followed reference" if is_followed else "reference")
            )
        return marks

    def _headings(self, first: int, last: int) -> list[Highlight]:
        clauses, text = self.frozen.clauses, self.frozen.text
        found = []
        begin = max(0, bisect_left(clauses, first, key=lambda clause: clause.start) - 1)
        for clause in clauses[begin : bisect_left(clauses, last, key=lambda clause: clause.start)]:
            for words in filter(None, (clause.heading, clause.number)):
                at = text.find(words, clause.start, clause.start + len(words) + 24)
                if at >= 0:
                    found.append(Highlight(clause.start, at + len(words), "strong"))
                    break
        return found
