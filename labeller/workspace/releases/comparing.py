"""Comparing two versions of the gold, for `diff` and for a release's changelog."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from labeller.core.changes import Change, document_changes, paired
from labeller.core.release import GoldDocument, GoldLabel
from labeller.core.schema import Schema
from labeller.db import derived, log
from labeller.quality.score.match_rules import Rules, rules_named
from labeller.workspace.base import Workspace
from labeller.workspace.document_states import DocumentState, load_state, with_states
from labeller.workspace.releases import release_notes
from labeller.workspace.releases.changelog import ChangeCause, Changelog, grounds_of
from labeller.workspace.releases.gold_sets import (
    CURRENT,
    Release,
    Withheld,
    find_release,
    gold_document,
    gold_named,
    included_states,
    unreadable_imports,
    with_typed,
    withheld_cells,
)
from labeller.workspace.releases.run_shifts import RunShifts


class ReleaseSettings(NamedTuple):
    """What a version of the gold holds besides its schema and documents."""

    guidelines: str
    excluded: dict[str, str]


def setting_of(ws: Workspace, release: Release | None) -> ReleaseSettings:
    """Without a release, today's."""
    if release:
        return ReleaseSettings(release.guidelines, release.excluded)
    infos = log.infos(ws.db, derived.document_ids(ws.db, ["excluded"]))
    return ReleaseSettings(ws.guidelines.hash, {doc: info.excluded or "" for doc, info in infos.items()})


class GoldComparison:
    """Goes once through both versions, holding one document of each at a time."""

    def __init__(
        self, ws: Workspace, before: Schema, after: Schema, rules: Rules, *, first: bool = False
    ) -> None:
        self._ws, self._before, self._after, self._first = ws, before, after, first
        self._documents: list[str] = []
        self.changelog = Changelog(ws, first=first)
        self.withheld: dict[tuple[str, str], Withheld] = {}
        self.typed: dict[str, dict[str, GoldLabel]] = {}
        self.shifts = RunShifts(ws, before, after, rules)
        self.state: DocumentState | None = None
        """Of the document that the later version gave last."""

    def walk(self, before: Iterable[GoldDocument], after: Iterable[GoldDocument]) -> Iterator[Change]:
        for pair in paired(before, after):
            changes = document_changes(pair, self._before, self._after)
            if not self._first and (line := release_notes.document_line(pair)):
                self._documents.append(line)
            self.changelog.take(changes, self.withheld)
            if self._ws.runs and (either := pair[1] or pair[0]):
                old, new = pair
                scored = old, new and with_typed(new, self.typed.get(new.id))
                at_hand = self.state and self.state.info.id == either.id
                self.shifts.take(scored, changes, self.state if at_hand else load_state(self._ws, either.id))
            yield from changes

    def released_documents(self, documents: Iterable[GoldDocument]) -> Iterator[GoldDocument]:
        for document, state in with_states(self._ws, documents):
            self.state = state
            yield document

    def current_documents(self) -> Iterator[GoldDocument]:
        """The gold as it stands, noting on the way why each withheld cell is withheld."""
        for state in included_states(self._ws, "Reading the gold", predictions=bool(self._ws.runs)):
            self.state = state
            document = gold_document(state)
            if document.withheld:
                self.withheld.update({(cell.doc, cell.field): cell for cell in withheld_cells(state)})
                if typed := unreadable_imports(state):
                    self.typed[document.id] = typed
            yield document

    def blocks(self, before: ReleaseSettings, after: ReleaseSettings) -> list[str]:
        """As Markdown, once the walk is over."""
        rules = [self._ws.guidelines_at(setting.guidelines) for setting in (before, after)]
        exclusions = release_notes.exclusion_lines(before.excluded, after.excluded)
        return [
            self.changelog.summary(),
            *self.shifts.blocks(first=self._first),
            *release_notes.section("Guidelines", release_notes.guideline_lines(*rules)),
            *release_notes.section("Schema", list(release_notes.schema_lines(self._before, self._after))),
            *self.changelog.sections(),
            *release_notes.section("Documents", [*exclusions, *self._documents]),
        ]


@dataclass
class Diff:
    before: str
    after: str
    changes: list[dict[str, Any]]
    confirmed: list[dict[str, Any]]
    comparison: GoldComparison
    blocks: list[str]
    """As Markdown."""


def diff(
    ws: Workspace, before: str, after: str = CURRENT, rules: str = "native", *, itemise: bool = True
) -> Diff:
    old, new = gold_named(ws, before), gold_named(ws, after)
    comparison = GoldComparison(ws, old.schema, new.schema, rules_named(rules))
    documents = (
        comparison.current_documents() if after == CURRENT else comparison.released_documents(new.documents())
    )
    first, second = (None if name == CURRENT else find_release(ws, name) for name in (before, after))
    if second:
        comparison.withheld = {(cell.doc, cell.field): cell for cell in second.withheld}
    result = Diff(old.version, new.version, [], [], comparison, [])
    for change in comparison.walk(old.documents(), documents):
        if itemise:
            items = result.confirmed if change.kind == "confirmed" else result.changes
            items.append(_item(change, grounds_of(ws, change, comparison.withheld)))
    result.blocks = comparison.blocks(setting_of(ws, first), setting_of(ws, second))
    return result


def _item(change: Change, grounds: ChangeCause) -> dict[str, Any]:
    return {
        "doc": change.doc,
        "field": change.field,
        "kind": change.kind,
        "before": change.before.label.value if change.before.label else None,
        "after": change.after.label.value if change.after.label else None,
        "before_state": change.before.state,
        "after_state": change.after.state,
        "rule": grounds.rule,
        "reason": grounds.reason,
        "annotator": grounds.annotator,
    }
