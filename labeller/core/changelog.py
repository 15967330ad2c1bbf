"""What a changelog entry holds: the changes between two versions of the gold, grouped by their cause."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from labeller.core.changes import Change, Pair
from labeller.core.guidelines import Guidelines
from labeller.core.release import GoldLabel
from labeller.core.schema import Schema

LINES_PER_GROUP = 200
_DOCUMENT_KEYS = ("type", "text_hash", "spelling", "carried", "held_out", "tags", "notes")


@dataclass(frozen=True)
class ChangeCause:
    """Who made a change, and why."""

    annotator: str | None = None
    rule: str | None = None
    reason: str | None = None
    guidelines: str | None = None
    label: GoldLabel | None = None
    """The label that made the change. An undo or a flag has none."""
    agreed: tuple[str, ...] = ()
    """The others who gave the same value."""


class GroupKey(NamedTuple):
    rule: str | None
    rule_title: str
    """As it read when it was cited."""
    reason: str | None
    imported: bool


@dataclass
class ChangeGroup:
    count: int = 0
    listed: list[tuple[Change, ChangeCause]] = field(default_factory=list)


class Changelog:
    """Takes one document at a time, and keeps counts and only as many changes as will be listed."""

    def __init__(self, *, first: bool) -> None:
        self.first = first
        self.groups: dict[str, dict[GroupKey, ChangeGroup]] = {}
        """By kind of change."""
        self.kinds: Counter[str] = Counter()
        self.changed_documents = 0
        self.document_changes: list[tuple[str, tuple[str, ...]]] = []
        """Each document with what changed apart from its cells. Nothing, for one that is new."""

    def take_document(self, pair: Pair, changes: Sequence[Change]) -> None:
        self.changed_documents += any(change.kind != "confirmed" for change in changes)
        old, new = pair
        if new and not self.first:
            keys = tuple(key for key in _DOCUMENT_KEYS if old and getattr(old, key) != getattr(new, key))
            if keys or not old:
                self.document_changes.append((new.id, keys))

    def take(self, change: Change, cause: ChangeCause, rule_title: str) -> None:
        self.kinds[change.kind] += 1
        imported = cause.label is not None and cause.label.how == "imported"
        key = GroupKey(cause.rule, rule_title, cause.reason or None, imported and bool(cause.reason))
        group = self.groups.setdefault(change.kind, {}).setdefault(key, ChangeGroup())
        group.count += 1
        # A first release would list its whole import, which says no more than the export does.
        if len(group.listed) < LINES_PER_GROUP and not (self.first and imported):
            group.listed.append((change, cause))


class ReleaseSettings(NamedTuple):
    """What a version of the gold holds besides its documents."""

    schema: Schema
    guidelines: Guidelines
    excluded: dict[str, str]
