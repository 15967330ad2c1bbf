"""Labels in a table: wide, with a column for each field, or long, with a row for each cell."""

import ast
import json
import re
import warnings
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from labeller.core.entries import Entry
from labeller.core.errors import LabellerError
from labeller.core.field_types import type_of
from labeller.core.schema import Field
from labeller.formats import gold_csv, keys
from labeller.formats.cells import STATES, cited_entry, entry_of
from labeller.formats.entry_collector import EntryCollector
from labeller.formats.files import json_values, json_values_in
from labeller.formats.plain_json import JsonShape, layout_of, warn_of_unused
from labeller.formats.tables import Table

_SUFFIXES = {spelling: part for part, spellings in keys.PARTS.items() for spelling in spellings}
_CITATION_BREAK = re.compile(r"[;,|\s]+")
_TOTALS = frozenset(("total", "totals", "grand total", "sum", "average", "summe", "gesamt"))
_UNIT = re.compile(r"[(\[].{1,20}[)\]]|\D{1,4}")
_LONGEST_LITERAL = 100_000

NamedRows = Iterable[tuple[str, dict[str, Any]]]


def read(table: Table, reading: EntryCollector) -> None:
    reading.decimal_comma |= table.decimal_comma
    for title in table.other_sheets:
        reading.warnings.add("only the sheet with the most columns was read, and not", title)
    layout = layout_of(table.header, keys.ANY_IDS, reading, table.place)
    if gold_csv.is_ours(table):
        table.rows = gold_csv.checked_rows(table.header, table.rows)
    table.rows = _without_summaries(table.rows, layout, reading)
    if layout.field:
        _read_long(table, layout, layout.field, reading)
    else:
        _read_wide(table, reading)


def _without_summaries(
    rows: NamedRows, layout: JsonShape, reading: EntryCollector
) -> Iterator[tuple[str, dict[str, Any]]]:
    for index, (place, row) in enumerate(rows):
        name = str(row.get(layout.id or "", ""))
        is_units = index == 0 and not name and all(_UNIT.fullmatch(str(cell)) for cell in row.values())
        # A row that names one of the schema's fields is a cell, whatever its document is called.
        is_total = name.lower().rstrip(":") in _TOTALS and not reading.field(
            str(row.get(layout.field or "", ""))
        )
        if is_units or is_total:
            reading.warnings.add("rows of units or totals were left out", place)
        else:
            yield place, row


def _read_long(table: Table, layout: JsonShape, field_column: str, reading: EntryCollector) -> None:
    if "value" not in layout.parts:
        raise LabellerError(
            f"{table.place}: has a column {field_column!r} but no values; name a column value"
        )
    for place, row in table.rows:
        name = keys.as_name(row.get(field_column))
        if name is None:
            if len(row) == 1 and layout.parts["value"] not in row:
                reading.warnings.add("rows with a single cell were left out", place)
                continue
            raise LabellerError(f"{place}: names no field; fill in {field_column!r}")
        document = reading.document(row.get(layout.id or ""), place)
        reading.put_row(document, name, _entry(row, layout.parts, reading.field(name), reading, place))
        for column in layout.others:
            if column in row:
                reading.carry(document, column, row[column])


def _read_wide(table: Table, reading: EntryCollector) -> None:
    sample = list(islice(table.rows, 1000))
    groups = _groups(table.header, sample, reading)
    layout = layout_of(tuple(groups), keys.ANY_IDS, reading, table.place)
    objects = _objects(layout.cells + layout.others, reading)
    dotted = {column for columns in objects.values() for column in columns.values()}
    others = [column for column in layout.others if column not in dotted]
    warn_of_unused(others, reading)
    others = [column for name in others for column in groups[name].values()]
    cells = [(name, groups[name], reading.field(name)) for name in layout.cells if name not in dotted]
    for place, row in chain(sample, table.rows):
        document = reading.document(row.get(layout.id or ""), place)
        for name, parts, field in cells:
            reading.put(document, name, _entry(row, parts, field, reading, place))
        for name, columns in objects.items():
            if value := {key: row[column] for key, column in columns.items() if column in row}:
                reading.put(document, name, entry_of(value, reading.field(name), place))
            else:
                reading.put(document, name, _blank(reading, place))
        for column in others:
            if column in row:
                reading.carry(document, column, row[column])


def _groups(header: tuple[str, ...], sample: NamedRows, reading: EntryCollector) -> dict[str, dict[str, str]]:
    """For each column of its own, the columns of its parts: `rent_quote` belongs to `rent`."""
    columns = {keys.fold(column): column for column in header}
    groups = {column: {"value": column} for column in header}
    for column in header:
        words = keys.words(column)
        for cut in range(max(len(words) - 2, 1), len(words)):
            stem, part = "".join(words[:cut]), _SUFFIXES.get("".join(words[cut:]))
            owner = columns.get(keys.fold(stem))
            if owner is None and part == "value" and reading.field(stem) and not reading.field(column):
                owner = columns[keys.fold(stem)] = reading.name(stem)
                groups[owner] = groups.pop(column)
                break
            if part and owner in groups and owner and _belongs(column, part, stem, columns, sample, reading):
                if part == "value":  # As in CUAD, where `Parties` has the passages beside `Parties-Answer`.
                    groups[owner]["quote"] = owner
                groups[owner][part] = column
                del groups[column]
                break
    return groups


def _belongs(
    column: str, part: str, stem: str, columns: dict[str, str], sample: NamedRows, reading: EntryCollector
) -> bool:
    """`property_state` and `lease_end` are more often fields than parts of `property` and `lease`."""
    if reading.field(column) or keys.fold(stem) in keys.IDS:
        return False
    if part == "status":
        return all(keys.fold(str(row[column])) in STATES for _, row in sample if column in row)
    if part in ("start", "end"):
        return any(keys.fold(stem) + spelling in columns for spelling in keys.PARTS["quote"])
    if part == "value":
        return keys.fold(column).endswith("answer")
    return part in ("quote", "confidence", "citations", "not_found") or reading.field(stem) is not None


def _objects(columns: Iterable[str], reading: EntryCollector) -> dict[str, dict[str, str]]:
    """Columns such as `salary.amount`, by field and key."""
    objects: dict[str, dict[str, str]] = {}
    for column in columns:
        name, _, key = column.partition(".")
        field = reading.field(name)
        if key.isidentifier() and not reading.field(column) and (field.keys if field else not reading.schema):
            objects.setdefault(name, {})[key] = column
    return objects


def _blank(reading: EntryCollector, place: str) -> Entry | None:
    """A person's blank was never looked at. A system's blank is its answer."""
    return None if reading.role == "gold" else Entry(None, "not_stated", place=place)


def _entry(
    row: dict[str, Any], parts: dict[str, str], field: Field | None, reading: EntryCollector, place: str
) -> Entry | None:
    value = row.get(parts["value"])
    state = row.get(parts.get("status", ""))
    if value is None and reading.role == "gold":
        absent = keys.truth(row.get(parts.get("not_found", "")))
        if not absent and STATES.get(keys.fold(str(state))) not in ("not_stated", "failed"):
            return None
    if isinstance(value, str):
        if value.startswith(("[", "{")) and (field is None or not type_of(field).is_scalar):
            value = _structure(value)
        elif state is None and value.lower() == "not stated":
            value = None
    if len(parts) == 1:
        return entry_of(value, field, place)
    row[parts["value"]] = value
    for part in ("quote", "citations"):
        if part in parts and isinstance(text := row.get(parts[part]), str):
            if text[0] == "[":
                row[parts[part]] = _structure(text)
            elif part == "citations":
                row[parts[part]] = _CITATION_BREAK.split(text)
    return cited_entry(row, parts, place)


def _structure(text: str) -> Any:
    """A list or object in a cell, in JSON or as pandas writes it. Anything else stays text."""
    if text[1:].lstrip()[:1] not in "\"'{]}-0123456789" or text[-1] not in "]}":
        return text
    if found := json_values_in(text):
        return found[0]
    if "'" not in text[:3] or len(text) >= _LONGEST_LITERAL:
        return text
    try:
        with warnings.catch_warnings(action="ignore"):
            [(value, _)] = json_values(json.dumps(ast.literal_eval(text)), "")
    except (LabellerError, ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return text
    return value
