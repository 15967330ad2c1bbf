"""Auditing the current gold, as far as this annotator may see it. It changes no label."""

from collections import Counter
from collections.abc import Iterator
from functools import partial

from labeller.core.checks import related_fields
from labeller.core.document_state import DocumentState
from labeller.core.events import NO_RULE, Event
from labeller.core.field_types import value_key
from labeller.core.gold import BLOCKING, by_field, cell_state
from labeller.db import log
from labeller.quality.audit.cases import AuditedDocument, GoldCell
from labeller.quality.audit.findings import Audit, Suspect
from labeller.quality.audit.questions import Patterns
from labeller.quality.audit.ranking import likeliest_first, suspect_in
from labeller.quality.audit.survey import Survey
from labeller.workspace.base import Workspace
from labeller.workspace.counts import changed_rules, included_ids
from labeller.workspace.visibility import confirm_showing, visible_states


def audit(ws: Workspace) -> Audit:
    """Two passes, since a disagreement weighs by the run's record on all the gold."""
    survey, patterns, counts = Survey(), Patterns(), Counter[str]()
    docs = []
    confirm_showing(ws)
    for state in visible_states(ws, included_ids(ws), "Measuring the runs"):
        case = _audited(ws, state)
        counts["withheld"] += state.independent or state.unassisted
        if case is None:
            continue
        survey.add(case, list(case.cells()))
        counts["cells"] += len(case.labels)
        counts["without_text"] += 0 if case.read_text else len(case.labels)
        counts["unsettled"] += sum(cell.state in BLOCKING for cell in state.cells.values())
        for name in _without_a_rule(ws, state):
            patterns.add_no_rule(case.id, name)
        if case.labels:
            docs.append(case.id)
    suspects = []
    for state in visible_states(ws, docs, "Auditing"):
        case = _audited(ws, state)
        for cell in case.cells() if case else ():
            patterns.add(cell, survey)
            if suspect := suspect_in(cell, survey):
                if _is_quiet(ws, state, cell) and not _doubts_new_evidence(state, cell, suspect):
                    counts["quiet"] += 1
                else:
                    suspects.append(suspect)
    matching = {run: survey.matching(run) for run in ws.runs if run in survey.values}
    strengths = {run: (share.hits, share.total) for run, share in matching.items()}
    return Audit(likeliest_first(suspects), patterns.questions(survey), strengths=strengths, **counts)


def _audited(ws: Workspace, state: DocumentState) -> AuditedDocument | None:
    """The gold of a shared document is not known to someone who sees only their own side of it."""
    info = state.info
    if state.doc_type is None or state.independent:
        return None
    labels = {name: label for name, cell in state.cells.items() if (label := cell.label)}
    read_text = partial(log.frozen_text, ws.db, info.edition) if info.edition else None
    return AuditedDocument(info.id, state.doc_type, labels, state.predictions, read_text, ws.conventions)


def _without_a_rule(ws: Workspace, state: DocumentState) -> Iterator[str]:
    """The fields that cite "no rule covers this", unless their rules have changed since."""
    for name, cell in state.cells.items():
        for event in cell.standing:
            if event.rule == NO_RULE and state.doc_type:
                revision = ws.revision_since(event.guidelines)
                if not (revision and revision.touching(state.doc_type.active[name], None)):
                    yield name
                    break


def _is_quiet(ws: Workspace, state: DocumentState, cell: GoldCell) -> bool:
    """Whether a person has confirmed it, and nothing that bears on it has changed since."""
    label, name = cell.label, cell.field.name
    return (
        label.how == "confirmed"
        and label.by_person_here
        and not label.carried_from
        and label.text == state.info.text_hash
        and not changed_rules(ws, cell.field, state.cells[name])
        and not any(not a.agrees and _is_newer(ws, a.run, label) for a in cell.answers)
        and not any(
            _has_changed(ws, state, other, label) for other in related_fields(cell.case.doc_type, name)
        )
    )


def _doubts_new_evidence(state: DocumentState, cell: GoldCell, suspect: Suspect) -> bool:
    """Evidence that came with a confirmation has not been confirmed itself."""
    label = cell.label
    earlier = [event.evidence for event in state.events if event.id in label.supersedes]
    return "evidence" in suspect.signals and label.evidence not in earlier


def _is_newer(ws: Workspace, run: str, label: Event) -> bool:
    return run not in label.runs and ws.runs[run].time > label.time


def _has_changed(ws: Workspace, state: DocumentState, name: str, since: Event) -> bool:
    assert state.doc_type
    field, now = state.doc_type.active[name], state.cells[name]
    earlier = [
        event for event in by_field(state.events, state.doc_type).get(name, ()) if event.time <= since.time
    ]
    then = cell_state(earlier, field, ws.unit_history, state.info.text_hash)
    return now.state == "gold" and (
        then.state != "gold" or value_key(field, then.value) != value_key(field, now.value)
    )
