"""The gold breaks a check that the schema declares."""

from collections.abc import Iterator

from labeller.quality.audit.cases import GoldCell
from labeller.quality.audit.findings import Reason
from labeller.quality.audit.survey import Survey

WEIGHT = 1.0
"""One of the cells is wrong, and they share the blame."""


def cross_checks(cell: GoldCell, survey: Survey) -> Iterator[Reason]:
    for broken in cell.case.broken:
        if cell.cell_name in broken.fields:
            share = 1 / len(broken.fields)
            if broken.kind == "requires":
                # A value is overlooked more often than it is made up.
                share = 0.25 if cell.cell_name == broken.fields[0] else 0.75
            yield Reason("check", WEIGHT * share, broken.words)
