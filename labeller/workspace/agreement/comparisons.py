"""One comparison of the agreement report: its cells as they are gathered, and then its figures."""

from collections.abc import Collection
from dataclasses import dataclass, field
from itertools import combinations
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import asdict

from labeller.core.events import Event
from labeller.core.field_types import show_value
from labeller.core.schema import Value
from labeller.quality.agreement import Agreement, Rated, Rating, measure

ComparisonKind = Literal["self", "between", "model"]


class RatedValue(Struct, frozen=True):
    who: str
    value: Value
    shown: str
    rule: str | None
    reason: str | None


class Disagreement(Struct, frozen=True):
    doc: str
    field: str
    sides: list[RatedValue]


class Delay(Struct, frozen=True):
    """Seconds between a cell's two labels."""

    least: float
    median: float
    most: float


class PassFacts(Struct, frozen=True):
    id: str
    annotator: str
    started: str
    seed: int
    guidelines: str
    in_progress: bool
    sampled_cells: int
    revealed: list[str]
    after_reveal: int
    """Cells that are left out, as they were labelled after their answers had been shown."""


class LabelComparison(Agreement, frozen=True):
    kind: ComparisonKind
    sides: list[str]
    fields: dict[str, Agreement]
    disagreements: list[Disagreement]
    withheld: int
    """Disagreements on documents whose answers this annotator may not see yet."""
    on_screen: int
    """Cells labelled with an answer on screen: the model's, or for people one that they could follow."""
    unusable: int
    """A run's failed or invalid answers, which are left out."""
    notes: list[str]
    blind_pass: PassFacts | None
    delay: Delay | None
    pairs: list[dict[str, Any]]
    """With more than two people, the figures of each two."""


def rating_of(label: Event, unit: Value, who: str | None = None) -> Rating:
    return Rating(who or label.annotator, label.value, unit, label.evidence, label.rule, label.reason)


@dataclass
class RatedCells:
    kind: ComparisonKind
    sides: list[str]
    cells: list[Rated] = field(default_factory=list)
    on_screen: int = 0
    unusable: int = 0
    notes: list[str] = field(default_factory=list)
    blind_pass: PassFacts | None = None
    delay: Delay | None = None

    def measured(self, hidden: Collection[str]) -> LabelComparison:
        overall, fields, differing = measure(self.cells, two_sides=len(self.sides) == 2)
        shown = [_disagreement(cell) for cell in differing if cell.doc not in hidden]
        return LabelComparison(
            **asdict(overall),
            kind=self.kind,
            sides=self.sides,
            fields=fields,
            disagreements=shown,
            withheld=len(differing) - len(shown),
            on_screen=self.on_screen,
            unusable=self.unusable,
            notes=self.notes,
            blind_pass=self.blind_pass,
            delay=self.delay,
            pairs=self._pairs() if len(self.sides) > 2 else [],
        )

    def _pairs(self) -> list[dict[str, Any]]:
        shared: dict[tuple[str, str], list[Rated]] = {}
        for cell in self.cells:
            for one, other in combinations(cell.ratings, 2):
                shared.setdefault((one.who, other.who), []).append(Rated(cell.doc, cell.field, (one, other)))
        return [{"sides": list(two), **asdict(measure(shared[two])[0])} for two in sorted(shared)]


def _disagreement(cell: Rated) -> Disagreement:
    sides = [
        RatedValue(r.who, r.value, show_value(cell.field, r.value), r.rule, r.reason) for r in cell.ratings
    ]
    return Disagreement(cell.doc, cell.field.name, sides)
