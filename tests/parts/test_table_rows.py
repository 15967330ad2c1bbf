"""Lines of a table in the text, read as rows."""

import pytest

from labeller.core.document import FrozenText
from labeller.core.layout import Layout, Table
from labeller.core.schema import Field
from labeller.core.table_rows import rows_in
from labeller.core.values import Conventions

RENT = {"start": "date", "rent": "money"}
ROW = {"start": "2030-04-01", "rent": 4500}


@pytest.mark.parametrize(
    ("keys", "text", "rows", "unread"),
    [
        (RENT, "April 1, 2030 $4,500.00", [ROW], 0),
        (RENT, "5 April 1, 2030 $4,500.00", [ROW], 0),
        (RENT, "5 April 1, 2030\t$4,500.00", [ROW], 0),
        (RENT, "1 April 2030\t$4,500.00", [ROW], 0),
        (RENT, "| $4,500 | April 1, 2030 |\n|---|---|", [ROW], 0),
        (RENT, "April 1, 2030\t$\t4,500", [ROW], 0),
        (RENT, "Start  Deposit  Rent\nApril 1, 2030  $9  $4,500", [ROW], 0),
        (RENT, "April 1, 2030 $4,500 $54,000", [{"start": "2030-04-01"}], 0),
        (RENT, "Rent is due monthly.", [], 1),
        ({"year": "integer", "rent": "money"}, "Year 5: $4,500", [{"year": 5, "rent": 4500}], 0),
        ({"year": "integer", "rent": "money"}, "5 1200 $4,500", [], 1),
        ({"payee": "name", "rent": "money"}, "Gull Ltd  $4,500", [{"payee": "Gull Ltd", "rent": 4500}], 0),
    ],
)
def test_a_value_is_taken_only_where_one_column_can_have_it(keys, text, rows, unread):
    item = Field(type="object", keys={name: Field(name=name, type=kind) for name, kind in keys.items()})
    frozen = FrozenText(text, ())
    found = rows_in(frozen, item, frozen.span(0, len(text)), Conventions())
    assert ([row.value for row in found.rows], found.unread) == (rows, unread)


@pytest.mark.parametrize(
    ("lines", "header_rows", "rows"),
    [
        (["Start\tDeposit\tRent", "April 1, 2030\t$9\t$4,500"], 1, [ROW]),
        (["Start\tDeposit\tRent", "April 1, 2030\t$9\t"], 1, [{"start": "2030-04-01"}]),
        (["Start\tDeposit\t\tRent\t", "April 1, 2030\t$\t9\t$\t4,500"], 1, [ROW]),
        (["\tYear 1\tMonthly", "Start\tdeposit\trent", "April 1, 2030\t$9\t$4,500"], 2, [ROW]),
    ],
)
def test_the_layouts_header_names_the_columns_even_unselected(lines, header_rows, rows):
    text = "\n\n".join(lines)
    frozen = FrozenText(text, (), layout=Layout(tables=(Table(0, len(text), header_rows),)))
    item = Field(type="object", keys={name: Field(type=kind) for name, kind in RENT.items()})
    for start in (0, text.index("April")):
        found = rows_in(frozen, item, frozen.span(start, len(text)), Conventions())
        assert ([row.value for row in found.rows], found.unread) == (rows, 0)
