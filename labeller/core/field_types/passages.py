"""Verbatim passages of the text. Each one's place is the span of evidence whose part is its index."""

from collections.abc import Hashable, Iterator
from contextlib import suppress
from typing import Any

from labeller.core.document import Span
from labeller.core.errors import LabellerError, Unreadable
from labeller.core.field_types.base import Editor, ScoredCandidate, Units
from labeller.core.field_types.containers import as_container
from labeller.core.field_types.item_pairs import pair_items
from labeller.core.field_types.lists import ListType, refuse_too_many
from labeller.core.field_types.similarity import compared_words
from labeller.core.field_types.text import as_text
from labeller.core.plain_text import counted
from labeller.core.scanning.scans import Scans
from labeller.core.scanning.sentences import sentence_around
from labeller.core.scanning.written_numbers import differ_in_sign_or_point
from labeller.core.schema import Field, Value
from labeller.core.values.conventions import Conventions

USUAL_OVERLAP = 0.5
_FEWEST_WORDS = 4


class PassagesType(ListType):
    name = "passages"
    editor: Editor = "passages"
    since_format = 2
    is_verbatim = True

    def checked(self, field: Field, place: str) -> Field:
        if field.of is not None:
            raise LabellerError("holds passages of the text, so it takes no `of`; remove that")
        return field

    def read(self, field: Field, raw: Any, conventions: Conventions) -> Value:
        with suppress(Unreadable):
            given = as_container(raw)
            # "[1]" and "[Reserved]" are words of a contract.
            if isinstance(given, list) and all(isinstance(item, str) for item in given):
                raw = given
        items = list(raw) if isinstance(raw, list | tuple) else [raw]
        refuse_too_many(items)
        passages = (as_text(item) for item in items if item is not None)
        return [passage for passage in passages if passage.strip()] or None

    def conventions_shown(self, field: Field, raws: Any) -> Iterator[Conventions]:
        return iter(())

    def show(self, field: Field, value: Value) -> str:
        return " ".join(f"“{' '.join(str(passage).split())}”" for passage in value)

    def mismatch(self, field: Field, gold: Value, given: Value, units: Units, mutual: bool) -> str | None:
        if len(gold) != len(given):
            return f"it has {counted(len(given), 'passage')}, and the gold has {len(gold)}"
        needed = needed_overlap(field)
        pairs = pair_items(
            self.item(field), gold, given, lambda one, other: shared_words(gold[one], given[other]) >= needed
        )
        left = len(gold) - len(pairs)
        return f"no match for {left} of the gold's {counted(len(gold), 'passage')}" if left else None

    def match_words(self, field: Field) -> str:
        return f"each passage overlaps one of the gold's by {needed_overlap(field):.0%}"

    def candidates(self, scans: Scans, field: Field, clause_starts: list[int]) -> Iterator[ScoredCandidate]:
        nearness = scans.nearness(field)
        for hit in nearness.ranked_hits()[:30]:
            start, end = sentence_around(scans.even, hit, clause_starts, whole=True)
            # A heading says where to look, and states nothing.
            if len(scans.text[start:end].split()) >= _FEWEST_WORDS:
                yield nearness.prominence(*hit), start, end, scans.text[start:end]

    def candidate_key(self, field: Field, value: Value) -> Hashable:
        return " ".join(value.split())

    def value_in(self, scans: Scans, field: Field, span: Span) -> Value:
        return [span.quote]

    def advice(self, field: Field) -> str:
        return "Mark every passage that states it, each as a whole sentence or more."

    def json_words(self, field: Field) -> str:
        return "list of passages, each copied word for word"


def needed_overlap(field: Field) -> float:
    return field.match.similarity or USUAL_OVERLAP


def shared_words(one: Value, other: Value) -> float:
    """The words that both have, as a share of those that either has. Another sign or point makes it 0."""
    ours, theirs = (set(compared_words(str(passage), "text")) for passage in (one, other))
    if ours.isdisjoint(theirs) or differ_in_sign_or_point(str(one), str(other)):
        return 0
    return len(ours & theirs) / len(ours | theirs)


def shared_text(one: Span, other: Span) -> float:
    """The characters that both cover, as a share of those that either covers."""
    both = min(one.end, other.end) - max(one.start, other.start)
    return both / (max(one.end, other.end) - min(one.start, other.start)) if both > 0 else 0
