"""A quote or a text matches only with its numbers whole."""

import pytest

from labeller.core.anchors import placed_quotes, resolve
from labeller.core.document import Clause, FrozenText
from labeller.core.entries import Quote
from labeller.core.errors import Unreadable
from labeller.core.field_types import read_value
from labeller.core.finding import Finder
from labeller.core.schema import Field
from labeller.core.schema_text import parse_schema
from labeller.quality.matching import agree, why_not

SCHEMA = """
[types.lease.fields]
text = "text"
name = "name"
address = { type = "text", address = true }
loose = { type = "text", match = { similarity = 0.5 } }
passages = "passages"
step = { type = "choice", choices = ["CPI 2%", "1", "Net-30"] }
"""
FIELDS = parse_schema(SCHEMA).type("lease").fields


def finder(text):
    return Finder(FrozenText(text, (Clause("1", "1", None, 1, 0, len(text)),)))


@pytest.mark.parametrize("with_offsets", [False, True])
@pytest.mark.parametrize(
    ("text", "quote", "whole"),
    [
        ("Notice is 115 days.", "15 days", "115 days"),
        ("It is 2.5% a year.", "5%", "2.5%"),
        ("It is 2,5 % a year.", "is 2", "is 2,5"),
        ("It is 4 3/8% a year.", "8%", "4 3/8%"),
        ("It is 4 3/8% a year.", "3/8%", "4 3/8%"),
        ("It is 4 ⅜% a year.", "is 4", "is 4 ⅜"),
        ("It is −5% a year.", "5%", "−5%"),
        ("It is $.50 a unit.", "50 a unit", ".50 a unit"),
        ("Pay $1,500,000 now.", "$1,500", "$1,500,000"),
        ("Payer 1\u202f500 € net.", "500 €", "1\u202f500 €"),
        ("Fr. 2'300 netto", "300 netto", "2'300 netto"),
        ("It is unlawful here.", "lawful", "unlawful"),
        ("通知は１１５日前とする", "１５日前", "１１５日前"),
        ("賃料は100万円とする", "賃料は100", "賃料は100万"),
        ("提前二十五天通知", "十五天", "二十五天"),
    ],
)
def test_a_quote_inside_a_number_or_word_is_approximate(text, quote, whole, with_offsets):
    quotes = [Quote(quote, text.index(quote) if with_offsets else None)]
    anchor = resolve(finder(text), Field(), "x", quotes)
    assert (anchor.status, anchor.spans[0].quote, anchor.evidence) == ("approximate", whole, ())
    assert "inside a number or word" in anchor.note
    assert placed_quotes(finder(text), Field(), "x", quotes) == ((), tuple(quotes))


@pytest.mark.parametrize(
    ("text", "quote"),
    [
        ("Not 115 days, but 15 days.", "15 days"),
        ("Pay $900. Then leave.", "$900"),
        ("In 2031, 15 days.", "15 days"),
        ("Year 1\t500\t600", "500"),
        ("Year 1 120,000", "120,000"),
        ("Rent.......500", "500"),
        ("See No.5 below", "5 below"),
        ("賃料は月額100万円とする", "100万円"),
        ("承租人应提前15天通知出租人", "提前15天通知"),
    ],
)
def test_a_whole_quote_is_exact(text, quote):
    anchor = resolve(finder(text), Field(), "x", [Quote(quote)])
    assert (anchor.status, [span.start for span in anchor.spans]) == ("exact", [text.rindex(quote)])


def test_a_passage_is_where_its_exact_offsets_say():
    quote = Quote("enant pays", 5, 15, "0")
    spans, unplaced = placed_quotes(finder("The Tenant pays."), FIELDS["passages"], [quote.text], [quote])
    assert ([(span.start, span.end) for span in spans], unplaced) == ([(5, 15)], ())


@pytest.mark.parametrize(
    ("value", "status"),
    [("CPI - 2%", "located"), ("CPI + 2%", "missing"), ("2.5%", "located"), ("5%", "missing")],
)
def test_a_text_is_located_with_its_signs_and_points(value, status):
    assert resolve(finder("It rises by CPI – 2%, or by 2.5%."), Field(), value).status == status


@pytest.mark.parametrize("name", ["text", "name", "address", "loose", "passages"])
@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("CPI + 2%", "CPI - 2%"),
        ("CPI+2%", "CPI–2%"),
        ("CPI 2%", "CPI − 2%"),
        ("$.50", "$50"),
        ("-$500", "$500"),
        ("level (-1)", "level (1)"),
        ("unit 1.5", "unit 15"),
    ],
)
def test_another_sign_or_point_never_matches(name, one, other):
    one, other = (read_value(FIELDS[name], f"it is set at {each} for all years") for each in (one, other))
    assert why_not(FIELDS[name], one, other)
    assert not agree(FIELDS[name], other, one)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("CPI + 2%", "cpi+2 %"),
        ("CPI - 2%", "CPI −2%"),
        ("$.50", "$0.50"),
        ("+2%", "2%"),
        ("2%-3%", "2% – 3%"),
        ("2020-2025", "2020 - 2025"),
        ("Phase-2", "Phase 2"),
        ("Rent - $500", "Rent: $500"),
        ("No.5", "No. 5"),
        ("4½%", "4 1/2%"),
        ("1/2/2031", "1-2-2031"),
    ],
)
def test_punctuation_that_changes_no_number_is_ignored(one, other):
    assert agree(FIELDS["text"], one, other)


def test_a_choice_keeps_its_sign():
    assert read_value(FIELDS["step"], "net 30") == "Net-30"
    for raw in ("-1", "CPI - 2%"):
        with pytest.raises(Unreadable):
            read_value(FIELDS["step"], raw)
