"""Small workspaces for the screen's tests."""

import json

from tests.driving import new_project

SCHEMA = """
locale = "en_US"
[types.deal.fields]
seller = { type = "name", search = ["seller"], rules = ["1", "2"] }
price = { type = "money", search = ["price"], rules = ["2", "1"] }
signed = { type = "date", search = ["signed"] }
term = { type = "duration", search = ["term"] }
units = { type = "integer", search = ["units"] }
share = { type = "percent" }
weight = { type = "number" }
law = { type = "text", search = ["governed by"] }
renews = { type = "boolean", search = ["renews"] }
billing = { type = "choice", choices = ["monthly", "annual"], synonyms = { annual = ["yearly"] } }
fee = { type = "object", keys = { amount = { type = "money" }, currency = { type = "text" }, capped = { type = "boolean" } } }
parties = { type = "list", of = { type = "name" }, search = ["between"] }
risks = { type = "checklist", items = { NO_CAP = "red", RENEWAL = "amber", LATE = "amber" }, severities = ["red", "amber"] }
"""  # noqa: E501

GUIDELINES = """# Deals, version 3

## 1 Parties
Take the company, never its signatory.

## 2 Prices
Take the net price.

## 3 Renewal
RENEWAL is expected where the deal renews by itself.
"""

TEXT = """1. Parties. This deal is between Quill Supply LLC ("Seller") and Heron Books Inc. ("Buyer"), signed March 4, 2024.

2. Price. The price is $2,500.00, or $3,000.00 with tax, for 40 units, billed monthly. A fee of $90.00 applies.

3. Term. The term is two years and renews by itself. Notice must be in writing.

4. Law. This deal is governed by the law of Ruritania. Notice must be in writing.
"""  # noqa: E501


def workspace_with(tmp_path, texts, predictions=None):
    (tmp_path / "schema.toml").write_text(SCHEMA)
    (tmp_path / "rules.md").write_text(GUIDELINES)
    project = new_project(
        tmp_path / "ws", "--schema", tmp_path / "schema.toml", "--guidelines", tmp_path / "rules.md"
    )
    for name, text in texts.items():
        (tmp_path / name).write_bytes(text.encode())
        project("add", tmp_path / name)
    if predictions:
        add_run(project, "m1", predictions)
    return project


def add_run(project, name, predictions):
    path = project.root.parent / f"{name}.jsonl"
    path.write_text("".join(json.dumps({"id": doc, **fields}) + "\n" for doc, fields in predictions.items()))
    project("import", "predictions", path, "--name", name)


def every_type(tmp_path):
    answers = {
        "seller": "Heron Books Inc.",
        "price": {"value": 3000, "quote": "$3,000.00 with tax", "confidence": 0.4},
        "signed": "2024-02-30",
        "term": {"value": "2 years", "quote": "The term is two whole years and renews by itself"},
        "units": 40,
        "law": None,
        "renews": {"value": True, "quote": "Notice must be in writing"},
        "billing": "weekly",
        "fee": {"amount": 90, "currency": "EUR"},
    }
    return workspace_with(
        tmp_path, {"a.txt": TEXT, "b.txt": TEXT + "\nAnnex.\n"}, {"a.txt": answers, "b.txt": answers}
    )


def cell(project, field, doc="a.txt"):
    return project.json("show", doc)["fields"][field]


def quotes(project, field, doc="a.txt"):
    return [span["quote"] for span in cell(project, field, doc)["evidence"]]
