"""What the last release counted, kept by groups of documents, so that the next reads only the changed groups.

It is local to this copy, and any doubt sets all of it aside. Nothing is ever subtracted from a count.
"""

import zlib
from collections import defaultdict
from importlib.metadata import version
from typing import Any

from labeller.core.changelog import ReleaseSettings
from labeller.core.datacard import Datacard
from labeller.core.document_state import DocumentState
from labeller.core.records import Purge, Release
from labeller.core.release import GoldDocument
from labeller.db import exchange, log, originals
from labeller.quality.score.run_shifts import RunShifts, SteadyCounts
from labeller.workspace.base import Workspace

KEY = "release-counts"
_GROUPS = 1024


def _group_of(doc: str) -> int:
    return zlib.crc32(doc.encode()) % _GROUPS


def _is_only_counted(document: GoldDocument, state: DocumentState) -> bool:
    """The others are named on the data card, or enter its agreement, and so are read by every release."""
    people = {event.annotator for event in state.events if event.by_person_here}
    return not (document.withheld or document.held_out or state.info.source.notices or len(people) > 1)


class KeptCounts:
    def __init__(self, ws: Workspace, parent: Release | None, today: ReleaseSettings, rules: str) -> None:
        self._ws, self._today, self._reach = ws, today, exchange.reach(ws.db)
        self._basis = [
            version("labeller"),
            rules,
            list(ws.runs),
            [each.id for kind in sorted(ws.versions) for each in ws.versions[kind]],
            [each.id for each in log.records(ws.db, Purge)],
            originals.attachments_mark(ws.db),
        ]
        last = ws.db.local(KEY)
        self._kept: set[int] = set()
        self._named: set[str] = set()
        if parent and last and [last["release"], last["basis"]] == [parent.id, self._basis]:
            changed = {_group_of(doc) for doc in log.documents_written(ws.db, last["reach"])}
            self._kept, self._named = set(last["groups"]) - changed, set(last["named"])
        self._cards: dict[int, Datacard] = defaultdict(lambda: Datacard(today))
        self._steady: dict[int, SteadyCounts] = defaultdict(lambda: SteadyCounts(today.schema))
        self._counted: set[str] = set()
        self._named_now: list[str] = []

    def holds(self, doc: str) -> bool:
        """Whether the document is as the last release has it, and its counts are kept."""
        return bool(self._kept) and _group_of(doc) in self._kept and doc not in self._named

    def take(self, document: GoldDocument, state: DocumentState, card: Datacard) -> None:
        """Each document that is read. One that belongs to no group's counts goes to the whole `card`."""
        group = _group_of(document.id)
        if group not in self._kept and _is_only_counted(document, state):
            self._counted.add(document.id)
            self._cards[group].take(document, state)
        else:
            self._named_now.append(document.id)
            card.take(document, state)

    def steady_counts(self, doc: str) -> SteadyCounts | None:
        return self._steady[_group_of(doc)] if doc in self._counted else None

    def add_to(self, card: Datacard, shifts: RunShifts, release_id: str) -> dict[str, Any]:
        """Returns the local values to store with the release."""
        fresh = {group: (own.sums(), self._steady[group].sums()) for group, own in self._cards.items()}
        groups = sorted({*fresh, *self._kept})
        for group in groups:
            of_card, of_shifts = fresh.get(group) or self._ws.db.local(f"{KEY}:{group}")
            card.add(of_card)
            shifts.add(of_shifts, was_read=group in fresh)
        head = {"release": release_id, "basis": self._basis, "reach": self._reach}
        stored = {f"{KEY}:{group}": sums for group, sums in fresh.items()}
        return stored | {KEY: head | {"groups": groups, "named": self._named_now}}
