"""Cells, evidence and rules as styled lines."""

import re
from collections.abc import Sequence
from functools import lru_cache

from labeller.core.document import IN_DOCUMENT, FrozenText, Span
from labeller.core.events import Event
from labeller.core.families import FamilyText
from labeller.core.field_types import show_value, type_of
from labeller.core.gold import Cell
from labeller.core.guidelines import Rule
from labeller.core.place_names import place_name
from labeller.core.plain_text import one_line
from labeller.core.predictions import Prediction
from labeller.core.schema import Field, Value
from labeller.tui.lines import Line, wrap
from labeller.words.cell_rows import size_words
from labeller.words.cells import cell_words

SYMBOLS = {
    "unlabelled": ("·", "dim", "unlabelled: the value beside it is only a prediction"),
    "accepted": ("✓", "good", "gold, accepted or confirmed"),
    "corrected": ("✎", "good", "gold, corrected or entered"),
    "not stated": ("∅", "good", "gold: the document does not state it"),
    "imported": ("↓", "accent", "gold from an import or a model, which nobody has confirmed here"),
    "flagged": ("⚑", "warn", "flagged for another look"),
    "disputed": ("≠", "bad", "disputed: decided differently by two who had not seen each other"),
    "stale": ("↻", "warn", "stale: the field or the text has changed since it was labelled"),
}
_ANCHORS = {
    "exact": ("=", "good"), "folded": ("=", "good"), "located": ("◎", "accent"), "ambiguous": ("?", "warn"),
    "approximate": ("≈", "warn"), "missing": ("✗", "bad"), "invalid": ("✗", "bad"), "failed": ("✗", "bad"),
}  # fmt: skip
NARROW = 46
"""In a panel with fewer columns, one row holds too little of a value, or of the words around a quote."""
_BRIEF_ITEMS = 6
_LEAST_LEAD = 8
_LONGEST_PLACE = 20


def cell_symbol(cell: Cell) -> tuple[str, str]:
    label, name = cell.label, str(cell.state)
    if label:
        how = "accepted" if (label.first_how or label.how) in ("accepted", "confirmed") else "corrected"
        name = "imported" if not cell.reviewed else "not stated" if label.value is None else how
    return SYMBOLS[name][:2]


def brief_value(field: Field, value: Value) -> str:
    """For a line that may be cut: a list says first how long it is, and its rows go without their keys."""
    if not (type_of(field).has_items and isinstance(value, list) and value):
        return show_value(field, value)
    item = type_of(field).item(field)
    if type_of(item).has_keys:
        start = "; ".join(row_words(item, row) for row in value[:_BRIEF_ITEMS])
    else:
        start = show_value(field, value[:_BRIEF_ITEMS])
    if len(value) > _BRIEF_ITEMS:
        start += "…"
    return f"{size_words(field, value)}: {start}" if len(value) > 1 else start


def row_words(field: Field, value: Value) -> str:
    """A row's values without their keys, where room is short. Any other value as it always shows."""
    if not isinstance(value, dict):
        return show_value(field, value)
    return " · ".join(show_value(part.field, part.value) for part in type_of(field).parts(field, value))


def held_words(field: Field, cell: Cell) -> str:
    """What a cell that is not gold holds. Disputed lists would look alike, so only their sizes are given."""
    if cell.state == "disputed" and type_of(field).has_items and not cell.flags:
        return " / ".join(size_words(field, label.value) for label in cell.labels)
    return cell_words(field, cell)


def anchor_mark(prediction: Prediction, *, short: bool = False) -> Line:
    status = prediction.anchor.status if prediction.usable else prediction.status
    if status not in _ANCHORS:
        return []
    symbol, style = _ANCHORS[status]
    words = "struck out" if prediction.usable and prediction.anchor.struck else status
    return [(symbol if short else f"{symbol} {words}", style)]


def confidence_mark(prediction: Prediction) -> Line:
    given = prediction.confidence
    if given is None:
        return []
    words = given if isinstance(given, str) else f"{given:.2f}"
    return [(f"{words}!" if prediction.unsure else words, "warn" if prediction.unsure else "dim")]


def shortened(name: str, width: int) -> str:
    """Files in one folder often share their start, so the end of a name is what is kept."""
    width = max(width, 6)
    return name if len(name) <= width else f"{name[: width // 4]}…{name[width // 4 + 1 - width :]}"


def clause_words(frozen: FrozenText | None, span: Span) -> str:
    """Another text of the family has a short name, since a file's would crowd out the quote."""
    if isinstance(frozen, FamilyText) and (member := frozen.member_at(span.start)).doc != frozen.own:
        path = (span.clause or "").rpartition(IN_DOCUMENT)[2]
        return f"{member.short_name} {signed(place_name(member.frozen, path))}".strip()
    return signed(place_name(frozen, span.clause))


def signed(place: str) -> str:
    """A bare number would read as a part of the words beside it."""
    return f"§{place}" if place[:1].isdigit() else place


def _fitted_place(place: str, width: int) -> str:
    """Where the words around the quote need the room, "Exhibit A, 1.1" is "A, 1.1"."""
    room = min(_LONGEST_PLACE, max(10, width // 3))
    return one_line(re.sub(r"^(?!base |amdt )\S+ (?=\S+, )", "", place) if len(place) > room else place, room)


def in_context(frozen: FrozenText | None, span: Span, width: int, style: str = "", said: str = "") -> Line:
    """The clause, and the quote amid the words around it. One that only repeats `said` gives way to them."""
    clause, quote = _fitted_place(clause_words(frozen, span), width), one_line(span.quote[: 4 * width])
    if frozen and quote.lower() == said[: 4 * width].lower() and len(quote) > (width - len(clause)) // 3:
        quote, style = "‹it›", "badge"
    lead = max(0, (width - len(clause) - len(quote) - 2) * 3 // 5)
    if frozen and style == "badge" and lead < _LEAST_LEAD:
        # ‹it› says nothing without the words before it, so the clause gives way to them.
        words = re.sub(r"\s+", " ", frozen.text[max(0, span.start - 3 * width) : span.start])
        if width - len(quote) < _LEAST_LEAD or not words.strip():
            return [(clause, "accent")]
        words = re.sub(r"^\S{0,3} ", "", words[len(quote) + 1 - width :], count=1)
        return [("…" + words, "dim"), (quote, style)]
    if frozen is None or lead < 4:
        return [(clause + " ", "accent"), (quote, style)]
    before = re.sub(r"\s+", " ", frozen.text[max(0, span.start - 3 * lead) : span.start])
    after = re.sub(r"\s+", " ", frozen.text[span.end : span.end + 2 * width])
    before = (
        before.lstrip() if len(before) <= lead else "…" + re.sub(r"^\S{0,5} ", "", before[-lead:], count=1)
    )
    return [(clause + " ", "accent"), (before, "dim"), (quote, style), (after, "dim")]


def context_rows(
    frozen: FrozenText | None, span: Span, width: int, rows: int, style: str = "", said: str = ""
) -> list[Line]:
    """`in_context`, indented, on at most that many rows."""
    if rows == 1:
        return [[("  ", ""), *in_context(frozen, span, width - 2, style, said)]]
    # Wrapping leaves the ends of rows empty, and the quote must not be pushed off the last.
    line = in_context(frozen, span, rows * (width - 7), style or "strong", said)
    return wrap([("  ", ""), *line], width, 2, rows)


def evidence_rows(
    frozen: FrozenText | None, spans: Sequence[Span], width: int, most: int, said: str = "", extra: int = 0
) -> list[Line]:
    """`extra` rows are for more of a quote, or of the words around it."""
    if not spans:
        return [[("  no evidence", "dim")]]
    if len(spans) == 1 and len(spans[0].quote) > width - 12 and one_line(spans[0].quote) != said:
        quote: Line = [
            ("  " + clause_words(frozen, spans[0]) + " ", "accent"),
            (one_line(spans[0].quote[:2000]), ""),
        ]
        return wrap(quote, width, 2, most + extra)
    each = 1 + extra // len(spans) if len(spans) <= most else 1
    rows = [row for span in spans[:most] for row in context_rows(frozen, span, width, each, said=said)]
    if len(spans) > most:
        places = dict.fromkeys(clause_words(frozen, span) for span in spans)
        rows[-1] = [(f"  {len(spans)} spans: ", "dim"), (" · ".join(places), "accent")]
    return rows


def rule_heading(rule: Rule, style: str = "") -> Line:
    title = rule.title if rule.title != rule.id else ""
    return [(rule.id + " ", "accent"), (title or one_line(rule.text, 200), style)]


@lru_cache(maxsize=128)
def rules_rows(rules: tuple[Rule, ...], width: int, height: int) -> list[Line]:
    """The first rule in full as far as there is room, then the others."""
    rows: list[Line] = []
    for index, rule in enumerate(rules):
        if len(rows) >= height:
            break
        title = f"{rule.title.rstrip('.')}. " if rule.title not in ("", rule.id) else ""
        line: Line = [
            (rule.id + " ", "accent"),
            (title, "strong"),
            (" ".join(rule.text.split()), "dim" if index else ""),
        ]
        later = len(rules) - index - 1
        room = height - len(rows)
        rows += wrap(line, width, most=max(1, room - later) if index else room)
    return rows


def precedent_line(field: Field, label: Event) -> Line:
    quote = f" “{one_line(label.evidence[0].quote, 80)}”" if label.evidence else ""
    return [
        ("↳ ", "accent"),
        (show_value(field, label.value), "strong"),
        (f" {shortened(label.doc, 24)} {field.name}{quote}", "dim"),
        (f" {label.reason}" if label.reason else "", ""),
    ]
