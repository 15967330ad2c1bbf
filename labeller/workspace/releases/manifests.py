"""An export's manifest, and whether the folder still is what the manifest says."""

import hashlib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from labeller.core.errors import LabellerError
from labeller.core.exact_json import digest, loads
from labeller.core.release import content_hash, refuse_newer_export

MANIFEST = "manifest.json"
_NATIVE_GOLD = "gold/gold.jsonl"
_TEXT_KEYS = ("format", "version", "hash", "schema", "schema_hash", "guidelines", "guidelines_hash")


@dataclass
class ExportVerification:
    folder: Path
    manifest: dict[str, Any]
    missing: list[str] = field(default_factory=list)
    changed: list[str] = field(default_factory=list)
    extra: list[str] = field(default_factory=list)
    line_ends: list[str] = field(default_factory=list)
    """Files that differ only by CRLF, as git on Windows checks them out. They say the same."""
    problems: list[str] = field(default_factory=list)
    """Where the manifest contradicts itself."""

    @property
    def ok(self) -> bool:
        return not (self.missing or self.changed or self.extra or self.problems)


def read_manifest(folder: Path) -> dict[str, Any]:
    try:
        manifest = loads((folder / MANIFEST).read_bytes())
    except (OSError, ValueError, RecursionError):
        manifest = None
    if (
        not isinstance(manifest, dict)
        or "labeller_export" not in manifest
        or not isinstance(manifest.get("files"), dict)
    ):
        raise LabellerError(
            f"{folder}: no readable {MANIFEST} here; give a folder that `labeller export` wrote"
        )
    refuse_newer_export(manifest, folder)
    return manifest


def _contents(folder: Path) -> dict[str, Path]:
    paths = (path for path in folder.rglob("*") if path.is_symlink() or not path.is_dir())
    found = {path.relative_to(folder).as_posix(): path for path in paths}
    return {name: found[name] for name in sorted(found) if name != MANIFEST}


def _hash(path: Path) -> str:
    if not path.is_file():  # A broken link, or a pipe that would never end.
        return ""
    with path.open("rb") as file:
        return "sha256:" + hashlib.file_digest(file, "sha256").hexdigest()


def file_hashes(folder: Path) -> dict[str, str]:
    return {name: _hash(path) for name, path in _contents(folder).items()}


def _hash_with_lf(path: Path) -> str:
    running = hashlib.sha256()
    with path.open("rb") as file:
        for line in file:
            running.update(line.replace(b"\r\n", b"\n"))
    return "sha256:" + running.hexdigest()


def verify_export(path: Path) -> ExportVerification:
    """`path` is the folder or its manifest. Names in the manifest are compared, and never opened."""
    folder = path.parent if path.name == MANIFEST else path
    manifest = read_manifest(folder)
    verdict = ExportVerification(folder, manifest)
    is_native = manifest.get("format") == "native"
    listed, found = manifest["files"], _contents(folder)
    expected = {*listed, "CHANGELOG.md", "DATACARD.md", *([_NATIVE_GOLD] if is_native else [])}
    verdict.missing = sorted(expected - found.keys())
    for name, file in found.items():
        if name not in expected:
            verdict.extra.append(name)
        elif not file.is_file():
            verdict.changed.append(name)
        elif _hash(file) != listed.get(name):
            # A CSV cell may hold line ends of its own, which are part of its value.
            same = file.suffix != ".csv" and _hash_with_lf(file) == listed.get(name)
            (verdict.line_ends if same else verdict.changed).append(name)
    if lacking := [key for key in _TEXT_KEYS if not isinstance(manifest.get(key), str)]:
        verdict.problems = [f"its {key} is missing" for key in lacking]
        return verdict
    for key in ("schema", "guidelines"):
        if digest(manifest[key]) != manifest[f"{key}_hash"]:
            verdict.problems.append(f"the text of its {key} does not match its hash")
    if is_native and _NATIVE_GOLD not in (*verdict.missing, *verdict.changed):
        with found[_NATIVE_GOLD].open("rb") as gold:
            rows = (digest(line.rstrip(b"\r\n")) for line in gold)
            if (
                content_hash(digest(manifest["schema"]), manifest["guidelines_hash"], rows)
                != manifest["hash"]
            ):
                verdict.problems.append("its gold or schema does not match the release's hash")
    return verdict
