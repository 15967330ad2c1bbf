"""Agreement between ratings of the same cells, overall and for each field."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from labeller.core.document import Span
from labeller.core.field_types import type_of
from labeller.core.parts import OMITTED, key_paths, put_at, value_at
from labeller.core.schema import Field, Value
from labeller.quality.matching import agree, comparable
from labeller.quality.statistics.coefficients import (
    cohen_kappa,
    count_unit,
    fleiss_kappa,
    krippendorff_alpha,
    sizes,
)
from labeller.quality.statistics.figures import NOT_MEASURED, UNDEFINED, Figure
from labeller.quality.statistics.jackknife import as_rows, jackknife, share

_KAPPA_BOUNDS = (-1.0, 1.0)


class Rating(Struct, frozen=True, gc=False):
    who: str
    value: Value
    unit: Value = None
    """The same rater's value of the field's `match.unit_field`."""
    evidence: tuple[Span, ...] = ()
    rule: str | None = None
    reason: str | None = None
    sources: dict[str, dict[str, Any]] = {}
    """By path, the rule and reason of each key that was decided on its own."""


class Rated(Struct, frozen=True, gc=False):
    doc: str
    field: Field
    ratings: Sequence[Rating]


class Coefficients(Struct, frozen=True):
    """None: it does not apply. Cohen's needs two fixed sides, and Fleiss' an equal number of ratings."""

    units: int
    cohen_kappa: Figure | None
    krippendorff_alpha: Figure
    fleiss_kappa: Figure | None


class Agreement(Struct, frozen=True):
    documents: int
    cells: int
    matches: int
    """The cells on which all ratings agree."""
    match_rate: Figure
    """Over pairs of ratings."""
    positive_agreement: Figure
    stated: Coefficients
    choices: Coefficients | None
    evidence_overlap: Figure
    """Of the pairs in which both sides gave evidence, those that share some text."""


class _Counts:
    """One document's, for one field or for all."""

    __slots__ = ("choices", "pairs", "stated")

    def __init__(self) -> None:
        self.pairs: Counter[str] = Counter()
        self.stated: Counter[Any] = Counter()
        self.choices: Counter[Any] = Counter()

    def add(self, other: "_Counts") -> None:
        self.pairs.update(other.pairs)
        self.stated.update(other.stated)
        self.choices.update(other.choices)


def measure(
    cells: Iterable[Rated], *, two_sides: bool = True
) -> tuple[Agreement, dict[str, Agreement], list[Rated]]:
    """Overall, by field, and the cells with a disagreement. With `two_sides`, each side keeps its place."""
    documents: dict[str, _Counts] = defaultdict(_Counts)
    fields: dict[str, list[_Counts]] = defaultdict(list)
    known: dict[tuple[Any, ...], _Counts] = {}
    differing = []
    for cell in cells:
        outcomes = tuple(
            _outcome(cell.field, one, other, shared)
            for one, other in combinations(cell.ratings, 2)
            if (shared := _shared(cell.field, one.value, other.value))
        )
        if not outcomes:
            continue
        # Most cells look alike, so their counts are made once and shared.
        stated = tuple(rating.value is not None for rating in cell.ratings)
        pattern = (
            cell.field.name,
            outcomes,
            stated,
            type_of(cell.field).categories(cell.field, [rating.value for rating in cell.ratings]),
        )
        counts = known.get(pattern) or known.setdefault(pattern, _count(*pattern))
        fields[cell.field.name].append(counts)
        documents[cell.doc].add(counts)
        if not counts.pairs["unanimous"]:
            differing.append(cell)
    by_field = {name: _figures(counts, two_sides) for name, counts in fields.items()}
    return _figures(list(documents.values()), two_sides), by_field, differing


def _shared(field: Field, one: Value, other: Value) -> tuple[Value, Value] | None:
    """The two values with only the keys that both labelled, or None if there is no such key."""
    if one == other or not type_of(field).has_keys:
        return (one, other) if comparable(one, other) else None
    ours: dict[str, Value] = {}
    theirs: dict[str, Value] = {}
    for key_path in key_paths(field):
        left, right = value_at(one, key_path), value_at(other, key_path)
        if left is not OMITTED and right is not OMITTED:
            put_at(ours, key_path, left)
            put_at(theirs, key_path, right)
    return (ours, theirs) if ours else None


def _outcome(
    field: Field, one: Rating, other: Rating, shared: tuple[Value, Value]
) -> tuple[bool, int, bool | None]:
    """Whether they match, how many of the two are stated, and whether their evidence overlaps."""
    overlap = None
    if one.evidence and other.evidence:
        overlap = any(
            a.doc == b.doc and a.start < b.end and b.start < a.end
            for a in one.evidence
            for b in other.evidence
        )
    matched = agree(field, *shared, (one.unit, other.unit))
    return matched, (one.value is not None) + (other.value is not None), overlap


def _count(
    name: str,
    outcomes: Sequence[tuple[bool, int, bool | None]],
    stated: Sequence[bool],
    categories: Sequence[Sequence[Value]],
) -> _Counts:
    counts = _Counts()
    counts.pairs.update(cells=1, unanimous=int(all(outcome[0] for outcome in outcomes)))
    for matched, values, overlap in outcomes:
        counts.pairs.update(pairs=1, matched=int(matched), values=values, positive=values * matched)
        counts.pairs.update(evidenced=int(overlap is not None), overlapping=int(bool(overlap)))
    count_unit(counts.stated, stated)
    for unit in categories:
        count_unit(counts.choices, unit, name)
    return counts


def positive_agreement(pairs: Sequence[Counter[str]]) -> Figure:
    """From each document's count of stated `values`, and of the `positive` ones that have a match."""
    positive = jackknife(
        Counter((p["positive"], p["values"]) for p in pairs), lambda row: row[0] / row[1] if row[1] else None
    )
    if positive.value is not None:
        hits, total = sum(p["positive"] for p in pairs), sum(p["values"] for p in pairs)
        return replace(positive, hits=hits, total=total)
    # Where cells were compared, nobody stated a value.
    return UNDEFINED if pairs else positive


def _figures(documents: list[_Counts], two_sides: bool) -> Agreement:
    pairs = [each.pairs for each in documents]
    choices = [each.choices for each in documents if each.choices]
    return Agreement(
        documents=len(documents),
        cells=sum(p["cells"] for p in pairs),
        matches=sum(p["unanimous"] for p in pairs),
        match_rate=share((p["matched"], p["pairs"]) for p in pairs),
        positive_agreement=positive_agreement(pairs),
        stated=_coefficients([each.stated for each in documents], two_sides),
        choices=_coefficients(choices, two_sides) if choices else None,
        evidence_overlap=share((p["overlapping"], p["evidenced"]) for p in pairs),
    )


def _coefficients(documents: list[Counter[Any]], two_sides: bool) -> Coefficients:
    if not documents:
        return Coefficients(0, NOT_MEASURED if two_sides else None, NOT_MEASURED, None)
    equal = len(sizes(key for counts in documents for key in counts)) == 1
    return Coefficients(
        sum(count for counts in documents for key, count in counts.items() if key[0] == "units"),
        jackknife(*as_rows(documents, cohen_kappa), _KAPPA_BOUNDS) if two_sides else None,
        jackknife(*as_rows(documents, krippendorff_alpha), _KAPPA_BOUNDS),
        jackknife(*as_rows(documents, fleiss_kappa), _KAPPA_BOUNDS) if equal and not two_sides else None,
    )
