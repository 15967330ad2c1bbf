"""A catalogue of red flags.

A value maps an item to its severity, or to False for "not expected". An item that is left out is unlabelled.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from msgspec.structs import replace

from labeller.core.errors import LabellerError, Unreadable
from labeller.core.field_types.base import Part
from labeller.core.field_types.containers import as_container, as_items
from labeller.core.field_types.known_words import YES_AND_NO, among, hint
from labeller.core.field_types.objects import ObjectType
from labeller.core.schema import Field, Value
from labeller.core.values.conventions import Conventions
from labeller.core.values.spelling import cite


class ChecklistType(ObjectType):
    name = "checklist"
    editor = "checklist"
    has_keys = False
    scored_by_item = True

    def checked(self, field: Field, place: str) -> Field:
        if not field.items or not set(field.items.values()) <= set(_severities(field)):
            raise LabellerError('needs items = { RULE = "red" }, each with one of its severities')
        return replace(field, severities=_severities(field))

    def read(self, field: Field, raw: Any, conventions: Conventions) -> dict[str, Value]:
        raw = as_container(raw)
        marks = raw.items() if isinstance(raw, dict) else [(item, True) for item in as_items(raw)]
        value: dict[str, Value] = {}
        for written, mark in marks:
            item = among(str(written).strip(), field.items)
            if item is None:
                raise Unreadable(
                    f"the checklist has no item {cite(written)}; {hint(str(written), field.items)}"
                )
            if mark is not None:
                value[item] = _read_mark(field, item, mark)
        return value

    def _show_key(self, field: Field, name: str, part: Value) -> str:
        return "not expected" if part is False else super()._show_key(field, name, part)

    def members(self, field: Field, value: Value) -> Iterator[Part]:
        severities = _severities(field)
        for item, mark in value.items():
            yield Part(item, Field(name=item, type="choice", choices=severities), mark)

    def as_predicted(self, field: Field, gold: Value, given: Value) -> tuple[Value, Value]:
        """A system that raises no flag has answered every item."""
        return dict.fromkeys(field.items, False) if gold is None else gold, given or {}

    def _key_mismatch(self, field: Field, name: str, gold: Value, given: Value, mutual: bool) -> str | None:
        expected, raised = gold[name], given.get(name, False)
        if expected == raised:
            return None
        if expected and raised:
            return f"raised as {raised}, and the gold is {expected}"
        return "not raised" if expected else "raised, and not expected"

    def match_words(self, field: Field) -> str:
        return "the same flags and severities"

    def categories(self, field: Field, values: Sequence[Value]) -> tuple[tuple[Value, ...], ...]:
        marked = [value or {} for value in values]
        return tuple(tuple(marks[item] for marks in marked if item in marks) for item in field.items)

    def searched_parts(self, field: Field, value: Value) -> Iterator[tuple[Field, Value]]:
        return iter(())  # The word "red" in a contract raises no flag.

    def advice(self, field: Field) -> str:
        return "Mark each item with its severity or as not expected. Leave out what you have not checked."

    def json_words(self, field: Field) -> str:
        items, severities = ", ".join(field.items), ", ".join(_severities(field))
        return f"object from each of {items} to false or a severity ({severities})"


def _severities(field: Field) -> tuple[str, ...]:
    return field.severities or tuple(dict.fromkeys(field.items.values()))


def _read_mark(field: Field, item: str, mark: Any) -> str | bool:
    if isinstance(mark, str) and (severity := among(mark.strip(), _severities(field))) is not None:
        return severity
    word = str(mark).strip().lower()
    expected = {"expected": True, "not expected": False}.get(word, YES_AND_NO.get(word))
    if expected is None:
        raise Unreadable(f"{item}: {cite(mark)} is not a severity; {hint(word, _severities(field))}")
    return field.items[item] if expected else False
