"""The groups of documents that are scored apart."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

from labeller.core.release import GoldDocument

HELD_OUT = "held out"
NOT_HELD_OUT = "not held out"
MOST_VALUES = 50
_LONGEST_VALUE = 60


def carried_slices(document: GoldDocument) -> Iterator[tuple[str, str, bool]]:
    """Each key with its value, and whether the gold declared it as a slice."""
    yield "type", document.type, False
    for key, value in document.carried.items():
        declared = key == "slices" and isinstance(value, dict)
        for name, each in value.items() if declared else [(key, value)]:
            if name != "notes" and (words := _words(each)):
                yield name, words, declared and isinstance(each, str | bool)


def _words(value: Any) -> str | None:
    if isinstance(value, bool | int):
        return str(value).lower()
    return value.strip() if isinstance(value, str) and len(value) <= _LONGEST_VALUE else None


class Slices:
    """A carried key with very many values, or with one for each document, names documents and not groups."""

    def __init__(self) -> None:
        self.values: dict[str, Counter[str]] = defaultdict(Counter)
        self.declared: set[str] = set()
        self.tags: set[str] = set()
        self.held_out = False
        self.documents = 0

    def of(self, document: GoldDocument) -> set[str]:
        self.documents += 1
        self.held_out |= document.held_out
        names = {f"tag={tag}" for tag in document.tags}
        self.tags |= names
        names.add(HELD_OUT if document.held_out else NOT_HELD_OUT)
        for key, value, declared in carried_slices(document):
            if len(values := self.values[key]) <= MOST_VALUES:
                values[value] += 1
                names.add(f"{key}={value}")
                if declared:
                    self.declared.add(key)
        return names

    def kept(self) -> list[str]:
        names = [HELD_OUT, NOT_HELD_OUT] if self.held_out else []
        names += sorted(self.tags)
        for key, values in self.values.items():
            groups = values.total() >= 2 * len(values) and max(values.values()) < self.documents
            if len(values) <= MOST_VALUES and (groups or key in self.declared):
                names += [f"{key}={value}" for value in sorted(values)]
        return names
