"""One reader of values, in English and German, for typing, importing and scanning text."""

from labeller.core.values.conventions import Conventions
from labeller.core.values.durations import duration_parts
from labeller.core.values.equality import same, value_key
from labeller.core.values.reading import read_value
from labeller.core.values.showing import editable, show_value

__all__ = ["Conventions", "duration_parts", "editable", "read_value", "same", "show_value", "value_key"]
