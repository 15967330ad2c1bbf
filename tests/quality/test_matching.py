import random
from decimal import Decimal
from itertools import permutations

import pytest

from labeller.core.schema import Field, Match
from labeller.quality.matching import agree, comparable, why_not

NAME = Field(type="name", match=Match(similarity=0.8))
ADDRESS = Field(address=True, match=Match(similarity=0.8))
TEXT = Field(match=Match(similarity=0.8))
AREA = Field(type="number", match=Match(tolerance=Decimal("0.01")))
RENT = Field(type="money", match=Match(unit_field="per", factors={"month": Decimal(12), "year": Decimal(1)}))
OPTION = Field(type="object", keys={"fee": AREA, "to": NAME})
FLAGS = Field(type="checklist", items={"CAP": "red", "RENEWAL": "amber"})
AREAS = Field(type="list", of=AREA)


@pytest.mark.parametrize(
    ("field", "gold", "given", "why"),
    [
        (NAME, "TDG Operations, LLC", "LLC", "1 of the gold's 3 words"),
        (NAME, "LLC", "TDG Operations, LLC", "1 of its 3 words"),
        (NAME, "The Alder & Yard Company, L.L.C.", "alder and yard co llc", None),
        (NAME, "Alder Yard Growth Fund II LP", "Alder Yard Growth Fund III LP", "a number"),
        (NAME, "Alder Yard Real Estate LLC", "Alder Yard Real Estate Inc.", "legal form"),
        (ADDRESS, "12 North Elm Street, Dayton, Ohio 45402", "12 N. Elm St, Dayton, OH", None),
        (ADDRESS, "12 Elm St, Suite 100, Dayton, OH", "12 Elm St, Suite 200, Dayton, OH", "a number"),
        (TEXT, "the tenant may assign it", "the tenant may not assign it", "negated"),
        (Field(), "New  York.", "new york", None),
        (Field(), "1.5 times", "15 times", "words differ"),
        (Field(type="date"), "2024-10-01", "2024-10", "less precise"),
        (Field(type="duration"), "1 year", "12 months", None),
        (Field(type="boolean"), False, None, "missed"),
        (AREA, None, 0, "invented"),
        (AREA, 1000, 1010, None),
        (AREA, 1000, 1020, "2.0% above the gold, and 1% is allowed"),
        (OPTION, {"fee": 1000}, {"fee": 1001, "to": "Alder"}, None),
        (OPTION, {"fee": 1000, "to": None}, {"fee": 1000, "to": "Alder"}, "to: invented"),
        (FLAGS, {"CAP": "red"}, {"CAP": "amber"}, "raised as amber"),
        (FLAGS, {"CAP": "red"}, {"CAP": "red", "RENEWAL": "amber"}, None),
        (AREAS, [1009, 1000], [1000, 1018], None),
        (AREAS, [5, 5], [5, 7], "no match for 1"),
        (Field(type="list", match=Match(ordered=True)), ["a", "b"], ["b", "a"], "item 1"),
    ],
)
def test_rules(field, gold, given, why):
    found = why_not(field, gold, given)
    assert found is None if why is None else why in found
    assert agree(field, gold, given) == agree(field, given, gold) == (why is None)


def test_tolerance_is_of_the_gold_but_agreement_takes_the_larger():
    assert why_not(AREA, 990, 1000) and not why_not(AREA, 1000, 990)
    assert agree(AREA, 990, 1000)


def test_units():
    assert agree(RENT, 2500, 30_000, ("month", "year"))
    assert not agree(RENT, 2500, 30_000, ("year", "month"))
    assert not agree(RENT, 2500, 30_000, ("month", None))


def test_what_a_run_omits_is_an_answer_and_what_a_person_omits_is_not():
    assert why_not(FLAGS, {"CAP": False}, None) is None
    assert why_not(FLAGS, {"CAP": "red"}, {}) == "CAP: not raised"
    assert agree(OPTION, {"fee": 1, "to": "Alder"}, {"fee": 1})
    assert not comparable({"to": "Alder"}, {"fee": 1})


def test_lists_match_when_some_order_does():
    draw = random.Random(0)
    for _ in range(300):
        one, other = ([draw.randrange(1000, 1030) for _ in range(4)] for _ in range(2))
        some = any(all(map(agree, [AREA] * 4, one, order)) for order in permutations(other))
        assert agree(AREAS, one, other) == some
