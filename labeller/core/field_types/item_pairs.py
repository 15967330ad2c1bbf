"""Which item of one list stands for which of another, at a cost that grows with the items that differ."""

from collections import deque
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence

from labeller.core.assignment import heaviest_pairs
from labeller.core.field_types.base import type_of, value_key
from labeller.core.schema import Field, Value

Weight = Callable[[int, int], float]
"""Of the left and right items at these indexes. Items that weigh 0 are never paired."""

MOST_COMPARISONS = 10_000
"""Beyond this many pairs, an item is first compared only with those that share a rare value with it."""
_RARE = 10


def pair_items(item: Field, left: Sequence[Value], right: Sequence[Value], weight: Weight) -> dict[int, int]:
    """From left indexes to right ones: equal items, and then the rest by optimal assignment."""
    pairs = pair_equal(
        ((index, value_key(item, value)) for index, value in enumerate(left)),
        ((index, value_key(item, value)) for index, value in enumerate(right)),
    )
    lefts, rights = unpaired(pairs, len(left), len(right))
    if len(lefts) * len(rights) > MOST_COMPARISONS:
        holders: dict[Hashable, list[int]] = {}
        for index in rights:
            for part in _stated_parts(item, right[index]):
                holders.setdefault(part, []).append(index)
        rare = {part: indexes for part, indexes in holders.items() if len(indexes) <= _RARE}
        sharing = {
            index: sorted(
                {other for part in _stated_parts(item, left[index]) for other in rare.get(part, ())}
            )
            for index in lefts
        }
        pairs |= pair_heaviest(sharing, weight)
        lefts, rights = unpaired(pairs, len(left), len(right))
    return pairs | pair_heaviest(_near_in_order(lefts, rights), weight)


def pair_equal(left: Iterable[tuple[int, Hashable]], right: Iterable[tuple[int, Hashable]]) -> dict[int, int]:
    waiting: dict[Hashable, deque[int]] = {}
    for index, key in right:
        waiting.setdefault(key, deque()).append(index)
    return {index: waiting[key].popleft() for index, key in left if waiting.get(key)}


def pair_heaviest(possible: Mapping[int, Sequence[int]], weight: Weight) -> dict[int, int]:
    def fits(index: int, others: Sequence[int]) -> dict[int, float]:
        weighed = ((other, weight(index, other)) for other in others)
        # Between pairs that weigh the same, the nearer in order wins.
        return {other: found + 1e-9 / (1 + abs(index - other)) for other, found in weighed if found > 0}

    return heaviest_pairs({index: fits(index, others) for index, others in possible.items()})


def unpaired(pairs: dict[int, int], left_count: int, right_count: int) -> tuple[list[int], list[int]]:
    taken = set(pairs.values())
    return (
        [index for index in range(left_count) if index not in pairs],
        [index for index in range(right_count) if index not in taken],
    )


def _stated_parts(item: Field, value: Value) -> set[Hashable]:
    parts = type_of(item).parts(item, value)
    return {(part.path, value_key(part.field, part.value)) for part in parts if part.value is not None}


def _near_in_order(lefts: list[int], rights: list[int]) -> dict[int, list[int]]:
    """Every pair, unless so many items share nothing that each can meet only those at about its place."""
    reach = 25 * MOST_COMPARISONS // max(1, len(lefts))
    if len(rights) <= reach:
        return dict.fromkeys(lefts, rights)
    starts = (place * (len(rights) - reach) // max(1, len(lefts) - 1) for place in range(len(lefts)))
    return {index: rights[start : start + reach] for index, start in zip(lefts, starts, strict=True)}
