"""Blind passes as the log has them: what each pinned, what was labelled in it, and what was seen."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from msgspec import structs

from labeller.core.errors import LabellerError
from labeller.core.events import Event
from labeller.core.gold import as_of_today, by_field, standing_events
from labeller.core.parts import OMITTED, Target, joined, key_field, key_paths, target_at, target_named
from labeller.core.records import BlindPass, PassClosed, PassRevealed
from labeller.core.target_events import events_at
from labeller.db import log
from labeller.workspace.base import Workspace
from labeller.workspace.log_writes import append


@dataclass(frozen=True)
class Relabelled:
    doc: str
    type: str
    target: Target
    """As it was when the pass began, so that no later edit of the schema moves a figure."""
    first: Event
    second: Event
    after_reveal: bool
    """The second label was made after the answers had been shown, so it is not blind."""


def blind_passes(ws: Workspace) -> list[BlindPass]:
    """Everyone's, oldest first."""
    passes = {record.id: record.body for record in log.records(ws.db, BlindPass)}
    if not passes:
        return []
    for shown in log.records(ws.db, PassRevealed):
        if known := passes.get(shown.body.blind_pass):
            for doc in shown.body.docs:
                known.revealed.setdefault(doc, shown.time)
    for end in log.records(ws.db, PassClosed):
        if (known := passes.get(end.body.blind_pass)) and not known.closed:
            passes[known.id] = structs.replace(known, closed=end.time, closed_with=tuple(end.body.events))
    return list(passes.values())


def open_pass(ws: Workspace) -> BlindPass | None:
    """This annotator's."""
    return next((p for p in blind_passes(ws) if p.annotator == ws.annotator and not p.closed), None)


def _drawn(ws: Workspace, blind: BlindPass, doc: str, type_name: str) -> Iterator[tuple[Target, str]]:
    """Each field or key with the id of its first label, as the schema was when the pass began."""
    doc_type = ws.schema_at(blind.schema).types.get(type_name)
    for path, first in blind.baseline[doc].items():
        target = target_named(doc_type, path) if doc_type else None
        if target and target.key_path:
            yield target, first
        elif target:
            yield from ((target_at(target.cell, key_path), first) for key_path in key_paths(target.cell))


def cells_drawn(ws: Workspace, blind: BlindPass) -> int:
    """An object is one cell, however many of its keys were pinned apart."""
    types = ws.schema_at(blind.schema).types.values()

    def cell_of(path: str) -> str:
        return next((t.cell.name for each in types if (t := target_named(each, path))), path)

    return sum(len(set(map(cell_of, paths))) for paths in blind.baseline.values())


class Answer(NamedTuple):
    doc: str
    type: str
    target: Target
    path: str
    """The target's, today."""
    first: Event
    second: Event | None
    """The blind label or flag."""


def answers(ws: Workspace, blind: BlindPass) -> list[Answer]:
    """For each field of the pass that can still be labelled, and each key that had a first label."""
    docs = list(blind.baseline)
    found = []
    infos, closed_with = log.infos(ws.db, docs), set(blind.closed_with)
    for doc, events in log.events(ws.db, docs).items():
        doc_type = ws.schema.types.get(infos[doc].type or "") if doc in infos else None
        if doc_type is None:
            continue
        by_id = {event.id: event for event in events}
        counting = [event for event in events if event.id in closed_with] if blind.closed else events
        grouped = by_field(counting, doc_type)
        for target, first_id in _drawn(ws, blind, doc, doc_type.name):
            cell, key_path, _ = target
            firsts = events_at([by_id[first_id]], cell, key_path) if first_id in by_id else []
            if not firsts or firsts[0].value is OMITTED:
                continue
            name = doc_type.current_names.get(cell.name, cell.name)
            standing = standing_events(events_at(grouped.get(name, ()), cell, key_path), blind.id)
            second = next((event for event in reversed(standing) if event.value is not OMITTED), None)
            if second or (name in doc_type.active and key_field(doc_type.active[name], key_path)):
                found.append(Answer(doc, doc_type.name, target, joined(name, *key_path), firsts[0], second))
    return found


def cells_done(ws: Workspace, blind: BlindPass) -> tuple[int, int]:
    """With the number of cells that can be done. An object is done once each of its keys is."""
    found = answers(ws, blind)
    cells = {(each.doc, each.target.cell.name) for each in found}
    left = {(each.doc, each.target.cell.name) for each in found if each.second is None}
    return len(cells - left), len(cells)


def relabelled(ws: Workspace, blind: BlindPass) -> Iterator[Relabelled]:
    """The fields and keys that have both labels, under the same meaning of the field and the same text."""
    for doc, type_name, target, _, first, second in answers(ws, blind):
        field = target.cell
        if second is None or second.kind != "label":
            continue
        if (second.revision, second.key_path) == (field.revision, target.key_path):
            before, again = (
                as_of_today(first, field, ws.unit_history, second.text),
                as_of_today(second, field, ws.unit_history, None),
            )
            if before and again:
                seen = doc in blind.revealed and blind.revealed[doc] < second.time
                yield Relabelled(doc, type_name, target, before, again, seen)


def close_pass(ws: Workspace) -> BlindPass:
    with ws.db.writing():
        blind = open_pass(ws)
        if blind is None:
            raise LabellerError(
                f"{ws.annotator} has no open blind pass; start one with `labeller blind start`"
            )
        standing = list(dict.fromkeys(each.second.id for each in answers(ws, blind) if each.second))
        append(ws, [ws.record(PassClosed(blind.id, standing))])
    return blind
