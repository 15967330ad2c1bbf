"""Inspect AI: a sample for each document. It runs as it is, so its input holds the text, once."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from labeller.core.errors import LabellerError
from labeller.core.exact_json import dumps
from labeller.core.release import Gold, GoldDocument
from labeller.formats import harness_samples, keys
from labeller.formats.entry_collector import EntryCollector
from labeller.formats.files import json_in
from labeller.formats.format import Format
from labeller.formats.grouped_warnings import GroupedWarnings
from labeller.formats.json_records import JsonRecord
from labeller.formats.writing import answer_text, create


def _sample(document: GoldDocument, text: str | None, task: str, warnings: GroupedWarnings) -> dict[str, Any]:
    prompt = f"{task}\n\nDocument: {document.spelling}\n\n"
    metadata = harness_samples.marks_of(document) | harness_samples.extras_of(document)
    if citations := {name: label.citations for name, label in document.labels.items() if label.citations}:
        metadata["citations"] = citations
    if also := {
        n: harness_samples.also_answers(label, warnings) for n, label in document.labels.items() if label.also
    }:
        metadata["also"] = also
    if text:
        metadata["text_start"] = len(prompt)
    return {
        "id": document.spelling,
        "input": prompt + text if text else prompt.rstrip(),
        "target": answer_text({name: label.value for name, label in document.labels.items()}),
        "metadata": metadata,
    }


def _write(gold: Gold, folder: Path) -> list[str]:
    warnings = GroupedWarnings()
    warnings.add(
        "a target is a JSON object of a document's labelled fields; Inspect's match() and exact() compare "
        "it as one text, so use a scorer that parses it and compares each key"
    )
    with create(folder / "dataset.jsonl") as file:
        for document in harness_samples.labelled_documents(gold, "Inspect", warnings):
            text = gold.text(document)
            file.write(
                dumps(
                    _sample(
                        document,
                        text,
                        harness_samples.task_of(gold.schema.type(document.type), document.labels),
                        warnings,
                    )
                )
                + "\n"
            )
            if text:
                warnings.add("the dataset holds the documents' full text; share it only as you would them")
            else:
                warnings.add("the input names the document but has no text to give, for", document.spelling)
    return warnings.lines()


def _fits(record: JsonRecord) -> bool:
    data = record.data
    return (
        {"id", "input"} <= data.keys() <= {"id", "input", "target", "metadata"}
        and isinstance(data.get("target"), str)
        and data["target"].startswith("{")
    )


def _read(records: Iterable[JsonRecord], collector: EntryCollector) -> None:
    for record in records:
        data, place = record.data, record.place
        keys.refuse_misspelt(data, ("target", "input", "metadata"), place)
        document = collector.document(data.get("id"), place)
        target = data.get("target")
        values = json_in(target) if isinstance(target, str) else target
        if not isinstance(values, dict):
            raise LabellerError(f'{place}: "target" must hold a JSON object from field names to values')
        metadata = harness_samples.mapping(data, "metadata", place)
        harness_samples.read_marks(metadata, document, collector, place)
        citations = harness_samples.mapping(metadata, "citations", place)
        for name, value in values.items():
            entry = harness_samples.exact_entry(value, harness_samples.texts(citations, name, place), place)
            collector.put(document, name, entry)
        prompt, start = data.get("input"), metadata.get("text_start")
        # After an edit of the prompt the offset is wrong, and would freeze the wrong text.
        if isinstance(prompt, str) and type(start) is int:
            if prompt[:start].endswith(f"Document: {data['id']}\n\n"):
                document.text = prompt[start:]
            else:
                collector.warnings.add("the input was edited, so its text was not taken, for", document.id)


FORMAT = Format("inspect", _fits, _read, _write, holds_alternatives=True)
