"""Removing documents that must not be kept, and saying where they still are."""

import shutil
from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace

from labeller.core.alternatives import without_reasons
from labeller.core.errors import LabellerError, NotSaved
from labeller.core.exact_json import dumps
from labeller.core.plain_text import code, listed
from labeller.core.purge_plan import PurgePlan
from labeller.core.records import Purge, Release
from labeller.db import log, purging, releases
from labeller.db.batches import discard_staged
from labeller.db.opening import bulk_lock
from labeller.workspace.base import DATABASE, FILES, Workspace
from labeller.workspace.counts import recount, refresh_counts
from labeller.workspace.document_ids import Directory, find_document
from labeller.workspace.log_writes import append
from labeller.workspace.maintenance.backups import known_backups
from labeller.workspace.purged_quotes import PurgedQuotes, holds_passages
from labeller.workspace.releases.versions import all_releases, contents_of
from labeller.workspace.teams.repository import CACHES, shown
from labeller.workspace.teams.syncing import REMOTE

_OWN_FILES = (DATABASE, f"{DATABASE}-wal", f"{DATABASE}-shm", "labeller.lock", *FILES.values())


def plan_purge(ws: Workspace, references: Sequence[str], *, from_releases: bool = False) -> PurgePlan:
    """Changes nothing. A document that is already purged may be named, to finish or widen its purge."""
    with ws.db.reading():
        gone = purging.purged_ids(ws.db)
        docs = sorted({_find(ws, reference, gone) for reference in references})
        plan = PurgePlan(docs, from_releases, purging.row_counts(ws.db, docs))
        quotes = PurgedQuotes(ws, docs)
        quoting = set()
        for events, rows in (purging.naming(ws.db, doc) for doc in docs):
            quoting |= {doc for *_, doc, body in events if quotes.event(e := log.decode_event(body)) != e}
            quoting |= {doc for *_, doc, body in rows if quotes.release_row(body) != body}
        plan.quoting = sorted(quoting.difference(docs))
        for release in all_releases(ws):
            if not contents_of(ws, release).keys().isdisjoint(docs):
                plan.releases.append(release.version)
            # A relative's entry may list a passage of the document.
            if any(_names(release, doc) for doc in (*docs, *plan.quoting)):
                plan.changelogs.append(release.version)
    plan.backups = list(known_backups(ws))
    others = (path for path in ws.root.iterdir() if path.name not in _OWN_FILES and not path.match(CACHES))
    plan.other_files = sorted(path.name for path in others)
    plan.repository = (remote := ws.db.local(REMOTE)) and shown(remote)
    return plan


def _find(ws: Workspace, reference: str, gone: set[str]) -> str:
    # Run again with the same words, a purge must not move on to another document with the same stem.
    earlier = Directory((doc, None) for doc in gone).find(reference)
    try:
        found = find_document(ws, reference)
    except LabellerError:
        if earlier is None:
            raise
        return earlier
    if earlier not in (None, found) and reference != found:
        raise LabellerError(
            f"{reference!r} could be {found} or {earlier}, which was purged; give the whole id"
        )
    return found


def _names(release: Release, doc: str) -> bool:
    return (
        code(doc) in release.changelog
        or code(doc) in release.datacard
        or doc in release.excluded
        or any(cell.doc == doc for cell in release.withheld)
    )


def purge(ws: Workspace, docs: Sequence[str], reason: str, *, from_releases: bool = False) -> PurgePlan:
    """All the documents go in one transaction. Their bytes go next, and running it again finishes that."""
    if not reason.strip():
        raise LabellerError("a purge is recorded with its reason; pass --reason TEXT")
    with bulk_lock(ws.db.path):
        discard_staged(ws.db)
        refresh_counts(ws)
        plan = plan_purge(ws, docs, from_releases=from_releases)
        remnant_of = None if from_releases else partial(_values_only, _passage_fields(ws, plan.releases))
        with ws.busy("Removing"), ws.db.writing():
            for doc in plan.docs:
                removed = purging.row_counts(ws.db, [doc])
                remnants = purging.remove(ws.db, doc, remnant_of)
                quotes = PurgedQuotes(ws, [doc])
                remnants |= purging.remove_quotes(ws.db, doc, quotes.event, quotes.release_row)
                append(ws, [ws.record(Purge(doc, reason.strip(), from_releases, removed, remnants))])
            recount(ws, list(log.infos(ws.db, plan.quoting)))
        for cache in ws.root.glob(CACHES):
            shutil.rmtree(cache, ignore_errors=True)
        try:
            if left := [str(cache) for cache in ws.root.glob(CACHES)]:
                raise NotSaved(f"{listed(left)} cannot be deleted; have its owner delete it")
            with ws.busy("Rewriting the file"):
                purging.wipe(ws.db)
        except NotSaved as error:
            raise LabellerError(
                f"{listed(plan.docs)}: out of the workspace, but not yet off the disk ({error}); "
                "run this purge again"
            ) from error
    return plan


def _passage_fields(ws: Workspace, versions: list[str]) -> set[tuple[str, str]]:
    """By type and name, the fields that hold passages in any of these releases."""
    schemas = {release.schema for release in all_releases(ws) if release.version in versions}
    return {
        (doc_type.name, name)
        for schema in schemas
        for doc_type in ws.schema_at(schema).types.values()
        for name, field in doc_type.fields.items()
        if holds_passages(field)
    }


def _values_only(passage_fields: set[tuple[str, str]], row: str) -> str:
    """Passages are quotes. Reasons, notes, tags and carried keys go too, since any may repeat the text."""
    document = releases.decode_document(row)
    labels = {
        name: replace(label, evidence=(), reason=None, parts={}, also=without_reasons(label.also))
        for name, label in document.labels.items()
        if label.value is None or (document.type, name) not in passage_fields
    }
    return dumps(replace(document, labels=labels, text_hash=None, carried={}, notes=(), tags=()))
