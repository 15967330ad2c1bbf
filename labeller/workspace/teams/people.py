"""Each person's pace, and how often their labels did not stand."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from labeller.core.document_state import DocumentState
from labeller.core.events import Event
from labeller.core.gold import alive_events, by_field
from labeller.core.inbox import changes, replaced_by
from labeller.db import log
from labeller.quality.people import PeopleReport, PersonFigures
from labeller.quality.statistics.figures import NOT_MEASURED, Figure
from labeller.quality.statistics.jackknife import CountRow, jackknife, share_of_rows
from labeller.workspace import training
from labeller.workspace.base import Workspace
from labeller.workspace.counts import refresh_counts
from labeller.workspace.status import gold_share
from labeller.workspace.visibility import visible_states

_HOUR = 3_600_000
_IDLE = 600_000
"""Older logs count pauses into a decision's time. Without one, only a list takes this long."""


@dataclass
class _Rows:
    """Each counts documents by two of their sums."""

    cells: int = 0
    timed: Counter[CountRow] = field(default_factory=Counter)
    changed: Counter[CountRow] = field(default_factory=Counter)
    accepted_wrong: Counter[CountRow] = field(default_factory=Counter)


def people_report(ws: Workspace) -> PeopleReport:
    refresh_counts(ws)
    rows: dict[str, _Rows] = defaultdict(_Rows)
    team: Counter[CountRow] = Counter()
    for state in visible_states(ws, log.documents_decided(ws.db), "Reading the decisions", predictions=False):
        timed = _take(ws, state, rows)
        team[sum(cells for cells, _ in timed), sum(spent for _, spent in timed)] += 1
    results = {each.trainee: each for each in training.trainings(ws)}
    people = {}
    for name in sorted({*rows, *results}):
        own, result = rows[name], training.result_of(ws, results[name]) if name in results else None
        people[name] = PersonFigures(
            own.cells,
            sum(cells * times for (cells, _), times in own.timed.items()),
            sum(spent * times for (_, spent), times in own.timed.items()) / _HOUR,
            _pace(own.timed),
            share_of_rows(own.changed),
            share_of_rows(own.accepted_wrong),
            {True: "passed", False: "not passed", None: "under way"}[result.passed] if result else None,
        )
    done, total = gold_share(ws)
    return PeopleReport(people, total - done, _hours_for(total - done, team))


def _take(ws: Workspace, state: DocumentState, rows: dict[str, _Rows]) -> list[CountRow]:
    """Returns each person's timed cells and milliseconds."""
    if state.doc_type is None:
        return []
    alive, by_id = alive_events(state.events), {event.id: event for event in state.events}
    overruled: dict[str, set[str]] = defaultdict(set)
    for name, events in by_field(alive, state.doc_type).items():
        for later in (e for e in events if e.kind == "label" and name in state.doc_type.fields):
            for earlier in replaced_by(later, events, by_id):
                if changes(state.doc_type.fields[name], earlier, later, ws.unit_history):
                    overruled[earlier.id].add(later.annotator)
    by_person: dict[str, list[Event]] = defaultdict(list)
    for event in alive:
        if event.by_person_here and not event.carried_from:
            by_person[event.annotator].append(event)
    timed: list[CountRow] = []
    for name, own in by_person.items():
        labels = [event for event in own if event.kind == "label"]
        accepted = {event.path for event in labels if event.how == "accepted"}
        wrong = {event.path for event in labels if event.how == "accepted" and overruled[event.id]}
        changed = {event.path for event in labels if overruled[event.id] - {name}}
        active = [e for e in own if e.spent is not None and (e.spent <= _IDLE or isinstance(e.value, list))]
        timed.append((len({event.path for event in active}), sum(event.spent or 0 for event in active)))
        rows[name].cells += len({event.path for event in own})
        rows[name].timed[timed[-1]] += 1
        rows[name].changed[len(changed), len({event.path for event in labels})] += 1
        rows[name].accepted_wrong[len(wrong), len(accepted)] += 1
    return timed


def _pace(timed: Counter[CountRow]) -> Figure:
    figure = jackknife(timed, lambda row: row[0] * _HOUR / row[1] if row[1] else None, (0, float("inf")))
    return figure if figure.value is not None else NOT_MEASURED


def _hours_for(cells: int, timed: Counter[CountRow]) -> Figure:
    figure = jackknife(
        timed, lambda row: cells * row[1] / _HOUR / row[0] if row[0] else None, (0, float("inf"))
    )
    return figure if figure.value is not None else NOT_MEASURED
