"""`nbest_predictions_.json`: for each SQuAD question, candidate passages with their probabilities."""

from collections.abc import Iterable
from decimal import Decimal
from typing import Any

from labeller.core.entries import Entry, Quote
from labeller.core.errors import LabellerError
from labeller.core.field_types import type_of
from labeller.formats import keys
from labeller.formats.cells import confidence_of
from labeller.formats.entry_collector import EntryCollector
from labeller.formats.format import Format
from labeller.formats.json_records import JsonRecord
from labeller.formats.squad import named_cell

_PREDICTED_ABOVE = Decimal("0.5")


def _fits(record: JsonRecord) -> bool:
    candidates = record.data.get("fields")
    if record.key is None or not isinstance(candidates, list) or not candidates:
        return False
    names = {keys.fold(key) for each in candidates if isinstance(each, dict) for key in each}
    return {"text", "probability"} <= names and names.isdisjoint(
        (*keys.FIELDS, "name", "key", "label", "type")
    )


def _probabilities(record: JsonRecord) -> dict[str, Decimal]:
    """By passage. Of a repeated one the last counts, as in CUAD's evaluation."""
    found = {}
    candidates: Any = record.data.get("fields", record.data) or []
    for candidate in candidates if isinstance(candidates, list) else [candidates]:
        known = candidate if isinstance(candidate, dict) else {}
        text, probability = keys.get(known, "text"), keys.get(known, "probability")
        if isinstance(probability, str):
            probability = confidence_of(probability)
        if not isinstance(text, str) or type(probability) not in (int, Decimal) or not 0 <= probability <= 1:
            raise LabellerError(
                f'{record.place}: a candidate needs a "text", and a "probability" from 0 to 1; correct it'
            )
        found[text] = Decimal(probability)
    return found


def _read(records: Iterable[JsonRecord], collector: EntryCollector) -> None:
    for record in records:
        if collector.role == "gold":
            raise LabellerError(
                f"{record.place}: holds a model's ranked candidates; use `labeller import predictions`"
            )
        doc, name = named_cell(record.key, collector, record.place)
        probabilities = _probabilities(record)
        ranked = sorted(filter(str.strip, probabilities), key=lambda text: -probabilities[text])
        chosen = [text for text in ranked if probabilities[text] > _PREDICTED_ABOVE]
        field = collector.field(name)
        if field and not type_of(field).is_verbatim:
            raise LabellerError(
                f'{record.place}: holds passages; give {name} the type "passages" in schema.toml'
            )
        quotes = tuple(
            Quote(text, part=str(index) if index < len(chosen) else "", confidence=probabilities[text])
            for index, text in enumerate(ranked)
        )
        # The empty candidate is the model's "no answer".
        confidence = probabilities[chosen[-1]] if chosen else probabilities.get("")
        entry = Entry(chosen or None, quotes=quotes, confidence=confidence, place=record.place)
        entry.status = "stated" if chosen else "not_stated"
        collector.put(collector.document(doc, record.place), name, entry)


FORMAT = Format("nbest", _fits, _read)
