"""Everything that the screen and the importers ask of one document's text."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from heapq import merge
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from labeller.core.boxes import PageBoxes
from labeller.core.document import FrozenText, Span
from labeller.core.entries import PageHint
from labeller.core.field_types import show_value, type_of
from labeller.core.field_types.base import ranked_places
from labeller.core.learning.features import Sentences
from labeller.core.learning.ranking import Found, Ranking
from labeller.core.learning.weights import Learned
from labeller.core.page_hints import hinted_stretches
from labeller.core.part_places import MOST_SPANS, PartPlaces
from labeller.core.parts import for_part
from labeller.core.scanning.folding import Place, find_all, fold
from labeller.core.scanning.once import once
from labeller.core.scanning.scans import Scans
from labeller.core.schema import Field, Value
from labeller.core.values.conventions import NO_CONVENTIONS, Conventions
from labeller.core.values.spelling import lower, plain

if TYPE_CHECKING:
    from labeller.core.references import References


class Located(NamedTuple):
    spans: list[Span]
    """The best place of each part, then all other places."""
    parts: int
    lacking: list[str]
    """The parts that could be in the text and are not, as shown to people."""
    missing: tuple[str, ...] = ()
    """Their paths."""


def can_locate(field: Field) -> bool:
    """Whether it means anything that the text does not contain a value of this field."""
    return type_of(field).can_locate(field)


class Finder:
    """Free to construct, and safe to share between threads. It scans the text when first asked."""

    def __init__(
        self,
        frozen: FrozenText,
        conventions: Conventions = NO_CONVENTIONS,
        read_boxes: Callable[[], PageBoxes | None] = lambda: None,
    ) -> None:
        self.frozen = frozen
        self._read_boxes = cache(read_boxes)
        self.scans = Scans(frozen.text, conventions)

    @property
    def conventions(self) -> Conventions:
        """The document's own, filled up with those given."""
        return self.scans.mentions.conventions

    @once
    def references(self) -> "References":
        from labeller.core.references import References

        return References(self.frozen)

    def hinted(self, hint: PageHint) -> list[list[Place]]:
        """The stretches in a hint's box, and then those of its page."""
        return hinted_stretches(self.frozen, self._read_boxes, hint)

    def locate(self, field: Field, value: Value) -> list[Span]:
        """The places that state the value, best first."""
        return self.locate_parts(field, value).spans

    def states(self, field: Field, value: Value) -> bool:
        """Whether every part that can be located is in the text."""
        return all(self.places_by_part(field, value))

    def places_by_part(self, field: Field, value: Value) -> Iterator[list[Place]]:
        """All places of each part that can be located."""
        for part, item in type_of(field).searched_parts(field, value):
            if can_locate(part):
                yield ranked_places(self.scans, part, item)

    def locate_parts(self, field: Field, value: Value, hints: Sequence[Place] = ()) -> Located:
        """Each span names its part. Places inside the hinted stretches come first."""
        found = PartPlaces(self.frozen, self.scans, field, value, hints)
        best = list(found.best.items())
        ordered = islice(dict.fromkeys(best + found.others), max(MOST_SPANS, len(best)))
        return Located(
            [for_part(self.frozen.span(*place), path) for path, place in ordered],
            len(best),
            [show_value(part.field, part.value) for part in found.missing],
            tuple(part.path for part in found.missing),
        )

    @once
    def sentences(self) -> Sentences:
        return Sentences(self.frozen, self.scans)

    def ranking(self, field: Field, learned: Learned | None = None) -> Ranking:
        return Ranking(self.frozen, self.scans, lambda: self.sentences, field, learned or Learned(field))

    def candidates(self, field: Field, limit: int = 9, learned: Learned | None = None) -> list[Found]:
        """Distinct values of the field's type, or of its items' type, likeliest first."""
        return self.ranking(field, learned).candidates[:limit]

    def term_hits(self, field: Field, limit: int = 50) -> list[Span]:
        return [self.frozen.span(*place) for place in self.scans.nearness(field).ranked_hits()[:limit]]

    def search(self, query: str, limit: int = 1000) -> list[Span]:
        """Hits in document order, whatever their case, spacing and typography."""
        folded = self.scans.folded.find(lower(fold(query)), any_case=True)
        # Folding drops a hyphen inside a word, which a query may begin or end with.
        literal = plain(query).strip()
        spans: list[Span] = []
        for start, end in merge(folded, find_all(self.scans.plain, literal if "-" in literal else "")):
            if len(spans) >= limit:
                break
            if not spans or start >= spans[-1].end:
                spans.append(self.frozen.span(start, end))
        return spans

    def value_in(self, field: Field, span: Span) -> Value:
        """The value that a selection gives. Raises Unreadable if it gives none, or several."""
        return type_of(field).value_in(self.scans, field, span)
