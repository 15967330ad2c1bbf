"""Pairing two sets one to one, so that the pairs weigh the most."""

from collections.abc import Mapping

Weights = Mapping[int, Mapping[int, float]]
"""For each left member, the right members that it could pair with, and the weight of each, above 0."""


def heaviest_pairs(weights: Weights) -> dict[int, int]:
    best = {left: max(fits, key=fits.__getitem__) for left, fits in weights.items() if fits}
    # Where no two want the same partner nothing can be better, and NumPy need not be loaded.
    return best if len(set(best.values())) == len(best) else _solved(weights)


def _solved(weights: Weights) -> dict[int, int]:
    import lap
    import numpy

    pairs = {}
    for lefts, rights in _connected(weights):
        column = {right: index for index, right in enumerate(rights)}
        costs = numpy.zeros((len(lefts), len(rights)))
        for row, left in enumerate(lefts):
            for right, weight in weights[left].items():
                costs[row, column[right]] = -weight
        _, chosen, _ = lap.lapjv(costs, extend_cost=True)
        for row, index in enumerate(chosen):
            if index >= 0 and costs[row, index] < 0:
                pairs[lefts[row]] = rights[index]
    return pairs


def _connected(weights: Weights) -> list[tuple[list[int], list[int]]]:
    """Groups that compete for no member of another group, so that each is solved alone."""
    wanted_by: dict[int, list[int]] = {}
    for left, fits in weights.items():
        for right in fits:
            wanted_by.setdefault(right, []).append(left)
    groups = []
    seen: set[int] = set()
    for first, fits in weights.items():
        if first in seen or not fits:
            continue
        seen.add(first)
        lefts, rights = [first], []
        for left in lefts:
            for right in weights[left]:
                if right in wanted_by:
                    rights.append(right)
                    rivals = [rival for rival in wanted_by.pop(right) if rival not in seen]
                    seen.update(rivals)
                    lefts += rivals
        groups.append((lefts, rights))
    return groups
