from contextlib import suppress
from datetime import date
from decimal import Decimal

from hypothesis import given
from hypothesis import strategies as st

from labeller.core.errors import Unreadable
from labeller.core.field_types import conventions_of_column, editable, read_value, show_value, value_key
from labeller.core.schema import Field
from labeller.core.values import Conventions

conventions = st.builds(Conventions, st.sampled_from([None, ".", ","]), st.sampled_from([None, True, False]))
numbers = st.builds(
    lambda n, places: Decimal(n).scaleb(-places), st.integers(-(10**12), 10**12), st.integers(0, 9)
)
days = st.dates(date(1900, 1, 1), date(2199, 12, 31))
FIELDS = [
    *(
        Field(type=kind)
        for kind in ("text", "integer", "number", "money", "percent", "date", "duration", "boolean")
    ),
    Field(type="integer", unit="months"),
    Field(type="choice", choices=("may", "none")),
    Field(type="list", of=Field(type="money")),
    Field(type="object", keys={"a": Field(type="date")}),
    Field(type="checklist", items={"a": "red"}),
]
PIECES = (
    "0 1 12 000 2024 . , - / ( ) $ € % ½ ² ٣ e m k p y and one twenty hundred million half years months days "
    "May März st of [ ] { } ; a İ"
)
typed = st.lists(st.sampled_from([*PIECES.split(), " ", " ", "\n"]), max_size=8).map("".join)
anything = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.decimals() | st.text() | typed,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from("ab"), inner),
    max_leaves=3,
)


@given(typed | anything, conventions, conventions)
def test_any_input_is_refused_or_reads_to_a_fixed_point(raw, first, second):
    for field in FIELDS:
        conventions_of_column(field, [raw])
        value = None
        with suppress(Unreadable):
            value = read_value(field, raw, first)
        assert value_key(field, read_value(field, value, second)) == value_key(field, value)
        assert "\n" not in show_value(field, value)


@given(st.sampled_from(["number", "money", "percent"]), numbers, conventions)
def test_an_edited_number_reads_back(kind, number, settled):
    field = Field(type=kind)
    assert read_value(field, editable(field, number, settled), settled) == number


@given(st.integers(0, 10**12), conventions)
def test_money_reads_in_both_styles_under_any_conventions(cents, settled):
    amount = Decimal(cents).scaleb(-2)
    german = f"{amount:,f} €".translate(str.maketrans(",.", ".,"))
    assert read_value(Field(type="money"), f"${amount:,f}", settled) == amount
    assert read_value(Field(type="money"), german, settled) == amount


@given(days, st.sampled_from(["%B %d, %Y", "%d %b %Y", "%Y/%m/%d", "%d.%m.%Y", "the %dth day of %B, %Y"]))
def test_a_date_reads_in_any_spelling(day, spelling):
    assert read_value(Field(type="date"), day.strftime(spelling)) == day.isoformat()
