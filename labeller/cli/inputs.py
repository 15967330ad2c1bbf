"""Commands that make a workspace and bring things into it."""

import os
import shlex
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from msgspec.structs import asdict

from labeller.cli.app import AsJson, SheetOption, app, confirm_done, notify, options, workspace
from labeller.cli.printing import print_json, warn
from labeller.core.plain_text import counted, listed

if TYPE_CHECKING:
    from labeller.workspace.base import Workspace
    from labeller.workspace.inputs.adding import Added
    from labeller.workspace.inputs.imported_documents import Imported

_FLAGS_SHOWN = 20

TypeName = Annotated[
    str | None, typer.Option("--type", metavar="TYPE", help="The documents' type, where there are several.")
]
FormatOption = Annotated[
    str | None,
    typer.Option("--format", metavar="F", help="Needed only where the file's shape does not settle it."),
]
Replace = Annotated[
    bool, typer.Option("--replace", help="Let a known id take other text. The old text is kept.")
]


class OriginChoice(StrEnum):
    human = "human"
    model = "model"
    unknown = "unknown"


@app.command(context_settings={"allow_extra_args": True})
def init(
    context: typer.Context,
    folder: Annotated[Path, typer.Argument(metavar="DIR")] = Path(),
    pack: Annotated[
        str | None, typer.Option(metavar="NAME", help="A starter: lease, nda, employment or cuad.")
    ] = None,
    schema: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="FILE...",
            help=(
                "One for each type: a JSON Schema, or a pydantic class as models.py:Lease, whose file "
                "is then run. Or a schema.toml."
            ),
        ),
    ] = None,
    sample: Annotated[
        Path | None,
        typer.Option(
            "--from", metavar="FILE", help="Predictions, gold or an export to take the schema from."
        ),
    ] = None,
    guidelines: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Your guidelines, in Markdown.")
    ] = None,
    locale: Annotated[
        str | None, typer.Option(help="Settles 03/04/2024 and 98.000: en_US, en_GB, de_DE, …")
    ] = None,
    sheet: SheetOption = None,
) -> None:
    """Make a workspace."""
    from labeller.core.errors import LabellerError
    from labeller.formats import exported_texts
    from labeller.workspace.definitions import definition_warnings
    from labeller.workspace.opening import create_workspace
    from labeller.workspace.starting_texts import starting_texts

    if (context.args and not schema) or folder.is_file():
        raise LabellerError("init takes one folder, before its options: labeller init DIR --schema FILE...")
    texts = starting_texts(
        pack, [*(schema or []), *map(Path, context.args)], sample, guidelines, locale, sheet, notify
    )
    with create_workspace(folder, texts, options.annotator) as ws:
        types = ", ".join(
            f"{name} ({counted(len(doc_type.active), 'field')})" for name, doc_type in ws.schema.types.items()
        )
        confirm_done(f"Made a workspace in {folder}: {types}; {counted(len(ws.guidelines.rules), 'rule')}.")
        notify(*definition_warnings(ws))
    if sample and not exported_texts(sample):
        notify("schema.toml and guidelines.md are drafts: read them, and correct them at any time.")
    notify(f"Next: labeller -w {shlex.quote(str(folder))} add PATH...")


@app.command()
def add(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH", help="Files and folders.")],
    type_name: TypeName = None,
    replace: Replace = False,
    encoding: Annotated[
        str | None, typer.Option(metavar="NAME", help="Of text and Markdown files, such as cp1250.")
    ] = None,
    language: Annotated[
        str | None, typer.Option(metavar="CODE", help="Of scanned pages, such as deu or eng+fra.")
    ] = None,
    no_ocr: Annotated[bool, typer.Option("--no-ocr", help="Leave scanned pages unread.")] = False,
    no_originals: Annotated[
        bool, typer.Option("--no-originals", help="Keep the text, and no copy of the files.")
    ] = False,
    sheet: SheetOption = None,
    as_json: AsJson = False,
) -> None:
    """Add documents: PDF, Word, HTML, Markdown, text, scans, or a table with one in each row."""
    from labeller.ingest.options import ReadOptions
    from labeller.workspace.inputs.adding import add_documents

    with workspace() as ws:
        added = add_documents(
            ws,
            paths,
            type_name,
            replace=replace,
            workers=os.cpu_count() or 1,
            options=ReadOptions(encoding=encoding, ocr=not no_ocr, language=language),
            keep_originals=not no_originals,
            sheet=sheet,
        )
    _report_added(added, as_json)


def _report_added(added: "Added", as_json: bool) -> None:
    words = {
        "added": "added",
        "attached": "given their text",
        "replaced": "replaced",
        "unchanged": "already here",
    }
    if as_json:
        rest = {key: value for key, value in vars(added).items() if key != "outcomes"}
        print_json({key: added.outcomes[key] for key in words} | rest)
    else:
        parts = [f"{added.outcomes[key]:,} {word}" for key, word in words.items() if added.outcomes[key]]
        if added.failed:
            parts.append(f"{len(added.failed):,} failed")
        if added.outcomes:
            confirm_done(f"Documents: {', '.join(parts)}.")
        if added.originals_attached:
            confirm_done(f"Attached {counted(added.originals_attached, 'original')}.")
        if added.labels_carried or added.labels_stale:
            confirm_done(
                f"Labels: {added.labels_carried:,} carried over, "
                f"{added.labels_stale:,} to check again with `labeller review --queue stale`."
            )
    # A page that was left out matters even to someone who asked for quiet.
    for line in added.warnings:
        warn(line)
    if added.read_differently:
        warn(
            f"Kept the frozen text of {counted(len(added.read_differently), 'document')} that would now read "
            "differently. Add the files with --replace to take the new text and carry the labels over."
        )
    if added.skipped:
        notify(f"Skipped, as not of a kind that a folder is searched for: {listed(added.skipped)}.")
    for line in added.failed:
        warn(f"labeller: {line}")
    if added.failed:
        raise typer.Exit(2)


importing = typer.Typer(help="Import predictions, gold, clauses or a checklist.", no_args_is_help=True)
app.add_typer(importing, name="import")


@importing.command()
def predictions(
    path: Path,
    name: Annotated[
        str | None, typer.Option(metavar="RUN", help="The run's name. Default: the file's.")
    ] = None,
    format: FormatOption = None,
    sheet: SheetOption = None,
    type_name: TypeName = None,
    as_json: AsJson = False,
) -> None:
    """Import one system's predictions as a run."""
    from labeller.workspace.inputs.importing import import_predictions

    name = path.resolve().stem if name is None else name
    with workspace() as ws:
        result = import_predictions(
            ws, path, name, format, type_name, sheet=sheet, workers=os.cpu_count() or 1
        )
        report_run(ws, name, result, as_json)


def report_run(ws: "Workspace", name: str, result: "Imported", as_json: bool) -> None:
    from labeller.core.entries import Usage
    from labeller.workspace.status import status_of

    ws.catch_up()
    anchors: dict[str, int] = status_of(ws).anchors.get(name, {})
    usage = ws.run(name).body.usage or Usage()
    if as_json:
        print_json({"run": name, **vars(result), "anchors": anchors, **asdict(usage)})
    elif result.unchanged:
        confirm_done(f"Run {name} is already here, unchanged.")
    else:
        confirm_done(f"Run {name}: {counted(result.written, 'prediction')} {_scope(result)}.")
        if usage.models:
            tokens = f", with {usage.input_tokens:,} tokens in and {usage.output_tokens:,} out"
            confirm_done(f"Made by {listed(list(usage.models))}{tokens if usage.input_tokens else ''}.")
        if anchors:
            ordered = sorted(anchors.items(), key=lambda item: -item[1])
            confirm_done(f"Anchors: {', '.join(f'{n:,} {status}' for status, n in ordered)}.")
            if {"missing", "none"} <= anchors.keys():
                notify(
                    "An anchor is a value's place in the text. missing: not found there. none: "
                    "not looked for."
                )
    notify(*result.warnings)


def _scope(result: "Imported") -> str:
    textless = f", {result.without_text:,} of them without text" if result.without_text else ""
    return f"for {counted(result.documents, 'document')}{textless} (read as {result.format})"


@importing.command()
def gold(
    path: Path,
    format: FormatOption = None,
    sheet: SheetOption = None,
    origin: Annotated[
        OriginChoice | None, typer.Option(help="Who made the labels. Default: unknown.")
    ] = None,
    reason: Annotated[str | None, typer.Option(metavar="TEXT", help="Default: the file's name.")] = None,
    type_name: TypeName = None,
    as_json: AsJson = False,
) -> None:
    """Import labels. They supersede earlier imports, and never a decision made here."""
    from labeller.workspace.inputs.importing import import_gold

    with workspace() as ws:
        cores = os.cpu_count() or 1
        result = import_gold(
            ws, path, format, origin.value if origin else None, reason, type_name, sheet=sheet, workers=cores
        )
    if as_json:
        print_json(vars(result))
    else:
        counts = f"{counted(result.written - len(result.flagged), 'label')} written"
        if result.unchanged:
            counts += f", {result.unchanged:,} unchanged"
        if result.flagged:
            counts += f", {len(result.flagged):,} flagged"
        confirm_done(f"Gold: {counts} {_scope(result)}.")
    notify(*result.flagged[:_FLAGS_SHOWN])
    if (more := len(result.flagged) - _FLAGS_SHOWN) > 0:
        notify(f"… and {more:,} more.")
    notify(*result.warnings)
    if result.flagged:
        notify("Flagged values are kept as typed. Settle them with `labeller review --queue flagged`.")


@importing.command()
def clauses(
    path: Path, type_name: TypeName = None, replace: Replace = False, as_json: AsJson = False
) -> None:
    """Import another parser's frozen text and clause paths, kept as they are."""
    from labeller.workspace.inputs.adding import import_clauses

    with workspace() as ws:
        added = import_clauses(ws, path, type_name, replace=replace)
    _report_added(added, as_json)


@importing.command()
def checklist(
    path: Path,
    field: Annotated[str, typer.Option(help="The checklist field to add or update.")] = "red_flags",
    types: Annotated[
        list[str] | None, typer.Option("--type", metavar="TYPE", help="Default: every type.")
    ] = None,
    sheet: SheetOption = None,
) -> None:
    """Load a checklist's items and severities into the schema from a catalogue or a file of flags."""
    from labeller import formats
    from labeller.workspace.definitions import store_version

    with workspace() as ws:
        before = ws.current("schema").body.text
        after = formats.with_checklist(before, path, field, types or [], sheet, notify)
        if after != before:
            store_version(ws, "schema", after)
        items = {
            item
            for doc_type in ws.schema.types.values()
            if field in doc_type.fields
            for item in doc_type.fields[field].items
        }
    confirm_done(f"The checklist {field} has {counted(len(items), 'item')}.")
