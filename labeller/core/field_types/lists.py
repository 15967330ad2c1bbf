"""A list of values of one type."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from contextlib import suppress
from typing import Any

from msgspec.structs import replace

from labeller.core.document import Span
from labeller.core.errors import Unreadable
from labeller.core.field_types.base import (
    ANY_TEXT,
    NO_UNITS,
    Editor,
    ScoredCandidate,
    Units,
    from_plain,
    mismatch,
    read_value,
    show_value,
    to_plain,
    type_of,
    value_key,
)
from labeller.core.field_types.containers import ContainerType, as_items, part_of, read_member
from labeller.core.field_types.item_pairs import pair_heaviest, pair_items
from labeller.core.plain_text import counted
from labeller.core.scanning.scans import Scans
from labeller.core.schema import Field, Value
from labeller.core.values.conventions import Conventions

MOST_ITEMS = 10_000


class ListType(ContainerType):
    name = "list"
    editor: Editor = "grid"
    holds = (list,)
    has_items = True

    def item(self, field: Field) -> Field:
        """Items with no match rule of their own take the list's."""
        item = field.of or ANY_TEXT
        if item.match == ANY_TEXT.match and (field.match.tolerance or field.match.similarity):
            return replace(item, match=field.match)
        return item

    def read(self, field: Field, raw: Any, conventions: Conventions) -> Value:
        of, items = field.of or ANY_TEXT, as_items(raw)
        refuse_too_many(items)
        values = (read_member(f"item {n}", of, item, conventions) for n, item in enumerate(items, 1))
        return [value for value in values if value is not None]

    def from_plain(self, field: Field, plain: Any) -> Any:
        return [from_plain(self.item(field), item) for item in plain] if isinstance(plain, list) else plain

    def to_plain(self, field: Field, value: Value) -> Any:
        return [to_plain(self.item(field), item) for item in value]

    def conventions_shown(self, field: Field, raws: Iterable[Any]) -> Iterator[Conventions]:
        def items() -> Iterator[Any]:
            for raw in raws:
                with suppress(Unreadable):
                    yield from as_items(raw)

        of = field.of or ANY_TEXT
        return type_of(of).conventions_shown(of, items())

    def show(self, field: Field, value: Value) -> str:
        return "; ".join(show_value(field.of or ANY_TEXT, item) for item in value) or "empty list"

    def members(self, field: Field, value: Value) -> Iterator[tuple[str, Field, Value]]:
        return ((str(index), field.of or ANY_TEXT, item) for index, item in enumerate(value))

    def key(self, field: Field, value: Value) -> Hashable:
        items = [value_key(field.of or ANY_TEXT, item) for item in value]
        return ("list", tuple(items) if field.match.ordered else frozenset(Counter(items).items()))

    def mismatch(self, field: Field, gold: Value, given: Value, units: Units, mutual: bool) -> str | None:
        item = self.item(field)
        if len(gold) != len(given):
            return f"it has {counted(len(given), 'item')}, and the gold has {len(gold)}"
        if field.match.ordered:
            reasons = (mismatch(item, a, b, NO_UNITS, mutual) for a, b in zip(gold, given, strict=True))
            return next((f"item {number}: {why}" for number, why in enumerate(reasons, 1) if why), None)

        def fits(one: int, other: int) -> bool:
            return not mismatch(item, gold[one], given[other], NO_UNITS, mutual)

        every = range(len(gold))
        pairs = pair_items(item, gold, given, fits)
        # Fuzzy matches are not transitive: an item may pair only if two equal ones are parted.
        lone = [one for one in every if one not in pairs]
        if lone and all(any(fits(one, other) for other in every) for one in lone):
            pairs = pair_heaviest(dict.fromkeys(every, every), fits)
        left = len(gold) - len(pairs)
        return f"no match for {left} of the gold's {counted(len(gold), 'item')}" if left else None

    def match_words(self, field: Field) -> str:
        return "the same items in order" if field.match.ordered else "the same items in any order"

    def can_locate(self, field: Field) -> bool:
        of = field.of or ANY_TEXT
        return type_of(of).can_locate(of)

    def candidates(self, scans: Scans, field: Field, clause_starts: list[int]) -> Iterator[ScoredCandidate]:
        item = part_of(field, field.of)
        return type_of(item).candidates(scans, item, clause_starts)

    def candidate_key(self, field: Field, value: Value) -> Hashable:
        of = field.of or ANY_TEXT
        return type_of(of).candidate_key(of, value)

    def value_in(self, scans: Scans, field: Field, span: Span) -> Value:
        """One item, whatever punctuation the selection holds."""
        item = part_of(field, field.of)
        return read_value(field, [type_of(item).value_in(scans, item, span)], scans.mentions.conventions)

    def advice(self, field: Field) -> str:
        return "Give every item that the document states."

    def json_words(self, field: Field) -> str:
        of = field.of or ANY_TEXT
        return f"list of {type_of(of).json_words(of)}"


def refuse_too_many(items: list[Any]) -> None:
    if len(items) > MOST_ITEMS:
        raise Unreadable(f"the list has {len(items):,} items, and the limit is {MOST_ITEMS:,}")
