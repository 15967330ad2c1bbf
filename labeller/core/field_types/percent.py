"""A number of per cent: 10 % is 10."""

from labeller.core.field_types.numeric import NumericType
from labeller.core.schema import Field, Value


class PercentType(NumericType):
    name = "percent"
    example = "7.5 %"
    json_name = "number of per cent"

    def unit(self, field: Field) -> str | None:
        return "percent"

    def show(self, field: Field, value: Value) -> str:
        return f"{super().show(field, value)} %"

    def advice(self, field: Field) -> str:
        return super().advice(field) or "Give the number of per cent: 10 % is 10."
