"""A schema as readable TOML, and a catalogue of red flags added to one."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from msgspec import NODEFAULT, Struct, structs

from labeller.core.errors import LabellerError
from labeller.core.field_types import type_of
from labeller.core.schema import Field, Schema
from labeller.core.schema_text import parse_schema

_BARE_KEY = re.compile(r"[A-Za-z0-9_-]+")
_WIDTH = 100
_COMMENT = """\
# The document types of this workspace, and the fields that are labelled in each.
# Edit it freely. docs/schema.md describes every type and key."""


def schema_toml(schema: Schema) -> str:
    top = [_COMMENT, f"format = {schema.format}", *_settings(schema, "format", "types")]
    tables = ["\n".join(top)]
    for name, doc_type in schema.types.items():
        place = f"types.{_key(name)}"
        tables.append("\n".join([f"[{place}]", *_settings(doc_type, "name", "fields", "checks")]))
        for key, field in doc_type.fields.items():
            tables += _field_tables(field, f"{place}.fields.{_key(key)}")
        tables += ["\n".join([f"[[{place}.checks]]", *_settings(check)]) for check in doc_type.checks]
    return "\n\n".join(tables) + "\n"


def _field_tables(field: Field, place: str) -> Iterator[str]:
    lines = [f"[{place}]", f'type = "{field.type}"', *_settings(field, "name", "type", "keys", "of", "items")]
    of = field.of
    if of and of == Field(name=of.name, type=of.type):
        lines.append(f'of = "{of.type}"')
        of = None
    yield "\n".join(lines)
    if of:
        yield from _field_tables(of, f"{place}.of")
    if field.items:
        yield "\n".join([f"[{place}.items]", *(_line(*item) for item in field.items.items())])
    for name, key in field.keys.items():
        yield from _field_tables(key, f"{place}.keys.{_key(name)}")


def _declared(table: Struct) -> dict[str, Any]:
    """What differs from the defaults."""
    defaults = {
        info.name: info.default if info.default_factory is NODEFAULT else info.default_factory()
        for info in structs.fields(table)
    }
    return {key: value for key, value in structs.asdict(table).items() if value != defaults[key]}


def _settings(table: Struct, *elsewhere: str) -> list[str]:
    return [_line(key, value) for key, value in _declared(table).items() if key not in elsewhere]


def _line(key: str, value: Any) -> str:
    line = f"{_key(key)} = {_value(value)}"
    if len(line) > _WIDTH and isinstance(value, tuple):
        return "\n".join([f"{_key(key)} = [", *(f"    {_value(item)}," for item in value), "]"])
    return line


def _key(key: str) -> str:
    return key if _BARE_KEY.fullmatch(key) else _value(key)


def _value(value: Any) -> str:
    if isinstance(value, Struct):
        value = _declared(value)
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{_key(key)} = {_value(part)}" for key, part in value.items()) + " }"
    if isinstance(value, tuple):
        return "[" + ", ".join(map(_value, value)) + "]"
    if isinstance(value, str | bool):
        # JSON's escapes are TOML's too, but TOML also forbids a bare DEL.
        return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
    return str(value)


def with_checklist(
    schema_text: str,
    catalogue: Path,
    field: str = "red_flags",
    types: Sequence[str] = (),
    sheet: str | None = None,
    warn: Callable[[str], None] = lambda warning: None,
) -> str:
    """The text of schema.toml, comments kept, with the catalogue as a checklist field of the given types."""
    import tomlkit
    from tomlkit.items import InlineTable

    from labeller.formats.catalogue import by_gravity, read_catalogue

    schema = parse_schema(schema_text)
    checklist = read_catalogue(catalogue, sheet, warn)
    document: Any = tomlkit.parse(schema_text)
    for name in types or schema.types:
        existing = schema.type(name).fields.get(field)
        if existing and not type_of(existing).scored_by_item:
            raise LabellerError(
                f"schema.toml: {field!r} of {name} is a {existing.type} field; use another name"
            )
        fields = document["types"][name]["fields"]
        inline = isinstance(fields, InlineTable) or isinstance(fields.get(field), InlineTable)
        new_table = tomlkit.inline_table if inline else tomlkit.table
        table = fields[field] if existing else new_table()
        items, severities = checklist.items, checklist.severities
        if existing and not checklist.ruleset:  # Only a whole catalogue may drop or regrade an item.
            items = items | existing.items
            severities = by_gravity([*existing.severities, *existing.items.values(), *severities])
        table.update(type="checklist", severities=list(severities))
        if checklist.ruleset:
            table["ruleset"] = checklist.ruleset
        if not existing:
            table["items"] = new_table()
        for item in [item for item in table["items"] if item not in items]:
            del table["items"][item]
        for item, severity in items.items():
            if table["items"].get(item) != severity:
                table["items"][item] = severity
        if not existing:
            if not inline:
                table["items"].add(tomlkit.nl())
            fields[field] = table
    text = tomlkit.dumps(document).rstrip() + "\n"
    parse_schema(text)
    return text
