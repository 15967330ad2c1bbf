"""Every format, and the choice among them for a file or folder."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import chain, groupby
from pathlib import Path
from typing import Any

from labeller.core.entries import Entries, Role
from labeller.core.errors import LabellerError, suggestion
from labeller.core.plain_text import listed
from labeller.core.release import Gold, GoldDocument, refuse_newer_export
from labeller.core.schema import Schema
from labeller.core.schema_text import parse_schema
from labeller.formats import (
    chat,
    contractix,
    eval_harness,
    gold_csv,
    inspect_ai,
    label_studio,
    langextract,
    leaselens,
    native,
    nbest,
    parts_csv,
    plain_json,
    promptfoo,
    snout,
    spreadsheet,
    squad,
    veryfront,
)
from labeller.formats.cells import is_cited
from labeller.formats.entry_collector import EntryCollector
from labeller.formats.files import name_of, read_json, read_text
from labeller.formats.format import Format
from labeller.formats.json_records import JsonRecord, read_records, role_in_name
from labeller.formats.tables import TABLE_EXTENSIONS, check_sheet, is_workbook, read_table

# The first that fits a file reads it, so the most particular shapes come first.
_FORMATS = (
    native.FORMAT,
    *plain_json.RESPONSE_FORMATS,
    squad.FORMAT,
    nbest.FORMAT,
    eval_harness.FORMAT,
    veryfront.FORMAT,
    inspect_ai.FORMAT,
    label_studio.FORMAT,
    langextract.FORMAT,
    snout.FORMAT,
    contractix.FORMAT,
    leaselens.FORMAT,
    plain_json.FORMAT,
    gold_csv.FORMAT,
    parts_csv.FORMAT,
    chat.FORMAT,
    promptfoo.FORMAT,
)
_READERS = {format.name: format for format in _FORMATS if format.read} | {"jsonl": plain_json.FORMAT}
_WRITERS = {format.name: format for format in _FORMATS if format.write}
TABLE_FORMATS = ("csv", "csv-parts", "xlsx")
JSON_EXTENSIONS = (".json", ".jsonl", ".ndjson")
_YAML_EXTENSIONS = (".yaml", ".yml")

IMPORT_FORMATS = (*_READERS, *TABLE_FORMATS)
EXPORT_FORMATS = tuple(_WRITERS)


def check_export_format(format: str) -> None:
    if format not in _WRITERS:
        raise LabellerError(f"there is no export format {format!r}; {suggestion(format, list(_WRITERS))}")


def write_gold(format: str, gold: Gold, folder: Path) -> list[str]:
    """Writes the files of an export's `gold/` into `folder`, and returns warnings."""
    check_export_format(format)
    folder.mkdir(parents=True, exist_ok=True)
    chosen, lost = _WRITERS[format], dict[str, None]()

    def documents() -> Iterator[GoldDocument]:
        for document in gold.documents():
            lost.update(
                (f"{document.spelling} {name}", None) for name, label in document.labels.items() if label.also
            )
            yield document

    assert chosen.write
    warnings = chosen.write(gold if chosen.holds_alternatives else replace(gold, documents=documents), folder)
    if lost:
        warnings.append(
            f"The {format} format has no place for accepted alternatives, so its harness will count "
            f"them as wrong: {listed(list(lost), 3)}."
        )
    return warnings


def read_entries(
    path: Path,
    role: Role,
    schema: Schema | None = None,
    format: str | None = None,
    *,
    sheet: str | None = None,
    own_file: Callable[[str], str | None] | None = None,
) -> Entries:
    """What a file or folder of predictions or gold says. Its values are not yet read by their fields."""
    if format is not None and format not in IMPORT_FORMATS:
        raise LabellerError(
            f"there is no import format {format!r}; {suggestion(format, list(IMPORT_FORMATS))}"
        )
    source = path.parent if path.name == "manifest.json" and _is_export(path.parent) else path
    types: dict[str, Any] = {}
    if _is_export(source):
        exported_as, exported_schema, types = _manifest(source / "manifest.json")
        source, format, schema = source / "gold", format or exported_as, schema or exported_schema
    files = _files(source, role) if source.is_dir() else [source]
    check_sheet(files[0], sheet)
    collector = EntryCollector(role, schema)
    if (
        source.name == "gold"
        and _is_export(source.parent)
        and read_json(source.parent / "manifest.json").get("sample")
    ):
        collector.warnings.add(
            "a sample is not imported; `gate --sample` reads it from the export", source.parent.name
        )
    if source.name == "gold" and _is_export(source.parent) and (source.parent / native.TEXTS).is_file():
        collector.exported_texts = {doc: each.text for doc, each in native.read_texts(source.parent).items()}
    collector.own_file = own_file or collector.own_file
    if format in TABLE_FORMATS or (format is None and is_table(files[0])):
        by_part = [spreadsheet.read(read_table(file, sheet=sheet), collector) for file in files]
        is_xlsx = files[0].suffix.lower().startswith(".xls")
        format = "xlsx" if is_xlsx else "csv-parts" if any(by_part) else "csv"
    else:
        opened = _opened(files, source.is_dir(), _READERS.get(format or ""), collector)
        for found, group in groupby(opened, key=lambda pair: pair[0]):
            assert found.read
            found.read(chain.from_iterable(records for _, records in group), collector)
            format = format or found.name
    # Other files may rightly name documents and no cell, but bare tasks are the wrong file.
    if (
        format is None
        or not collector.documents
        or (format == "label-studio" and not _has_entries(collector))
    ):
        raise LabellerError(
            f"{name_of(path)}: holds no {role}; see docs/formats.md for the shapes that are read"
        )
    for document in collector.documents.values():
        if document.type is None and isinstance(kind := types.get(document.id), str):
            document.type = kind
    return collector.entries(format)


def _has_entries(collector: EntryCollector) -> bool:
    return any(document.entries for document in collector.documents.values())


def is_table(path: Path) -> bool:
    if path.suffix.lower() in (*JSON_EXTENSIONS, *_YAML_EXTENSIONS, *TABLE_EXTENSIONS):
        return path.suffix.lower() in TABLE_EXTENSIONS
    return is_workbook(path) or read_text(path).lstrip()[:1] not in ("{", "[")


def _is_export(path: Path) -> bool:
    return (path / "manifest.json").is_file() and (path / "gold").is_dir()


def exported_texts(path: Path) -> tuple[str, str] | None:
    """The schema and guidelines of an export, given its folder or its manifest."""
    folder = path.parent if path.name == "manifest.json" else path
    manifest = read_json(folder / "manifest.json") if _is_export(folder) else None
    if not isinstance(manifest, dict):
        return None
    refuse_newer_export(manifest, folder)
    schema, guidelines = manifest.get("schema"), manifest.get("guidelines")
    return (schema, guidelines) if isinstance(schema, str) and isinstance(guidelines, str) else None


def _manifest(path: Path) -> tuple[str | None, Schema | None, dict[str, Any]]:
    manifest = read_json(path)
    if not isinstance(manifest, dict):
        raise LabellerError(f"{name_of(path)}: not the manifest of an export; import the gold folder itself")
    refuse_newer_export(manifest, path.parent)
    format, text = manifest.get("format"), manifest.get("schema")
    if format in EXPORT_FORMATS and format not in IMPORT_FORMATS:
        raise LabellerError(f"{path.parent}: a {format} export is not read back; import a native one")
    schema = parse_schema(text, name_of(path)) if isinstance(text, str) else None
    types = manifest.get("document_types")
    return format if format in IMPORT_FORMATS else None, schema, types if isinstance(types, dict) else {}


def _files(folder: Path, role: Role) -> list[Path]:
    try:
        files = sorted(file for file in folder.iterdir() if file.is_file() and file.name[0] not in ".~")
    except OSError as error:
        raise LabellerError(f"{name_of(folder)}: {error.strerror}; check the path") from None
    for extensions in (JSON_EXTENSIONS, TABLE_EXTENSIONS, _YAML_EXTENSIONS):
        if found := [file for file in files if file.suffix.lower() in extensions]:
            # Gold and predictions may lie side by side: a.gold.json and a.pred.json.
            if any(role_in_name(file.stem) == role for file in found):
                return [file for file in found if role_in_name(file.stem) in (role, None)]
            return found
    raise LabellerError(
        f"{name_of(folder)}: holds no JSON, CSV, xlsx or YAML file; give the folder that does"
    )


def _opened(
    files: list[Path], in_folder: bool, format: Format | None, collector: EntryCollector
) -> Iterator[tuple[Format, Iterator[JsonRecord]]]:
    def is_cell(key: str, value: Any) -> bool:
        # Among many files, each is one document, even where all its values are objects.
        lone_object = in_folder and len(files) > 1 and isinstance(value, dict)
        return lone_object or collector.field(key) is not None or is_cited(value, None)

    for file in files:
        if file.suffix.lower() in _YAML_EXTENSIONS:
            from labeller.formats.yaml_records import read_samples

            records, format = read_samples(file), eval_harness.FORMAT
        else:
            records = read_records(file, is_cell)
        head = []
        for record in records:
            head.append(record)
            if record.data != {"fields": {}}:  # An id with nothing under it shows no shape.
                break
        if head:
            found = format or next(each for each in _FORMATS if each.fits and each.fits(head[-1]))
            yield found, chain(head, records)
