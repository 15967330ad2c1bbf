"""The versions of the guidelines, what changed in each, and how the rules are cited."""

from collections import Counter
from dataclasses import dataclass

from labeller.core.events import NO_RULE, Event
from labeller.core.guidelines import Guidelines, Rule
from labeller.core.plain_text import listed
from labeller.core.rule_changes import RuleChange, rule_changes
from labeller.db import log
from labeller.workspace.base import Workspace
from labeller.workspace.visibility import visible_states


@dataclass(frozen=True)
class Version:
    number: int
    name: str
    annotator: str
    time: str
    guidelines: Guidelines
    changes: list[RuleChange]
    """Since the version that it was made from. Empty for the first."""


def versions(ws: Workspace) -> list[Version]:
    """Oldest first."""
    return [version_at(ws, index) for index in range(len(ws.versions["guidelines"]))]


def version_at(ws: Workspace, index: int) -> Version:
    records = ws.versions["guidelines"]
    record, own = records[index], ws.guidelines_at(records[index].body.hash)
    parents = (each.body.hash for each in records if each.id in record.body.parents)
    before = next((parent for parent in parents if parent != own.hash), None)
    changes = rule_changes(ws.guidelines_at(before), own) if before else []
    return Version(index + 1, ws.guidelines_name(own.hash), record.annotator, record.time, own, changes)


def citations(ws: Workspace) -> tuple[Counter[str], Counter[str]]:
    """How many visible standing labels and flags cite each rule: by its number today, and for those gone."""
    today: Counter[str] = Counter()
    gone: Counter[str] = Counter()
    for state in visible_states(ws, log.documents_citing(ws.db), "Counting citations", predictions=False):
        for event in (event for cell in state.cells.values() for event in cell.standing):
            if event.rule:
                revision = ws.revision_since(event.guidelines)
                rule = revision.id_today(event.rule) if revision else event.rule
                if rule and (rule == NO_RULE or rule in ws.guidelines.rules):
                    today[rule] += 1
                else:
                    gone[event.rule] += 1
    return today, gone


def rule_as_cited(ws: Workspace, event: Event) -> Rule | None:
    return (
        ws.guidelines_at(event.guidelines).rules.get(event.rule) if event.rule and event.guidelines else None
    )


def reads_otherwise(ws: Workspace, rule: Rule) -> bool:
    """Whether this rule's number stands for other words today."""
    today = ws.guidelines.rules.get(rule.id)
    return today is None or (today.title, today.text) != (rule.title, rule.text)


def renumbering_warnings(ws: Workspace, before: Guidelines) -> list[str]:
    """A field's `rules` are numbers, which do not follow a rule that moves."""
    named = {
        rule
        for doc_type in ws.schema.types.values()
        for field in doc_type.active.values()
        for rule in field.rules
    }
    moved = [
        f"{change.before.id} is now {change.after.id}"
        for change in rule_changes(before, ws.guidelines)
        if change.before
        and change.after
        and change.before.id != change.after.id
        and change.before.id in named
    ]
    return [f"Check the fields' `rules` in schema.toml: {listed(moved, 20)}."] if moved else []
