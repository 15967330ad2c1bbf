"""Commands that keep a workspace safe: checking it, copying it, and purging from it."""

import os
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from labeller.cli.app import AsJson, app, confirm_done, notify, options, workspace
from labeller.cli.printing import ProgressLine, on_a_terminal, print_json, say, warn
from labeller.core.errors import LabellerError
from labeller.core.plain_text import counted, listed, one_line
from labeller.words.purge import what_goes, what_stays

if TYPE_CHECKING:
    from labeller.core.purge_plan import PurgePlan
    from labeller.workspace.maintenance.faults import Verification


@app.command()
def verify(
    path: Annotated[
        Path | None,
        typer.Argument(metavar="[PATH]", help="An export's folder, or a backup. Default: the workspace."),
    ] = None,
    repair: Annotated[
        bool, typer.Option("--repair", help="Rebuild counts, queues, anchors and the search index.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Check the workspace, a backup or an export. Exits with 1 if anything is lost or altered."""
    from labeller.workspace.base import DATABASE
    from labeller.workspace.opening import find_root

    if path is None or (path / DATABASE).is_file():
        ok = _verify_database(find_root(path or options.workspace) / DATABASE, repair, as_json)
    elif not path.exists():
        raise LabellerError(f"{path}: no such file or folder; check the path")
    elif repair:
        raise LabellerError(f"{path}: only a workspace can be repaired; leave out --repair")
    elif path.is_file() and path.name != "manifest.json":
        ok = _verify_database(path, False, as_json)
    else:
        ok = _verify_export(path, as_json)
    raise typer.Exit(0 if ok else 1)


def _verify_database(database: Path, repair: bool, as_json: bool) -> bool:
    from labeller.workspace.maintenance import verifying
    from labeller.workspace.maintenance.faults import REPAIRABLE

    repaired = dropped = 0
    with ProgressLine(options.quiet) as progress:
        found = verifying.verify(database, progress, os.cpu_count() or 1)
        if repair and found.history_is_sound and (repaired := sum(found.counts[c] for c in REPAIRABLE)):
            verifying.repair(database, found, progress)
            dropped = len(found.bad_originals)
            found = verifying.verify(database, progress, os.cpu_count() or 1)
    if as_json:
        findings = [finding._asdict() for finding in found.listed]
        rest = {"counts": found.counts, "repaired": repaired, "notes": found.notes}
        print_json({"ok": found.ok, "checked": found.checked, "findings": findings, **rest})
        return found.ok
    if repaired:
        confirm_done(f"Rebuilt from the log, after {counted(repaired, 'finding')}.")
    if dropped:
        warn(f"Dropped {counted(dropped, 'damaged original')}; add the files again to attach them.")
    if found.ok:
        nouns = {"documents": "document", "events": "decision", "quotes": "quote", "releases": "release"}
        nouns |= {"originals": "original"} if found.checked["originals"] else {}
        checked = ", ".join(counted(found.checked[key], noun) for key, noun in nouns.items())
        confirm_done(f"{database} is sound: {checked}.")
    else:
        say(*(one_line(": ".join(filter(None, finding))) for finding in found.listed), _remedy(found))
    notify(*found.notes)
    return found.ok


def _remedy(found: "Verification") -> str:
    words = counted(found.counts.total(), "finding")
    if found.counts.total() > len(found.listed):
        words += f", of which {len(found.listed):,} are shown"
    if not found.history_is_sound:
        return f"{words}. No repair can mend the log: keep a copy of this file, and restore a backup."
    if found.counts.keys() == {"purge"}:
        return f"{words}. The log is sound."
    if "originals" in found.counts:
        return f"{words}. The log is sound; run `labeller verify --repair`, then add those files again."
    return f"{words}. The log is sound; `labeller verify --repair` rebuilds the rest."


@app.command()
def backup(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The copy to write.")],
    replace: Annotated[bool, typer.Option("--replace", help="Let it replace an earlier backup.")] = False,
    as_json: AsJson = False,
) -> None:
    """Copy the whole workspace into one file. Others can go on working."""
    from labeller.workspace.maintenance.backups import back_up

    # A schema.toml that is half edited must not stand in the way of a backup.
    with workspace(edits=False) as ws:
        back_up(ws, file, replace=replace)
    if as_json:
        print_json({"file": str(file), "bytes": file.stat().st_size})
    else:
        confirm_done(f"Backed up to {file}. To restore it, copy it into an empty folder as labeller.db.")


@app.command()
def purge(
    docs: Annotated[list[str], typer.Argument(metavar="DOC", help="The documents that must not be kept.")],
    reason: Annotated[str, typer.Option(metavar="TEXT", help="Why. It is kept, so quote nothing in it.")],
    from_releases: Annotated[
        bool, typer.Option("--from-releases", help="Take their values out of releases too.")
    ] = False,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Say what would go, and purge nothing.")] = False,
    as_json: AsJson = False,
) -> None:
    """Remove documents for good: their text, originals, quotes, labels and predictions."""
    from labeller.workspace.maintenance import purging

    with workspace(edits=False) as ws:
        plan = purging.plan_purge(ws, docs, from_releases=from_releases)
        if not dry_run:
            if not yes:
                _confirm(plan)
            plan = purging.purge(ws, plan.docs, reason, from_releases=from_releases)
    if as_json:
        print_json({"purged": not dry_run, **asdict(plan)})
    else:
        say(f"{'Would purge' if dry_run else 'Purged'} {what_goes(plan)}.", "Still held:")
        say(*(f"- {one_line(line)}" for line in what_stays(plan)))


def _confirm(plan: "PurgePlan") -> None:
    what = f"removes {what_goes(plan)}, and cannot be undone"
    if not on_a_terminal():
        raise LabellerError(f"not purged: this {what}; pass --yes to confirm, or --dry-run to see what stays")
    warn(f"This {what}.")
    if typer.prompt('Type "purge" to go on', default="", show_default=False, err=True).strip() != "purge":
        raise LabellerError("not purged, as it was not confirmed")


def _verify_export(folder: Path, as_json: bool) -> bool:
    from labeller.formats.files import whole
    from labeller.workspace.releases.manifests import MANIFEST, verify_export

    verdict = verify_export(folder)
    manifest = verdict.manifest
    files = {"missing": verdict.missing, "changed": verdict.changed, "extra": [*map(whole, verdict.extra)]}
    if as_json:
        about = {key: manifest.get(key) for key in ("format", "version", "hash")}
        rest = {"line_ends": verdict.line_ends, "problems": verdict.problems}
        print_json({"ok": verdict.ok, **about, "files": len(manifest["files"]), **files, **rest})
    elif verdict.ok:
        confirm_done(
            f"{folder}: release {manifest['version']} as {manifest['format']}; "
            f"{counted(len(manifest['files']), 'file')} match the manifest."
        )
    else:
        say(*(one_line(f"{kind}: {name}") for kind, names in files.items() for name in names))
        say(*(f"{MANIFEST}: {problem}" for problem in verdict.problems))
        say(f"{folder} is not as it was exported; export the release again, into a new folder.")
    if verdict.line_ends:
        notify(f"The same but for CRLF line ends: {listed(verdict.line_ends)}.")
    return verdict.ok
