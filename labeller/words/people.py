"""The people's pace and rates in words."""

from collections.abc import Iterator

from labeller.core.plain_text import counted
from labeller.quality.people import PeopleReport
from labeller.quality.statistics.figures import Figure
from labeller.words.layout import Section


def _time(hours: float) -> str:
    return (
        f"{hours:,.1f} h"
        if hours >= 1.5
        else f"{hours * 60:.0f} min"
        if hours >= 0.025
        else f"{hours * 3600:.0f} s"
    )


def _pace(figure: Figure) -> str:
    if figure.value is None:
        return "not measured"
    return f"{figure.value:,.0f}" + (
        " ({:,.0f} to {:,.0f})".format(*figure.interval) if figure.interval else ""
    )


def _rate(figure: Figure) -> str:
    if figure.value is None:
        return "not measured"
    return f"{figure.hits:,}/{figure.total:,}  " + figure.words(".0%").replace(
        " (interval not estimable)", ""
    )


def people_blocks(report: PeopleReport) -> Iterator[Section]:
    if not report.people:
        yield Section("Nobody has decided a cell here yet.")
        return
    people, left = report.people.items(), report.hours_left
    rows = [[n, p.cells, _time(p.active_hours), _pace(p.cells_per_hour), p.training or ""] for n, p in people]
    ahead = "No decision has been timed, so the time left is not measured."
    if left.value is not None:
        spread = " ({} to {})".format(*map(_time, left.interval)) if left.interval else ""
        ahead = (
            f"At this pace the {counted(report.cells_left, 'cell')} left take "
            f"{_time(left.value)}{spread} of work."
        )
    notes = [ahead, "Time is that of decisions on the screen, without pauses of over two minutes."]
    yield Section("Pace", [["", "cells", "active", "cells an hour", "training"], *rows], notes)
    rows = [[name, _rate(each.changed), _rate(each.accepted_wrong)] for name, each in people]
    notes = [
        "A label that nobody looked at again cannot have been changed, so these are no error rates.",
        "Brackets hold a 95% interval over documents. A pace needs two documents to have one.",
    ]
    yield Section(
        "Labels that did not stand", [["", "changed by others", "accepted, and wrong"], *rows], notes
    )
