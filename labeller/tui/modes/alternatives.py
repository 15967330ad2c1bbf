"""Saying that the run's answer is right too."""

from dataclasses import replace

from labeller.core.errors import LabellerError
from labeller.core.events import rule_words
from labeller.core.field_types import same
from labeller.tui.bindings import key_for
from labeller.tui.cell_lines import brief_value
from labeller.tui.modes.rule_picker import RulePicker
from labeller.tui.session import Session
from labeller.workspace.review.alternatives import confirmation, with_alternatives


def accept_also(session: Session) -> None:
    ws, view, cell_view = session.full_review.ws, session.view, session.focus.cell_view
    gold, prediction = confirmation(view, session.focus.name), cell_view.prediction
    if prediction is None or prediction.status != "stated":
        raise LabellerError(
            f"The run under review gives no usable value here. {key_for('runs')} chooses another run."
        )
    value = prediction.value
    words = brief_value(cell_view.field, value)
    if any(same(cell_view.field, each.value, value) for each in cell_view.cell.also):
        return session.save(with_alternatives(ws, view, gold, (), [value]), f"{words} is no longer right")

    def save(rule: str | None) -> None:
        decision = with_alternatives(ws, view, gold, [value], rule=rule)
        session.save(decision, " · ".join(filter(None, (f"{words} is right too", rule_words(rule)))))

    # Whatever would be refused is refused before a rule is asked for.
    shown = replace(with_alternatives(ws, view, gold, [value]), value=value, evidence=prediction.evidence)
    return session.push(RulePicker(session, shown, save, "By which rule is this right too?"))
