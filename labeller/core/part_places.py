"""Where each part of a value stands in the text, and which parts are missing from it."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence

from labeller.core.document import FrozenText
from labeller.core.field_types import type_of, value_key
from labeller.core.field_types.base import MOST_PLACES, Part, ranked_places
from labeller.core.field_types.containers import part_of
from labeller.core.parts import joined
from labeller.core.row_places import ROW_REACH, RowPlacer, RowPlaces, SoughtValue, Stretches
from labeller.core.scanning.folding import Place, is_whole
from labeller.core.scanning.scans import Scans
from labeller.core.scanning.terms import earliness
from labeller.core.schema import Field, Value
from labeller.core.values.units import CURRENCY_CODES

MOST_SPANS = 50
_BESIDE_ITS_OBJECT = 200


class PartPlaces:
    """One search for one value. Places inside the hinted stretches come first."""

    def __init__(
        self, frozen: FrozenText, scans: Scans, field: Field, value: Value, hints: Sequence[Place]
    ) -> None:
        self.best: dict[str, Place] = {}
        """By path."""
        self.others: list[tuple[str, Place]] = []
        self.missing: list[Part] = []
        self._frozen, self._scans = frozen, scans
        self._keys: dict[tuple[int, str], Field] = {}
        self._places: dict[tuple[int, Hashable], list[Place]] = {}
        parts, stretches = list(self._members(Part("", field, value))), Stretches(hints)
        self._place_scalars([part for part in parts if not _is_list(part)], stretches)
        for part in filter(_is_list, parts):
            self._place_list(part, stretches)

    def _members(self, whole: Part) -> Iterator[Part]:
        """The stated scalars and the lists in a value, through any objects."""
        path, field, value = whole
        if type_of(field).has_keys and isinstance(value, dict):
            for name, inner in value.items():
                if name in field.keys:
                    key = self._member(field, name, field.keys[name])
                    yield from self._members(Part(joined(path, name), key, inner))
        elif _is_list(whole):
            yield whole
        else:
            yield from (Part(path, *each) for each in type_of(field).searched_parts(field, value))

    def _member(self, field: Field, name: str, declared: Field | None) -> Field:
        if (id(field), name) not in self._keys:
            self._keys[id(field), name] = part_of(field, declared)
        return self._keys[id(field), name]

    def _place_scalars(self, parts: list[Part], hints: Stretches) -> None:
        """A scalar, or the keys of an object, which stand near the first of them."""
        first: int | None = None
        for part in sorted(parts, key=lambda part: _says_little(part.field)):
            found = ranked_places(self._scans, part.field, part.value)
            found.sort(key=lambda at: (at[0] not in hints, 0 if first is None else abs(at[0] - first) // 100))
            if not found:
                self.missing += [part] if _can_locate(part) else []
            elif first is None or _can_locate(part) or abs(found[0][0] - first) < _BESIDE_ITS_OBJECT:
                first = found[0][0] if first is None else first
                self.best[part.path] = found[0]
                self.others += ((part.path, place) for place in found[1:MOST_SPANS])

    def _place_list(self, whole: Part, hints: Stretches) -> None:
        item = self._member(whole.field, "", whole.field.of)
        members = [list(self._members(Part("", item, value))) for value in whole.value]
        rows = [[part for part in row if not _is_list(part)] for row in members]
        nearness = self._scans.nearness(item).score
        placer = RowPlacer(
            self._frozen, self._scans.lines, hints, lambda *at: (0.01 + nearness(*at)) * earliness(at[0])
        )
        placed = placer.place([list(map(self._sought, row)) for row in rows])
        for row, places in zip(rows, placed, strict=True):
            self._place_frequent(row, places)
        stated = Counter(part.path for row in rows for part in row)
        found = Counter(column for places in placed for column in places)
        for index, (row, places) in enumerate(zip(members, placed, strict=True)):
            for part in row:
                own = Part(joined(whole.path, str(index), part.path), part.field, part.value)
                if _is_list(part):
                    self._place_list(own, Stretches([around(places.values())]) if places else hints)
                elif part.path in places:
                    self.best[own.path] = places[part.path]
                # A column that seldom stands in its rows, as a currency in a heading, may be anywhere.
                elif _can_locate(part) and (
                    found[part.path] * 2 >= stated[part.path] or not self._sought(part).places
                ):
                    self.missing.append(own)
        if len(rows) == 1 and len(rows[0]) == 1:
            path = joined(whole.path, "0", rows[0][0].path)
            self.others += ((path, at) for at in ranked_places(self._scans, *rows[0][0][1:])[:MOST_SPANS])

    def _sought(self, part: Part) -> SoughtValue:
        _, field, value = part
        key = id(field), value_key(field, value)
        if key not in self._places:
            self._places[key] = _all_places(self._scans, part)
        is_currency = isinstance(value, str) and value in CURRENCY_CODES
        weight = 1 if _can_locate(part) and not is_currency else 0.25
        return SoughtValue(part.path, self._places[key], weight)

    def _place_frequent(self, row: list[Part], places: RowPlaces) -> None:
        """The text is searched for only so many places of one value, so a later row looks in its own line."""
        for part in row:
            if places and part.path not in places and len(self._sought(part).places) >= MOST_PLACES:
                text, (start, end) = self._frozen.text, around(places.values())
                first = min(places.values())[0]
                start = max(start, text.rfind("\n", start, first) + 1)
                line = Scans(text[start:end].partition("\n")[0], self._scans.mentions.conventions)
                for at in _all_places(line, part)[:1]:
                    if is_whole(text, start + at[0], start + at[1]):
                        places[part.path] = start + at[0], start + at[1]


def around(places: Iterable[Place]) -> Place:
    """The stretch in which the rest of a row may stand."""
    starts, ends = zip(*places, strict=True)
    return max(0, min(starts) - ROW_REACH), max(ends) + ROW_REACH


def _all_places(scans: Scans, part: Part) -> list[Place]:
    path, field, value = part
    field_type = type_of(field)
    if type(value) not in field_type.holds:
        return []
    sure, doubtful = (field_type.places_in_row if path else field_type.places)(scans, field, value)
    # An item that stands alone has no row to vouch for a doubtful place.
    return sorted({*sure, *doubtful} if path else set(sure or doubtful))


def _is_list(part: Part) -> bool:
    return type_of(part.field).has_items and isinstance(part.value, list)


def _can_locate(part: Part) -> bool:
    return type_of(part.field).can_locate(part.field)


def _says_little(part: Field) -> bool:
    """An amount says more about where an object stands than its currency or period does."""
    return type_of(part).is_free_text or type_of(part).has_choices
