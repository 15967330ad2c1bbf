"""Agreement part by part, so that one cell of a long table counts for one cell of it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations

from msgspec import Struct

from labeller.core.field_types import type_of
from labeller.core.pairing import PartPair, paired_parts
from labeller.core.parts import OMITTED
from labeller.core.schema import Field
from labeller.quality.agreement import Rated, Rating, positive_agreement
from labeller.quality.matching import comparable
from labeller.quality.statistics.figures import Figure
from labeller.quality.statistics.jackknife import share

_ByDocument = defaultdict[str, Counter[str]]


class PartAgreement(Struct, frozen=True, omit_defaults=True):
    match_rate: Figure
    """Over pairs of parts. A row that one side lacks counts once for each of its stated parts."""
    positive_agreement: Figure
    fields: dict[str, "PartAgreement"] = {}
    columns: dict[str, "PartAgreement"] = {}
    """Of a field: by the path of a key, without the numbers of rows."""


def has_parts(field: Field) -> bool:
    return type_of(field).has_items or type_of(field).has_keys


def measure_parts(cells: Sequence[Rated]) -> PartAgreement | None:
    """None where every cell is a single part."""
    if not any(has_parts(cell.field) for cell in cells):
        return None
    counts: dict[str, dict[str, _ByDocument]] = defaultdict(lambda: defaultdict(lambda: defaultdict(Counter)))
    for cell in cells:
        for one, other in combinations(cell.ratings, 2):
            for pair in _compared(cell.field, one, other):
                values = pair.left_stated + pair.right_stated
                counts[cell.field.name][pair.column][cell.doc].update(
                    pairs=1, matched=int(pair.matches), values=values, positive=values * pair.matches
                )
    fields = {
        name: PartAgreement(
            *_figures(columns.values()),
            columns={column: PartAgreement(*_figures([own])) for column, own in columns.items() if column},
        )
        for name, columns in counts.items()
        if columns
    }
    return PartAgreement(*_figures(own for columns in counts.values() for own in columns.values()), fields)


def _compared(field: Field, one: Rating, other: Rating) -> Iterator[PartPair]:
    if not comparable(one.value, other.value):
        return
    units = one.unit, other.unit
    for pair in paired_parts(field, one.value, other.value, "agreement", one.evidence, other.evidence, units):
        on_both_sides = pair.left_path is not None and pair.right_path is not None
        is_labelled = pair.left is not OMITTED and pair.right is not OMITTED
        if is_labelled and (on_both_sides or pair.left_stated or pair.right_stated):
            yield pair


def _figures(columns: Iterable[_ByDocument]) -> tuple[Figure, Figure]:
    documents: _ByDocument = defaultdict(Counter)
    for column in columns:
        for doc, counts in column.items():
            documents[doc].update(counts)
    totals = list(documents.values())
    return share((each["matched"], each["pairs"]) for each in totals), positive_agreement(totals)
