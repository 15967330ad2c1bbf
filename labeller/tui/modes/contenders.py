"""The contenders for one cell side by side, each with its evidence in the text."""

from functools import partial

from labeller.core.errors import LabellerError
from labeller.core.field_types import show_value
from labeller.tui.cell_lines import rules_rows
from labeller.tui.lines import Line, box, fit, wrap
from labeller.tui.modes.base import SessionMode
from labeller.tui.modes.rule_picker import cite_and_save
from labeller.tui.session import Session
from labeller.tui.text_pane import TextPane, lit
from labeller.tui.widgets.panel import ClickTarget, Panel
from labeller.workspace.review.cell_views import Candidate, contenders, evidence_for
from labeller.workspace.review.deciding import Decision

_NARROWEST = 25
_PASSED_DOWN = {"c", "x", "f", "tab", "u", "g", "q"}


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

    def press(self, key: str) -> None:
        if key in _PASSED_DOWN:
            self.below().press(key)
        else:
            super().press(key)

    def needs_findings(self, key: str) -> bool:
        return key in ("c", "x")

    def pick(self, number: int) -> None:
        if number > len(self._candidates):
            raise LabellerError(f"There is no contender {number}.")
        candidate = self._candidates[number - 1]
        decision = Decision(self.session.focus.name, value=candidate.value, evidence=candidate.evidence)
        cite_and_save(self.session, decision)

    def wheel(self, rows: int) -> None:
        for pane in self._panes.values():
            pane.scroll(rows)

    def down(self) -> None:
        self.wheel(2)

    def up(self) -> None:
        self.wheel(-2)

    def panel(self, width: int, height: int) -> Panel:
        field = self.session.focus.cell_view.field
        across = min(len(self._candidates), max(1, width // _NARROWEST))
        rest: list[Line] = [
            [
                (f"{number} ", "key"),
                (show_value(field, candidate.value), "strong"),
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
        return Panel(f"Which is right for {field.name}?", [*rows, *rest, *rules], field.type, targets=targets)

    def _column(self, index: int, width: int, height: int) -> list[Line]:
        candidate, session = self._candidates[index], self.session
        field, head = session.focus.cell_view.field, min(6, max(3, height // 3))
        if not any(each.grounds for each in self._candidates):
            head = 2 + any(len(show_value(field, each.value)) > width - 4 for each in self._candidates)
        rows = wrap([(show_value(field, candidate.value), "strong")], width - 4, most=2)
        rows += wrap(
            [("; ".join(candidate.grounds), "dim")],
            width - 4,
            most=head - 1 - len(rows),
        )
        title: Line = [(f"{index + 1} ", "key"), (", ".join(candidate.sources), "accent")]
        lines = box(title, rows, width, head, closed=False)
        pane = self._pane(index, candidate, width, height - head)
        if pane is None:
            return lines + box([], [[("No text.", "dim")]], width, height - head, top="├┤")
        shown = lit(candidate.evidence, "rival" if index % 2 else "focus")
        text = pane.panel(shown, width - 4, height - head - 2)._replace(open_top=True)
        if not shown:
            text = text._replace(title="no evidence", title_style="dim")
        return [fit(line, width) for line in lines + text.framed(width, height - head)]

    def _pane(self, index: int, candidate: Candidate, width: int, height: int) -> TextPane | None:
        session = self.session
        if index not in self._panes and session.pane:
            pane = self._panes[index] = TextPane(session.pane.frozen, width - 4, height - 2)
            near = (
                candidate.evidence
                or evidence_for(session.focus.cell_view, session.finder, candidate.value)[0]
            )
            if span := next(iter(near or session.findings().term_hits), None):
                pane.reveal(span)
        return self._panes.get(index)
