"""Freezing the gold as a release."""

import re
from collections.abc import Callable, Iterable, Iterator

from labeller.core.errors import LabellerError
from labeller.core.exact_json import digest, dumps
from labeller.core.gold import BLOCKING
from labeller.core.plain_text import code, counted, listed, markdown, paragraph
from labeller.core.release import GoldDocument
from labeller.core.versions import propose
from labeller.db import derived, log, releases
from labeller.db.batches import staging
from labeller.db.connection import Connection
from labeller.db.log import Row
from labeller.quality.score.match_rules import rules_named
from labeller.workspace.base import Workspace, new_id, now
from labeller.workspace.counts import refresh_counts
from labeller.workspace.releases import changelog
from labeller.workspace.releases.comparing import GoldComparison, setting_of
from labeller.workspace.releases.datacard import Datacard
from labeller.workspace.releases.gold_sets import CURRENT, Release, all_releases, contents_of, with_typed
from labeller.workspace.releases.hashing import content_hash
from labeller.workspace.releases.measurements import Measurements
from labeller.workspace.releases.release_notes import section
from labeller.workspace.status import RELEASED_AT
from labeller.workspace.visibility import hidden_documents


def make_release(
    ws: Workspace,
    version: str | None = None,
    message: str = "",
    *,
    withhold: bool = False,
    rules: str | None = None,
    dry_run: bool = False,
) -> Release:
    """The match rules are the last release's unless named. A dry run stores no release."""
    with staging(ws.db, "release") as batch:
        ws.catch_up()
        refresh_counts(ws)
        hidden_documents(ws)  # Closes a blind pass that has no cell left, so that it is on the card.
        earlier = all_releases(ws)
        if version is not None:
            check_version(version, earlier)
        if not withhold:
            _refuse_blocked(ws)
        # A second connection sees one moment throughout, while the first stages rows and others label on.
        with Workspace(ws.root, Connection(ws.db.path), ws.annotator, ws.progress) as then, then.db.reading():
            last_event = log.last_seq(then.db, "events")
            if not withhold:
                _refuse_blocked(then)
            keep = (lambda row: None) if dry_run else batch.add
            release = _freeze(then, keep, earlier, version, message.strip(), rules)
        if not dry_run:
            batch.local[RELEASED_AT] = [last_event, ""]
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
    ws: Workspace,
    keep: Callable[[Row], None],
    earlier: list[Release],
    version: str | None,
    message: str,
    rules: str | None,
) -> Release:
    release_id, parent = new_id(), earlier[-1] if earlier else None
    released = contents_of(ws, parent) if parent else {}
    # A purged document's values must not come back in the changelog, nor its empty row be inherited.
    inherited = releases.unpurged(ws.db, released)
    purged = [doc for doc in released if doc not in inherited]
    old_schema = ws.schema_at(parent.schema) if parent else ws.schema
    chosen = rules_named(rules or (parent.rules if parent else "native"))
    comparison = GoldComparison(ws, old_schema, ws.schema, chosen, first=parent is None)
    digests: dict[str, str] = {}
    datacard, measurements = Datacard(ws), Measurements(ws, earlier)

    def stored(documents: Iterable[GoldDocument]) -> Iterator[GoldDocument]:
        for document in documents:
            body = dumps(document)
            digests[document.id] = digest(body)
            if inherited.get(document.id, ("",))[0] != digests[document.id]:
                keep(releases.release_row(release_id, document.id, digests[document.id], body))
            assert comparison.state is not None
            datacard.take(document, comparison.state)
            measurements.take(document, digests[document.id], comparison.state)
            yield document

    typed = parent.typed if parent else {}
    before = (with_typed(each, typed.get(each.id)) for each in releases.documents(ws.db, inherited))
    for _ in comparison.walk(before, stored(comparison.current_documents())):
        pass
    for doc in released:
        if doc not in digests:
            keep(releases.release_row(release_id, doc, None, None))
    hashes = ws.current("schema").body["hash"], ws.guidelines.hash
    content = content_hash(*hashes, digests.values())
    counts = datacard.counts()
    if parent is None and not counts["labels"]:
        raise LabellerError("there is no gold to release; label some cells with `labeller review` first")
    measured = measurements.result()
    same_rows = parent is not None and content == parent.hash and not purged
    if parent and same_rows and set(measured.keys) <= set(parent.measurements):
        raise LabellerError(f"nothing has changed since release {parent.version}; export that one")
    today = setting_of(ws, None)
    news = "a new measurement on the datacard" if same_rows else "other changes"
    versions = [release.version for release in earlier]
    proposal = propose(versions, old_schema, ws.schema, comparison.changelog.kinds, news)
    blocks = [
        *[paragraph(message)] * bool(message),
        f"Released by {markdown(ws.annotator)}. {size_words(counts)}",
        *["The rows are unchanged. The datacard has a new measurement."] * same_rows,
        *comparison.blocks(setting_of(ws, parent) if parent else today._replace(excluded={}), today),
        *section("Purged, and left out of this comparison", [code(doc) for doc in purged]),
    ]
    return Release(
        id=release_id,
        version=version or proposal.version,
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
        datacard=datacard.text(list(comparison.withheld.values()), today.excluded, measured.blocks),
        rules=chosen.name,
        runs=comparison.shifts.figures(),
        typed=comparison.typed,
        measurements=measured.keys,
        proposal=f"{proposal.version}: {proposal.why}",
    )


def size_words(counts: dict[str, int]) -> str:
    return (
        f"{counted(counts['labels'], 'label')} ({counts['not_stated']:,} not stated) in "
        f"{counted(counts['documents'], 'document')}; {counted(counts['unlabelled'], 'cell')} unlabelled, "
        f"{counts['withheld']:,} withheld."
    )


def full_changelog(ws: Workspace) -> str:
    return changelog.document_of(changelog.entry(release) for release in reversed(all_releases(ws)))
