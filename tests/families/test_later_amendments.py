"""What counts as a mention of the place on which a value rests."""

import pytest

from tests.families.leases import unlinked_leases

BASE = """This Lease is between Quill LLC ("Landlord") and Heron Inc. ("Tenant").

1. Premises. The shop is on the ground floor.

2. Payments. Tenant pays as follows.

2.1 Amount. Tenant pays $2,500.00 on each Due Date under this Lease.

2.2 Dates. It ends on March 3, 2027. "Due Date" means the first of the month.

3. Law. The law of Ohio governs this Lease.

EXHIBIT B

The deposit is $700.00.
"""


@pytest.mark.parametrize(
    ("quote", "words", "mention"),
    [
        ("$2,500.00", "Section 2.1 of the Lease is deleted.", "Section 2.1"),
        ("$2,500.00", "Sections 1 and 2 of the Lease are deleted.", "2"),
        ("$2,500.00", "Section 2.01(b) is deleted.", "Section 2.01(b)"),
        ("$2,500.00", "Each Due\nDate is a week later.", "Due Date"),
        ("$2,500.00", "Section 2.2 of the Lease is deleted.", None),
        ("$2,500.00", "Section 21 of the Lease is deleted.", None),
        ("$2,500.00", "Tenant signs under Section 2 of this Amendment.", None),
        ("March 3, 2027", "Each Due Date is a week later.", None),
        ("$700.00", "Exhibit B of the Lease is replaced.", "Exhibit B"),
        ("$700.00", "Exhibit A of the Lease is replaced.", None),
        ("Heron Inc.", "Tenant shall paint the door.", None),
        ("Heron Inc.", '"Tenant" means Gull Ltd.', "Tenant"),
    ],
)
def test_mentions(tmp_path, quote, words, mention):
    opening = 'This Amendment is between Quill LLC ("Landlord") and Tenant.'
    amendment = f"{opening}\n\n1. Change. {words}\n\n2. End. No more."
    project = unlinked_leases(tmp_path, texts={"lease.txt": BASE, "first.txt": amendment})
    project("mark", "first", "--amends", "lease")
    warned = project.attempt("label", "lease", "tenant", "--value", "any", "--quote", quote)
    assert (warned.code, warned.err) == (
        0,
        f"Warning: A later amendment mentions “{mention}”: first.txt, 1.\n" if mention else "",
    )
