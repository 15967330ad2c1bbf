"""Several values of a list or a checklist, line against line, with only the parts in which they differ."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

from labeller.core.differences import Difference, differing_parts
from labeller.core.document import Span
from labeller.core.field_types import type_of, value_key
from labeller.core.part_names import item_noun, part_name
from labeller.core.parts import OMITTED, within
from labeller.core.schema import Field, Value
from labeller.tui.cell_lines import row_words
from labeller.tui.lines import Line
from labeller.words.differences import difference_words
from labeller.workspace.review.cell_views import Candidate


class SidePart(NamedTuple):
    """What one side has at a place where the sides differ."""

    line: Line
    path: str | None
    """None where this side has nothing."""

    def evidence(self, side: Candidate) -> list[Span]:
        """The part's own, or else that of the rest of its row."""
        if not self.path:
            return []
        own, row = (
            [span for span in side.evidence if within(span.part or "", path) is not None]
            for path in (self.path, self.path.partition(".")[0])
        )
        return own or row


def differing_places(field: Field, sides: Sequence[Candidate]) -> list[dict[int, Difference]]:
    """For each place, how the sides differ there from the first, by their index."""
    first = sides[0]
    places: dict[Hashable, dict[int, Difference]] = {}
    for index, side in enumerate(sides[1:], 1):
        for found in differing_parts(field, first.value, side.value, "exact", first.evidence, side.evidence):
            place: Hashable = found.before_path
            if place is None:
                place = value_key(found.field, found.after), 0
                # A row that a side has twice is two differences.
                while index in places.get(place, ()):
                    place = place, 0
            places.setdefault(place, {})[index] = found
    return list(places.values())


def side_part(field: Field, sides: Sequence[Candidate], place: dict[int, Difference], index: int) -> SidePart:
    own, other = place.get(index), next(iter(place.values()))
    path, value = (own.after_path, own.after) if own else (other.before_path, other.before)
    if own is None and index and path is not None:
        return SidePart([("as in 1", "dim")], None)
    if path is None:
        return SidePart([(f"no such {item_noun(field)}", "dim")], None)
    if other.kind == "reordered" or (own and own.is_passage and own.kind == "changed"):
        return SidePart([(difference_words(field, own) if own else "this order", "strong")], path)
    words = "unlabelled" if value is OMITTED else row_words(other.field, value)
    name = part_name(field, path)
    line: Line = [(f"{name}: " if name else "", "dim"), (words, "strong")]
    return SidePart([*line, (_rest_of_row(field, sides[index].value, path), "dim")], path)


def _rest_of_row(field: Field, value: Value, path: str) -> str:
    index, _, key = path.partition(".")
    if not (key and isinstance(value, list) and isinstance(row := value[int(index)], dict)):
        return ""
    rest = {name: part for name, part in row.items() if within(key, name) is None}
    return f" ({row_words(type_of(field).item(field), rest)})" if rest else ""
