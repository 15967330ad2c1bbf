"""Putting a list together from its candidates."""

from labeller.core.errors import LabellerError
from labeller.core.field_types import same, show_value
from labeller.core.plain_text import counted
from labeller.core.schema import Field, Value
from labeller.tui.candidate_list import candidate_rows
from labeller.tui.lines import wrap
from labeller.tui.modes.base import SessionMode
from labeller.tui.modes.form_editor import FormEditor
from labeller.tui.modes.rule_picker import cite_and_save
from labeller.tui.session import Session
from labeller.tui.text_pane import Highlight, lit
from labeller.tui.widgets.panel import Panel
from labeller.workspace.review.cell_views import Candidate
from labeller.workspace.review.deciding import Decision


class ItemPicker(SessionMode):
    """Starts from the items that the cell shows."""

    context = "items"

    def __init__(self, session: Session, first: int) -> None:
        super().__init__(session)
        cell_view = session.focus.cell_view
        self._candidates, self._item = session.findings().candidates, cell_view.field.of or Field()
        self._items: list[Value] = list(cell_view.shown.value or ()) if cell_view.shown else []
        self._evidence = list(session.focus.evidence if self._items else ())
        self.toggle(first)

    def _has(self, candidate: Candidate) -> bool:
        return candidate.is_item and any(same(self._item, item, candidate.value) for item in self._items)

    def toggle(self, number: int) -> None:
        if number > len(self._candidates) or not self._candidates[number - 1].is_item:
            raise LabellerError(f"{number} is not a candidate for one item of the list.")
        candidate = self._candidates[number - 1]
        if self._has(candidate):
            self._items = [item for item in self._items if not same(self._item, item, candidate.value)]
            self._evidence = [span for span in self._evidence if span.quote != candidate.evidence[0].quote]
        else:
            self._items.append(candidate.value)
            self._evidence += candidate.evidence
            self.session.reveal(candidate.evidence[0])

    def clear(self) -> None:
        self._items, self._evidence = [], []

    def done(self) -> None:
        if not self._items:
            raise LabellerError(
                "The list is empty. A digit adds an item; Esc, then x, says it is not stated."
            )
        evidence = tuple(dict.fromkeys(self._evidence))
        cite_and_save(self.session, Decision(self.session.focus.name, value=self._items, evidence=evidence))

    def edit(self) -> None:
        self.session.push(FormEditor(self.session, self._items or None))

    def highlights(self) -> list[Highlight]:
        return [*self.session.focus.backdrop(), *lit(self._evidence, "focus")]

    def panel(self, width: int, height: int) -> Panel:
        field = self.session.focus.cell_view.field
        rows = wrap([("= ", "good"), (show_value(field, self._items), "good")], width, 2, max(2, height // 3))
        taken = [number for number, candidate in enumerate(self._candidates, 1) if self._has(candidate)]
        candidates, targets = candidate_rows(
            self.session, width, height - len(rows), self.toggle, len(rows), taken
        )
        return Panel(
            f"Gather {field.name}", rows + candidates, counted(len(self._items), "item"), targets=targets
        )
