import random
from decimal import Decimal

import pytest

from labeller.quality.patterns import find_patterns


def words(pairs, **options):
    differences = [(f"d{n}", "f", gold, given) for n, (gold, given) in enumerate(pairs)]
    return [pattern.words for pattern in find_patterns(differences, **options)]


@pytest.mark.parametrize(
    ("pairs", "found"),
    [
        ([(Decimal("75196.08"), 902353), (2500, 30000), (10, 120), (5, 7)], "12 times the gold in 3 of"),
        ([(12, 1), (24, 2), (36, 3)], "1/12 of the gold"),
        ([(1, -1), (2, -2), (3, -3)], "-1 times"),
        ([("2024-03-04", "2024-04-03"), ("2023-01-12", "2023-12-01")], "day and month are swapped in 2"),
        ([("shop", "office")] * 3, "the gold is shop and the prediction is office in 3"),
        ([("shop", "office"), ("office", "shop")] * 2, "shop and office are confused in 4"),
        ([(False, True)] * 3, "the gold is no and the prediction is yes"),
    ],
)
def test_a_pattern_is_named(pairs, found):
    [only] = words(pairs, choices=["f"])
    assert found in only


def test_chance_is_no_pattern():
    dice = random.Random(1)
    assert not words([(dice.randint(1, 9999), dice.randint(1, 9999)) for _ in range(2000)])
    assert not words([(100, 101), (200, 202), (300, 303), (0, 5), (5, 0), (None, 1), (1, "x"), ([1], {})])
    assert not words([(1, 12), (2, 24)])
    assert not words([("free", "text")] * 3)


def test_a_field_or_tag_stands_out_only_beyond_its_share_of_the_cells():
    compared = [(f"d{n}", field) for n in range(10) for field in "fgh"]
    tags = {f"d{n}": ["all", "scanned"] if n < 3 else ["all"] for n in range(10)}
    assert words([("a", "b")] * 4, compared=compared, tags=tags) == [
        "The field f carries 4 of the 4 failures (100%) on 33% of the cells.",
        "The tag scanned carries 3 of the 4 failures (75%) on 30% of the cells.",
    ]


def test_a_document_that_the_run_skipped():
    compared = [(doc, field) for doc in "ab" for field in "fgh"]
    found = find_patterns([("a", field, 1, None) for field in "fgh"], compared)
    assert {pattern.kind for pattern in found} == {"silent", "missed"}
