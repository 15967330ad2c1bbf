"""Figures from rows of counts. Documents with equal counts share a row, so memory stays small."""

from collections import Counter
from collections.abc import Callable

from labeller.quality.score.scores import GroupScore, Tally
from labeller.quality.statistics.figures import NOT_MEASURED, Figure
from labeller.quality.statistics.jackknife import CountRow, CountRows, jackknife, share_of_rows, summed

# A row starts as a Tally does. Then come the cells whose gold is a value, and those of them that are right.
RIGHT, ABSENT, MISSED, INVENTED, WRONG, VALUED, VALUED_RIGHT = range(7)
CORE = 7
COLUMNS = {"right": RIGHT, "absent": ABSENT, "missed": MISSED, "invented": INVENTED, "wrong": WRONG}


def regrouped(rows: CountRows, pick: Callable[[CountRow], CountRow]) -> Counter[CountRow]:
    picked: Counter[CountRow] = Counter()
    for row, times in rows.items():
        picked[pick(row)] += times
    return picked


def share(rows: CountRows, pick: Callable[[CountRow], CountRow]) -> Figure:
    return share_of_rows(regrouped(rows, pick))


def errors(row: CountRow) -> CountRow:
    """True positives, and false ones of both kinds: all that F1 needs."""
    return row[RIGHT], row[MISSED] + row[INVENTED] + 2 * row[WRONG]


def f1_of(hits: int, misses: int) -> float | None:
    return 2 * hits / (2 * hits + misses) if hits or misses else None


def accurate(row: CountRow) -> CountRow:
    return row[VALUED_RIGHT], row[VALUED]


def group_score(rows: CountRows) -> GroupScore:
    return GroupScore(
        Tally(*summed(rows)[:VALUED]),
        share(rows, lambda row: (row[RIGHT], row[RIGHT] + row[INVENTED] + row[WRONG])),
        share(rows, lambda row: (row[RIGHT], row[RIGHT] + row[MISSED] + row[WRONG])),
        jackknife(regrouped(rows, errors), lambda row: f1_of(*row)),
        share(rows, accurate),
        sum(rows.values()),
    )


def lift(pairs: CountRows, statistic: Callable[[int, int], float | None]) -> Figure:
    """From rows that hold two counts of one run, then the same two of another."""

    def difference(row: CountRow) -> float | None:
        one, other = statistic(*row[:2]), statistic(*row[2:])
        return None if one is None or other is None else one - other

    figure = jackknife(pairs, difference, (-1.0, 1.0))
    return NOT_MEASURED if figure.value is None else figure
