"""Whether the log is as it was written: each row by itself, then the rows against each other."""

from functools import lru_cache

from labeller.core.document import Span
from labeller.core.exact_json import digest
from labeller.core.plain_text import counted, one_line
from labeller.db import exchange, inspecting, log, releases
from labeller.db.connection import Connection
from labeller.workspace.base import FILES, Progress, Workspace
from labeller.workspace.document_states import DocumentState
from labeller.workspace.maintenance.faults import NONSENSE, Verification
from labeller.workspace.releases.gold_sets import all_releases, ancestry
from labeller.workspace.releases.hashing import content_hash
from labeller.workspace.releases.spot_checks import spot_checks
from labeller.workspace.row_checks import is_well_formed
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
        if not ids or any(not ids.issuperset(version.body["parents"]) for version in ws.versions[kind]):
            found.add("rows", f"a version of {name} is missing")
    with found.trying("rows", "the history of scores"):
        history(ws)
    with found.trying("rows", "the spot checks"):
        spot_checks(ws)


def check_document(ws: Workspace, state: DocumentState, found: Verification) -> None:
    info, doc = state.info, state.info.id
    if info.text_hash and not exchange.has_text(ws.db, doc, info.edition or "", info.text_hash):
        found.add("rows", "its text is missing", doc)
    for run in set(log.runs_of(ws.db, [doc]).get(doc, ())) - ws.runs.keys():
        found.add("rows", f"it has predictions of the run {run!r}, whose record is missing", doc)
    text_of = lru_cache(maxsize=2)(lambda text_hash: log.text_by_hash(ws.db, doc, text_hash or ""))
    ids = {None, *(event.id for event in state.events)}
    for event in state.events:
        for gone in {*event.supersedes, event.undoes} - ids:
            found.add("rows", f"decision {event.id} follows decision {gone}, which is missing", doc)
        for span in event.evidence:
            _check_quote(span, text_of(event.text), f"{event.field}, decision {event.id}", doc, found)


def _check_quote(span: Span, text: str | None, place: str, doc: str, found: Verification) -> None:
    found.checked["quotes"] += 1
    if (
        text is None
        or not 0 <= span.start <= span.end <= len(text)
        or text[span.start : span.end] != span.quote
    ):
        quote = one_line(span.quote, 40)
        found.add("quotes", f"{place}: {quote!r} is not the text at {span.start} to {span.end}", doc)


def check_releases(ws: Workspace, found: Verification) -> None:
    """`check_rows` has held each row against its digest. Here the digests are held against the hashes."""
    known = all_releases(ws)
    ids, hashes = {r.id for r in known}, {v.body["hash"] for kind in FILES for v in ws.versions[kind]}
    found.checked["releases"] = len(known)
    for done, release in enumerate(known, 1):
        rows = releases.each_row(ws.db, [each.id for each in ancestry(ws, release)])
        if release.parent not in (None, *ids):
            found.add("releases", f"the release before {release.version} is missing")
        elif not {release.schema, release.guidelines} <= hashes:
            found.add("releases", f"the schema or guidelines of release {release.version} are missing")
        elif content_hash(release.schema, release.guidelines, (each for _, each, _ in rows)) != release.hash:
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
                    _check_quote(span, text, f"{name}, release row {row_id}", doc, found)
    _check_purged_rows(ws, found)


def _check_purged_rows(ws: Workspace, found: Verification) -> None:
    expected: dict[str, dict[str, str]] = {}
    for record in log.records(ws.db, "purge"):
        doc = record.body["doc"]
        earlier = {} if record.body.get("from_releases") else expected.get(doc, {})
        expected[doc] = earlier | record.body.get("remnants", {})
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
