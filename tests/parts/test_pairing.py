import random
from decimal import Decimal
from itertools import permutations

import pytest

from labeller.core.assignment import heaviest_pairs
from labeller.core.document import Span
from labeller.core.errors import Unreadable
from labeller.core.field_types import read_value
from labeller.core.field_types.lists import MOST_ITEMS
from labeller.core.pairing import paired_items, paired_parts
from labeller.core.parts import OMITTED
from labeller.core.schema import Field, Match
from labeller.quality.matching import why_not

ROW = Field(type="object", keys={"year": Field(type="integer"), "amount": Field(type="money")})
TABLE = Field(type="list", of=ROW)
PASSAGES = Field(type="passages")


def rows(*pairs):
    return [{"year": year, "amount": amount} for year, amount in pairs]


def differing(field, left, right, *more):
    pairs = paired_parts(field, left, right, *more)
    return [(pair.left_path, pair.right_path) for pair in pairs if not pair.matches]


def test_the_assignment_is_the_heaviest_there_is():
    chance = random.Random(1)
    for _ in range(200):
        size = chance.randint(1, 5)
        weights = {
            left: {right: chance.randint(1, 4) for right in range(size) if chance.random() < 0.5}
            for left in range(chance.randint(1, size))
        }
        pairs = heaviest_pairs(weights)
        best = max(
            sum(weights[left].get(right, 0) for left, right in zip(weights, order, strict=False))
            for order in permutations(range(size))
        )
        assert len(set(pairs.values())) == len(pairs)
        assert sum(weights[left][right] for left, right in pairs.items()) == best


def test_rows_pair_whatever_their_order():
    gold, given = rows((1, 10), (2, 20), (3, 30)), rows((3, 30), (9, 90), (1, 11))
    assert paired_items(TABLE, gold, given) == [(0, 2), (1, None), (2, 0), (None, 1)]
    assert differing(TABLE, gold, given) == [
        ("0.amount", "2.amount"),
        ("1.year", None),
        ("1.amount", None),
        (None, "1.year"),
        (None, "1.amount"),
    ]


def test_a_long_table_in_which_every_row_differs_still_pairs():
    gold = rows(*((year, year * 7) for year in range(600)))
    given = rows(*((year, year * 7 + 1) for year in reversed(range(600))))
    assert paired_items(TABLE, gold, given, "score") == [(index, 599 - index) for index in range(600)]


def test_an_omitted_key_is_not_a_key_that_is_not_stated():
    year, amount = paired_parts(ROW, {"year": None}, {"year": None, "amount": 5})
    assert (year.matches, year.left_stated) == (True, False)
    assert (amount.left, amount.matches) == (OMITTED, False)


def test_equal_items_are_parted_where_that_lets_all_match():
    near = Field(type="list", of=Field(type="number"), match=Match(tolerance=Decimal("0.01")))
    assert why_not(near, [100, 101], [101, 102]) is None
    assert why_not(near, [100, 101], [101, 103]) == "no match for 1 of the gold's 2 items"


def test_passages_pair_by_overlap_where_they_are_placed_and_otherwise_by_words():
    gold, given = ["neither party is liable for lost profits"], ["neither party is liable for lost data"]
    here, there = [Span(0, 40, gold[0], part="0")], [Span(500, 537, given[0], part="0")]
    assert differing(PASSAGES, gold, given, "score") == []
    assert differing(PASSAGES, gold, given, "score", here, there) == [("0", None), (None, "0")]
    assert differing(PASSAGES, gold, given, "exact") == [("0", "0")]


@pytest.mark.parametrize(
    ("raw", "value"),
    [
        ("Fees are due; late fees accrue.\nTwice | over", ["Fees are due; late fees accrue.\nTwice | over"]),
        ('["one; two", "three"]', ["one; two", "three"]),
        ('["Fees"] means ["charges"]', ['["Fees"] means ["charges"]']),
        ("[1]", ["[1]"]),
        (["None"], ["None"]),
        ([], None),
        ([" "], None),
    ],
)
def test_a_passage_is_never_split(raw, value):
    assert read_value(PASSAGES, raw) == value


@pytest.mark.parametrize("field", [PASSAGES, Field(type="list")])
def test_a_list_past_the_limit_is_refused(field):
    with pytest.raises(Unreadable, match="the limit is 10,000"):
        read_value(field, ["a"] * (MOST_ITEMS + 1))
