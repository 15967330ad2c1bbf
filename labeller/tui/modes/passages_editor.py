"""A field's passages, each read in the text and accepted, rejected or given other ends."""

from collections.abc import Sequence

from labeller.core.document import Span
from labeller.core.errors import LabellerError
from labeller.core.plain_text import counted, one_line
from labeller.core.schema import Value
from labeller.tui.cell_lines import clause_words
from labeller.tui.lines import Line
from labeller.tui.modes.row_selecting import PassageSelection
from labeller.tui.modes.rows_editor import RowsEditor
from labeller.tui.text_pane import Highlight, lit
from labeller.workspace.review.cell_views import Candidate
from labeller.workspace.review.row_lists import Row, RowVersion


class PassagesEditor(RowsEditor):
    context = "passages"
    noun = "passage"
    _width = 60

    def lines_wanted(self, height: int) -> int:
        # The passages are read in the text, so the text gets most of the screen.
        is_read_here = any(not row.evidence or row.versions for row in self.rows.rows)
        return min(len(self.rows.rows), max(2, height // 6)) + 6 + is_read_here

    def selection(self, *, adding: bool = False, span: Span | None = None) -> None:
        row = self.rows.row
        own = next(iter(row.evidence or self._likely_places(row)), None) if row else None
        if span and not (own and own.start < span.end and span.start < own.end):
            adding = True
        self.session.push(PassageSelection(self, span or (None if adding else own), adding=adding or not row))

    def add_selected(self, span: Span) -> None:
        PassageSelection(self, span, adding=True).take()

    def add_span(self) -> None:
        self.selection(adding=True)

    def take_candidate(self, candidate: Candidate) -> None:
        quote = candidate.evidence[0].quote if candidate.evidence else candidate.value
        super().take_candidate(Candidate(quote, candidate.evidence, is_item=True))

    def _candidates(self) -> dict[int, Candidate]:
        had = [span for row in self.rows.rows if row.is_kept for span in row.evidence]
        return {
            number: candidate
            for number, candidate in super()._candidates().items()
            if not any(old.start <= s.start and s.end <= old.end for s in candidate.evidence for old in had)
        }

    def accept(self) -> None:
        row = self.rows.row
        if row and not row.evidence and row.state in ("unseen", "offered", "rejected") and self.session.pane:
            raise LabellerError(
                f"The text does not have these words. {self.key_for('select')} selects the passage, "
                f"and {self.key_for('reject')} rejects it."
            )
        super().accept()

    def _likely_places(self, row: Row) -> list[Span]:
        """Where the text says nearly the same as a predicted passage that it does not have."""
        prediction = self.session.focus.cell_view.prediction
        if row.evidence or prediction is None or row.value not in (prediction.value or ()):
            return []
        part = str(prediction.value.index(row.value))
        return [span for span in prediction.anchor.spans if span.part == part][:1]

    def _follow(self) -> None:
        for span in self._likely_places(self.rows.row) if self.rows.row else ():
            self.session.reveal(span)
        super()._follow()

    def _value(self) -> list[Value]:
        """In the text's own spelling and line breaks."""
        return [row.evidence[0].quote if row.evidence else row.value for row in self.rows.rows if row.is_kept]

    def _evidence(self, *, unchanged: bool) -> tuple[Span, ...]:
        return self.rows.evidence()

    def _must_be_lit(self, row: Row) -> Sequence[Span]:
        return row.evidence

    def highlights(self) -> list[Highlight]:
        backdrop = [each for each in self.session.focus.backdrop() if each.style != "candidate"]
        likely = self._likely_places(self.rows.row) if self.rows.row else []
        return [*backdrop, *lit(likely, "unsure"), *super().highlights()]

    def _heading(self, width: int) -> list[Line]:
        self._width = width
        return []

    def _line(self, row: Row, *, marked: bool) -> Line:
        frozen = self.session.view.frozen
        clause = f"{one_line(clause_words(frozen, row.evidence[0]), 20)} " if row.evidence else ""
        style = {"rejected": "struck", "offered": "dim italic"}.get(row.state, "")
        return [(clause, "accent"), (_both_ends(_words(row), self._width - len(clause)), style)]

    def _rest_of(self, row: Row) -> list[Line]:
        return [] if row.evidence or len(_words(row)) <= self._width else [[(_words(row), "")]]

    def _version_words(self, row: Row, version: RowVersion) -> str:
        words = " ".join(str(version.value).split())
        size = f"{counted(len(words.split()), 'word')}: "
        room = self._width - len(size) - len(", ".join(version.sources))
        return size + (_both_ends(words, room) if version.evidence else words)

    def _remarks(self, row: Row) -> list[Line]:
        if not row.evidence:
            missing = f"not found in the text; {self.key_for('select')} selects it"
            return [[(missing, "warn")]] if self.session.finder else []
        if self._versions() or not row.versions:
            return []
        return [[(f"{self.key_for('contest')} compares its ends with others'", "dim")]]


def _words(row: Row) -> str:
    value: Value = row.unreadable.get("", row.value)
    return " ".join(str(value).split())


def _both_ends(words: str, width: int) -> str:
    """Passages are told apart by where they end as much as by where they start."""
    width = max(width, 12)
    tail = width // 3
    return words if len(words) <= width else f"{words[: width - tail - 3]} … {words[-tail:]}"
