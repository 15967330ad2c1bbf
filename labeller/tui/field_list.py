"""The document's fields, each with its state and value. An object's keys stand indented under its name."""

from functools import partial

from labeller.core.plain_text import counted
from labeller.tui.cell_lines import (
    NARROW,
    anchor_mark,
    brief_value,
    cell_symbol,
    confidence_mark,
    held_words,
    shortened,
)
from labeller.tui.lines import Line, apart, fit, joined, thumb_at, width_of, window
from labeller.tui.session import Session
from labeller.tui.widgets.panel import ClickTarget, Panel
from labeller.words.cells import prediction_words
from labeller.workspace.review.cell_views import cell_view_of
from labeller.workspace.review.document_views import DocumentView, OutlineRow

_INDENT = 2


def fields_panel(session: Session, width: int, height: int) -> Panel:
    view, outline = session.view, session.view.outline
    cursor = next(i for i, row in enumerate(outline) if row.path == session.focus.name)
    column = min(max(_INDENT * len(row.above) + len(row.name) for row in outline) + 1, width // 2)
    drafted = session.drafted()

    def lines(row: OutlineRow) -> list[Line]:
        if row.keys:
            return [_object_line(view, row, width)]
        return _target_lines(session, row, column, width, height, has_draft=row.path in drafted)

    in_focus = lines(outline[cursor])
    shown = window(cursor, len(outline), max(1, height + 1 - len(in_focus)))
    rows: list[Line] = []
    targets = []
    for row in outline[shown.start : shown.stop]:
        go_there = partial(session.go_to_field, next(iter(row.keys), row.path))
        for line in in_focus if row is outline[cursor] else lines(row):
            targets.append(ClickTarget(len(rows), go_there))
            rows.append(line)
    total, left = len(view.cells), sum(cell.state != "gold" for cell in view.cells.values())
    note = f"{counted(left, 'part')} left" if left and len(outline) > total else f"{total - left}/{total}"
    # The title names the objects whose own rows have scrolled away.
    above = " › ".join(outline[shown.start].above)
    title = shortened(f"▾ {above}", width - len(note) - 4) if above else view.doc_type.name
    return Panel(
        title,
        rows,
        note,
        thumb_at(shown.start, shown.stop, len(outline), height),
        # Going to another field would close an editor, with what was typed in it.
        targets=targets if session.mode.context == "review" else (),
        note_style="dim" if left else "good",
        open_bottom=True,
    )


def _object_line(view: DocumentView, row: OutlineRow, width: int) -> Line:
    left = sum(view.cells[path].state != "gold" for path in row.keys)
    note = (f"{left} of {len(row.keys)} left", "dim") if left else ("done", "good")
    return apart([(" " * (1 + _INDENT * len(row.above)) + "▾ ", "dim"), (row.name, "accent")], [note], width)


def _target_lines(
    session: Session, row: OutlineRow, column: int, width: int, height: int, *, has_draft: bool
) -> list[Line]:
    """One, or two for the cell in focus where a narrow list would cut its value."""
    in_focus = row.path == session.focus.name
    cell_view = cell_view_of(session.view, row.path, session.review.run)
    field, cell, prediction = cell_view.field, cell_view.cell, cell_view.prediction
    symbol, style = cell_symbol(cell)
    marks: Line = []
    if cell.label:
        value = (brief_value(field, cell.value), "")
    elif cell.state != "unlabelled":
        value = (held_words(field, cell) or cell.state, style)
    elif prediction:
        words = (
            brief_value(field, prediction.value) if prediction.usable else prediction_words(field, prediction)
        )
        # A run's "not stated" must never pass for a label, even with no colour.
        value = (f"{words}?" if prediction.status == "not_stated" else words, "dim")
        confidence = confidence_mark(prediction) if width > 50 else []
        marks = joined([confidence, anchor_mark(prediction, short=width < 64)], " ")
    else:
        value = ("", "dim")
    if has_draft:
        marks = [("draft", "warn")]
    indent = min(_INDENT * len(row.above), column // 2)
    lead: Line = [("▶" if in_focus else " ", "key"), (f"{' ' * indent}{symbol} ", style)]
    name: Line = [(row.name, "strong" if in_focus else "")]
    name_width, under = column - 1 - indent, "cursor" if in_focus else ""
    if width < NARROW:
        # A long value takes the blanks after a short name, and the name in focus is not cut.
        beside = width - width_of([*lead, value, *marks]) - (2 if marks else 1)
        if in_focus and beside < width_of(name) and value[0] and height > 1:
            below = [(" " * width_of(lead), ""), value]
            return [fit(apart([*lead, *name], marks, width), width, under), fit(below, width, under)]
        least = width_of(name) if in_focus else min(name_width, width_of(name))
        name_width = max(least, min(name_width, beside))
    return [fit(apart([*lead, *fit(name, name_width), (" ", ""), value], marks, width), width, under)]
