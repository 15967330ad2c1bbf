"""contractix: cited predictions, a line of gold for each field, and red flags."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from labeller.core.document import stem
from labeller.core.entries import Entry
from labeller.core.errors import LabellerError
from labeller.core.exact_json import dumps
from labeller.core.field_types import type_of
from labeller.core.release import Gold, GoldDocument
from labeller.formats import keys, plain_json
from labeller.formats.entry_collector import EntryCollector
from labeller.formats.format import Format
from labeller.formats.grouped_warnings import GroupedWarnings
from labeller.formats.json_records import JsonRecord
from labeller.formats.writing import create, warn_of_unsaid, warn_of_withheld

FLAGS_FIELD = "red_flags"
"""Where flags go when the schema has no checklist."""
_SEVERITIES = ("red", "amber", "info")


def is_flags(data: dict[str, Any]) -> bool:
    if "field" in data or "fields" in data:
        return False
    expected = keys.get(data, "expected")
    if isinstance(expected, list):
        return not any(isinstance(item, dict) and keys.find(item, keys.FIELDS) for item in expected)
    return isinstance(keys.get(data, "notExpected"), list)


def _fits(record: JsonRecord) -> bool:
    data = record.data
    if is_flags(data):
        return True
    if "doc" not in data:
        return False
    if isinstance(cells := data.get("fields"), dict):
        return any(isinstance(cell, dict) and "verbatim_anchor" in cell for cell in cells.values())
    return "field" in data and data.keys() <= {"doc", "field", "value", "not_found", "citations"}


def _read(records: Iterable[JsonRecord], collector: EntryCollector) -> None:
    def without_flags() -> Iterator[JsonRecord]:
        for record in records:
            if is_flags(record.data):
                _read_flags(record, collector)
            else:
                yield record

    plain_json.read(without_flags(), collector)


def _read_flags(record: JsonRecord, collector: EntryCollector) -> None:
    data, place = record.data, record.place
    keys.refuse_misspelt(data, ("expected", "notExpected"), place)
    identifier = keys.find(data, keys.ANY_IDS)
    document = collector.document(data[identifier] if identifier else record.key or record.stem, place)
    flags: dict[str, Any] = {}
    for key, items in data.items():
        if keys.fold(key) not in ("expected", "notexpected"):
            if key != identifier:
                collector.carry(document, key, items)
            continue
        if not isinstance(items, list | None):
            raise LabellerError(f"{place}: {key!r} must be a list of rules; put it in [ ]")
        for item in items or ():
            rule, severity = _flag(item, place)
            verdict = keys.fold(key) == "expected" and severity
            if flags.setdefault(rule, verdict) != verdict:
                raise LabellerError(f"{place}: the rule {rule!r} is listed in two different ways; keep one")
    checklists = [
        field for field in collector.fields.values() if type_of(field).scored_by_item and not field.retired
    ]
    checklists.sort(key=lambda field: -len(field.items.keys() & flags.keys()))
    likeliest = checklists[0] if checklists else None
    values: dict[str, dict[str, Any]] = {likeliest.name if likeliest else FLAGS_FIELD: {}}
    for rule, verdict in flags.items():
        # An export puts all of a document's checklists on one line.
        field = next((field for field in checklists if rule in field.items), likeliest)
        usual = field.items.get(rule, True) if field else True
        values.setdefault(field.name if field else FLAGS_FIELD, {})[rule] = (
            usual if verdict is True else verdict
        )
    for name, value in values.items():
        collector.put(document, name, Entry(value, place=place))


def _flag(item: Any, place: str) -> tuple[str, Any]:
    """A rule with its severity, which is True where the file gives none."""
    severity = None
    if isinstance(item, dict):
        keys.refuse_misspelt(item, ("ruleId", "severity"), place)
        item, severity = keys.get(item, "ruleId", "rule", "id"), keys.get(item, "severity")
    if (rule := keys.as_name(item)) is None:
        raise LabellerError(f'{place}: a flag names no rule; write it as {{"ruleId": …, "severity": …}}')
    return rule, severity or True


def _write(gold: Gold, folder: Path) -> list[str]:
    warnings = GroupedWarnings()
    warn_of_unsaid("contractix", "quotes, rules, reasons or who labelled", warnings)
    lines = absent = flagged = 0
    with create(folder / "extraction.jsonl") as extraction, create(folder / "flags.jsonl") as flags_file:
        for document in gold.documents():
            rows, flags = _rows(document, gold, warnings)
            extraction.writelines(dumps(row) + "\n" for row in rows)
            lines += len(rows)
            absent += sum("not_found" in row for row in rows)
            if flags is not None:
                flags_file.write(dumps(_flags_row(document, flags, warnings)) + "\n")
                flagged += 1
                if not rows:
                    warnings.add("contractix needs field gold for a document with flags", document.spelling)
            if rows and stem(document.spelling) == document.spelling:
                warnings.add("contractix expects file names with their extension", document.spelling)
            if document.carried or document.notes or document.tags or document.held_out:
                warnings.add("contractix has no place for notes, tags, carried keys or the held-out mark")
    if flagged:
        warnings.add(
            "contractix runs its rules on the field gold, with unlabelled fields as not found, "
            "so a new or changed label can change its flags"
        )
    else:
        (folder / "flags.jsonl").unlink()  # Its loader stops at an empty file.
    if not lines:
        warnings.add("extraction.jsonl is empty, which contractix refuses")
    elif not absent:
        warnings.add("no cell is 'not stated', so contractix will report a hallucination rate of 100%")
    return warnings.lines()


def _rows(
    document: GoldDocument, gold: Gold, warnings: GroupedWarnings
) -> tuple[list[dict[str, Any]], dict[str, Any] | None]:
    fields = gold.schema.type(document.type).fields
    rows: list[dict[str, Any]] = []
    flags = None
    for name, label in document.labels.items():
        if name in fields and type_of(fields[name]).scored_by_item:
            if label.value is None:
                warnings.add("left out, since flags cannot be 'not stated'", document.spelling)
            else:
                if flags is not None:
                    warnings.add(
                        "contractix has one list of flags, so checklists are merged", document.spelling
                    )
                flags = (flags or {}) | label.value
                for rule, severity in label.value.items():
                    if severity and severity != fields[name].items.get(rule):
                        warnings.add("contractix fails a run where a severity differs from its rule's", rule)
            continue
        row: dict[str, Any] = {"doc": document.spelling, "field": name}
        row |= {"not_found": True} if label.value is None else {"value": label.value}
        rows.append(row | {"citations": label.citations} if label.citations else row)
        if label.citations and label.evidence:
            warnings.add(
                "contractix stops at a citation that its own parser does not yield; see import clauses"
            )
    warn_of_withheld(document, warnings)
    return rows, flags


def _flags_row(document: GoldDocument, flags: dict[str, Any], warnings: GroupedWarnings) -> dict[str, Any]:
    expected = [{"ruleId": rule, "severity": severity} for rule, severity in flags.items() if severity]
    for flag in expected:
        if flag["severity"] not in _SEVERITIES:
            warnings.add(
                "contractix knows only the severities red, amber and info, not", str(flag["severity"])
            )
    not_expected = [rule for rule, severity in flags.items() if not severity]
    return {"doc": document.spelling, "expected": expected, "notExpected": not_expected}


FORMAT = Format("contractix", _fits, _read, _write)
