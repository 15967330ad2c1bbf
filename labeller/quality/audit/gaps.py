"""The gold says not stated, and a run's value is in the text."""

from collections.abc import Iterator

from labeller.core.document import Span
from labeller.quality.audit.cases import GoldCell, has_rows, place_words
from labeller.quality.audit.findings import Reason
from labeller.quality.audit.other_values import other_values, where_stated
from labeller.quality.audit.survey import Survey

IN_TEXT = 2.0
"""Two witnesses: the run and the text."""
UNCHECKED = 1.5
"""A labeller overlooks a value more often than misreading one, so a gap outranks a disagreement."""
NOT_IN_TEXT = 0.5
"""It was worked out or made up."""


def factor_and_place(cell: GoldCell, stated: bool | None, spans: tuple[Span, ...]) -> tuple[float, str]:
    return {
        True: (IN_TEXT, f", which is {place_words(cell, spans)}"),
        None: (UNCHECKED, ""),
        False: (NOT_IN_TEXT, ", which was not found in the text"),
    }[stated]


def gaps(cell: GoldCell, survey: Survey) -> Iterator[Reason]:
    if cell.gold is not None or has_rows(cell.field):
        return
    for alternative in other_values(cell, survey):
        run = alternative.best.run
        stated, spans = where_stated(cell, alternative)
        if not (stated or len(alternative.answers) > 1 or survey.is_strong(run, cell.key)):
            continue
        factor, where = factor_and_place(cell, stated, spans)
        words = (
            f"the gold is {cell.shown(cell.label.value)}, "
            f"but {alternative.said('give')} {cell.shown(alternative.best.value)}{where}"
        )
        yield Reason("gap", factor * alternative.strength, words, run, spans)
