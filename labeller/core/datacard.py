"""What a data card counts: how much the gold covers, and where its labels came from."""

from collections import Counter
from typing import Any, NamedTuple

from labeller.core.changelog import ReleaseSettings
from labeller.core.document_state import DocumentState
from labeller.core.gold import Cell
from labeller.core.release import GoldDocument, GoldLabel, PartSource
from labeller.core.sums import add_pairs


class Datacard:
    """Takes a release's documents one at a time."""

    def __init__(self, settings: ReleaseSettings) -> None:
        self.settings = settings
        self.documents: Counter[str] = Counter()
        self.cells: Counter[tuple[str, str, str]] = Counter()
        self.sources: Counter[tuple[str, str, str, bool]] = Counter()
        """By annotator, origin and how, and by whether it was imported: a native import keeps its `how`."""
        self.held_out: list[str] = []
        self.withheld_keys = self.textless = self.held_out_labels = self.with_evidence = self.cited_only = 0
        self.assisted = self.unassisted = self.earlier_guidelines = 0
        self.notices: dict[str, tuple[str, ...]] = {}
        self.queues: Counter[str | None] = Counter()
        self.alternatives = 0
        self.by_key = 0
        """Objects whose keys were decided apart. Each such key counts among the sources."""

    def take(self, document: GoldDocument, state: DocumentState) -> None:
        self.documents[document.type] += 1
        self.textless += document.text_hash is None
        self.withheld_keys += sum(path not in state.cells for path in document.withheld)
        if state.info.source.notices:
            self.notices[document.id] = state.info.source.notices
        if document.held_out:
            self.held_out.append(document.id)
            self.held_out_labels += len(document.labels)
        queues = state.first_queues()
        for name, cell in state.cells.items():
            if label := document.labels.get(name):
                self.queues[queues.get(name)] += 1
                self.alternatives += bool(label.also)
                column = "not_stated" if label.value is None else "stated"
                self._take_sources(label, cell)
                if label.value is not None and (label.evidence or label.citations):
                    self.with_evidence += bool(label.evidence)
                    self.cited_only += not label.evidence
            else:
                column = "withheld" if name in document.withheld else "unlabelled"
            self.cells[document.type, name, column] += 1

    def _take_sources(self, label: GoldLabel, cell: Cell) -> None:
        self.by_key += bool(label.parts)
        keys = {".".join(key_path): key for key_path, key in cell.keys.items()}
        sources: dict[str, GoldLabel | PartSource] = {**label.parts} or {"": label}
        for path, source in sources.items():
            event = keys.get(path, cell).label or cell.gold_keys
            imported = source.how == "imported" or bool(event and event.how == "imported")
            self.sources[source.annotator, source.origin, source.how, imported] += 1
            if not imported:
                self.assisted += bool(source.runs)
                self.unassisted += source.unassisted
                self.earlier_guidelines += source.guidelines != self.settings.guidelines.hash

    def sums(self) -> dict[str, Any]:
        """All but the lists of documents, as JSON."""
        counters = {
            name: list(each.items()) for name, each in vars(self).items() if isinstance(each, Counter)
        }
        return counters | {name: each for name, each in vars(self).items() if isinstance(each, int) and each}

    def add(self, sums: dict[str, Any]) -> None:
        for name, more in sums.items():
            if isinstance(more, int):
                setattr(self, name, getattr(self, name) + more)
            else:
                add_pairs(getattr(self, name), more)

    def counts(self) -> dict[str, int]:
        totals: Counter[str] = Counter()
        for (_, _, column), count in self.cells.items():
            totals[column] += count
        return {
            "documents": self.documents.total(),
            "cells": totals.total(),
            "labels": totals["stated"] + totals["not_stated"],
            "not_stated": totals["not_stated"],
            "withheld": totals["withheld"] + self.withheld_keys,
            "unlabelled": totals["unlabelled"],
        }


class WorkspaceFacts(NamedTuple):
    """What the card says that is in no document of the release."""

    guidelines_name: str
    guidelines_time: str
    unreviewed: int
    """Labels that have not been looked at since a rule that bears on them changed."""
    untyped: int
    """Documents that are left out for want of a type."""
