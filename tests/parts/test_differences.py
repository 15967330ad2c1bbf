"""Only the parts that differ, row against row."""

import pytest

from labeller.core.schema import Field, Match
from labeller.words.differences import differences

ROW = Field(type="object", keys={"month": Field(type="integer"), "amount": Field(type="integer")})
TABLE = Field(type="list", of=ROW)
PASSAGES = Field(type="passages")
ROWS = [{"month": month, "amount": 100 + month} for month in range(1, 13)]


def test_a_table_shows_a_changed_value_and_the_rows_that_one_side_lacks():
    after = [*ROWS[1:5], {"month": 6, "amount": 7}, *ROWS[6:], {"month": 13, "amount": 500}]
    assert differences(TABLE, ROWS, after) == [
        "row 1 removed: month 1 · amount 101",
        "row 5, amount: 106 → 7",
        "row 12 added: month 13 · amount 500",
    ]


def test_order_is_a_difference_only_where_it_counts():
    moved = [*ROWS[1:], ROWS[0]]
    assert differences(TABLE, ROWS, moved) == []
    ordered = Field(type="list", of=ROW, match=Match(ordered=True))
    assert differences(ordered, ROWS, moved) == ["the order changed (row 1 → row 12)"]


def test_a_key_that_is_left_out_differs_from_one_that_is_not_stated():
    field = Field(type="object", keys={"agent": Field(), "rent": TABLE, "first": ROW})
    before = {"rent": ROWS, "first": ROWS[0]}
    after = {
        "agent": None,
        "rent": [{"month": 1, "amount": None}, *ROWS[1:]],
        "first": ROWS[0] | {"month": 2},
    }
    assert differences(field, before, after) == [
        "agent: unlabelled → not stated",
        "rent, row 1, amount: 101 → not stated",
        "first.month: 1 → 2",
    ]


def test_a_long_list_of_differences_is_capped():
    assert differences(TABLE, None, ROWS, limit=1) == ["row 1 added: month 1 · amount 101", "and 11 more"]


def test_a_scalar_and_a_value_of_an_earlier_type_are_compared_whole():
    assert differences(Field(), "a", None) == ["a → not stated"]
    assert differences(TABLE, "a", ROWS[:1])[0].startswith("a → ")


@pytest.mark.parametrize(
    ("after", "words"),
    [
        ("a b c d e f g h i j", "its end gains “i j”"),
        ("z a b c d e f", "its start gains “z”, and its end loses “g h”"),
        ("c d e f g h", "its start loses “a b”"),
        ("a b c d e f x h", "“… d e f g h” → “… d e f x h”"),
    ],
)
def test_a_passage_shows_the_words_by_which_it_moved(after, words):
    assert differences(PASSAGES, ["a b c d e f g h"], [after]) == [f"passage 1: {words}"]
