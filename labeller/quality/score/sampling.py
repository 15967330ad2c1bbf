"""Drawing a stratified random sample of cells.

Each cell has a random number that only the seed decides, and a stratum gives those with the lowest. So a
larger sample with the same seed holds the smaller one, and no label is wasted.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from hashlib import blake2b

from labeller.core.records import CellKind, Stratum

Kinds = tuple[CellKind, ...]

_LEAST = 2
"""Cells from each stratum, since one shows no spread."""
_IN_PROPORTION = {False: 0.92, True: 0.25}
"""By whether two runs are compared: the share of the labels that is spread evenly. With 0.92, no figure's
variance is more than 1.09 times that of a plain random sample, whatever the errors are like."""
_PULL: dict[bool, dict[CellKind, float]] = {
    False: {"differ": 2, "alike": 1, "doubtful": 1},
    True: {"differ": 1, "alike": 0.25},
}
"""How much each kind of cell attracts the other labels."""


def random_number(seed: int, *names: str) -> bytes:
    return blake2b("\0".join((str(seed), *names)).encode(), digest_size=12).digest()


def draw(
    cells: Iterable[tuple[str, str, CellKind]],
    size: int,
    seed: int,
    *,
    compared: bool = False,
    earlier: Sequence[Stratum] = (),
) -> tuple[Stratum, ...]:
    """With the `earlier` strata of the same seed, `size` more. New documents first get their equal share."""
    reached = {
        kind: max((random_number(seed, *cell) for cell in each.cells), default=b"")
        for each in earlier
        for kind in each.kinds
    }
    sizes: Counter[CellKind] = Counter()
    kept: Counter[CellKind] = Counter()
    lowest: dict[CellKind, list[tuple[bytes, str, str]]] = {}
    for doc, field, kind in cells:
        number, found = random_number(seed, doc, field), lowest.setdefault(kind, [])
        sizes[kind] += 1
        kept[kind] += number <= reached.get(kind, b"")
        found.append((number, doc, field))
        if len(found) > 4 * (wanted := kept[kind] + size + _LEAST):
            found[:] = sorted(found)[:wanted]
    groups = [each.kinds for each in earlier] or _groups(sizes, size, compared)
    least = [sum(kept[kind] for kind in kinds) for kinds in groups]
    by_group = [{kind: sizes[kind] for kind in kinds} for kinds in groups]
    strata = []
    for own, count in zip(by_group, allocation(by_group, sum(least) + size, compared, least), strict=True):
        taken = sorted(cell for kind in own for cell in lowest.get(kind, ()))[:count]
        strata.append(Stratum(tuple(own), tuple(own.values()), tuple(sorted(each[1:] for each in taken))))
    return tuple(strata)


def _groups(sizes: Mapping[CellKind, int], size: int, compared: bool) -> list[Kinds]:
    """A kind that would get too few cells of its own joins its neighbour."""
    singly = [{kind: n} for kind, n in sizes.items()]
    shares = dict(zip(sizes, _shares(singly, compared), strict=True))

    def apart(first: CellKind, *others: CellKind) -> list[Kinds]:
        alone = [kind for kind in others if shares.get(kind, 0) * size >= _LEAST]
        return [(first, *(kind for kind in others if kind not in alone)), *((kind,) for kind in alone)]

    groups = [*apart("differ", "alike"), *apart("given", "doubtful", "not_given")]
    if size < _LEAST * sum(any(sizes.get(kind) for kind in kinds) for kinds in groups):
        return [tuple(kind for kinds in groups for kind in kinds)]
    return groups


def _shares(groups: Sequence[Mapping[CellKind, int]], compared: bool) -> list[float]:
    sizes = [sum(each.values()) for each in groups]
    pulls = [sum(_PULL[compared].get(kind, 0) * n for kind, n in each.items()) for each in groups]
    even = _IN_PROPORTION[compared] if any(pulls) else 1
    return [
        even * size / (sum(sizes) or 1) + (1 - even) * pull / (sum(pulls) or 1)
        for size, pull in zip(sizes, pulls, strict=True)
    ]


def allocation(
    groups: Sequence[Mapping[CellKind, int]], size: int, compared: bool, least: Sequence[int]
) -> list[int]:
    """How many cells each stratum gives. One that runs out leaves its share to the others."""
    sizes, shares = [sum(each.values()) for each in groups], _shares(groups, compared)
    counts = [min(whole, max(_LEAST, n)) for whole, n in zip(sizes, least, strict=True)]
    while (left := min(size, sum(sizes)) - sum(counts)) > 0:
        unfilled = (at for at, whole in enumerate(sizes) if counts[at] < whole)
        at = max(unfilled, key=lambda at: shares[at] / (counts[at] + 0.5))
        counts[at] += min(1 + left // 1000, sizes[at] - counts[at])
    return counts
