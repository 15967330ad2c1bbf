"""What a spot check found, and the bound that it puts on the error rate."""

from msgspec import Struct

from labeller.core.schema import Value
from labeller.quality.statistics.proportions import upper_bound


class Mistake(Struct, frozen=True):
    doc: str
    field: str
    released: Value
    checked: Value
    rule: str | None
    reason: str | None
    parts: tuple[str, ...] = ()
    """In words, the parts that differ, where the cell has several."""


class SpotCheckResult(Struct, frozen=True):
    version: str
    size: int
    """Less any cell that can no longer be checked, because its document was purged or its field retired."""
    errors: tuple[Mistake, ...]
    waiting: tuple[tuple[str, str], ...]
    """Under the names that their fields have today."""
    checkers: tuple[str, ...]
    own_labels: int
    """Cells that were checked by whoever had labelled them."""
    lost: int
    """The drawn cells that `size` leaves out."""
    unchecked: tuple[tuple[str, str], ...] = ()
    """As `waiting`, with the path of each released key that has yet to be checked in place of its object."""

    @property
    def checked(self) -> int:
        return self.size - len(self.waiting)

    @property
    def finished(self) -> bool:
        return self.size > 0 and not self.waiting

    @property
    def error_rate(self) -> float | None:
        """None until it is finished: stopping where the count looks good would void the bound."""
        return len(self.errors) / self.size if self.finished else None

    @property
    def upper_bound(self) -> float | None:
        """Exact and one-sided, at 95%. A lost cell may have been wrong, so it counts as an error."""
        return upper_bound(len(self.errors) + self.lost, self.size + self.lost) if self.finished else None
