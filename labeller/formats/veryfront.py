"""veryfront: an example for each labelled cell, with its value as the reference."""

from collections.abc import Iterable
from decimal import Decimal
from pathlib import Path
from typing import Any

from labeller.core.exact_json import dumps
from labeller.core.release import Gold
from labeller.formats import keys
from labeller.formats.entry_collector import EntryCollector
from labeller.formats.files import json_values_in
from labeller.formats.format import Format
from labeller.formats.grouped_warnings import GroupedWarnings
from labeller.formats.harness_samples import CellSample, cell_samples, names_a_cell, read_cell
from labeller.formats.json_records import JsonRecord
from labeller.formats.writing import create


def _read(records: Iterable[JsonRecord], collector: EntryCollector) -> None:
    for record in records:
        read_cell(record.data, "reference", collector, record.place)


def _is_rounded(value: Any) -> bool:
    if isinstance(value, dict | list):
        return any(map(_is_rounded, value.values() if isinstance(value, dict) else value))
    return type(value) in (int, Decimal) and Decimal(repr(float(Decimal(value)))) != value


def _warn(sample: CellSample, warnings: GroupedWarnings) -> None:
    value, name = sample.value, sample.input["field"]
    if isinstance(value, dict):
        if any(isinstance(value.get(key), str) for key in ("text", "output")):
            warnings.add("exactMatch compares only the 'text' or 'output' key of", name)
        if value.keys() < {*sample.field.keys, *sample.field.items}:
            warnings.add("jsonMatch fails a complete answer against the partial object in", sample.id)
    elif isinstance(value, list) and len(value) > 1 and not sample.field.match.ordered:
        warnings.add("veryfront counts the order of a list, which the schema does not, in", name)
    elif isinstance(value, str) and json_values_in(value):
        warnings.add('jsonMatch parses text that looks like JSON, so that "6" is a number, in', sample.id)
    if _is_rounded(value):
        warnings.add("JavaScript rounds the number in", sample.id)
    if sample.id != sample.id.strip():
        warnings.add("veryfront trims ids, and refuses two that are then equal", repr(sample.id))


def _write(gold: Gold, folder: Path) -> list[str]:
    warnings = GroupedWarnings()
    with create(folder / "dataset.jsonl") as file:
        for sample in cell_samples(gold, "veryfront", warnings):
            row = {"id": sample.id, "input": sample.input, "reference": sample.value}
            file.write(dumps(row | {"metadata": sample.metadata}) + "\n")
            _warn(sample, warnings)
    return warnings.lines()


def _fits(record: JsonRecord) -> bool:
    # A log of results has the same input, with a system's answer beside it.
    answers = (*keys.OF_ROLE["predictions"], "value", "answer", "target")
    return names_a_cell(record.data) and not keys.find(record.data, answers)


FORMAT = Format("veryfront", _fits, _read, _write, holds_alternatives=True)
