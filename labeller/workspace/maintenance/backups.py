"""Copying a workspace into one file."""

import os
from contextlib import closing, suppress
from pathlib import Path

from labeller.core.errors import LabellerError, NotSaved
from labeller.core.exact_json import digest
from labeller.db import opening
from labeller.workspace.base import FILES, Workspace, new_id, now
from labeller.workspace.definitions import in_step
from labeller.workspace.maintenance.faults import Verification
from labeller.workspace.maintenance.log_checks import check_rows
from labeller.workspace.maintenance.original_checks import check_originals

_MADE = "backups"
"""The key, in this copy's own state, of where each backup went and when, so that a purge can name them."""


def back_up(ws: Workspace, target: Path, *, replace: bool = False) -> None:
    """The copy is checked before it takes its name, so a bad one never replaces a good one."""
    _refuse_overwriting(ws, target, replace)
    prefix = f".labeller-backup-{digest(os.fsencode(target.name))[-12:]}-"
    # What a killed backup left holds the contracts' text, and a purge would not know of it.
    for leftover in target.parent.glob(f"*{prefix}*"):
        with suppress(OSError):
            leftover.unlink()
    copy = target.with_name(prefix + new_id())
    try:
        try:
            with ws.busy("Copying"):
                ws.db.copy_to(copy)
        except LabellerError as error:
            raise LabellerError(str(error).replace(str(copy), str(target))) from error
        with closing(opening.connect_as_it_is(copy)) as db:
            with ws.busy("Checking the copy"):
                sound = opening.pages_are_sound(db)
            if not sound:
                raise LabellerError(f"{target}: not written, as the copy is damaged; run `labeller verify`")
            # A damaged workspace is worth copying, but not over what may be the last good backup.
            found = Verification()
            if target.exists():
                check_rows(db, found, ws.progress)
                if found.ok:
                    check_originals(db, found, ws.progress)
            if not found.ok:
                raise LabellerError(
                    f"{target}: not replaced, as the workspace is damaged; run `labeller verify`"
                )
        _refuse_overwriting(ws, target, replace)
        copy.replace(target)
    finally:
        copy.unlink(missing_ok=True)
    with suppress(NotSaved), ws.db.writing(patience=1):
        ws.db.set_local(_MADE, (ws.db.local(_MADE) or {}) | {str(target.resolve()): now()})
    for kind, name in FILES.items():
        if (ws.root / name).is_file() and not in_step(ws, kind):
            ws.notices.append(f"The backup has the stored {name}. The file may have been edited since.")


def known_backups(ws: Workspace) -> list[str]:
    """The paths of those that a migration left, and of those that `backup` made."""
    left = [str(path.resolve()) for path in opening.migration_backups(ws.db.path)]
    return list(dict.fromkeys([*left, *(ws.db.local(_MADE) or ())]))


def _refuse_overwriting(ws: Workspace, target: Path, replace: bool) -> None:
    if target.is_dir():
        raise LabellerError(f"{target} is a folder; name a file, such as {target / 'backup.db'}")
    if not target.parent.is_dir():
        raise LabellerError(f"{target.parent}: no such folder; make it first")
    own = target.resolve().parent == ws.root.resolve() and target.resolve().name in (
        *FILES.values(),
        *(ws.db.path.name + side for side in ("", "-wal", "-shm", "-journal")),
        ws.db.path.with_suffix(".lock").name,
    )
    # SQLite would replay a WAL that it found beside the backup.
    in_use = any(Path(f"{target}{side}").exists() for side in ("-wal", "-journal"))
    if own or in_use or (target.exists() and target.name == ws.db.path.name):
        raise LabellerError(f"{target} belongs to a workspace or an open database; choose another name")
    if not target.exists():
        return
    if not replace:
        raise LabellerError(f"{target} exists; choose another name, or pass --replace")
    if not target.is_file() or target.samefile(ws.db.path) or not opening.is_ours(target):
        raise LabellerError(f"{target} is not a backup, so it is not replaced; choose another name")
