"""What depends on a field's type."""

from labeller.core.values.equality import same, value_key
from labeller.core.values.reading import read_value
from labeller.core.values.showing import editable, show_value

__all__ = ["editable", "read_value", "same", "show_value", "value_key"]
