"""The gold says not stated, and a passage reads like those that state the field in other documents."""

from collections.abc import Iterator

from labeller.core.field_types import show_value, type_of
from labeller.core.field_types.base import candidate_field
from labeller.core.plain_text import one_line
from labeller.quality.audit.cases import GoldCell, place_words
from labeller.quality.audit.findings import Reason
from labeller.quality.audit.survey import Survey

WEIGHT = 0.6
"""One witness, the text, so it ranks below a gap that a run fills."""


def overlooked(cell: GoldCell, survey: Survey) -> Iterator[Reason]:
    case, field = cell.case, cell.field
    if cell.gold is not None or not (case.read_text and case.learned):
        return
    if any(answer.value is not None for answer in cell.answers):
        return
    learned = case.learned(field.name)
    if learned.can_doubt and (found := case.finder.ranking(field, learned).overlooked()):
        is_option = type_of(field).options(field)
        shown = found.span.quote if is_option else show_value(candidate_field(field), found.value)
        words = (
            f"the gold is {cell.shown(cell.label.value)}, but “{one_line(shown, 80)}”, which is "
            f"{place_words(cell, [found.span])}, stands in words like those of the gold in other documents"
        )
        yield Reason("overlooked", WEIGHT, words, None, (found.span,))
