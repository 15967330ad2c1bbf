"""What differs between two versions of the gold."""

from collections.abc import Iterable, Iterator
from typing import Literal

from msgspec import Struct

from labeller.core.field_types import value_key
from labeller.core.parts import target_named
from labeller.core.release import GoldDocument, GoldLabel
from labeller.core.schema import Field, Schema

ChangeKind = Literal["corrected", "added", "withheld", "removed", "converted", "confirmed"]
Pair = tuple[GoldDocument | None, GoldDocument | None]


class CellVersion(Struct, frozen=True, gc=False):
    state: str
    """gold, unlabelled, flagged, disputed or stale."""
    field: Field | None = None
    label: GoldLabel | None = None


class Change(Struct, frozen=True, gc=False):
    doc: str
    field: str
    kind: ChangeKind
    """`converted`: the same label under a changed field. `confirmed`: a new label with the same value."""
    before: CellVersion
    after: CellVersion
    cause: str | None = None
    """Why a label is removed, where the two versions show it."""


_UNLABELLED = CellVersion("unlabelled")


def paired(before: Iterable[GoldDocument], after: Iterable[GoldDocument]) -> Iterator[Pair]:
    """Both come in the order of their ids."""
    earlier = iter(before)
    old = next(earlier, None)
    for new in after:
        while old and old.id < new.id:
            yield old, None
            old = next(earlier, None)
        if old and old.id == new.id:
            yield old, new
            old = next(earlier, None)
        else:
            yield None, new
    while old:
        yield old, None
        old = next(earlier, None)


def document_changes(pair: Pair, old_schema: Schema, new_schema: Schema) -> list[Change]:
    old, new = pair
    either = new or old
    if either is None or (old == new and old_schema is new_schema):
        return []
    names = new_schema.types[either.type].current_names if either.type in new_schema.types else {}
    before = {names.get(name, name): side for name, side in _sides(old, old_schema).items()}
    after = _sides(new, new_schema)
    changes = []
    for name in before | after:
        was, now = before.get(name, _UNLABELLED), after.get(name, _UNLABELLED)
        if kind := _kind(was, now):
            cause = _cause(new, new_schema, name) if kind == "removed" else None
            changes.append(Change(either.id, name, kind, was, now, cause))
    return changes


def _cause(document: GoldDocument | None, schema: Schema, name: str) -> str | None:
    if document is None:
        return "The document is no longer in the gold"
    return None if target_named(schema.types[document.type], name) else "The field is no longer labelled"


def _sides(document: GoldDocument | None, schema: Schema) -> dict[str, CellVersion]:
    if document is None:
        return {}
    fields = schema.types[document.type].fields
    sides = {name: CellVersion("gold", fields[name], label) for name, label in document.labels.items()}
    for path, state in document.withheld.items():
        target = target_named(schema.types[document.type], path)
        sides[path] = CellVersion(state, target.field if target else fields[path])
    return sides


def _kind(was: CellVersion, now: CellVersion) -> ChangeKind | None:
    if now.label is None or now.field is None:
        if was.state == now.state:
            return None
        return "removed" if now.state == "unlabelled" else "withheld"
    if was.label is None or was.field is None:
        return "added"
    old, new = was.label, now.label
    if was.field.shape == now.field.shape:
        equal = value_key(now.field, old.value) == value_key(now.field, new.value)
    else:
        equal = old.value == new.value
    if old.events == new.events:
        return None if equal else "converted"
    return "confirmed" if equal else "corrected"
