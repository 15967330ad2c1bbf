"""What a field's name says about it."""

from itertools import pairwise

from labeller.formats.keys import words

_UNITS = {
    "months": "months", "monate": "months", "days": "days", "tage": "days", "years": "years",
    "jahre": "years", "weeks": "weeks", "wochen": "weeks", "hours": "hours", "stunden": "hours",
    "sqft": "sqft", "sf": "sqft", "rsf": "sqft", "sqm": "sqm", "m2": "sqm", "qm": "sqm",
}  # fmt: skip


def unit_of(name: str) -> str | None:
    """`working_hours_per_week` counts hours."""
    parts = words(name)
    joined = [first + second for first, second in pairwise(parts) if first == "sq"]
    return next((_UNITS[word] for word in (*parts, *joined) if word in _UNITS), None)
