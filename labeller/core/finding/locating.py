"""The places that state a given value, by its meaning."""

from collections.abc import Iterator
from decimal import Decimal
from itertools import islice

from msgspec.structs import replace

from labeller.core.field_types import value_key
from labeller.core.finding.addresses import find_address
from labeller.core.finding.folding import Place
from labeller.core.finding.phrases import find_phrase
from labeller.core.finding.scans import Scans
from labeller.core.schema import NUMERIC, Field, Value
from labeller.core.values.units import CURRENCY_CODES, same_currency

_MOST_PLACES = 2000
_BESIDE_A_TERM = 0.5
_YEAR = Field(type="integer")
_CATCH_ALLS = ("other", "others", "unknown", "none", "unclear", "sonstige", "sonstiges", "andere")


def can_locate(field: Field) -> bool:
    """Whether it means anything that the text does not contain a value of this field."""
    if field.type == "object":
        return any(map(can_locate, field.keys.values()))
    if field.type == "list":
        return field.of is None or can_locate(field.of)
    return field.type not in ("boolean", "choice", "checklist")


def part_of(field: Field, part: Field | None) -> Field:
    """A key or an item, which is looked for near its own terms and those of the whole."""
    part = part or Field()
    terms = (*part.search, *field.terms, *part.terms)
    return replace(part, search=tuple(dict.fromkeys(terms)))


def scalars(field: Field, value: Value) -> Iterator[tuple[Field, Value]]:
    """The stated single values in a value."""
    if field.type == "list" and isinstance(value, list):
        item_field = part_of(field, field.of)
        for item in value:
            yield from scalars(item_field, item)
    elif field.type == "object" and isinstance(value, dict):
        for name, part in value.items():
            if name in field.keys:
                yield from scalars(part_of(field, field.keys[name]), part)
    elif value is not None:
        yield field, value


def places(scans: Scans, field: Field, value: Value) -> list[Place]:
    """Every place of a single value, best first."""
    sure, doubtful = _unranked(scans, field, value)
    if len(sure) + len(doubtful) < 2:
        return sure or doubtful
    score = scans.nearness(field).score
    return [
        place
        for group in (sure, doubtful)
        for place in sorted(group[:_MOST_PLACES], key=lambda place: -score(*place) * earliness(place[0]))
    ]


def earliness(offset: int) -> float:
    """Contracts state their main terms early, and repeat or vary them later."""
    return 1 + 1 / (1 + offset / 5000)


def _unranked(scans: Scans, field: Field, value: Value) -> tuple[list[Place], list[Place]]:
    """Places that state just this value, and places that state it less plainly."""
    if field.type in NUMERIC and isinstance(value, int | Decimal) and not isinstance(value, bool):
        return _number_places(scans, field, value)
    if not isinstance(value, str):
        return [], []
    if field.type == "date":
        return _date_places(scans, field, value)
    if field.type == "duration":
        key = value_key(field, value)
        return [found[:2] for found in scans.mentions.of(field) if value_key(field, found.value) == key], []
    if field.address:
        return find_address(scans.plain, scans.folded, value), []
    found: list[Place] = []
    # The word "other" in a contract never says that a choice is "other".
    literal = () if field.type == "choice" and value.lower() in (*_CATCH_ALLS, field.abstain) else (value,)
    for phrase in (*literal, *field.synonyms.get(value, ())):
        found += islice(find_phrase(scans.plain, scans.folded, phrase), _MOST_PLACES)
    if not found and value in CURRENCY_CODES:
        amounts = scans.mentions.quantities
        found = [
            (one.start, one.end) for one in amounts if one.currency and same_currency(one.currency, value)
        ]
    return sorted(set(found)), []


def _date_places(scans: Scans, field: Field, value: str) -> tuple[list[Place], list[Place]]:
    within = [found for found in scans.mentions.of(field) if found.value.startswith(value)]
    sure = [found[:2] for found in within if found.value == value]
    doubtful = list(dict.fromkeys(found[:2] for found in within if found.value != value))
    if len(value) == 4 and value.isdecimal():
        sure = _number_places(scans, _YEAR, int(value))[0]
    return sure, doubtful


def _number_places(scans: Scans, field: Field, value: int | Decimal) -> tuple[list[Place], list[Place]]:
    equal = [found for found in scans.mentions.of(field, value) if found.value == value]
    bare = [found[:2] for found in equal if found.is_bare]
    if bare and -1000 < value < 1000:
        # Small numbers are everywhere, so one without its unit counts only beside a search term.
        score = scans.nearness(field).score
        bare = [place for place in bare if score(*place) >= _BESIDE_A_TERM]
    return [found[:2] for found in equal if not found.is_bare], bare
