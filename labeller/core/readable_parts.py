"""Reading what can be read of a list or an object that cannot be read whole."""

from contextlib import suppress
from typing import Any

from labeller.core.errors import Unreadable
from labeller.core.field_types import read_value, type_of
from labeller.core.field_types.containers import as_container, as_items
from labeller.core.field_types.known_words import among
from labeller.core.field_types.lists import refuse_too_many
from labeller.core.schema import Field, Value
from labeller.core.values import Conventions


def readable_parts(field: Field, raw: Any, conventions: Conventions) -> Value:
    """For scoring by part, and never to be saved as a label.

    What cannot be read keeps its place as a kind of value that its field does not hold, so it is stated and
    matches nothing. A key that the schema lacks is left out, since no gold labels it.
    """
    with suppress(Unreadable):
        return read_value(field, raw, conventions)
    field_type = type_of(field)
    with suppress(Unreadable):
        if field_type.has_items:
            refuse_too_many(items := as_items(raw))
            read = (readable_parts(field_type.item(field), item, conventions) for item in items)
            return [item for item in read if item is not None]
        if field_type.has_keys and isinstance(given := as_container(raw), dict):
            keys: dict[str, Value] = {}
            for written, part in given.items():
                if name := among(str(written), field.keys):
                    key = field.keys[name]
                    keys[name] = (
                        _stand_in(key, part) if name in keys else readable_parts(key, part, conventions)
                    )
            return keys or _stand_in(field, raw)
    return _stand_in(field, raw)


def _stand_in(field: Field, raw: Any) -> Value:
    return [str(raw)] if type_of(field).is_scalar else str(raw)
