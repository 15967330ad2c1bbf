"""Trying incoming rows out before they are published, since nothing published can be taken back."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from labeller.core.document_state import DocumentState
from labeller.core.errors import LabellerError
from labeller.core.records import Release
from labeller.core.release import content_hash
from labeller.core.schema import Schema
from labeller.db import log
from labeller.db.log import Row
from labeller.workspace.base import FILES, Workspace
from labeller.workspace.counts import count_document
from labeller.workspace.document_states import each_state
from labeller.workspace.releases.gold_sets import gold_document
from labeller.workspace.releases.versions import all_releases, contents_of
from labeller.workspace.row_checks import (
    EventCheck,
    EventFault,
    document_problems,
    gap_row,
    has_field,
    recorded_gaps,
)
from labeller.workspace.scores.score_history import history
from labeller.workspace.teams.bundles import DamagedBundle


class Orphans(LabellerError):
    """One copy took a field or a type out of the schema while another used it."""


@contextmanager
def _trying(what: str) -> Iterator[None]:
    try:
        yield
    except (
        ArithmeticError,
        AttributeError,
        LookupError,
        RuntimeError,
        StopIteration,
        TypeError,
        ValueError,
    ) as e:
        raise DamagedBundle(f"the repository's data on {what}", str(e) or "a part is missing") from None


def vet_records(ws: Workspace, merged: Workspace) -> None:
    hashes = {kind: {version.body.hash for version in merged.versions[kind]} for kind in FILES}
    for kind, name in FILES.items():
        ids = {version.id for version in merged.versions[kind]}
        if not ids or any(not set(version.body.parents) <= ids for version in merged.versions[kind]):
            raise DamagedBundle(f"the repository's history of {name}", "a version is missing")
    parents = {record.id: record.body.parent for record in log.records(merged.db, Release)}
    rooted = {None}
    while more := {release for release, parent in parents.items() if parent in rooted} - rooted:
        rooted |= more  # type: ignore[arg-type]
    if parents.keys() - rooted:
        raise DamagedBundle("the repository's line of releases", "a parent is missing")
    own = {release.id for release in all_releases(ws)}
    for release in all_releases(merged):
        if release.id not in own:
            digests = (digest for digest, _ in contents_of(merged, release).values())
            defined = release.schema in hashes["schema"] and release.guidelines in hashes["guidelines"]
            if not defined or content_hash(release.schema, release.guidelines, digests) != release.hash:
                raise DamagedBundle(
                    f"the repository's release {release.version}", "it does not match its hash"
                )
    with _trying("the history of scores"):
        history(merged)


def vet_documents(ws: Workspace, merged: Workspace, docs: Sequence[str], theirs: Schema) -> list[Row]:
    """`theirs` is the repository's schema. Returns a record of each gap that comes in without one."""
    missing, recorded = set(docs), recorded_gaps(merged)
    gaps: dict[str, Row] = {}
    with _trying("its documents"):
        for state in each_state(merged, docs, "Checking what came in", predictions=False):
            info = state.info
            missing.discard(info.id)
            if info.type and not state.doc_type:
                raise _orphans(info.id, f"types.{info.type}")
            with _trying(info.id):
                for problem in document_problems(merged, info):
                    raise ValueError(problem)
                for fault, is_own in _faults(ws, merged, state):
                    event = fault.event
                    if fault.kind == "orphan":
                        # One that had no field on its own side either is not this sync's doing.
                        if has_field(ws.schema if is_own else theirs, info.type, event.field):
                            raise _orphans(info.id, f"types.{info.type}.fields.{event.field}")
                    elif is_own:
                        continue  # That is for `verify` to report: the repository is not at fault.
                    elif fault.kind != "gap":
                        raise ValueError(fault.problem)
                    elif event.id not in recorded:
                        gaps[event.id] = gap_row(ws, event)
                count_document(merged, state)
                gold_document(state)
    if missing:
        raise DamagedBundle(f"the repository's data on {min(missing)}", "the document itself is missing")
    return list(gaps.values())


def _faults(ws: Workspace, merged: Workspace, state: DocumentState) -> list[tuple[EventFault, bool]]:
    """Each with whether this copy had the event before the sync."""
    check = EventCheck(merged, state.info, state.events)
    faults = [fault for event in state.events for fault in check.faults(event)]
    own = {event.id for event in log.events(ws.db, [state.info.id])[state.info.id]} if faults else set()
    return [(fault, fault.event.id in own) for fault in faults]


def _orphans(doc: str, table: str) -> Orphans:
    return Orphans(
        f"not synced: {doc} uses [{table}], which the schema would lack; see that your schema.toml "
        "has it (retired = true stops a field's labelling), then sync with --keep mine"
    )
