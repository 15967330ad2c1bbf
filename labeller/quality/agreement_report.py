"""What is measured about agreement: comparisons of labels, and how far predictions pull them."""

from typing import Any, Literal

from msgspec import Struct

from labeller.core.records import SpotCheck
from labeller.core.schema import Value
from labeller.quality.agreement import Agreement
from labeller.quality.part_agreement import PartAgreement
from labeller.quality.spot_check import SpotCheckResult
from labeller.quality.statistics.figures import Figure

ComparisonKind = Literal["self", "between", "model"]
NotSelf = Literal[
    "both_model", "first_model", "blind_model", "imported", "imported_unknown", "other_person", "unknown"
]
"""Why a blind pass does not compare a person with themselves."""
NoSelfAgreement = NotSelf | Literal["open", "revealed", "no_blind_label", "no_pass"]


class RatedValue(Struct, frozen=True):
    who: str
    value: Value
    shown: str
    rule: str | None
    reason: str | None


class DifferingPart(Struct, frozen=True):
    sides: tuple[str, str]
    part: str
    """Its path in the second side's value, or in the first's for an item that the second lacks."""
    words: str


class Disagreement(Struct, frozen=True):
    doc: str
    field: str
    sides: list[RatedValue]
    parts: list[DifferingPart] = []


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
    """Disagreements that are not listed, and cells that are left out, as their answers are hidden."""
    on_screen: int
    """Cells labelled with an answer on screen: the model's, or for people one that they could follow."""
    unusable: int
    """A run's failed or invalid answers, which are left out."""
    not_self: NotSelf | None
    model_came_later: bool
    """Some of the model's labels were made after the person's, so it could see them."""
    blind_pass: PassFacts | None
    delay: Delay | None
    pairs: list[dict[str, Any]]
    """With more than two people, the figures of each two."""
    parts: PartAgreement | None = None
    """None where no compared field is a list, passages or an object."""


class RunBias(Struct, frozen=True):
    assisted: Figure
    unassisted: Figure
    gap: Figure
    """Accuracy on assisted labels less that on unassisted ones."""
    assisted_documents: int
    unassisted_documents: int
    on_screen: int
    """The assisted labels for which the review screen recorded this run's answer."""
    before_run: int
    """Labels left out, as they were made before the run was imported and outside the unassisted share."""


class PredictionBias(Struct, frozen=True):
    share: float
    seed: int
    documents: int
    in_share: int
    runs: dict[str, RunBias]


class AgreementReport(Struct, frozen=True):
    comparisons: list[LabelComparison]
    no_self_agreement: NoSelfAgreement | None
    bias: PredictionBias


class CheckedRelease(Struct, frozen=True):
    """The latest finished spot check of an earlier release."""

    check: SpotCheck
    result: SpotCheckResult
    draws: int
    changed: int
    """The labels that have changed since that release."""


class Measurements(Struct, frozen=True):
    """What a data card says of how far the gold can be trusted."""

    comparisons: list[LabelComparison]
    no_self_agreement: NoSelfAgreement | None
    checked: CheckedRelease | None
    unfinished_checks: int

    def keys(self) -> tuple[str, ...]:
        """One for each measurement, by which the next release knows a new one."""
        keys = [
            f"{each.kind} {each.blind_pass.id if each.blind_pass else '-'} {each.matches}/{each.cells}"
            for each in self.comparisons
        ]
        if self.checked:
            keys.append(
                f"{self.checked.check.id} {len(self.checked.result.errors)}/{self.checked.result.size}"
            )
        return tuple(keys)
