"""A number that may have a fraction."""

from decimal import Decimal

from labeller.core.field_types.numeric import NumericType
from labeller.core.schema import Field, Value

_ROUNDING = Decimal("0.01")


class NumberType(NumericType):
    name = "number"
    example = "1250.5"

    def likeness(self, field: Field, gold: Value, given: Value) -> str | None:
        return "which is within 1% of the gold" if abs(given - gold) <= _ROUNDING * abs(gold) else None
