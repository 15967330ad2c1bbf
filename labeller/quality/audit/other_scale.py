"""The gold follows a run in a field where other labels are on another scale, and the text gives both."""

from collections.abc import Iterator
from decimal import Decimal

from labeller.quality.audit.cases import GoldCell, place_words
from labeller.quality.audit.findings import Reason
from labeller.quality.audit.survey import Survey

WEIGHT = 0.5
"""The labels follow two conventions, and either may be the one to give up."""


def other_scale(cell: GoldCell, survey: Survey) -> Iterator[Reason]:
    if not (cell.gold and cell.case.read_text and cell.key in survey.ratios):
        return
    for run, _, _, agrees, _ in cell.answers:
        if agrees and (usual := survey.usual_ratio(run, cell.key)):
            ratio, times = usual
            # A twelfth has lost digits, which its inverse gets back.
            factor = 1 / ratio if abs(ratio) > 1 else float(f"{1 / ratio:.3g}")
            value = Decimal(f"{float(cell.gold) * factor:.2f}")
            if spans := tuple(cell.case.finder.locate(cell.field, value)[:1]):
                words = (
                    f"{run} gives the same, but {ratio:,g} times the gold in {times:,} other documents; "
                    f"on their scale it is {cell.shown(value)}, which is {place_words(cell, spans)}"
                )
                yield Reason("other_scale", WEIGHT, words, None, spans)
                return
