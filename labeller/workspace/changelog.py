"""Writing the changes between two versions of the gold as a person would keep them."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from labeller.core.changes import Change, Side
from labeller.core.events import NO_RULE, rule_words
from labeller.core.plain_text import code, counted, listed, markdown
from labeller.core.values import show_value
from labeller.workspace.base import Workspace
from labeller.workspace.gold_sets import Release, Withheld

LINES_PER_GROUP = 200
_HEADINGS = {
    "corrected": "Corrected",
    "added": "Added",
    "withheld": "Withheld",
    "removed": "Removed",
    "converted": "Carried over to a changed field",
    "confirmed": "Confirmed, with the value unchanged",
}


@dataclass(frozen=True)
class Grounds:
    """Who made a change, and why."""

    annotator: str | None = None
    rule: str | None = None
    reason: str | None = None
    guidelines: str | None = None


def grounds_of(change: Change, withheld: dict[tuple[str, str], Withheld]) -> Grounds:
    if change.by_undo:
        return Grounds(reason="a later label was undone")
    if (label := change.after.label) and change.kind != "converted":
        return Grounds(label.annotator, label.rule, label.reason, label.guidelines)
    if held := withheld.get((change.doc, change.field)):
        return Grounds(held.annotator, held.rule, held.reason)
    return Grounds()


def side_words(side: Side) -> str:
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
            grounds = grounds_of(change, withheld)
            label = change.after.label
            imported = label is not None and label.how == "imported"
            why = f"imported: {grounds.reason}" if imported and grounds.reason else grounds.reason or ""
            group = self._groups[change.kind].setdefault((self._rule_title(grounds), why), _Group())
            group.count += 1
            # A first release would list its whole import, which says no more than the export does.
            if len(group.lines) < LINES_PER_GROUP and not (self._first and imported):
                group.lines.append(_line(change, grounds))

    def _rule_title(self, grounds: Grounds) -> str:
        """As the rule read when it was cited."""
        key = grounds.rule, grounds.guidelines
        if key not in self._rule_titles:
            words = rule_words(grounds.rule)
            known = {version.body["hash"] for version in self._ws.versions["guidelines"]}
            if grounds.rule not in (None, NO_RULE) and grounds.guidelines in known:
                rule = self._ws.guidelines_at(grounds.guidelines or "").rules.get(grounds.rule or "")
                words += f" ({rule.title})" if rule and rule.title and rule.title != rule.id else ""
            self._rule_titles[key] = words[:1].upper() + words[1:]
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
                title = (
                    ": ".join(markdown(part, 300) for part in (rule, reason) if part)
                    or "No rule or reason given"
                )
                if rule or reason or len(groups) > 1:
                    blocks.append(f"**{title[:1].upper() + title[1:]}** ({group.count:,})")
                more = group.count - len(group.lines)
                if group.lines:
                    blocks.append(
                        "\n".join(
                            [
                                *group.lines,
                                *[f"- and {more:,} more; `labeller diff --json` has them all"] * bool(more),
                            ]
                        )
                    )
        return blocks


def _line(change: Change, grounds: Grounds) -> str:
    before, after = (
        markdown(side_words(side), 200)
        if side.label and side.label.value is not None
        else f"*{side_words(side)}*"
        for side in (change.before, change.after)
    )
    label = change.after.label
    who = [markdown(grounds.annotator)] if grounds.annotator else []
    if label and who:
        who += [label.how, *[f"origin {label.origin}"] * (label.origin != "human"), label.time[:10]]
    values = after if change.kind == "confirmed" else f"{before} → {after}"
    return f"- {code(change.doc)} {code(change.field)}: {values}" + (f" ({', '.join(who)})" if who else "")


def exclusion_lines(before: dict[str, str], after: dict[str, str]) -> list[str]:
    lines = [f"- {code(doc)} is excluded: {markdown(why)}" for doc, why in after.items() if doc not in before]
    back = [code(doc) for doc in before if doc not in after]
    lines += [f"- No longer excluded: {listed(back, 20)}"] * bool(back)
    return ["### Documents", "\n".join(lines[:LINES_PER_GROUP])] if lines else []


def entry(release: Release, body: str | None = None) -> str:
    return f"## {markdown(release.version)} ({release.time[:10]})\n\n{body or release.changelog}\n"


def document_of(entries: Iterable[str]) -> str:
    """Newest first."""
    return "\n".join(["# Changelog\n", *entries])
