from decimal import Decimal

import pytest

from labeller.core.checks import broken_checks, related_fields
from labeller.core.schema_text import parse_schema


def kind_with(check, length='"duration"'):
    return parse_schema(
        f"""format = 1
        [types.t]
        checks = [{check}]
        [types.t.fields]
        start = {{ type = "date", was = ["begin"] }}
        end = "date"
        length = {length}
        low = "money"
        high = "money"
        gone = {{ type = "money", retired = true }}
        """
    ).type("t")


TERM = '{ kind = "term", fields = ["begin", "length", "end"], slack_days = 0 }'


@pytest.mark.parametrize(
    ("start", "length", "end", "words"),
    [
        ("2024-03-01", "2 years", "2026-02-28", None),
        ("2024-03-01", "2 years", "2026-03-01", None),
        ("2024-03-01", "2 years", "2026-03-02", "1 day before"),
        ("2024-03-01", "2 years", "2025-02-28", "about 12 months after"),
        ("2024-01-31", "1 month", "2024-02-29", None),
        ("2024-03", "1 year 6 months", "2025-09-20", None),
        ("2024", "1 year", "2025-12", None),
        ("2024", "1 year", "2027", "before"),
        ("2024-03-01", "20 business days", "2024-03-29", None),
        ("2024-03-01", "999999 years", "2025-03-01", "after"),
        ("2024-03-01", None, "2023-03-01", "is after"),
        ("2024-03-01", None, "2024", None),
        (None, "2 years", "2024", None),
    ],
)
def test_start_plus_length_against_end(start, length, end, words):
    broken = broken_checks(kind_with(TERM), {"start": start, "length": length, "end": end})
    assert [words in each.words for each in broken] == ([True] if words else [])


@pytest.mark.parametrize(
    ("unit", "fits", "too_long"), [("months", 18, 19), ("years", Decimal("1.5"), 2), ("days", 547, 600)]
)
def test_a_length_is_counted_in_its_unit(unit, fits, too_long):
    kind = kind_with(TERM, f'{{ type = "number", unit = "{unit}" }}')
    dates = {"start": "2024-01-01", "end": "2025-06-30"}
    assert not broken_checks(kind, dates | {"length": fits})
    [broken] = broken_checks(kind, dates | {"length": too_long})
    assert broken.fields == ("start", "length", "end")


def test_only_not_stated_breaks_a_requirement():
    kind = kind_with('{ kind = "requires", fields = ["low", "high", "gone"] }')
    for values in ({"low": 1}, {"low": None, "high": None}, {"high": None}, {"low": 0, "high": 0}):
        assert not broken_checks(kind, values)
    [broken] = broken_checks(kind, {"low": 0, "high": None})
    assert broken.words == "low (0.00) needs high, which is not stated"
    assert related_fields(kind, "low") == {"high"}


def test_order():
    kind = kind_with('{ kind = "order", fields = ["low", "high"] }')
    assert not broken_checks(kind, {"low": 2, "high": 2})
    assert broken_checks(kind, {"low": 3, "high": 2})[0].words == "low (3.00) is above high (2.00)"
