"""Our own export: a line for each document, with evidence and provenance."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import msgspec
from msgspec import Struct

from labeller.core.document import Clause, FrozenText
from labeller.core.entries import DocumentEntries, Entry, Quote
from labeller.core.errors import LabellerError
from labeller.core.exact_json import decoder, dumps
from labeller.core.layout import NO_LAYOUT, Layout
from labeller.core.release import Gold, GoldDocument, GoldLabel
from labeller.formats import keys
from labeller.formats.entry_collector import EntryCollector
from labeller.formats.format import Format
from labeller.formats.json_records import JsonRecord, read_records
from labeller.formats.writing import create

_FILE = "gold.jsonl"
TEXTS = "texts.jsonl"
"""Beside gold/, which a harness may read whole."""
_PROVENANCE = ("annotator", "origin", "how", "time", "events", "guidelines", "runs", "unassisted")
_DOCUMENT_KEYS = frozenset(GoldDocument.__struct_fields__)
_LABEL_KEYS = frozenset(GoldLabel.__struct_fields__)


def _document(record: JsonRecord) -> GoldDocument:
    try:
        document = msgspec.convert(record.data, GoldDocument)
    except msgspec.ValidationError as error:
        problem = " ".join(str(error).split())
        raise LabellerError(f"{record.place}: not a native export ({problem}); export it again") from None
    unknown = record.data.keys() - _DOCUMENT_KEYS
    for label in record.data.get("labels", {}).values():
        unknown |= label.keys() - _LABEL_KEYS
    # Other unknown keys may come from a later labeller.
    for key in sorted(unknown):
        if word := keys.near(key, sorted(_DOCUMENT_KEYS | _LABEL_KEYS)):
            raise LabellerError(f"{record.place}: unknown key {key!r}; did you mean {word!r}?")
    return document


def read_native(path: Path) -> Iterator[GoldDocument]:
    """From gold.jsonl, its folder, or the export folder above that."""
    file = next((file for file in (path / "gold" / _FILE, path / _FILE) if file.is_file()), path)
    return map(_document, read_records(file))


class _Text(Struct, omit_defaults=True):
    id: str
    text: str
    clauses: tuple[Clause, ...] = ()
    pages: tuple[int, ...] = ()
    layout: Layout = NO_LAYOUT


def write_texts(texts: Iterable[tuple[str, FrozenText]], export: Path) -> None:
    with create(export / TEXTS) as file:
        file.writelines(dumps(_Text(doc, t.text, t.clauses, t.pages, t.layout)) + "\n" for doc, t in texts)


def read_texts(export: Path) -> dict[str, FrozenText]:
    try:
        with (export / TEXTS).open("rb") as file:
            rows = [decoder(_Text).decode(line) for line in file]
    except msgspec.MsgspecError as error:
        raise LabellerError(f"{export / TEXTS}: {error}; export it again") from None
    return {row.id: FrozenText(row.text, row.clauses, row.pages, row.layout) for row in rows}


def _entry(label: GoldLabel, place: str) -> Entry:
    return Entry(
        label.value,
        "not_stated" if label.value is None else "stated",
        tuple(
            Quote(span.quote, span.start, span.end, span.part or "", doc=span.doc or "")
            for span in label.evidence
        ),
        label.citations,
        rule=label.rule,
        reason=label.reason,
        provenance={key: getattr(label, key) for key in _PROVENANCE}
        | ({"parts": msgspec.to_builtins(label.parts)} if label.parts else {})
        | ({"accepted": label.accepted} if label.accepted else {}),
        place=place,
        also=label.also,
    )


def _read(records: Iterable[JsonRecord], collector: EntryCollector) -> None:
    spellings = {}
    for record in records:
        gold = _document(record)
        spellings[gold.id] = gold.spelling
        document = collector.document(gold.spelling, record.place)
        document.text = collector.exported_texts.get(gold.id)
        document.type, document.carried, document.held_out = gold.type, gold.carried, gold.held_out
        document.tags, document.notes = gold.tags, gold.notes
        document.amends, document.amendment = gold.amends, gold.amendment
        for name, label in gold.labels.items():
            collector.put(document, name, _entry(label, record.place))
        for name in gold.withheld:
            collector.warnings.add("withheld from the release, so unlabelled", f"{gold.spelling} {name}")
    for document in collector.documents.values():
        _respell(document, spellings)


def _respell(document: DocumentEntries, spellings: dict[str, str]) -> None:
    """A document comes in under its spelling, and others name it by its id."""
    document.amends = document.amends and spellings.get(document.amends, document.amends)
    for entry in document.entries.values():
        entry.quotes = tuple(
            msgspec.structs.replace(quote, doc=spellings[quote.doc]) if quote.doc in spellings else quote
            for quote in entry.quotes
        )


def _write(gold: Gold, folder: Path) -> list[str]:
    with create(folder / _FILE) as file:
        file.writelines(dumps(document) + "\n" for document in gold.documents())
    return []


FORMAT = Format(
    "native", lambda record: {"id", "spelling"} <= record.data.keys(), _read, _write, holds_alternatives=True
)
