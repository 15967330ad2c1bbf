"""Writing the changes between two versions of the gold as a person would keep them."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from labeller.core.changes import CellVersion, Change
from labeller.core.events import NO_RULE
from labeller.core.field_types import show_value
from labeller.core.plain_text import code, counted, markdown
from labeller.core.release import GoldLabel
from labeller.db import log
from labeller.workspace.base import Workspace
from labeller.workspace.releases.gold_sets import Release, Withheld
from labeller.workspace.releases.release_notes import LINES_PER_GROUP, bullets, rule_title

_HEADINGS = {
    "corrected": "Corrected",
    "added": "Added",
    "withheld": "Withheld",
    "removed": "Removed",
    "converted": "Carried over to a changed field",
    "confirmed": "Confirmed, with the value unchanged",
}


@dataclass(frozen=True)
class ChangeCause:
    """Who made a change, and why."""

    annotator: str | None = None
    rule: str | None = None
    reason: str | None = None
    guidelines: str | None = None
    label: GoldLabel | None = None
    """The label that made the change. An undo or a flag has none."""


def grounds_of(ws: Workspace, change: Change, withheld: dict[tuple[str, str], Withheld]) -> ChangeCause:
    if change.cause:
        return ChangeCause(reason=change.cause)
    if undoer := _undone_by(ws, change):
        return ChangeCause(undoer, reason="A decision was undone")
    if (label := change.after.label) and change.kind != "converted":
        return ChangeCause(label.annotator, label.rule, label.reason, label.guidelines, label)
    if held := withheld.get((change.doc, change.field)):
        return ChangeCause(held.annotator, held.rule, held.reason, held.guidelines)
    return ChangeCause()


def _undone_by(ws: Workspace, change: Change) -> str | None:
    """Who undid the earlier label, if that left the cell empty or brought an older label back."""
    old, new = change.before.label, change.after.label
    if old is None or change.kind == "withheld" or (new and new.time >= old.time):
        return None
    events = log.events(ws.db, [change.doc])[change.doc]
    return next((event.annotator for event in events if event.undoes in old.events), None)


def side_words(side: CellVersion) -> str:
    return show_value(side.field, side.label.value) if side.field and side.label else side.state


@dataclass
class _Group:
    count: int = 0
    lines: list[str] = field(default_factory=list)


class Changelog:
    """Takes changes one document at a time, and keeps counts and only as many lines as it will show."""

    def __init__(self, ws: Workspace, *, first: bool = False) -> None:
        self._ws = ws
        self._first = first
        self._groups: dict[str, dict[tuple[str, str], _Group]] = {kind: {} for kind in _HEADINGS}
        self._rule_titles: dict[tuple[str | None, str | None], str] = {}
        self.kinds: Counter[str] = Counter()
        self.documents = 0

    def take(self, changes: list[Change], withheld: dict[tuple[str, str], Withheld]) -> None:
        self.documents += any(change.kind != "confirmed" for change in changes)
        for change in changes:
            self.kinds[change.kind] += 1
            grounds = grounds_of(self._ws, change, withheld)
            imported = grounds.label is not None and grounds.label.how == "imported"
            why = f"Imported ({grounds.reason})" if imported and grounds.reason else grounds.reason or ""
            group = self._groups[change.kind].setdefault((self._rule_title(grounds), why), _Group())
            group.count += 1
            # A first release would list its whole import, which says no more than the export does.
            if len(group.lines) < LINES_PER_GROUP and not (self._first and imported):
                group.lines.append(_line(change, grounds))

    def _rule_title(self, grounds: ChangeCause) -> str:
        """As the rule read when it was cited."""
        key = grounds.rule, grounds.guidelines
        if key not in self._rule_titles:
            known = {version.body["hash"] for version in self._ws.versions["guidelines"]}
            rules = self._ws.guidelines_at(key[1]).rules if key[1] and key[1] in known else {}
            if grounds.rule in (None, NO_RULE):
                words = "No rule covers this" if grounds.rule else ""
            else:
                words = rule_title(rules[grounds.rule]) if grounds.rule in rules else f"Rule {grounds.rule}"
            self._rule_titles[key] = words
        return self._rule_titles[key]

    def summary(self) -> str:
        confirmed = self.kinds["confirmed"]
        total = self.kinds.total() - confirmed
        parts = ", ".join(
            f"{self.kinds[kind]:,} {kind}" for kind in _HEADINGS if self.kinds[kind] and kind != "confirmed"
        )
        words = (
            f"{counted(total, 'change')} in {counted(self.documents, 'document')}: {parts}."
            if total
            else "No value changed."
        )
        return words + (f" {counted(confirmed, 'label')} confirmed." if confirmed else "")

    def sections(self) -> list[str]:
        blocks = []
        for kind, groups in self._groups.items():
            if groups:
                blocks.append(f"### {_HEADINGS[kind]}")
            for (rule, reason), group in sorted(groups.items(), key=lambda item: (not item[0][0], item[0])):
                title = ": ".join(markdown(part, 300) for part in (rule, reason) if part)
                if title or len(groups) > 1 or not group.lines:
                    blocks.append(f"**{title or 'No rule or reason given'}**: {counted(group.count, 'cell')}")
                if group.lines:
                    where = "a native export" if self._first else "`labeller diff --json`"
                    blocks.append(bullets(group.lines, group.count, f"; {where} has them all"))
        return blocks


def _line(change: Change, grounds: ChangeCause) -> str:
    # Cutting a correction short could cut off the very words that changed.
    limit = None if change.kind == "corrected" else 200
    before, after = (
        markdown(side_words(side), limit)
        if side.label and side.label.value is not None
        else f"*{side_words(side)}*"
        for side in (change.before, change.after)
    )
    who = [markdown(grounds.annotator)] if grounds.annotator else []
    if label := grounds.label:
        who += [markdown(label.how)] * (label.how not in (change.kind, "imported", "entered"))
        who += [*[f"origin {label.origin}"] * (label.origin != "human"), label.time[:10]]
    values = after if change.kind == "confirmed" else f"{before} → {after}"
    return f"{code(change.doc)} {code(change.field)}: {values}" + (f" ({', '.join(who)})" if who else "")


def entry(release: Release, body: str | None = None) -> str:
    return f"## {markdown(release.version)} ({release.time[:10]})\n\n{body or release.changelog}\n"


def document_of(entries: Iterable[str]) -> str:
    """Newest first."""
    return "\n".join(["# Changelog\n", *entries])
