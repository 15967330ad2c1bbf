"""From the path of a part as a file gives it to its path in the value that is read."""

from contextlib import suppress
from typing import Any

from msgspec.structs import replace

from labeller.core.entries import Entry
from labeller.core.errors import Unreadable
from labeller.core.field_types import read_value, type_of
from labeller.core.field_types.known_words import among
from labeller.core.parts import joined
from labeller.core.schema import Field
from labeller.core.values import Conventions


def with_read_paths(field: Field, entry: Entry, conventions: Conventions) -> Entry:
    """Reading spells keys as the schema does, and leaves out the items that are not stated."""
    if not entry.confidences and not any(quote.part for quote in entry.quotes):
        return entry
    paths = {"": ""}
    _add_paths(paths, field, entry.value, conventions, "", "")
    return replace(
        entry,
        quotes=tuple(replace(quote, part=paths.get(quote.part, "")) for quote in entry.quotes),
        confidences={paths[path]: each for path, each in entry.confidences.items() if path in paths},
    )


def _add_paths(
    paths: dict[str, str], field: Field, raw: Any, conventions: Conventions, given: str, read: str
) -> None:
    field_type = type_of(field)
    members: list[tuple[str, str, Field, Any]] = []
    if field_type.has_items:
        item = field_type.item(field)
        for index, inner in enumerate(raw if isinstance(raw, list) else [raw]):
            if _is_kept(field, inner, conventions):
                members.append((str(index), str(len(members)), item, inner))
    elif field_type.has_keys and isinstance(raw, dict):
        for written, inner in raw.items():
            name = among(str(written), field.keys) or str(written)
            members.append((str(written), name, field.keys.get(name, Field()), inner))
    for written, name, member, inner in members:
        paths[joined(given, written)] = joined(read, name)
        _add_paths(paths, member, inner, conventions, joined(given, written), joined(read, name))


def _is_kept(field: Field, item: Any, conventions: Conventions) -> bool:
    if not isinstance(item, dict):
        with suppress(Unreadable):
            return bool(read_value(field, [item], conventions))
    return True
