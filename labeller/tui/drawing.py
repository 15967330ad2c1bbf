"""Laying out one frame."""

from typing import NamedTuple

from labeller.core.field_types import show_value
from labeller.core.schema import Field
from labeller.tui.bindings import key_name
from labeller.tui.lines import Line, apart, bar, box, fit, joined, thumb_at, width_of, window, wrap
from labeller.tui.modes.base import Panel
from labeller.tui.phrases import anchor_mark, cell_symbol, confidence_mark, rules_rows, shortened
from labeller.tui.session import Session
from labeller.words.cells import cell_words, prediction_words
from labeller.workspace.review.cell_views import cell_view_of
from labeller.workspace.review.document_views import FullView

SMALLEST = 60, 16


class PaneSizes(NamedTuple):
    """Sizes in cells, borders included. The body starts on the second line."""

    body: int
    left: int
    text: int
    fields: int
    rules: int
    rules_on_left: bool


def layout_of(session: Session, width: int, height: int) -> PaneSizes:
    body = height - 3
    left = width - min(max(width * 9 // 20, min(42, width // 2)), 96)
    fields = 1 + min(len(session.names), max(4, body * 3 // 10 if body < 26 else body * 2 // 5))
    on_left = body - fields < 34
    rules = max(5, body // 4) if on_left else (body - fields) // 3
    return PaneSizes(body, left, body - rules * on_left, fields, rules, on_left)


def fit_text(session: Session, width: int, height: int) -> None:
    """Before any key is handled, since where the text scrolls to depends on its size."""
    layout = layout_of(session, max(width, SMALLEST[0]), max(height, SMALLEST[1]))
    session.pane_size = layout.left - 4, layout.text - 2
    if session.pane:
        session.pane.resize(*session.pane_size)


def frame(session: Session, width: int, height: int) -> list[Line]:
    if width < SMALLEST[0] or height < SMALLEST[1]:
        rows = wrap(
            [(f"labeller needs at least {SMALLEST[0]} columns and {SMALLEST[1]} lines.", "warn")],
            max(width, 4),
        )
        return [fit(rows[y] if y < len(rows) else [], width) for y in range(height)]
    fit_text(session, width, height)
    body = _body(session, layout_of(session, width, height), width)
    prompt = session.mode.prompt(width - 2)
    said = wrap(session.message, width - 2, 2, 3) if session.message else []
    # A long refusal is worth more than the bottom of the panes.
    below = [fit([(" ", ""), *row], width) for row in [*said, *filter(None, [prompt])] or [[]]]
    return [_header(session, width), *body[: len(body) + 1 - len(below)], *below, _footer(session, width)]


def _boxed(panel: Panel, width: int, height: int, *, active: bool = False, top: str = "╭╮") -> list[Line]:
    note: Line = [(panel.note, "dim")] if panel.note else []
    return box(
        [(panel.title, "strong")],
        panel.rows,
        width,
        height,
        note=note,
        active=active,
        top=top,
        thumb=panel.thumb,
    )


def _body(session: Session, layout: PaneSizes, width: int) -> list[Line]:
    mode, right = session.mode, width - layout.left
    if mode.room == "body":
        return _boxed(mode.panel(width - 4, layout.body - 2), width, layout.body, active=True)
    rules_width = layout.left if layout.rules_on_left else right
    rules = _rules(session, rules_width, layout.rules)
    column = layout.body - layout.rules * (not layout.rules_on_left)
    active = len(session.modes) > 1
    if mode.room == "column":
        side = _boxed(mode.panel(right - 4, column - 2), right, column, active=True)
    else:
        tall = column - layout.fields
        detail = _boxed(mode.panel(right - 4, tall - 2), right, tall, active=active, top="├┤")
        side = [*_fields(session, right, layout.fields), *detail]
    if session.pane:
        text = session.pane.draw(mode.highlights(), layout.left, layout.text, active=mode.context == "select")
    else:
        text = _boxed(_without_text(session, layout.left - 4), layout.left, layout.text)
    page, side = (text + rules, side) if layout.rules_on_left else (text, side + rules)
    if notice := _notice(session, layout.left, layout.body):
        page[-len(notice) :] = notice
    return [left + right for left, right in zip(page, side, strict=True)]


def _notice(session: Session, width: int, height: int) -> list[Line]:
    if not session.notice:
        return []
    title, *lines = session.notice
    rows = [row for line in lines for row in wrap([(line, "")], width - 4, 2)]
    return _boxed(Panel(title, rows), width, min(height, max(len(rows) + 2, 5, height // 4)), active=True)


def _without_text(session: Session, width: int) -> Panel:
    view = session.view
    rows = wrap(
        [("This document has no text. `labeller add FILE` attaches a file of the same name.", "dim")], width
    )
    for key, value in view.info.carried.items() if isinstance(view, FullView) else ():
        rows += wrap([(f"{key}: ", "accent"), (show_value(Field(), value), "")], width, 2, 6)
    return Panel("No text", rows)


def _rules(session: Session, width: int, height: int) -> list[Line]:
    if aside := session.mode.aside(width - 4, height - 2):
        return _boxed(aside, width, height)
    field = session.focus.cell_view.field
    rules = session.governing()
    rows = rules_rows(rules, width - 4, height - 2)
    about = field.description or "No rule names this field yet. Write one in guidelines.md."
    title = "Rules " + " ".join(rule.id for rule in rules) if rules else "Rules"
    return _boxed(Panel(title, rows or wrap([(about, "dim")], width - 4), "g"), width, height)


def _fields(session: Session, width: int, height: int) -> list[Line]:
    view, names = session.view, session.names
    cursor, inner = names.index(session.focus.name), width - 4
    shown = window(cursor, len(names), height - 1)
    column = min(max(map(len, names)) + 1, inner // 2)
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
            value = (words + "?" * bool(prediction and prediction.status == "not_stated"), "dim")
            if prediction:
                confidence = confidence_mark(prediction) if inner > 50 else []
                marks = joined([confidence, anchor_mark(prediction, short=inner < 64)], " ")
        name = fit([(field.name, "strong" if index == cursor else "")], column - 1)
        line = [("▶" if index == cursor else " ", "key"), (symbol + " ", style), *name, (" ", ""), value]
        rows.append(fit(apart(line, marks, inner), inner, "cursor" * (index == cursor)))
    settled = sum(cell.state == "gold" for cell in view.cells.values())
    return box(
        [(view.doc_type.name, "strong")],
        rows,
        width,
        height,
        note=[(f"{settled}/{len(names)}", "good" if settled == len(names) else "dim")],
        closed=False,
        thumb=thumb_at(shown.start, shown.stop, len(names), height - 1),
    )


def field_at(session: Session, layout: PaneSizes, row: int) -> str | None:
    """`row` counts from the top of the body."""
    names = session.names
    shown = window(names.index(session.focus.name), len(names), layout.fields - 1)
    return names[shown[row - 1]] if 1 <= row <= len(shown) else None


def _header(session: Session, width: int) -> Line:
    review, view, queue = session.review, session.view, session.review.queue
    index, (done, total) = queue.index(view.id), session.progress
    states = ["BLIND"] * bool(view.blind)
    if isinstance(view, FullView):
        info = view.info
        states += ["unassisted"] * view.unassisted + ["independent"] * view.independent
        states += ["excluded"] * bool(info.excluded) + ["held out"] * info.held_out
        states += [*(f"#{tag}" for tag in info.tags[:3]), *[f"✉{len(info.notes)}"] * bool(info.notes)]
    left = f"{queue.field or queue.name} {session.left:,} left" if queue.name != "open" or queue.field else ""
    run, version = review.run or session.focus.cell_view.run, view.guidelines.version
    wanted: list[Line] = [
        [(" ".join(states), "warn")],
        [(left * (not view.blind), "accent")],
        [*bar(done, total, 10 if width >= 100 else 5), (f" {done:,}/{total:,}", "")],
        [(f"run {run}" if run and view.predictions(session.focus.name) else "", "dim")],
        [(review.ws.annotator, "accent")],
        [(f"guidelines {version}" if version else "", "dim")],
    ]
    place = f"  {index + 1:,}/{len(queue.documents):,}" if index is not None else ""
    while (
        len(wanted) > 1 and width_of(joined(wanted, "   ")) > width - len(place) - min(len(view.id), 26) - 4
    ):
        wanted.pop()
    right = [*joined(wanted, "   "), (" ", "")]
    name = shortened(view.id, width - width_of(right) - len(place) - 3)
    left = fit([(f" {name}", "strong"), (place, "dim")], max(0, width - width_of(right)))
    return fit([*left, *right], width, "band")


def _footer(session: Session, width: int) -> Line:
    mode = session.mode
    last: Line = [("F1" if mode.editor else "?", "key"), (" help ", "dim")] if mode.context != "page" else []
    line: Line = [(" ", "")]
    for binding in mode.bindings():
        key = "1-9" if binding.shown == "1-9" else key_name(binding.keys[0])
        hint: Line = [(key, "key"), (f" {binding.hint}  ", "")]
        if binding.hint and width_of([*line, *hint, *last]) <= width + 1:
            line += hint
    line[-1] = line[-1][0].rstrip(), ""
    return fit([*fit(line, width - width_of(last)), *last], width, "band")
