"""Taking documents into a batch: finding each one's id, and staging its text and marks."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, Literal

from msgspec import to_builtins

from labeller.core.alignment import Alignment
from labeller.core.document import FrozenText
from labeller.core.entries import DocumentEntries
from labeller.core.errors import LabellerError
from labeller.core.events import Event
from labeller.core.exact_json import digest
from labeller.core.marks import DocumentInfo
from labeller.core.originals import READER, Source
from labeller.db import log, purging
from labeller.db.batches import Batch
from labeller.workspace.base import Workspace
from labeller.workspace.counts import refresh_counts
from labeller.workspace.document_ids import directory
from labeller.workspace.inputs.carrying import carried_labels, labels_given_evidence
from labeller.workspace.inputs.counting_pool import refresh_counts_in_parallel
from labeller.workspace.inputs.family_carrying import carry_within_families
from labeller.workspace.log_writes import checked_batch, refuse_faults

TextOutcome = Literal["added", "attached", "unchanged", "replaced"]
MAX_ID_LENGTH = 500
_NO_FILE = Source(READER)


class Intake:
    def __init__(self, ws: Workspace, batch: Batch) -> None:
        self.ws = ws
        self.batch = batch
        self.directory = directory(ws)
        self._purged = purging.purged_ids(ws.db)
        self.carried = self.stale = 0
        """Labels on replaced texts: those whose quotes were found again, and the rest."""
        self._staged_texts: dict[str, str] = {}
        self.changed: set[str] = set()
        """The documents that got a text, or a label that quotes another."""

    def info(self, doc: str) -> DocumentInfo:
        if not doc.strip() or len(doc) > MAX_ID_LENGTH or re.search("[\0\ud800-\udfff]", doc):
            raise LabellerError(f"{doc[:60]!r} cannot be a document's id; give it a short, readable name")
        self.directory.enter(doc, None)
        info = log.infos(self.ws.db, [doc]).get(doc)
        if info is None and doc in self._purged:
            self._purged.remove(doc)
            self.ws.notices.append(f"{doc} had been purged, and is back; purge it again if it must not be.")
        return info or DocumentInfo(doc)

    def set(self, info: DocumentInfo, key: str, value: Any) -> None:
        # A document exists through its marks, so one that has none gets even an empty one.
        if getattr(info, key) != value or not info.clocks:
            setattr(info, key, value)
            self.batch.add(self.ws.mark(info, key, value))

    def set_type(self, info: DocumentInfo, type_name: str | None) -> None:
        """A document keeps the type that it has."""
        types = list(self.ws.schema.types)
        self.set(info, "type", info.type or type_name or (types[0] if len(types) == 1 else None))

    def set_text(
        self,
        info: DocumentInfo,
        frozen: FrozenText,
        file: str,
        *,
        replace: bool = False,
        new_clauses: bool = False,
        place_quotes: bool = True,
        source: Source = _NO_FILE,
        alignment: Alignment | None = None,
    ) -> TextOutcome:
        """With `new_clauses`, the same text takes this cut of it in place of the one that it has.

        With `place_quotes`, labels that came before a first text get their quotes as evidence.
        """
        if info.id in self._staged_texts:
            if self._staged_texts[info.id] != frozen.hash:
                raise LabellerError(f"two different texts would both be {info.id!r}; rename one")
            return "unchanged"
        if new_clauses and info.text_hash == frozen.hash and info.source.original:
            read = log.frozen_text(self.ws.db, info.edition or "")
            frozen = FrozenText(frozen.text, frozen.clauses, frozen.pages or read.pages, read.layout)
        edition = log.text_row(info.id, frozen).values[0]
        if info.text_hash == frozen.hash and (not new_clauses or edition == info.edition):
            self._staged_texts[info.id] = frozen.hash
            return "unchanged"
        if info.text_hash not in (None, frozen.hash) and not replace:
            raise LabellerError(
                f"{info.id} is already here with other text; pass --replace to keep the old text and carry "
                "the labels over, or give this one another name"
            )
        outcome: TextOutcome = "replaced" if info.edition else "attached" if info.clocks else "added"
        events: list[Event] = []
        if info.text_hash not in (None, frozen.hash):
            events, stale = carried_labels(self.ws, info, frozen, alignment)
            self.carried += sum(event.text == frozen.hash for event in events)
            self.stale += stale
        elif outcome == "attached" and place_quotes:
            events = list(labels_given_evidence(self.ws, info, frozen))
        elif info.edition and source is _NO_FILE:
            source = info.source  # Another cut of the same text.
        self.mark_text(info, frozen, file, source)
        self.add_events(info, events)
        return outcome

    def is_staged(self, doc: str) -> bool:
        return doc in self._staged_texts

    def keep_text(self, info: DocumentInfo) -> None:
        """So that no other text of this batch takes its place."""
        self._staged_texts[info.id] = info.text_hash or ""

    def mark_text(self, info: DocumentInfo, frozen: FrozenText, file: str, source: Source) -> None:
        row = log.text_row(info.id, frozen)
        edition = row.values[0]
        if not log.has_row(self.ws.db, "texts", edition):
            self.batch.add(row)
        value = {"edition": edition, "hash": frozen.hash, "file": file} | to_builtins(source)
        self.batch.add(self.ws.mark(info, "text", value))
        info.edition, info.text_hash, info.file, info.source = edition, frozen.hash, file, source
        self.directory.enter(info.id, file)
        self.changed.add(info.id)
        self._staged_texts[info.id] = frozen.hash

    def add_events(self, info: DocumentInfo, events: Iterable[Event]) -> None:
        if not (new := list(events)):
            return
        if info.id in self._staged_texts and any(event.evidence for event in new):
            self.batch.flush()  # Evidence is checked against the stored text.
        refuse_faults(self.ws, info, new)
        if any(quote.doc for event in new for quote in event.quotes):
            self.changed.add(info.id)
        self.batch.add(*map(log.event_row, new))

    def set_extras(self, info: DocumentInfo, document: DocumentEntries) -> None:
        """The keys, tags and notes that came with a document."""
        self.set(info, "carried", info.carried | document.carried)
        if document.held_out is not None:
            self.set(info, "held_out", document.held_out)
        if document.amends and document.amends != info.id:
            self.set(info, "amends", self.directory.find(document.amends) or document.amends)
            self.set(info, "amendment", document.amendment)
        notes = [note.text for note in info.notes]
        self.batch.add(
            *(self.ws.mark(info, f"tag:{tag}", True) for tag in document.tags if tag not in info.tags),
            *(self.ws.mark(info, f"note:{digest(n)[7:23]}", n) for n in document.notes if n not in notes),
        )


@contextmanager
def intake(ws: Workspace, source: str, workers: int = 1) -> Iterator[Intake]:
    with checked_batch(ws, source) as batch:
        ws.catch_up()
        refresh_counts(ws)
        yield (taken := Intake(ws, batch))
    ws.catch_up()
    carry_within_families(ws, taken.changed)
    refresh_counts_in_parallel(ws, workers, anchoring=bool(ws.runs) and source != "gold")
    refresh_counts(ws)
