"""The page that tells a reader of an export what the gold covers, and where its labels came from."""

from collections import Counter

from labeller.core.plain_text import code, counted, markdown
from labeller.core.release import GoldDocument
from labeller.db import derived
from labeller.quality.statistics.figures import rounded
from labeller.workspace.base import Workspace
from labeller.workspace.document_states import DocumentState
from labeller.workspace.releases.gold_sets import Withheld
from labeller.workspace.releases.release_notes import bullets

_COLUMNS = ("Stated", "Not stated", "Unlabelled", "Withheld")
_ORIGINS = {"human": "People", "model": "Models", "unknown": "Unknown"}
_HOWS = {
    "accepted": "Accepted: a prediction, taken as it was",
    "corrected": "Corrected: in place of a prediction or of earlier gold",
    "entered": "Entered, with no prediction to accept",
    "confirmed": "Confirmed: an imported or model label, given again here",
    "adjudicated": "Adjudicated: a disagreement, settled",
    "imported": "Imported: neither accepted nor corrected here",
}


class Datacard:
    """Takes a release's documents one at a time."""

    def __init__(self, ws: Workspace) -> None:
        self._ws = ws
        self._documents: Counter[str] = Counter()
        self._cells: Counter[tuple[str, str, str]] = Counter()
        self._sources: Counter[tuple[str, str, str, bool]] = Counter()
        """By annotator, origin and how, and by whether it was imported: a native import keeps its `how`."""
        self._held_out: list[str] = []
        self._textless = self._held_out_labels = self._with_evidence = self._cited_only = 0
        self._assisted = self._unassisted = self._earlier_guidelines = 0

    def take(self, document: GoldDocument, state: DocumentState) -> None:
        self._documents[document.type] += 1
        self._textless += document.text_hash is None
        if document.held_out:
            self._held_out.append(document.id)
            self._held_out_labels += len(document.labels)
        for name, cell in state.cells.items():
            if label := document.labels.get(name):
                column = "Not stated" if label.value is None else "Stated"
                imported = label.how == "imported" or bool((event := cell.label) and event.how == "imported")
                self._sources[label.annotator, label.origin, label.how, imported] += 1
                if label.value is not None and (label.evidence or label.citations):
                    self._with_evidence += bool(label.evidence)
                    self._cited_only += not label.evidence
                if not imported:
                    self._assisted += bool(label.runs)
                    self._unassisted += label.unassisted
                    self._earlier_guidelines += label.guidelines != self._ws.guidelines.hash
            else:
                column = "Withheld" if name in document.withheld else "Unlabelled"
            self._cells[document.type, name, column] += 1

    def counts(self) -> dict[str, int]:
        totals: Counter[str] = Counter()
        for (_, _, column), count in self._cells.items():
            totals[column] += count
        return {
            "documents": self._documents.total(),
            "cells": totals.total(),
            "labels": totals["Stated"] + totals["Not stated"],
            "not_stated": totals["Not stated"],
            "withheld": totals["Withheld"],
            "unlabelled": totals["Unlabelled"],
        }

    def text(self, withheld: list[Withheld], excluded: dict[str, str], measured: list[str]) -> str:
        """As Markdown, less the title."""
        counts, tallies = self.counts(), derived.tallies(self._ws.db)
        stated = counts["labels"] - counts["not_stated"]
        blocks = [
            "## Size",
            f"{counted(counts['labels'], 'label')}, of which {stated:,} stated and {counts['not_stated']:,} "
            f"not stated. {counted(counts['documents'], 'document')}: {self._textless:,} without text, "
            f"{len(self._held_out):,} held out.",
            *self._coverage(counts),
            *_left_out(withheld, excluded, tallies.get("documents\tuntyped", 0)),
            *self._who(),
            *self._how(),
            "## Evidence",
            f"Stated values with evidence in the text: {_share(self._with_evidence, stated)}."
            + f" With an imported clause citation and no quote: {self._cited_only:,}."
            * bool(self._cited_only),
            *self._guidelines(tallies.get("queue\trule-changed", 0)),
            *measured,
            *self._held_out_blocks(),
        ]
        return "\n\n".join(blocks)

    def _coverage(self, counts: dict[str, int]) -> list[str]:
        blocks = [
            "## Coverage",
            f"Cells with a label: {_share(counts['labels'], counts['cells'])}. "
            "*Not stated* says that the document does not give the value. An *unlabelled* cell says nothing. "
            "A *withheld* cell was flagged, disputed or stale.",
        ]
        for kind, count in sorted(self._documents.items()):
            rows = [
                [markdown(name), *(f"{self._cells[kind, name, column]:,}" for column in _COLUMNS)]
                for name in self._ws.schema.types[kind].active
            ]
            blocks += [f"### {code(kind)} ({counted(count, 'document')})", _table(["Field", *_COLUMNS], rows)]
        return blocks

    def _who(self) -> list[str]:
        totals: Counter[tuple[str, bool]] = Counter()
        sources = []
        for (annotator, origin, how, imported), count in sorted(self._sources.items()):
            totals[origin, imported] += count
            way = f"imported (its file says {how})" if imported and how != "imported" else how
            sources.append([*map(markdown, (annotator, origin, way)), f"{count:,}"])
        rows = [
            [name, f"{here:,}", f"{imports:,}", _percent(here + imports, totals.total())]
            for origin, name in _ORIGINS.items()
            for here, imports in [(totals[origin, False], totals[origin, True])]
        ]
        return [
            "## Who labelled",
            _table(["Origin", "Labelled here", "Imported", "Share"], rows),
            "An origin is declared, and nothing checks it. That of an import is what the importer or the "
            "file said, and is unknown if neither did. Whoever imported a label need not have made it.",
            _table(["Entered by", "Origin", "How", "Labels"], sources),
        ]

    def _how(self) -> list[str]:
        hows: Counter[str] = Counter()
        for (_, _, how, imported), count in self._sources.items():
            hows["imported" if imported else how] += count
        total, here = hows.total(), hows.total() - hows["imported"]
        rows = [[words, f"{hows[how]:,}", _percent(hows[how], total)] for how, words in _HOWS.items()]
        shown = (
            f"Unassisted, with the predictions hidden on purpose: {_share(self._unassisted, total)}. "
            f"Made with a prediction recorded as on screen: {_share(self._assisted, total)}. "
            if here
            else "The unassisted share is not measured, as every label was imported. "
        )
        unknown = "What the author of an imported label saw is not known." * bool(hows["imported"])
        return [
            "## How the labels were made",
            _table(["How", "Labels", "Share"], rows),
            (shown + unknown).strip(),
        ]

    def _guidelines(self, unreviewed: int) -> list[str]:
        ws = self._ws
        record = ws.current("guidelines")
        number = [version.id for version in ws.versions["guidelines"]].index(record.id) + 1
        words = (
            f"Version {number} of {record.time[:10]} ({code(ws.guidelines.hash[:19])}), with "
            f"{counted(len(ws.guidelines.rules), 'rule')}; manifest.json has its text. "
            f"Labels made here under another version: {self._earlier_guidelines:,}. "
            f"Labels not looked at again since a rule that bears on them changed: {unreviewed:,}."
        )
        imports = any(imported for *_, imported in self._sources)
        return [
            "## Guidelines",
            words + " Which guidelines an imported label followed is not known." * imports,
        ]

    def _held_out_blocks(self) -> list[str]:
        if not self._held_out:
            return ["## Held-out documents", "No document is marked as held out."]
        return [
            "## Held-out documents",
            f"{counted(len(self._held_out), 'document')} with {counted(self._held_out_labels, 'label')}, "
            "marked as held out and included in the export. Whether a system has seen them is not measured.",
            bullets([code(doc) for doc in self._held_out]),
        ]


def _left_out(withheld: list[Withheld], excluded: dict[str, str], untyped: int) -> list[str]:
    states = ", ".join(f"{n:,} {state}" for state, n in sorted(Counter(c.state for c in withheld).items()))
    blocks = ["## Withheld and excluded"]
    if withheld:
        lines = [
            f"{code(cell.doc)} {code(cell.field)}: {cell.state}"
            + (f" ({markdown(cell.reason, 200)})" if cell.reason else "")
            for cell in withheld
        ]
        blocks += [
            f"Withheld: {counted(len(withheld), 'cell')} ({states}). No score counts them, and leaving out "
            "hard cases can flatter a model.",
            bullets(lines, rest="; manifest.json has them all"),
        ]
    else:
        blocks.append("No cell is withheld.")
    if excluded:
        lines = [f"{code(doc)}: {markdown(why, 200)}" for doc, why in sorted(excluded.items())]
        blocks += [
            f"Excluded: {counted(len(excluded), 'document')}.",
            bullets(lines, rest="; manifest.json has them all"),
        ]
    else:
        blocks.append("No document is excluded.")
    return blocks + [f"Left out for want of a type: {counted(untyped, 'document')}."] * bool(untyped)


def _percent(part: int, whole: int) -> str:
    return rounded(part / whole, ".1%") if whole else "–"


def _share(part: int, whole: int) -> str:
    return f"{part:,} of {whole:,}" + (f" ({_percent(part, whole)})" if whole else "")


def _table(header: list[str], rows: list[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])
