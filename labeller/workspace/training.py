"""Training a newcomer on settled gold. The answers are events of a pass of their own, and so never vote."""

import random
import secrets
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from labeller.core.document_state import DocumentState
from labeller.core.errors import LabellerError
from labeller.core.events import NO_RULE, TRAINING, Event
from labeller.core.gold import BLOCKING, Cell, alive_events, as_of_today, by_field, key_cells
from labeller.core.inbox import changes
from labeller.core.parts import Target, target_named, targets_of
from labeller.core.records import Training
from labeller.db import derived, log
from labeller.quality.matching import why_not
from labeller.quality.statistics.figures import Figure
from labeller.quality.statistics.jackknife import share
from labeller.workspace.base import Workspace, new_id
from labeller.workspace.counts import refresh_counts
from labeller.workspace.document_ids import find_document
from labeller.workspace.families import with_relatives
from labeller.workspace.log_writes import append
from labeller.workspace.visibility import visible_states

DOCUMENTS, PASS_MARK = 3, 0.8


def trainings(ws: Workspace, trainee: str | None = None) -> list[Training]:
    """Oldest first."""
    return [each.body for each in log.records(ws.db, Training) if trainee in (None, each.body.trainee)]


def latest_training(ws: Workspace, trainee: str) -> Training:
    if not (own := trainings(ws, trainee)):
        raise LabellerError(f"{trainee} has no training; start one with `labeller training start`")
    return own[-1]


def trained_on(ws: Workspace, trainee: str) -> set[str]:
    """With their families, which repeat their values."""
    return with_relatives(ws, {doc for each in trainings(ws, trainee) for doc in each.cells})


def gold_cells(ws: Workspace, state: DocumentState) -> Iterator[tuple[Target, Cell]]:
    """Each key of an object by itself."""
    if state.doc_type is None or state.independent:
        return
    events = by_field(state.events, state.doc_type)
    for target in targets_of(state.doc_type).values():
        cell = state.cells[target.cell.name]
        if target.key_path and cell.standing:
            keys = cell.keys or key_cells(
                events[target.cell.name], target.cell, ws.unit_history, state.info.text_hash
            )
            cell = keys[target.key_path]
        if cell.label:
            yield target, cell


def _disagreements(ws: Workspace, state: DocumentState) -> int:
    """The fields that someone asked about, or that two people labelled differently, blind labels included."""
    assert state.doc_type
    count = 0
    for name, events in by_field((e for e in state.events if not e.is_training), state.doc_type).items():
        own = [event for event in events if event.by_person_here and event.kind != "undo"]
        labels, field = [event for event in own if event.kind == "label"], state.doc_type.fields.get(name)
        pairs = ((a, b) for a in labels for b in labels if a.annotator < b.annotator)
        count += len(labels) < len(own) or any(
            field and changes(field, a, b, ws.unit_history) for a, b in pairs
        )
    return count


def start_training(
    ws: Workspace,
    trainee: str,
    docs: Sequence[str] = (),
    size: int | None = None,
    pass_mark: float = PASS_MARK,
    seed: int | None = None,
) -> Training:
    if not trainee.strip() or not trainee.isprintable():
        raise LabellerError("--for needs a printable name, the one that they pass to --as")
    refresh_counts(ws)
    named, seen = list(dict.fromkeys(find_document(ws, doc) for doc in docs)), trained_on(ws, trainee)
    seed = secrets.randbelow(10**6) if seed is None else seed
    draw, found = random.Random(seed), {}
    for state in visible_states(
        ws, named or derived.document_ids(ws.db, ["text"]), "Choosing", predictions=False
    ):
        paths = [target.field.name for target, _ in gold_cells(ws, state)]
        if why := _why_unfit(state, trainee, paths, seen):
            if named:
                raise LabellerError(f"{state.info.id} cannot train {trainee}: {why}")
        else:
            is_reviewed = any(cell.reviewed for cell in state.cells.values())
            is_thin = sum(cell.state == "gold" for cell in state.cells.values()) * 2 < len(state.cells)
            found[state.info.id] = (
                (is_thin, -_disagreements(ws, state), not is_reviewed, -len(paths), draw.random()),
                paths,
            )
    if not found or len(found) < len(named):
        raise LabellerError(
            f"too few documents can train {trainee}: each needs text and settled gold, and must "
            "be new to them"
        )
    chosen = named or sorted(found, key=lambda doc: found[doc][0])[: size or DOCUMENTS]
    training = Training(TRAINING + new_id(), trainee, pass_mark, {doc: found[doc][1] for doc in chosen})
    append(ws, [ws.record(training, training.id)])
    return training


def _why_unfit(state: DocumentState, trainee: str, paths: list[str], seen: set[str]) -> str | None:
    info = state.info
    if info.id in seen or any(event.annotator == trainee and event.by_person_here for event in state.events):
        return "they have seen its answers"
    if trainee in info.assigned:
        return "it is assigned to them"
    if info.excluded or not info.edition:
        return "it is excluded or has no text"
    if not paths or any(cell.state in BLOCKING for cell in state.cells.values()):
        return "its gold is not settled"
    return None


@dataclass(frozen=True)
class Lesson:
    """One cell of a training, beside its gold of today."""

    doc: str
    target: Target
    gold: Cell
    answer: Event | None
    rule: str | None
    """The one that the gold cites, by its number today, or else the field's own."""
    is_cited: bool

    @property
    def is_right(self) -> bool:
        right = (self.gold.value, *(each.value for each in self.gold.also))
        return self.answer is not None and any(
            not why_not(self.target.field, v, self.answer.value) for v in right
        )


def lessons(ws: Workspace, training: Training, docs: Sequence[str] | None = None) -> Iterator[Lesson]:
    """A cell whose gold is no longer settled, or is hidden from this annotator, is left out."""
    for state in visible_states(ws, docs or list(training.cells), "Reading the training", predictions=False):
        if state.doc_type is None:
            continue
        asked = {
            t.field.name
            for path in training.cells[state.info.id]
            if (t := target_named(state.doc_type, path))
        }
        answers: dict[str, Event] = {}
        for event in sorted(alive_events(state.events, training.id), key=lambda event: event.order):
            if (target := target_named(state.doc_type, event.path)) and event.kind == "label":
                answers.setdefault(
                    target.field.name, as_of_today(event, target.cell, ws.unit_history, None) or event
                )
        for target, cell in gold_cells(ws, state):
            if target.field.name in asked:
                cited = _cited_today(ws, cell.label)
                own = next((rule.id for rule in ws.guidelines.governing(target.field)), None)
                yield Lesson(
                    state.info.id, target, cell, answers.get(target.field.name), cited or own, bool(cited)
                )


def _cited_today(ws: Workspace, label: Event | None) -> str | None:
    if label is None or label.rule in (None, NO_RULE):
        return None
    revision = ws.revision_since(label.guidelines)
    return revision.id_today(label.rule or "") if revision else label.rule


@dataclass(frozen=True)
class TrainingResult:
    training: Training
    cells: int
    score: Figure
    """Of the cells that are answered."""
    fields: dict[str, tuple[int, int]]
    """Right, and answered."""
    rules: dict[str, tuple[int, int]]

    @property
    def answered(self) -> int:
        return self.score.total or 0

    @property
    def passed(self) -> bool | None:
        """None until every cell is answered."""
        if self.score.value is None or self.answered < self.cells:
            return None
        return self.score.value >= self.training.pass_mark


def result_of(ws: Workspace, training: Training) -> TrainingResult:
    every = list(lessons(ws, training))
    answered = [each for each in every if each.answer]

    def grouped(names: Iterable[str | None]) -> dict[str, tuple[int, int]]:
        counts: dict[str, Counter[bool]] = defaultdict(Counter)
        for name, each in zip(names, answered, strict=True):
            if name:
                counts[name][each.is_right] += 1
        return {name: (each[True], each.total()) for name, each in counts.items()}

    score = share(grouped(each.doc for each in answered).values())
    fields, rules = grouped(e.target.field.name for e in answered), grouped(e.rule for e in answered)
    return TrainingResult(training, len(every), score, fields, rules)
