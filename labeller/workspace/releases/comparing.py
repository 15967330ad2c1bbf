"""Comparing two versions of the gold, for `diff` and for a release's changelog."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from labeller.core.alternatives import Alternative
from labeller.core.changelog import ChangeCause, Changelog, ReleaseSettings
from labeller.core.changes import Change, Pair, document_changes, paired
from labeller.core.differences import Difference
from labeller.core.document_state import DocumentState
from labeller.core.gold import agreeing
from labeller.core.parts import OMITTED
from labeller.core.records import Release, Withheld
from labeller.core.release import CURRENT, GoldDocument, GoldLabel
from labeller.core.schema import Field
from labeller.db import derived, log
from labeller.quality.score.match_rules import Rules, rules_named
from labeller.quality.score.run_shifts import RunShifts, SteadyCounts
from labeller.words.differences import difference_words
from labeller.workspace.base import Workspace
from labeller.workspace.document_states import load_state
from labeller.workspace.releases.gold_sets import (
    gold_document,
    gold_named,
    included_states,
    predictions_under,
    scored_gold,
    unreadable_imports,
    with_states,
    with_typed,
    withheld_cells,
)
from labeller.workspace.releases.versions import find_release
from labeller.workspace.visibility import Hidden, hidden_from, say_left_out


def settings_of(ws: Workspace, release: Release | None) -> ReleaseSettings:
    """Without a release, today's."""
    if release:
        return ReleaseSettings(
            ws.schema_at(release.schema), ws.guidelines_at(release.guidelines), release.excluded
        )
    infos = log.infos(ws.db, derived.document_ids(ws.db, ["excluded"]))
    return ReleaseSettings(
        ws.schema, ws.guidelines, {doc: info.excluded or "" for doc, info in infos.items()}
    )


class GoldComparison:
    """Goes once through both versions, holding one document of each at a time."""

    def __init__(
        self,
        ws: Workspace,
        before: ReleaseSettings | None,
        after: ReleaseSettings,
        rules: Rules,
        hidden: Hidden,
        runs: Iterable[str] | None = None,
        told: Callable[[ChangeCause], ChangeCause] = lambda cause: cause,
    ) -> None:
        """A first release has no `before`. `told` is how a cause is to be shown."""
        self._ws, self._hidden, self._told = ws, hidden, told
        self.before, self.after = before or after._replace(excluded={}), after
        self.changelog = Changelog(first=before is None)
        self.withheld: dict[tuple[str, str], Withheld] = {}
        self.typed: dict[str, dict[str, GoldLabel]] = {}
        self.shifts = RunShifts(ws.runs if runs is None else runs, self.before.schema, after.schema, rules)
        self.steady_counts: Callable[[str], SteadyCounts | None] = lambda doc: None
        self.state: DocumentState | None = None
        """Of the document that the later version gave last."""
        self._known_guidelines = {version.body.hash for version in ws.versions["guidelines"]}

    def walk(
        self, before: Iterable[GoldDocument], after: Iterable[GoldDocument]
    ) -> Iterator[tuple[Change, ChangeCause]]:
        for pair in paired(before, after):
            changes = document_changes(pair, self.before.schema, self.after.schema)
            self.changelog.take_document(pair, changes)
            if self._ws.runs:
                self._score(pair, changes)
            for change in changes:
                cause = self._told(self._with_agreed(change, cause_of(self._ws, change, self.withheld)))
                self.changelog.take(change, cause, self._rule_title(cause))
                yield change, cause

    def _score(self, pair: Pair, changes: list[Change]) -> None:
        old, new = pair
        either = new or old
        if either is None or either.id in self._hidden.documents:
            return
        at_hand = self.state and self.state.info.id == either.id
        state = self.state if at_hand else load_state(self._ws, either.id)
        self.shifts.take(
            (old, new and with_typed(new, self.typed.get(new.id))),
            changes,
            predictions_under(self._ws, self.before.schema, old, state),
            predictions_under(self._ws, self.after.schema, new, state),
            state.first_queues() if state else {},
            self.steady_counts(either.id),
        )

    def _with_agreed(self, change: Change, cause: ChangeCause) -> ChangeCause:
        label = cause.label
        if label is None or label.how == "imported":
            return cause
        at_hand = self.state and self.state.info.id == change.doc
        events = (
            self.state.events if self.state and at_hand else log.events(self._ws.db, [change.doc])[change.doc]
        )
        names = agreeing(events, label.events, change.key_path, label.value)
        return replace(cause, agreed=tuple(name for name in names if name != cause.annotator))

    def _rule_title(self, cause: ChangeCause) -> str:
        if not cause.rule or not cause.guidelines or cause.guidelines not in self._known_guidelines:
            return ""
        rule = self._ws.guidelines_at(cause.guidelines).rules.get(cause.rule)
        return rule.title if rule else ""

    def released_documents(self, release: Release) -> Iterator[GoldDocument]:
        self.withheld = {(cell.doc, cell.field): cell for cell in release.withheld}
        documents = scored_gold(self._ws, release, self._hidden).documents()
        for document, state in with_states(self._ws, documents, self._hidden):
            self.state = state
            yield document

    def current_documents(self, docs: Sequence[str] | None = None) -> Iterator[GoldDocument]:
        """The gold as it stands, noting on the way why each withheld cell is withheld."""
        for state in included_states(
            self._ws, self._hidden, "Reading the gold", docs, predictions=bool(self._ws.runs)
        ):
            self.state = state
            document = gold_document(state)
            if document.withheld:
                self.withheld.update({(cell.doc, cell.field): cell for cell in withheld_cells(state)})
                if typed := unreadable_imports(state):
                    self.typed[document.id] = typed
            yield document


def cause_of(ws: Workspace, change: Change, withheld: dict[tuple[str, str], Withheld]) -> ChangeCause:
    if change.cause:
        return ChangeCause(reason=change.cause)
    if undoer := _undone_by(ws, change):
        return ChangeCause(undoer, reason="A decision was undone")
    if change.kind == "alternatives" and (label := change.after.label):
        new = next(iter(change.new_alternatives()), Alternative(None, label.annotator))
        return ChangeCause(new.annotator, new.rule, new.reason, label.guidelines)
    if (label := change.after.label) and change.kind != "converted":
        return ChangeCause(label.annotator, label.rule, label.reason, label.guidelines, label)
    if held := withheld.get((change.doc, change.field)) or withheld.get((change.doc, change.cell)):
        return ChangeCause(held.annotator, held.rule, held.reason, held.guidelines)
    return ChangeCause()


def _undone_by(ws: Workspace, change: Change) -> str | None:
    """Who undid the earlier label, if that left the cell empty or brought an older label back."""
    old, new = change.before.label, change.after.label
    if old is None or change.kind == "withheld" or (new and new.time >= old.time):
        return None
    events = log.events(ws.db, [change.doc])[change.doc]
    undos = (event for event in events if event.undoes in old.events)
    # An undo bears on the keys below its own, and on the objects around it.
    bearing = (e for e in undos if e.key_path[: len(change.key_path)] == change.key_path[: len(e.key_path)])
    return next((event.annotator for event in bearing), None)


@dataclass
class Diff:
    before: str
    after: str
    changes: list[dict[str, Any]]
    confirmed: list[dict[str, Any]]
    comparison: GoldComparison


def diff(
    ws: Workspace, before: str, after: str = CURRENT, rules: str = "native", *, itemise: bool = True
) -> Diff:
    first, second = (None if name == CURRENT else find_release(ws, name) for name in (before, after))
    chosen, hidden = rules_named(rules), hidden_from(ws)
    say_left_out(ws, hidden.documents)
    comparison = GoldComparison(ws, settings_of(ws, first), settings_of(ws, second), chosen, hidden)
    old = gold_named(ws, before, hidden)
    documents = comparison.released_documents(second) if second else comparison.current_documents()
    result = Diff(old.version, second.version if second else CURRENT, [], [], comparison)
    for change, cause in comparison.walk(old.documents(), documents):
        if itemise:
            (result.confirmed if change.kind == "confirmed" else result.changes).append(_item(change, cause))
    return result


def _item(change: Change, cause: ChangeCause) -> dict[str, Any]:
    field = change.after.field
    return {
        "doc": change.doc,
        "field": change.field,
        "kind": change.kind,
        "before": change.before.label.value if change.before.label else None,
        "after": change.after.label.value if change.after.label else None,
        "before_state": change.before.state,
        "after_state": change.after.state,
        "rule": cause.rule,
        "reason": cause.reason,
        "annotator": cause.annotator,
        "agreed": cause.agreed,
        "cell": change.cell,
        "also": change.new_alternatives(),
        "not_also": change.withdrawn_alternatives(),
        "parts": [_part(field, each) for each in change.differences()] if field else [],
    }


def _part(field: Field, difference: Difference) -> dict[str, Any]:
    """A side that leaves the key out, or lacks the item, has no value here."""
    sides = (
        ("before", difference.before_path, difference.before),
        ("after", difference.after_path, difference.after),
    )
    return {
        "kind": difference.kind,
        "part": difference.path,
        "before_part": difference.before_path,
        **{side: value for side, path, value in sides if path is not None and value is not OMITTED},
        "words": difference_words(field, difference),
    }
