"""Files that hold one document in each row."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

from labeller.core.entries import DocumentEntries
from labeller.core.errors import LabellerError
from labeller.core.field_types.error_cells import is_error_cell
from labeller.formats import keys, squad
from labeller.formats.entry_collector import EntryCollector
from labeller.formats.files import name_of
from labeller.formats.json_records import JsonRecord, read_records
from labeller.formats.label_studio_texts import file_at
from labeller.formats.registry import JSON_EXTENSIONS, is_table
from labeller.formats.tables import TABLE_EXTENSIONS, Table, check_sheet, read_table

ROW_EXTENSIONS = (*JSON_EXTENSIONS, *TABLE_EXTENSIONS)
_TEXTS = keys.TEXTS + keys.spellings("document contract context input")
_LABELS = keys.spellings("extractions annotations predictions fields")

_Row = tuple[str, dict[str, Any], Any]
"""Its place, its cells, and the id that it has if no cell gives one."""


def read_document_rows(
    path: Path, sheet: str | None = None, warn: Callable[[str], None] = lambda warning: None
) -> list[DocumentEntries]:
    """A row whose text is blank comes back with `text` None, for the caller to report.

    Only SQuAD's documents come with entries, whose offsets count in the text exactly as it is given.
    """
    collector = EntryCollector("gold", None)
    check_sheet(path, sheet)
    if is_table(path):
        table = read_table(path, trim=False, sheet=sheet)
        for warning in table.warnings:
            warn(warning)
        _read_rows(_table_rows(table), collector)
    else:
        records = read_records(path)
        head = list(islice(records, 1))
        if head and squad.fits(head[0]):
            squad.read(chain(head, records), collector)
        else:
            _read_rows(_json_rows(chain(head, records)), collector)
    if not collector.documents:
        raise LabellerError(f"{name_of(path)}: holds no documents; give each row an id and a text")
    return list(collector.documents.values())


def _read_rows(rows: Iterable[_Row], collector: EntryCollector) -> None:
    for place, row, fallback in rows:
        text_key = keys.find(row, _TEXTS)
        text = row.pop(text_key) if text_key else None
        if not text_key or not isinstance(text, str | None):
            raise LabellerError(f'{place}: has no text; put the document under "text"')
        id_key = keys.find(row, keys.ANY_IDS)
        document = collector.document(row.pop(id_key) if id_key else fallback, place)
        text = text if text and text.strip() and not is_error_cell(text) else None
        if document.place != place and document.text != text:
            raise LabellerError(
                f"{place}: {document.id!r} has other text at {document.place}; give each its own id"
            )
        document.text = text
        for key, value in row.items():
            if keys.fold(key) in (*keys.TEXTS, "type"):  # A bare `type` need not be one of the schema's.
                document.carried[key] = value
            elif keys.fold(key) not in _LABELS:
                collector.carry(document, key, value)


def _table_rows(table: Table) -> Iterator[_Row]:
    text_key = keys.find(table.header, _TEXTS)
    for place, row in table.rows:
        yield place, row | {text_key: str(row.get(text_key, ""))} if text_key else row, None


def _json_rows(records: Iterable[JsonRecord]) -> Iterator[_Row]:
    for record in records:
        row = record.data
        if isinstance(row.get("data"), dict) and not keys.find(row, _TEXTS):  # A Label Studio task.
            if path := file_at(row["data"].get(keys.find(row["data"], _TEXTS))):
                raise LabellerError(
                    f"{record.place}: its text is a URL, which is never fetched; add the file {path} itself"
                )
            yield record.place, row["data"], row.get("id")
        else:
            yield record.place, row, record.key or record.stem
