"""What the general harnesses share: samples with an id, an input and metadata."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

from labeller.core.entries import DocumentEntries, Entry
from labeller.core.errors import LabellerError
from labeller.core.field_types import type_of
from labeller.core.release import Gold, GoldDocument, GoldLabel
from labeller.core.schema import DocumentType, Field, Value
from labeller.formats import keys
from labeller.formats.entry_collector import EntryCollector
from labeller.formats.grouped_warnings import GroupedWarnings
from labeller.formats.writing import answer_text, right_values, warn_of_unsaid, warn_of_withheld

_LACKING = "quotes, rules, reasons or who labelled"
_NOT_IN_AN_ID = re.compile(r"[#%\s]")


@dataclass
class CellSample:
    id: str
    input: dict[str, str]
    value: Value
    field: Field
    metadata: dict[str, Any]
    document: GoldDocument


def task_of(doc_type: DocumentType, names: Iterable[str]) -> str:
    """A prompt that asks for these fields."""
    questions = (
        f"- {field.name} ({type_of(field).json_words(field)})"
        + (f": {field.description}" if field.description else "")
        for field in map(doc_type.fields.__getitem__, names)
    )
    return (
        "Read the document and answer with one JSON object that has these keys. "
        "Give null where the document does not state a value.\n\n" + "\n".join(questions)
    )


def documents_with_text(
    gold: Gold, harness: str, warnings: GroupedWarnings, lacking: str = _LACKING
) -> Iterator[tuple[GoldDocument, str]]:
    warnings.add("the export holds the documents' full text; share it only as you would them")
    for document in labelled_documents(gold, harness, warnings, lacking):
        if text := gold.text(document):
            yield document, text
        else:
            warnings.add("left out, having no text", document.spelling)


def labelled_documents(
    gold: Gold, harness: str, warnings: GroupedWarnings, lacking: str = _LACKING
) -> Iterator[GoldDocument]:
    warn_of_unsaid(harness, lacking, warnings)
    empty = True
    for document in gold.documents():
        warn_of_withheld(document, warnings)
        if document.labels:
            empty = False
            yield document
        else:
            warnings.add("left out, having no label", document.spelling)
    if empty:
        warnings.add(f"there are no samples, so {harness} has nothing to run")


def cell_samples(gold: Gold, harness: str, warnings: GroupedWarnings) -> Iterator[CellSample]:
    """A sample for each labelled cell. It names its document, since the text would repeat for each field."""
    warnings.add("a sample names its document and holds no text; the system under test must look it up")
    for document in labelled_documents(gold, harness, warnings):
        fields = gold.schema.type(document.type).fields
        once = extras_of(document)
        for name, label in document.labels.items():
            metadata = {"citations": list(label.citations)} if label.citations else {}
            if label.also:
                metadata["also"] = also_answers(label, warnings)
            # With no "#" in the field's part, two cells never share an id.
            ending = _NOT_IN_AN_ID.sub(lambda found: quote(found[0]), name)
            yield CellSample(
                f"{document.spelling}#{ending}",
                {"doc": document.spelling, "field": name},
                label.value,
                fields[name],
                metadata | marks_of(document) | once,
                document,
            )
            once = {}


def also_answers(label: GoldLabel, warnings: GroupedWarnings) -> list[str]:
    warnings.add(
        "accepted alternatives are in the metadata, under 'also'; only a scorer of your own reads them"
    )
    return [answer_text(value) for value in right_values(label)[1:]]


def marks_of(document: GoldDocument) -> dict[str, Any]:
    return {"doc_type": document.type} | ({"held_out": True} if document.held_out else {})


def extras_of(document: GoldDocument) -> dict[str, Any]:
    extras = {"carried": document.carried, "tags": document.tags, "notes": document.notes}
    return {"document": kept} if (kept := {key: part for key, part in extras.items() if part}) else {}


def names_a_cell(data: dict[str, Any]) -> bool:
    return isinstance(data.get("input"), dict) and {"doc", "field"} <= data["input"].keys()


def mapping(data: dict[str, Any], key: str, place: str) -> dict[str, Any]:
    found = data.get(key) or {}
    if not isinstance(found, dict):
        raise LabellerError(f"{place}: {key!r} must be an object; correct it, or export again")
    return found


def texts(data: dict[str, Any], key: str, place: str) -> tuple[str, ...]:
    found = data.get(key) or []
    if not isinstance(found, list) or not all(isinstance(item, str) for item in found):
        raise LabellerError(f"{place}: {key!r} must be a list of strings; correct it, or export again")
    return tuple(found)


def read_marks(
    metadata: dict[str, Any], document: DocumentEntries, collector: EntryCollector, place: str
) -> None:
    for key in ("doc_type", "held_out"):
        if key in metadata:
            collector.carry(document, key, metadata[key])
    if extras := mapping(metadata, "document", place):
        document.carried |= mapping(extras, "carried", place)
        document.tags, document.notes = texts(extras, "tags", place), texts(extras, "notes", place)


def exact_entry(value: Any, citations: tuple[str, ...], place: str) -> Entry:
    """An answer is the value itself, even an object with keys such as `value` or `quote`."""
    return Entry(value, "not_stated" if value is None else "stated", citations=citations, place=place)


def read_cell(data: dict[str, Any], answer: str, collector: EntryCollector, place: str) -> None:
    """A sample without its `answer` key is unlabelled."""
    keys.refuse_misspelt(data, (answer, "input", "metadata"), place)
    if not names_a_cell(data) or (name := keys.as_name(data["input"]["field"])) is None:
        raise LabellerError(f'{place}: names no cell; give its "input" a "doc" and a "field"')
    document = collector.document(data["input"]["doc"], place)
    metadata = mapping(data, "metadata", place)
    read_marks(metadata, document, collector, place)
    if answer in data:
        collector.put(document, name, exact_entry(data[answer], texts(metadata, "citations", place), place))
    else:
        collector.warnings.add(f"unlabelled, having no {answer!r}", f"{document.id} {name}")
