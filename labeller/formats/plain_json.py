"""JSON of no particular tool: a record for each document or for each field."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any

from labeller.core.entries import DocumentEntries
from labeller.core.errors import LabellerError
from labeller.formats import keys
from labeller.formats.answers import Answer, answer_in
from labeller.formats.cells import cited_entry, entry_of, is_cited, looks_cited
from labeller.formats.entry_collector import EntryCollector
from labeller.formats.envelopes import MAKERS, opened
from labeller.formats.files import json_in
from labeller.formats.format import Format
from labeller.formats.json_records import JsonRecord

_ITEM_NAMES = keys.FIELDS + keys.spellings("name key label type")
_ANSWER_IDS = (*keys.IDS[:-1], *keys.spellings("custom_id key id"))


@dataclass(frozen=True)
class JsonShape:
    """What each key of a record, or each column of a table, is for."""

    id: str | None
    field: str | None
    """Set where a record is one cell, and then `parts` are the keys of its cited value."""
    parts: dict[str, str]
    holders: tuple[str, ...]
    cells: tuple[str, ...]
    """The keys that are fields, unless one of `holders` turns out to hold the fields."""
    others: tuple[str, ...]


def layout_of(
    names: tuple[str, ...], ids: tuple[str, ...], collector: EntryCollector, place: str
) -> JsonShape:
    free = [name for name in names if not collector.field(name)]
    identifier = keys.find(free, ids) or keys.find(names, ids)
    if identifier is None and ids is keys.ANY_IDS and names and keys.words(names[0])[-1:] == ["id"]:
        identifier = names[0]
    rest = tuple(name for name in names if name != identifier)
    field = keys.find(free, keys.FIELDS)
    other_role = _other_role(free, collector)
    parts = keys.parts_of(tuple(name for name in rest if name != field and name not in other_role))
    if field or ("value" in parts and not any(collector.field(name) for name in rest)):
        keys.refuse_misspelt(rest, keys.PART_WORDS if field else ("field",), place)
    if field and (keys.fold(field) in keys.FIELDS[:2] or {"value", "not_found"} & parts.keys()):
        used = {field, *parts.values(), *other_role}
        return JsonShape(identifier, field, parts, (), (), tuple(name for name in rest if name not in used))
    folded = {keys.fold(name): name for name in free if name not in other_role}
    holders = tuple(folded[word] for word in keys.HOLDERS if word in folded)
    cells = tuple(name for name in rest if collector.field(name) or not _is_aside(name, collector))
    if any(collector.field(name) for name in cells) and ids:
        holders = tuple(name for name in holders if keys.fold(name) == "fields")
        # A near miss of a field's name stays a field, so that it is reported and not carried along.
        cells = tuple(name for name in cells if collector.field(name) or keys.near(name, collector.fields, 2))
    return JsonShape(identifier, None, {}, holders, cells, tuple(name for name in rest if name not in cells))


def _other_role(names: list[str], collector: EntryCollector) -> list[str]:
    """The keys that hold predictions where gold is wanted and is there too, and the reverse."""
    if not keys.find(names, keys.OF_ROLE[collector.role]):
        return []
    other = keys.OF_ROLE["gold" if collector.role == "predictions" else "predictions"]
    return [name for name in names if keys.fold(name) in other]


def _is_aside(name: str, collector: EntryCollector) -> bool:
    folded = keys.fold(name)
    return folded in (*keys.ASIDES, *keys.TEXTS, *keys.IDS) or (
        bool(collector.schema) and folded in keys.TYPES
    )


def warn_of_unused(names: Iterable[str], collector: EntryCollector) -> None:
    for name in names:
        if not _is_aside(name, collector):
            collector.warnings.add("not in the schema, so kept with the documents and not as fields", name)


def read(records: Iterable[JsonRecord], collector: EntryCollector) -> None:
    layouts: dict[tuple[tuple[str, ...], int], JsonShape] = {}
    for record in records:
        data, place = record.data, record.place
        if found := opened(data, collector.field):
            answer = found[1]
            take_answer(answer, collector.document(_answered(record, answer), place), collector, place)
            continue
        ids = _ids(record)
        shape = (tuple(data), len(ids))
        if shape not in layouts:
            layouts[shape] = layout_of(shape[0], ids, collector, place)
        layout = layouts[shape]
        if layout.id is None and not (record.key or record.stem):
            keys.refuse_misspelt(data, ("doc_id", "document_id", "doc"), place)
        document = collector.document(data[layout.id] if layout.id else record.key or record.stem, place)
        if layout.field:
            _read_cell(data, layout.field, layout.parts, document, collector, place)
            for key in layout.others:
                collector.carry(document, key, data[key])
        else:
            _read_document(data, layout, document, collector, place)


def _answered(record: JsonRecord, answer: Answer) -> Any:
    """A response's own `id` is its maker's, and names no document."""
    data = record.data
    is_response = "id" in data and not any(
        isinstance(data.get(key), dict) for key in ("response", "completion", "output", "raw")
    )
    names = [name for name in data if name != "id" or not (is_response or "custom_id" in data)]
    key = keys.find([name for name in names if keys.as_name(data[name])], _ANSWER_IDS)
    if not (found := record.key or (key and data[key]) or answer.file or record.stem):
        raise LabellerError(
            f"{record.place}: the response names no document; give it a custom_id or a doc_id, "
            "or save each in a file that has its document's name"
        )
    return found


def take_answer(answer: Answer, document: DocumentEntries, collector: EntryCollector, place: str) -> None:
    collector.usage.add(answer.model, answer.input_tokens, answer.output_tokens)
    if answer.has_loose_citations:
        collector.warnings.add("citations that belong to no field were not read as evidence, in", document.id)
    cells = answer.fields
    if isinstance(cells, list) and len(cells) == 1 and not _holds_fields(cells):
        cells = cells[0]
    if isinstance(cells, dict) and collector.schema and not any(map(collector.field, cells)):
        inner = [
            each
            for each in cells.values()
            if _holds_fields(each) and (isinstance(each, list) or any(map(collector.field, each)))
        ]
        cells = inner[0] if len(inner) == 1 else cells
    is_error = isinstance(cells, dict) and list(cells) == ["error"] and not collector.field("error")
    failure = "its answer is an error" if is_error else answer.failure
    if failure or not (isinstance(cells, dict) or _holds_fields(cells)):
        if not document.entries:
            collector.fail(document, failure or "its answer is not an object of fields")
    else:
        document.failure = None  # A batch may hold a failed request and its repeat.
        _put_all(cells, "the answer", document, collector, place)


def _ids(record: JsonRecord) -> tuple[str, ...]:
    if record.key is not None:
        return ()
    return keys.IDS if record.stem else keys.ANY_IDS


def _read_cell(
    data: dict[str, Any],
    key: str,
    parts: dict[str, str],
    document: DocumentEntries,
    collector: EntryCollector,
    place: str,
) -> None:
    name = keys.as_name(data[key])
    if name is None:
        raise LabellerError(f"{place}: {key!r} is not a field's name; fill it in")
    entry = cited_entry(data, parts, place)
    if entry and "value" not in parts and entry.value is None and not _says_absent(data, parts):
        raise LabellerError(f'{place}: {name!r} has no value; give "value", or "not_found": true')
    if entry and isinstance(entry.value, dict) and len(parts) == 1:
        entry = entry_of(entry.value, collector.field(name), place)
    collector.put_row(document, name, entry)


def _says_absent(data: dict[str, Any], parts: dict[str, str]) -> bool:
    return "status" in parts or ("not_found" in parts and bool(keys.truth(data[parts["not_found"]])))


def _read_document(
    data: dict[str, Any], layout: JsonShape, document: DocumentEntries, collector: EntryCollector, place: str
) -> None:
    failure = None
    for key in layout.holders:
        if isinstance(data[key], str) and _is_output(key) and (collector.schema or "{" in data[key]):
            answer = answer_in(data[key])
            data[key], failure = (
                (answer.fields, None)
                if answer.fields is not None
                else (None if _is_alone(key, layout, collector) else data[key], answer.failure)
            )
        elif isinstance(data[key], str) and data[key].lstrip().startswith(("{", "```")):
            data[key] = json_in(data[key])
    holder = next((key for key in layout.holders if _holds_fields(data[key])), None)
    if holder is None and _is_unanswered(data, layout):
        collector.fail(document, failure or "there is no readable answer")
        return
    if holder is None:
        nested = [
            key for key, value in data.items() if isinstance(value, dict | list) and not collector.field(key)
        ]
        keys.refuse_misspelt(nested, keys.HOLDER_WORDS, place)
        if stray := [key for key in layout.holders if keys.fold(key) in ("fields", "expected")]:
            raise LabellerError(f"{place}: {stray[0]!r} must be an object from field names to values")
        warn_of_unused(layout.others, collector)
        cells, others = {key: data[key] for key in layout.cells}, layout.others
    else:
        cells, others = data[holder], tuple(key for key in data if key not in (holder, layout.id))
        keys.refuse_misspelt(others, keys.HOLDER_WORDS, place)
    for key in others:
        if (
            collector.role == "predictions"
            and isinstance(data[key], dict | list)
            and looks_cited(key, data[key])
            and keys.fold(key) != "metadata"
        ):
            collector.warn_of_citation(key)
        collector.carry(document, key, data[key])
    _put_all(cells, holder, document, collector, place)


def _put_all(
    cells: Any, holder: str | None, document: DocumentEntries, collector: EntryCollector, place: str
) -> None:
    if isinstance(cells, dict):
        put_cells(cells, document, collector, place)
        return
    for item in cells:
        key = keys.find(item, _ITEM_NAMES) or ""
        keys.refuse_misspelt(item, keys.PART_WORDS, place)
        if not key:
            raise LabellerError(f'{place}: an item of {holder!r} names no field; give it "field"')
        _read_cell(
            item, key, keys.parts_of(tuple(name for name in item if name != key)), document, collector, place
        )


def _is_unanswered(data: dict[str, Any], layout: JsonShape) -> bool:
    """A call that failed or was cut off. Its `output` is no field, and says nothing about any."""
    outputs = [key for key in layout.holders if _is_output(key)]
    if not layout.cells and not outputs:
        return bool(keys.get(data, "error"))
    return bool(outputs) and all(key in outputs and data[key] in (None, "") for key in layout.cells)


def _is_output(key: str) -> bool:
    return keys.fold(key) not in ("fields", "expected")


def _is_alone(key: str, layout: JsonShape, collector: EntryCollector) -> bool:
    """Whether the record has nothing else that could be a field."""
    return not any(collector.field(name) if collector.schema else name != key for name in layout.cells)


def _holds_fields(value: Any) -> bool:
    if isinstance(value, list):
        return all(isinstance(item, dict) for item in value) and all(
            keys.find(i, _ITEM_NAMES) for i in value[:1]
        )
    return isinstance(value, dict) and not (is_cited(value, None) and len(value) > 1)


def put_cells(
    cells: dict[str, Any], document: DocumentEntries, collector: EntryCollector, place: str
) -> None:
    for key, raw in cells.items():
        collector.put(document, key, entry_of(raw, collector.field(key), place))


def _is_from(maker: str, record: JsonRecord) -> bool:
    return (found := opened(record.data)) is not None and found[0] == maker


RESPONSE_FORMATS = tuple(Format(maker, partial(_is_from, maker), read) for maker in MAKERS)
FORMAT = Format("json", fits=lambda record: True, read=read)
