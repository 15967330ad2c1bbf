"""A whole number."""

from collections.abc import Iterator
from decimal import Decimal

from labeller.core.errors import Unreadable
from labeller.core.field_types.numeric import NumericType
from labeller.core.scanning.mentions import Mention
from labeller.core.scanning.scans import Scans
from labeller.core.schema import Field, Value
from labeller.core.values.numerals import Number, digits_of


class IntegerType(NumericType):
    name = "integer"
    example = "12"
    is_whole = True

    def _from_decimal(self, number: Decimal, exponent: int) -> Number:
        if number != int(number):
            raise Unreadable(f"{digits_of(number)} is not a whole number")
        return int(number)

    def show(self, field: Field, value: Value) -> str:
        shown = super().show(field, value)
        return shown.replace(",", "") if -10_000 < value < 10_000 else shown  # It may be a year.

    def mentions(self, scans: Scans, field: Field, wanted: Number | None = None) -> Iterator[Mention]:
        for mention in super().mentions(scans, field, wanted):
            if mention.value == int(mention.value):
                yield mention._replace(value=int(mention.value))

    def typing_hint(self, field: Field) -> str:
        return "a whole number"
