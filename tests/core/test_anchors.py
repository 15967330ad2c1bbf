import pytest
from hypothesis import given
from hypothesis import strategies as st

from labeller.core.anchors import Anchor, resolve
from labeller.core.document import Clause, FrozenText
from labeller.core.entries import Quote
from labeller.core.finding import Finder
from labeller.core.scanning.near_quotes import differences
from labeller.core.schema import Field

CLAUSES = (
    "1. The baker shall pay a fee of 4,800 crowns for the oven, in advance "
    "and without any deduction, each spring.",
    "2. The baker shall keep the “Blue  Oven” clean — for a one-\nyear term. "
    "Der Ver-\ntrag is ﬁnal. Re-sign it.",
    "3. The mil\xadler may visit on 1 March 2024. The miller may visit again. The fee of 4,800 crowns stays.",
)
TEXT = "\n".join(CLAUSES)
FINDER = Finder(
    FrozenText(
        TEXT,
        tuple(
            Clause(one[0], one[0], None, 1, TEXT.index(one), TEXT.index(one) + len(one)) for one in CLAUSES
        ),
    )
)


def anchor(*quotes, cited=(), field=None, value="x"):
    quotes = [Quote(quote) if isinstance(quote, str) else quote for quote in quotes]
    return resolve(FINDER, field or Field(), value, quotes, cited)


@pytest.mark.parametrize(
    ("quote", "status", "found"),
    [
        (" for the oven ", "exact", "for the oven"),
        ('"Blue Oven" clean - for', "folded", "“Blue  Oven” clean — for"),
        ("a one-year term", "folded", "a one-\nyear term"),
        ("a one- year term", "folded", "a one-\nyear term"),
        ("Vertrag is final", "folded", "Ver-\ntrag is ﬁnal"),
        ("miller may visit on", "folded", "mil\xadler may visit on"),
        ("each spring. 2. The baker", "folded", "each spring.\n2. The baker"),
        ("Resign it", "approximate", "Re-sign it"),
        ("FOR THE OVEN", "approximate", "for the oven"),
        ("without any deducton", "approximate", "without any deduction"),
        ("crowns for the oven … each spring", "approximate", CLAUSES[0][38:-1]),
        ("crowns for the oven, each spring", "approximate", CLAUSES[0][38:-1]),
    ],
)
def test_a_quote_is_found(quote, status, found):
    result = anchor(quote)
    assert (result.status, result.spans[0].quote, result.note) == (status, found, "")


@pytest.mark.parametrize("quote", ["The tailor shall mend the coat for a shilling", "???", "zebra " * 9000])
def test_other_words_are_missing(quote):
    assert anchor(quote, cited=["1"]) == Anchor("missing")


@pytest.mark.parametrize(
    ("cited", "status", "clauses"),
    [
        ((), "ambiguous", ["1", "2"]),
        (["[[x:1:2]]", "3"], "ambiguous", ["1", "2"]),
        (["2", "1"], "ambiguous", ["1", "2"]),
        (["2", "3"], "exact", ["2", "1"]),
    ],
)
def test_hints_must_single_out_one_clause(cited, status, clauses):
    result = anchor("The baker shall", cited=cited)
    assert (result.status, [span.clause for span in result.spans], result.parts) == (status, clauses, 1)


def test_a_wrong_hint_does_not_hide_the_only_clause():
    result = anchor("may visit", cited=["1"])
    assert (result.status, [span.clause for span in result.spans]) == ("exact", ["3", "3"])


def test_offsets_count_only_where_they_hold_the_quote():
    at = TEXT.rindex("The baker")
    assert anchor(Quote("The baker", at, at + 9)) == Anchor("exact", (FINDER.frozen.span(at, at + 9),))
    for start, end in ((at + 1, at + 10), (at, at + 3), (-5, 9999)):
        result = anchor(Quote("The baker", start, end))
        assert result.status == "ambiguous"
        assert "offsets" in result.note


def test_other_digits_are_named_and_the_hinted_clause_is_preferred():
    result = anchor("fee of 4,900 crowns", cited=["3"])
    assert (result.status, result.spans[0].clause) == ("approximate", "3")
    assert "4,900" in result.note
    assert "4,800" in result.note
    assert "has 2025 where the text has 2024" in anchor("may visit on 1 March 2025").note


def test_several_quotes_are_as_good_as_the_worst():
    result = anchor("may visit", "one-year")
    assert (result.status, result.parts, len(result.spans)) == ("folded", 2, 3)
    result = anchor("for the oven", "a giraffe")
    assert (result.status, result.note) == ("missing", "quote 2: not in the text")


def test_without_a_quote_the_value_is_located():
    money, names = Field(type="money"), Field(type="list", of=Field(type="name"))
    result = anchor("  ", field=money, value=4800, cited=["3"])
    assert (result.status, [span.clause for span in result.spans]) == ("located", ["3", "1"])
    assert anchor(field=money, value=4900) == Anchor("missing")
    assert anchor(field=names, value=["Baker", "Miller"]).parts == 2
    partly = anchor(field=names, value=["Baker", "Tailor"])
    assert (partly.status, partly.note) == ("missing", "not in the text: Tailor")
    assert ([span.part for span in partly.evidence], partly.missing) == (["0"], ("1",))


def test_nothing_to_look_for():
    assert anchor(value=None) == anchor(field=Field(type="boolean"), value=True) == Anchor("none")
    assert resolve(None, Field(), "x", [Quote("x")]) == Anchor("none")
    assert anchor("for the oven", value=None).status == "exact"


def test_differences_go_word_by_word():
    assert differences('pay "ten" crowns now', "pay “ten”\nold marks now") == [
        ("same", "pay “ten”"),
        ("quote", "crowns"),
        ("text", "old marks"),
        ("same", "now"),
    ]


noise = st.text("ab-  \n\t\xa0\xadﬁ…“契👩\u0301İ")
printed = st.sampled_from(
    [("Oven", "Ov-\nen"), ("fix", "ﬁx"), ('"x"', "„x“"), ("x-ray", "x‑\nray"), ("7", "7")]
)


@given(noise, st.lists(st.tuples(printed, st.sampled_from([" ", "\r\n", "\xa0 \t"])), min_size=1), noise)
def test_a_planted_quote_resolves_to_its_own_offsets(before, words, after):
    quote = "Q " + " ".join(typed for (typed, _), _ in words) + " Z"
    planted = "Q " + "".join(shown + gap for (_, shown), gap in words) + "Z"
    before, after = f"{before}(", f"){after}"
    result = resolve(Finder(FrozenText(before + planted + after, ())), Field(), None, [Quote(quote)])
    assert result.status == ("exact" if quote == planted else "folded")
    assert [(span.start, span.quote) for span in result.spans] == [(len(before), planted)]


@given(st.integers(0, 2950), st.integers(1, 15))
def test_a_quote_that_skips_words_is_found_in_a_long_text(at, skipped):
    words = [f"{('the', 'of', 'and')[n % 3]} item{n * 7919 % 3001}" for n in range(3000)]
    quote = " ".join(words[at : at + 10] + words[at + 10 + skipped : at + 20 + skipped])
    result = resolve(Finder(FrozenText(" ".join(words), ())), Field(), None, [Quote(quote)])
    assert (result.status, result.spans[0].quote) == ("approximate", " ".join(words[at : at + 20 + skipped]))
