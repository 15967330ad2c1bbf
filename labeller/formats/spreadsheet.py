"""Labels in a table: wide, with a column for each field, or long, with a row for each cell."""

import ast
import json
import re
import warnings
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import Any

from labeller.core.entries import Entry
from labeller.core.errors import LabellerError, Unreadable
from labeller.core.field_types import read_value, type_of
from labeller.core.field_types.containers import CURLY_QUOTES, as_container
from labeller.core.schema import Field
from labeller.core.values import Conventions
from labeller.formats import gold_csv, keys
from labeller.formats.cells import STATES, cited_entry, entry_of
from labeller.formats.entry_collector import EntryCollector
from labeller.formats.files import json_values, json_values_in
from labeller.formats.part_rows import PartRows, steps_of
from labeller.formats.plain_json import JsonShape, layout_of, warn_of_unused
from labeller.formats.tables import Table

_SUFFIXES = {spelling: part for part, spellings in keys.PARTS.items() for spelling in spellings}
_CITATION_BREAK = re.compile(r"[;,|\s]+")
_TOTALS = frozenset(("total", "totals", "grand total", "sum", "average", "summe", "gesamt"))
_UNIT = re.compile(r"[(\[].{1,20}[)\]]|\D{1,4}")
_LONGEST_LITERAL = 100_000

NamedRows = Iterable[tuple[str, dict[str, Any]]]


def read(table: Table, collector: EntryCollector) -> bool:
    """Returns whether the table has a row for each part."""
    collector.decimal_comma |= table.decimal_comma
    for warning in table.warnings:
        collector.warnings.add(warning)
    collector.cell_numbers = table.numbers
    layout = layout_of(table.header, keys.ANY_IDS, collector, table.place)
    if gold_csv.is_ours(table):
        table.rows = gold_csv.checked_rows(table.header, table.rows)
    table.rows = _without_summaries(table.rows, layout, collector)
    if not layout.field:
        _read_wide(table, collector)
        return False
    part_column = _part_column(table, layout, layout.field, collector)
    _read_long(table, layout, layout.field, part_column, collector)
    return part_column is not None


def _part_column(table: Table, layout: JsonShape, field_column: str, collector: EntryCollector) -> str | None:
    """In someone else's table, `part` may as well be the part of the contract."""
    column = keys.find(layout.others, ["part"])
    if column is None or gold_csv.is_ours(table):
        return column
    rows = list(table.rows)
    table.rows = iter(rows)
    for _, row in rows:
        field = collector.field(str(row.get(field_column, "")))
        if field and column in row and (found := steps_of(str(row[column]), field)) and found[1]:
            return column
    return None


def _without_summaries(
    rows: NamedRows, layout: JsonShape, collector: EntryCollector
) -> Iterator[tuple[str, dict[str, Any]]]:
    for index, (place, row) in enumerate(rows):
        name = str(row.get(layout.id or "", ""))
        is_units = index == 0 and not name and all(_UNIT.fullmatch(str(cell)) for cell in row.values())
        # A row that names one of the schema's fields is a cell, whatever its document is called.
        is_total = name.lower().rstrip(":") in _TOTALS and not collector.field(
            str(row.get(layout.field or "", ""))
        )
        if is_units or is_total:
            collector.warnings.add("rows of units or totals were left out", place)
        else:
            yield place, row


def _read_long(
    table: Table, layout: JsonShape, field_column: str, part_column: str | None, collector: EntryCollector
) -> None:
    if "value" not in layout.parts:
        raise LabellerError(
            f"{table.place}: has a column {field_column!r} but no values; name a column value"
        )
    cells: dict[tuple[str, str], PartRows] = {}
    for place, row in table.rows:
        name = keys.as_name(row.get(field_column))
        if name is None:
            if len(row) == 1 and layout.parts["value"] not in row:
                collector.warnings.add("rows with a single cell were left out", place)
                continue
            raise LabellerError(f"{place}: names no field; fill in {field_column!r}")
        document = collector.document(row.get(layout.id or ""), place)
        field = collector.field(name)
        if part_column:
            rows = cells.setdefault((document.id, collector.name(name)), PartRows(place))
            _add_part(rows, str(row.pop(part_column, "")), row, layout.parts, field, collector, place)
        else:
            collector.put_row(document, name, _entry(row, layout.parts, field, collector, place))
        for column in layout.others:
            if column in row:
                collector.carry(document, column, row[column])
    for (doc, name), rows in cells.items():
        collector.put(collector.documents[doc], name, rows.whole())


def _add_part(
    rows: PartRows,
    path: str,
    row: dict[str, Any],
    parts: dict[str, str],
    field: Field | None,
    collector: EntryCollector,
    place: str,
) -> None:
    if (found := steps_of(path, field)) is None:
        raise LabellerError(
            f"{place}: its field has no part {path[:60]!r}; write a path such as 2.amount, or leave it blank"
        )
    has_value = keys.fold(str(row.get(parts.get("status", "")))) != gold_csv.EVIDENCE
    if not has_value:
        row[parts["value"]] = ""
    rows.add(found[0], _entry(row, parts, found[1], collector, place), place, has_value=has_value)


def _read_wide(table: Table, collector: EntryCollector) -> None:
    sample = list(islice(table.rows, 1000))
    groups = _groups(table.header, sample, collector)
    layout = layout_of(tuple(groups), keys.ANY_IDS, collector, table.place)
    objects = _objects(layout.cells + layout.others, collector)
    dotted = {column for columns in objects.values() for column in columns.values()}
    others = [column for column in layout.others if column not in dotted]
    warn_of_unused(others, collector)
    others = [column for name in others for column in groups[name].values()]
    cells = [(name, groups[name], collector.field(name)) for name in layout.cells if name not in dotted]
    for place, row in chain(sample, table.rows):
        document = collector.document(row.get(layout.id or ""), place)
        for name, parts, field in cells:
            collector.put(document, name, _entry(row, parts, field, collector, place))
        for name, columns in objects.items():
            declared = (collector.field(name) or Field()).keys
            if value := {
                key: _held(row[column], declared.get(key), collector)
                for key, column in columns.items()
                if column in row
            }:
                collector.put(document, name, entry_of(value, collector.field(name), place, of_table=True))
            else:
                collector.put(document, name, _blank(collector, place))
        for column in others:
            if column in row:
                collector.carry(document, column, row[column])


def _groups(
    header: tuple[str, ...], sample: NamedRows, collector: EntryCollector
) -> dict[str, dict[str, str]]:
    """For each column of its own, the columns of its parts: `rent_quote` belongs to `rent`."""
    columns = {keys.fold(column): column for column in header}
    groups = {column: {"value": column} for column in header}
    for column in header:
        words = keys.words(column)
        for cut in range(max(len(words) - 2, 1), len(words)):
            stem, part = "".join(words[:cut]), _SUFFIXES.get("".join(words[cut:]))
            owner = columns.get(keys.fold(stem))
            if owner is None and part == "value" and collector.field(stem) and not collector.field(column):
                owner = columns[keys.fold(stem)] = collector.name(stem)
                groups[owner] = groups.pop(column)
                break
            if (
                part
                and owner in groups
                and owner
                and _belongs(column, part, stem, columns, sample, collector)
            ):
                if part == "value":  # As in CUAD, where `Parties` has the passages beside `Parties-Answer`.
                    groups[owner]["quote"] = owner
                groups[owner][part] = column
                del groups[column]
                break
    return groups


def _belongs(
    column: str, part: str, stem: str, columns: dict[str, str], sample: NamedRows, collector: EntryCollector
) -> bool:
    """`property_state` and `lease_end` are more often fields than parts of `property` and `lease`."""
    if collector.field(column) or keys.fold(stem) in keys.IDS:
        return False
    if part == "status":
        return all(keys.fold(str(row[column])) in STATES for _, row in sample if column in row)
    if part in ("start", "end"):
        return any(keys.fold(stem) + spelling in columns for spelling in keys.PARTS["quote"])
    if part == "value":
        return keys.fold(column).endswith("answer")
    return part in ("quote", "confidence", "citations", "not_found") or collector.field(stem) is not None


def _objects(columns: Iterable[str], collector: EntryCollector) -> dict[str, dict[str, str]]:
    """Columns such as `salary.amount`, by field and key."""
    objects: dict[str, dict[str, str]] = {}
    for column in columns:
        name, _, key = column.partition(".")
        field = collector.field(name)
        if (
            key.isidentifier()
            and not collector.field(column)
            and (field.keys if field else not collector.schema)
        ):
            objects.setdefault(name, {})[key] = column
    return objects


def _blank(collector: EntryCollector, place: str) -> Entry | None:
    """A person's blank was never looked at. A system's blank is its answer."""
    return None if collector.role == "gold" else Entry(None, "not_stated", place=place)


def _held(cell: Any, field: Field | None, collector: EntryCollector) -> Any:
    """A workbook's own number, where its format tells the field nothing else. No locale can misread that."""
    if field and isinstance(cell, str) and (number := collector.cell_numbers.get(cell)) is not None:
        with suppress(Unreadable):
            if read_value(field, cell, Conventions(decimal=".")) == read_value(field, number):
                return cell if cell.endswith("%") else number
    return cell


def _entry(
    row: dict[str, Any], parts: dict[str, str], field: Field | None, collector: EntryCollector, place: str
) -> Entry | None:
    value = _held(row.get(parts["value"]), field, collector)
    state = row.get(parts.get("status", ""))
    if value is None and collector.role == "gold":
        absent = keys.truth(row.get(parts.get("not_found", "")))
        if not absent and STATES.get(keys.fold(str(state))) not in ("not_stated", "failed"):
            return None
    if isinstance(value, str):
        if value.startswith(("[", "{")) and (field is None or not type_of(field).is_scalar):
            value = _structure(value)
        elif state is None and value.lower() == "not stated":
            value = None
    if len(parts) == 1:
        return entry_of(value, field, place, of_table=True)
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
    if text[1:].lstrip().startswith(CURLY_QUOTES):
        with suppress(Unreadable):
            return as_container(text)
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
