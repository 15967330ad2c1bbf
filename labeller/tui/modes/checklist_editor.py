"""Marking the items of a checklist by single keys."""

from labeller.core.errors import LabellerError, Unreadable
from labeller.core.field_types import show_value
from labeller.core.schema import Field, Value
from labeller.tui.cell_lines import rules_rows
from labeller.tui.lines import Line, apart, joined, wrap
from labeller.tui.modes.editor_base import Editor
from labeller.tui.session import Session
from labeller.tui.widgets.options import list_panel
from labeller.tui.widgets.panel import Panel


class ChecklistEditor(Editor):
    context = "checklist"
    room = "column"

    def __init__(self, session: Session, value: Value = None, raw: Value = None) -> None:
        super().__init__(session)
        if not self.field.items:
            raise LabellerError(
                "This checklist has no items. Load them with `labeller import checklist FILE`."
            )
        self._items = list(self.field.items)
        self._severities = self.field.severities or tuple(dict.fromkeys(self.field.items.values()))
        value = value or raw
        given = value if isinstance(value, dict) else {}
        self._start = {
            item: mark for item, mark in given.items() if mark is False or mark in self._severities
        }
        self._marks: dict[str, str | bool] = dict(self._start)
        self._cursor = 0
        self.edited()

    def read(self) -> Value:
        if not (marks := {item: self._marks[item] for item in self._items if item in self._marks}):
            raise Unreadable(
                f"no item is labelled; {self.key_for('expected')} marks one as expected, "
                f"and {self.key_for('not_expected')} as not expected"
            )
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
        return Panel(item, rules_rows(tuple(rules), width, height)) if rules else None

    def unsent(self) -> str | None:
        return show_value(self.field, self._marks) if self._marks != self._start else None

    def panel(self, width: int, height: int) -> Panel:
        legend = wrap(
            joined([(f"{n} ", "key"), (name, "dim")] for n, name in enumerate(self._severities, 1)), width
        )
        panel = list_panel(
            self.field.name,
            height,
            count=len(self._items),
            cursor=self._cursor,
            lines=lambda shown: [self._line(self._items[index], width - 2) for index in shown],
            click=self._click,
            below=[[], *legend],
        )
        return panel._replace(note=f"{len(self._marks)} of {len(self._items)} labelled")

    def _line(self, item: str, width: int) -> Line:
        mark = self._marks.get(item)
        if mark is None:
            symbol, words, style = "·", "", "dim"
        elif mark:
            symbol, words, style = "●", str(mark), "warn"
        else:
            symbol, words, style = "○", "not expected", ""
        return apart([(f"{symbol} ", style), (item, "")], [(words, style)], width)

    def _click(self, index: int) -> None:
        self._cursor = index
        self.cycle()
