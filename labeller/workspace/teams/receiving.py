"""Taking a repository's new bundles into the log, whole or not at all."""

import shlex
from collections import Counter
from collections.abc import Collection, Sequence

from labeller.core.errors import LabellerError
from labeller.core.marks import Mark
from labeller.core.plain_text import listed
from labeller.core.records import Purge
from labeller.core.schema import Schema
from labeller.db import derived, exchange, log, purging, releases
from labeller.db.batches import Batch
from labeller.db.log import Row
from labeller.workspace.base import FILES, IDENTITY, Workspace, heads, identity
from labeller.workspace.definitions import version_row
from labeller.workspace.log_writes import checked_batch
from labeller.workspace.purged_quotes import PurgedQuotes
from labeller.workspace.releases.versions import all_releases, find_release
from labeller.workspace.status import RELEASED_AT
from labeller.workspace.teams import bundles
from labeller.workspace.teams.clashes import Choices, renumberings, resolve_clashes, type_marks
from labeller.workspace.teams.repository import Repository, Stored
from labeller.workspace.teams.vetting import Orphans, vet_documents, vet_records

_NOUNS = {"texts": "texts", "events": "decisions", "marks": "marks"}
_RECORD_NOUNS = {"run": "runs", "release": "releases", "schema": "schema", "guidelines": "guidelines"}


def stays_here(row: Row, private_runs: Collection[str]) -> bool:
    return (row.table == "records" and row.values[1] == Purge.KIND) or bundles.run_of(row) in private_runs


def count(tally: Counter[str], row: Row) -> None:
    if row.table == "records":
        tally[_RECORD_NOUNS.get(row.values[1], "records")] += 1
    elif row.table in _NOUNS:
        tally[_NOUNS[row.table]] += 1


def receive(
    ws: Workspace, repository: Repository, new: Sequence[Stored], sent: exchange.Reach, choices: Choices
) -> Counter[str]:
    if huge := next((file for file in new if file.size > bundles.MAX_BYTES), None):
        raise bundles.DamagedBundle(huge.path, f"it is larger than {bundles.MAX_BYTES:,} bytes")
    with checked_batch(ws, "sync", checked=True) as batch:
        exchange.forget_held(ws.db)
        incoming, own = _Incoming(ws, batch, choices.private_runs), identity(ws)
        for done, (file, content) in enumerate(repository.contents(new, bundles.BUNDLE_BYTES), 1):
            header, rows = bundles.unpack(file.path, content)
            if header.workspace != own:
                if own and (not choices.merge or IDENTITY in batch.local):
                    raise LabellerError(
                        f"{repository.name} holds another workspace; use an empty repository, get that "
                        "workspace with `labeller join REMOTE DIR`, or pass --merge to make the two one"
                    )
                own = batch.local[IDENTITY] = header.workspace
            incoming.take(file.path, rows)
            ws.progress("Reading bundles", done, len(new))
        if incoming.tally or incoming.docs:
            with Workspace(ws.root, exchange.preview(ws.db), ws.annotator, ws.progress) as merged:
                _reconcile(incoming, merged, repository, sent, choices)
    releases.refill(ws.db, incoming.refills)
    ws.catch_up()
    if back := list(log.infos(ws.db, sorted(incoming.passed_over))):
        ws.notices.append(
            f"Others' work on {listed(back)} is not taken in, as that was purged here once. "
            "To have it, sync and then get a new copy with `labeller join`."
        )
    return incoming.tally


class _Incoming:
    def __init__(self, ws: Workspace, batch: Batch, private_runs: Collection[str]) -> None:
        self.ws, self.batch, self.private_runs = ws, batch, private_runs
        self.purged = purging.purged_ids(ws.db)
        self._purged_quotes = PurgedQuotes(ws, self.purged)
        self.passed_over: set[str] = set()
        """Purged documents about which something came in."""
        self.tally: Counter[str] = Counter()
        self.docs: set[str] = set()
        self.types: list[Mark] = []
        self.refills: list[Row] = []
        """Rows of releases that had come in empty."""

    def take(self, path: str, rows: list[Row]) -> None:
        tables: dict[str, list[Row]] = {}
        for row in map(self._purged_quotes.incoming, rows):
            if row.table == "release_rows" and row.doc in self.purged:
                # Its digest stays, so that the release still matches its hash.
                row = Row(row.table, (*row.values[:-1], None))
            elif row.doc is not None and row.doc in self.purged:
                self.passed_over.add(row.doc)
                continue
            elif stays_here(row, self.private_runs):
                continue
            tables.setdefault(row.table, []).append(row)
        for table, group in tables.items():
            ids = [row.values[0] for row in group]
            known = exchange.rows_by_id(self.ws.db, table, ids)
            held = []
            for row in group:
                if (earlier := known.setdefault(row.values[0], row)) is row:
                    self._add(row)
                elif not bundles.same_content(earlier, row):
                    raise _other_content(path, row)
                # Another copy's purge empties a release's row. Whoever has it whole sends it again.
                if row.values[-1] is not None or earlier.values[-1] is None:
                    held.append(row.values[0])
                if row.values[-1] is not None and earlier.values[-1] is None:
                    self.refills.append(row)
            exchange.note_held(self.ws.db, table, held)
        self.batch.flush()

    def _add(self, row: Row) -> None:
        self.batch.add(row)
        count(self.tally, row)
        self.types += type_marks([row])
        if row.doc is not None and row.table != "release_rows":
            self.docs.add(row.doc)


def _other_content(path: str, row: Row) -> LabellerError:
    if run := bundles.run_of(row):
        return LabellerError(
            f"not synced: the run {run!r} has other predictions here than there; pass --private-run "
            f"{shlex.quote(run)} to leave it out of syncs, and import yours under a new name to share it"
        )
    return LabellerError(
        f"not synced: {path} gives the known id {row.values[0]} ({row.doc or row.values[1]}) other content, "
        "and history is never rewritten; remove that bundle from the repository with git, or, if it is "
        "this copy that was tampered with, get a new one with `labeller join`"
    )


def _reconcile(
    incoming: _Incoming, merged: Workspace, repository: Repository, sent: exchange.Reach, choices: Choices
) -> None:
    ws, batch, docs = incoming.ws, incoming.batch, sorted(incoming.docs)
    own_releases = {release.id for release in all_releases(ws)}
    vet_records(ws, merged)
    theirs = _repository_schema(ws, merged, sent)
    batch.add(*resolve_clashes(ws, merged, docs, incoming.types, sent, choices.keep, repository.cache))
    batch.add(*renumberings(ws, merged, choices.renumber))
    if incoming.tally.keys() & FILES.keys():
        docs = sorted({*docs, *derived.document_ids(ws.db)})
        batch.touch(docs)
    batch.flush()
    merged.catch_up()
    if incoming.tally["releases"] and (latest := find_release(merged)).id not in own_releases:
        # Nothing says which of this copy's events a release from elsewhere took in, so its time stands in.
        batch.local[RELEASED_AT] = [exchange.last_event_until(ws.db, latest.time), latest.time]
    try:
        batch.add(*vet_documents(ws, merged, docs, theirs))
    except Orphans:
        if choices.keep != "mine" or merged.current("schema").body.hash == ws.current("schema").body.hash:
            raise
        # The other copy dropped what this one uses, so this copy's schema is put back on top.
        text, parent = ws.current("schema").body.text, merged.current("schema").id
        batch.add(version_row(ws, "schema", text, [parent]))
        batch.flush()
        batch.add(*vet_documents(ws, merged, docs, theirs))


def _repository_schema(ws: Workspace, merged: Workspace, sent: exchange.Reach) -> Schema:
    only_records = dict.fromkeys(log.COLUMNS, 0) | {"records": log.last_seq(ws.db, "records")}
    unsent = {row.values[0] for row in exchange.unsent(ws.db, sent, only_records)}
    held = [version for version in merged.versions["schema"] if version.id not in unsent]
    return merged.schema_at(heads(held)[-1].body.hash) if held else merged.schema
