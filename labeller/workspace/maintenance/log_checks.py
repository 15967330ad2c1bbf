"""Whether the log is as it was written: each row by itself, then the rows against each other."""

from collections.abc import Container, Iterable, Iterator

from labeller.core.document_state import DocumentState
from labeller.core.exact_json import digest
from labeller.core.plain_text import counted
from labeller.core.records import Purge, Release
from labeller.core.release import content_hash
from labeller.db import inspecting, log, purging, releases
from labeller.db.connection import Connection
from labeller.workspace.base import FILES, Progress, Workspace
from labeller.workspace.maintenance.faults import NONSENSE, Verification
from labeller.workspace.releases.spot_checks import spot_checks
from labeller.workspace.releases.versions import all_releases, ancestry
from labeller.workspace.row_checks import EventCheck, document_problems, is_well_formed, quote_problem
from labeller.workspace.scores.score_history import history

_FAULTS = {
    "records": "record {} does not match its id or hash",
    "texts": "text {} does not match its hash",
    "marks": "mark {} does not match its columns",
    "events": "decision {} does not match its columns",
    "predictions": "prediction {} does not match its columns",
    "release_rows": "release row {} does not match its digest",
}


def check_rows(db: Connection, found: Verification, progress: Progress) -> None:
    """Each must pass as it would on coming in with a sync."""
    total, done = sum(inspecting.row_count(db, table) for table in log.COLUMNS), 0
    for table, fault in _FAULTS.items():
        found.checked[table] = 0
        for row in inspecting.published_rows(db, table):
            try:
                if not is_well_formed(row):
                    found.add("rows", fault.format(row.values[0]), row.doc)
            except NONSENSE as error:
                found.add("rows", f"row {row.values[0]} of {table} cannot be read ({error})", row.doc)
            found.checked[table] += 1
            done += 1
            if done % 500 == 0 or done == total:
                progress("Checking rows", done, total)


def check_records(ws: Workspace, found: Verification) -> None:
    for kind, name in FILES.items():
        ids = {version.id for version in ws.versions[kind]}
        if not ids or any(not ids.issuperset(version.body.parents) for version in ws.versions[kind]):
            found.add("rows", f"a version of {name} is missing")
    with found.trying("rows", "the history of scores"):
        history(ws)
    with found.trying("rows", "the spot checks"):
        spot_checks(ws)


def check_document(ws: Workspace, state: DocumentState, gaps: Container[str], found: Verification) -> None:
    """`gaps` are the decisions whose gap is on record."""
    doc, check = state.info.id, EventCheck(ws, state.info, state.events)
    for problem in document_problems(ws, state.info):
        found.add("rows", problem, doc)
    for event in state.events:
        found.checked["quotes"] += len(event.evidence)
        for fault in check.faults(event):
            if fault.kind == "orphan":
                found.orphans[state.info.type or "", event.field] += 1
            elif fault.kind != "gap":
                found.add("quotes" if fault.kind == "quote" else "rows", fault.problem, doc)
            elif event.id in gaps:
                found.recorded_gaps.add(event.id)
            # A purge here, or in the copy that sent it, accounts for a gap. Otherwise rows have been lost.
            elif doc in purging.purged_ids(ws.db) or log.came_by_sync(ws.db, event.id):
                found.add("gaps", fault.problem, doc)
                found.new_gaps[event.id] = event
            else:
                found.add("rows", fault.problem, doc)


def check_releases(ws: Workspace, found: Verification) -> None:
    """`check_rows` has held each row against its digest. Here the digests are held against the hashes."""
    known = all_releases(ws)
    ids, hashes = {r.id for r in known}, {v.body.hash for kind in FILES for v in ws.versions[kind]}
    found.checked["releases"] = len(known)
    for done, (release, digests) in enumerate(_with_digests(ws, known), 1):
        if release.parent not in (None, *ids):
            found.add("releases", f"the release before {release.version} is missing")
        elif not {release.schema, release.guidelines} <= hashes:
            found.add("releases", f"the schema or guidelines of release {release.version} are missing")
        elif content_hash(release.schema, release.guidelines, digests) != release.hash:
            found.add("releases", f"release {release.version} does not match its hash")
        ws.progress("Checking releases", done, len(known))
    for row in inspecting.published_rows(ws.db, "release_rows"):
        row_id, doc, release_id, _, body = row.values
        if release_id not in ids:
            found.add("releases", f"row {row_id} belongs to a release whose record is missing", doc)
        # Without a text, evidence is a slice of the text in the workspace that it was exported from.
        elif body and (document := releases.decode_document(body)).text_hash:
            text = log.text_by_hash(ws.db, doc, document.text_hash)
            for name, label in document.labels.items():
                for span in label.evidence:
                    found.checked["quotes"] += 1
                    within = log.text_by_hash(ws.db, span.doc, span.text_hash or "") if span.doc else text
                    # The copy that released it may have purged the other document before sending it.
                    if not (span.doc and within is None) and (problem := quote_problem(span, within)):
                        found.add("quotes", f"{name}, release row {row_id}: {problem}", doc)
    _check_purged_rows(ws, found)


def _with_digests(ws: Workspace, known: list[Release]) -> Iterator[tuple[Release, Iterable[str]]]:
    """A release that follows the one before it costs only its own rows."""
    own, last, digests = releases.digests_by_release(ws.db), None, dict[str, str]()
    for release in known:
        if release.parent != last:
            line = [each.id for each in ancestry(ws, release)]
            digests = {doc: each for doc, each, _ in releases.each_row(ws.db, line)}
        rows = own.pop(release.id, {})
        is_in_order = all(doc in digests for doc in rows)
        for doc, each in rows.items():
            if each is None:
                digests.pop(doc, None)
            else:
                digests[doc] = each
        digests, last = digests if is_in_order else dict(sorted(digests.items())), release.id
        yield release, digests.values()


def _check_purged_rows(ws: Workspace, found: Verification) -> None:
    expected: dict[str, dict[str, str]] = {}
    for record in log.records(ws.db, Purge):
        doc = record.body.doc
        expected[doc] = {} if record.body.from_releases else expected.get(doc, {})
        for row_id, left in record.body.remnants.items():
            expected.setdefault(row_id.partition("/")[2], {})[row_id] = left
    elsewhere = set()
    for row_id, doc, remnant, synced in inspecting.emptied_release_rows(ws.db):
        if (remnant and digest(remnant)) != expected.get(doc, {}).get(row_id):
            found.add("releases", f"the values in release row {row_id} are not as its purge left them", doc)
        elif doc not in expected and synced:
            elsewhere.add(doc)
        elif doc not in expected:
            found.add("releases", f"release row {row_id} is empty, and no purge is recorded", doc)
    if elsewhere:
        found.notes.append(f"Releases lack {counted(len(elsewhere), 'document')} that another copy purged.")
