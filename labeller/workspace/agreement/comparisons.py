"""One comparison of the agreement report: its cells as they are gathered, and then its figures."""

from collections.abc import Collection
from dataclasses import dataclass, field
from itertools import combinations
from typing import Any

from msgspec.structs import asdict

from labeller.core.differences import differing_parts
from labeller.core.events import Event
from labeller.core.field_types import show_value
from labeller.core.parts import within
from labeller.core.schema import Value
from labeller.quality.agreement import Rated, Rating, measure
from labeller.quality.agreement_report import (
    ComparisonKind,
    Delay,
    DifferingPart,
    Disagreement,
    LabelComparison,
    NotSelf,
    PassFacts,
    RatedValue,
)
from labeller.quality.part_agreement import has_parts, measure_parts
from labeller.words.differences import difference_words


def rating_of(label: Event, unit: Value, who: str | None = None) -> Rating:
    sources = (label.provenance or {}).get("parts", {})
    return Rating(
        who or label.annotator, label.value, unit, label.evidence, label.rule, label.reason, sources
    )


@dataclass
class RatedCells:
    kind: ComparisonKind
    sides: list[str]
    cells: list[Rated] = field(default_factory=list)
    on_screen: int = 0
    unusable: int = 0
    not_self: NotSelf | None = None
    model_came_later: bool = False
    blind_pass: PassFacts | None = None
    delay: Delay | None = None

    def measured(self, hidden: Collection[str] = (), viewer: str | None = None) -> LabelComparison:
        """Whoever gave one side of a hidden cell could tell the other from a rate, so it is left out."""
        cells = [
            cell
            for cell in self.cells
            if self.blind_pass
            or cell.doc not in hidden
            or all(rating.who != viewer for rating in cell.ratings)
        ]
        overall, fields, differing = measure(cells, two_sides=len(self.sides) == 2)
        shown = [_disagreement(cell) for cell in differing if cell.doc not in hidden]
        return LabelComparison(
            **asdict(overall),
            kind=self.kind,
            sides=self.sides,
            fields=fields,
            disagreements=shown,
            withheld=len(self.cells) - len(cells) + len(differing) - len(shown),
            on_screen=self.on_screen,
            unusable=self.unusable,
            not_self=self.not_self,
            model_came_later=self.model_came_later,
            blind_pass=self.blind_pass,
            delay=self.delay,
            pairs=self._pairs(cells) if len(self.sides) > 2 else [],
            parts=measure_parts(cells),
        )

    def _pairs(self, cells: list[Rated]) -> list[dict[str, Any]]:
        shared: dict[tuple[str, str], list[Rated]] = {}
        for cell in cells:
            for one, other in combinations(cell.ratings, 2):
                shared.setdefault((one.who, other.who), []).append(Rated(cell.doc, cell.field, (one, other)))
        return [{"sides": list(two), **asdict(measure(shared[two])[0])} for two in sorted(shared)]


def _disagreement(cell: Rated) -> Disagreement:
    field = cell.field
    parts = [
        DifferingPart((one.who, other.who), each.path, difference_words(field, each))
        for one, other in combinations(cell.ratings, 2)
        if has_parts(field)
        for each in differing_parts(field, one.value, other.value, "agreement", one.evidence, other.evidence)
    ]
    sides = [
        RatedValue(rating.who, rating.value, show_value(field, rating.value), *_grounds(rating, parts))
        for rating in cell.ratings
    ]
    return Disagreement(cell.doc, field.name, sides, parts)


def _grounds(rating: Rating, parts: list[DifferingPart]) -> tuple[str | None, str | None]:
    """The rule and reason of the first key that differs, where keys have their own."""
    for path, source in rating.sources.items():
        if any(within(each.part, path) is not None for each in parts):
            return source.get("rule"), source.get("reason")
    return rating.rule, rating.reason
