"""One of the field's declared choices."""

from collections.abc import Sequence
from typing import Any

from labeller.core.document import Span
from labeller.core.errors import LabellerError, Unreadable
from labeller.core.exact_json import dumps
from labeller.core.field_types.base import FieldType, Places
from labeller.core.field_types.known_words import YES_AND_NO, among, bare, hint, means_not_stated
from labeller.core.field_types.text import as_text, phrase_places
from labeller.core.scanning.scans import Scans
from labeller.core.scanning.written_numbers import differ_in_sign_or_point
from labeller.core.schema import Field, Value
from labeller.core.values.conventions import NO_CONVENTIONS, Conventions
from labeller.core.values.spelling import cite

_CATCH_ALLS = ("other", "others", "unknown", "none", "unclear", "sonstige", "sonstiges", "andere")


def _signed_alike(word: str, known: Sequence[str]) -> Sequence[str]:
    """Hyphens are ignored in a choice, but a minus is none."""
    return known if word in known else [each for each in known if not differ_in_sign_or_point(word, each)]


class ChoiceType(FieldType):
    name = "choice"
    has_choices = True
    is_categorical = True

    def checked(self, field: Field, place: str) -> Field:
        if not field.choices:
            raise LabellerError('is a choice without choices; add choices = ["…", "…"]')
        return field

    def read(self, field: Field, raw: Any, conventions: Conventions) -> str | None:
        if isinstance(raw, bool):
            spellings = [word for word, meaning in YES_AND_NO.items() if meaning is raw]
        else:
            spellings = [as_text(raw)]
        for word in spellings:
            if (choice := among(word, _signed_alike(word, field.choices))) is not None:
                return choice
            for choice, synonyms in field.synonyms.items():
                if bare(word) in map(bare, _signed_alike(word, synonyms)):
                    return choice
        if means_not_stated(spellings[0]):
            return None
        raise Unreadable(f"{cite(raw)} is not one of the choices; {hint(spellings[0], field.choices)}")

    def evidence_outlives_value(self, field: Field) -> bool:
        return False

    def places(self, scans: Scans, field: Field, value: Value) -> Places:
        # The word "other" in a contract never says that a choice is "other".
        literal = () if value.lower() in (*_CATCH_ALLS, field.abstain) else (value,)
        return phrase_places(scans, value, (*literal, *field.synonyms.get(value, ()))), []

    def values_inside(self, scans: Scans, field: Field, span: Span) -> list[Value]:
        selected = Scans(span.quote, NO_CONVENTIONS)
        return [choice for choice in field.choices if any(self.places(selected, field, choice))]

    def advice(self, field: Field) -> str:
        return f"Choose one of: {', '.join(field.choices)}."

    def typing_hint(self, field: Field) -> str:
        return "one of the choices"

    def json_words(self, field: Field) -> str:
        return "one of " + ", ".join(map(dumps, field.choices))

    def json_schema(self, field: Field) -> dict[str, Any]:
        return {"type": "string", "enum": list(field.choices)}
