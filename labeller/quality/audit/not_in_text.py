"""The text does not state the gold value."""

from collections.abc import Iterator

from labeller.core.checks import fields_of
from labeller.core.document import Span
from labeller.core.field_types import show_value, type_of
from labeller.core.part_names import part_name
from labeller.core.parts import enclosing
from labeller.core.plain_text import one_line
from labeller.quality.audit.cases import GoldCell, has_rows, place_words
from labeller.quality.audit.findings import Reason
from labeller.quality.audit.survey import Survey
from labeller.quality.patterns import day_month_swapped

WEIGHT = 1.0
"""The text is a witness that no run can outdo."""
WORKED_OUT = 0.25


def not_in_text(cell: GoldCell, survey: Survey) -> Iterator[Reason]:
    case, field = cell.case, cell.field
    if (case.id, field.name) not in survey.not_in_text:
        return
    if has_rows(field):
        yield from _in_a_list(cell, survey)
        return
    if spans := swapped_in_text(cell, survey):
        words = (
            f"the gold is not in the text, but with day and month swapped it is {place_words(cell, spans)}"
        )
        yield Reason("not_in_text", 2 * WEIGHT, words, None, spans)
        return
    if not survey.is_literal(cell.key):
        return
    what = cell.shown(cell.gold)
    if not type_of(field).is_scalar:
        what = cell.shown(case.finder.locate_parts(field, cell.wording).lacking)
    weight, words = WEIGHT * survey.literalness(cell.key), f"the gold's {what} was not found in the text"
    if _follows_from_others(cell, survey):
        weight, words = weight * WORKED_OUT, f"{words}, though it follows from fields that were"
    elif any(answer.agrees and survey.is_strong(answer.run, cell.key) for answer in cell.answers):
        weight /= 2
    yield Reason("not_in_text", weight, words)


def _in_a_list(cell: GoldCell, survey: Survey) -> Iterator[Reason]:
    lacking = survey.lacking[cell.case.id, cell.field.name]
    strong = [a for a in cell.answers if a.value is not None and survey.is_strong(a.run, cell.key)]
    touched = [{each.before_path for each in answer.differences} for answer in strong]
    for part in (part for part in lacking if survey.is_literal(cell.column(part.path))):
        weight = WEIGHT * survey.literalness(cell.column(part.path))
        if any(paths.isdisjoint(enclosing(part.path)) for paths in touched):
            weight /= 2
        what = one_line(show_value(part.field, part.value), 80)
        words = f"{part_name(cell.field, part.path)}: the gold's {what} was not found in the text"
        yield Reason("not_in_text", weight, words, parts=(part.path,))


def swapped_in_text(cell: GoldCell, survey: Survey) -> tuple[Span, ...]:
    """Where a date that the text lacks stands with its day and month swapped."""
    if not type_of(cell.field).is_date or (cell.case.id, cell.field.name) not in survey.not_in_text:
        return ()
    swapped = day_month_swapped(cell.gold)
    return tuple(cell.case.finder.locate(cell.field, swapped)[:1]) if swapped else ()


def _follows_from_others(cell: GoldCell, survey: Survey) -> bool:
    """Of start, length and end, any two give the third."""
    case, name = cell.case, cell.field.name
    for check in case.doc_type.checks:
        names = fields_of(case.doc_type, check)
        if check.kind == "term" and name in names and all(each.fields != names for each in case.broken):
            others = [other for other in names if other != name]
            if all(case.values.get(o) is not None and (case.id, o) not in survey.not_in_text for o in others):
                return True
    return False
