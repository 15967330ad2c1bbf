"""An object's labels taken apart by key, and put together again."""

from collections.abc import Iterable, Mapping

from msgspec.structs import replace

from labeller.core.events import Event
from labeller.core.gold import Cell, cell_of_keys, events_on_key
from labeller.core.parts import OMITTED, KeyPath, key_paths, value_at
from labeller.core.schema import Field, Value


def events_at(events: Iterable[Event], field: Field, key_path: KeyPath) -> list[Event]:
    """As `events_on_key`, and all of them for the whole cell."""
    return events_on_key(events, field, key_path) if key_path else list(events)


def labelled_keys(field: Field, value: Value) -> list[KeyPath]:
    """Just () for a field that is not an object."""
    return [key_path for key_path in key_paths(field) if value_at(value, key_path) is not OMITTED]


def whole_label(field: Field, labels: Mapping[KeyPath, Event]) -> Event:
    """One side's labels of some keys as one of the cell. Its provenance has each key's rule and reason."""
    if () in labels:
        return labels[()]
    whole = cell_of_keys({path: Cell("gold", (label,), (label,)) for path, label in labels.items()}).gold_keys
    assert whole is not None
    is_absent = all(value_at(whole.value, key_path) is None for key_path in key_paths(field))
    sources = {".".join(path): {"rule": each.rule, "reason": each.reason} for path, each in labels.items()}
    return replace(whole, value=None if is_absent else whole.value, provenance={"parts": sources})
