"""What one gold label has to teach. It rests on that label and its text alone, so it can be stored."""

from msgspec import Struct

VERSION = 1
"""Raised whenever features change, so that stored examples are made again."""


class Occurrence(Struct, frozen=True, array_like=True, gc=False):
    """One place at which the gold stands."""

    sentence: dict[str, float]
    """Its sentence's features, each with the share of the document's other sentences that have it."""
    surroundings: list[str]
    """Empty where the place is a sentence or more, or is evidence that does not spell the value."""
    lead: str


class Item(Struct, frozen=True, array_like=True, gc=False):
    """One stated value. Without evidence, any one of its occurrences may be the place that was meant."""

    value: str
    occurrences: list[Occurrence]


class Example(Struct, frozen=True, array_like=True, gc=False):
    items: list[Item]
    passed_over: list[list[str]]
    """The surroundings of the candidates that were not the gold."""


Examples = dict[str, Example]
"""By column: "" for the value or the items of a list, and a path such as "amount" for a part of its rows."""
