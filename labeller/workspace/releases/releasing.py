"""Freezing the gold as a release."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from msgspec.structs import replace

from labeller.core.datacard import Datacard, WorkspaceFacts
from labeller.core.errors import LabellerError
from labeller.core.exact_json import digest, dumps
from labeller.core.gold import BLOCKING
from labeller.core.plain_text import counted, listed
from labeller.core.records import Release
from labeller.core.release import GoldDocument, content_hash
from labeller.core.versions import propose
from labeller.db import derived, log, releases
from labeller.db.connection import Connection
from labeller.db.log import Row
from labeller.quality.score.match_rules import rules_named
from labeller.words.changelog import comparison_blocks, entry_text
from labeller.words.datacard import datacard_text
from labeller.workspace.base import Workspace, new_id, now
from labeller.workspace.counts import included_ids, refresh_counts
from labeller.workspace.families import warn_of_split_families
from labeller.workspace.log_writes import checked_batch
from labeller.workspace.releases.comparing import GoldComparison, settings_of
from labeller.workspace.releases.entries import worked_out
from labeller.workspace.releases.evidence_pages import with_evidence_pages
from labeller.workspace.releases.gold_sets import with_typed
from labeller.workspace.releases.kept_counts import KeptCounts
from labeller.workspace.releases.measurements import Measuring, has_news
from labeller.workspace.releases.versions import all_releases, all_samples, check_version, contents_of
from labeller.workspace.status import RELEASED_AT
from labeller.workspace.visibility import NOTHING_HIDDEN, Hidden, hidden_from, say_left_out


def make_release(
    ws: Workspace,
    version: str | None = None,
    message: str = "",
    *,
    withhold: bool = False,
    rules: str | None = None,
    dry_run: bool = False,
) -> Release:
    """The match rules are the last release's unless named. A dry run stores no release.

    What is stored is whole. What is returned is as this annotator may see it.
    """
    with checked_batch(ws, "release") as batch:
        ws.catch_up()
        refresh_counts(ws)
        # This also closes a blind pass that has no cell left, so that it is on the card.
        hidden = hidden_from(ws, ask=False)
        earlier = all_releases(ws)
        if version is not None:
            check_version(version, earlier)
        # A second connection sees one moment throughout, while the first stages rows and others label on.
        with Workspace(ws.root, Connection(ws.db.path), ws.annotator, ws.progress) as then, then.db.reading():
            last_event = log.last_seq(then.db, "events")
            if not withhold:
                _refuse_blocked(then, hidden)
            keep = (lambda row: None) if dry_run else batch.add
            release, counted_groups = _freeze(then, keep, earlier, version, message.strip(), rules)
        if not dry_run:
            batch.local |= counted_groups | {RELEASED_AT: [last_event, ""]}
            batch.add(ws.record(release, release.id))
    warn_of_split_families(ws)
    if hidden:
        say_left_out(ws, hidden.documents, "of what is shown here")
        parent = earlier[-1] if earlier else None
        release = worked_out(ws, release, parent, rules_named(release.rules), hidden, stored=not dry_run)
        release = replace(release, datacard="")
    return release


def _refuse_blocked(ws: Workspace, hidden: Hidden) -> None:
    sizes = {state: size for state in BLOCKING if (size := derived.queue_size(ws.db, state))}
    if not sizes:
        return
    counts = ", ".join(counted(size, f"{state} cell") for state, size in sizes.items())
    cells = (cell for state in sizes for cell in derived.queued_cells(ws.db, state, 3))
    examples = [f"{doc} {field}" for doc, field in cells if doc not in hidden.labels]
    where = f"such as {listed(examples[:3])}" if examples else "in documents that you have yet to finish"
    raise LabellerError(
        f"not released: {counts} ({where}); settle them with "
        f"`labeller review --queue {next(iter(sizes))}`, or pass --withhold to release without them"
    )


def _freeze(
    ws: Workspace,
    keep: Callable[[Row], None],
    earlier: list[Release],
    version: str | None,
    message: str,
    rules: str | None,
) -> tuple[Release, dict[str, Any]]:
    """With the local values that spare the next release its unchanged documents."""
    release_id, parent = new_id(), earlier[-1] if earlier else None
    released = contents_of(ws, parent) if parent else {}
    # A purged document's values must not come back in the changelog, nor its empty row be inherited.
    inherited = releases.unpurged(ws.db, released)
    purged = [doc for doc in released if doc not in inherited]
    chosen, today = rules_named(rules or (parent.rules if parent else "native")), settings_of(ws, None)
    comparison = GoldComparison(
        ws, settings_of(ws, parent) if parent else None, today, chosen, NOTHING_HIDDEN
    )
    card, measuring, kept = (
        Datacard(today),
        Measuring(ws, earlier),
        KeptCounts(ws, parent, today, chosen.name),
    )
    comparison.steady_counts = kept.steady_counts
    unchanged = {doc: row for doc, row in inherited.items() if kept.holds(doc)}
    digests = {doc: unchanged[doc][0] if doc in unchanged else "" for doc in included_ids(ws)}

    def stored(documents: Iterable[GoldDocument]) -> Iterator[GoldDocument]:
        for document in documents:
            assert comparison.state is not None
            body = dumps(with_evidence_pages(ws, document, comparison.state.info, inherited))
            digests[document.id] = digest(body)
            if inherited.get(document.id, ("",))[0] != digests[document.id]:
                keep(releases.release_row(release_id, document.id, digests[document.id], body))
            kept.take(document, comparison.state, card)
            measuring.take(document, digests[document.id], comparison.state)
            yield document

    typed = parent.typed if parent else {}
    rows = releases.documents(ws.db, {doc: row for doc, row in inherited.items() if doc not in unchanged})
    after = comparison.current_documents([doc for doc in digests if doc not in unchanged])
    deque(comparison.walk((with_typed(each, typed.get(each.id)) for each in rows), stored(after)), maxlen=0)
    measuring.take_unchanged(unchanged)
    counted_groups = kept.add_to(card, comparison.shifts, release_id)
    for doc in released:
        if doc not in digests:
            keep(releases.release_row(release_id, doc, None, None))

    hashes = ws.current("schema").body.hash, ws.guidelines.hash
    content, counts, measurements = content_hash(*hashes, digests.values()), card.counts(), measuring.result()
    if parent is None and not counts["labels"]:
        raise LabellerError("there is no gold to release; label some cells with `labeller review` first")
    same_rows = parent is not None and content == parent.hash and not purged
    samples, warning = all_samples(ws), comparison.shifts.labelled.warning()
    sample_id = samples[-1].id if samples else None
    if parent and same_rows and sample_id == parent.sample and not has_news(ws, measurements, parent):
        raise LabellerError(f"nothing has changed since release {parent.version}; export that one")
    news = "a new measurement on the datacard" if same_rows else "other changes"
    versions = [release.version for release in earlier]
    proposal = propose(versions, comparison.before.schema, ws.schema, comparison.changelog.kinds, news)
    withheld = tuple(comparison.withheld.values())
    release = Release(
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
        withheld=withheld,
        excluded=today.excluded,
        changelog="",
        datacard=datacard_text(card, _workspace_facts(ws), withheld, measurements, warning, samples),
        rules=chosen.name,
        runs=comparison.shifts.figures(),
        typed=comparison.typed,
        measurements=measurements.keys(),
        proposal=f"{proposal.version}: {proposal.why}",
        proposed=proposal,
        sample=sample_id,
        selection_warning=warning,
    )
    blocks = comparison_blocks(comparison.changelog, comparison.shifts, comparison.before, today)
    return replace(
        release, changelog=entry_text(release, blocks, purged, same_rows=same_rows)
    ), counted_groups


def _workspace_facts(ws: Workspace) -> WorkspaceFacts:
    current = ws.current("guidelines")
    return WorkspaceFacts(
        guidelines_name=ws.guidelines_name(current.body.hash),
        guidelines_time=current.time,
        unreviewed=derived.queue_size(ws.db, "rule-changed"),
        untyped=derived.tallies_under(ws.db, "documents").get("documents\tuntyped", 0),
    )
