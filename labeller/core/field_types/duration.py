"""A length of time: "2 years", "1 year 6 months" or "30 days"."""

from collections.abc import Hashable, Iterator
from typing import Any

from labeller.core.field_types.base import Period, Places, Units
from labeller.core.field_types.mentioned import MentionedType
from labeller.core.scanning.mentions import Mention
from labeller.core.scanning.scans import Scans
from labeller.core.schema import Field, Value
from labeller.core.values.conventions import Conventions
from labeller.core.values.durations import duration_parts, read_duration
from labeller.core.values.units import unit_of


class DurationType(MentionedType):
    name = "duration"
    carries_unit = True

    def read(self, field: Field, raw: Any, conventions: Conventions) -> str:
        return read_duration(raw, unit_of(field.unit, field.name), conventions)

    def key(self, field: Field, value: Value) -> Hashable:
        try:
            return ("duration", *duration_parts(value), "business" in value)
        except ValueError:  # The label was made when the field was text.
            return super().key(field, value)

    def mismatch(self, field: Field, gold: Value, given: Value, units: Units, mutual: bool) -> str | None:
        return None if self.key(field, gold) == self.key(field, given) else "another length of time"

    def match_words(self, field: Field) -> str:
        return "the same length of time"

    def period(self, field: Field, value: Value) -> Period | None:
        return Period(*duration_parts(value), "business" in value)

    def mentions(self, scans: Scans, field: Field) -> Iterator[Mention]:
        return scans.mentions.durations()

    def places(self, scans: Scans, field: Field, value: Value) -> Places:
        key = self.key(field, value)
        return [found[:2] for found in scans.mentions.durations() if self.key(field, found.value) == key], []

    def advice(self, field: Field) -> str:
        return "Give the length of time with its unit."

    def typing_hint(self, field: Field) -> str:
        return "a duration, such as 6 months"

    def json_words(self, field: Field) -> str:
        words = 'duration such as "1 year 6 months"'
        return f"{words}, in {field.unit}" if field.unit else words
