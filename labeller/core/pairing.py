"""Two values of one field, part against part: keys by name, rows by optimal assignment, passages by overlap.

Scores, agreement, the audit and every list of differences count from these pairs, so they cannot disagree.
"""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from labeller.core.document import Span
from labeller.core.field_types import same, type_of
from labeller.core.field_types.base import NO_UNITS, Units, mismatch, units_of
from labeller.core.field_types.item_pairs import pair_equal, pair_items, unpaired
from labeller.core.field_types.passages import needed_overlap, shared_text, shared_words
from labeller.core.parts import OMITTED, joined
from labeller.core.schema import Field, Value

Comparison = Literal["exact", "score", "agreement"]
"""Equal as typed values; or the match rules, with the gold on the left; or the match rules, both ways."""
ItemPair = tuple[int | None, int | None]

# Passages with fewer words in common are two passages, and not one whose ends were moved.
_LEAST_SHARED_WORDS = 0.3


class PartPair(NamedTuple):
    field: Field
    """The scalar's own declaration."""
    column: str
    """Its path without the items' numbers, such as "amount". Empty for a scalar, or a list of scalars."""
    left_path: str | None
    """Such as "2.amount". None where it is part of an item that this side lacks."""
    right_path: str | None
    left: Value
    """None where it is not stated or the item is lacking, and OMITTED where an object leaves the key out."""
    right: Value
    matches: bool
    """True also where neither side states it, which earns no credit. Never true of an omitted key."""

    @property
    def left_stated(self) -> bool:
        return self.left is not None and self.left is not OMITTED

    @property
    def right_stated(self) -> bool:
        return self.right is not None and self.right is not OMITTED


def paired_parts(
    field: Field,
    left: Value,
    right: Value,
    comparison: Comparison = "exact",
    left_spans: Iterable[Span] = (),
    right_spans: Iterable[Span] = (),
    units: Units = NO_UNITS,
) -> Iterator[PartPair]:
    """Either value may be None or OMITTED. The spans are its evidence, which places its passages."""
    return _Pairing(comparison, left_spans, right_spans).parts(field, "", "", "", left, right, units)


def paired_items(
    field: Field,
    left: Value,
    right: Value,
    comparison: Comparison = "exact",
    left_spans: Iterable[Span] = (),
    right_spans: Iterable[Span] = (),
) -> list[ItemPair]:
    """Every index of two lists once, in the left's order. The right's own items follow their neighbours."""
    return _Pairing(comparison, left_spans, right_spans).items(field, "", "", left or [], right or [])


class _Pairing:
    def __init__(
        self, comparison: Comparison, left_spans: Iterable[Span], right_spans: Iterable[Span]
    ) -> None:
        self.comparison = comparison
        self.left_spans, self.right_spans = _first_by_part(left_spans), _first_by_part(right_spans)

    def parts(
        self,
        field: Field,
        column: str,
        left_path: str | None,
        right_path: str | None,
        left: Value,
        right: Value,
        units: Units = NO_UNITS,
    ) -> Iterator[PartPair]:
        field_type = type_of(field)
        given = [value for value in (left, right) if value is not None and value is not OMITTED]
        # A label made before its field changed type is compared whole.
        fits = bool(given) and all(type(value) in field_type.holds for value in given)
        if fits and field_type.has_keys:
            rows = [value if isinstance(value, dict) else {} for value in (left, right)]
            for name, key in field.keys.items():
                ours, theirs = _member(left, name), _member(right, name)
                if ours is not OMITTED or theirs is not OMITTED:
                    paths = _below(left_path, name), _below(right_path, name)
                    yield from self.parts(
                        key, joined(column, name), *paths, ours, theirs, units_of(key, *rows)
                    )
        elif fits and field_type.has_items:
            yield from self._parts_of_items(field, column, left_path, right_path, left, right)
        else:
            matches = self._matches(field, left, right, units)
            yield PartPair(field, column, left_path, right_path, left, right, matches)

    def _parts_of_items(
        self,
        field: Field,
        column: str,
        left_path: str | None,
        right_path: str | None,
        left: Value,
        right: Value,
    ) -> Iterator[PartPair]:
        item = type_of(field).item(field)
        lefts, rights = (value if isinstance(value, list) else [] for value in (left, right))
        for one, other in self.items(field, left_path, right_path, lefts, rights):
            paths = _below(left_path, one), _below(right_path, other)
            ours = lefts[one] if one is not None else OMITTED if left is OMITTED else None
            theirs = rights[other] if other is not None else OMITTED if right is OMITTED else None
            if type_of(field).is_verbatim and one is not None and other is not None:
                matches = self._passage_weight(field, *paths, ours, theirs) >= 1
                yield PartPair(item, column, *paths, ours, theirs, matches)
            else:
                yield from self.parts(item, column, *paths, ours, theirs)

    def items(
        self,
        field: Field,
        left_path: str | None,
        right_path: str | None,
        left: list[Value],
        right: list[Value],
    ) -> list[ItemPair]:
        item, is_verbatim = type_of(field).item(field), type_of(field).is_verbatim
        is_flat_row = type_of(item).has_keys and all(type_of(key).is_scalar for key in item.keys.values())

        def weight(one: int, other: int) -> float:
            ours, theirs = left[one], right[other]
            if is_flat_row and isinstance(ours, dict) and isinstance(theirs, dict):
                return self._row_weight(item, ours, theirs)
            paths = _below(left_path, one), _below(right_path, other)
            if is_verbatim:
                return self._passage_weight(field, *paths, ours, theirs)
            return sum(
                pair.matches and pair.left_stated for pair in self.parts(item, "", *paths, ours, theirs)
            )

        # Passages with the same words may stand in several places, so those at one place go first.
        pairs = (
            pair_equal(
                _placed(left, left_path, self.left_spans), _placed(right, right_path, self.right_spans)
            )
            if is_verbatim
            else {}
        )
        lefts, rights = unpaired(pairs, len(left), len(right))
        rest = pair_items(
            item,
            [left[index] for index in lefts],
            [right[index] for index in rights],
            lambda one, other: weight(lefts[one], rights[other]),
        )
        pairs |= {lefts[one]: rights[other] for one, other in rest.items()}
        return _in_order(pairs, len(left), len(right))

    def _row_weight(self, item: Field, left: dict[str, Value], right: dict[str, Value]) -> int:
        """What `parts` would count, without making the pairs: most of a long table's time is spent here."""
        return sum(
            self._matches(key, left[name], right[name], units_of(key, left, right))
            for name, key in item.keys.items()
            if left.get(name) is not None and right.get(name) is not None
        )

    def _matches(self, field: Field, left: Value, right: Value, units: Units) -> bool:
        if left is OMITTED or right is OMITTED:
            return False
        if self.comparison == "exact":
            return same(field, left, right)
        return mismatch(field, left, right, units, self.comparison == "agreement") is None

    def _passage_weight(
        self, field: Field, left_path: str | None, right_path: str | None, left: Value, right: Value
    ) -> float:
        """At least 1 for a match. Passages that only overlap weigh too little to cost any match."""
        if left == right:
            return 1.0001
        ours, theirs = self.left_spans.get(left_path), self.right_spans.get(right_path)
        if ours and theirs:
            overlap = shared_text(ours, theirs)
        elif (overlap := shared_words(left, right)) < min(_LEAST_SHARED_WORDS, needed_overlap(field)):
            return 0
        if self.comparison == "exact":
            return overlap / 10_000
        # The gold rule takes the same words for the same passage wherever they stand, and so must a score.
        matches = overlap >= needed_overlap(field) or str(left).split() == str(right).split()
        return matches + overlap / 10_000


def _first_by_part(spans: Iterable[Span]) -> dict[str | None, Span]:
    return {span.part: span for span in reversed(tuple(spans)) if span.part}


def _placed(
    passages: list[Value], path: str | None, spans: dict[str | None, Span]
) -> Iterator[tuple[int, tuple[str, int]]]:
    for index, passage in enumerate(passages):
        # Offsets of two texts cannot be compared.
        if (span := spans.get(_below(path, index))) and not span.doc:
            yield index, (str(passage), span.start)


def _member(value: Value, name: str) -> Value:
    return value.get(name, OMITTED) if isinstance(value, dict) else value


def _below(path: str | None, step: str | int | None) -> str | None:
    return None if path is None or step is None else joined(path, str(step))


def _in_order(pairs: dict[int, int], left_count: int, right_count: int) -> list[ItemPair]:
    owners = {other: one for one, other in pairs.items()}
    following: dict[int, list[int]] = {}
    neighbour = -1
    for other in range(right_count):
        if other in owners:
            neighbour = owners[other]
        else:
            following.setdefault(neighbour, []).append(other)
    ordered: list[ItemPair] = []
    waiting = following.get(-1, [])
    for one in range(left_count):
        if one in pairs:
            ordered += ((None, other) for other in waiting)
            waiting = following.get(one, [])
        ordered.append((one, pairs.get(one)))
    return [*ordered, *((None, other) for other in waiting)]
