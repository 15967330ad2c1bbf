"""Making a workspace, finding one and opening it."""

import getpass
import os
import stat
from contextlib import nullcontext
from functools import partial
from pathlib import Path

from labeller.core.errors import LabellerError, NotSaved
from labeller.core.exact_json import digest
from labeller.core.guidelines import check_guidelines
from labeller.db import derived, log, opening
from labeller.db.connection import READ_ONLY, Connection
from labeller.workspace import files
from labeller.workspace.base import DATABASE, FILES, Progress, Workspace, busy
from labeller.workspace.counts import refresh_counts
from labeller.workspace.definitions import take_in_edits, version_row


def find_root(given: Path | None = None) -> Path:
    """The folder given, or else the nearest workspace at or above the current folder."""
    folders = [given] if given else [Path.cwd(), *Path.cwd().parents]
    for folder in folders:
        if (folder / DATABASE).is_file():
            return folder
    raise LabellerError(
        f"{given or 'this folder'} is not a workspace; pass -w DIR, "
        "or make one with `labeller init DIR --pack lease`"
    )


def annotator_name(given: str | None = None) -> str:
    try:
        name = (given or os.environ.get("LABELLER_ANNOTATOR") or getpass.getuser()).strip()
    except (KeyError, OSError):
        name = ""
    if not name or not name.isprintable():
        raise LabellerError("the annotator needs a printable name; pass --as NAME")
    return name


def open_workspace(
    root: Path | None = None,
    annotator: str | None = None,
    progress: Progress | None = None,
    *,
    edits: bool = True,
) -> Workspace:
    """With `edits` off, the schema and guidelines files are not looked at, and counts may lag."""
    root, annotator = find_root(root), annotator_name(annotator)
    db = opening.connect(root / DATABASE, partial(busy, progress) if progress else nullcontext)
    try:
        ws = Workspace(root, db, annotator, progress)
        if edits and derived.uncounted_since_migration(db) and (db.temporary or opening.is_writable(db.path)):
            refresh_counts(ws)
        if db.temporary:
            # A decision would be shown as saved, and go with the copy.
            db.refusal = READ_ONLY
        if edits:
            take_in_edits(ws)
    except BaseException:
        db.close()
        raise
    return ws


def create_workspace(
    root: Path, texts: dict[str, str], annotator: str | None = None, progress: Progress | None = None
) -> Workspace:
    annotator = annotator_name(annotator)
    if (root / DATABASE).exists():
        raise LabellerError(f"{root} is already a workspace; choose another folder")
    check_guidelines(texts["guidelines"])
    for kind, text in texts.items():
        if (path := root / FILES[kind]).exists() and files.read_text(path) != text:
            option = "--schema" if kind == "schema" else "--guidelines"
            raise LabellerError(
                f"{path} would be overwritten; pass {option} {path}, or choose another folder"
            )
    with Workspace(root, new_database(root), annotator) as ws, ws.db.writing():
        for kind, text in texts.items():
            files.write_text(root / FILES[kind], text)
            log.insert(ws.db, [version_row(ws, kind, text, [])])
            ws.db.set_local(f"file:{kind}", [digest(text)] * 2)
    put_in_place(root)
    return Workspace(root, opening.connect(root / DATABASE), annotator, progress)


def new_database(root: Path) -> Connection:
    """It takes its name last, so a folder is either a whole workspace or none."""
    root.mkdir(parents=True, exist_ok=True)
    for leftover in root.glob(".new.db*"):
        leftover.unlink()
    return opening.create(root / ".new.db")


def put_in_place(root: Path) -> None:
    """SQLite never makes a file that a group can write, so in a group's folder it is opened up here."""
    made, folder = root / ".new.db", root.stat().st_mode
    if (root / ".new.db-wal").exists():
        # Closing moves the WAL into the file, and says nothing when there is no room for that.
        raise NotSaved(f"{root}: no workspace was made, as the disk is full; free some space and try again")
    if folder & stat.S_IWGRP:
        made.chmod(made.stat().st_mode | stat.S_IRGRP | stat.S_IWGRP)
    made.with_suffix(".lock").unlink(missing_ok=True)
    made.replace(root / DATABASE)
