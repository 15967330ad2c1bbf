"""Paths to the parts of a cell, and the targets of decisions.

An object is decided key by key. Any other field is decided whole, and so is a list inside an object.
"""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from msgspec import UNSET
from msgspec.structs import replace

from labeller.core.document import Span
from labeller.core.errors import Unreadable
from labeller.core.field_types import part_of, read_value, type_of
from labeller.core.field_types.containers import as_container
from labeller.core.field_types.known_words import among, hint
from labeller.core.schema import DocumentType, Field
from labeller.core.values import Conventions

KeyPath = tuple[str, ...]
OMITTED: Any = object()
"""An object leaves the key out, which says nothing of it."""


class Target(NamedTuple):
    """What one decision is about: a field, or a key of an object."""

    cell: Field
    key_path: KeyPath
    field: Field
    """The key as if it were a field of the document, named by its whole path."""


def joined(*steps: str) -> str:
    return ".".join(step for step in steps if step)


def within(path: str, prefix: str) -> str | None:
    """The rest of a path below a prefix, or None if it is not below it."""
    if not prefix or path == prefix:
        return path.removeprefix(prefix)
    return path[len(prefix) + 1 :] if path.startswith(f"{prefix}.") else None


def enclosing(path: str) -> Iterator[str]:
    """The path itself, and then that of each item or object around it, short of the whole."""
    while path:
        yield path
        path = path.rpartition(".")[0]


def for_part(span: Span, path: str) -> Span:
    return replace(span, part=path or UNSET)


def spans_within(spans: Iterable[Span], prefix: str) -> tuple[Span, ...]:
    """The evidence of one key or item, with paths from there. That of the whole around it counts too."""
    found = []
    for span in spans:
        if (rest := within(span.part or "", prefix)) is not None:
            found.append(for_part(span, rest))
        elif within(prefix, span.part or "") is not None:
            found.append(for_part(span, ""))
    return tuple(dict.fromkeys(found))


def spans_under(spans: Iterable[Span], prefix: str) -> tuple[Span, ...]:
    """The reverse: a key's or an item's evidence, with paths from the whole."""
    return tuple(for_part(span, joined(prefix, span.part or "")) for span in spans)


def key_field(field: Field, key_path: KeyPath) -> Field | None:
    for key in key_path:
        if not type_of(field).has_keys or key not in field.keys:
            return None
        field = field.keys[key]
    return field


def value_at(value: Any, key_path: KeyPath) -> Any:
    """Every key of an object that is not stated is not stated."""
    for key in key_path:
        if value is None:
            return None
        if not isinstance(value, dict) or key not in value:
            return OMITTED
        value = value[key]
    return value


def put_at(value: dict[str, Any], key_path: KeyPath, part: Any) -> None:
    for key in key_path[:-1]:
        value = value.setdefault(key, {})
    value[key_path[-1]] = part


def key_paths(field: Field) -> Iterator[KeyPath]:
    """To each key that is not an object itself, in the schema's order. Just () for any other field."""
    if not type_of(field).has_keys:
        yield ()
        return
    for name, key in field.keys.items():
        yield from ((name, *rest) for rest in key_paths(key))


def target_at(cell: Field, key_path: KeyPath) -> Target:
    """A key that the schema lacks, which an import can flag, is taken for text."""
    if not key_path:
        return Target(cell, (), cell)
    field, rules = cell, cell.rules
    for key in key_path:
        field = part_of(field, field.keys.get(key, Field(name=key)))
        rules = (*field.rules, *rules)
    path = ".".join(key_path)
    was = tuple(f"{old}.{path}" for old in cell.was)
    named = replace(field, name=f"{cell.name}.{path}", was=was, rules=tuple(dict.fromkeys(rules)))
    return Target(cell, key_path, named)


def targets_of(doc_type: DocumentType) -> dict[str, Target]:
    """By path, such as `rent` and `parties.borrower`."""
    # Kept with the type, as its own cached properties are. They cannot ask a field's type.
    if "_targets" not in doc_type.__dict__:
        found = (target_at(field, path) for field in doc_type.active.values() for path in key_paths(field))
        doc_type.__dict__["_targets"] = {target.field.name: target for target in found}
    targets: dict[str, Target] = doc_type.__dict__["_targets"]
    return targets


def target_named(doc_type: DocumentType, path: str) -> Target | None:
    """Also a whole object, an object inside one, and a key that the schema lacks."""
    for old, name in sorted(doc_type.current_names.items(), key=lambda item: -len(item[0])):
        rest = within(path, old)
        if (
            rest is not None
            and (field := doc_type.active.get(name))
            and (not rest or type_of(field).has_keys)
        ):
            known = targets_of(doc_type).get(joined(name, rest))
            return known or target_at(field, tuple(rest.split(".")) if rest else ())
    return None


class UnreadableKey(NamedTuple):
    key_path: KeyPath
    raw: Any
    problem: str


def readable_keys(
    field: Field, raw: Any, conventions: Conventions, at: KeyPath = ()
) -> tuple[Any, list[UnreadableKey]]:
    """The value without the keys that cannot be read, and those keys. It is OMITTED if none can be."""
    try:
        return read_value(field, raw, conventions), []
    except Unreadable as error:
        whole = [UnreadableKey(at, raw, str(error))]
    try:
        given = as_container(raw) if type_of(field).has_keys else None
    except Unreadable:
        given = None
    if not isinstance(given, dict):
        return OMITTED, whole
    names = [among(str(written), field.keys) or str(written) for written in given]
    if len(set(names)) < len(names):
        return OMITTED, whole
    value, problems = {}, []
    for name, part in zip(names, given.values(), strict=True):
        if name not in field.keys:
            problems.append(
                UnreadableKey((*at, name), part, f"there is no key {name!r}; {hint(name, field.keys)}")
            )
            continue
        read, more = readable_keys(field.keys[name], part, conventions, (*at, name))
        problems += more
        if read is not OMITTED:
            value[name] = read
    return value or OMITTED, problems
