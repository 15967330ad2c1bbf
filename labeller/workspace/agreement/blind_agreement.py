"""What a blind pass measured, filed by who really made each side's labels."""

from collections.abc import Iterator
from datetime import datetime
from statistics import median

from labeller.core.events import Event
from labeller.core.records import BlindPass
from labeller.core.schema import Field
from labeller.core.target_events import whole_label
from labeller.db import log
from labeller.quality.agreement import Rated
from labeller.quality.agreement_report import ComparisonKind, Delay, NotSelf, PassFacts
from labeller.workspace.agreement.comparisons import RatedCells, rating_of
from labeller.workspace.agreement.first_labels import unit_in, was_assisted
from labeller.workspace.base import Workspace
from labeller.workspace.blind_passes import Relabelled, cells_drawn, relabelled


def _filed(cell: Relabelled) -> tuple[ComparisonKind, NotSelf | None]:
    first, second = cell.first, cell.second
    if first.origin == "model":
        return "model", "both_model" if second.origin == "model" else "first_model"
    if second.origin == "model":
        return "model", "blind_model"
    if first.how == "imported":
        return "between", "imported_unknown" if first.origin == "unknown" else "imported"
    if first.annotator != second.annotator:
        return "between", "other_person"
    if "unknown" in (first.origin, second.origin):
        return "between", "unknown"
    return "self", None


def _source(label: Event) -> str:
    who = "import" if label.how == "imported" else label.annotator
    return who if label.origin == "human" else f"{who} (origin {label.origin})"


def gathered_in(ws: Workspace, blind: BlindPass) -> list[RatedCells]:
    """More than one where the first labels have mixed sources, and none before the first blind label."""
    cells = list(relabelled(ws, blind))
    firsts: dict[str, dict[str, Event]] = {}
    seconds: dict[str, dict[str, Event]] = {}
    groups: dict[tuple[ComparisonKind, NotSelf | None], list[Relabelled]] = {}
    for cell in cells:
        firsts.setdefault(cell.doc, {})[cell.target.field.name] = cell.first
        seconds.setdefault(cell.doc, {})[cell.target.field.name] = cell.second
        groups.setdefault(_filed(cell), []).append(cell)
    found = []
    for (kind, why), group in groups.items():
        kept = [cell for cell in group if not cell.after_reveal]
        sources = ", ".join(sorted({_source(cell.first) for cell in group}))
        gathered = RatedCells(kind, [sources, f"{_source(group[0].second)}, blind"])
        for doc, field, first, second in _whole_cells(kept):
            before = rating_of(first, unit_in(field, firsts[doc]), _source(first))
            again = rating_of(second, unit_in(field, seconds[doc]), gathered.sides[1])
            gathered.cells.append(Rated(doc, field, (before, again)))
            gathered.on_screen += was_assisted([first])
        gathered.not_self = why
        gathered.delay = _delay(ws, kept) if kind == "self" and kept else None
        gathered.blind_pass = PassFacts(
            id=blind.id,
            annotator=blind.annotator,
            started=blind.time,
            seed=blind.seed,
            guidelines=blind.guidelines,
            in_progress=not blind.closed,
            sampled_cells=cells_drawn(ws, blind),
            revealed=sorted(blind.revealed),
            after_reveal=len({(cell.doc, cell.target.cell.name) for cell in group if cell.after_reveal}),
        )
        found.append(gathered)
    return found


def _whole_cells(cells: list[Relabelled]) -> Iterator[tuple[str, Field, Event, Event]]:
    """The keys of an object together, as its first and its second label."""
    grouped: dict[tuple[str, str], list[Relabelled]] = {}
    for cell in cells:
        grouped.setdefault((cell.doc, cell.target.cell.name), []).append(cell)
    for (doc, _), keys in grouped.items():
        field = keys[0].target.cell
        first = whole_label(field, {key.target.key_path: key.first for key in keys})
        yield doc, field, first, whole_label(field, {key.target.key_path: key.second for key in keys})


def _delay(ws: Workspace, cells: list[Relabelled]) -> Delay:
    events = log.events(ws.db, sorted({cell.doc for cell in cells if cell.first.carried_from}))
    by_id = {event.id: event for each in events.values() for event in each}
    seconds = []
    for cell in cells:
        first = cell.first
        while first.carried_from and first.carried_from in by_id:
            first = by_id[first.carried_from]
        apart = datetime.fromisoformat(cell.second.time) - datetime.fromisoformat(first.time)
        seconds.append(apart.total_seconds())
    return Delay(min(seconds), median(seconds), max(seconds))
