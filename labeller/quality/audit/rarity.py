"""The gold stands alone in a field where nearly all other documents are alike."""

from collections.abc import Iterator

from labeller.core.field_types import type_of
from labeller.quality.audit.cases import GoldCell
from labeller.quality.audit.findings import Reason
from labeller.quality.audit.survey import Survey

WEIGHT = 0.2
"""No witness speaks of this document. It finds the errors that the runs share."""
NEARLY_ALL = 0.85
LEAST_OTHERS = 5


def rarity(cell: GoldCell, survey: Survey) -> Iterator[Reason]:
    if cell.label.value is None:
        share = survey.stated[cell.key]
        alike, others, words = share.hits, share.total - 1, "the gold is not stated here, and has a value"
    elif type_of(cell.field).has_choices and (chosen := survey.chosen[cell.key])[cell.gold] == 1:
        [(usual, alike)], others = chosen.most_common(1), chosen.total() - 1
        words = f"the gold is {cell.shown(cell.gold)} only here, and {cell.shown(usual)}"
    else:
        return
    if others >= LEAST_OTHERS and alike >= NEARLY_ALL * others:
        yield Reason("rarity", WEIGHT, f"{words} in {alike:,} of {others:,} other documents")
