"""An invented lease with two amendments, and a lease that has nothing to do with them."""

import json

from tests.driving import new_project

SCHEMA = """locale = "en_US"
[types.lease.fields]
tenant = { type = "name", search = ["tenant"] }
rent = { type = "money", search = ["rent"] }
ends = { type = "date", search = ["expires"] }
options = { type = "passages", search = ["option"] }
"""
TEXTS = {
    "lease.txt": """This lease is between Quill Estates LLC ("Landlord") and Heron Books Inc. ("Tenant").

1. Premises. The shop is on the ground floor.

2. Rent. The rent is $2,500.00 a month.

3. Term. The lease expires on March 31, 2026 (the "Expiration Date").

4. Renewal. Tenant has an option to renew once.
""",
    "first.txt": """First amendment between Landlord and Tenant.

1. Increase. Section 2 of the lease is changed: the rent is $2,750.00 a month, payable in zloty.

2. Storage. Tenant has an option on the cellar.
""",
    "second.txt": """Second amendment between Landlord and Tenant.

1. Extension. The Expiration Date is now June 30, 2029.
""",
    "other.txt": "1. Rent. The rent is $900.00 a month.\n",
}
RAISED = "$2,750.00 a month, payable in zloty"


def unlinked_leases(folder, name="ws", texts=TEXTS):
    (folder / "fields.toml").write_text(SCHEMA)
    project = new_project(folder / name, "--schema", folder / "fields.toml")
    for file, text in texts.items():
        (folder / file).write_text(text)
    if texts:
        project("add", *(folder / file for file in texts))
    return project


def raise_rent(project):
    project("label", "lease", "rent", "--value", "2750", "--quote", RAISED)


def cell(project, field, doc="lease"):
    return project.json("show", doc)["fields"][field]


def places(project, field, doc="lease"):
    """Each span's document and quote, which must be a slice of that document."""
    spans = cell(project, field, doc)["evidence"]
    for span in spans:
        text = (project.root.parent / (span["doc"] or f"{doc}.txt")).read_text()
        assert text[span["start"] : span["end"]] == span["quote"]
    return [(span["doc"], span["quote"]) for span in spans]


def exported(project, name="out", *options):
    folder = project.root.parent / name
    project("export", "--out", folder, *options)
    rows = map(json.loads, (folder / "gold/gold.jsonl").read_text().splitlines())
    return {row["id"]: row for row in rows}
