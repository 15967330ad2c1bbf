"""Writing a rule in the user's own editor."""

import os
import shlex
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

from labeller.core.decoding import decode
from labeller.core.errors import LabellerError
from labeller.core.field_types import show_value
from labeller.tui.bindings import key_for
from labeller.tui.modes.waiting import Waiting
from labeller.tui.session import Session
from labeller.workspace import new_rules


def write_rule(session: Session, then: Callable[[str], None]) -> None:
    """`then` is given the new rule's id. Text that could not be added is offered again the next time."""
    ws, field, cell = session.full_review.ws, session.focus.cell_view.field, session.focus.cell_view.cell
    about = [f"The cell: {session.view.id}, {field.name}"]
    about += [f"{flag.annotator} asked: {flag.reason}" for flag in cell.flags if flag.reason]
    if cell.label:
        about.append(f"Its gold: {show_value(field, cell.value)[:200]}")

    def added(rule: str) -> None:
        ws.catch_up()
        session.unadded_rule, session.view.guidelines, session.focus.rules = None, ws.guidelines, None
        then(rule)
        waiting = session.full_review.queue_size("rule-changed")
        session.message += [
            (f"{' ' if session.message else ''}Rule {rule} is added. ", "good"),
            (f"Labels to check again ({key_for('queues')}): {waiting:,}.", "dim"),
        ]

    def edit() -> None:
        written = _edited(session.unadded_rule or new_rules.template(field, "\n".join(about)))
        if new_rules.is_empty(written):
            session.unadded_rule = None
            raise LabellerError("No rule was written.")
        session.unadded_rule = written
        session.push(Waiting(session, lambda own: new_rules.add_rule(own, field, written), added))

    session.outside = edit


def _edited(text: str) -> str:
    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR") or ("notepad" if os.name == "nt" else "vi")
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder, "rule.md")).write_text(text, encoding="utf-8")
        try:
            code = subprocess.run([*shlex.split(editor, posix=os.name != "nt"), file]).returncode
        except (OSError, ValueError):
            raise LabellerError(f"The editor {editor} could not be started. Set EDITOR to yours.") from None
        if code:
            raise LabellerError(f"{editor} ended with status {code}, so no rule was added.")
        return decode(file.read_bytes(), file.name)
