"""Sharing documents out among annotators, with some going to more than one."""

import math
import random
import re
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

from labeller.core.document_state import DocumentState
from labeller.core.errors import LabellerError
from labeller.core.plain_text import counted
from labeller.db import derived, log
from labeller.workspace.base import Workspace
from labeller.workspace.counts import refresh_counts
from labeller.workspace.document_ids import find_document
from labeller.workspace.document_states import each_state
from labeller.workspace.log_writes import checked_batch
from labeller.workspace.scores.samples import sample_of, unfinished_cells


@dataclass(frozen=True)
class WorkToAssign:
    docs: Sequence[str] = ()
    tags: Sequence[str] = ()
    type_name: str | None = None
    sample: bool = False
    """Only the sample's cells that have no gold yet."""


def assign(
    ws: Workspace,
    names: Sequence[str],
    selection: WorkToAssign,
    *,
    overlap: str = "0",
    each: int = 2,
    limit: int | None = None,
    seed: int = 0,
) -> dict[str, list[str]]:
    """Returns each document's assignees. One that was named is dealt anew, whoever had it."""
    names = _names(names)
    with checked_batch(ws, "assign") as batch:
        refresh_counts(ws)
        work, drawn = {}, _drawn(ws) if selection.sample else None
        for state in _selected(ws, selection, drawn):
            fields = drawn[state.info.id] if drawn else list(state.cells)
            left = sum(not state.cells[name].reviewed for name in fields)
            # Whoever had only some cells has a claim on the document just until those are done.
            is_taken = state.info.assigned and (
                state.info.assigned_fields is None or any(map(state.fields_left_to, state.info.assigned))
            )
            if selection.docs or (left and not is_taken):
                work[state.info.id] = len(fields), left
        if not work:
            raise LabellerError(
                "no such document is waiting: each is assigned, reviewed or without text; "
                "name some with --doc, or free some with `labeller assign NAME --remove`"
            )
        draw = random.Random(seed)
        docs = draw.sample(sorted(work), len(work))[:limit]
        shared = set(docs[: _overlap_size(overlap, len(docs))])
        if shared and each > len(names):
            raise LabellerError(f"an overlap needs {each} annotators, and you named {len(names)}; name more")
        infos = log.infos(ws.db, docs)
        load = Counter({name: derived.queue_size(ws.db, f"mine:{name}") for name in names})
        for info in infos.values():
            for name in info.assigned:
                load[name] -= len(derived.queued_fields(ws.db, f"mine:{name}", info.id))
        cost = {doc: work[doc][0 if doc in shared else 1] for doc in docs}
        dealt = {}
        # The largest go first, so that the small ones can even things out.
        for doc in sorted(docs, key=lambda doc: (doc not in shared, -cost[doc])):
            idlest = sorted(draw.sample(names, len(names)), key=lambda name: load[name])
            dealt[doc] = sorted(idlest[: each if doc in shared else 1])
            load.update(dict.fromkeys(dealt[doc], cost[doc]))
            for name in sorted({*dealt[doc]} ^ {*infos[doc].assigned}):
                batch.add(ws.mark(infos[doc], f"assigned:{name}", name in dealt[doc]))
            if (only := drawn[doc] if drawn else None) != infos[doc].assigned_fields:
                batch.add(ws.mark(infos[doc], "assigned_fields", only))
    refresh_counts(ws)
    return dict(sorted(dealt.items()))


def unassign(ws: Workspace, names: Sequence[str], selection: WorkToAssign) -> dict[str, list[str]]:
    """Returns who was taken off each document. Their labels stay."""
    names, freed = _names(names), {}
    with checked_batch(ws, "assign") as batch:
        refresh_counts(ws)
        for state in _selected(ws, selection, sample_of(ws).by_document() if selection.sample else None):
            if leaving := [name for name in names if name in state.info.assigned]:
                freed[state.info.id] = leaving
                batch.add(*(ws.mark(state.info, f"assigned:{name}", False) for name in leaving))
        if not freed:
            raise LabellerError(
                f"no such document is assigned to {' or '.join(names)}; see `labeller status`"
            )
    refresh_counts(ws)
    return freed


def _names(given: Sequence[str]) -> list[str]:
    names = sorted({name.strip() for each in given for name in each.split(",")} - {""})
    if not names or not all(name.isprintable() for name in names):
        raise LabellerError("each annotator needs a printable name, the one that they pass to --as")
    return names


def _drawn(ws: Workspace) -> dict[str, list[str]]:
    return {doc: fields for doc, fields, _ in unfinished_cells(ws, sample_of(ws))}


def _selected(
    ws: Workspace, selection: WorkToAssign, among: Container[str] | None
) -> Iterator[DocumentState]:
    types = [ws.schema.type(selection.type_name).name] if selection.type_name else []
    docs = derived.document_ids(ws.db, ["text"], types)
    if selection.docs:
        named = sorted({find_document(ws, doc) for doc in selection.docs})
        if unfit := set(named) - set(derived.document_ids(ws.db, ["text", "textless"], types)):
            raise LabellerError(f"{min(unfit)} is excluded, untyped or of another type; leave it out")
        docs = named
    docs = [doc for doc in docs if among is None or doc in among]
    for state in each_state(ws, docs, "Choosing documents", predictions=False):
        if not selection.tags or set(selection.tags) & set(state.info.tags):
            yield state


def _overlap_size(overlap: str, total: int) -> int:
    """A share is rounded up, so that asking for some overlap never gives none."""
    match = re.fullmatch(r"(\d{1,9}|\d{0,3}[.,]\d{1,9}) ?(%?)", overlap.strip())
    if match:
        number = Fraction(match[1].replace(",", "."))
        size = number * total / 100 if match[2] else number if match[1].isdigit() else number * total
        if size <= total:
            return math.ceil(size)
    raise LabellerError(
        f"--overlap {overlap}: give a share up to 100%, such as 20%, or a count up to "
        f"the {counted(total, 'document')} being assigned"
    )
