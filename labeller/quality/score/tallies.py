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


RATIOS: dict[str, Callable[[CountRow], CountRow]] = {
    "f1": lambda row: (2 * row[RIGHT], 2 * row[RIGHT] + errors(row)[1]),
    "precision": lambda row: (row[RIGHT], row[RIGHT] + row[INVENTED] + row[WRONG]),
    "recall": lambda row: (row[RIGHT], row[RIGHT] + row[MISSED] + row[WRONG]),
    "accuracy": accurate,
    "overall_accuracy": lambda row: (row[RIGHT] + row[ABSENT], sum(row[:VALUED])),
    "not_found_precision": lambda row: (row[ABSENT], row[ABSENT] + row[MISSED]),
    "hallucination_rate": lambda row: (row[INVENTED], row[INVENTED] + row[ABSENT]),
}
"""Each metric's numerator and denominator."""


def one_cell(column: int, is_valued: bool) -> CountRow:
    return (*(int(at == column) for at in range(VALUED)), int(is_valued), int(is_valued and column <= ABSENT))


def group_score(rows: CountRows) -> GroupScore:
    return GroupScore(
        Tally(*summed(rows)[:VALUED]),
        share(rows, RATIOS["precision"]),
        share(rows, RATIOS["recall"]),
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
