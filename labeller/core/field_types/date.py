"""A day, a month or a year: "2024-03-01", "2024-03" or "2024"."""

from collections.abc import Iterator
from typing import Any

from labeller.core.field_types.base import Places, Units
from labeller.core.field_types.integer import IntegerType
from labeller.core.field_types.mentioned import MentionedType
from labeller.core.scanning.mentions import Mention
from labeller.core.scanning.scans import Scans
from labeller.core.schema import Field, Value
from labeller.core.values.conventions import Conventions
from labeller.core.values.dates import read_date

PARTIAL_DATE = "^[0-9]{4}(-[0-9]{2})?$"
_YEAR = Field(type="integer")


class DateType(MentionedType):
    name = "date"
    is_date = True

    def read(self, field: Field, raw: Any, conventions: Conventions) -> str:
        return read_date(raw, conventions.day_first, conventions.year_first, conventions.languages)

    def _conventions_of(self, text: str) -> Conventions:
        return Conventions.of_date(text)

    def mismatch(self, field: Field, gold: Value, given: Value, units: Units, mutual: bool) -> str | None:
        if gold.startswith(given):
            return "the date is less precise than the gold"
        if given.startswith(gold):
            return "the date is more precise than the gold"
        return "another date"

    def match_words(self, field: Field) -> str:
        return "the same date"

    def likeness(self, field: Field, gold: Value, given: Value) -> str | None:
        return "which is only less precise" if gold.startswith(given) else None

    def mentions(self, scans: Scans, field: Field) -> Iterator[Mention]:
        return scans.mentions.dates()

    def places(self, scans: Scans, field: Field, value: Value) -> Places:
        within = scans.mentions.dates_within.get(value, [])
        sure = [found[:2] for found in within if found.value == value]
        doubtful = list(dict.fromkeys(found[:2] for found in within if found.value != value))
        if len(value) == 4 and value.isdecimal():
            sure = IntegerType().places(scans, _YEAR, int(value))[0]
        return sure, doubtful

    def advice(self, field: Field) -> str:
        return "Give the date only as precisely as the document does."

    def typing_hint(self, field: Field) -> str:
        return "a date, such as 2024-03-01 or 1 March 2024"

    def json_words(self, field: Field) -> str:
        return "date as YYYY-MM-DD, YYYY-MM or YYYY"

    def json_schema(self, field: Field) -> dict[str, Any]:
        """A model that had to give a whole date would make up the day."""
        return {"anyOf": [{"type": "string", "format": "date"}, {"type": "string", "pattern": PARTIAL_DATE}]}
