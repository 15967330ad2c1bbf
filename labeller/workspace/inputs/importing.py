"""Importing a run's predictions and importing gold."""

import hashlib
import shlex
from collections import Counter
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from msgspec import UNSET

from labeller import formats
from labeller.core.entries import Entries, Entry, Role, Usage, as_format_1
from labeller.core.errors import LabellerError
from labeller.core.events import Origin
from labeller.core.exact_json import dumps
from labeller.core.field_types import conventions_of_column
from labeller.core.plain_text import counted, listed
from labeller.core.records import Run, RunIds
from labeller.core.schema import Schema
from labeller.core.values import Conventions
from labeller.db import log
from labeller.workspace.base import Workspace
from labeller.workspace.document_ids import directory
from labeller.workspace.families import family_directory
from labeller.workspace.inputs.imported_documents import Imported, documents_of
from labeller.workspace.inputs.imported_labels import ImportedLabels
from labeller.workspace.inputs.intake import intake


def check_run_name(name: str) -> None:
    if not name.strip() or not name.isprintable():
        raise LabellerError("a run needs a printable name; pass one with --name")


def import_predictions(
    ws: Workspace,
    source: Path | Entries,
    name: str,
    format: str | None = None,
    type_name: str | None = None,
    *,
    sheet: str | None = None,
    workers: int = 1,
) -> Imported:
    check_run_name(name)
    entries = _entries_of(ws, source, "predictions", format, sheet)
    label = str(source) if isinstance(source, Path) else "the predictions"
    result = Imported(entries.format, warnings=list(entries.warnings))
    given = Counter(field for document in entries.documents for field in document.entries)
    known = [name for doc_type in ws.schema.types.values() for name in doc_type.current_names]
    if advice := _checklist_advice(ws.schema, entries, source):
        # A run never changes, but it may come before its field: only one with nothing else is refused.
        if not given.keys() & set(known):
            raise LabellerError(advice)
        result.warnings.append(advice)
    if not given and (failed := [each.failure for each in entries.documents if each.failure]):
        raise LabellerError(
            f"{label}: no document has an answer, as {listed(list(dict.fromkeys(failed)), 3)}"
        )
    if not given.keys() & set(known):
        raise LabellerError(
            f"{label}: none of its fields ({listed(list(given)) or 'it has none'}) is in schema.toml; "
            "add them there, or draft a schema with `labeller init DIR --from FILE`"
        )
    if unknown := [field for field in given if field not in known]:
        result.warnings.append(f"Not in schema.toml, so kept but not shown: {listed(unknown)}.")
    with ws.busy("Checking the predictions"):
        run_digest = _digest(entries)
        conventions = column_conventions(ws.schema, entries)
    with intake(ws, "predictions", workers) as taken:
        if name in ws.runs:
            if ws.runs[name].body.digest != run_digest:
                raise LabellerError(
                    f"{label}: the run {name!r} has other predictions, and a run never changes; "
                    "choose a new --name"
                )
            result.unchanged = given.total()
            return result
        columns = {field: (each.decimal, each.day_first) for field, each in conventions.items()}
        spellings = {}
        for info, document in documents_of(taken, entries, type_name, result, strict=False):
            if document.id != info.id:
                spellings[info.id] = document.id
            if document.failure and not document.entries:
                result.failed += 1
                fields = ws.schema.types[info.type].active if info.type else {}
                document.entries = dict.fromkeys(fields, Entry(None, "failed", problem=document.failure))
            taken.batch.add(log.prediction_row(name, info.id, document.entries))
            result.written += len(document.entries)
        usage = UNSET if entries.usage == Usage() else entries.usage
        run = Run(name, run_digest, entries.format, columns, usage, entries.prompt or UNSET)
        taken.batch.add(ws.record(run, f"run/{name}"))
        if spellings:
            taken.batch.add(ws.record(RunIds(name, spellings)))
    return result


def _entries_of(
    ws: Workspace, source: Path | Entries, role: Role, format: str | None, sheet: str | None
) -> Entries:
    if not isinstance(source, Path):
        return source
    with ws.busy(f"Reading {source.name}"):
        return formats.read_entries(source, role, ws.schema, format, sheet=sheet, own_file=_own_files(ws))


def _own_files(ws: Workspace) -> Callable[[str], str | None]:
    """A document's text where that is its file byte for byte, so that another tool's offsets hold in it."""
    known = cache(lambda: directory(ws))

    def own_file(reference: str) -> str | None:
        doc = known().find(reference)
        info = log.infos(ws.db, [doc]).get(doc) if doc else None
        if info and info.edition and info.source.original == info.text_hash:
            return log.frozen_text(ws.db, info.edition).text
        return None

    return own_file


def _checklist_advice(schema: Schema, entries: Entries, source: Path | Entries) -> str | None:
    """What to run, where a file holds red flags and the schema has no place for them."""
    name = formats.FLAGS_FIELD
    if entries.format != "contractix" or any(
        name in doc_type.current_names for doc_type in schema.types.values()
    ):
        return None
    if not isinstance(source, Path) or not any(name in document.entries for document in entries.documents):
        return None
    return (
        f"{source.name}: holds red flags, and schema.toml has no checklist; run `labeller import checklist "
        f"{shlex.quote(str(source))}`, or give that command your catalogue of rules, and import this again"
    )


def _digest(entries: Entries) -> str:
    """Of what the file says, whatever its name, layout and order."""
    running = hashlib.sha256()
    for document in sorted(entries.documents, key=lambda document: document.id):
        for entry in document.entries.values():
            entry.place = ""
        said = {name: as_format_1(entry) for name, entry in document.entries.items()}
        running.update(dumps([document.id, said], sort_keys=True).encode())
    return "sha256:" + running.hexdigest()


def import_gold(
    ws: Workspace,
    source: Path | Entries,
    format: str | None = None,
    origin: Origin | None = None,
    reason: str | None = None,
    type_name: str | None = None,
    *,
    sheet: str | None = None,
    workers: int = 1,
) -> Imported:
    entries = _entries_of(ws, source, "gold", format, sheet)
    result = Imported(entries.format, warnings=list(entries.warnings))
    if advice := _checklist_advice(ws.schema, entries, source):
        raise LabellerError(advice)
    default_reason = source.resolve().name if isinstance(source, Path) else "imported"
    with intake(ws, "gold", workers) as taken:
        labels = ImportedLabels(
            ws,
            column_conventions(ws.schema, entries),
            origin,
            reason,
            default_reason,
            is_export=entries.format in ("native", "csv-parts"),
        )
        for info, document in documents_of(taken, entries, type_name, result, strict=True):
            if document.id != (info.spelling or info.id):
                taken.set(info, "spelling", document.id)
            taken.set_extras(info, document)
            taken.add_events(info, labels.events(info, document, taken.batch))
    result.written, result.unchanged, result.flagged = labels.written, labels.unchanged, labels.flagged
    if labels.disputed:
        result.warnings.append(
            f"The file's annotators disagree on {counted(len(labels.disputed), 'cell')}: "
            f"{listed(labels.disputed)}. Settle disputes with `labeller reconcile`."
        )
    if labels.unplaced:
        result.warnings.append(
            f"{counted(labels.unplaced, 'label has', 'labels have')} quotes that could not be placed "
            "in the text. They are kept, but not as evidence."
        )
    if outside := _outside_their_families(ws, labels.quoting):
        result.warnings.append(
            f"Some labels quote a document outside their family: {listed(outside)}. The quotes are kept, "
            "but not as evidence. `labeller mark DOC --amends BASE` links documents."
        )
    return result


def _outside_their_families(ws: Workspace, quoting: set[tuple[str, str]]) -> list[str]:
    return [
        f"{doc} quotes {other}" for doc, other in sorted(quoting) if not family_directory(ws, doc).find(other)
    ]


def column_conventions(schema: Schema, entries: Entries) -> dict[str, Conventions]:
    """How each of the file's columns spells numbers and dates, as far as its own values show."""
    fields = {
        old: doc_type.fields[name]
        for doc_type in schema.types.values()
        for old, name in doc_type.current_names.items()
    }
    columns: dict[str, list[Any]] = {}
    for document in entries.documents:
        for name, entry in document.entries.items():
            columns.setdefault(name, []).extend(each.value for each in (entry, *entry.contenders))
    if entries.format == "xlsx":
        # We spell a workbook's percentages, so they say nothing of how its author types numbers.
        columns = {
            name: [raw for raw in raws if not _is_plain_percentage(raw)] for name, raws in columns.items()
        }
    layout = Conventions(decimal=",") if entries.decimal_comma and not schema.locale else Conventions()
    own = {name: conventions_of_column(fields[name], columns[name]) for name in columns if name in fields}
    if entries.format in formats.TABLE_FORMATS:  # One program saved all of a table's columns.
        layout = Conventions.shared_by(own.values()).or_else(layout)
    return {name: column.or_else(layout) for name, column in own.items()}


def _is_plain_percentage(raw: Any) -> bool:
    return isinstance(raw, str) and raw.endswith("%") and "," not in raw
