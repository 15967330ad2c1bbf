"""A program's answers as entries: plain values, `Cited` ones, pydantic instances and raw responses."""

import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from enum import Enum
from typing import Any

from labeller.core.entries import DocumentEntries, Entry
from labeller.core.errors import LabellerError
from labeller.core.field_types import from_plain
from labeller.core.field_types.base import CitedValue
from labeller.core.schema import Field
from labeller.formats.answers import answer_in
from labeller.formats.cells import confidence_of, entry_of, quotes_of
from labeller.formats.entry_collector import EntryCollector
from labeller.formats.envelopes import opened
from labeller.formats.page_hints import page_hint
from labeller.formats.plain_json import take_answer


@dataclass(frozen=True)
class Cited:
    """A predicted value with its evidence."""

    value: Any
    quote: str | Sequence[str] | None = None
    clause: str | int | None = None
    """A clause path. It is only a hint: the quote decides."""
    confidence: float | str | None = None
    """From 0 to 1, or a band such as "high"."""
    page: int | None = None
    """Counted from 1. Like `box`, it chooses among the places where the quote or the value stands."""
    box: Sequence[float] | None = None
    """Left, top, right and bottom, from the page's top left, in points or as shares of the page."""


def expect(kind: type, given: object, what: str) -> None:
    """The log keeps a row for ever, so nothing of another shape may reach it."""
    if not isinstance(given, kind):
        raise LabellerError(f"{what} must be a {kind.__name__.lower()}, not {type(given).__name__}")


def _is_instance(given: object) -> bool:
    """Whoever has one has imported pydantic, and nobody else need pay for that."""
    return "pydantic" in sys.modules and isinstance(given, sys.modules["pydantic"].BaseModel)


def put_answer(given: Any, document: DocumentEntries, collector: EntryCollector) -> None:
    """All that a program gives for one document."""
    doc = document.id
    if isinstance(given, str):
        return take_answer(answer_in(given), document, collector, doc)
    if not _is_instance(given):
        expect(Mapping, given, f"{doc}: its fields")
    fields = _fields(given) if _is_instance(given) else given
    for name in fields:
        expect(str, name, f"{doc}: a field's name")
    if not any(map(collector.field, fields)):
        dumped = given.model_dump(mode="json", warnings=False) if _is_instance(given) else given
        if found := opened(plain_value(dumped, doc), collector.field):
            return take_answer(found[1], document, collector, doc)
    if _is_instance(given) and collector.schema:
        from labeller.formats.pydantic_models import type_name_of

        if (own := collector.schema.types.get(type_name_of(type(given)))) is not None:
            document.type = own.name
    declared = collector.schema.types[document.type].fields if collector.schema and document.type else {}
    for name, value in fields.items():
        field = declared.get(name) or collector.field(name)
        collector.put(document, name, _entry(value, field, f"{doc}, {name}", exact=_is_instance(given)))
    return None


def _fields(instance: Any) -> dict[str, Any]:
    from labeller.formats.pydantic_models import fields_of

    return fields_of(instance)


def _entry(given: Any, field: Field | None, place: str, *, exact: bool) -> Entry | None:
    cited = given if isinstance(given, Cited) else Cited(given)
    value = from_plain(field, cited.value) if field and exact else cited.value
    entry = entry_of(plain_value(value, place), field, place)
    if entry is None:
        return None
    page = page_hint(cited.page, list(cited.box or ()))
    for quote in cited.quote if isinstance(cited.quote, list | tuple) else [cited.quote or ""]:
        expect(str, quote, f"{place}: a quote")
        entry.quotes += quotes_of(quote, page=page)
    if page and not entry.quotes:
        entry.pages += (page,)
    if cited.clause not in (None, ""):
        entry.citations += (str(cited.clause),)
    if cited.confidence is not None:
        confidence = plain_value(cited.confidence, place)
        if isinstance(confidence, str):
            confidence = confidence_of(confidence)
        elif type(confidence) not in (int, Decimal) or not 0 <= confidence <= 1:
            raise LabellerError(f"{place}: the confidence {confidence} is not from 0 to 1")
        entry.confidence = confidence
    return entry


def plain_value(value: Any, place: str) -> Any:
    """As a JSON file would give it, with decimals exact."""
    if _is_instance(value):
        return plain_value(_fields(value), place)
    if isinstance(value, Mapping):
        parts = {str(key): plain_value(part, place) for key, part in value.items()}
        return CitedValue(parts) if isinstance(value, CitedValue) else parts
    if isinstance(value, Enum):
        return plain_value(value.value, place)
    if isinstance(value, set | frozenset):
        return plain_value(sorted(value, key=str), place)
    if isinstance(value, list | tuple):
        return [plain_value(item, place) for item in value]
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, float | Decimal) and Decimal(str(value)).is_finite():
        return Decimal(str(value))
    if value is None or isinstance(value, str | int):
        return value
    raise LabellerError(
        f"{place}: {value!r} is not a value; give text, a number, a date, a list, a dict or None"
    )
