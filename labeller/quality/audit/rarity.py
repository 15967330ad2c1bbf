"""The gold says not stated in a field that nearly every other document states."""

from collections.abc import Iterator

from labeller.quality.audit.cases import GoldCell
from labeller.quality.audit.findings import Reason
from labeller.quality.audit.survey import Survey

WEIGHT = 0.2
"""No witness speaks of this document. It finds the gaps that every run shares."""
NEARLY_ALL = 0.85
LEAST_OTHERS = 8


def rarity(cell: GoldCell, survey: Survey) -> Iterator[Reason]:
    if cell.label.value is not None:
        return
    share = survey.stated[cell.key]
    others = share.total - 1
    if others >= LEAST_OTHERS and share.hits >= NEARLY_ALL * others:
        words = (
            f"the gold is not stated here, and has a value in {share.hits:,} of {others:,} other documents"
        )
        yield Reason("rarity", WEIGHT, words)
