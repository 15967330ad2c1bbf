"""Importing a run's predictions and importing gold."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from labeller import formats, ingest
from labeller.core.entries import DocumentEntries, Entries
from labeller.core.errors import LabellerError, NotSaved, suggestion
from labeller.core.events import Origin
from labeller.core.exact_json import dumps
from labeller.core.marks import DocumentInfo
from labeller.core.plain_text import counted, listed
from labeller.core.schema import Schema
from labeller.core.values import Conventions
from labeller.db import log
from labeller.workspace.base import Workspace
from labeller.workspace.imported_labels import ImportedLabels
from labeller.workspace.intake import Intake, intake


@dataclass
class Imported:
    format: str
    documents: int = 0
    without_text: int = 0
    written: int = 0
    """Predictions, or labels."""
    unchanged: int = 0
    flagged: list[str] = field(default_factory=list)
    """A line for each gold value that could not be read."""
    warnings: list[str] = field(default_factory=list)


def import_predictions(
    ws: Workspace, source: Path | Entries, name: str, format: str | None = None, type_name: str | None = None
) -> Imported:
    if not name.strip() or not name.isprintable():
        raise LabellerError("a run needs a printable name; pass one with --name")
    entries = (
        formats.read_entries(source, "predictions", ws.schema, format) if isinstance(source, Path) else source
    )
    label = str(source) if isinstance(source, Path) else "the predictions"
    result = Imported(entries.format, warnings=list(entries.warnings))
    given = Counter(field for document in entries.documents for field in document.entries)
    known = [name for kind in ws.schema.types.values() for name in kind.current_names]
    if not given.keys() & set(known):
        raise LabellerError(
            f"{label}: none of its fields ({listed(list(given)) or 'it has none'}) is in schema.toml; "
            "add them there, or draft a schema with `labeller init DIR --from FILE`"
        )
    if unknown := [field for field in given if field not in known]:
        result.warnings.append(f"Not in schema.toml, so kept but not shown: {listed(unknown)}.")
    body: dict[str, Any] = {"name": name, "digest": _digest(entries), "format": entries.format}
    with intake(ws, "predictions") as taken:
        if name in ws.runs:
            if ws.runs[name].body["digest"] != body["digest"]:
                raise LabellerError(
                    f"{label}: the run {name!r} has other predictions, and a run never changes; choose a new --name"
                )
            result.unchanged = given.total()
            return result
        conventions = column_conventions(ws.schema, entries)
        body["conventions"] = {field: [c.decimal, c.day_first] for field, c in conventions.items()}
        for info, document in _documents(taken, entries, type_name, result, strict=False):
            taken.batch.add(log.prediction_row(name, info.id, document.entries))
            result.written += len(document.entries)
        taken.batch.add(ws.record("run", body, f"run/{name}"))
    return result


def _digest(entries: Entries) -> str:
    """Of what the file says, whatever its name, layout and order."""
    running = hashlib.sha256()
    for document in sorted(entries.documents, key=lambda document: document.id):
        for entry in document.entries.values():
            entry.place = ""
        running.update(dumps([document.id, document.entries], sort_keys=True).encode())
    return "sha256:" + running.hexdigest()


def import_gold(
    ws: Workspace,
    source: Path | Entries,
    format: str | None = None,
    origin: Origin | None = None,
    reason: str | None = None,
    type_name: str | None = None,
) -> Imported:
    entries = formats.read_entries(source, "gold", ws.schema, format) if isinstance(source, Path) else source
    result = Imported(entries.format, warnings=list(entries.warnings))
    default_reason = source.resolve().name if isinstance(source, Path) else "imported"
    with intake(ws, "gold") as taken:
        labels = ImportedLabels(ws, column_conventions(ws.schema, entries), origin, reason, default_reason)
        for info, document in _documents(taken, entries, type_name, result, strict=True):
            if document.id != (info.spelling or info.id):
                taken.set(info, "spelling", document.id)
            taken.set_extras(info, document)
            taken.batch.add(*map(log.event_row, labels.events(info, document, taken.batch)))
    result.written, result.unchanged, result.flagged = labels.written, labels.unchanged, labels.flagged
    if labels.unplaced:
        result.warnings.append(
            f"{counted(labels.unplaced, 'label has', 'labels have')} quotes that could not be placed in the text. "
            "They are kept, but not as evidence."
        )
    return result


def column_conventions(schema: Schema, entries: Entries) -> dict[str, Conventions]:
    """How each of the file's columns spells numbers and dates, as far as its own values show."""
    fields = {
        old: kind.fields[name] for kind in schema.types.values() for old, name in kind.current_names.items()
    }
    columns: dict[str, list[Any]] = {}
    for document in entries.documents:
        for name, entry in document.entries.items():
            columns.setdefault(name, []).append(entry.value)
    layout = Conventions(decimal=",") if entries.decimal_comma and not schema.locale else Conventions()
    return {
        name: Conventions.of_column(fields[name], values).or_else(layout)
        for name, values in columns.items()
        if name in fields
    }


def _documents(
    taken: Intake, entries: Entries, type_name: str | None, result: Imported, *, strict: bool
) -> Iterator[tuple[DocumentInfo, DocumentEntries]]:
    """Each document of the file, found or made, with its type and any text that the file holds for it."""
    schema = taken.ws.schema
    if type_name:
        schema.type(type_name)
    spelt: dict[str, str] = {}
    untyped, other_text = [], []
    total = len(entries.documents)
    entries.documents.reverse()
    while entries.documents:
        # Letting each document go once it is staged keeps a large import's memory down.
        document = entries.documents.pop()
        try:
            info = taken.info(taken.directory.find(document.id) or document.id)
            if spelt.setdefault(info.id, document.id) != document.id:
                raise LabellerError(
                    f"{document.id!r} and {spelt[info.id]!r} are one document; spell it one way"
                )
            if document.text and document.text.strip():
                frozen = ingest.freeze_text(document.text, verbatim=True)
                if info.text_hash is None:
                    taken.set_text(info, frozen, document.id)
                elif info.text_hash != frozen.hash:
                    other_text.append(info.id)
            taken.set_type(info, info.type or type_name or _fitting_type(schema, document, strict))
        except NotSaved:
            raise
        except LabellerError as error:
            raise LabellerError(f"{document.place or document.id}: {error}") from None
        if info.type is None:
            untyped.append(info.id)
        result.documents += 1
        result.without_text += info.edition is None
        yield info, document
        taken.ws.progress("Importing", result.documents, total)
    if untyped:
        result.warnings.append(
            f"No one type fits {listed(untyped)}; set it with `labeller mark DOC --type TYPE`."
        )
    if other_text:
        result.warnings.append(
            f"The file holds other text for {listed(other_text)}. The frozen text stays, and quotes decide."
        )


def _fitting_type(schema: Schema, document: DocumentEntries, strict: bool) -> str | None:
    if document.type in schema.types:
        return document.type
    fit = {
        name: len(document.entries.keys() & kind.current_names.keys()) for name, kind in schema.types.items()
    }
    best = [name for name in fit if fit[name] == max(fit.values())]
    if len(best) > 1 and strict and document.entries:
        if not max(fit.values()):
            name = next(iter(document.entries))
            known = [field for kind in schema.types.values() for field in kind.active]
            raise LabellerError(f"schema.toml has no field {name!r}; {suggestion(name, known)}")
        raise LabellerError(f"the fields of {document.id} fit {' and '.join(best)}; pass --type")
    return best[0] if len(best) == 1 else None
