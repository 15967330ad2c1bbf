"""The gold is only part of the value that it was read from."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations

from msgspec.structs import replace

from labeller.core.document import Span
from labeller.core.errors import Ambiguous, Unreadable
from labeller.core.field_types import read_value, show_value, type_of, value_key
from labeller.core.field_types.mentioned import MentionedType
from labeller.core.part_names import part_name
from labeller.core.parts import enclosing
from labeller.core.plain_text import one_line
from labeller.core.schema import Field, Value
from labeller.core.values import Conventions
from labeller.core.values.spelling import lazy
from labeller.quality.audit.cases import GoldCell, stated_parts
from labeller.quality.audit.findings import Reason
from labeller.quality.audit.survey import Survey

WEIGHT = 2.0
"""The text speaks against the value, and shows how it came about."""
_AROUND = 40
_MOST_TOKENS = 16
_MOST_NUMBERS = 20

_token = lazy(r"[0-9]+(?:[.,'’][0-9]+)*|[^\W\d_]+|\S")


def misread(cell: GoldCell, survey: Survey) -> Iterator[Reason]:
    if cell.gold is None:
        return
    is_scalar = type_of(cell.field).is_scalar
    by_part: dict[str, list[Span]] = {}
    for span in cell.label.evidence:
        by_part.setdefault("" if is_scalar else span.part or "", []).append(span)
    for path, field, value in (
        [("", cell.field, cell.gold)] if is_scalar else stated_parts(cell.field, cell.gold)
    ):
        field_type = type_of(field)
        if not isinstance(field_type, MentionedType) or field_type.is_date:
            continue
        own = [span for outer in (("",) if is_scalar else enclosing(path)) for span in by_part.get(outer, ())]
        sources = [*_evidence_in_full(cell, field, value, own), *(_accepted_texts(cell) if is_scalar else ())]
        for source, text, spans in sources:
            if words := _how_misread(
                field, value, text, cell.case.finder.conventions if spans else cell.case.conventions
            ):
                place = "" if is_scalar else f"{part_name(cell.field, path)}: "
                shown = one_line(show_value(field, value), 80)
                words = f"{place}{shown} is only part of {source} “{one_line(text, 60)}”, which {words}"
                yield Reason("misread", WEIGHT, words, None, spans, () if is_scalar else (path,))
                break


_Source = tuple[str, str, tuple[Span, ...]]


def _evidence_in_full(cell: GoldCell, field: Field, value: Value, own: Sequence[Span]) -> Iterator[_Source]:
    """The numbers that the evidence touches, unless one of them is the value."""
    if not own or not cell.case.read_text:
        return
    finder = cell.case.finder
    text = finder.frozen.text
    # The words around the evidence are enough to clear most labels, which spares a scan of the text.
    widened = [replace(span, quote=text[max(0, span.start - _AROUND) : span.end + _AROUND]) for span in own]
    if cell.case.quoted(field, value, widened):
        return
    places = next(finder.places_by_part(field, value), [])
    if any(start < span.end and span.start < end for start, end in places for span in own):
        return
    for span in own:
        for start, end in finder.scans.mentions.whole_around(span.start, span.end)[:_MOST_NUMBERS]:
            yield "its evidence,", text[start:end], (finder.frozen.span(start, end),)


def _accepted_texts(cell: GoldCell) -> Iterator[_Source]:
    """A run's value was read when it was imported, and its own words were kept."""
    for answer in cell.answers:
        given = answer.prediction.given
        if answer.run in cell.label.runs and answer.value == cell.gold and isinstance(given, str):
            yield f"what {answer.run} wrote,", given, ()


def _how_misread(field: Field, value: Value, text: str, conventions: Conventions) -> str | None:
    """What the whole text comes to, if the value is not that but a piece of it."""
    wanted = value_key(field, value)
    try:
        whole = read_value(field, text, conventions)
    except Ambiguous:
        return None
    except Unreadable:
        words = "is not one exact value"
    else:
        if whole is None or value_key(field, whole) == wanted:
            return None
        words = f"reads as {show_value(field, whole)}"
    tokens = list(_token().finditer(text))[:_MOST_TOKENS]
    for first, last in combinations(range(len(tokens) + 1), 2):
        with suppress(Unreadable):
            piece = read_value(field, text[tokens[first].start() : tokens[last - 1].end()], conventions)
            if value_key(field, piece) == wanted:
                return words
    return None
