"""Typing a value on one line."""

from labeller.core.errors import LabellerError, Unreadable
from labeller.core.field_types import editable, read_value, type_of
from labeller.core.schema import Value
from labeller.tui.bindings import key_for
from labeller.tui.line_editor import LineEditor
from labeller.tui.lines import Line, wrap
from labeller.tui.modes.editor_base import Editor, suggestions
from labeller.tui.session import Session
from labeller.tui.widgets.panel import Panel
from labeller.words.cells import as_typed


class ValueEditor(Editor):
    context = "value"
    editor: LineEditor

    def __init__(self, session: Session, value: Value = None, raw: Value = None) -> None:
        super().__init__(session)
        self._prefilled = editable(self.field, value, self.conventions), value
        self.editor = LineEditor(self._prefilled[0] if raw is None else as_typed(raw))
        self._suggested = -1
        self.edited()

    def read(self) -> Value:
        text = self.editor.text
        if not text.strip():
            raise Unreadable(
                f"type {type_of(self.field).typing_hint(self.field)}; "
                f"or {self.key_for('back')}, then {key_for('not_stated')}, if it is not stated"
            )
        return (
            self._prefilled[1]
            if text == self._prefilled[0]
            else read_value(self.field, text, self.conventions)
        )

    def reopen(self) -> None:
        self.editor.prefill(self.editor.text)
        super().reopen()

    def _suggest(self, by: int) -> None:
        values = suggestions(self.session, self.field)
        if not values:
            raise LabellerError("The text suggests no value of this type.")
        self._suggested = (
            (self._suggested + by) % len(values) if self._suggested >= 0 or by > 0 else len(values) - 1
        )
        value = values[self._suggested]
        self._prefilled = editable(self.field, value, self.conventions), value
        self.editor.prefill(self._prefilled[0])
        self.edited()

    def next_suggestion(self) -> None:
        self._suggest(1)

    def previous_suggestion(self) -> None:
        self._suggest(-1)

    def unsent(self) -> str | None:
        return self.editor.text if self.editor.touched else None

    def panel(self, width: int, height: int) -> Panel:
        rows: list[Line] = [
            [("› ", "key"), *self.editor.line(width - 2)],
            *self.preview(width, min(height - 1, 7)),
        ]
        if self.field.choices:
            rows += wrap([(", ".join(self.field.choices), "dim")], width, most=height - len(rows))
        return Panel(f"Correct {self.field.name}", rows, self.field.type)
