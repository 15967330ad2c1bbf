"""The document's fields, each with its state and value."""

from functools import partial

from labeller.core.field_types import show_value
from labeller.tui.cell_lines import anchor_mark, cell_symbol, confidence_mark
from labeller.tui.lines import Line, apart, fit, joined, thumb_at, window
from labeller.tui.session import Session
from labeller.tui.widgets.panel import ClickTarget, Panel
from labeller.words.cells import cell_words, prediction_words
from labeller.workspace.review.cell_views import cell_view_of


def fields_panel(session: Session, width: int, height: int) -> Panel:
    view, names = session.view, session.names
    cursor = names.index(session.focus.name)
    shown = window(cursor, len(names), height)
    column = min(max(map(len, names)) + 1, width // 2)
    rows = []
    for index in shown:
        cell_view = cell_view_of(view, names[index], session.review.run)
        field, cell, prediction = cell_view.field, cell_view.cell, cell_view.prediction
        symbol, style = cell_symbol(cell)
        marks: Line = []
        if cell.label:
            value = (show_value(field, cell.value), "")
        elif cell.state != "unlabelled":
            value = (cell_words(field, cell) or cell.state, style)
        else:
            words = prediction_words(field, prediction) if prediction else ""
            # A run's "not stated" must never pass for a label, even with no colour.
            if prediction and prediction.status == "not_stated":
                words += "?"
            value = (words, "dim")
            if prediction:
                confidence = confidence_mark(prediction) if width > 50 else []
                marks = joined([confidence, anchor_mark(prediction, short=width < 64)], " ")
        name = fit([(field.name, "strong" if index == cursor else "")], column - 1)
        line = [("▶" if index == cursor else " ", "key"), (symbol + " ", style), *name, (" ", ""), value]
        rows.append(fit(apart(line, marks, width), width, "cursor" if index == cursor else ""))
    settled = sum(cell.state == "gold" for cell in view.cells.values())
    targets = [
        ClickTarget(row, partial(session.go_to_field, names[index])) for row, index in enumerate(shown)
    ]
    return Panel(
        view.doc_type.name,
        rows,
        f"{settled}/{len(names)}",
        thumb_at(shown.start, shown.stop, len(names), height),
        # Going to another field would close an editor, with what was typed in it.
        targets=targets if session.mode.context == "review" else (),
        note_style="good" if settled == len(names) else "dim",
        open_bottom=True,
    )
