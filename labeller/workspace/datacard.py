"""The page that tells a reader of an export what the gold covers, and where its labels came from."""

from collections import Counter

from labeller.core.plain_text import code, counted, markdown
from labeller.core.release import GoldDocument
from labeller.core.schema import Schema

_COLUMNS = ("Stated", "Not stated", "Unlabelled", "Withheld")


class Datacard:
    """Takes a release's documents one at a time."""

    def __init__(self, schema: Schema) -> None:
        self._schema = schema
        self._documents: Counter[str] = Counter()
        self._cells: Counter[tuple[str, str, str]] = Counter()
        self._sources: Counter[tuple[str, str, str]] = Counter()
        self._textless = self._held_out = self._with_evidence = self._assisted = 0

    def take(self, document: GoldDocument) -> None:
        self._documents[document.type] += 1
        self._textless += document.text_hash is None
        self._held_out += document.held_out
        for name in self._schema.types[document.type].active:
            if label := document.labels.get(name):
                column = "Not stated" if label.value is None else "Stated"
                self._sources[label.annotator, label.origin, label.how] += 1
                self._with_evidence += bool(label.evidence)
                self._assisted += bool(label.runs)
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

    def text(self) -> str:
        """As Markdown, less the title."""
        blocks = [
            f"{counted(self._documents.total(), 'document')}: {self._textless:,} without text, "
            f"{self._held_out:,} held out.",
            "## Coverage",
            "*Not stated* says that the document does not give the value. An *unlabelled* cell says nothing. "
            "A *withheld* cell was flagged, disputed or stale; manifest.json lists each one.",
        ]
        for kind, count in sorted(self._documents.items()):
            rows = [
                [markdown(name), *(f"{self._cells[kind, name, column]:,}" for column in _COLUMNS)]
                for name in self._schema.types[kind].active
            ]
            blocks += [f"### {code(kind)} ({counted(count, 'document')})", _table(["Field", *_COLUMNS], rows)]
        sources = [[*map(markdown, source), f"{count:,}"] for source, count in sorted(self._sources.items())]
        blocks += [
            "## Where the labels came from",
            _table(["Entered by", "Origin", "How", "Labels"], sources),
            f"Labels with evidence in the text: {self._with_evidence:,}. "
            f"Labels made with a prediction on screen: {self._assisted:,}. "
            "What the author of an imported label saw is not known.",
        ]
        return "\n\n".join(blocks)


def _table(header: list[str], rows: list[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])
