"""What an audit reports."""

from typing import Literal

from msgspec import Struct

from labeller.core.document import Span
from labeller.core.schema import Value

Signal = Literal[
    "gap",
    "overlooked",
    "not_in_text",
    "disagreement",
    "check",
    "evidence",
    "misread",
    "haste",
    "other_scale",
    "rarity",
]
QuestionKind = Literal["ratio", "day_month", "field", "confusion", "no_rule"]


class Reason(Struct, frozen=True, gc=False):
    signal: Signal
    weight: float
    words: str
    """It quotes values, so it is users' text."""
    run: str | None = None
    """The run that reads the cell otherwise."""
    spans: tuple[Span, ...] = ()
    """Where the alternative stands."""
    parts: tuple[str, ...] = ()
    """Their paths in the gold."""


class Suspect(Struct, frozen=True, gc=False):
    doc: str
    field: str
    reasons: tuple[str, ...]
    """In words, weightiest first."""
    run: str | None = None
    """The run with the alternative, if there is one."""
    spans: tuple[Span, ...] = ()
    """Where the alternative stands, if that is known."""
    score: float = 0.0
    """It orders the suspects, and is no probability."""
    signals: tuple[Signal, ...] = ()
    gold: Value = None
    parts: tuple[str, ...] = ()
    """The paths of the suspect keys, items and parts of items."""


class GuidelineQuestion(Struct, frozen=True):
    """A pattern, put as a question for the guidelines."""

    kind: QuestionKind
    field: str
    docs: tuple[str, ...]
    words: str
    question: str
    runs: tuple[str, ...] = ()


class Audit(Struct, frozen=True):
    suspects: list[Suspect]
    """Likeliest first."""
    patterns: list[GuidelineQuestion]
    targets: list[Suspect] = []
    """As `suspects`, with each suspect key in place of its object."""
    cells: int = 0
    """The gold cells that were audited."""
    without_text: int = 0
    """Those of them whose document has no text."""
    quiet: int = 0
    """Those of them that would be suspects, had they not been confirmed."""
    unsettled: int = 0
    """Flagged, disputed and stale cells, which are not gold and have their own queues."""
    withheld: int = 0
    """Documents in which predictions or others' labels are still hidden from this annotator."""
    strengths: dict[str, tuple[int, int]] = {}
    """For each run, how many of its values match the gold, and how many it gives."""
    part_strengths: dict[str, tuple[int, int]] = {}
    """The same by part, for the runs that answer a list or an object."""
