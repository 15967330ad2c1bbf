"""LeaseLens: a JSON file of gold for each document, and one file of plain values for each system."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from labeller.core.exact_json import digest, pretty
from labeller.core.field_types import type_of
from labeller.core.release import Gold, GoldDocument
from labeller.formats import plain_json
from labeller.formats.entry_collector import EntryCollector
from labeller.formats.format import Format
from labeller.formats.grouped_warnings import GroupedWarnings
from labeller.formats.json_records import JsonRecord
from labeller.formats.writing import create, in_ascii, warn_of_unsaid

_UNSAFE = re.compile(r"[^A-Za-z0-9._-]+")
_SCORED = frozenset((
    "landlord_name", "tenant_name", "property_address", "property_type", "premises_area_sqft",
    "lease_start_date", "lease_end_date", "term_length_months", "base_rent_amount", "rent_frequency",
))  # fmt: skip
_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)


def _fits(record: JsonRecord) -> bool:
    cells = record.data if record.key else record.data.get("fields") if "doc_id" in record.data else None
    return isinstance(cells, dict) and not any(isinstance(value, dict | list) for value in cells.values())


def _read(records: Iterable[JsonRecord], collector: EntryCollector) -> None:
    plain_json.read(records, collector)
    if collector.role != "gold":
        return
    documents = collector.documents.values()
    if collector.schema:
        kinds = [set(doc_type.active) for doc_type in collector.schema.types.values()]
    else:
        kinds = [{name for document in documents for name in document.entries}]
    for document in documents:
        have = document.entries.keys()
        if len(fields := max(kinds, key=lambda names: len(have & names))) > len(have & fields):
            warning = "fields without a key stay unlabelled, though LeaseLens reads them as not stated, in"
            collector.warnings.add(warning, document.id)


def _file_name(document_id: str, taken: set[str]) -> str:
    """Safe on every system, and distinct where letter case is ignored. The id itself is in the file."""
    name = _UNSAFE.sub("_", document_id).lstrip(".-")[:180]
    if name != document_id or name.lower() in taken or _DEVICE.match(name):
        name = f"{name.replace('.', '_')}_{digest(document_id)[7:19]}"
    while name.lower() in taken:
        name += "_"
    taken.add(name.lower())
    return name + ".json"


def _content(document: GoldDocument) -> dict[str, Any]:
    carried = {key: value for key, value in document.carried.items() if key not in ("doc_id", "fields")}
    if document.notes:
        carried["notes"] = "\n".join(str(note) for note in (carried.get("notes"), *document.notes) if note)
    fields = {name: label.value for name, label in document.labels.items()}
    return {"doc_id": document.spelling, **carried, "fields": fields}


def _warn_of_values(document: GoldDocument, gold: Gold, warnings: GroupedWarnings) -> None:
    fields = gold.schema.type(document.type).fields
    for name, label in document.labels.items():
        value, cell = label.value, f"{document.spelling} {name}"
        if name not in _SCORED:
            warnings.add("LeaseLens has rules only for its own ten fields, and not for", name)
        if isinstance(value, dict | list):
            warnings.add("LeaseLens cannot compare objects or lists", name)
        elif not isinstance(value, str):
            continue
        elif type_of(fields[name]).is_date and len(value) < len("2024-03-01"):
            warnings.add("LeaseLens completes a partial date from the day of its run", cell)
        elif type_of(fields[name]).carries_unit:
            warnings.add("LeaseLens keeps only the digits of a duration, so 5 years are 5 months", name)
        elif not re.search(r"\w", value):
            warnings.add("LeaseLens reads text without a letter or digit as not stated", cell)


def _write(gold: Gold, folder: Path) -> list[str]:
    warnings = GroupedWarnings()
    warn_of_unsaid("LeaseLens", "evidence, rules, reasons or who labelled", warnings)
    left_out = []
    taken: set[str] = set()
    for document in gold.documents():
        if open_cells := [
            name for name in gold.schema.type(document.type).active if name not in document.labels
        ]:
            cells = ", ".join(
                f"{name} is {document.withheld.get(name, 'unlabelled')}" for name in open_cells[:3]
            )
            more = f" and {len(open_cells) - 3} more are open" if len(open_cells) > 3 else ""
            left_out.append(f"left out {document.spelling}: {cells}{more}, which would read as not stated")
            continue
        with create(folder / _file_name(document.spelling, taken)) as file:
            # LeaseLens reads in the locale's encoding.
            file.write(in_ascii(pretty(_content(document))) + "\n")
        if "slices" not in document.carried:
            warnings.add("the slice report of LeaseLens needs 'slices', missing from", document.spelling)
        if document.held_out or document.tags:
            warnings.add("LeaseLens has no place for tags or the held-out mark")
        _warn_of_values(document, gold, warnings)
    if not taken:
        warnings.add("no document is fully labelled, so gold/ is empty")
    return left_out + warnings.lines()


FORMAT = Format("leaselens", _fits, _read, _write)
