"""Invented loans with an object, a table and passages, for the tests that compare their labels."""

import json

from tests.driving import new_project

SCHEMA = """
[types.loan.fields.parties]
type = "object"
keys.borrower = "name"
keys.agent = "name"

[types.loan.fields.payments]
type = "list"
of = { type = "object", keys = { year = "integer", amount = "money" } }

[types.loan.fields.limits]
type = "passages"
"""
PARTIES = {"borrower": "Gull Ltd", "agent": "Tern Bank"}
PAYMENTS = [{"year": 2031 + index, "amount": 1100 + 150 * index} for index in range(12)]
CAP = "The agent is not liable for lost profit; nor is it liable for delay."
WAIVER = "No party may claim punitive damages."
TRUTH = {"parties": PARTIES, "payments": PAYMENTS, "limits": [CAP, WAIVER]}
TEXT = (
    "1. Parties. Gull Ltd borrows from Tern Bank, the agent. Skua Inc is the guarantor.\n\n2. Payments.\n\n"
    + "".join(f"Year {row['year']}: ${row['amount']:,}\n" for row in PAYMENTS)
    + f"\n3. Limits. {CAP} {WAIVER}\n\n4. Law. The law of Erewhon governs.\n"
)


def loans(folder, docs="a"):
    (folder / "schema.toml").write_text(SCHEMA)
    project = new_project(folder / "ws", "--schema", folder / "schema.toml")
    for doc in docs:
        (folder / f"{doc}.txt").write_text(f"{TEXT}\nCopy {doc}.\n")
    project("add", *(folder / f"{doc}.txt" for doc in docs))
    return project


def bring(project, role, documents, *options):
    """`documents` has each one's values, by its name."""
    path = project.root.parent / "values.jsonl"
    path.write_text("\n".join(json.dumps({"doc_id": f"{doc}.txt", **own}) for doc, own in documents.items()))
    return project.json("import", role, path, *options)


def label(project, path, value, *options, doc="a"):
    typed = value if isinstance(value, str) else json.dumps(value)
    project("label", doc, path, *(("--absent",) if value is None else ("--value", typed)), *options)


def payments(amounts=None, without=()):
    """With other amounts in some rows, by index."""
    rows = [row | {"amount": (amounts or {}).get(at, row["amount"])} for at, row in enumerate(PAYMENTS)]
    return [row for at, row in enumerate(rows) if at not in without]
