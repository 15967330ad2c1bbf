"""Runs differ from the gold in one part of a list, lack one of its items, or have another."""

from collections import defaultdict
from collections.abc import Iterator

from labeller.core.differences import Difference
from labeller.core.document import Span
from labeller.core.field_types import show_value, type_of
from labeller.core.finding import can_locate
from labeller.core.part_names import item_noun, part_name
from labeller.core.parts import enclosing
from labeller.core.plain_text import one_line
from labeller.core.schema import Value
from labeller.quality.audit import disagreement, gaps
from labeller.quality.audit.cases import Answer, GoldCell, has_rows
from labeller.quality.audit.findings import Reason
from labeller.quality.audit.other_values import OtherValue
from labeller.quality.audit.survey import Survey
from labeller.quality.matching import agree

_Group = tuple[Difference, list[Answer]]
"""As the strongest of the runs has it."""
MOST_WEIGHED = 100
"""Differences of one run in one list. Each is looked for in the text, and compared with other runs'."""


def list_differences(cell: GoldCell, survey: Survey) -> Iterator[Reason]:
    if not has_rows(cell.field):
        return
    answers = [answer for answer in cell.answers if answer.value is not None]
    answers.sort(key=lambda answer: -survey.strength(answer.run, cell.key))
    touched = {answer.run: {each.before_path for each in answer.differences} for answer in answers}
    for difference, alike in _groups(answers):
        alternative = OtherValue(alike, sum(survey.strength(a.run, cell.key) for a in alike))
        is_backed = len(alike) > 1 or survey.is_strong(alternative.best.run, cell.key)
        if difference.before is None:
            yield from _gap(cell, difference, alternative, is_backed)
        elif is_backed:
            around = set(enclosing(difference.before_path or ""))
            agreeing = (run for run, paths in touched.items() if paths.isdisjoint(around))
            support = max((survey.strength(run, cell.key) for run in agreeing), default=0.0)
            yield _disagreement(cell, difference, alternative, 1 - support / 2)


def _groups(answers: list[Answer]) -> Iterator[_Group]:
    at: dict[str | None, list[_Group]] = defaultdict(list)
    for answer in answers:
        for each in answer.differences[:MOST_WEIGHED]:
            for first, alike in at[each.before_path]:
                is_new = alike[-1] is not answer and (first.kind, first.field) == (each.kind, each.field)
                if is_new and agree(each.field, first.after, each.after):
                    alike.append(answer)
                    break
            else:
                at[each.before_path].append((each, [answer]))
    return (group for groups in at.values() for group in groups)


def _gap(cell: GoldCell, each: Difference, alternative: OtherValue, is_backed: bool) -> Iterator[Reason]:
    stated, spans = _where_stated(cell, each, alternative.best)
    if not (stated or is_backed):
        return
    factor, where = gaps.factor_and_place(cell, stated, spans)
    given = f"{alternative.said('give')} {_shown(each, each.after)}{where}"
    if each.before_path is None:
        words = f"one {item_noun(cell.field)} is not in the gold: {given}"
    else:
        words = f"{part_name(cell.field, each.before_path)}: the gold is not stated, but {given}"
    parts = (each.before_path,) if each.before_path else ()
    yield Reason("gap", factor * alternative.strength, words, alternative.best.run, spans, parts)


def _disagreement(cell: GoldCell, each: Difference, alternative: OtherValue, doubt: float) -> Reason:
    path, run, weight = each.before_path or "", alternative.best.run, alternative.strength * doubt
    name = part_name(cell.field, path)
    if each.kind == "reordered":
        words = f"{alternative.said('give')} {name or 'it'} in another order"
        return Reason("disagreement", weight * disagreement.SAME_THING, words, run)
    gold = f"{name}: the gold has {_shown(each, each.before)}"
    if each.after is None:
        words = f"{gold}, which {alternative.said('lack')}"
        return Reason("disagreement", weight * disagreement.SILENCE, words, run, (), (path,))
    stated, spans = _where_stated(cell, each, alternative.best)
    words = f"{gold}, but {alternative.said('give')} {_shown(each, each.after)}"
    words += disagreement.place_of(cell, stated, spans)
    weight *= disagreement.NOT_IN_TEXT if stated is False else 1
    if each.is_passage:
        likeness: str | None = "which overlaps it"
    else:
        likeness = type_of(each.field).likeness(each.field, each.before, each.after)
    if likeness:
        weight, words = weight * disagreement.SAME_THING, f"{words}, {likeness}"
    return Reason("disagreement", weight, words, run, spans, (path,))


def _where_stated(cell: GoldCell, each: Difference, answer: Answer) -> tuple[bool | None, tuple[Span, ...]]:
    """The run's own evidence for the part comes first, since a table's values often recur."""
    if not cell.case.read_text or not can_locate(each.field):
        return None, ()
    path = each.after_path
    own = [s for s in answer.prediction.evidence if s.part and f"{s.part}.".startswith(f"{path}.")]
    if cell.case.quoted(each.field, each.after, own):
        return True, tuple(own)
    found = cell.case.finder.locate_parts(each.field, each.after)
    return (False, ()) if found.lacking or not found.spans else (True, tuple(found.spans[: found.parts]))


def _shown(each: Difference, value: Value) -> str:
    shown = one_line(show_value(each.field, value), 80)
    return f"“{shown}”" if each.is_passage else shown
