"""What every reader fills: the documents of one import, with field names as the schema spells them."""

from collections.abc import Callable
from decimal import Decimal
from typing import Any

from msgspec.structs import replace

from labeller.core.entries import Confidence, DocumentEntries, Entries, Entry, Role, Usage
from labeller.core.errors import LabellerError, Unreadable
from labeller.core.exact_json import dumps
from labeller.core.field_types import type_of
from labeller.core.field_types.error_cells import refuse_error_cell
from labeller.core.schema import Field, Schema
from labeller.formats import keys
from labeller.formats.cells import quotes_under
from labeller.formats.grouped_warnings import GroupedWarnings


class EntryCollector:
    def __init__(self, role: Role, schema: Schema | None) -> None:
        self.role = role
        self.schema = schema
        self.documents: dict[str, DocumentEntries] = {}
        self.own_file: Callable[[str], str | None] = lambda doc: None
        """The text of a document that was added as a plain file, where offsets into that file hold."""
        self.exported_texts: dict[str, str] = {}
        self.decimal_comma = False
        self.cell_numbers: dict[str, int | Decimal] = {}
        """`Table.numbers` of the workbook that is being read."""
        self.descriptions: dict[str, str] = {}
        self.warnings, self.usage = GroupedWarnings(), Usage()
        self.fields: dict[str, Field] = {}
        for doc_type in schema.types.values() if schema else ():
            for name, field in doc_type.fields.items():
                # Types may give one name different keys, and a document's type is not known yet.
                first = self.fields.get(name, field)
                self.fields[name] = replace(first, keys=field.keys | first.keys)
        current = {name: name for name in self.fields}
        kinds = schema.types.values() if schema else ()
        self._names = {
            old: name for doc_type in kinds for old, name in doc_type.current_names.items()
        } | current
        self._folded = {keys.fold(old): name for old, name in (*self._names.items(), *current.items())}
        self._types = {keys.fold(name): name for name in (schema.types if schema else ())}

    def name(self, key: str) -> str:
        """The schema's spelling of a field, or else the file's."""
        if key not in self._names:
            self._names[key] = self._folded.get(keys.fold(key), key)
        return self._names[key]

    def field(self, key: str) -> Field | None:
        return self.fields.get(self.name(key))

    def document(self, raw_id: Any, place: str) -> DocumentEntries:
        name = keys.as_name(raw_id)
        if name is None:
            raise LabellerError(f"{place}: names no document; give it a doc_id")
        if name not in self.documents:
            try:
                refuse_error_cell(name)
            except Unreadable as error:
                raise LabellerError(f"{place}: names no document: {error}") from None
            self.documents[name] = DocumentEntries(name, place=place)
        return self.documents[name]

    def put(self, document: DocumentEntries, key: str, entry: Entry | None) -> None:
        if entry is None:
            return
        name = self.name(key)
        for unread in entry.unread:
            self.warn_of_citation(unread)
        entry.unread = ()
        earlier = document.entries.setdefault(name, entry)
        if earlier is entry:
            return
        same_kind = isinstance(earlier.value, bool) == isinstance(entry.value, bool)
        if not same_kind or (earlier.status, earlier.value) != (entry.status, entry.value):
            raise LabellerError(
                f"{entry.place}: {name!r} of {document.id!r} is {_shown(entry)} here and "
                f"{_shown(earlier)} at {earlier.place}; keep one"
            )
        earlier.quotes = earlier.quotes or entry.quotes
        earlier.citations = earlier.citations or entry.citations

    def warn_of_citation(self, key: str) -> None:
        self.warnings.add("these look like citations, but were not read as evidence", key)

    def fail(self, document: DocumentEntries, why: str) -> None:
        document.failure = why
        outcome = "failed" if self.role == "predictions" else "no cells"
        self.warnings.add(f"{outcome}, as {why}", document.id)

    def put_row(self, document: DocumentEntries, key: str, entry: Entry | None) -> None:
        """As `put`, where a list may come as one row for each item."""
        field = self.field(key)
        if entry and field and type_of(field).has_items and _is_item(entry):
            earlier = document.entries.get(field.name)
            if earlier and earlier.status == "stated" and earlier.value != entry.value:
                if not isinstance(earlier.value, list):
                    earlier.value = [earlier.value]
                    earlier.quotes = quotes_under(earlier.quotes, "0")
                earlier.quotes += quotes_under(entry.quotes, str(len(earlier.value)))
                earlier.value.append(entry.value)
                earlier.citations += entry.citations
                earlier.pages += entry.pages
                return
        self.put(document, key, entry)

    def carry(self, document: DocumentEntries, key: str, value: Any) -> None:
        """Keeps a key that is no field: as the document's text, type, split or tags, or else as it is."""
        folded = keys.fold(key)
        if folded in keys.TEXTS and isinstance(value, str):
            document.text = value if value.strip() else document.text
        elif folded in keys.TYPES and (kind := self._type(value)):
            document.type = kind
        elif folded == "heldout" and keys.truth(value) is not None:
            document.held_out = keys.truth(value)
        elif document.carried.setdefault(key, value) != value:
            self.warnings.add("only a document's first value was kept of", key)

    def _type(self, value: Any) -> str | None:
        name = keys.as_name(value)
        return self._types.get(keys.fold(name)) if name and self.schema else name

    def entries(self, format: str) -> Entries:
        self._rescale()
        documents = list(self.documents.values())
        return Entries(
            format, documents, self.decimal_comma, self.warnings.lines(), self.descriptions, self.usage
        )

    def _rescale(self) -> None:
        """Only the whole file shows whether a confidence of 1 is certainty or one per cent."""
        cells = [
            entry
            for document in self.documents.values()
            for entry in document.entries.values()
            if type(entry.confidence) is Decimal
        ]
        given = (each for entry in cells for each in (entry.confidence, *entry.confidences.values()))
        top = max((each for each in given if type(each) is Decimal), default=Decimal(0))
        if top > 1:
            percent = 10 < top <= 100
            self.warnings.add(
                f"confidences reach {top}, so they were read as {'per cent' if percent else 'bands'}"
            )
            for entry in cells:
                entry.confidence = _rescaled(entry.confidence, percent)
                entry.confidences = {
                    path: _rescaled(each, percent) for path, each in entry.confidences.items()
                }


def _rescaled(confidence: Confidence, percent: bool) -> Confidence:
    return confidence / 100 if percent and type(confidence) is Decimal else str(confidence)


def _is_item(entry: Entry) -> bool:
    return entry.status == "stated" and not isinstance(entry.value, list)


def _shown(entry: Entry) -> str:
    return dumps(entry.value)[:60] if entry.status == "stated" else entry.status.replace("_", " ")
