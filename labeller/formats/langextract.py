"""LangExtract: a line for each document, with its text and the spans of each class."""

from collections.abc import Iterable
from typing import Any

from labeller.core.errors import LabellerError
from labeller.formats import keys
from labeller.formats.cells import quotes_of
from labeller.formats.entry_collector import EntryCollector
from labeller.formats.format import Format
from labeller.formats.json_records import JsonRecord
from labeller.formats.marked_values import MarkedValue, entry_from


def _fits(record: JsonRecord) -> bool:
    items = keys.get(record.data, "extractions")
    if not items:
        return {"extractions", "text", "documentid"} <= set(map(keys.fold, record.data))
    first = items[0] if isinstance(items, list) else None
    return isinstance(first, dict) and bool(keys.find(first, ["extractionclass", "extractiontext"]))


def _read(records: Iterable[JsonRecord], collector: EntryCollector) -> None:
    for record in records:
        data, place = record.data, record.place
        keys.refuse_misspelt(data, ("extractions", "document_id"), place)
        identifier = keys.find(data, keys.IDS)
        document = collector.document(data[identifier] if identifier else record.key or record.stem, place)
        for key, value in data.items():
            if key != identifier and keys.fold(key) != "extractions":
                collector.carry(document, key, value)
        items: Any = keys.get(data, "extractions") or []
        classes: dict[str, list[MarkedValue]] = {}
        for item in items if isinstance(items, list) else [items]:
            name, mention = _mention(item, place)
            classes.setdefault(collector.name(name), []).append(mention)
            if attributes := keys.get(item, "attributes"):
                kept = {"class": name, "text": keys.get(item, "extraction_text"), "attributes": attributes}
                if isinstance(all_kept := document.carried.setdefault("extraction_attributes", []), list):
                    all_kept.append(kept)
        for name, mentions in classes.items():
            collector.put(document, name, entry_from(mentions, name, document, collector, place))


def _mention(item: Any, place: str) -> tuple[str, MarkedValue]:
    name = keys.as_name(keys.get(item, "extraction_class")) if isinstance(item, dict) else None
    if name is None or (text := keys.get(item, "extraction_text")) is None:
        raise LabellerError(f"{place}: an extraction lacks extraction_class or extraction_text; add it")
    interval, attributes = keys.get(item, "char_interval"), keys.get(item, "attributes")
    ends = [keys.get(interval, key) for key in ("start_pos", "end_pos")] if isinstance(interval, dict) else []
    value = keys.get(attributes, "value", "normalized_value") if isinstance(attributes, dict) else None
    return name, (text if value is None else value, quotes_of(text, *ends))


FORMAT = Format("langextract", _fits, _read)
