import pytest

from labeller.core.anchors import resolve
from labeller.core.document import FrozenText
from labeller.core.entries import Quote
from labeller.core.finding import Finder
from labeller.core.layout import Layout, Struck
from labeller.core.schema import Field

TEXT = (
    "The Commitment is $40,000,000 in all. The Maturity Date is June 30, 2027. The term is 15 years.\n\n"
    "Interest is paid each quarter to the Agent at its office."
)
STRUCK = {
    "40,": "25",
    "June": "March 1, 2025",
    "15 y": "5 years ",
    "Interest": "The Borrower may prepay at any time without a fee.\n\n",
    "quarter": "month",
}
FINDER = Finder(
    FrozenText(TEXT, (), layout=Layout(tuple(Struck(TEXT.index(k), v) for k, v in STRUCK.items())))
)
MONEY, DATE, YES = Field(type="money"), Field(type="date"), Field(type="boolean")


@pytest.mark.parametrize(
    ("field", "value", "quote", "before"),
    [
        (YES, True, "may prepay at any time", "Interest"),
        (YES, True, "The Maturity Date is March 1, 2025.", "June"),
        (YES, True, "The Commitment is $25,000,000", "40,"),
        (YES, True, "$2540,000,000", "40,"),
        (YES, True, "5 years", "15 y"),
        (YES, True, "Interest is paid each month to the Agent", "quarter"),
        (YES, True, "The Borrower can prepay at any time without a fee", "Interest"),
        (MONEY, 25_000_000, None, "40,"),
        (DATE, "2025-03-01", None, "June"),
        (DATE, "2025-03-01", "The Maturity Date", "June"),
        (Field(type="list", of=DATE), ["2027-06-30", "2025-03-01"], None, "June"),
        (Field(type="passages"), ["The Borrower may prepay at any time without a fee."], None, "Interest"),
    ],
)
def test_what_rests_on_struck_text_is_no_anchor_and_says_so(field, value, quote, before):
    anchor = resolve(FINDER, field, value, [Quote(quote)] if quote else [])
    assert (anchor.status, anchor.struck) == ("missing", (TEXT.index(before),))
    assert STRUCK[before].strip() in anchor.note
    assert [span.quote for span in anchor.evidence] in ([], ["June 30, 2027"])


@pytest.mark.parametrize(
    ("field", "value", "quote", "status"),
    [
        (MONEY, 40_000_000, "The Commitment is $40,000,000", "exact"),
        (DATE, "2027-06-30", None, "located"),
        (DATE, "2030-01-01", None, "missing"),
        (YES, True, "Interest is paid every quarter to the Agent at its office", "approximate"),
    ],
)
def test_live_words_beside_struck_ones_anchor_as_ever(field, value, quote, status):
    anchor = resolve(FINDER, field, value, [Quote(quote)] if quote else [])
    assert (anchor.status, anchor.struck) == (status, ())
