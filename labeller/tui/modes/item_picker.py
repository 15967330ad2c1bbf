"""Opening a list with one of its candidates added."""

from labeller.tui.mode import Mode
from labeller.tui.modes.editors import list_editor_for
from labeller.tui.session import Session


def ItemPicker(session: Session, number: int) -> Mode:
    editor = list_editor_for(session)
    editor.take_candidate(session.findings().candidates[number - 1])
    return editor
