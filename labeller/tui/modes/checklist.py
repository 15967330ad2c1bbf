"""Values that are put together by single keys: a checklist, and a list made of candidates."""

from labeller.core.errors import LabellerError, Unreadable
from labeller.core.field_types import same, show_value
from labeller.core.plain_text import counted
from labeller.core.schema import Field, Value
from labeller.tui.detail_pane import offer_rows
from labeller.tui.lines import Line, apart, fit, joined, thumb_at, window, wrap
from labeller.tui.modes.base import Mode, Panel
from labeller.tui.modes.forms import Form
from labeller.tui.modes.rule_picker import cite_and_save
from labeller.tui.modes.values import Editing
from labeller.tui.phrases import rules_rows
from labeller.tui.session import Session
from labeller.tui.text_pane import Highlight, lit
from labeller.workspace.review.cell_views import Candidate
from labeller.workspace.review.deciding import Decision


class Checklist(Editing):
    context = "checklist"
    room = "column"

    def __init__(self, session: Session, value: Value = None) -> None:
        super().__init__(session)
        if not self.field.items:
            raise LabellerError(
                "This checklist has no items. Load them with `labeller import checklist FILE`."
            )
        self._items = list(self.field.items)
        self._severities = self.field.severities or tuple(dict.fromkeys(self.field.items.values()))
        given = value if isinstance(value, dict) else {}
        self._start = {
            item: mark for item, mark in given.items() if mark is False or mark in self._severities
        }
        self._marks: dict[str, str | bool] = dict(self._start)
        self._cursor = 0
        self.edited()

    def read(self) -> Value:
        if not (marks := {item: self._marks[item] for item in self._items if item in self._marks}):
            raise Unreadable("no item is labelled; y marks one as expected, and x as not expected")
        return marks

    def _mark(self, mark: str | bool | None, step: int = 1) -> None:
        item = self._items[self._cursor]
        self._marks.pop(item, None)
        if mark is not None:
            self._marks[item] = mark
        self.edited()
        self.wheel(step)

    def expected(self) -> None:
        self._mark(self.field.items[self._items[self._cursor]])

    def severity(self, number: int) -> None:
        if number > len(self._severities):
            raise LabellerError(f"There is no severity {number}.")
        self._mark(self._severities[number - 1])

    def not_expected(self) -> None:
        self._mark(False)

    def unlabelled(self) -> None:
        self._mark(None)

    def cycle(self) -> None:
        item = self._items[self._cursor]
        mark = self._marks.get(item)
        self._mark(self.field.items[item] if mark is None else False if mark else None, 0)

    def wheel(self, rows: int) -> None:
        self._cursor = max(0, min(self._cursor + rows, len(self._items) - 1))

    def down(self) -> None:
        self.wheel(1)

    def up(self) -> None:
        self.wheel(-1)

    def aside(self, width: int, height: int) -> Panel | None:
        item = self._items[self._cursor]
        rules = self.session.view.guidelines.governing(Field(name=item))
        return Panel(item, rules_rows(rules, width, height)) if rules else None

    def unsent(self) -> str | None:
        return show_value(self.field, self._marks) if self._marks != self._start else None

    def panel(self, width: int, height: int) -> Panel:
        legend = wrap(
            joined([(f"{n} ", "key"), (name, "dim")] for n, name in enumerate(self._severities, 1)), width
        )
        shown = window(self._cursor, len(self._items), height - len(legend) - 1)
        rows: list[Line] = []
        for index in shown:
            item, marked = self._items[index], index == self._cursor
            mark = self._marks.get(item)
            symbol, words, style = (
                ("·", "", "dim")
                if mark is None
                else ("●", str(mark), "warn")
                if mark
                else ("○", "not expected", "")
            )
            line = apart(
                [("▶" if marked else " ", "key"), (f"{symbol} ", style), (item, "")], [(words, style)], width
            )
            rows.append(fit(line, width, "cursor" * marked))
        thumb = thumb_at(shown.start, shown.stop, len(self._items), height)
        note = f"{len(self._marks)} of {len(self._items)} labelled"
        return Panel(self.field.name, [*rows, [], *legend], note, thumb)


class Gathering(Mode):
    """Starts from the items that the cell shows."""

    context = "items"

    def __init__(self, session: Session, first: int) -> None:
        super().__init__(session)
        cell_view = session.focus.cell_view
        self._offers, self._item = session.findings().candidates, cell_view.field.of or Field()
        self._items: list[Value] = list(cell_view.shown.value or ()) if cell_view.shown else []
        self._evidence = list(session.focus.evidence if self._items else ())
        self.toggle(first)

    def _has(self, candidate: Candidate) -> bool:
        return candidate.is_item and any(same(self._item, item, candidate.value) for item in self._items)

    def toggle(self, number: int) -> None:
        if number > len(self._offers) or not self._offers[number - 1].is_item:
            raise LabellerError(f"{number} is not a candidate for one item of the list.")
        candidate = self._offers[number - 1]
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
        self.session.push(Form(self.session, self._items or None))

    def highlights(self) -> list[Highlight]:
        return [*self.session.focus.backdrop(), *lit(self._evidence, "focus")]

    def panel(self, width: int, height: int) -> Panel:
        field = self.session.focus.cell_view.field
        rows = wrap([("= ", "good"), (show_value(field, self._items), "good")], width, 2, max(2, height // 3))
        taken = [number for number, candidate in enumerate(self._offers, 1) if self._has(candidate)]
        rows += offer_rows(self.session, width, height - len(rows), taken)
        return Panel(f"Gather {field.name}", rows, counted(len(self._items), "item"))
