"""The two ways into the log. Each asks `row_checks` inside the transaction that makes the write count."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from labeller.core.errors import LabellerError
from labeller.core.events import Event
from labeller.core.marks import DocumentInfo
from labeller.db import exchange, log
from labeller.db.batches import Batch, staging
from labeller.db.log import Row
from labeller.workspace.base import Workspace
from labeller.workspace.row_checks import EventCheck, is_well_formed

_REMEDIES = {
    "orphan": "the schema or the document's type has changed, so open the document again",
    "gap": "the document has been purged since it was opened, so open it again",
    "quote": "select the evidence again",
    "value": "give the value again",
}


def append(ws: Workspace, rows: Sequence[Row]) -> None:
    """A few rows, in one transaction."""
    with ws.db.writing():
        ws.catch_up()
        docs = sorted({row.doc for row in rows if row.doc})
        infos = log.infos(ws.db, docs)
        if gone := set(docs) - infos.keys():
            raise LabellerError(
                f"{min(gone)} has been purged from this workspace; move on to another document"
            )
        for row in rows:
            _refuse_malformed(row)
        events = [log.decode_event(row.values[-1]) for row in rows if row.table == "events"]
        log.insert(ws.db, rows)
        for doc in {event.doc for event in events}:
            refuse_faults(ws, infos[doc], [event for event in events if event.doc == doc])


def refuse_faults(ws: Workspace, info: DocumentInfo, new: Iterable[Event]) -> None:
    check = EventCheck(ws, info, log.events(ws.db, [info.id])[info.id])
    for event in new:
        if fault := next(check.faults(event), None):
            raise LabellerError(f"{info.id}: not saved, as {fault.problem}; {_REMEDIES[fault.kind]}")


def _refuse_malformed(row: Row) -> None:
    if not is_well_formed(row):
        raise LabellerError(
            f"{row.doc or row.values[1]}: not saved, as its row would not pass `verify`; "
            "check the system's clock"
        )


@contextmanager
def checked_batch(ws: Workspace, source: str, *, checked: bool = False) -> Iterator[Batch]:
    """A large write. `checked` says that its rows have passed `is_well_formed` already."""
    with staging(ws.db, source) as batch:
        start = exchange.reach(ws.db)
        if not checked:
            batch.check_row = _refuse_malformed
        batch.check_published = lambda: _refuse_new_orphans(ws, start)
        yield batch


def _refuse_new_orphans(ws: Workspace, start: exchange.Reach) -> None:
    """Only labelling and marking go on beside a batch, so only what they touched can have come to clash."""
    if not (docs := log.documents_written_directly(ws.db, start)):
        return
    ws.catch_up()
    infos = log.infos(ws.db, docs)
    for doc, events in log.events(ws.db, list(infos)).items():
        check, new = EventCheck(ws, infos[doc], events), log.event_ids_after(ws.db, doc, start["events"])
        for fault in (fault for event in events if event.id in new for fault in check.faults(event)):
            if fault.kind == "orphan":
                raise LabellerError(
                    f"nothing was stored: someone has just worked on {doc}, and {fault.problem}; try again"
                )
