"""Our CSV with a row for each part, so that a table or an object can be read and mended in a spreadsheet."""

from collections.abc import Iterator
from pathlib import Path

from labeller.core.document import Span
from labeller.core.exact_json import dumps
from labeller.core.parts import OMITTED, joined, key_paths, value_at
from labeller.core.release import Gold, GoldDocument
from labeller.core.schema import Field, Value
from labeller.formats.format import Format
from labeller.formats.gold_csv import EVIDENCE, QUOTED, grounds_cells, value_cells, write_table
from labeller.formats.grouped_warnings import GroupedWarnings
from labeller.formats.tables import guarded
from labeller.formats.writing import warn_of_unsaid

_COLUMNS = ("part", "value", "state", "quote", "start", "end", "citations", "rule", "reason")


def _leaves(value: Value, path: str) -> Iterator[tuple[str, Value]]:
    """An empty list or object is one, since it has no part to stand for it."""
    if not value or not isinstance(value, dict | list):
        yield path, value
        return
    for step, inner in value.items() if isinstance(value, dict) else enumerate(value):
        yield from _leaves(inner, joined(path, str(step)))


def _evidence_cells(spans: list[Span]) -> list[str]:
    # The columns of offsets are of the row's own document.
    if (
        len(spans) == 1
        and not spans[0].doc
        and (quote := spans[0].quote) == quote.strip()
        and not quote.startswith("[")
    ):
        return [guarded(quote), str(spans[0].start), str(spans[0].end)]
    listed = [
        {"quote": span.quote, "start": span.start, "end": span.end} | ({"doc": span.doc} if span.doc else {})
        for span in spans
    ]
    return [dumps(listed) if spans else "", "", ""]


def _labelled_rows(value: Value, evidence: tuple[Span, ...]) -> Iterator[tuple[list[str], Value]]:
    spans: dict[str, list[Span]] = {}
    for span in evidence:
        spans.setdefault(span.part or "", []).append(span)
    for path, part in _leaves(value, ""):
        # Import trims a cell, and a passage keeps its spaces.
        is_padded = isinstance(part, str) and part != part.strip()
        cells = [dumps(part), QUOTED] if is_padded else value_cells(part)
        yield [guarded(path), *cells, *_evidence_cells(spans.pop(path, []))], part
    for path, rest in spans.items():
        yield [guarded(path), "", EVIDENCE, *_evidence_cells(rest)], None


def _rows(document: GoldDocument, field: Field) -> Iterator[tuple[list[str], Value]]:
    label = document.labels.get(field.name)
    if label:
        for index, (cells, part) in enumerate(_labelled_rows(label.value, label.evidence)):
            yield [*cells, *([""] * 3 if index else grounds_cells(label))], part
    for key_path in key_paths(field):
        if label is None or value_at(label.value, key_path) is OMITTED:
            state = document.withheld.get(
                joined(field.name, *key_path), document.withheld.get(field.name, "")
            )
            yield [guarded(joined(*key_path)), "", state, *[""] * 6], None


def _write(gold: Gold, folder: Path) -> list[str]:
    warnings = GroupedWarnings()
    warn_of_unsaid("the table", "who labelled, notes, tags or carried keys", warnings)
    write_table(gold, folder, _COLUMNS, _rows, warnings)
    return warnings.lines()


FORMAT = Format("csv-parts", write=_write)
