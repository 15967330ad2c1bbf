"""Comparing two versions of the gold, for `diff` and for a release's changelog."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from labeller.core.changes import Change, document_changes, paired
from labeller.core.release import GoldDocument
from labeller.core.schema import Schema
from labeller.workspace.base import Workspace
from labeller.workspace.changelog import Changelog, grounds_of
from labeller.workspace.gold_sets import (
    CURRENT,
    Withheld,
    find_release,
    gold_document,
    gold_named,
    included_dossiers,
    withheld_cells,
)


class Comparison:
    """Goes once through both versions, holding one document of each at a time."""

    def __init__(self, ws: Workspace, before: Schema, after: Schema, *, first: bool = False) -> None:
        self._before, self._after = before, after
        self.changelog = Changelog(ws, first=first)
        self.withheld: dict[tuple[str, str], Withheld] = {}

    def walk(self, before: Iterable[GoldDocument], after: Iterable[GoldDocument]) -> Iterator[Change]:
        for pair in paired(before, after):
            changes = document_changes(pair, self._before, self._after)
            self.changelog.take(changes, self.withheld)
            yield from changes

    def current_documents(self, ws: Workspace) -> Iterator[GoldDocument]:
        """The gold as it stands, noting on the way why each withheld cell is withheld."""
        for dossier in included_dossiers(ws, "Reading the gold", predictions=False):
            self.withheld.update({(cell.doc, cell.field): cell for cell in withheld_cells(dossier)})
            yield gold_document(dossier)

    def blocks(self) -> list[str]:
        """As Markdown."""
        return [self.changelog.summary(), *self.changelog.sections()]


@dataclass
class Diff:
    before: str
    after: str
    changes: list[dict[str, Any]]
    confirmed: list[dict[str, Any]]
    comparison: Comparison


def diff(ws: Workspace, before: str, after: str = CURRENT, *, itemise: bool = True) -> Diff:
    old, new = gold_named(ws, before), gold_named(ws, after)
    comparison = Comparison(ws, old.schema, new.schema)
    documents = comparison.current_documents(ws) if after == CURRENT else new.documents()
    if after != CURRENT:
        comparison.withheld = {(cell.doc, cell.field): cell for cell in find_release(ws, after).withheld}
    result = Diff(old.version, new.version, [], [], comparison)
    for change in comparison.walk(old.documents(), documents):
        if itemise:
            (result.confirmed if change.kind == "confirmed" else result.changes).append(
                _item(change, comparison)
            )
    return result


def _item(change: Change, comparison: Comparison) -> dict[str, Any]:
    grounds = grounds_of(change, comparison.withheld)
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
