from datetime import date
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from labeller.core.document import FrozenText
from labeller.core.errors import Ambiguous, Unreadable
from labeller.core.finding import Finder, can_locate
from labeller.core.schema import Field
from labeller.core.values import Conventions

LEASE = """LEASE OF A BAKERY
This lease is dated 5 January 2024, between ALDER YARD, L.L.C., an Ohio company (“Landlord”), and
Birch & Cole Incorporated, formerly Old Loaf Ltd. (“Tenant”), for whom Mr. Ivo Quill signs.
7. Premises. The premises at 14 North Mill Rd., Suite 2, in Dayton, OH 45402 have 2,205 rentable square feet.
8. Term. The term of five (5) years commences on the 1st day of March, 2024 and expires on 02/28/2029.
9. Money. A deposit of $5,000.00 is due at once, as Section 12 says. Base rent is $2,500.00 per month.
Interest on late sums is ten percent (10%). This lease is governed by the laws of the State of New Avalon.
Notices go to 900 Harbor Street, Toledo, Ohio 43604 within thirty (30) days. The cap on repairs is $2,500."""
GERMAN = """Vertrag zwischen der Eschenhof Werke GmbH, Lindenstraße 4, 12345 Musterstadt („Vermieterin“) und
Frau Ida Feder („Mieterin“). Er beginnt am 1. März 2027 und die Kaution ist 1.234,56 €.
Die Jahresbruttomiete ist 98.000 und die Frist ist sechs Monate, das ist bis 03/04/2028."""

DATE, DURATION, NUMBER, NAME = (Field(type=kind) for kind in ("date", "duration", "number", "name"))
RENT = Field(type="money", search=("base rent", "rent"))
MONTHS = Field(type="integer", unit="months", search=("term",))
AREA = Field(type="number", unit="sqft")
ADDRESS = Field(address=True, search=("premises",))
HOW_OFTEN = Field(type="choice", choices=("monthly", "annual"), synonyms={"monthly": ("per month",)})
PAY = Field(type="object", keys={"amount": RENT, "currency": Field(), "period": HOW_OFTEN})


def finder(text=LEASE, conventions=None):
    return Finder(FrozenText(text, ()), conventions or Conventions())


def quotes(spans):
    return [span.quote for span in spans]


@pytest.mark.parametrize(
    ("field", "value", "found"),
    [
        (DATE, "2024-03-01", ["1st day of March, 2024"]),
        (DATE, "2029-02", ["02/28/2029"]),
        (DATE, "2024-03-02", []),
        (RENT, 2500, ["$2,500.00", "$2,500"]),
        (RENT, 2205, []),
        (Field(type="money", currency="EUR"), 2500, []),
        (MONTHS, 60, ["five (5) years"]),
        (MONTHS, 30, []),
        (DURATION, "60 months", ["five (5) years"]),
        (AREA, Decimal("2205.0"), ["2,205 rentable square feet"]),
        (Field(type="percent"), 10, ["ten percent (10%)"]),
        *((NUMBER, number, []) for number in (7, 12, 28, 2024, 500)),
        (NAME, "Alder Yard LLC", ["ALDER YARD, L.L.C"]),
        (NAME, "Birch and Cole, Inc.", ["Birch & Cole Incorporated"]),
        (NAME, "Alder Yar", []),
        (ADDRESS, "14 N. Mill Road, Dayton, Ohio", ["14 North Mill Rd., Suite 2, in Dayton, OH"]),
        (ADDRESS, "41 North Mill Rd., Dayton, OH", []),
        (ADDRESS, "14 North Mill Rd., Akron, OH", []),
        (ADDRESS, "14 North Harbor Street, Dayton, OH", []),
        (HOW_OFTEN, "monthly", ["per month"]),
        (PAY, {"period": "monthly", "amount": 2500}, ["$2,500.00", "per month", "$2,500"]),
    ],
)
def test_locates_by_meaning(field, value, found):
    assert quotes(finder().locate(field, value)) == found


def test_the_documents_language_outranks_the_locale():
    german = finder(GERMAN, Conventions.of_locale("en_US"))
    assert quotes(german.locate(RENT, 98000)) == ["98.000"]
    assert quotes(german.locate(DATE, "2028-04-03")) == ["03/04/2028"]
    assert not german.locate(DATE, "2028-03-04")
    assert quotes(german.locate(MONTHS, 6)) == ["sechs Monate"]
    assert german.states(PAY, {"amount": Decimal("1234.56"), "currency": "EUR"})


def test_only_parts_that_can_be_located_must_be_stated():
    assert finder().states(PAY, {"amount": 2500, "period": "annual", "currency": None})
    assert not finder().states(Field(type="list", of=NAME), ["Ivo Quill", "Una Quill"])
    assert can_locate(PAY)
    assert not can_locate(Field(type="object", keys={"period": HOW_OFTEN}))


@pytest.mark.parametrize(
    ("text", "field", "first"),
    [
        (LEASE, Field(name="landlord", type="name"), "ALDER YARD, L.L.C."),
        (LEASE, Field(name="tenant", type="name"), "Birch & Cole Incorporated"),
        (LEASE, Field(type="list", of=NAME, search=("landlord",)), "ALDER YARD, L.L.C."),
        (LEASE, Field(type="date", search=("commence",)), "2024-03-01"),
        (LEASE, Field(type="date", search=("expire",)), "2029-02-28"),
        (LEASE, RENT, 2500),
        (LEASE, Field(name="deposit", type="money"), 5000),
        (LEASE, MONTHS, 60),
        (LEASE, AREA, 2205),
        (LEASE, Field(type="duration", search=("notice",)), "30 days"),
        (LEASE, ADDRESS, "14 North Mill Rd., Suite 2, in Dayton, OH 45402"),
        (LEASE, Field(search=("laws of",)), "New Avalon"),
        (LEASE, Field(search=("interest",)), "Interest on late sums is ten percent (10%)."),
        (GERMAN, Field(name="mieterin", type="name"), "Ida Feder"),
        (GERMAN, Field(name="vermieterin", type="name"), "Eschenhof Werke GmbH"),
        (GERMAN, ADDRESS, "Lindenstraße 4, 12345 Musterstadt"),
    ],
)
def test_the_likeliest_candidate_comes_first(text, field, first):
    assert finder(text).candidates(field)[0].value == first


def test_candidates_are_distinct_and_choices_have_none():
    assert [found.value for found in finder().candidates(RENT)] == [2500, 5000]
    assert finder().candidates(HOW_OFTEN) == []


def test_a_short_term_is_a_whole_word():
    assert quotes(finder().term_hits(RENT)) == ["Base rent"]


def test_search_ignores_case_spacing_and_typography():
    found = finder("İ Non-\ncompete, “NON-compete”  ﬁne")
    assert quotes(found.search("non-compete")) == ["Non-\ncompete", "NON-compete"]
    assert quotes(found.search('compete" fine')) == ["compete”  ﬁne"]
    assert len(found.search("non-")) == 2
    assert len(found.search("n", limit=2)) == 2
    assert found.search("  ") == []


def test_a_selection_gives_its_one_value():
    def value_in(field, words):
        return finder().value_in(field, finder().search(words)[0])

    assert value_in(RENT, "rent is $2,500.00 per month.") == 2500
    assert value_in(MONTHS, "8. Term. The term of five (5) years") == 60
    assert value_in(HOW_OFTEN, "00 per month.") == "monthly"
    assert value_in(Field(type="list", of=NAME), "and Birch") == ["and Birch"]
    with pytest.raises(Ambiguous, match="2024-03-01, 2029-02-28"):
        value_in(DATE, "1st day of March, 2024 and expires on 02/28/2029")
    with pytest.raises(Unreadable, match="not a date"):
        value_in(DATE, "Base rent")


noise = st.lists(
    st.sampled_from(["the", "party", "契約", "👩‍👩‍👧", "İst", "e\u0301,", "\n", "\t", "co-\nop"])
).map(" ".join)
planted = st.one_of(
    st.dates(date(1950, 1, 1), date(2099, 1, 1)).map(
        lambda day: (DATE, day.isoformat(), f"{day:%B\xa0%d,\n%Y}")
    ),
    st.integers(1, 10**10).map(lambda n: (RENT, Decimal(n) / 100, f"$ {Decimal(n) / 100:,.2f}")),
    st.integers(1, 99).map(lambda n: (MONTHS, 12 * n, f"{n} Jahre")),
)


@given(noise, planted, noise)
def test_a_planted_value_is_located_offered_and_read_back(before, plant, after):
    field, value, words = plant
    found = finder(f"{before} {words} {after}")
    [span] = found.locate(field, value)
    assert (span.start, span.quote) == (len(before) + 1, words)
    assert found.candidates(field) == [(value, span)]
    assert found.value_in(field, span) == value


def test_a_long_text_is_scanned_to_its_end_without_losing_a_value_at_a_seam():
    for padding in range(9985, 10005):
        assert quotes(
            finder("x" * padding + " $1,234,567.89 " + "y " * 900).locate(RENT, Decimal("1234567.89"))
        )


@pytest.mark.parametrize(
    "name",
    ["uDate.com, Inc.", "The St. Paul Travelers Companies, Inc.", "eHeron Ltd.", "MT. ASH BROS. LLC"],
)
def test_a_name_is_offered_whole(name):
    text = f"This agreement is made between {name} and Gull Ltd. Write to ann@Quill.com Today."
    assert {found.value for found in finder(text).candidates(NAME)} == {name, "Gull Ltd."}
