"""Editing an object key by key, and a list item by item."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from labeller.core.errors import LabellerError, Unreadable
from labeller.core.field_types import editable, read_value, show_value, type_of
from labeller.core.schema import Field, Value
from labeller.core.values import Conventions
from labeller.tui.line_editor import LineEditor
from labeller.tui.lines import Line, fit, window
from labeller.tui.modes.editor_base import Editor, suggestions
from labeller.tui.session import Session
from labeller.tui.widgets.panel import ClickTarget, Panel
from labeller.words.cells import as_typed

LEFT_OUT = object()
"""A key that the annotator has not labelled, which differs from one that is not stated."""


class FormPart:
    """A value in the form, with the parts inside it."""

    def __init__(self, field: Field, value: Value, conventions: Conventions, *, raw: bool = False) -> None:
        """With `raw`, the value is as a file gave it, and may be unreadable."""
        self.field, self._conventions = field, conventions
        self.reset(value, raw=raw)

    def reset(self, value: Value, *, raw: bool = False) -> None:
        field, conventions = self.field, self._conventions
        self.keys: dict[str, FormPart] = {}
        self.items: list[FormPart] = []
        self.editor: LineEditor | None = None
        self._given = value
        if type_of(field).has_keys:
            given = value if isinstance(value, dict) else {}
            self.keys = {
                n: FormPart(k, given.get(n, LEFT_OUT), conventions, raw=raw) for n, k in field.keys.items()
            }
        elif type_of(field).has_items:
            items = value if isinstance(value, list) else []
            self.items = [FormPart(field.of or Field(), item, conventions, raw=raw) for item in items]
        elif value is None or value is LEFT_OUT:
            self.editor = LineEditor()
        else:
            try:
                self._given = read_value(field, value, conventions) if raw else value
                self.editor = LineEditor(editable(field, self._given, conventions))
            except Unreadable:
                self.editor = LineEditor(as_typed(value))
                self.editor.touched = True

    def read(self) -> Value:
        if self.editor:
            if not self.editor.touched:
                return self._given
            text = self.editor.text.strip()
            return read_value(self.field, text, self._conventions) if text else LEFT_OUT
        keys = {
            name: value for name, key in self.keys.items() if (value := _named(name, key)) is not LEFT_OUT
        }
        values = (_named(f"item {number}", item) for number, item in enumerate(self.items, 1))
        if filled := keys or [value for value in values if value is not LEFT_OUT and value is not None]:
            return filled
        return self._given if self._given in (None, [], {}) else LEFT_OUT

    def rows(self, name: str, depth: int) -> Iterator["FormRow"]:
        if type_of(self.field).has_items and not (self.items and self.items[-1].is_blank):
            self.items.append(FormPart(self.field.of or Field(), LEFT_OUT, self._conventions))
        if depth >= 0:
            yield FormRow("  " * depth + name, self)
        for key, part in (*self.keys.items(), *((str(n), item) for n, item in enumerate(self.items, 1))):
            yield from part.rows(key, depth + 1)

    @property
    def is_blank(self) -> bool:
        try:
            return self.read() is LEFT_OUT
        except Unreadable:
            return False


def _named(name: str, part: FormPart) -> Value:
    try:
        return part.read()
    except Unreadable as error:
        raise Unreadable(f"{name}: {error}") from None


class FormRow(NamedTuple):
    name: str
    part: FormPart


class FormEditor(Editor):
    context = "form"
    room = "column"

    def __init__(self, session: Session, value: Value = None, raw: Value = None) -> None:
        super().__init__(session)
        given = value if raw is None else raw
        self._whole = FormPart(
            self.field, LEFT_OUT if given is None else given, self.conventions, raw=raw is not None
        )
        self._cursor, self._changed = 0, False
        self._suggested: tuple[FormPart | None, int] = None, -1
        self.edited()
        self._changed = False

    def read(self) -> Value:
        value = self._whole.read()
        if value is LEFT_OUT:
            raise Unreadable("nothing is filled in; or Esc, then x, if it is not stated")
        return value

    def edited(self) -> None:
        self._changed = True
        self._rows = list(self._whole.rows("", -1))
        if not self._rows:
            raise LabellerError(f"{self.field.name} has no keys; declare them in schema.toml.")
        self.wheel(0)
        super().edited()

    def wheel(self, rows: int) -> None:
        self._cursor = (self._cursor + rows) % len(self._rows)
        self.editor = self._rows[self._cursor].part.editor

    def down(self) -> None:
        self.wheel(1)

    def up(self) -> None:
        self.wheel(-1)

    def _set(self, value: Value) -> None:
        self._rows[self._cursor].part.reset(value)
        self.edited()

    def not_stated(self) -> None:
        self._set(None)

    def remove(self) -> None:
        part = self._rows[self._cursor].part
        for holder in (self._whole, *(row.part for row in self._rows)):
            holder.items = [item for item in holder.items if item is not part]
        self._set(LEFT_OUT)

    def suggest(self) -> None:
        part = self._rows[self._cursor].part
        values = suggestions(self.session, part.field) if part.editor else []
        if not values:
            raise LabellerError("The text suggests no value for this.")
        index = (self._suggested[1] + 1) % len(values) if self._suggested[0] is part else 0
        self._suggested = part, index
        self._set(values[index])

    def unsent(self) -> str | None:
        typed = (
            f"{row.name.strip()} {row.part.editor.text}"
            for row in self._rows
            if row.part.editor and row.part.editor.text
        )
        return "; ".join(typed) if self._changed else None

    def panel(self, width: int, height: int) -> Panel:
        preview = self.preview(width, max(3, min(8, height - len(self._rows) - 2)))
        names = min(max(len(row.name) for row in self._rows) + 1, width // 2)
        rows: list[Line] = []
        targets = []
        for index in window(self._cursor, len(self._rows), height - len(preview) - 2):
            targets.append(ClickTarget(len(rows), partial(self.wheel, index - self._cursor)))
            row, marked = self._rows[index], index == self._cursor
            name = [*fit([(row.name, "key" if marked else "dim")], names - 1), (" ", "")]
            rows.append([("▶ " if marked else "  ", "key"), *name, *_shown(row, marked, width - names - 2)])
        field = self._rows[self._cursor].part.field
        hint = ", ".join(field.choices) or field.description or field.type
        return Panel(
            f"Correct {self.field.name}",
            [*rows, [(f"  {hint}", "dim")], [], *preview],
            self.field.type,
            targets=targets,
        )


def _shown(row: FormRow, marked: bool, width: int) -> Line:
    part, blank = row.part, "new item" if row.name.strip().isdigit() else "left out"
    line = part.editor.line(width) if part.editor and marked else []
    try:
        value = part.read()
    except Unreadable:
        return line or [(part.editor.text if part.editor else "", "bad")]
    if value is LEFT_OUT or value is None:
        said = part.editor and part.editor.text and marked
        return line if said else [*line, (blank if value is LEFT_OUT else "not stated", "dim")]
    return line or [(show_value(part.field, value) if part.editor else "", "")]
