"""Checking a whole workspace, and rebuilding what is derived from its log."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from functools import partial
from itertools import islice
from pathlib import Path

from labeller.core.document_state import DocumentState
from labeller.core.errors import LabellerError
from labeller.core.exact_json import decoder, dumps, loads
from labeller.core.plain_text import counted, listed
from labeller.db import derived, inspecting, log, opening, originals, purging
from labeller.db.connection import Connection, DatabaseError
from labeller.workspace.base import Progress, Workspace, busy
from labeller.workspace.counts import count_document, recount
from labeller.workspace.document_states import AT_ONCE, load_states, read_runs
from labeller.workspace.log_writes import append
from labeller.workspace.maintenance import log_checks
from labeller.workspace.maintenance.faults import NONSENSE, Verification
from labeller.workspace.maintenance.original_checks import check_originals
from labeller.workspace.row_checks import gap_row, recorded_gaps
from labeller.workspace.shares import in_shares

_tally = decoder(dict[str, int]).decode


def verify(database: Path, progress: Progress, workers: int = 1) -> Verification:
    """Only reads. A stage that others rest on ends the check if it finds anything."""
    found = Verification()
    with closing(opening.connect_as_it_is(database, partial(busy, progress))) as db, db.reading():
        try:
            with busy(progress, "Checking the file"):
                for fault in inspecting.file_faults(db):
                    found.add("file", fault)
            for fault in inspecting.structure_faults(db):
                found.add("structure", fault)
            if "file" not in found.counts:
                log_checks.check_rows(db, found, progress)
            if found.counts.keys() & {"file", "rows"}:
                found.notes.append("The checks that rest on these were not made.")
                return found
            with found.trying("rows", "the workspace's records"):
                check_originals(db, found, progress)
                _check_contents(Workspace(database.parent, db, "", progress), found, workers)
        except DatabaseError as error:
            # Otherwise it is the machine that failed, as with no room for the temporary index.
            if found.ok and not opening.is_damage(error):
                raise
            found.add("file", f"the check could not go on: {error}")
    return found


def _check_contents(ws: Workspace, found: Verification, workers: int) -> None:
    log_checks.check_records(ws, found)
    docs = list(inspecting.document_ids(ws.db))
    with in_shares(ws, "Checking documents", _document_checker, docs, workers) as results:
        log_checks.check_releases(ws, found)
        _check_index(ws, found)
        for each in results:
            found.merge(each)
    for table, doc in inspecting.strays(ws.db, derived=False):
        found.add("rows", f"it has {table}, and its marks are gone", doc)
    for table, doc in inspecting.strays(ws.db, derived=True):
        found.add("derived", f"it is in {table}, and not in the log", doc)
    if _summed_tallies(ws.db, found) != derived.tallies(ws.db):
        found.add("derived", "the workspace's counts are not the sums of its documents'")
    if ws.db.local(purging.UNWIPED):
        found.add("purge", "a purge was cut short, so its text may still be in the file; run it again")
    if lagging := derived.uncounted_total(ws.db):
        found.notes.append(
            f"Not yet counted, after a write: {counted(lagging, 'document')}. That is no fault."
        )
    for (type_name, name), count in found.orphans.items():
        found.notes.append(
            f"{counted(count, 'decision')} on {name} cannot count, as [types.{type_name}] has no such field. "
            f'If it was renamed, add was = ["{name}"] to the new field.'
        )
    if found.recorded_gaps:
        found.notes.append(
            f"Made on top of what a purge removed: {counted(len(found.recorded_gaps), 'decision')}."
        )
    if back := list(log.infos(ws.db, sorted(purging.purged_ids(ws.db)))):
        found.notes.append(f"Purged, and since added or imported again: {listed(back)}.")


def _chunks(docs: Iterable[str]) -> Iterator[list[str]]:
    remaining = iter(docs)
    while chunk := list(islice(remaining, AT_ONCE)):
        yield chunk


def _check_index(ws: Workspace, found: Verification) -> None:
    for done, texts in inspecting.index_texts_afresh(ws.db):
        ws.progress("Checking the search index", done, texts)
    with ws.busy("Comparing the search index"):
        if not inspecting.index_is_sound(ws.db):
            found.add("search", "the search index does not match the texts")


def _document_checker(ws: Workspace) -> Callable[[Sequence[str]], Verification]:
    return partial(_check_documents, ws)


def _check_documents(ws: Workspace, docs: Sequence[str]) -> Verification:
    """A worker sees a later moment than the rest of the check. A document must be sound at every moment."""
    found = Verification(checked=Counter(documents=len(docs)))
    with ws.db.reading():
        gaps, lagging = recorded_gaps(ws), {doc for doc, _ in derived.uncounted_among(ws.db, docs)}
        try:
            states, stored = load_states(ws, docs), derived.stored(ws.db, docs)
        except NONSENSE:  # Each is then read by itself, to name the one at fault.
            states, stored = load_states(ws, docs, predictions=False), {}
        for state in states:
            log_checks.check_document(ws, state, gaps, found)
            with found.trying("derived", "its counts or anchors", doc := state.info.id):
                [whole] = [state] if stored else load_states(ws, [doc])
                counts = (stored or derived.stored(ws.db, [doc])).get(doc)
                if not _predictions_hold(ws, whole):
                    found.add("derived", "its stored anchors are not those of its predictions", doc)
                elif doc not in lagging and counts != count_document(ws, whole):
                    found.add("derived", "its counts or queues are not what its decisions give", doc)
    return found


def _predictions_hold(ws: Workspace, state: DocumentState) -> bool:
    if state.doc_type is None or state.fresh_basis or not log.runs_of(ws.db, [state.info.id]):
        return True
    afresh = read_runs(ws, state.info, state.doc_type, {})
    return bool(loads(dumps(afresh)) == loads(dumps(state.predictions)))


def _summed_tallies(db: Connection, found: Verification) -> dict[str, int]:
    sums: Counter[str] = Counter()
    for doc, body in inspecting.document_tallies(db):
        try:
            sums.update(_tally(body))
        except NONSENSE:
            found.to_rebuild.add(doc)
    return {key: count for key, count in sums.items() if count}


def repair(database: Path, found: Verification, progress: Progress) -> None:
    """Rebuilds what `verify` found wrong. Over an altered log, that would only hide the signs."""
    if not found.history_is_sound:
        raise LabellerError(f"{database}: not repaired, as its history itself is at fault; restore a backup")
    with opening.bulk_lock(database), closing(opening.connect(database, partial(busy, progress))) as db:
        ws, done = Workspace(database.parent, db, "", progress), 0
        append(ws, [gap_row(ws, event) for event in found.new_gaps.values()])
        for file_hash in sorted(found.bad_originals):
            with db.writing():
                recount(ws, list(log.infos(db, originals.drop(db, file_hash))))
        for docs in _chunks(sorted(found.to_rebuild)):
            with db.writing():
                inspecting.drop_derived(db, docs)
                recount(ws, docs)
            done += len(docs)
            progress("Rebuilding", done, len(found.to_rebuild))
        if "derived" in found.counts:
            with db.writing():
                inspecting.set_tallies(db, _summed_tallies(db, Verification()))
        if "search" in found.counts:
            with ws.busy("Rebuilding the search index"):
                inspecting.rebuild_index(db)
