"""The label's own evidence does not support its value."""

from collections.abc import Iterator, Sequence

from labeller.core.anchors import resolve
from labeller.core.document import FrozenText, Span
from labeller.core.field_types import show_value, type_of
from labeller.core.finding import Finder, can_locate
from labeller.core.part_names import part_name
from labeller.core.parts import enclosing
from labeller.core.plain_text import listed, one_line
from labeller.quality.audit.cases import GoldCell, clause_words, has_rows, place_words, stated_parts
from labeller.quality.audit.findings import Reason
from labeller.quality.audit.survey import Survey

WEIGHT = 0.75
"""The value or the evidence is wrong, and either needs mending."""
ALREADY_COUNTED = 0.25
"""A value that is nowhere in the text cannot be in its evidence either."""
OFF_TOPIC = 0.25


def evidence(cell: GoldCell, survey: Survey) -> Iterator[Reason]:
    case, field, label = cell.case, cell.field, cell.label
    if cell.gold is None or not case.read_text:
        return
    for quote in label.quotes:
        if resolve(case.finder, field, None, [quote]).status in ("missing", "approximate"):
            yield Reason("evidence", WEIGHT, f"its quote “{one_line(quote.text, 60)}” is not in the text")
            break
    if type_of(field).has_choices:
        yield from _for_a_choice(cell)
    if not can_locate(field) or not (label.evidence or label.citations):
        return
    if case.quoted(field, cell.wording, label.evidence):
        return
    if has_rows(field) and label.evidence:
        yield from _for_a_list(cell)
        return
    cited = [(c.start, c.end) for c in case.finder.frozen.clauses if c.path in label.citations]
    stretches = [(span.start, span.end) for span in label.evidence] or cited
    if not stretches or _stated_within(cell, stretches):
        return
    backing = (
        _quoted(label.evidence)
        if label.evidence
        else listed([clause_words(cell, path) for path in label.citations])
    )
    words = f"its evidence, {backing}, does not state {cell.shown(cell.gold)}"
    if (case.id, field.name) not in survey.not_in_text:
        spans = tuple(case.finder.locate(field, cell.gold)[:1])
        yield Reason("evidence", WEIGHT, f"{words}, which is {place_words(cell, spans)}", None, spans)
    elif survey.is_literal(cell.key) and label.evidence:
        yield Reason("evidence", ALREADY_COUNTED, words)


def _quoted(spans: Sequence[Span]) -> str:
    return f"“{one_line(' … '.join(span.quote for span in spans), 60)}”"


def _stated_within(cell: GoldCell, stretches: Sequence[tuple[int, int]]) -> bool:
    """In the whole text, since a selection may leave out the unit or the words that make it readable."""
    return all(
        any(start < high and low < end for start, end in places for low, high in stretches)
        for places in cell.case.finder.places_by_part(cell.field, cell.wording)
    )


def _for_a_list(cell: GoldCell) -> Iterator[Reason]:
    """Each part against its own evidence, its item's and the whole's. A part may have none."""
    by_part: dict[str, list[Span]] = {}
    for span in cell.label.evidence:
        by_part.setdefault(span.part or "", []).append(span)
    finder = cell.case.finder
    for path, field, value in stated_parts(cell.field, cell.wording):
        own = [span for outer in (*enclosing(path), "") for span in by_part.get(outer, ())]
        if not own or not can_locate(field) or any(span.quote == value for span in own):
            continue
        # With no place at all, the part is reported as not in the text.
        places = next(finder.places_by_part(field, value), [])
        if places and not any(start < s.end and s.start < end for start, end in places for s in own):
            spans = (finder.frozen.span(*places[0]),)
            words = (
                f"{part_name(cell.field, path)}: its evidence, {_quoted(own)}, does not state "
                f"{one_line(show_value(field, value), 80)}, which is {place_words(cell, spans)}"
            )
            yield Reason("evidence", WEIGHT, words, None, spans, (path,))


def _for_a_choice(cell: GoldCell) -> Iterator[Reason]:
    """Evidence may support a choice in any words, so it takes a rival's name, or a better place."""
    spans = cell.label.evidence
    if not spans:
        return
    quotes = Finder(FrozenText("\n".join(span.quote for span in spans), ()))
    if quotes.locate(cell.field, cell.gold):
        return
    if rivals := [choice for choice in cell.field.choices if quotes.locate(cell.field, choice)]:
        words = (
            f"its evidence, {_quoted(spans)}, speaks of {listed(rivals)} and not of {cell.shown(cell.gold)}"
        )
        yield Reason("evidence", WEIGHT, words)
    elif not quotes.term_hits(cell.field) and (better := cell.case.finder.locate(cell.field, cell.gold)[:1]):
        words = (
            f"its evidence, {_quoted(spans)}, speaks neither of the field nor of {cell.shown(cell.gold)}, "
            f"which is {place_words(cell, better)}"
        )
        yield Reason("evidence", OFF_TOPIC, words, None, tuple(better))
