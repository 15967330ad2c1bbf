"""A catalogue of red-flag rules, in JSON or a table, as a checklist field."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

from labeller.core.errors import LabellerError
from labeller.core.exact_json import digest, dumps
from labeller.core.schema import Field
from labeller.formats import keys
from labeller.formats.contractix import FLAGS_FIELD, is_flags
from labeller.formats.files import json_values, name_of, read_text
from labeller.formats.registry import is_table, read_entries
from labeller.formats.tables import check_sheet, read_table

GRAVEST_FIRST = (
    "blocker", "critical", "severe", "red", "rot", "high", "hoch", "major", "error", "orange", "amber",
    "gelb", "medium", "mittel", "moderate", "warning", "warn", "yellow", "minor", "low", "niedrig", "green",
    "info",
)  # fmt: skip
_IDS = keys.spellings("id rule_id rule code key item flag name")
_FLAGS = "flags.jsonl"
_VERSIONS = ("ruleset", "ruleset_version", "version")


def by_gravity(severities: Iterable[str]) -> tuple[str, ...]:
    """Words that have no usual rank follow, in the order given."""
    ranks = {word: rank for rank, word in enumerate(GRAVEST_FIRST)}
    return tuple(sorted(dict.fromkeys(severities), key=lambda word: ranks.get(word.lower(), len(ranks))))


def read_catalogue(
    path: Path, sheet: str | None = None, warn: Callable[[str], None] = lambda warning: None
) -> Field:
    """A file of flags serves too. It shows only some of the rules, so its field has no `ruleset`."""
    version = None
    if path.is_dir():
        path = next((file for file in (path / _FLAGS, path / "gold" / _FLAGS) if file.is_file()), path)
    check_sheet(path, sheet)
    if is_table(path):
        table = read_table(path, _IDS, sheet=sheet)
        for warning in table.warnings:
            warn(warning)
        rules: Iterable[tuple[str, Any]] = table.rows
    else:
        values = [value for value, _ in json_values(read_text(path), name_of(path))]
        top = values[0] if len(values) == 1 else values
        first = top[0] if isinstance(top, list) and top else top
        if isinstance(first, dict) and is_flags(first):
            return _from_flags(path)
        version = keys.as_name(keys.get(top, *_VERSIONS)) if isinstance(top, dict) else None
        rules = _json_rules(top, name_of(path))
    items: dict[str, str] = {}
    spelt: dict[str, str] = {}
    for place, rule in rules:
        rule = rule if isinstance(rule, dict) else {}
        name = keys.as_name(keys.get(rule, *_IDS))
        severity = keys.as_name(keys.get(rule, "severity", "level", "risk", "priority"))
        if name is None or severity is None:
            raise LabellerError(f'{place}: not a rule; give each an "id" and a "severity"')
        severity = spelt.setdefault(severity.lower(), severity)
        if items.setdefault(name, severity) != severity:
            raise LabellerError(f"{place}: {name!r} is listed before with another severity; keep one")
    if not items:
        raise LabellerError(f'{name_of(path)}: holds no rules; list them, each with an "id" and a "severity"')
    ruleset = version or digest(dumps(items, sort_keys=True))[7:15]
    return Field(type="checklist", items=items, severities=by_gravity(items.values()), ruleset=ruleset)


def checklist_of(marks: list[tuple[str, Any]]) -> Field:
    """From items and how documents marked them."""
    given = {item: mark for item, mark in marks if isinstance(mark, str)}
    severities = by_gravity(mark for _, mark in marks if isinstance(mark, str)) or ("red",)
    # An item that is only ever "not expected" shows no severity, so it gets the mildest.
    items = {item: given.get(item, severities[-1]) for item, _ in marks}
    return Field(type="checklist", items=items, severities=severities)


def _from_flags(path: Path) -> Field:
    cells = (document.entries.get(FLAGS_FIELD) for document in read_entries(path, "gold").documents)
    marks = [mark for cell in cells if cell and isinstance(cell.value, dict) for mark in cell.value.items()]
    if not marks:
        raise LabellerError(f"{name_of(path)}: names no rules; give the catalogue of rules instead")
    return checklist_of(marks)


def _json_rules(top: Any, name: str) -> Iterator[tuple[str, Any]]:
    if isinstance(top, dict):
        top = (
            [top]
            if keys.get(top, "severity")
            else keys.get(top, "rules", "items", "flags", "red_flags") or top
        )
    if isinstance(top, dict):
        top = [
            {"id": key, **(rule if isinstance(rule, dict) else {"severity": rule})}
            for key, rule in top.items()
            if key not in _VERSIONS
        ]
    for number, rule in enumerate(top if isinstance(top, list) else (), 1):
        yield f"{name}, rule {number}", rule
