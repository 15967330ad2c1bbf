"""Agreement beyond chance. Each coefficient is a function of counts that add up across documents.

Units may come from several groups, such as fields. Chance is then worked out within each group, since
nobody earns credit for not giving one field's choice in another. None means undefined: no variation.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import Any


def count_unit(counts: Counter[Any], ratings: Sequence[Hashable], group: str = "") -> None:
    """Add one unit's categories. Cohen's kappa needs the same rater in the same place each time."""
    size = len(ratings)
    if size < 2:
        return
    counts["units", group, size] += 1
    counts["same", group, size] += sum(map(ratings.count, ratings)) - size
    for place, category in enumerate(ratings):
        counts["later" if place else "first", group, category] += 1


def sizes(counts: Iterable[Any]) -> set[int]:
    """How many ratings the units have."""
    return {key[2] for key in counts if key[0] == "units"}


def _margins(counts: Counter[Any]) -> tuple[float, list[list[list[int]]]]:
    """The ratings that agree and, by group and category, the counts in first place and in later places."""
    agreeing = 0.0
    groups: dict[str, dict[Hashable, list[int]]] = defaultdict(dict)
    for (what, group, key), count in counts.items():
        if what == "same":
            agreeing += count / (key - 1)
        elif what != "units" and count:
            groups[group].setdefault(key, [0, 0])[what == "later"] += count
    return agreeing, [list(group.values()) for group in groups.values()]


def _beyond_chance(observed: float, expected: float) -> float | None:
    """From the disagreement that was seen and that chance would give."""
    return 1 - observed / expected if expected > 1e-9 else None


def cohen_kappa(counts: Counter[Any]) -> float | None:
    agreeing, groups = _margins(counts)
    units = [sum(first for first, _ in group) for group in groups]
    chance = sum(sum(a * b for a, b in group) / n for group, n in zip(groups, units, strict=True))
    return _beyond_chance(sum(units) - agreeing / 2, sum(units) - chance)


def _pooled(counts: Counter[Any], drawn: int) -> float | None:
    agreeing, groups = _margins(counts)
    ratings, expected = 0, 0.0
    for group in groups:
        total = sum(map(sum, group))
        ratings += total
        expected += (total**2 - sum((a + b) ** 2 for a, b in group)) / (total - drawn)
    return _beyond_chance(ratings - agreeing, expected)


def fleiss_kappa(counts: Counter[Any]) -> float | None:
    """It applies only where every unit has the same number of ratings."""
    return _pooled(counts, 0)


def krippendorff_alpha(counts: Counter[Any]) -> float | None:
    """Nominal. It differs from Fleiss' kappa in drawing chance pairs without replacement."""
    return _pooled(counts, 1)
