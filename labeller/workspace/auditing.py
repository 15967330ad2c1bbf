"""Auditing the current gold, as far as this annotator may see it. It changes no label."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache, partial

from labeller.core.checks import related_fields
from labeller.core.document_state import DocumentState
from labeller.core.events import NO_RULE, Event
from labeller.core.families import joined_evidence
from labeller.core.field_types import value_key
from labeller.core.gold import BLOCKING, Cell, by_field, cell_state
from labeller.core.learning.weights import Learned
from labeller.core.parts import Target, target_at, targets_of
from labeller.core.target_events import events_at
from labeller.quality.audit.cases import GoldCell
from labeller.quality.audit.findings import Audit, Suspect
from labeller.quality.audit.questions import Patterns
from labeller.quality.audit.ranking import likeliest_first, of_an_object, suspect_in
from labeller.quality.audit.survey import Survey
from labeller.workspace.audited_documents import audited_document
from labeller.workspace.base import Workspace
from labeller.workspace.counts import changed_rules, included_ids
from labeller.workspace.families import family_text
from labeller.workspace.learning import Learner
from labeller.workspace.visibility import confirm_showing, visible_states


def audit(ws: Workspace) -> Audit:
    """Two passes, since a disagreement weighs by the run's record on all the gold."""
    survey, patterns, counts = Survey(), Patterns(), Counter[str]()
    docs, matching = [], defaultdict[str, Counter[str]](Counter)
    confirm_showing(ws)
    for state in visible_states(ws, included_ids(ws), "Measuring the runs"):
        case = audited_document(ws, state)
        counts["withheld"] += state.independent or state.unassisted
        if case is None:
            continue
        cells = list(case.cells())
        survey.add(case, cells)
        for run, agrees in _whole_answers(state, cells):
            matching[run].update(hits=int(agrees), total=1)
        audited = len({cell.cell_name for cell in cells})
        counts["cells"] += audited
        counts["without_text"] += 0 if case.read_text else audited
        counts["unsettled"] += sum(cell.state in BLOCKING for cell in state.cells.values())
        for name in _without_a_rule(ws, state):
            patterns.add_no_rule(case.id, name)
        if case.labels:
            docs.append(case.id)
    suspects, targets, learner = [], [], Learner(ws)

    @cache
    def learned(doc_type: str, path: str) -> Learned:
        """Only a "not stated" asks. That teaches nothing, so one answer does for every document."""
        return learner.learned("", doc_type, targets_of(ws.schema.types[doc_type])[path])

    for state in visible_states(ws, docs, "Auditing"):
        case, quiet = audited_document(ws, state), set()
        found: dict[str, list[tuple[Target, Suspect]]] = {}
        if case:
            case.learned = partial(learned, case.doc_type.name)
        for cell in case.cells() if case else ():
            patterns.add(cell, survey)
            if suspect := suspect_in(cell, survey):
                if _is_quiet(ws, state, cell) and not _doubts_new_evidence(ws, state, cell, suspect):
                    quiet.add(cell.cell_name)
                else:
                    target = targets_of(cell.case.doc_type)[cell.field.name]
                    found.setdefault(cell.cell_name, []).append((target, suspect))
                    targets.append(suspect)
        counts["quiet"] += len(quiet - found.keys())
        for name, own in found.items():
            label = state.cells[name].label or state.cells[name].gold_keys
            suspects.append(of_an_object(own, label and label.value) if own[0][0].key_path else own[0][1])
    learner.save()
    by_cell, by_part = (
        {run: (each[run]["hits"], each[run]["total"]) for run in ws.runs if run in each}
        for each in (matching, survey.parts)
    )
    return Audit(
        likeliest_first(suspects),
        patterns.questions(survey),
        likeliest_first(targets),
        strengths=by_cell,
        part_strengths={run: share for run, share in by_part.items() if share != by_cell.get(run)},
        **counts,
    )


def _whole_answers(state: DocumentState, cells: list[GoldCell]) -> Iterator[tuple[str, bool]]:
    """For each value that a run states, whether all of it matches the gold."""
    agrees: dict[tuple[str, str], bool] = {}
    for cell in cells:
        name = cell.cell_name
        for answer in cell.answers:
            whole = answer.value if name == cell.field.name else state.predictions[name][answer.run].value
            if whole is not None:
                agrees[name, answer.run] = agrees.get((name, answer.run), True) and answer.agrees
    return ((run, each) for (_, run), each in agrees.items())


def _without_a_rule(ws: Workspace, state: DocumentState) -> Iterator[str]:
    """The fields and keys that cite "no rule covers this", unless their rules have changed since."""
    found = []
    for name, cell in state.cells.items():
        for key_path, own in (cell.keys or {(): cell}).items():
            for event in own.standing:
                if event.rule == NO_RULE and state.doc_type:
                    field = target_at(state.doc_type.active[name], key_path).field
                    revision = ws.revision_since(event.guidelines)
                    if not (revision and revision.touching(field, None)):
                        found.append(field.name)
    return iter(dict.fromkeys(found))


def _is_quiet(ws: Workspace, state: DocumentState, cell: GoldCell) -> bool:
    """Whether a person has confirmed it, and nothing that bears on it has changed since."""
    label, name = cell.label, cell.cell_name
    return (
        label.how == "confirmed"
        and label.by_person_here
        and not label.carried_from
        and label.text == state.info.text_hash
        and not changed_rules(ws, cell.field, Cell("gold", (label,)))
        and not any(not a.agrees and _is_newer(ws, a.run, label) for a in cell.answers)
        and not any(
            _has_changed(ws, state, other, label) for other in related_fields(cell.case.doc_type, name)
        )
    )


def _doubts_new_evidence(ws: Workspace, state: DocumentState, cell: GoldCell, suspect: Suspect) -> bool:
    """Evidence that came with a confirmation has not been confirmed itself."""
    label, (field, key_path, _) = cell.label, targets_of(cell.case.doc_type)[cell.field.name]
    superseded = (event for event in state.events if event.id in label.supersedes)
    family = family_text(ws, state.info.id)
    earlier = [joined_evidence(family, event.evidence) for event in events_at(superseded, field, key_path)]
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
