from decimal import Decimal as D

import pytest

from labeller.core.errors import Ambiguous, Unreadable
from labeller.core.field_types import conventions_of_column, read_value, show_value, value_key
from labeller.core.schema import Field, Match
from labeller.core.values import Conventions, duration_parts

TEXT, DATE, DURATION = Field(), Field(type="date"), Field(type="duration")
MONEY, NUMBER, INTEGER = Field(type="money"), Field(type="number"), Field(type="integer")
PERCENT, BOOLEAN = Field(type="percent"), Field(type="boolean")
MONTHS = Field(name="term_months", type="integer")
AREA = Field(type="number", unit="sqft")
EUROS = Field(type="money", currency="EUR")
HOW_OFTEN = Field(type="choice", choices=("annual", "one_off"), synonyms={"annual": ("yearly",)})
NAMES = Field(type="list", of=Field(type="name"))
PAY = Field(type="object", keys={"amount": NUMBER, "currency": TEXT, "from": DATE})
FLAGS = Field(type="checklist", items={"A-1": "red", "B-2": "info"}, severities=("red", "amber", "info"))
US, GERMAN = Conventions.of_locale("en_US"), Conventions.of_locale("de-DE")

READ = [
    (DATE, "the 15th day of June, 2023", "2023-06-15"),
    (DATE, "1. März 2027", "2027-03-01"),
    (DATE, "March 2024", "2024-03"),
    (DATE, "December, 2023", "2023-12"),
    (DATE, "2028", "2028"),
    (DATE, 2028, "2028"),
    (DATE, "Sept. 3rd, 2021", "2021-09-03"),
    (DATE, "13/04/2024", "2024-04-13"),
    (DATE, "04/04/2024", "2024-04-04"),
    (DATE, "01.03.2027", "2027-03-01"),
    (DATE, "2024-3-1", "2024-03-01"),
    (DATE, "2024-03-01T00:00:00", "2024-03-01"),
    (DATE, "1-Mar-24", "2024-03-01"),
    (DATE, "03/2024", "2024-03"),
    (DATE, "Friday, the twenty-first day of May 2021", "2021-05-21"),
    (DATE, "1. 3. 2027", "2027-03-01"),
    (MONEY, "$2,500.00", D("2500.00")),
    (MONEY, "1.234,56 €", D("1234.56")),
    (MONEY, "EUR 24 million", 24_000_000),
    (MONEY, "$0.125", D("0.125")),
    (MONEY, "-$1,200", -1200),
    (MONEY, "($1,200.50)", D("-1200.5")),
    (MONEY, "₹12,34,567", 1234567),
    (MONEY, "98.000 Euro", 98000),
    (MONEY, "1 234,56", D("1234.56")),
    (MONEY, "CHF 1'250.50", D("1250.50")),
    (MONEY, "500,- €", 500),
    (MONEY, "$1.2M", 1_200_000),
    (MONEY, "2,5 Mio. EUR", 2_500_000),
    (MONEY, "$2,500 per month", 2500),
    (MONEY, "$.50", D("0.5")),
    (MONEY, "Two Thousand Five Hundred and 50/100 Dollars ($2,500.50)", D("2500.50")),
    (MONEY, 0.1, D("0.1")),
    (NUMBER, "12000 shares", 12000),
    (NUMBER, "1e3", 1000),
    (NUMBER, "−4,5", D("-4.5")),
    (NUMBER, 0, 0),
    (INTEGER, "einhundertvierundzwanzig", 124),
    (INTEGER, "one hundred and twenty-six", 126),
    (INTEGER, D("12.0"), 12),
    (INTEGER, "294,020", 294020),
    (MONTHS, "twelve (12) months", 12),
    (MONTHS, "sechs Monate", 6),
    (MONTHS, "five years", 60),
    (MONTHS, "2 years and 6 months", 30),
    (MONTHS, "1.5 years", 18),
    (MONTHS, "12 (twelve) months", 12),
    (AREA, "5,000 sq. ft.", 5000),
    (AREA, "approx. 2,205 rentable square feet", 2205),
    (AREA, "2 acres", 87120),
    (PERCENT, "10 %", 10),
    (PERCENT, "ten percent (10%)", 10),
    (PERCENT, "3,125 %", D("3.125")),
    (DURATION, "2_years", "2 years"),
    (DURATION, "P1Y6M", "1 year 6 months"),
    (DURATION, "a year", "1 year"),
    (DURATION, "1.5 years", "1 year 6 months"),
    (DURATION, "thirty (30) days", "30 days"),
    (DURATION, "zweijährige", "2 years"),
    (DURATION, "10 Werktage", "10 business days"),
    (BOOLEAN, "Ja", True),
    (BOOLEAN, "FALSE", False),
    (BOOLEAN, 0, False),
    (TEXT, "  Acme,\u00a0 Inc. ", "Acme,\u00a0 Inc."),
    (TEXT, 12, "12"),
    (TEXT, "N/A", None),
    (MONEY, "None", None),
    (HOW_OFTEN, "Yearly", "annual"),
    (HOW_OFTEN, "One-Off", "one_off"),
    (HOW_OFTEN, "None", None),
    (Field(type="choice", choices=("none", "some")), "None", "none"),
    (Field(type="choice", choices=("yes", "no")), False, "no"),
    (NAMES, "Acme, Inc.; Birch | Cole", ["Acme, Inc.", "Birch", "Cole"]),
    (NAMES, '["A;B"]', ["A;B"]),
    (NAMES, [], []),
    (NAMES, "[Buyer]", ["[Buyer]"]),
    (PAY, '{"currency": null, "Amount": 1.50}', {"currency": None, "amount": D("1.50")}),
    (FLAGS, ["b-2", "A-1"], {"B-2": "info", "A-1": "red"}),
    (FLAGS, {"A-1": False, "B-2": "Amber"}, {"A-1": False, "B-2": "amber"}),
]

REFUSED = [
    (DATE, "2024-02-30"),
    (DATE, "30 days notice"),
    (DATE, "March 1"),
    (DATE, "before March 1, 2024"),
    (DATE, "2024-13"),
    (DATE, True),
    (DATE, "1 May 2024 to 1 May 2025"),
    (NUMBER, "8375, 9805"),
    (NUMBER, "1,2,3"),
    (NUMBER, "NaN"),
    (NUMBER, float("inf")),
    (NUMBER, True),
    (NUMBER, "1e999"),
    (NUMBER, "9" * 5000),
    (NUMBER, D("1e999999")),
    (NUMBER, "5-10"),
    (NUMBER, "5 or more"),
    (NUMBER, "two three"),
    (NUMBER, [1]),
    (NUMBER, "5 zillion"),
    (NUMBER, "5 dozen"),
    (MONEY, "EUR 5 USD"),
    (INTEGER, "1.5"),
    (MONTHS, "45 days"),
    (MONTHS, "twelve (13) months"),
    (MONTHS, "$5"),
    (AREA, "500 m²"),
    (AREA, "5 bananas"),
    (EUROS, "$5"),
    (MONEY, "5 %"),
    (DURATION, "12"),
    (DURATION, "-2 years"),
    (DURATION, "1.5 months"),
    (DURATION, "P"),
    (BOOLEAN, "maybe"),
    (HOW_OFTEN, "anual"),
    (TEXT, ["a"]),
    (PAY, {"amout": 1}),
    (PAY, "5"),
    (NAMES, "['a']"),
    (FLAGS, ["C-3"]),
    (FLAGS, {"A-1": "purple"}),
]


@pytest.mark.parametrize(("field", "raw", "value"), READ)
def test_reads_and_reads_again_under_any_conventions(field, raw, value):
    read = read_value(field, raw)
    assert value_key(field, read) == value_key(field, value)
    assert read == value
    assert read_value(field, read, US) == read_value(field, read, GERMAN) == value


@pytest.mark.parametrize(("field", "raw"), REFUSED, ids=lambda case: str(case)[:20])
def test_refuses_in_one_short_line(field, raw):
    with pytest.raises(Unreadable) as refusal:
        read_value(field, raw)
    assert "\n" not in str(refusal.value)
    assert len(str(refusal.value)) < 160


@pytest.mark.parametrize(
    ("field", "raw", "american", "german"),
    [(DATE, "03/04/2024", "2024-03-04", "2024-04-03"), (MONEY, "98.000", 98, 98000)],
)
def test_two_readings_follow_the_locale_or_are_both_named(field, raw, american, german):
    assert (read_value(field, raw, US), read_value(field, raw, GERMAN)) == (american, german)
    with pytest.raises(Ambiguous) as refusal:
        read_value(field, raw)
    assert str(american) in str(refusal.value)
    assert str(german) in str(refusal.value)


def test_a_currency_or_unit_outranks_a_locale_that_would_shrink_the_number():
    assert read_value(MONEY, "98.000 €", US) == 98000
    assert read_value(MONEY, "$2,500", GERMAN) == 2500
    assert read_value(AREA, "5,000 sq ft", GERMAN) == 5000


def test_a_part_keeps_its_kind_of_error_and_is_named():
    with pytest.raises(Ambiguous, match=r"^from: "):
        read_value(PAY, {"from": "03/04/2024"})


def test_a_column_settles_only_what_its_values_agree_on():
    assert conventions_of_column(MONEY, ["1,200", "7.25", None, D("1.5")]) == Conventions(".")
    assert conventions_of_column(MONEY, ["7,25", "7.25"]) == Conventions()
    assert conventions_of_column(PAY, [{"amount": "1,5"}, '{"from": "25/12/2024"}', "{"]) == Conventions(
        ",", True
    )
    assert conventions_of_column(TEXT, ["7,25"]) == Conventions()


def test_a_text_settles_by_its_numbers_then_its_language():
    english = "The rent is due and the term of the lease is fixed in Section 2.1"
    assert Conventions.of_text(english) == Conventions(".", written_in=("en",))
    assert Conventions.of_text(english + " at 1.200,50 € from 12/31/2024") == Conventions(
        ",", False, None, ("en",)
    )
    assert Conventions.of_text("Nach 2.1 ist die Miete und die Kaution fällig") == Conventions(
        ",", True, "never", ("de",)
    )
    assert Conventions.of_locale("en_GB").or_else(US) == Conventions(".", True, "never", (), ("en",))


def test_keys_tell_values_apart():
    def same(field, a, b):
        return value_key(field, a) == value_key(field, b)

    assert same(MONEY, 2500, D("2500.00"))
    assert same(DURATION, "24 months", "2 years")
    assert same(NAMES, ["a", "b"], ["b", "a"])
    assert not same(NAMES, ["a", "a"], ["a"])
    assert not same(Field(type="list", of=TEXT, match=Match(ordered=True)), ["a", "b"], ["b", "a"])
    assert not same(DURATION, "30 days", "1 month")
    assert not same(DURATION, "5 days", "5 business days")
    assert not same(NUMBER, True, 1)
    assert not same(NUMBER, 0, None)
    assert not same(PAY, {"amount": 1}, {"amount": 1, "from": None})
    assert duration_parts("1 year 6 months 2 weeks 1 day") == (18, 15)


def test_shows_one_line():
    assert show_value(MONEY, 30000) == "30,000.00"
    assert show_value(MONEY, D("0.125")) == "0.125"
    assert show_value(NUMBER, D("1E-7")) == "0.0000001"
    assert show_value(PAY, {"amount": 98000, "currency": "EUR"}) == "amount 98,000 · currency EUR"
    assert show_value(FLAGS, {"A-1": False}) == "A-1 not expected"
    assert [show_value(TEXT, value) for value in (None, True, "a\nb")] == ["not stated", "yes", "a b"]
