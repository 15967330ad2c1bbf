"""A selection in the text, and the keys that move its ends."""

from functools import partial

from labeller.core.document import Span
from labeller.core.errors import LabellerError
from labeller.tui import text_steps
from labeller.tui.modes.base import SessionMode
from labeller.tui.modes.prompts import Searching, step_hit
from labeller.tui.session import Session

LONGEST_READ = 5000


class Selection(SessionMode):
    """It starts as `span`, or else as the search's hit or `near` where one of them is in view."""

    selects = True
    whole_sentences = False
    """Whether a sentence runs on past a semicolon."""

    def __init__(self, session: Session, span: Span | None, near: Span | None) -> None:
        super().__init__(session)
        if session.pane is None or session.finder is None:
            raise LabellerError("This document has no text to select. Add its file with `labeller add`.")
        self._pane, self._finder, self._text = session.pane, session.finder, session.pane.frozen.text
        start = span or next((s for s in (self._hit(), near) if s and self._pane.shows(s.start)), None)
        if start and start.start < start.end:
            self.span = self._pane.frozen.span(start.start, start.end)
        else:
            at = start.start if start else self._pane.top
            self.span = self._pane.frozen.span(*text_steps.word_at(self._text, at))

    def _select(self, start: int, end: int, *, show_end: bool = False) -> None:
        start, end = text_steps.trimmed(self._text, start, end)
        if start >= end:
            raise LabellerError("The selection cannot get any smaller.")
        span, family = self._pane.frozen.span(start, end), self.session.view.family
        if family and family.stored(span) is None:
            raise LabellerError(
                f"A selection lies within one text of the family. "
                f"{self.key_for('next_text')} goes to the next."
            )
        self.span = span
        edge = end - 1 if show_end else start
        self._pane.reveal(self._pane.frozen.span(edge, edge + 1), context=False)

    def drag(self, span: Span) -> None:
        self.span = span

    def next_word(self) -> None:
        self._select(*text_steps.word_at(self._text, text_steps.next_end(self._text, self.span.start)))

    def previous_word(self) -> None:
        self._select(*text_steps.word_before(self._text, self.span.start))

    def _row(self, by: int) -> None:
        if (at := self._pane.beside(self.span.start, by)) is not None:
            word = text_steps.word_before(self._text, at + 1)
            # The word before a sign or a bracket may be in another cell or row.
            is_apart = word[1] <= at and not {"\t", "\n"}.isdisjoint(self._text[word[1] : at])
            if is_apart or word[0] == self.span.start:
                word = text_steps.token_at(self._text, at)
            self._select(*word)

    def down(self) -> None:
        self._row(1)

    def up(self) -> None:
        self._row(-1)

    def grow(self) -> None:
        self._select(self.span.start, text_steps.next_end(self._text, self.span.end), show_end=True)

    def shrink(self) -> None:
        self._select(self.span.start, text_steps.previous_start(self._text, self.span.end), show_end=True)

    def grow_start(self) -> None:
        self._select(text_steps.previous_start(self._text, self.span.start), self.span.end)

    def shrink_start(self) -> None:
        self._select(text_steps.next_end(self._text, self.span.start), self.span.end)

    def grow_letter(self) -> None:
        self._select(self.span.start, text_steps.letter_after(self._text, self.span.end), show_end=True)

    def shrink_letter(self) -> None:
        self._select(self.span.start, text_steps.letter_before(self._text, self.span.end), show_end=True)

    def grow_start_letter(self) -> None:
        self._select(text_steps.letter_before(self._text, self.span.start), self.span.end)

    def shrink_start_letter(self) -> None:
        self._select(text_steps.letter_after(self._text, self.span.start), self.span.end)

    def _sentence_at(self, offset: int) -> text_steps.Offsets:
        if family := self.session.view.family:
            offset = family.in_a_text(offset, backwards=offset < self.span.start)
        start, end = text_steps.sentence_at(self._pane.frozen, offset, whole=self.whole_sentences)
        member = family.member_at(offset) if family else None
        return (max(start, member.start), min(end, member.end)) if member else (start, end)

    def sentence(self) -> None:
        self._widen(*text_steps.widened(self._text, self.span, self._sentence_at))

    def paragraph(self) -> None:
        self._widen(*text_steps.widened(self._text, self.span, partial(text_steps.paragraph_at, self._text)))

    def clause(self) -> None:
        unit_at = partial(text_steps.clause_at, self._pane.frozen)
        self._widen(*text_steps.widened(self._text, self.span, unit_at))

    def grow_sentence(self) -> None:
        after = text_steps.letter_after(self._text, self.span.end)
        self._select(self.span.start, self._sentence_at(after - 1)[1], show_end=True)

    def shrink_sentence(self) -> None:
        self._select(self.span.start, self._sentence_at(self.span.end - 1)[0], show_end=True)

    def grow_start_sentence(self) -> None:
        before = text_steps.letter_before(self._text, self.span.start)
        self._select(self._sentence_at(before)[0], self.span.end)

    def shrink_start_sentence(self) -> None:
        self._select(self._sentence_at(self.span.start)[1], self.span.end)

    def _widen(self, start: int, end: int) -> None:
        self._select(start, end, show_end=start == self.span.start)

    def search(self) -> None:
        self.session.push(Searching(self.session, self._take_hit))

    def _hit(self) -> Span | None:
        hit = self.session.hits.current if self.session.hits else None
        return hit and self._pane.frozen.span(*text_steps.whole_words(self._text, hit.start, hit.end))

    def _take_hit(self) -> None:
        self.span = self._hit() or self.span

    def next_hit(self) -> None:
        step_hit(self.session, 1)
        self._take_hit()

    def previous_hit(self) -> None:
        step_hit(self.session, -1)
        self._take_hit()

    def next_text(self) -> None:
        super().next_text()
        self._select(*text_steps.word_at(self._text, self._pane.offset_in_view))

    def page_down(self) -> None:
        super().page_down()
        self._select(*text_steps.word_at(self._text, self._pane.top))

    def page_up(self) -> None:
        super().page_up()
        self._select(*text_steps.word_at(self._text, self._pane.top))
