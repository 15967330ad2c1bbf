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
            return f"{rounded(self.value, form)} (interval not estimable)"
        low, high = self.interval
        # An end is only ever moved outwards.
        ends = (
            rounded(low, form) if low > 0.5 else f"{low:{form}}",
            rounded(high, form) if high < 0.5 else f"{high:{form}}",
        )
        return f"{rounded(self.value, form)} ({' to '.join(ends)})"


def rounded(share: float, form: str = ".3f") -> str:
    """Never to all or to none, since 2,999 right of 3,000 is not perfect. `form` is like `.3f` or `.1%`."""
    if form.startswith("+"):  # A difference, which must not be rounded up into a gain.
        return format(share, form)
    step = 10.0 ** -(int(form[-2]) + 2 * form.endswith("%"))
    return format(min(max(share, step), 1 - step) if 1e-9 < share < 1 - 1e-9 else share, form)


NOT_MEASURED = Figure("not_measured")
UNDEFINED = Figure("undefined")
