"""An amount of money."""

from decimal import Decimal

from labeller.core.field_types.number import NumberType
from labeller.core.schema import Field
from labeller.core.values.units import unit_of


class MoneyType(NumberType):
    name = "money"
    example = "2500.00"
    json_name = "number"
    is_money = True
    least_decimals = 2
    rounding = Decimal("0.005")  # A yearly rent seldom divides into whole cents.

    def unit(self, field: Field) -> str | None:
        return unit_of(field.unit, "")  # "rent_12_months" does not count months.

    def advice(self, field: Field) -> str:
        return super().advice(field) or "Give the amount as stated, without converting it."

    def typing_hint(self, field: Field) -> str:
        return "an amount, such as 2,500.00"
