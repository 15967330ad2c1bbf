"""The document pane: a view onto frozen text, kept as an offset, with highlights laid over it."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from labeller.core.document import Clause, FrozenText, Span
from labeller.tui.lines import Line, thumb_at
from labeller.tui.widgets.panel import Panel
from labeller.tui.wrapping import TextRow, Wrapping, graphemes

_BADGES = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_MARGIN = 2
"""Cells kept free at the right, so that candidates' numbers never move the line breaks."""
_BREAK_IN_SENTENCE = re.compile(r"\n(?<=[^\n]\n)(?:(?=[a-zäöü”’),;.])(?![a-z]{1,4}[.)]\s)|(?<=[“(]\n)(?!\n))")
_FLOWED = 400_000


def _flowed(text: str) -> str:
    """For display only, and with offsets unchanged: a line break inside a sentence shows as a space."""
    return _BREAK_IN_SENTENCE.sub(" ", text[:_FLOWED]) + text[_FLOWED:]


class Highlight(NamedTuple):
    start: int
    end: int
    style: str
    """Where highlights overlap, the later one shows."""
    number: int | None = None


def lit(spans: Sequence[Span], style: str) -> list[Highlight]:
    return [Highlight(span.start, span.end, style) for span in spans]


def clause_title(clause: Clause | None) -> str:
    if clause is None:
        return ""
    return " ".join(filter(None, (clause.number, clause.heading))) or clause.path.replace("-", " ")


class TextPane:
    def __init__(self, frozen: FrozenText, width: int = 60, height: int = 20) -> None:
        self.frozen = frozen
        self.top = 0
        self.height = height
        self._shown = _flowed(frozen.text)
        self.wrapping = Wrapping(self._shown, width - _MARGIN)
        self._target: Span | None = None
        self._drawn: list[tuple[TextRow, list[int]]] = []
        self._labelled: list[tuple[int, int]] = []
        """In order, and none overlaps another."""

    def mark_labelled(self, spans: Iterable[Span]) -> None:
        """The gutter marks the rows that these touch."""
        merged: list[tuple[int, int]] = []
        self._labelled = merged
        for start, end in sorted((span.start, span.end) for span in spans):
            if merged and start <= merged[-1][1]:
                merged[-1] = merged[-1][0], max(end, merged[-1][1])
            else:
                merged.append((start, end))

    def _is_labelled(self, row: TextRow) -> bool:
        index = bisect_right(self._labelled, row[0], key=lambda place: place[1])
        return index < len(self._labelled) and self._labelled[index][0] < row[1]

    @property
    def size(self) -> tuple[int, int]:
        return self.wrapping.width + _MARGIN, self.height

    def resize(self, width: int, height: int) -> None:
        if (width, height) == self.size:
            return
        target = self._target if self._target and self.shows(self._target.start) else None
        if width != self.size[0]:
            self.wrapping = Wrapping(self._shown, width - _MARGIN)
        self.height = height
        if target:
            self.reveal(target)

    def rows(self) -> list[TextRow]:
        return self.wrapping.rows_from(self.top, self.height)

    def shows(self, offset: int) -> bool:
        rows = self.rows()
        return rows[0][0] <= offset < rows[-1][1]

    def scroll(self, rows: int) -> None:
        self.go_to(self.wrapping.moved(self.top, rows))

    def go_to(self, offset: int) -> None:
        """Put this offset's row at the top, as far as the end of the text allows."""
        last_top = self.wrapping.moved(len(self.frozen.text), 1 - self.height)
        self.top = min(self.wrapping.row_at(offset)[0], last_top)

    def reveal(self, span: Span, *, context: bool = True) -> None:
        """The view stays where it is if the span is already in it, with a row to spare if `context` is on."""
        self._target = span
        rows = self.rows()
        first = rows[context and self.top > 0 and len(rows) > 1][0]
        last = rows[-1][0] if context and rows[-1][1] < len(self.frozen.text) else rows[-1][1]
        if not (first <= span.start and span.end <= last):
            tall = sum(start < span.end for start, _ in self.wrapping.rows_from(span.start, self.height))
            self.go_to(self.wrapping.moved(span.start, -((self.height - tall) * 2 // 5)))

    def grapheme_at(self, column: int, row: int) -> tuple[int, int]:
        """What was drawn at a cell. Past the end of a row it is an empty place at that end."""
        (start, end), badges = self._drawn[max(0, min(row, len(self._drawn) - 1))]
        text = self._shown[start:end].removesuffix("\n")
        used = 0
        for first, last, size in graphemes(text):
            used += size + badges.count(start + first)
            if column < used:
                return start + first, start + last
        return start + len(text), start + len(text)

    def panel(self, highlights: Sequence[Highlight], width: int, height: int) -> Panel:
        self.resize(width, height)
        rows, length = self.rows(), len(self.frozen.text)
        first, last = rows[0][0], rows[-1][1]
        near = [h for h in (*self._headings(first, last), *highlights) if h.start < last and h.end > first]
        self._drawn = []
        lines = [self._row(row, [h for h in near if h.start < row[1] and h.end > row[0]]) for row in rows]
        at = self._target.start if self._target and first <= self._target.start < last else first
        page = self.frozen.page_at(at)
        position = "all" if last - first == length else f"{100 * last // length}%"
        return Panel(
            clause_title(self.frozen.clause_at(at)),
            lines,
            f"p.{page} · {position}" if page else position,
            thumb_at(first, last, length, height),
            marked=[index for index, row in enumerate(rows) if self._is_labelled(row)],
        )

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

    def _row(self, row: TextRow, highlights: list[Highlight]) -> Line:
        start, text = row[0], self._shown[row[0] : row[1]].removesuffix("\n")
        if len(text) > 1 and text[-1] == " " and row[1] - start == len(text):
            text = text[:-1]
        end = start + len(text)
        numbered = [h for h in highlights if h.number and start <= h.start < end][:_MARGIN]
        self._drawn.append((row, [h.start for h in numbered]))
        if not highlights:
            return [(text, "")]
        # Styles change only between graphemes, or a joined emoji would fall apart.
        edges = [start + at for at, _, _ in graphemes(text)] + [end]
        cuts = {edges[min(bisect_left(edges, at), len(edges) - 1)] for h in highlights for at in h[:2]}
        line: Line = []
        for left, right in pairwise(sorted(cuts | {start, end})):
            line += [(_BADGES[h.number or 0], "badge") for h in numbered if left <= h.start < right]
            style = next((h.style for h in reversed(highlights) if h.start <= left < h.end), "")
            line.append((text[left - start : right - start], style))
        return line
