"""What differs between two versions of the gold."""

from collections.abc import Iterable, Iterator
from typing import Literal

from msgspec import Struct, structs

from labeller.core.alternatives import Alternative, not_among, of_key
from labeller.core.differences import Difference, differing_parts
from labeller.core.field_types import type_of, value_key
from labeller.core.parts import OMITTED, KeyPath, key_paths, spans_within, target_at, target_named, value_at
from labeller.core.release import GoldDocument, GoldLabel
from labeller.core.schema import Field, Schema

ChangeKind = Literal["corrected", "added", "withheld", "removed", "converted", "alternatives", "confirmed"]
Pair = tuple[GoldDocument | None, GoldDocument | None]


class CellVersion(Struct, frozen=True, gc=False):
    state: str
    """gold, unlabelled, flagged, disputed or stale."""
    field: Field | None = None
    label: GoldLabel | None = None


class Change(Struct, frozen=True, gc=False):
    doc: str
    field: str
    """Or the path of a key, where an object's keys were decided or withheld one by one."""
    kind: ChangeKind
    """`converted`: the same label under a changed field. `confirmed`: a new label with the same value."""
    before: CellVersion
    after: CellVersion
    cause: str | None = None
    """Why a label is removed, where the two versions show it."""
    key_path: KeyPath = ()

    @property
    def cell(self) -> str:
        return self.field.rsplit(".", len(self.key_path))[0]

    def new_alternatives(self) -> tuple[Alternative, ...]:
        return not_among(*(side.label.also if side.label else () for side in (self.after, self.before)))

    def withdrawn_alternatives(self) -> tuple[Alternative, ...]:
        return not_among(*(side.label.also if side.label else () for side in (self.before, self.after)))

    def differences(self) -> list[Difference]:
        """Empty unless both versions have a value with parts, which one declaration reads."""
        field, old, new = self.after.field, self.before.label, self.after.label
        if not (field and old and new and self.before.field) or self.before.field.type != field.type:
            return []
        if old.value is None or new.value is None or type_of(field).is_scalar:
            return []
        return differing_parts(field, old.value, new.value, "exact", old.evidence, new.evidence)


_Sides = dict[tuple[str, KeyPath], CellVersion]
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
    doc_type = new_schema.types.get(either.type)
    names = doc_type.current_names if doc_type else {}
    before = {(names.get(name, name), key): side for (name, key), side in _sides(old, old_schema).items()}
    after = _sides(new, new_schema)
    by_key = _decided_by_key(after) | _decided_by_key(before)
    before, after = _split(before, by_key), _split(after, by_key)
    changes = []
    for name, key_path in before | after:
        was, now = before.get((name, key_path), _UNLABELLED), after.get((name, key_path), _UNLABELLED)
        if kind := _kind(was, now, is_key=bool(key_path)):
            cause = _cause(new, new_schema, name) if kind == "removed" else None
            changes.append(Change(either.id, ".".join((name, *key_path)), kind, was, now, cause, key_path))
    return changes


def _cause(document: GoldDocument | None, schema: Schema, name: str) -> str | None:
    if document is None:
        return "The document is no longer in the gold"
    return None if target_named(schema.types[document.type], name) else "The field is no longer labelled"


def _sides(document: GoldDocument | None, schema: Schema) -> _Sides:
    if document is None:
        return {}
    doc_type = schema.types[document.type]
    sides: _Sides = {
        (name, ()): CellVersion("gold", doc_type.fields[name], label)
        for name, label in document.labels.items()
    }
    for path, state in document.withheld.items():
        if target := target_named(doc_type, path):
            sides[target.cell.name, target.key_path] = CellVersion(state, target.field)
        else:
            sides[path, ()] = CellVersion(state, doc_type.fields[path])
    return sides


def _decided_by_key(sides: _Sides) -> set[str]:
    return {name for (name, key_path), side in sides.items() if key_path or (side.label and side.label.parts)}


def _split(sides: _Sides, names: set[str]) -> _Sides:
    """Each key of these objects as a cell of its own, with the provenance of that key."""
    if not names:
        return sides
    split: _Sides = {}
    for (name, at), side in sides.items():
        if at or name not in names or side.field is None or not type_of(side.field).has_keys:
            split[name, at] = side
            continue
        for key_path in key_paths(side.field):
            field = target_at(side.field, key_path).field
            if side.label is None:
                split[name, key_path] = CellVersion(side.state, field)
            elif value_at(side.label.value, key_path) is not OMITTED:
                split[name, key_path] = CellVersion("gold", field, key_label(side.label, key_path))
    return split


def key_label(label: GoldLabel, key_path: KeyPath) -> GoldLabel:
    """Its `events` stay those of the whole object."""
    path = ".".join(key_path)
    source = structs.asdict(label.parts[path]) if path in label.parts else {}
    value, evidence = value_at(label.value, key_path), spans_within(label.evidence, path)
    return structs.replace(
        label, **source, value=value, evidence=evidence, parts={}, also=of_key(label.also, path)
    )


def _kind(was: CellVersion, now: CellVersion, *, is_key: bool) -> ChangeKind | None:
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
    # A release does not say which of an object's events decided which key.
    is_same_decision = (
        (old.annotator, old.time) == (new.annotator, new.time)
        and (equal or was.field.shape != now.field.shape)
        if is_key
        else old.events == new.events
    )
    if is_same_decision:
        return None if equal else "converted"
    if equal and (not_among(new.also, old.also) or not_among(old.also, new.also)):
        return "alternatives"
    return "confirmed" if equal else "corrected"
