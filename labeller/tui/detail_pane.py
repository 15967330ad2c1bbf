"""The cell in focus: what it shows, on what evidence, and what else it could be."""

from collections.abc import Callable
from functools import partial

from labeller.core.inbox import thread_of
from labeller.core.part_names import item_noun, part_name
from labeller.core.place_names import place_names
from labeller.core.plain_text import counted, one_line
from labeller.core.predictions import Prediction
from labeller.core.scanning.near_quotes import differences
from labeller.core.schema import Field
from labeller.tui.bindings import key_for
from labeller.tui.candidate_list import candidate_rows
from labeller.tui.cell_lines import (
    NARROW,
    anchor_mark,
    cell_symbol,
    confidence_mark,
    context_rows,
    evidence_rows,
    held_words,
    in_context,
    shortened,
)
from labeller.tui.focus import Focus
from labeller.tui.lines import Line, apart, joined, width_of, wrap
from labeller.tui.list_preview import list_preview, part_doubts
from labeller.tui.search_hits import Hits
from labeller.tui.session import Session
from labeller.tui.widgets.panel import ClickTarget, Panel
from labeller.words.cell_rows import size_words
from labeller.words.cells import also_words, prediction_words, rule_and_reason, when
from labeller.words.doubtful_words import doubt_warning
from labeller.workspace.review.document_views import FullView
from labeller.workspace.review.family_views import family_warnings

_MOST_EXTRA_ROWS = 2
_DIFFERENCE_STYLES = {"same": "", "quote": "struck", "text": "warn"}


def detail_panel(session: Session, width: int, height: int, take: Callable[[int], None]) -> Panel:
    """A click on a candidate calls `take` with its number."""
    focus, field = session.focus, session.focus.cell_view.field
    spare, title = 1 + height // 11, shortened(field.name, width - len(field.type) - 4)
    head = [
        *_warnings(session, width, spare),
        *_state(session, width, spare),
        *_thread(session, width, spare),
    ]
    evidence = _evidence(session, width, spare)
    head += [*_list_rows(focus, width, height - 3 - len(head), len(evidence)), *evidence]
    if focus.findings is None:
        return Panel(title, [*head, [("Looking for candidates…", "dim")]], field.type)
    is_whole = len(head) <= height - 3
    head = head[: max(2, height - 3)]
    shown, hits = focus.cell_view.shown, focus.findings.term_hits
    in_doubt = shown is None or shown.value is None or not focus.places
    gap: list[Line] = [[]] if height > 14 else []
    room = height - len(head) - len(gap)
    # Whoever may be about to say "not stated" must see where the field's words are.
    kept = min(1 + len(hits), max(2, room // 3)) if in_doubt and session.finder else 0
    numbered = partial(candidate_rows, session, width, room - kept - len(gap), take)
    candidates, targets = numbered(len(head) + len(gap))
    left = room - len(candidates) - len(gap) - max(kept, 1)
    if width < NARROW and left > 0 and is_whole:
        # The rows that are left go first to the words around the evidence, then to those around candidates.
        fuller = _evidence(session, width, spare, min(left, _MOST_EXTRA_ROWS))
        head = [*head[: len(head) - len(evidence)], *fuller]
        left -= len(fuller) - len(evidence)
        context_height = 2 if left >= len(focus.findings.candidates) else 1
        candidates, targets = numbered(len(head) + len(gap), context_height=context_height)
    rows = [*head, *gap, *candidates, *gap[: len(candidates)]]
    if session.finder:
        room = height - len(head) - len(candidates) - 2 * len(gap)
        rows += _term_heading(session, width, room)
        for index, hit in enumerate(_hit_rows(session, width, room - 1, in_doubt=in_doubt)):
            go_there = partial(_go_to_term_hit, session, index)
            targets += [ClickTarget(len(rows) + row, go_there) for row in range(len(hit))]
            rows += hit
    return Panel(title, rows, field.type, targets=targets)


def _list_rows(focus: Focus, width: int, height: int, wanted_below: int) -> list[Line]:
    """Notes whether all of the list fits, since `a` accepts it only then."""
    cell_view, prediction = focus.cell_view, focus.cell_view.prediction
    if cell_view.shown is None or not isinstance(items := cell_view.shown.value, list):
        return []
    doubts = {}
    if prediction and not cell_view.cell.reviewed and prediction.value == items:
        doubts = part_doubts(prediction)
    preview = list_preview(cell_view.field, items, doubts, width, height)
    focus.is_whole_seen |= preview.is_whole
    if preview.is_whole:
        return preview.lines
    preview = list_preview(cell_view.field, items, doubts, width, height - 1 - min(wanted_below, 1))
    rest = counted(preview.left_out, f"more {item_noun(cell_view.field)}") if preview.left_out else "the rest"
    return [
        *preview.lines,
        [
            (key_for("correct" if focus.is_whole_seen else "accept"), "key"),
            (f" opens it, with {rest}", "dim"),
        ],
    ]


def _go_to_term_hit(session: Session, index: int) -> None:
    session.hits = Hits("", session.findings().term_hits, index)
    session.reveal(session.hits.current)
    session.say(session.hits.words())


def _warnings(session: Session, width: int, spare: int) -> list[Line]:
    lines = session.review.warnings(session.view, session.focus.name)
    lines = [*lines, *family_warnings(session.view, session.focus.name, session.focus.evidence)]
    if doubt := doubt_warning(session.view.frozen, session.focus.evidence):
        lines = [*lines, f"{doubt}; {key_for('page')} shows the page."]
    if session.focus.name in session.drafted():
        lines = [*lines, f"You have a draft; {key_for('accept')} or {key_for('correct')} opens it."]
    most = max(1 + spare, 4 // max(1, len(lines)))
    return [row for line in lines for row in wrap([("! ", "warn"), (line, "warn")], width, 2, most)]


def _thread(session: Session, width: int, spare: int) -> list[Line]:
    view = session.view
    if not (
        isinstance(view, FullView)
        and (thread := thread_of(view.info.replies, view.declared, session.focus.name))
    ):
        return []
    from labeller.words.inbox import reply_words, speaker_words

    more = f" ({key_for('history')} has all {len(thread)})" if thread[1:] else ""
    last: Line = [(f"{speaker_words(thread[-1])}: ", "accent"), (reply_words(thread[-1]), ""), (more, "dim")]
    return wrap([("↳ ", "accent"), *last], width, 2, 2 + spare)


def _state(session: Session, width: int, spare: int) -> list[Line]:
    cell_view = session.focus.cell_view
    field, cell, prediction = cell_view.field, cell_view.cell, cell_view.prediction
    symbol, style = cell_symbol(cell)
    lines: list[Line] = []
    if label := cell.label:
        origin = f" (origin {label.origin})" if label.origin != "human" else ""
        who = f"gold, {label.how} by {label.annotator}{origin}"
        if spare > 1 and width >= NARROW:
            who += f" on {when(label.time)}"
        agreeing = [
            run
            for run, p in cell_view.predictions.items()
            if p.usable and cell_view.same(p.value, cell.value)
        ]
        grounds = rule_and_reason(label)
        if label.how == "imported" and not label.rule and label.reason:
            grounds = f"from {grounds}"
        about = [who, grounds, f"as in {', '.join(agreeing)}" if agreeing else ""]
        lines += wrap([(symbol + " ", style), (size_words(field, cell.value), "strong")], width, 2, 1 + spare)
        if cell.also:
            lines += wrap([(f"  {also_words(field, cell.also)}", "good")], width, 2, spare)
        lines += wrap([("  ", ""), *joined([(part, "dim")] for part in about)], width, 2, 1 + spare)
        if (
            prediction
            and cell_view.run not in agreeing
            and (not prediction.usable or prediction.value is None)
        ):
            lines.append([(f"  {cell_view.run}: {prediction_words(field, prediction)}", "warn")])
        return lines
    if cell.state != "unlabelled":
        who = ", ".join(dict.fromkeys(event.annotator for event in cell.flags or cell.standing))
        words = f"{cell.state} ({who})" + (f": {held}" if (held := held_words(field, cell)) else "")
        if cell.flags and cell.flags[-1].typed is not None:
            words += f"; {cell.flags[-1].reason}"
        lines += wrap([(f"{symbol} {words}", style)], width, 2, 2 * spare if width < NARROW else 1 + spare)
    if prediction and cell_view.run and (cell_view.shown or not prediction.usable):
        return [*lines, *_prediction(field, cell_view.run, prediction, width, spare)]
    return lines or [[("· unlabelled" if session.view.blind else "· unlabelled, and no prediction", "dim")]]


def _prediction(field: Field, run: str, prediction: Prediction, width: int, spare: int) -> list[Line]:
    said = size_words(field, prediction.value) if prediction.usable else prediction_words(field, prediction)
    words: Line = [(said, "strong" if prediction.usable else "bad")]
    marks = joined([[(run, "dim")], confidence_mark(prediction), anchor_mark(prediction)], " ")
    key = f"{key_for('accept')} " if prediction.usable else "  "
    if len(key) + width_of(words) + width_of(marks) + 1 <= width:
        lines = [apart([(key, "key"), *words], marks, width)]
    else:
        lines = [
            *wrap([(key, "key"), *words], width, 2, 2 * spare),
            [("  ", ""), *marks],
        ]
    if note := prediction.problem or prediction.anchor.note:
        # A list's preview marks the same parts, and needs the room.
        lines += wrap([(f"  {note}", "warn")], width, 2, spare + (not isinstance(prediction.value, list)))
    return lines


def _evidence(session: Session, width: int, spare: int, extra: int = 0) -> list[Line]:
    focus, frozen = session.focus, session.view.frozen
    cell_view, prediction = focus.cell_view, focus.cell_view.prediction
    if focus.doubtful and prediction:
        return _doubts(focus, prediction, session, width, spare, extra)
    if focus.draft is None and (
        cell_view.shown is None or not (focus.places or cell_view.shown.value is not None)
    ):
        return []
    if not focus.places and focus.draft is None:
        label = cell_view.cell.label
        quotes = label.quotes if label else prediction.quotes if prediction else ()
        if prediction and not label and prediction.anchor.struck:
            return []  # The anchor's note has said it.
        if quotes:
            return wrap(
                [(f"  not in the text: “{one_line(quotes[0].text, 300)}”", "warn")], width, 2, 1 + spare
            )
        if prediction and not label and prediction.anchor.status == "missing":
            return [[(f"  not found in the text; {key_for('select')} selects evidence", "warn")]]
        if label and label.citations:
            return [[("  cites " + "; ".join(place_names(frozen, label.citations)), "dim")]]
    if (place := focus.place) and place.part:
        name = f"  {part_name(cell_view.field, place.part)} "
        lines = [[(name, "dim"), *in_context(frozen, place, width - len(name))]]
    else:
        said = size_words(cell_view.field, cell_view.shown.value) if cell_view.shown else ""
        lines = evidence_rows(frozen, focus.evidence, width, spare, said, extra)
    label = cell_view.cell.label
    notes = []
    if focus.draft is not None:
        notes.append("changed, not saved")
    elif label and focus.evidence != label.evidence:
        notes.append(f"{key_for('accept')} adds this as evidence")
    if len(focus.places) > 1:
        notes.append(f"place {focus.index + 1} of {len(focus.places)} ({key_for('next_place')} steps)")
    note = joined([(each, "warn" if focus.draft is not None else "dim")] for each in notes)
    return [*lines, [("  ", ""), *note]] if note else lines


def _doubts(
    focus: Focus, prediction: Prediction, session: Session, width: int, spare: int, extra: int
) -> list[Line]:
    place = focus.place
    assert place is not None
    if prediction.anchor.status == "approximate" and len(prediction.quotes) == 1:
        runs = differences(prediction.quotes[0].text, place.quote)
        # Brackets as well as styles, since a terminal may have no strike-through.
        marks = {"same": "{} ", "quote": "[-{}-] ", "text": "{{+{}+}} "}
        line = [
            (marks[kind].format(_abridged(kind, words)), _DIFFERENCE_STYLES[kind]) for kind, words in runs
        ]
        lines = wrap([("  ", ""), *line], width, 2, 2 + spare + extra)
    else:
        lines = context_rows(session.view.frozen, place, width, 1 + extra)
    keys: Line = [
        (f"  {key_for('take_anchor')} ", "key"),
        ("takes it", "dim"),
        (f" {key_for('remove_span')} ", "key"),
        ("rejects it", "dim"),
    ]
    if len(focus.places) > 1:
        keys += [(f" {key_for('next_place')} ", "key"), (f"{focus.index + 1} of {len(focus.places)}", "dim")]
    return [*lines, keys]


def _abridged(kind: str, words: str) -> str:
    parts = words.split()
    return " ".join([*parts[:2], "…", *parts[-2:]]) if kind == "same" and len(parts) > 5 else words


def _term_heading(session: Session, width: int, height: int) -> list[Line]:
    findings, field = session.findings(), session.focus.cell_view.field
    hits = findings.term_hits
    if height < 1:
        return []
    is_learned = findings.learned and findings.learned.examples
    searching = f"{key_for('search')} searches."
    if not hits and is_learned:
        return wrap(
            [(f"Nothing here reads like the gold of other documents. {searching}", "dim")], width, 2, height
        )
    if not hits and not field.search:
        return wrap(
            [(f"This field has no search terms in schema.toml. {searching}", "dim")], width, 2, height
        )
    if not hits:
        return wrap([(f"No search term is in the text: {', '.join(field.terms)}", "dim")], width, 2, height)
    count = counted(len(hits), "likely place" if is_learned else "search-term hit")
    if len(hits) >= 50:
        count += " or more"
    return [[(f"{key_for('next_hit')} ", "key"), (count, "dim")]]


def _hit_rows(session: Session, width: int, height: int, *, in_doubt: bool) -> list[list[Line]]:
    """Of each hit that is shown. In a narrow panel a few that can be read are worth more than many."""
    hits, most, each = session.findings().term_hits, 8, 1
    if width < NARROW and not in_doubt:
        most, each = 2, 2
    elif width < NARROW and height >= 2 * min(len(hits), 3):
        each = 2
    shown = hits[: max(0, min(height // each, most))]
    return [context_rows(session.view.frozen, hit, width, each, "term") for hit in shown]
