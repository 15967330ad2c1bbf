"""A measured figure, or the reason that there is none."""

from typing import Literal

from msgspec import Struct

Interval = tuple[float, float]


class Figure(Struct, frozen=True):
    status: Literal["measured", "undefined", "not_measured"]
    """Undefined: there are data, but the formula has no answer. Not measured: there are no data."""
    value: float | None = None
    interval: Interval | None = None
    """At 95%. None on a measured figure means that it is not estimable."""
    hits: int | None = None
    total: int | None = None

    def words(self, form: str = ".3f") -> str:
        if self.value is None:
            return "undefined: no variation" if self.status == "undefined" else "not measured"
        if self.interval is None:
            return f"{self.value:{form}} (interval not estimable)"
        return f"{self.value:{form}} ({self.interval[0]:{form}} to {self.interval[1]:{form}})"


NOT_MEASURED = Figure("not_measured")
UNDEFINED = Figure("undefined")
