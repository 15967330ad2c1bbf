"""Our CSV: a row for each cell, open ones too, for people to read, fill in and import again."""

import csv
import re
from collections.abc import Callable, Iterator
from decimal import Decimal
from pathlib import Path
from typing import Any

from labeller.core.errors import LabellerError
from labeller.core.exact_json import dumps
from labeller.core.release import Gold, GoldDocument, GoldLabel
from labeller.core.schema import Field, Value
from labeller.formats import keys
from labeller.formats.cells import STATES
from labeller.formats.files import json_values_in
from labeller.formats.format import Format
from labeller.formats.grouped_warnings import GroupedWarnings
from labeller.formats.tables import Table, guarded
from labeller.formats.writing import create, digits, warn_of_unsaid

_COLUMNS = ("value", "state", "quote", "citations", "rule", "reason")
EVIDENCE = "evidence"
"""The state of a row that gives evidence for a whole list, object or item, and no value."""
QUOTED = "quoted text"
"""The state of a value that is written as a JSON string."""
_EMPTY = "empty text"
_LIKE_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")
_RETYPED = re.compile(r"0\d+|\d{16,}|\d+[eE]\d+|\d+\.\d*0|\d{1,4}([-/])\d{1,2}(\1\d{1,4})?")
_FORMULA_INSIDE = re.compile(r'[;\t\r\n]"?[=+@]|[;\t]"?-')
_LONGEST_CELL = 32_767


def _value_cell(value: Value) -> str:
    if type(value) in (int, Decimal):
        # A number is no formula, and a guard would make it text. 1.125 is a thousand in German, 1.1250 not.
        text = digits(Decimal(value))
        return text + "0" if _LIKE_THOUSANDS.fullmatch(text) else text
    return "" if value is None else guarded(value if isinstance(value, str) else dumps(value))


def value_cells(value: Value) -> list[str]:
    return [_value_cell(value), "not stated" if value is None else _EMPTY if value == "" else "stated"]


def grounds_cells(label: GoldLabel) -> list[str]:
    citations = dumps(label.citations) if label.citations else ""  # Bare, the path 2.1 would become a date.
    return [guarded(text) for text in (citations, label.rule or "", label.reason or "")]


def _rows(document: GoldDocument, field: Field) -> Iterator[tuple[list[str], Value]]:
    if (label := document.labels.get(field.name)) is None:
        yield ["", document.withheld.get(field.name, ""), *[""] * 4], None
        return
    quotes = [span.quote for span in label.evidence]
    is_list = len(quotes) > 1 or any(quote.lstrip().startswith("[") for quote in quotes)
    quote = guarded(dumps(quotes) if is_list else "".join(quotes))
    yield [*value_cells(label.value), quote, *grounds_cells(label)], label.value


def _write(gold: Gold, folder: Path) -> list[str]:
    warnings = GroupedWarnings()
    warn_of_unsaid("the table", "offsets, who labelled, notes, tags or carried keys", warnings)
    write_table(gold, folder, _COLUMNS, _rows, warnings)
    return warnings.lines()


def write_table(
    gold: Gold,
    folder: Path,
    columns: tuple[str, ...],
    rows_of: Callable[[GoldDocument, Field], Iterator[tuple[list[str], Value]]],
    warnings: GroupedWarnings,
) -> None:
    """`rows_of` gives a cell's rows in `columns`, each with the value that it holds."""
    with create(folder / "gold.csv") as file:
        file.write("\ufeff")  # Without it Excel reads UTF-8 as Windows-1252.
        table = csv.writer(file, lineterminator="\n", quoting=csv.QUOTE_ALL)
        table.writerow(("doc_id", "field", *columns, "doc_type", "held_out"))
        for document in gold.documents():
            marks = (guarded(document.type), "yes" if document.held_out else "no")
            for name, field in gold.schema.type(document.type).active.items():
                for cells, value in rows_of(document, field):
                    row = [guarded(document.spelling), guarded(name), *cells, *marks]
                    table.writerow(row)
                    _warn(row, value, warnings)


def _warn(row: list[str], value: Value, warnings: GroupedWarnings) -> None:
    doc, name = row[:2]
    if _RETYPED.fullmatch(doc) or (isinstance(value, str) and _RETYPED.fullmatch(value)):
        warnings.add("a spreadsheet rewrites dates and codes unless the columns are opened as text", name)
    if any(len(cell) > _LONGEST_CELL for cell in row):
        warnings.add(f"Excel cuts a cell at {_LONGEST_CELL:,} characters", f"{doc} {name}")
    if _FORMULA_INSIDE.search(",".join(row)):
        warning = "open it with commas as the only separator, or part of a cell could start a formula"
        warnings.add(warning, f"{doc} {name}")


def is_ours(table: Table) -> bool:
    """Even after someone has renamed, moved or deleted a few of its columns."""
    own = {keys.fold(column) for column in table.header}
    return {"field", "value", "state"} <= own and not own.isdisjoint(("doctype", "heldout"))


def checked_rows(
    header: tuple[str, ...], rows: Iterator[tuple[str, dict[str, Any]]]
) -> Iterator[tuple[str, dict[str, Any]]]:
    """Someone who types a value and overlooks the state beside it must not lose the value."""
    values, states = (keys.find(header, [name]) or name for name in ("value", "state"))
    for place, row in rows:
        state = keys.fold(str(row.get(states, "")))
        if state == keys.fold(_EMPTY):
            row.setdefault(values, "")
        elif state == keys.fold(QUOTED) and values in row:
            row[values] = next(iter(json_values_in(str(row[values]))), row[values])
        elif (state == EVIDENCE and values in row) or (
            STATES.get(state, "stated") != "stated" and keys.fold(str(row.get(values, state))) != state
        ):
            raise LabellerError(f"{place}: has a value, but its state is {row[states]!r}; clear one of them")
        yield place, row


FORMAT = Format("csv", write=_write)
