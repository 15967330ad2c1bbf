"""What is measured of the people who label."""

from msgspec import Struct

from labeller.quality.statistics.figures import Figure


class PersonFigures(Struct, frozen=True):
    cells: int
    timed_cells: int
    """Those decided on the screen."""
    active_hours: float
    cells_per_hour: Figure
    changed: Figure
    """Of their labels, those to which someone else later gave another value."""
    accepted_wrong: Figure
    """Of the predictions that they accepted, those to which anyone later gave another value."""
    training: str | None


class PeopleReport(Struct, frozen=True):
    people: dict[str, PersonFigures]
    cells_left: int
    hours_left: Figure
    """Of one person's work, at the whole team's pace."""
