"""Adding up what was counted apart."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any


def add_pairs(counter: Counter[Any], pairs: Iterable[Sequence[Any]]) -> None:
    """`pairs` are another counter's items, where JSON may have turned a tuple into a list."""
    for key, count in pairs:
        counter[tuple(key) if isinstance(key, list) else key] += count


def merge_into(own: dict[Any, Any], other: dict[Any, Any]) -> None:
    """Dicts merge key by key, sets unite, and all else is added. `other` is not to be used afterwards."""
    for key, more in other.items():
        if key not in own:
            own[key] = more
        elif isinstance(more, dict):
            merge_into(own[key], more)
        elif isinstance(more, set):
            own[key] |= more
        else:
            own[key] += more
