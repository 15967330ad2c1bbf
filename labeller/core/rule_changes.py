"""What changed between two versions of the guidelines, and which labels that touches."""

from dataclasses import dataclass
from typing import Literal

from labeller.core.guidelines import Guidelines, Rule
from labeller.core.schema import Field


@dataclass(frozen=True)
class RuleChange:
    kind: Literal["added", "changed", "removed", "renumbered"]
    before: Rule | None
    after: Rule | None


def _words(rule: Rule) -> str:
    return " ".join(f"{rule.title} {rule.text}".split())


def rule_changes(before: Guidelines, after: Guidelines) -> list[RuleChange]:
    """Rules are paired by their words, then by title, and only then by id, since numbers shift."""
    old, new = list(before.rules.values()), list(after.rules.values())
    changes = []
    for key in (lambda r: (r.id, _words(r)), _words, lambda r: r.title or r, lambda r: r.id):
        waiting = {key(rule): rule for rule in reversed(new)}
        paired = {rule: match for rule in old if (match := waiting.pop(key(rule), None))}
        for rule, match in paired.items():
            if _words(rule) != _words(match):
                changes.append(RuleChange("changed", rule, match))
            elif rule.id != match.id:
                changes.append(RuleChange("renumbered", rule, match))
        taken = set(paired.values())
        old, new = [rule for rule in old if rule not in paired], [rule for rule in new if rule not in taken]
    return [
        *changes,
        *(RuleChange("removed", r, None) for r in old),
        *(RuleChange("added", None, r) for r in new),
    ]


class Revision:
    """Today's guidelines, as seen from a label that was made under earlier ones."""

    def __init__(self, before: Guidelines, after: Guidelines) -> None:
        self._before, self._after = before, after
        changes = rule_changes(before, after)
        self._renumbered = {c.before.id: c.after.id for c in changes if c.before and c.after}
        self._old = {c.before.id for c in changes if c.before and c.kind != "renumbered"}
        self._new = {c.after.id for c in changes if c.after and c.kind != "renumbered"}
        self._removed = {c.before.id for c in changes if c.before and not c.after}
        self._by_field: dict[tuple[str, tuple[str, ...]], list[str]] = {}

    def id_today(self, rule: str) -> str | None:
        return None if rule in self._removed else self._renumbered.get(rule, rule)

    def touching(self, field: Field, cited: str | None) -> list[str]:
        """The changed rules that govern the field or that the label cites."""
        key = field.name, field.rules
        if key not in self._by_field:
            self._by_field[key] = [
                *(rule.id for rule in self._after.governing(field) if rule.id in self._new),
                *(rule.id for rule in self._before.governing(field) if rule.id in self._removed),
            ]
        touched = self._by_field[key]
        if cited and cited in self._old and (today := self.id_today(cited) or cited) not in touched:
            return [*touched, today]
        return touched
