"""How far the work has come, from the stored tallies."""

from collections import Counter
from dataclasses import dataclass, field

from labeller.db import log, originals
from labeller.workspace.base import Workspace
from labeller.workspace.counts import visible_tallies

RELEASED_AT = "released-at"
"""The key, in this copy's own state, of the latest release's last event, and its time if made elsewhere."""


@dataclass
class WorkspaceStatus:
    documents: Counter[str] = field(default_factory=Counter)
    """By scope: text, textless, untyped and excluded."""
    complete: Counter[str] = field(default_factory=Counter)
    cells: dict[str, Counter[str]] = field(default_factory=lambda: {"text": Counter(), "textless": Counter()})
    """By scope, then by state."""
    fields: dict[str, dict[str, Counter[str]]] = field(default_factory=dict)
    """For documents with text: by type, field and state."""
    parts: dict[str, Counter[str]] = field(default_factory=lambda: {"text": Counter(), "textless": Counter()})
    """By scope: the `total` of fields and keys of objects, and how many are `left` without gold."""
    anchors: dict[str, Counter[str]] = field(default_factory=dict)
    """By run, then by anchor status, or `invalid` or `failed`."""
    decided: Counter[str] = field(default_factory=Counter)
    assigned: Counter[str] = field(default_factory=Counter)
    queue: Counter[str] = field(default_factory=Counter)
    reading: Counter[str] = field(default_factory=Counter)
    """Documents that have `notices`, and those that an `older` reader froze."""

    def state(self, state: str) -> int:
        return sum(states[state] for states in self.cells.values())


def status_of(ws: Workspace) -> WorkspaceStatus:
    status = WorkspaceStatus()
    for key, count in visible_tallies(ws).items():
        what, *parts = key.split("\t")
        if what == "cells":
            scope, kind, name, state = parts[0], parts[1], "\t".join(parts[2:-1]), parts[-1]
            status.cells[scope][state] += count
            if scope == "text":
                status.fields.setdefault(kind, {}).setdefault(name, Counter())[state] += count
        elif what == "parts":
            status.parts[parts[0]][parts[1]] = count
        elif what == "anchor":
            status.anchors.setdefault(parts[0], Counter())[parts[1]] = count
        elif what != "waiting":
            getattr(status, what)[parts[0]] = count
    return status


def reading_notices(ws: Workspace) -> dict[str, tuple[str, ...]]:
    """By document, less those that are excluded."""
    infos = log.infos(ws.db, originals.documents_with_notices(ws.db)).values()
    return {info.id: info.source.notices for info in infos if info.source.notices and not info.excluded}


def gold_share(ws: Workspace) -> tuple[int, int]:
    """Of the documents with text: the parts that are done, and all. The screen asks after each decision."""
    parts = visible_tallies(ws, "parts\ttext\t")
    return parts["parts\ttext\ttotal"] - parts["parts\ttext\tleft"], parts["parts\ttext\ttotal"]


def unreleased_events(ws: Workspace) -> int:
    seq = ws.db.local(RELEASED_AT)
    return 0 if seq is None else log.decisions_since(ws.db, seq)
