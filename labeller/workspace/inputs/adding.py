"""Adding documents: files, folders, rows of a table, and another parser's clauses."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from labeller import formats, ingest
from labeller.core.document import DOCUMENT_EXTENSIONS, IMAGE_EXTENSIONS
from labeller.core.errors import LabellerError, NotSaved
from labeller.ingest.options import USUAL_OPTIONS, ReadOptions
from labeller.workspace.base import FILES, Workspace
from labeller.workspace.inputs.file_intake import FileIntake
from labeller.workspace.inputs.intake import Intake, intake
from labeller.workspace.inputs.reading_pool import read_all


@dataclass
class Added:
    outcomes: Counter[str] = field(default_factory=Counter)
    """How many documents were added, attached, replaced and unchanged."""
    failed: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    """Files inside folders that are not of a kind that is read."""
    labels_carried: int = 0
    labels_stale: int = 0
    read_differently: list[str] = field(default_factory=list)
    """Documents that keep their text, though their file would now give another."""
    originals_attached: int = 0
    """To documents that had their text already."""


def add_documents(
    ws: Workspace,
    paths: Sequence[Path],
    type_name: str | None = None,
    *,
    replace: bool = False,
    workers: int = 1,
    options: ReadOptions = USUAL_OPTIONS,
    keep_originals: bool = True,
    sheet: str | None = None,
) -> Added:
    """A bad file is listed in the result, and costs no other file its place."""
    if type_name:
        ws.schema.type(type_name)
    result = Added()
    with ws.busy("Finding the files"):
        files = list(dict.fromkeys(_files(ws, paths, result)))
    tables = [path for path in files if path.suffix.lower() in formats.ROW_EXTENSIONS]
    documents = [path for path in files if path.suffix.lower() not in formats.ROW_EXTENSIONS]
    if sheet is not None and not tables:
        raise LabellerError(f"none of the files is a workbook, so there is no sheet {sheet!r}; drop --sheet")
    # An image that was only found in a folder may be a logo or a photograph, and no contract at all.
    found_images = {path for path in documents if path.suffix.lower() in IMAGE_EXTENSIONS} - set(paths)
    unread_images: list[str] = []
    with intake(ws, "add", workers) as taken:
        files_taken = FileIntake(taken, options, replace=replace, keep_originals=keep_originals)
        documents = list(_to_read(taken, files_taken, documents, type_name, result))
        for done, (path, read) in enumerate(read_all(documents, workers, options, ws.progress), 1):
            ws.progress("Reading documents", done, len(documents))
            failed = unread_images if path in found_images else result.failed
            if isinstance(read, str):
                if files_taken.take_refused(path, read):
                    result.outcomes["unchanged"] += 1
                else:
                    failed.append(read)
                continue
            try:
                info = taken.info(taken.directory.home_for_file(path.name))
                result.outcomes[files_taken.take(info, read)] += 1
                taken.set_type(info, type_name)
            except NotSaved:
                raise
            except LabellerError as error:
                failed.append(f"{path}: {error}")
        result.warnings += files_taken.warnings
        result.read_differently = files_taken.read_differently
        result.originals_attached = files_taken.attached
        for path in tables:
            _add_rows(taken, path, type_name, replace, sheet, result)
        result.labels_carried, result.labels_stale = taken.carried, taken.stale
    (result.warnings if result.outcomes else result.failed).extend(unread_images)
    return result


def _to_read(
    taken: Intake, files_taken: FileIntake, paths: list[Path], type_name: str | None, result: Added
) -> Iterator[Path]:
    for done, path in enumerate(paths, 1):
        if info := files_taken.take_unread(path):
            taken.ws.progress("Finding known files", done, len(paths))
            taken.set_type(info, type_name)
            result.outcomes["unchanged"] += 1
        else:
            yield path


def _files(ws: Workspace, paths: Sequence[Path], result: Added) -> Iterator[Path]:
    own = [ws.root / name for name in FILES.values()]
    for path in paths:
        if not path.exists():
            result.failed.append(f"{path}: no such file or folder; check the path")
        elif not path.is_dir():
            yield path
        else:
            found = 0
            for file in sorted(path.rglob("*"), key=str):
                # Word leaves a ~$ file beside each document that is open.
                hidden = any(part.startswith((".", "~$")) for part in file.parts[len(path.parts) :])
                if hidden or not file.is_file() or any(file.name == o.name and file.samefile(o) for o in own):
                    continue
                if file.suffix.lower() in DOCUMENT_EXTENSIONS:
                    found += 1
                    yield file
                elif not file.name.startswith("labeller."):
                    result.skipped.append(file.name)
            if not found:
                result.failed.append(
                    f"{path}: no documents here; it needs {', '.join(DOCUMENT_EXTENSIONS)} files"
                )


def _add_rows(
    taken: Intake, path: Path, type_name: str | None, replace: bool, sheet: str | None, result: Added
) -> None:
    try:
        with taken.ws.busy(f"Opening {path.name}"):
            rows = formats.read_document_rows(path, sheet, result.warnings.append)
    except LabellerError as error:
        result.failed.append(str(error))
        return
    for done, row in enumerate(rows, 1):
        taken.ws.progress(f"Reading {path.name}", done, len(rows))
        try:
            frozen = ingest.freeze_text(row.text or "", verbatim=bool(row.entries))
            if not frozen.text.strip():
                raise LabellerError("it has no text; fill it in or take the row out")
            info = taken.info(taken.directory.find(row.id) or row.id)
            outcome = taken.set_text(info, frozen, row.id, replace=replace)
            taken.set_type(info, type_name or (row.type if row.type in taken.ws.schema.types else None))
            taken.set_extras(info, row)
            result.outcomes[outcome] += 1
        except NotSaved:
            raise
        except LabellerError as error:
            result.failed.append(f"{row.place or path}: {error}")


def import_clauses(
    ws: Workspace, path: Path, type_name: str | None = None, *, replace: bool = False
) -> Added:
    if type_name:
        ws.schema.type(type_name)
    with ws.busy(f"Reading {path.name}"):
        texts = formats.read_clauses(path)
    result = Added()
    with intake(ws, "clauses") as taken:
        for done, (name, frozen) in enumerate(texts.items(), 1):
            ws.progress("Importing", done, len(texts))
            try:
                info = taken.info(taken.directory.find(name) or name)
                result.outcomes[taken.set_text(info, frozen, name, replace=replace, new_clauses=True)] += 1
            except LabellerError as error:
                raise type(error)(f"{path}: {error}") from None
            taken.set_type(info, type_name)
        result.labels_carried, result.labels_stale = taken.carried, taken.stale
    return result
