"""Freezing the gold as a release."""

import hashlib
import re
from collections.abc import Iterable, Iterator

from labeller.core.errors import LabellerError
from labeller.core.exact_json import digest, dumps
from labeller.core.gold import BLOCKING
from labeller.core.plain_text import counted, listed, markdown, paragraph
from labeller.core.release import GoldDocument
from labeller.core.schema import Schema
from labeller.db import derived, log, releases
from labeller.db.batches import Batch, staging
from labeller.db.connection import Connection
from labeller.workspace import changelog
from labeller.workspace.base import Workspace, new_id, now
from labeller.workspace.comparing import Comparison, setting_of
from labeller.workspace.datacard import Datacard
from labeller.workspace.gold_sets import CURRENT, Release, all_releases, contents_of
from labeller.workspace.summaries import settle

RELEASED_AT = "released-at"
"""The key, in this copy's own state, of the latest release's last event, and its time if made elsewhere."""


def content_hash(schema: str, guidelines: str, digests: Iterable[str]) -> str:
    running = hashlib.sha256(f"{schema}\n{guidelines}".encode())
    for each in digests:
        running.update(f"\n{each}".encode())
    return "sha256:" + running.hexdigest()


def make_release(
    ws: Workspace, version: str | None = None, message: str = "", *, withhold: bool = False
) -> Release:
    with staging(ws.db, "release") as batch:
        ws.catch_up()
        settle(ws)
        earlier = all_releases(ws)
        if version is not None:
            check_version(version, earlier)
        if not withhold:
            _refuse_blocked(ws)
        # A second connection sees one moment throughout, while the first stages rows and others label on.
        with Workspace(ws.root, Connection(ws.db.path), ws.annotator, ws.progress) as then, then.db.reading():
            batch.local[RELEASED_AT] = [log.last_seq(then.db, "events"), ""]
            if not withhold:
                _refuse_blocked(then)
            release = _freeze(then, batch, earlier, version, message.strip())
        batch.add(ws.record("release", release, release.id))
    return release


def check_version(version: str, earlier: list[Release]) -> None:
    if not re.fullmatch(r"[A-Za-z0-9][\w.+-]{0,63}", version) or version == CURRENT:
        raise LabellerError(f"{version!r} cannot be a version; use one such as 1.2.0")
    if any(release.version.removeprefix("v") == version.removeprefix("v") for release in earlier):
        raise LabellerError(f"release {version} exists, and a release never changes; choose a new version")


def _refuse_blocked(ws: Workspace) -> None:
    tallies = derived.tallies(ws.db)
    states = [state for state in BLOCKING if tallies.get(f"queue\t{state}")]
    if states:
        counts = ", ".join(counted(tallies[f"queue\t{state}"], f"{state} cell") for state in states)
        cells = [f"{doc} {field}" for state in states for doc, field in derived.queued_cells(ws.db, state, 3)]
        raise LabellerError(
            f"not released: {counts} (such as {listed(cells[:3])}); settle them with "
            f"`labeller review --queue {states[0]}`, or pass --withhold to release without them"
        )


def _freeze(
    ws: Workspace, batch: Batch, earlier: list[Release], version: str | None, message: str
) -> Release:
    release_id, parent = new_id(), earlier[-1] if earlier else None
    inherited = contents_of(ws, parent) if parent else {}
    old_schema = ws.schema_at(parent.schema) if parent else ws.schema
    comparison = Comparison(ws, old_schema, ws.schema, first=parent is None)
    digests: dict[str, str] = {}
    datacard = Datacard(ws.schema)

    def stored(documents: Iterable[GoldDocument]) -> Iterator[GoldDocument]:
        for document in documents:
            body = dumps(document)
            digests[document.id] = digest(body)
            if inherited.get(document.id, ("",))[0] != digests[document.id]:
                batch.add(releases.release_row(release_id, document.id, digests[document.id], body))
            datacard.take(document)
            yield document

    for _ in comparison.walk(releases.documents(ws.db, inherited), stored(comparison.current_documents(ws))):
        pass
    batch.add(*(releases.release_row(release_id, doc, None, None) for doc in inherited if doc not in digests))
    hashes = ws.current("schema").body["hash"], ws.guidelines.hash
    content = content_hash(*hashes, digests.values())
    counts = datacard.counts()
    if parent is None and not counts["labels"]:
        raise LabellerError("there is no gold to release; label some cells with `labeller review` first")
    if parent and content == parent.hash:
        raise LabellerError(f"nothing has changed since release {parent.version}; export that one")
    today = setting_of(ws, None)
    blocks = [
        *[paragraph(message)] * bool(message),
        f"Released by {markdown(ws.annotator)}. {size_words(counts)}",
        *comparison.blocks(setting_of(ws, parent) if parent else today._replace(excluded={}), today),
    ]
    return Release(
        id=release_id,
        version=version or _next_version(earlier, comparison, old_schema, ws.schema),
        parent=parent.id if parent else None,
        hash=content,
        schema=hashes[0],
        guidelines=hashes[1],
        annotator=ws.annotator,
        time=now(),
        message=message,
        counts=counts,
        withheld=tuple(comparison.withheld.values()),
        excluded=today.excluded,
        changelog="\n\n".join(blocks),
        datacard=datacard.text(),
    )


def size_words(counts: dict[str, int]) -> str:
    return (
        f"{counted(counts['labels'], 'label')} ({counts['not_stated']:,} not stated) in "
        f"{counted(counts['documents'], 'document')}; {counted(counts['unlabelled'], 'cell')} unlabelled, "
        f"{counts['withheld']:,} withheld."
    )


def _next_version(earlier: list[Release], comparison: Comparison, before: Schema, after: Schema) -> str:
    """Major where a field's meaning changed, minor for new labels, patch for corrections."""
    numbered = [
        m for release in earlier if (m := re.fullmatch(r"(v?)(\d+)(?:\.(\d+))?(?:\.(\d+))?", release.version))
    ]
    if not numbered:
        return "1.0.0"
    major, minor, patch = max(tuple(int(part or 0) for part in match.groups()[1:]) for match in numbered)
    prefix = numbered[-1][1]
    if _meaning_changed(before, after):
        return f"{prefix}{major + 1}.0.0"
    if comparison.changelog.kinds["added"]:
        return f"{prefix}{major}.{minor + 1}.0"
    return f"{prefix}{major}.{minor}.{patch + 1}"


def _meaning_changed(before: Schema, after: Schema) -> bool:
    """Whether a harness for the last release could misread this one. A new field or choice is safe."""
    for kind in before.types.values():
        for name, old in kind.active.items():
            new = after.types[kind.name].active.get(name) if kind.name in after.types else None
            if new is None or (new.revision, new.type, new.unit) != (old.revision, old.type, old.unit):
                return True
            if not {*old.choices, *old.keys, *old.items} <= {*new.choices, *new.keys, *new.items}:
                return True
    return False


def full_changelog(ws: Workspace) -> str:
    return changelog.document_of(changelog.entry(release) for release in reversed(all_releases(ws)))
