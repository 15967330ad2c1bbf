"""The parts of a changelog entry that are not about cells: documents, the schema and the guidelines."""

from collections.abc import Iterator

from msgspec import structs

from labeller.core.changes import Pair
from labeller.core.guidelines import Guidelines, Rule
from labeller.core.plain_text import code, markdown
from labeller.core.rule_changes import rule_changes
from labeller.core.schema import Schema

LINES_PER_GROUP = 200
_DOCUMENT_KEYS = {
    "type": "type",
    "text_hash": "text",
    "spelling": "exported id",
    "carried": "carried keys",
    "held_out": "held-out mark",
    "tags": "tags",
    "notes": "notes",
}


def bullets(lines: list[str], total: int | None = None, rest: str = "") -> str:
    shown = lines[:LINES_PER_GROUP]
    more = (len(lines) if total is None else total) - len(shown)
    return "\n".join(f"- {line}" for line in [*shown, *[f"and {more:,} more{rest}"] * bool(more)])


def section(heading: str, lines: list[str]) -> list[str]:
    return [f"### {heading}", bullets(lines)] if lines else []


def document_line(pair: Pair) -> str | None:
    """What changed about a document, apart from its cells."""
    old, new = pair
    if old is None or new is None:
        return f"{code(new.id)} is new" if new else None
    changed = [words for key, words in _DOCUMENT_KEYS.items() if getattr(old, key) != getattr(new, key)]
    return f"{code(new.id)}: {', '.join(changed)} changed" if changed else None


def exclusion_lines(before: dict[str, str], after: dict[str, str]) -> list[str]:
    return [
        *(f"{code(doc)} is excluded: {markdown(why)}" for doc, why in after.items() if doc not in before),
        *(f"{code(doc)} is no longer excluded" for doc in before if doc not in after),
    ]


def schema_lines(before: Schema, after: Schema) -> Iterator[str]:
    yield from (f"Type {code(name)} is gone" for name in before.types if name not in after.types)
    for name, doc_type in after.types.items():
        if name not in before.types:
            yield f"Type {code(name)} is new"
            continue
        earlier = {doc_type.current_names.get(f.name, f.name): f for f in before.types[name].active.values()}
        for field in earlier | doc_type.active:
            old, new, place = earlier.get(field), doc_type.active.get(field), code(f"{name}.{field}")
            if old is None or new is None:
                yield f"{place} is {'new' if new else 'no longer labelled'}"
                continue
            if old.name != new.name:
                yield f"{place} was {code(old.name)}"
            settings = structs.asdict(structs.replace(old, name=new.name, was=new.was))
            if changed := [key for key, value in settings.items() if getattr(new, key) != value]:
                yield f"{place}: {', '.join(changed)} changed"


def guideline_lines(before: Guidelines, after: Guidelines) -> list[str]:
    lines = []
    for change in rule_changes(before, after):
        if rule := change.after or change.before:
            was = f" (it was {markdown(old.id)})" if (old := change.before) and old.id != rule.id else ""
            lines.append(f"{markdown(rule_title(rule))}: {change.kind}{was}")
    return lines or ["The text outside the rules changed"] * (before.hash != after.hash)


def rule_title(rule: Rule) -> str:
    return f"Rule {rule.id}" + (f" ({rule.title})" if rule.title and rule.title != rule.id else "")
