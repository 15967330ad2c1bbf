"""Writing a release as an export folder, which appears whole or not at all."""

import os
import shutil
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path
from typing import Any

from msgspec.structs import asdict

from labeller import formats
from labeller.core.document import FrozenText
from labeller.core.errors import LabellerError
from labeller.core.exact_json import digest, dumps, pretty
from labeller.core.plain_text import counted, listed
from labeller.core.records import Release, Sample
from labeller.core.release import MANIFEST_FORMAT, Gold, content_hash
from labeller.db import log
from labeller.quality.score.match_rules import rules_named
from labeller.words.changelog import whole_changelog
from labeller.workspace.base import Workspace, new_id
from labeller.workspace.files import replace_folder
from labeller.workspace.releases.entries import worked_out
from labeller.workspace.releases.exported_ids import respelt
from labeller.workspace.releases.gold_sets import released_gold
from labeller.workspace.releases.manifests import MANIFEST, file_hashes, read_manifest
from labeller.workspace.releases.public import Public
from labeller.workspace.releases.versions import all_samples, ancestry, contents_of, find_release, purged_from
from labeller.workspace.status import unreleased_events
from labeller.workspace.visibility import NOTHING_HIDDEN, blind_documents, hidden_from

_OWN_FORMATS = ("native", "csv", "csv-parts")
"""No harness joins these to predictions."""


@dataclass
class Exported:
    release: Release
    files: list[str]
    warnings: list[str]


def export_release(
    ws: Workspace,
    format: str,
    out: Path,
    version: str | None = None,
    *,
    ids: str | None = None,
    with_text: bool = False,
    public: bool = False,
) -> Exported:
    formats.check_export_format(format)
    if with_text and format != "native":
        raise LabellerError(
            "--with-text is for the native format; inspect, squad, chat and promptfoo always hold the text"
        )
    if ids and format == "native":
        raise LabellerError(
            "a native export keeps its ids, which its hash covers and `gate` matches; leave out --ids"
        )
    release = find_release(ws, version)
    out = out.resolve()
    with ws.busy("Checking the earlier export"):
        _refuse_overwriting(out)
    out.parent.mkdir(parents=True, exist_ok=True)
    _remove_leftovers(out)
    partial, earlier = _partial_name(out), _partial_name(out)
    try:
        (partial / "gold").mkdir(parents=True)
        gold = released_gold(ws, release, NOTHING_HIDDEN)
        outside = Public(ws) if public else None
        gold = outside.gold(gold) if outside else gold
        mismatches: list[str] = []
        if ids or format not in _OWN_FORMATS:
            gold, mismatches = respelt(ws, release, gold, ids)
        warnings = formats.write_gold(format, gold, partial / "gold")
        if with_text:
            formats.write_texts(_texts(ws, gold), partial)
            warnings.append("the export holds the documents' full text; share it only as you would them")
        line, card = ancestry(ws, release), release.datacard
        if outside:
            line, card = _public_line(ws, line, outside), outside.datacard(release)
            mismatches += outside.warnings(_kept_texts(ws, release))
        (partial / "CHANGELOG.md").write_bytes(whole_changelog(line).encode())
        (partial / "DATACARD.md").write_bytes(f"# Gold {release.version}\n\n{card}\n".encode())
        with ws.busy("Hashing the files"):
            hashes = file_hashes(partial)
        manifest = _manifest(ws, line, format, hashes, warnings) | _document_types(gold, format)
        if format == "native":
            manifest |= _for_the_gate(ws, line[0])
        if outside:
            manifest["public"] = True
        if outside and format == "native":
            rows = (digest(dumps(document)) for document in gold.documents())
            manifest |= {
                "hash": content_hash(release.schema, release.guidelines, rows),
                "release_hash": manifest["hash"],
            }
        (partial / MANIFEST).write_bytes((pretty(manifest) + "\n").encode())
        _flush(partial, list(hashes))
        replace_folder(partial, out, earlier)
    finally:
        for folder in (partial, earlier):
            shutil.rmtree(folder, ignore_errors=True)
    if blind_documents(ws):
        ws.notices.append("The export holds the answers of your open blind pass. Finish it before reading.")
    elif shared := hidden_from(ws).labels.intersection(contents_of(ws, release)):
        ws.notices.append(
            f"The export holds others' labels on {listed(sorted(shared), 3)}. Finish there before reading."
        )
    return Exported(
        release, [MANIFEST, *hashes], [*warnings, *mismatches, *_left_out(ws, release, version is None)]
    )


def _public_line(ws: Workspace, line: list[Release], public: Public) -> list[Release]:
    return [
        worked_out(ws, release, parent, rules_named(release.rules), NOTHING_HIDDEN, public=public)
        for release, parent in zip_longest(line, line[1:])
    ]


def _kept_texts(ws: Workspace, release: Release) -> dict[str, str]:
    rows = released_gold(ws, release, NOTHING_HIDDEN).documents()
    return {
        "guidelines.md": ws.text_of("guidelines", release.guidelines),
        "schema.toml": ws.text_of("schema", release.schema),
        "A run's name": "\n".join(ws.runs),
        "A tag": "\n".join({tag for document in rows for tag in document.tags}),
    }


def _texts(ws: Workspace, gold: Gold) -> Iterator[tuple[str, FrozenText]]:
    for document in gold.documents():
        if document.text_hash and (edition := log.edition_by_hash(ws.db, document.id, document.text_hash)):
            yield document.id, log.frozen_text(ws.db, edition)


def _partial_name(out: Path) -> Path:
    return out.with_name(f".{out.name}.partial-{new_id()}")


def _remove_leftovers(out: Path) -> None:
    """Each is renamed first: an export that is still writing it must fail, not publish what remains."""
    for leftover in list(out.parent.iterdir()):
        if leftover.name.startswith(f".{out.name}.partial-"):
            with suppress(OSError):
                shutil.rmtree(leftover.replace(_partial_name(out)))


def _manifest(
    ws: Workspace, line: list[Release], format: str, hashes: dict[str, str], warnings: list[str]
) -> dict[str, Any]:
    release = line[0]
    return {
        "labeller_export": MANIFEST_FORMAT,
        "format": format,
        "version": release.version,
        "hash": release.hash,
        "parent": line[1].version if len(line) > 1 else None,
        "released_at": release.time,
        "released_by": release.annotator,
        "message": release.message,
        "counts": release.counts,
        "withheld": release.withheld,
        "excluded": release.excluded,
        "warnings": warnings,
        **({"selection_warning": release.selection_warning} if release.selection_warning else {}),
        "schema_hash": release.schema,
        "guidelines_hash": release.guidelines,
        "schema": ws.text_of("schema", release.schema),
        "guidelines": ws.text_of("guidelines", release.guidelines),
        "files": hashes,
    }


def _document_types(gold: Gold, format: str) -> dict[str, Any]:
    """These formats cannot say a document's type, and its fields may fit several."""
    if len(gold.schema.types) < 2 or format not in ("contractix", "leaselens", "snout"):
        return {}
    return {"document_types": {document.spelling: document.type for document in gold.documents()}}


def _for_the_gate(ws: Workspace, release: Release) -> dict[str, Any]:
    """What `score` knows beyond the rows, so that `gate` gives the same figures."""
    purged = set(purged_from(ws, release))
    typed = {doc: labels for doc, labels in release.typed.items() if doc not in purged}
    sample = next((each for each in all_samples(ws) if each.id == release.sample), None)
    known = {
        "purged": sorted(purged),
        "unreadable_imports": typed,
        "sample": sample and _with_chances(sample),
    }
    return {key: part for key, part in known.items() if part}


def _with_chances(sample: Sample) -> dict[str, Any]:
    strata = [asdict(each) | {"chance": len(each.cells) / (each.size or 1)} for each in sample.strata]
    return asdict(sample) | {"strata": strata}


def _flush(folder: Path, names: list[str]) -> None:
    """So that a power cut cannot leave a folder of empty files. Flushing thousands would take too long."""
    for name in [MANIFEST, *names[:100]]:
        with (folder / name).open("r+b") as file:
            os.fsync(file.fileno())


def _refuse_overwriting(out: Path) -> None:
    """An earlier export may be replaced, as long as nobody has put work of their own into it."""
    if not out.exists() or (out.is_dir() and not any(out.iterdir())):
        return
    if not (out / MANIFEST).is_file() or read_manifest(out)["files"] != file_hashes(out):
        raise LabellerError(f"{out} holds files that an export did not write; choose a new or empty folder")


def _left_out(ws: Workspace, release: Release, latest: bool) -> list[str]:
    notes = []
    if release.counts["unlabelled"]:
        notes.append(f"Left out: {counted(release.counts['unlabelled'], 'unlabelled cell')}.")
    if release.withheld:
        cells = [f"{cell.doc} {cell.field} ({cell.state})" for cell in release.withheld]
        notes.append(f"Withheld: {listed(cells)}.")
    if release.excluded:
        notes.append(f"Excluded: {listed(list(release.excluded))}.")
    if latest and (since := unreleased_events(ws)):
        notes.append(
            f"{counted(since, 'decision')} made since release {release.version} will be in the next one."
        )
    return notes
