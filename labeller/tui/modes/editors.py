"""Opening the right editor for a field."""

from collections.abc import Callable

from labeller.core.field_types import type_of
from labeller.core.schema import Value
from labeller.tui.mode import Mode
from labeller.tui.modes.checklist_editor import ChecklistEditor
from labeller.tui.modes.editor_base import Editor
from labeller.tui.modes.grid_editor import GridEditor
from labeller.tui.modes.passages_editor import PassagesEditor
from labeller.tui.modes.rows_editor import RowsEditor
from labeller.tui.modes.value_editor import ValueEditor
from labeller.tui.session import Session

EDITORS: dict[str, Callable[[Session, Value, Value], Editor]] = {
    "line": ValueEditor,
    "checklist": ChecklistEditor,
    "grid": GridEditor,
    "passages": PassagesEditor,
}
"""By the name that a field's type gives as its `editor`."""


def editor_for(session: Session, value: Value = None) -> Mode:
    """With no value, it starts from what was typed before, or else from what the cell shows."""
    cell_view = session.focus.cell_view
    kept = session.kept_editors.pop(session.cell_key, None) if value is None else None
    if isinstance(kept, Editor) and kept.field == cell_view.field:
        kept.reopen()
        return kept
    raw = None
    if value is None and cell_view.shown:
        value = cell_view.shown.value
    elif value is None:
        cell, prediction = cell_view.cell, cell_view.prediction
        typed = [flag.typed for flag in cell.flags if flag.typed is not None]
        stale = [label.value for label in cell.standing if cell.state == "stale"]
        value = cell.labels[-1].value if cell.labels and not typed else None
        raw = next(iter([*typed, *stale]), prediction.raw if prediction and value is None else None)
    return EDITORS[type_of(cell_view.field).editor](session, value, raw)


def list_editor_for(session: Session) -> RowsEditor:
    editor = editor_for(session)
    assert isinstance(editor, RowsEditor)
    return editor
