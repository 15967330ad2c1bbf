"""eval-harness: a YAML dataset with a sample for each labelled cell, its value written as JSON text."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from labeller.core.exact_json import dumps
from labeller.core.release import Gold
from labeller.formats.entry_collector import EntryCollector
from labeller.formats.files import json_values_in
from labeller.formats.format import Format
from labeller.formats.grouped_warnings import GroupedWarnings
from labeller.formats.harness_samples import CellSample, cell_samples, names_a_cell, read_cell
from labeller.formats.json_records import JsonRecord
from labeller.formats.writing import answer_text, create

NAME = "contracts.extraction"
"""The same in every release, since the host application registers the dataset under it."""
# JSON leaves these as they are, but YAML forbids them or takes them for line breaks.
_UNPRINTABLE = re.compile("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")


def _inline(value: Any) -> str:
    """Every string is double-quoted on one line, so no parser takes it for a date, number or boolean."""
    if isinstance(value, list):
        return f"[{', '.join(map(_inline, value))}]"
    return _UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", dumps(value))


def _lines(sample: CellSample) -> Iterator[str]:
    document = sample.document
    tags = [sample.input["field"], *document.tags]
    if document.held_out:
        tags.append("held-out")
    metadata = {"tags": list(dict.fromkeys(tags))} | sample.metadata
    if "document" in metadata:  # As JSON text, since YAML parsers disagree on keys and numbers.
        metadata["document"] = dumps(metadata["document"])
    yield f"  - id: {_inline(sample.id)}\n    input:\n"
    yield from (f"      {key}: {_inline(part)}\n" for key, part in sample.input.items())
    yield f"    expected_output: {_inline(answer_text(sample.value))}\n    metadata:\n"
    yield from (f"      {key}: {_inline(part)}\n" for key, part in metadata.items())


def _write(gold: Gold, folder: Path) -> list[str]:
    warnings = GroupedWarnings()
    warnings.add(f"register the dataset under the name {NAME}, or eval-harness refuses it")
    warnings.add(
        "exact-match compares bytes: answer in compact JSON with sorted keys, text in quotes, "
        "and null for not stated"
    )
    with create(folder / "dataset.yaml") as file:
        file.write(f'schema_version: "eval-harness.dataset.v1"\nname: {_inline(NAME)}\nsamples:')
        opening = "\n"
        for sample in cell_samples(gold, "eval-harness", warnings):
            file.write(opening + "".join(_lines(sample)))
            opening = ""
            citations = sample.metadata.get("citations", ())
            if not citations:
                warnings.add("citation-groundedness cannot score the samples that have no citations")
            for path in citations:
                if len(path) < 3:
                    warnings.add("citation-groundedness finds a short path in almost any output", path)
            if isinstance(sample.value, dict) and sample.value.keys() < {
                *sample.field.keys,
                *sample.field.items,
            }:
                warnings.add("exact-match fails a complete answer against the partial object in", sample.id)
        file.write(" []\n" if opening else "")
    return warnings.lines()


def _decode(holder: Any, key: str) -> None:
    """Text that is not JSON, as a person may type it, stays text."""
    if isinstance(holder, dict) and isinstance(holder.get(key), str):
        for value in json_values_in(holder[key]):
            holder[key] = value


def _read(records: Iterable[JsonRecord], collector: EntryCollector) -> None:
    for record in records:
        _decode(record.data, "expected_output")
        _decode(record.data.get("metadata"), "document")
        read_cell(record.data, "expected_output", collector, record.place)


def _fits(record: JsonRecord) -> bool:
    return names_a_cell(record.data) and "expected_output" in record.data


FORMAT = Format("eval-harness", _fits, _read, _write, holds_alternatives=True)
