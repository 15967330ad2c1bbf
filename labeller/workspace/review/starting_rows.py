"""The rows that work on a list starts from: those of its value or its draft, beside everyone else's."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import count

from msgspec.structs import replace

from labeller.core.document import Span
from labeller.core.errors import Unreadable
from labeller.core.field_types import same, type_of
from labeller.core.field_types.containers import as_items
from labeller.core.finding import Finder
from labeller.core.pairing import paired_items
from labeller.core.parts import OMITTED, for_part, key_paths, readable_keys, spans_under, within
from labeller.core.schema import Field, Value
from labeller.core.values import Conventions
from labeller.words.cells import as_typed
from labeller.workspace.review.cell_views import Candidate, CellView, contenders
from labeller.workspace.review.row_lists import Basis, Row, RowState, RowVersion


def spans_by_row(spans: Iterable[Span]) -> dict[int, tuple[Span, ...]]:
    """With paths from each row. Evidence for the whole list is left out."""
    grouped = defaultdict(list)
    for span in spans:
        index, _, rest = (span.part or "").partition(".")
        if index.isdecimal():
            grouped[int(index)].append(for_part(span, rest))
    return {index: tuple(found) for index, found in grouped.items()}


def rows_of(
    field: Field, value: Value, evidence: Sequence[Span], finder: Finder | None, state: RowState = "unseen"
) -> list[Row]:
    """Rows that come without evidence are looked for in the text."""
    items = value if isinstance(value, list) else []
    spans = spans_by_row(evidence)
    if finder and len(spans) < len(items):
        located = finder.locate_parts(field, items, [(span.start, span.end) for span in evidence[:50]])
        spans = spans_by_row(located.spans[: located.parts]) | spans
    return [Row(index, item, state, spans.get(index, ())) for index, item in enumerate(items)]


def rows_of_raw(field: Field, raw: Value, conventions: Conventions, finder: Finder | None) -> list[Row]:
    """From what a file gave. Each value that cannot be read is kept as it was written, for mending."""
    try:
        items = [raw] if type_of(field).is_verbatim and isinstance(raw, str) else as_items(raw)
    except Unreadable:
        items = [raw]
    read = [_read_item(field, item, conventions) for item in items if item is not None]
    rows = rows_of(field, [value for value, _ in read], (), finder)
    return [replace(row, unreadable=unreadable) for row, (_, unreadable) in zip(rows, read, strict=True)]


def _read_item(field: Field, raw: Value, conventions: Conventions) -> tuple[Value, dict[str, str]]:
    item = type_of(field).item(field)
    value, problems = readable_keys(item, raw, conventions)
    paths = [".".join(path) for path in key_paths(item)]
    unreadable = {}
    for problem in problems:
        # A key that the schema lacks has no column, and is left out.
        path = next((path for path in paths if within(path, ".".join(problem.key_path)) is not None), None)
        if path is not None:
            unreadable[path] = as_typed(problem.raw)
    blank: Value = {} if type_of(item).has_keys else None
    return blank if value is OMITTED or value is None else value, unreadable


def starting_rows(
    cell_view: CellView, value: Value, evidence: Sequence[Span], finder: Finder | None, annotator: str
) -> list[Row]:
    field, label, sides = cell_view.field, cell_view.cell.label, contenders(cell_view)
    side = next((each for each in sides if same(field, each.value, value)), None)
    if cell_view.contested and sides:
        side = side or sides[0]
        rows = rows_of(field, side.value, side.evidence, finder, "agreed")
    elif label and label.by_person_here and same(field, label.value, value):
        rows = rows_of(field, value, evidence, finder, "agreed")
        if label.annotator == annotator:
            rows = [replace(row, state="accepted", seen=True) for row in rows]
    elif side and not evidence:
        # Equal lists may stand in another order, and evidence goes by the order of its own.
        rows = rows_of(field, side.value, side.evidence, finder)
    else:
        rows = rows_of(field, value, evidence, finder)
    # What a person has saved as evidence was shown to them, and must not be lost with a change elsewhere.
    by_people = [each.evidence for each in cell_view.cell.labels if each.by_person_here]
    by_people += [rival.evidence for rival in cell_view.rivals]
    shown = {(span.start, span.end) for spans in by_people for span in spans}
    rows = [replace(row, lit=frozenset((s.start, s.end) for s in row.evidence) & shown) for row in rows]
    return beside_others(cell_view, rows, finder, disputing=cell_view.contested)


def beside_others(
    cell_view: CellView, rows: list[Row], finder: Finder | None, *, disputing: bool
) -> list[Row]:
    """Each row with everyone's version of it, and the rows that only others have."""
    field, sides = cell_view.field, contenders(cell_view)
    item = type_of(field).item(field)
    ids = count(max((row.id for row in rows), default=-1) + 1)
    versions: dict[int, dict[int, RowVersion]] = defaultdict(dict)
    for number, side in enumerate(sides):
        paired = []
        for row, version in _paired(field, rows, side, finder):
            row = row or Row(next(ids), version.value, "offered", version.evidence)
            versions[row.id][number] = version
            paired.append(row)
        rows = paired
    compared = []
    for row in rows:
        theirs = tuple(versions[row.id].get(n, RowVersion(side.sources)) for n, side in enumerate(sides))
        own = row.value if row.is_kept else None
        if all(each.value is own or same(item, own, each.value) for each in theirs):
            compared.append(replace(row, versions=()))
        elif disputing:
            compared.append(replace(row, versions=theirs, state="disputed", seen=False))
        else:
            compared.append(replace(row, versions=theirs))
    return compared


def _paired(
    field: Field, rows: list[Row], side: Candidate, finder: Finder | None
) -> list[tuple[Row | None, RowVersion]]:
    values = [row.value for row in rows]
    if values == side.value and not type_of(field).is_verbatim:
        return [(row, RowVersion(side.sources, row.value, row.evidence)) for row in rows]
    theirs = rows_of(field, side.value, side.evidence, finder)
    pairs = paired_items(field, values, [row.value for row in theirs], "exact", _spans(rows), _spans(theirs))
    return [
        (
            None if ours is None else rows[ours],
            RowVersion(side.sources)
            if other is None
            else RowVersion(side.sources, theirs[other].value, theirs[other].evidence),
        )
        for ours, other in pairs
    ]


def _spans(rows: list[Row]) -> list[Span]:
    return [span for index, row in enumerate(rows) for span in spans_under(row.evidence[:1], str(index))]


def reread(
    field: Field, rows: list[Row], then: Basis, now: Basis, conventions: Conventions, finder: Finder | None
) -> list[Row]:
    """A draft's rows. If the text or the field has changed, each has to be accepted again."""
    if (then.text, then.shape) == (now.text, now.shape):
        return rows
    read = [_read_item(field, row.value, conventions) for row in rows]
    located = rows_of(
        field, [value for value, _ in read], _spans(rows) if then.text == now.text else (), finder
    )
    return [
        Row(
            row.id,
            new.value,
            "unseen" if row.is_kept else row.state,
            row.evidence if then.text == now.text else new.evidence,
            unreadable=unreadable,
        )
        for row, new, (_, unreadable) in zip(rows, located, read, strict=True)
    ]
