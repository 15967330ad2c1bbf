"""A prediction was accepted too fast to have been read."""

from collections.abc import Iterator

from labeller.core.field_types import show_value
from labeller.quality.audit.cases import GoldCell
from labeller.quality.audit.findings import Reason
from labeller.quality.audit.survey import Survey

REACTION = 300
"""Milliseconds to see that the screen has changed and to press a key."""
EACH_WORD = 100
"""Skimming, at over twice the pace of reading. The value is read in the field and again in the text."""
LONGEST = 1500
LEAST_WEIGHT = 0.25
"""Unread accepts flatter the run's measured strength."""


def haste(cell: GoldCell, survey: Survey) -> Iterator[Reason]:
    label = cell.label
    if label.how != "accepted" or label.spent is None or not label.by_person_here:
        return
    words = len(show_value(cell.field, label.value).split())
    if label.spent >= min(LONGEST, REACTION + 2 * words * EACH_WORD):
        return
    # An unread label is wrong as often as the run that it came from.
    sources = [survey.strength(a.run, cell.key) for a in cell.answers if a.agrees and a.run in label.runs]
    weight = max(LEAST_WEIGHT, 1 - max(sources, default=0.5))
    seconds = f"{label.spent / 1000:.2f} s"
    yield Reason("haste", weight, f"{label.annotator} accepted it in {seconds}, too fast to have read it")
