"""Reading what a defined term or a cross-reference leads to, beside the text."""

from labeller.core.document import FrozenText
from labeller.core.errors import LabellerError
from labeller.core.layout import DoubtfulWord, Layout, Struck, Table
from labeller.core.plain_text import one_line
from labeller.core.references import Reference, References
from labeller.core.scanning.folding import Place
from labeller.tui.modes.base import SessionMode
from labeller.tui.modes.prompts import Filtering
from labeller.tui.session import Session
from labeller.tui.text_pane import Highlight, TextPane, clause_title
from labeller.tui.widgets.panel import Panel

_MEANT = ("focus", "unsure", "selection", "followed")
"""The highlights on what the annotator is looking at. A later one counts for more."""


class LookingUp(SessionMode):
    """It starts at the reference nearest to the selection, the hit or the evidence in view."""

    context = "reference"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        if session.pane is None or session.finder is None:
            raise LabellerError("This document has no text, and so no defined terms.")
        self._pane, self._references = session.pane, session.finder.references
        self._pane.references = self._references
        self.room = "wide" if session.mode.room == "wide" else "column"
        self._opener = session.mode
        self._in_view, self._nearest = _in_view(session, self._references)
        if not (self._in_view or self._references.definitions):
            raise LabellerError("No defined term or cross-reference is in view.")
        self._choices, self._index = self._in_view, self._nearest
        self._shown: tuple[Place, TextPane] | None = None

    def _choice(self) -> tuple[Reference, Place]:
        if not self._choices:
            raise LabellerError(
                "No defined term or cross-reference is in view. "
                f"{self._opener.key_for('look_up')}, then {self.key_for('filter')}, finds one."
            )
        return self._choices[self._index]

    def down(self) -> None:
        self._index = (self._index + 1) % max(1, len(self._choices))

    def up(self) -> None:
        self._index = (self._index - 1) % max(1, len(self._choices))

    def wheel(self, rows: int) -> None:
        if self._shown:
            self._shown[1].scroll(rows)

    def page_down(self) -> None:
        self.wheel(self._shown[1].height - 1 if self._shown else 0)

    def page_up(self) -> None:
        self.wheel(1 - self._shown[1].height if self._shown else 0)

    def filter(self) -> None:
        self.session.push(_Naming(self.session, self._narrow, self._choose, "Term"))

    def _narrow(self, text: str) -> None:
        words, references = text.lower().split(), self._references
        terms = [term for term in references.definitions if all(word in term.lower() for word in words)]
        named = [
            (Reference(*each.name, (each.passage,), term), each.passage)
            for term in sorted(terms, key=len)
            for each in references.defining(term, self._pane.top)
        ]
        self._choices, self._index = (named, 0) if words else (self._in_view, self._nearest)

    def _choose(self) -> None:
        if not self._choices:
            raise LabellerError("No defined term has these words.")

    def follow_reference(self) -> None:
        target = self._choice()[1]
        self.session.pop()
        self._go(target)

    def follow_nearest(self) -> None:
        """Where a term has several definitions, they are shown to choose from."""
        reference, target = self._choice()
        if len(reference.targets) > 1:
            self.session.push(self)
            self.session.say(f"“{reference.term}” is defined in {len(reference.targets)} places.")
        else:
            self._go(target)

    def _go(self, target: Place) -> None:
        self._pane.follow(self._choice()[0][:2], target)
        self.session.say(f"{self._title()}. {self._opener.key_for('retrace')} goes back.")

    def retrace(self) -> None:
        super().retrace()
        self.session.pop()

    def _title(self) -> str:
        reference, target = self._choice()
        words = reference.term or one_line(self._pane.frozen.text[reference.start : reference.end])
        if len(reference.targets) == 1:
            return words
        return f"{words} ({reference.targets.index(target) + 1} of {len(reference.targets)})"

    def lines_wanted(self, height: int) -> int:
        return max(self.below().lines_wanted(height), min(height // 2, 9))

    def highlights(self) -> list[Highlight]:
        chosen = self._choices[self._index : self._index + 1]
        return [Highlight(reference.start, reference.end, "selection") for reference, _ in chosen]

    def panel(self, width: int, height: int) -> Panel:
        if not self._choices:
            none_in_view = f"None is in view. {self.key_for('filter')} finds a term."
            words = none_in_view if self._choices is self._in_view else "None matches."
            return Panel("Defined terms", [[(words, "dim")]])
        target, frozen = self._choice()[1], self._pane.frozen
        if self._shown is None or self._shown[0] != target:
            self._shown = target, TextPane(_excerpt(frozen, *target), width, height - 1)
        reader = self._shown[1]
        reader.resize(width, height - 1)
        marks = self._references.between(*(target[0] + offset for offset in reader.extent))
        lit = [Highlight(each.start - target[0], each.end - target[0], "reference") for each in marks]
        panel = reader.panel(lit, width, height - 1)
        place = [(clause_title(frozen, frozen.clause_at(target[0])), "dim")]
        thumb = range(panel.thumb.start + 1, panel.thumb.stop + 1)
        return Panel(self._title(), [place, *panel.rows], f"{self._index + 1}/{len(self._choices)}", thumb)


class _Naming(Filtering):
    """The arrows step through the terms that match."""

    def up(self) -> None:
        self.below().do("up")

    def down(self) -> None:
        self.below().do("down")


def _excerpt(frozen: FrozenText, start: int, end: int) -> FrozenText:
    """With its struck text, its whole tables and its doubtful words, so that it reads as in the text."""
    layout = frozen.layout
    struck = [Struck(each.at - start, each.text) for each in layout.struck if start <= each.at <= end]
    tables = [
        Table(each.start - start, each.end - start, each.header_rows)
        for each in layout.tables
        if start <= each.start and each.end <= end
    ]
    doubtful = [
        DoubtfulWord(each.start - start, each.end - start, each.confidence)
        for each in layout.doubtful_in(start, end)
    ]
    return FrozenText(frozen.text[start:end], (), (), Layout(tuple(struck), tuple(tables), tuple(doubtful)))


def _in_view(session: Session, references: References) -> tuple[list[tuple[Reference, Place]], int]:
    """Each target once, by its use nearest to what is being looked at, and the index of the nearest."""
    text, pane = session.text_in_view, session.pane
    assert text and pane and session.finder
    (first, last), lit = text.extent, [*pane.followed, *session.mode.highlights()]
    meant = [each for each in lit if each.style in _MEANT and each.start < last and each.end > first]
    start, end = max(meant, key=lambda each: _MEANT.index(each.style))[:2] if meant else (first, first)
    nearness = session.finder.scans.nearness(session.focus.cell_view.field)
    is_jump = any(each.style == "followed" for each in meant)

    def remoteness(each: Reference) -> tuple[int, float]:
        """Of several in the evidence, the field's search terms pick one."""
        distance = max(start - each.end + 1, each.start - end + 1, 0)
        return distance, 0 if is_jump else -nearness.score(each.start, each.end)

    nearest: dict[Place, Reference] = {}
    for reference in sorted(references.between(first, last), key=remoteness):
        for target in reference.targets:
            if not (reference.term and target[0] <= reference.start < target[1]):
                nearest.setdefault(target, reference)
    found = [(reference, target) for target, reference in nearest.items()]
    ordered = sorted(found)
    return ordered, ordered.index(found[0]) if found else 0
