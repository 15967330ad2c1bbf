"""The native match rules: when two canonical values count as the same for a score or for agreement."""

from collections.abc import Mapping
from decimal import Decimal

from msgspec.structs import replace

from labeller.core.field_types import value_key
from labeller.core.plain_text import counted
from labeller.core.schema import Field, Value
from labeller.quality.similarity import why_unlike

Units = tuple[Value, Value]
"""Each side's value of the field's `match.unit_field`."""

NO_UNITS: Units = (None, None)
_ANY = Field()
_HALF_A_CENT = Decimal("0.005")


def agree(field: Field, one: Value, other: Value, units: Units = NO_UNITS) -> bool:
    """Symmetric: tolerance is a share of the larger number, and only parts that both labelled count."""
    return _why(field, one, other, units, True) is None


def why_not(field: Field, gold: Value, predicted: Value, units: Units = NO_UNITS) -> str | None:
    """None if the prediction counts as the gold value, and otherwise the reason in words."""
    return _why(field, gold, predicted, units, False)


def units_of(field: Field, one: Mapping[str, Value], other: Mapping[str, Value]) -> Units:
    """From each side's values for the whole document."""
    name = field.match.unit_field
    return (one.get(name), other.get(name)) if name else NO_UNITS


def comparable(one: Value, other: Value) -> bool:
    """Two partial labels with no part in common neither agree nor disagree."""
    both_in_parts = isinstance(one, dict) and isinstance(other, dict)
    return not both_in_parts or one == other or not one.keys().isdisjoint(other)


def _why(field: Field, gold: Value, given: Value, units: Units, mutual: bool) -> str | None:
    if gold == given and isinstance(gold, bool) == isinstance(given, bool):
        return None
    if field.type == "checklist" and not mutual:
        # A system that raises no flag has answered every item.
        gold, given = dict.fromkeys(field.items, False) if gold is None else gold, given or {}
    if gold is None:
        return "invented: the gold is not stated"
    if given is None:
        return "missed: the gold has a value"
    if isinstance(gold, str) and isinstance(given, str):
        return _strings(field, gold, given)
    if isinstance(gold, dict) and isinstance(given, dict):
        return _parts(field, gold, given, mutual)
    if isinstance(gold, list) and isinstance(given, list):
        return _items(field, gold, given, mutual)
    if type(gold) in (int, Decimal) and type(given) in (int, Decimal):
        return _numbers(field, gold, given, units, mutual)
    return "the opposite answer" if type(gold) is type(given) is bool else "another kind of value"


def _strings(field: Field, gold: str, given: str) -> str | None:
    if field.type in ("text", "name"):
        return why_unlike(field, gold, given)
    if field.type == "duration":
        return None if value_key(field, gold) == value_key(field, given) else "another length of time"
    if field.type == "date" and gold.startswith(given):
        return "the date is less precise than the gold"
    if field.type == "date" and given.startswith(gold):
        return "the date is more precise than the gold"
    return f"another {field.type}"


def _numbers(field: Field, gold: Decimal, given: Decimal, units: Units, mutual: bool) -> str | None:
    tolerance = field.match.tolerance

    def close(one: Decimal, other: Decimal) -> bool:
        return abs(one - other) <= tolerance * (max(abs(one), abs(other)) if mutual else abs(one))

    if close(gold, given):
        return None
    ours, theirs = (field.match.factors.get(unit) if isinstance(unit, str) else None for unit in units)
    converted = ""
    if ours and theirs and ours != theirs:
        gold, given, converted = gold * ours, given * theirs, f" once {units[1]} is turned into {units[0]}"
        # A yearly rent seldom divides into whole cents, so each side may have been rounded.
        rounded = field.type == "money" and abs(gold - given) <= _HALF_A_CENT * (ours + theirs)
        if rounded or close(gold, given):
            return None
    if not gold:
        return "the gold is zero"
    allowed = f", and {(tolerance * 100).normalize():f}% is allowed" if tolerance else ""
    off = Decimal(abs(given - gold)) * 100 / abs(gold)
    size = f"{off:,.1f}%" if off >= Decimal("0.1") else "less than 0.1%"
    return f"{size} {'above' if given > gold else 'below'} the gold{converted}{allowed}"


def _parts(field: Field, gold: dict[str, Value], given: dict[str, Value], mutual: bool) -> str | None:
    if mutual and not comparable(gold, given):
        return "no part is labelled on both sides"
    reasons = []
    for name, part in gold.items():
        if mutual and name not in given:
            continue
        if field.type == "checklist":
            why = _flag(part, given.get(name, False))
        else:
            key = field.keys.get(name, _ANY)
            why = _why(key, part, given.get(name), units_of(key, gold, given), mutual)
        if why:
            reasons.append(f"{name}: {why}")
    return "; ".join(reasons) or None


def _flag(gold: Value, given: Value) -> str | None:
    if gold == given:
        return None
    if gold and given:
        return f"raised as {given}, and the gold is {gold}"
    return "not raised" if gold else "raised, and not expected"


def _items(field: Field, gold: list[Value], given: list[Value], mutual: bool) -> str | None:
    item = field.of or _ANY
    if item.match == _ANY.match and (field.match.tolerance or field.match.similarity):
        item = replace(item, match=field.match)
    if len(gold) != len(given):
        return f"it has {counted(len(given), 'item')}, and the gold has {len(gold)}"
    if field.match.ordered:
        reasons = (_why(item, *pair, NO_UNITS, mutual) for pair in zip(gold, given, strict=True))
        return next((f"item {number}: {why}" for number, why in enumerate(reasons, 1) if why), None)
    if value_key(field, gold) == value_key(field, given):
        return None
    fits = [[n for n, b in enumerate(given) if not _why(item, a, b, NO_UNITS, mutual)] for a in gold]
    unpaired = len(gold) - _most_pairs(fits)
    return f"no match for {unpaired} of the gold's {counted(len(gold), 'item')}" if unpaired else None


def _most_pairs(fits: list[list[int]]) -> int:
    """One to one, by augmenting paths. Fuzzy matches are not transitive, so first fit would miss pairs."""
    owners: dict[int, int] = {}
    held: dict[int, int] = {}
    for start in range(len(fits)):
        reached_from: dict[int, int] = {}
        waiting, free = [start], None
        while waiting and free is None:
            left = waiting.pop()
            for right in fits[left]:
                if right not in reached_from:
                    reached_from[right] = left
                    if right not in owners:
                        free = right
                        break
                    waiting.append(owners[right])
        while free is not None:
            left = reached_from[free]
            given_up = held.get(left)
            owners[free], held[left] = left, free
            free = given_up
    return len(owners)
