"""Auditing the current gold, as far as this annotator may see it. It changes no label."""

import dataclasses
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial

from labeller.core.checks import related_fields
from labeller.core.document_state import DocumentState
from labeller.core.events import NO_RULE, Event
from labeller.core.families import joined_evidence
from labeller.core.field_types import value_key
from labeller.core.gold import BLOCKING, Cell, by_field, cell_state
from labeller.core.learning.weights import Learned
from labeller.core.parts import Target, target_at, targets_of
from labeller.core.sums import merge_into
from labeller.core.target_events import events_at
from labeller.quality.audit.cases import AuditedDocument, GoldCell
from labeller.quality.audit.findings import Audit, Suspect
from labeller.quality.audit.questions import Patterns
from labeller.quality.audit.ranking import likeliest_first, of_an_object, suspect_in
from labeller.quality.audit.survey import Survey
from labeller.workspace.audited_documents import audited_document
from labeller.workspace.base import Workspace
from labeller.workspace.counts import changed_rules, included_ids
from labeller.workspace.families import family_text
from labeller.workspace.learning import Learner
from labeller.workspace.shares import in_shares
from labeller.workspace.visibility import confirm_showing, visible_states


@dataclasses.dataclass
class _Findings:
    """Of some documents, in either pass."""

    survey: Survey = dataclasses.field(default_factory=Survey)
    patterns: Patterns = dataclasses.field(default_factory=Patterns)
    counts: Counter[str] = dataclasses.field(default_factory=Counter)
    matching: dict[str, Counter[str]] = dataclasses.field(default_factory=lambda: defaultdict(Counter))
    labelled: list[str] = dataclasses.field(default_factory=list)
    suspects: list[Suspect] = dataclasses.field(default_factory=list)
    targets: list[Suspect] = dataclasses.field(default_factory=list)

    def merge(self, other: "_Findings") -> None:
        self.survey.merge(other.survey)
        self.patterns.merge(other.patterns)
        self.counts.update(other.counts)
        merge_into(self.matching, other.matching)
        self.labelled += other.labelled
        self.suspects += other.suspects
        self.targets += other.targets


def _surveyor(ws: Workspace) -> Callable[[Sequence[str]], _Findings]:
    return partial(_surveyed, ws)


def _surveyed(ws: Workspace, docs: Sequence[str]) -> _Findings:
    found = _Findings()
    for state in visible_states(ws, docs, None):
        case = audited_document(ws, state)
        found.counts["withheld"] += state.independent or state.unassisted
        if case is None:
            continue
        cells = list(case.cells())
        found.survey.add(case, cells)
        for run, agrees in _whole_answers(state, cells):
            found.matching[run].update(hits=int(agrees), total=1)
        audited = len({cell.cell_name for cell in cells})
        found.counts["cells"] += audited
        found.counts["without_text"] += 0 if case.read_text else audited
        found.counts["unsettled"] += sum(cell.state in BLOCKING for cell in state.cells.values())
        for name in _without_a_rule(ws, state):
            found.patterns.add_no_rule(case.id, name)
        if case.labels:
            found.labelled.append(case.id)
    return found


class _Auditor:
    def __init__(self, survey: Survey, ws: Workspace) -> None:
        self._survey, self._ws, self._learner = survey, ws, Learner(ws)
        self._learned = cache(self._learn)

    def _learn(self, doc_type: str, path: str) -> Learned:
        """Only a "not stated" asks. That teaches nothing, so one answer does for every document."""
        return self._learner.learned("", doc_type, targets_of(self._ws.schema.types[doc_type])[path])

    def __call__(self, docs: Sequence[str]) -> _Findings:
        found = _Findings()
        for state in visible_states(self._ws, docs, None):
            if case := audited_document(self._ws, state):
                case.learned = partial(self._learned, case.doc_type.name)
                self._take(state, case, found)
        self._learner.save()
        return found

    def _take(self, state: DocumentState, case: AuditedDocument, found: _Findings) -> None:
        ws, quiet = self._ws, set()
        by_cell: dict[str, list[tuple[Target, Suspect]]] = {}
        for cell in case.cells():
            found.patterns.add(cell, self._survey)
            if suspect := suspect_in(cell, self._survey):
                if _is_quiet(ws, state, cell) and not _doubts_new_evidence(ws, state, cell, suspect):
                    quiet.add(cell.cell_name)
                else:
                    target = targets_of(case.doc_type)[cell.field.name]
                    by_cell.setdefault(cell.cell_name, []).append((target, suspect))
                    found.targets.append(suspect)
        found.counts["quiet"] += len(quiet - by_cell.keys())
        for name, own in by_cell.items():
            label = state.cells[name].label or state.cells[name].gold_keys
            found.suspects.append(
                of_an_object(own, label and label.value) if own[0][0].key_path else own[0][1]
            )


def audit(ws: Workspace, workers: int = 1) -> Audit:
    """Two passes, since a disagreement weighs by the run's record on all the gold."""
    confirm_showing(ws)
    found = _Findings()
    with in_shares(ws, "Measuring the runs", _surveyor, included_ids(ws), workers) as results:
        for each in results:
            found.merge(each)
    survey = found.survey
    with in_shares(ws, "Auditing", partial(_Auditor, survey), found.labelled, workers) as results:
        for each in results:
            found.merge(each)
    by_cell, by_part = (
        {run: (each[run]["hits"], each[run]["total"]) for run in ws.runs if run in each}
        for each in (found.matching, survey.parts)
    )
    return Audit(
        likeliest_first(found.suspects),
        found.patterns.questions(survey),
        likeliest_first(found.targets),
        strengths=by_cell,
        part_strengths={run: share for run, share in by_part.items() if share != by_cell.get(run)},
        **found.counts,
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
