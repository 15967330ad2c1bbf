"""The releases of a workspace, their order, and what a purge has left of them."""

import re

from msgspec.structs import replace

from labeller.core.errors import LabellerError, suggestion
from labeller.core.exact_json import digest
from labeller.core.plain_text import listed
from labeller.core.records import Release, Renumbering, Sample
from labeller.core.release import CURRENT, content_hash
from labeller.core.versions import version_rank
from labeller.db import log, releases
from labeller.words.changelog import purge_note
from labeller.workspace.base import Workspace


def all_releases(ws: Workspace) -> list[Release]:
    """The latest is last. A release follows its parent, and of two copies' the higher version is later."""
    renumbered = {record.body.release: record.body.version for record in log.records(ws.db, Renumbering)}
    found = {
        record.id: replace(record.body, version=renumbered.get(record.id, record.body.version))
        for record in log.records(ws.db, Release)
    }
    ranks = {release.id: version_rank(release.version) for release in found.values()}

    def place(release: Release) -> tuple[tuple[int, ...], int, str]:
        line = _line(found, release)
        return max(ranks[each.id] for each in line), len(line), release.time

    return sorted(found.values(), key=place)


def _line(by_id: dict[str, Release], release: Release) -> list[Release]:
    line = [release]
    while parent := by_id.get(line[-1].parent or ""):
        line.append(parent)
    return line


def ancestry(ws: Workspace, release: Release) -> list[Release]:
    """The release, its parent, and so on."""
    return _line({each.id: each for each in all_releases(ws)}, release)


def all_samples(ws: Workspace) -> list[Sample]:
    """Oldest first."""
    return [record.body for record in log.records(ws.db, Sample)]


def find_release(ws: Workspace, version: str | None = None) -> Release:
    """The latest, unless a version is given. It is described as it stands after any purge."""
    known = all_releases(ws)
    if not known:
        raise LabellerError("there is no release yet; make one with `labeller release`")
    if version is None:
        return _after_purges(ws, known[-1])
    for release in known:
        if release.version.removeprefix("v") == version.removeprefix("v"):
            return _after_purges(ws, release)
    raise LabellerError(f"there is no release {version!r}; {suggestion(version, [r.version for r in known])}")


def contents_of(ws: Workspace, release: Release) -> releases.Contents:
    return releases.contents(ws.db, [each.id for each in ancestry(ws, release)])


def _after_purges(ws: Workspace, release: Release) -> Release:
    """Its hash is that of what is left, so that an export still verifies and a gate sees other gold."""
    if not (purged := releases.purged_rows(ws.db)):
        return release
    contents = contents_of(ws, release)
    left = {doc: purged[seq] for doc, (_, seq) in contents.items() if seq in purged}
    if not left:
        return release
    digests = (
        digest(remnant) if (remnant := left.get(doc)) else whole
        for doc, (whole, _) in contents.items()
        if left.get(doc, whole)
    )
    note = purge_note(release, {doc: bool(remnant) for doc, remnant in left.items()})
    notice = (
        f"Purged since release {release.version}: {listed(list(left))}. Scores and comparisons leave that "
        "out, and exports have no more than its values."
    )
    if notice not in ws.notices:
        ws.notices.append(notice)
    return replace(
        release,
        hash=content_hash(release.schema, release.guidelines, digests),
        changelog=f"{note}\n\n{release.changelog}",
        datacard=f"{note}\n\n{release.datacard}",
    )


def check_version(version: str, earlier: list[Release]) -> None:
    if not re.fullmatch(r"[A-Za-z0-9][\w.+-]{0,63}", version) or version == CURRENT:
        raise LabellerError(f"{version!r} cannot be a version; use one such as 1.2.0")
    if any(release.version.removeprefix("v") == version.removeprefix("v") for release in earlier):
        raise LabellerError(f"release {version} exists, and a release never changes; choose a new version")


def purged_from(ws: Workspace, release: Release | None) -> list[str]:
    """The documents whose rows a purge has emptied."""
    if release is None or not (purged := releases.rows_of_purged(ws.db)):
        return []
    return [doc for doc, (_, seq) in contents_of(ws, release).items() if seq in purged]
