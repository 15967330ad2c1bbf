"""The contenders for one cell side by side, each with its evidence in the text."""

from functools import partial

from labeller.core.document import Span
from labeller.core.errors import LabellerError
from labeller.core.field_types import show_value, type_of
from labeller.core.plain_text import counted
from labeller.tui.cell_lines import brief_value, rules_rows
from labeller.tui.differing_rows import differing_places, side_part
from labeller.tui.lines import Line, box, fit, window, wrap
from labeller.tui.modes.base import SessionMode
from labeller.tui.modes.editors import editor_for
from labeller.tui.modes.rule_picker import cite_and_save, save
from labeller.tui.session import Session
from labeller.tui.text_pane import TextPane, lit
from labeller.tui.widgets.panel import ClickTarget, Panel
from labeller.words.cell_rows import size_words
from labeller.workspace.review.cell_views import Candidate, contenders, evidence_for
from labeller.workspace.review.deciding import Decision, settles_spelling

_NARROWEST = 25
_PASSED_DOWN = {"correct", "not_stated", "flag", "next_open", "undo", "guidelines", "quit"}


class Contenders(SessionMode):
    context = "contest"
    room = "body"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        cell_view = session.focus.cell_view
        self._candidates = contenders(cell_view)
        if len(self._candidates) < 2:
            raise LabellerError("Nobody disagrees about this cell, and no run does.")
        self._panes: dict[int, TextPane] = {}
        field = cell_view.field
        self._places = [] if type_of(field).is_scalar else differing_places(field, self._candidates)
        self._cursor = 0
        self._is_spelling = not cell_view.rivals and all(
            settles_spelling(session.view, session.focus.name, each.value) for each in self._candidates
        )

    def do(self, action: str) -> None:
        if action in _PASSED_DOWN:
            self.below().do(action)
        else:
            super().do(action)

    def needs_findings(self, action: str | None) -> bool:
        return action in ("correct", "not_stated")

    def pick(self, number: int) -> None:
        if number > len(self._candidates):
            raise LabellerError(f"There is no contender {number}.")
        candidate = self._candidates[number - 1]
        decision = Decision(self.session.focus.name, value=candidate.value, evidence=candidate.evidence)
        if self._is_spelling:
            return save(self.session, decision)
        if isinstance(candidate.value, list):
            # Only the rows that differ are on screen here.
            return self.session.push(editor_for(self.session, candidate.value))
        return cite_and_save(self.session, decision)

    def wheel(self, rows: int) -> None:
        for pane in self._panes.values():
            pane.scroll(rows)

    def down(self) -> None:
        self._step(1)

    def up(self) -> None:
        self._step(-1)

    def _step(self, by: int) -> None:
        """Through the parts that differ, where there are several, and else through the texts."""
        if len(self._places) < 2:
            return self.wheel(2 * by)
        self._cursor = max(0, min(self._cursor + by, len(self._places) - 1))
        for index, pane in self._panes.items():
            if spans := self._near(index):
                pane.reveal(spans[0])
        return None

    def _part_evidence(self, index: int) -> list[Span]:
        if not self._places:
            return []
        field, place = self.session.focus.cell_view.field, self._places[self._cursor]
        return side_part(field, self._candidates, place, index).evidence(self._candidates[index])

    def _near(self, index: int) -> list[Span]:
        """Where the part in focus stands. A side that lacks it is shown the place that another gives."""
        sides = (index, *range(len(self._candidates)))
        return next(filter(None, map(self._part_evidence, sides)), [])

    def panel(self, width: int, height: int) -> Panel:
        field = self.session.focus.cell_view.field
        across = min(len(self._candidates), max(1, width // _NARROWEST))
        rest: list[Line] = [
            [
                (f"{number} ", "key"),
                (brief_value(field, candidate.value), "strong"),
                (f"  {', '.join(candidate.sources)}", "dim"),
            ]
            for number, candidate in enumerate(self._candidates[across:], across + 1)
        ]
        rules = rules_rows(self.session.governing(), width, max(2, height // 6))
        tall = height - len(rest) - len(rules)
        columns = [self._column(index, width // across, tall) for index in range(across)]
        rows = [[piece for column in columns for piece in column[row]] for row in range(tall)]
        wide = width // across
        targets = [
            ClickTarget(row, partial(self.pick, index + 1), range(index * wide, (index + 1) * wide))
            for index in range(across)
            for row in range(tall)
        ]
        targets += [ClickTarget(tall + row, partial(self.pick, across + row + 1)) for row in range(len(rest))]
        note = counted(len(self._places), "difference") if self._places else field.type
        if self._is_spelling:
            note = "only case or spacing differs: a digit saves"
        return Panel(f"Which is right for {field.name}?", [*rows, *rest, *rules], note, targets=targets)

    def _value_rows(self, index: int, width: int, height: int) -> list[Line]:
        """As many for every contender."""
        candidate, field = self._candidates[index], self.session.focus.cell_view.field
        tall = min(5, max(2, height // 3 - 1))
        if not any(each.grounds for each in self._candidates):
            tall = 1 + any(len(show_value(field, each.value)) > width for each in self._candidates)
        rows = wrap([(show_value(field, candidate.value), "strong")], width, most=2)
        rows += wrap([("; ".join(candidate.grounds), "dim")], width, most=tall - len(rows))
        return [*rows, *[[]] * tall][:tall]

    def _part_rows(self, index: int, width: int, height: int) -> list[Line]:
        """Each part that differs stands at the same height for every contender."""
        candidate, field = self._candidates[index], self.session.focus.cell_view.field
        size = "" if isinstance(candidate.value, dict) else size_words(field, candidate.value)
        rows: list[Line] = [[(" · ".join(filter(None, (size, *candidate.grounds))), "dim")]]
        room = max(1, height // 2 - 2)
        most = max(1, min(3, room // len(self._places)))
        for at in window(self._cursor, len(self._places), room):
            mark = ("▶" if at == self._cursor and len(self._places) > 1 else " ", "key")
            sides = [
                wrap([mark, *side_part(field, self._candidates, self._places[at], side).line], width, 2, most)
                for side in range(len(self._candidates))
            ]
            rows += [*sides[index], *[[]] * most][: max(map(len, sides))]
        return rows

    def _column(self, index: int, width: int, height: int) -> list[Line]:
        candidate = self._candidates[index]
        rows = (self._part_rows if self._places else self._value_rows)(index, width - 4, height)
        head = 1 + len(rows)
        title: Line = [(f"{index + 1} ", "key"), (", ".join(candidate.sources), "accent")]
        lines = box(title, rows, width, head, closed=False)
        pane = self._pane(index, candidate, width, height - head)
        if pane is None:
            return lines + box([], [[("No text.", "dim")]], width, height - head, top="├┤")
        by_part = self._places and any(span.part for span in candidate.evidence)
        spans = self._part_evidence(index) if by_part else candidate.evidence
        shown = lit(spans, "rival" if index % 2 else "focus")
        text = pane.panel(shown, width - 4, height - head - 2)._replace(open_top=True)
        if not shown:
            text = text._replace(title="no evidence", title_style="dim")
        return [fit(line, width) for line in lines + text.framed(width, height - head)]

    def _pane(self, index: int, candidate: Candidate, width: int, height: int) -> TextPane | None:
        session = self.session
        if index not in self._panes and session.pane:
            pane = self._panes[index] = TextPane(session.pane.frozen, width - 4, height - 2)
            near = (
                self._near(index)
                or candidate.evidence
                or evidence_for(session.focus.cell_view, session.finder, candidate.value)[0]
            )
            if span := next(iter(near or session.findings().term_hits), None):
                pane.reveal(span)
        return self._panes.get(index)
