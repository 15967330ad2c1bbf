"""The grammar of numbers, dates and lengths of time, for typing, importing and scanning text."""

from labeller.core.values.conventions import Conventions
from labeller.core.values.durations import duration_parts

__all__ = ["Conventions", "duration_parts"]
