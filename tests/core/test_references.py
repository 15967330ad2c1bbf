import pytest

from labeller.core.families import Member, join
from labeller.core.references import References
from labeller.ingest import freeze_text, read_document
from tests.shared_data import CORPORA, needs_shared

LOAN = """This Agreement is made on May 1, 2022 (the “Closing Date”) by Quill Supply LLC (the “Borrower”).

1. Definitions.

“Act” means the Banking Act.

“Maturity Date” means March 3, 2027, or the date fixed under Section 2.2(b).

“Subsidiary” means a company that the Borrower controls.

2. Loans.

2.1 Repayment. The Borrower and its Subsidiaries shall repay on the Maturity
Date, as this Agreement and the Securities Act require.

2.2 Extension. (a) The Borrower may ask for more time. (b) The bank may fix a later date. (c) No fee is due.

3. Law. {}

EXHIBIT A

1. Form. “Borrower” means the undersigned. The Borrower signs here.
"""


def leads(text):
    """The words of each reference, with those of its first target."""
    references = References(frozen := freeze_text(text))
    return [
        (" ".join(frozen.text[each.start : each.end].split()), frozen.text[slice(*each.targets[0])].strip())
        for each in references.all
    ]


def test_a_term_leads_to_its_definition_in_the_plural_and_over_a_line_break():
    found = dict(leads(LOAN))
    assert (
        found["Maturity Date"]
        == "“Maturity Date” means March 3, 2027, or the date fixed under Section 2.2(b)."
    )
    assert found["Subsidiaries"] == "“Subsidiary” means a company that the Borrower controls."
    assert "Act" not in found


def test_an_annex_has_its_own_definitions():
    targets = [target for words, target in leads(LOAN) if words == "Borrower"]
    assert "Quill Supply" in targets[0]
    assert "the undersigned" in targets[-1]


@pytest.mark.parametrize(
    ("sentence", "words", "opening"),
    [
        ("See Section 2.1.", "Section 2.1", "2.1 Repayment."),
        ("See Section 2.01 hereof.", "Section 2.01", "2.1 Repayment."),
        ("See Sections 2.1 and 2.2 of this Agreement.", "2.2", "2.2 Extension."),
        ("See Section 2.2(c).", "Section 2.2(c)", "(c) No fee is due."),
        ("Sign Exhibit A.", "Exhibit A", "EXHIBIT A"),
        ("See Section 1 of Exhibit A.", "Section 1", "1. Form."),
    ],
)
def test_a_cross_reference_leads_to_its_clause(sentence, words, opening):
    assert dict(leads(LOAN.format(sentence)))[words].startswith(opening)


@pytest.mark.parametrize(
    "sentence",
    [
        "See Section 2.1 of the Security Agreement.",
        "See Code Section 2.",
        "See Section 2.1 thereof.",
        "See Section 9.4.",
        "See Schedule A.",
    ],
)
def test_a_clause_of_another_document_or_of_none_leads_nowhere(sentence):
    assert leads(LOAN.format(sentence)) == leads(LOAN.format("None."))


def test_an_amendment_does_not_take_a_cited_clause_for_its_own():
    text = "This Amendment binds.\n\n1. Rent. Section 2 is deleted.\n\n2. Law. Ohio.\n"
    assert leads(text) == []


def test_german():
    text = (
        "Die Reiher GmbH (nachfolgend „Mieter“) mietet.\n\n§ 1 Miete\n\nDie Pflicht des Mieters folgt "
        "aus § 2, und nicht aus § 1 BGB.\n\n§ 2 Dauer\n\nZwei Jahre.\n"
    )
    assert [words for words, _ in leads(text)] == ["Mieters", "§ 2"]


@needs_shared
def test_a_credit_agreement():
    frozen = read_document(CORPORA / "edgar-html/amazon-term-loan.htm").frozen
    found = {frozen.text[e.start : e.end]: frozen.text[slice(*e.targets[0])] for e in References(frozen).all}
    assert found["Maturity Date"].startswith("“Maturity Date” means")
    assert " ".join(found["Section 11.07"].split()).startswith("11.07 Treatment of Certain Information")


@pytest.mark.parametrize(
    ("name", "leads"),
    [
        ("Credit Agreement", True),
        ("Existing Credit Agreement", True),
        ("Pledge Agreement", False),
        ("Act", False),
    ],
)
def test_an_amendment_cites_its_base_by_name(name, leads):
    base = "CREDIT AGREEMENT\n\n1. Loans. This Agreement lends.\n\n2. Fees. One percent.\n"
    change = f"1. Change. This Amendment deletes Section 2 of the {name}.\n\n2. End. No more.\n"
    texts = [Member(str(n), "", freeze_text(text), n) for n, text in enumerate((base, change))]
    family = join("1", texts)
    targets = [family.text[a:b].strip() for each in References(family).all for a, b in each.targets]
    assert targets == ["2. Fees. One percent."] * leads
