"""Yes or no."""

from collections.abc import Hashable
from typing import Any

from labeller.core.errors import Unreadable
from labeller.core.field_types.base import FieldType, Units
from labeller.core.field_types.text import as_text
from labeller.core.languages import Language
from labeller.core.schema import Field, Value
from labeller.core.values.conventions import Conventions
from labeller.core.values.spelling import cite
from labeller.core.values.whole_values import read_in


class BooleanType(FieldType):
    name = "boolean"
    holds = (bool,)
    is_categorical = True
    read_from_selection = False

    def read(self, field: Field, raw: Any, conventions: Conventions) -> bool:
        if isinstance(raw, bool):
            return raw
        text = as_text(raw) if isinstance(raw, int) else str(raw).lower().removesuffix(".")
        if text in ("0", "1"):
            return text == "1"

        def answer(words: Language) -> bool:
            if text not in words.yes_and_no:
                raise Unreadable(f"{cite(raw)} is neither yes nor no")
            return words.yes_and_no[text]

        return read_in(conventions.languages, raw, answer)

    def show(self, field: Field, value: Value) -> str:
        return "yes" if value else "no"

    def options(self, field: Field) -> tuple[Value, ...]:
        return (True, False)

    def key(self, field: Field, value: Value) -> Hashable:
        return ("boolean", value)  # Python holds True equal to 1.

    def mismatch(self, field: Field, gold: Value, given: Value, units: Units, mutual: bool) -> str | None:
        return "the opposite answer"

    def advice(self, field: Field) -> str:
        return "Answer no only where the document says so. Silence is not stated."

    def typing_hint(self, field: Field) -> str:
        return "yes or no"

    def json_words(self, field: Field) -> str:
        return "true or false"

    def json_schema(self, field: Field) -> dict[str, Any]:
        return {"type": "boolean"}
