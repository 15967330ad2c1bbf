"""What a check of a workspace found."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from msgspec import MsgspecError

from labeller.core.errors import LabellerError
from labeller.core.events import Event
from labeller.core.plain_text import one_line

Stage = Literal[
    "file", "structure", "rows", "quotes", "releases", "purge", "gaps", "derived", "search", "originals"
]
REPAIRABLE = ("gaps", "derived", "search", "originals")
MOST_LISTED = 50
"""For each check. The rest are only counted."""
NONSENSE = (
    ArithmeticError,
    AttributeError,
    LabellerError,
    LookupError,
    MsgspecError,
    RuntimeError,
    StopIteration,
    TypeError,
    ValueError,
)
"""What working with an altered row can raise."""


class Fault(NamedTuple):
    check: Stage
    doc: str | None
    problem: str


@dataclass
class Verification:
    listed: list[Fault] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)
    checked: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)
    """Worth knowing, and no fault."""
    to_rebuild: set[str] = field(default_factory=set)
    """The documents whose derived rows are wrong."""
    bad_originals: set[str] = field(default_factory=set)
    """The hashes of those that a repair drops."""

    orphans: Counter[tuple[str, str]] = field(default_factory=Counter)
    """Decisions by document type and field, where the type has no such field."""
    new_gaps: dict[str, Event] = field(default_factory=dict)
    """The decisions whose gap a repair would put on record."""
    recorded_gaps: set[str] = field(default_factory=set)

    def add(self, check: Stage, problem: str, doc: str | None = None) -> None:
        self.counts[check] += 1
        if self.counts[check] <= MOST_LISTED:
            self.listed.append(Fault(check, doc, one_line(problem, 300)))
        if check == "derived" and doc is not None:
            self.to_rebuild.add(doc)

    def merge(self, other: "Verification") -> None:
        """What a check of some documents found."""
        for fault in other.listed:
            self.add(fault.check, fault.problem, fault.doc)
        self.counts += other.counts - Counter(fault.check for fault in other.listed)
        self.checked.update(other.checked)
        self.orphans += other.orphans
        self.to_rebuild |= other.to_rebuild
        self.new_gaps |= other.new_gaps
        self.recorded_gaps |= other.recorded_gaps

    @contextmanager
    def trying(self, check: Stage, what: str, doc: str | None = None) -> Iterator[None]:
        try:
            yield
        except NONSENSE as error:
            self.add(check, f"{what} cannot be read ({str(error) or 'a part is missing'})", doc)

    @property
    def ok(self) -> bool:
        return not self.counts

    @property
    def history_is_sound(self) -> bool:
        return self.counts.keys() <= {*REPAIRABLE, "purge"}
