"""The other values of a cell: runs that differ from the gold, grouped by what they say."""

from typing import NamedTuple

from labeller.core.document import Span
from labeller.core.finding import can_locate
from labeller.core.plain_text import listed
from labeller.quality.audit.cases import Answer, GoldCell
from labeller.quality.audit.survey import Survey
from labeller.quality.matching import agree


class OtherValue(NamedTuple):
    answers: list[Answer]
    """Strongest first."""
    strength: float
    """The sum over the runs."""

    @property
    def best(self) -> Answer:
        return self.answers[0]

    def said(self, verb: str) -> str:
        """Such as "a and b give"."""
        *others, last = [answer.run for answer in self.answers]
        return f"{listed(others)} and {last} {verb}" if others else f"{last} {verb}s"


def other_values(cell: GoldCell, survey: Survey) -> list[OtherValue]:
    """Of stated values. Matching is not transitive, so each run is compared with a group's strongest."""
    differing = [answer for answer in cell.answers if not answer.agrees and answer.value is not None]
    groups: list[list[Answer]] = []
    for answer in sorted(differing, key=lambda answer: -survey.strength(answer.run, cell.key)):
        alike = next((group for group in groups if agree(cell.field, group[0].value, answer.value)), None)
        if alike:
            alike.append(answer)
        else:
            groups.append([answer])
    return [OtherValue(group, sum(survey.strength(a.run, cell.key) for a in group)) for group in groups]


def where_stated(cell: GoldCell, alternative: OtherValue) -> tuple[bool | None, tuple[Span, ...]]:
    """Whether the text states it, or None where that cannot be told, and the place to look at."""
    case, field, (_, prediction, value, *_) = cell.case, cell.field, alternative.best
    spans = prediction.evidence
    if not case.read_text:
        return None, ()
    if not can_locate(field):
        # A choice has no spelling of its own: only a quote speaks for it.
        return (True if spans and prediction.quotes else None), spans
    if not prediction.quotes:
        return bool(spans), spans
    if case.quoted(field, value, spans):
        return True, spans
    found = case.finder.locate_parts(field, value)
    return (False, spans) if found.lacking or not found.spans else (True, tuple(found.spans[: found.parts]))
