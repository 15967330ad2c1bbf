"""A strong run, or several together, differ from a stated gold value."""

from collections.abc import Iterator

from labeller.core.document import Span
from labeller.core.field_types import type_of
from labeller.core.field_types.base import Units
from labeller.core.schema import Field
from labeller.quality.audit.cases import Answer, AuditedDocument, GoldCell, has_rows, place_words
from labeller.quality.audit.findings import Reason
from labeller.quality.audit.other_values import other_values, where_stated
from labeller.quality.audit.survey import Survey
from labeller.quality.matching import why_not

NOT_IN_TEXT = 0.5
SAME_THING = 0.25
"""The same fact in other words or units is a question of style."""
FAILED_BY_ALL = 1.5
"""Runs that do well elsewhere seldom all fail one field: its labels may follow another rule."""
SILENCE = 0.5
"""Overlooking a value is the commonest way for a run to fail, and it offers nothing to check."""


def disagreement(cell: GoldCell, survey: Survey) -> Iterator[Reason]:
    if cell.gold is None:
        return
    key = cell.key
    support = max((survey.strength(a.run, key) for a in cell.answers if a.agrees), default=0.0)
    # A run that agrees with the gold is a witness for it, but may also be where the gold came from.
    doubt = 1 - support / 2
    for alternative in () if has_rows(cell.field) else other_values(cell, survey):
        best = alternative.best
        if len(alternative.answers) == 1 and not survey.is_strong(best.run, key):
            continue
        stated, spans = where_stated(cell, alternative)
        weight = alternative.strength * doubt * (NOT_IN_TEXT if stated is False else 1)
        words = f"{alternative.said('give')} {cell.shown(best.value)}{place_of(cell, stated, spans)}"
        if isinstance(best.value, dict) and isinstance(cell.gold, dict):
            words = f"{alternative.said('differ')} in {why_not(cell.field, cell.gold, best.value)}"
        if likeness := _likeness(cell, best):
            weight, words = weight * SAME_THING, f"{words}, {likeness}"
        elif survey.failed_by_all(key):
            weight, words = weight * FAILED_BY_ALL, f"{words}, in a field that every run fails"
        yield Reason("disagreement", weight, words, best.run, spans)
    yield from _same_figure_in_another_unit(cell, survey)
    silent = [a.run for a in cell.answers if a.value is None and not a.agrees and survey.is_strong(a.run)]
    if silent:
        run = max(silent, key=survey.overall)
        weight = SILENCE * doubt * survey.silences[run].near(0.5)
        yield Reason("disagreement", weight, f"{run} says that it is not stated", run)


def place_of(cell: GoldCell, stated: bool | None, spans: tuple[Span, ...]) -> str:
    return {True: f" ({place_words(cell, spans)})", None: "", False: " (not found in the text)"}[stated]


def _same_figure_in_another_unit(cell: GoldCell, survey: Survey) -> Iterator[Reason]:
    """Either the figure or its unit is wrong, so they share the weight."""
    unit, factors = cell.field.match.unit_field, cell.field.match.factors
    if not unit or not isinstance(ours := cell.case.values.get(unit), str) or ours not in factors:
        return
    for run, prediction, _, agrees, _ in cell.answers:
        theirs = cell.case.predictions.get(unit, {}).get(run)
        differs = (
            theirs
            and isinstance(theirs.value, str)
            and factors.get(theirs.value) not in (None, factors[ours])
        )
        if agrees and theirs and differs and survey.is_strong(run):
            words = f"{run} gives the same figure as {theirs.value}, and the gold as {ours}"
            yield Reason("disagreement", survey.strength(run, cell.key) / 2, words, run, prediction.evidence)


def _converted(case: AuditedDocument, amount: Field, run: str) -> Units | None:
    """The gold's unit and the run's, if they differ and the two amounts are the same across them."""
    if not (unit := amount.match.unit_field):
        return None
    theirs = {name: runs[run].value for name, runs in case.predictions.items() if run in runs}
    gold, value = case.values.get(amount.name), theirs.get(amount.name)
    units = case.values.get(unit), theirs.get(unit)
    return units if gold != value and why_not(amount, gold, value, units) is None else None


def _likeness(cell: GoldCell, answer: Answer) -> str | None:
    """How the run's value may be the gold's, put another way."""
    field, gold, value = cell.field, cell.gold, answer.value
    if units := _converted(cell.case, field, answer.run):
        return f"which is the same amount once {units[1]} is turned into {units[0]}"
    for amount in cell.case.fields.values() if type_of(field).has_choices else ():
        if amount.match.unit_field == field.name and _converted(cell.case, amount, answer.run):
            return f"with which its {amount.name} comes to the same as the gold's"
    return type_of(field).likeness(field, gold, value)
