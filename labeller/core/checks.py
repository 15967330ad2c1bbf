"""The cross-field checks of `schema.toml`, applied to one document's gold values."""

from calendar import monthrange
from collections.abc import Callable, Mapping, Sequence
from datetime import date
from itertools import combinations
from typing import NamedTuple

from labeller.core.field_types import show_value, type_of
from labeller.core.plain_text import counted, one_line
from labeller.core.schema import Check, DocumentType, Field, Value
from labeller.core.values.units import DAYS_IN_A_MONTH


class BrokenCheck(NamedTuple):
    kind: str
    fields: tuple[str, ...]
    """Those that take part in the contradiction, by their names today."""
    words: str
    """One sentence, without a full stop."""


Labelled = Sequence[tuple[Field, Value]]


def broken_checks(doc_type: DocumentType, values: Mapping[str, Value]) -> list[BrokenCheck]:
    """In `values` an unlabelled cell is absent, and not stated is None. Unlabelled cells break nothing."""
    broken = []
    for check in doc_type.checks:
        names = fields_of(doc_type, check)
        if check.kind == "requires" and names[0] not in values:
            continue
        labelled = [
            (doc_type.active[name], values[name])
            for name in names
            if name in values and name in doc_type.active
        ]
        if len(labelled) > 1 and (found := _CHECKS[check.kind](check, labelled)):
            broken.append(found)
    return broken


def fields_of(doc_type: DocumentType, check: Check) -> tuple[str, ...]:
    return tuple(doc_type.current_names[name] for name in check.fields)


def related_fields(doc_type: DocumentType, name: str) -> set[str]:
    """The fields that share a check with this one, give its unit, or take their unit from it."""
    groups = [fields_of(doc_type, check) for check in doc_type.checks]
    for field in doc_type.active.values():
        if unit := field.match.unit_field:
            groups.append((field.name, doc_type.current_names.get(unit, unit)))
    return {other for group in groups if name in group for other in group if other in doc_type.active} - {
        name
    }


def _shown(field: Field, value: Value) -> str:
    return f"{field.name} ({one_line(show_value(field, value), 60)})"


def _requires(check: Check, labelled: Labelled) -> BrokenCheck | None:
    (first, value), *others = labelled
    lacking = [field.name for field, other in others if other is None]
    if value is None or not lacking:
        return None
    verb = "is" if len(lacking) == 1 else "are"
    words = f"{_shown(first, value)} needs {' and '.join(lacking)}, which {verb} not stated"
    return BrokenCheck("requires", (first.name, *lacking), words)


def _order(check: Check, labelled: Labelled) -> BrokenCheck | None:
    for (one, low), (other, high) in combinations([pair for pair in labelled if pair[1] is not None], 2):
        dates = type_of(one).is_date
        if _days(low)[0] > _days(high)[1] if dates else low > high:
            words = f"{_shown(one, low)} is {'after' if dates else 'above'} {_shown(other, high)}"
            return BrokenCheck("order", (one.name, other.name), words)
    return None


def _term(check: Check, labelled: Labelled) -> BrokenCheck | None:
    """A partial date stands for any of its days, so the check is broken only if none of them fits."""
    stated = [pair for pair in labelled if pair[1] is not None]
    if len(stated) < 3:
        return _order(check, [pair for pair in stated if type_of(pair[0]).is_date])
    (start_field, start), (length_field, length), (end_field, end) = stated
    if (period := type_of(length_field).period(length_field, length)) is None:
        return _order(check, stated[::2])
    months, least, in_business_days = period
    # Weekends and holidays stretch business days by up to a half.
    most = least * 3 // 2 + 4 if in_business_days else least
    (first, last), (end_first, end_last) = _days(start), _days(end)
    # A term that starts on 1 March ends on the last of February or on 1 March, as the drafter counts.
    earliest, latest = _months_after(first, months) + least - 1, _months_after(last, months) + most
    early, late = earliest - end_last.toordinal(), end_first.toordinal() - latest
    if max(early, late) <= check.slack_days:
        return None
    off = max(early, late)
    size = counted(off, "day") if off < 90 else "about " + counted(round(off / DAYS_IN_A_MONTH), "month")
    words = (
        f"{_shown(start_field, start)} plus {_shown(length_field, length)} ends "
        f"{size} {'after' if early > 0 else 'before'} {_shown(end_field, end)}"
    )
    return BrokenCheck("term", (start_field.name, length_field.name, end_field.name), words)


def _days(value: str) -> tuple[date, date]:
    """The first and the last day that a date can mean."""
    year, *rest = map(int, value.split("-"))
    if len(rest) == 2:
        return (date(year, *rest),) * 2
    first, last = (rest[0], rest[0]) if rest else (1, 12)
    return date(year, first, 1), date(year, last, monthrange(year, last)[1])


def _months_after(day: date, months: int) -> int:
    """As an ordinal, since a mistyped length may lead beyond the calendar, which repeats every 400 years."""
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    cycles, year = divmod(year - 1, 400)
    within = date(year + 1, month + 1, min(day.day, monthrange(year + 1, month + 1)[1]))
    return within.toordinal() + cycles * 146_097


_CHECKS: dict[str, Callable[[Check, Labelled], BrokenCheck | None]] = {
    "term": _term,
    "requires": _requires,
    "order": _order,
}
