"""What `record.py` has a release do. A fixture keeps its own steps and inputs, so this may change."""

import json
import shutil
import subprocess
from pathlib import Path

from tests.released.playing import REMOTE, play

FORMATS = ("native", "contractix", "leaselens", "snout", "eval-harness", "veryfront", "inspect", "csv")

SCHEMA = """locale = "en_US"

[types.lease]
description = "A lease."
checks = [{ kind = "term", fields = ["start", "term", "end"] }]

[types.lease.fields]
tenant = { type = "name", search = ["tenant"], match = { similarity = 0.8 } }
address = { type = "text", address = true }
rent = { type = "money", rules = ["2"], match = { tolerance = 0.01 } }
frequency = { type = "choice", choices = ["monthly", "annual"], synonyms = { annual = ["yearly"] } }
start = "date"
term = "duration"
end = "date"
area = { type = "number", unit = "sqft" }
spaces = "integer"
increase = "percent"
pets = "boolean"
guarantors = { type = "list", of = "name" }
out = { type = "object", keys = { notice = "duration", fee = { type = "object", keys = { sum = "money" } } } }
red_flags = { type = "checklist", items = { NO_CAP = "red", AUTO_RENEWAL = "amber" }, ruleset = "1" }

[types.nda.fields]
party = "name"
mutual = "boolean"
"""

GUIDELINES = """# Guidelines v1.0

## 1. Parties

Take the tenant's full name.

## 2. Rent

Take the rent as it is stated.
"""

LEASE = """LEASE

1. Parties. The Tenant is {tenant}, of {address}.

2. Rent. Tenant shall pay ${rent:,.2f} monthly. It rises by 3.5% each year.

3. Term. The term of 2 years starts on March 1, 2016 and ends on February 28, 2018.

4. Premises. They measure 1,800.5 square feet, with 4 parking spaces. No pets are allowed.

5. Guarantee. The guarantors are Gull Ltd and Tern Inc.

6. Leaving. Tenant may leave on 3 months' notice, for a fee of $500. The lease renews by itself.
"""
LEASES = {
    "alder.txt": {"tenant": "Café Héron, LLC", "address": "1 Alder Yard, Port Sample", "rent": 2500.5},
    "birch.txt": {"tenant": "Glass Newt, Inc.", "address": "22 Birch Way, Port Sample", "rent": 900},
    "cedar.txt": {"tenant": "Copper Kettle Ltd", "address": "3 Cedar Row, Port Sample", "rent": 1200},
    "gone.txt": {"tenant": "Vanishing Ink Ltd", "address": "4 Gorse Lane, Port Sample", "rent": 700},
}
COMMON = {
    "frequency": "monthly",
    "start": "2016-03-01",
    "term": "2 years",
    "end": "2018-02-28",
    "area": 1800.5,
    "spaces": 4,
    "increase": 3.5,
    "pets": False,
    "guarantors": ["Gull Ltd", "Tern Inc."],
    "out": {"notice": "3 months", "fee": {"sum": 500}},
    "red_flags": {"NO_CAP": False, "AUTO_RENEWAL": "amber"},
}


def write_inputs():
    def lines(rows):
        return "".join(json.dumps(row) + "\n" for row in rows)

    def answers(doc, **changes):
        return {"doc": doc, "fields": LEASES[doc] | COMMON | changes}

    def cited(doc):
        rent = LEASES[doc]["rent"]
        return {"value": rent, "quote": f"${rent:,.2f} monthly", "confidence": 0.9}

    clauses = {"1": "The discloser is Wren Labs Ltd.", "2": "Only the recipient is bound."}
    files = {
        "schema.toml": SCHEMA,
        "renamed.toml": SCHEMA.replace('spaces = "integer"', 'bays = { type = "integer", was = ["spaces"] }'),
        "guidelines.md": GUIDELINES,
        "edited.md": GUIDELINES.replace("v1.0", "v1.1").replace("as it is stated", "of one month"),
        **{f"leases/{doc}": LEASE.format(**facts) for doc, facts in LEASES.items()},
        "nda.md": "# NDA\n\n1. Each of Otter Works Ltd and its guest keeps the other's secrets.\n",
        "clauses.jsonl": lines({"doc": "wren", "clause_path": at, "text": t} for at, t in clauses.items()),
        "gold.jsonl": lines(
            [
                answers("alder.txt", rent=30006) | {"source": "invented"},
                answers("birch.txt", rent=cited("birch.txt"), area=1900),
                {"doc": "gone.txt", "fields": LEASES["gone.txt"]},
                {"doc": "textless", "fields": {"tenant": "Paper Ltd", "rent": 0, "pets": None}},
            ]
        ),
        "model-a.jsonl": lines(answers(doc, rent=cited(doc), increase=None) for doc in LEASES),
        "model-b.jsonl": lines(
            answers(doc, rent=facts["rent"] * 12, start="2016-01-03", end="soon", frequency="yearly")
            for doc, facts in LEASES.items()
        ),
    }
    Path("inputs/leases").mkdir(parents=True)
    for name, text in files.items():
        Path("inputs", name).write_text(text, encoding="utf-8")
    shutil.copyfile(Path(__file__).with_name("program.py"), "inputs/program.py")


def empty_repository():
    subprocess.run(["git", "init", "--quiet", "--bare", "--template=", "team.git"], check=True)


class Teller:
    """Plays each step and keeps it, with what it printed."""

    def __init__(self, steps, workspace, annotator):
        self.steps, self.place = steps, {"in": workspace, "as": annotator}

    def __call__(self, *arguments, code=0):
        step = self.place | {"run": list(arguments), "code": code}
        found, step["printed"], complaint = play(step)
        assert found == code, (arguments, found, complaint)
        self.steps.append(step)
        return step["printed"] and json.loads(step["printed"])

    def json(self, *arguments, code=0):
        return self(*arguments, "--json", code=code)

    def copy(self, source, target):
        play(step := {"copy": [source, target], "code": 0, "printed": None})
        self.steps.append(step)


def typed(value):
    return ["--value", value if isinstance(value, str) else json.dumps(value)]


def tell():
    """The steps that make everything that is stored."""
    steps = []
    ann, bob = Teller(steps, "ann", "ann"), Teller(steps, "bob", "bob")
    ann("init", "ann", "--schema", "inputs/schema.toml", "--guidelines", "inputs/guidelines.md")
    ann.json("add", "inputs/leases", "--type", "lease")
    ann.json("add", "inputs/nda.md", "--type", "nda")
    ann.json("import", "clauses", "inputs/clauses.jsonl", "--type", "nda")
    for run in ("model-a", "model-b"):
        ann.json("import", "predictions", f"inputs/{run}.jsonl", "--name", run)
    ann.json("import", "gold", "inputs/gold.jsonl", "--origin", "model", "--type", "lease")

    cited = ("--quote", "$2,500.50", "--rule", "2", "--reason", "Annual was taken")
    ann.json("label", "alder", "rent", "--value", "2500.50", *cited)
    ann.json("label", "cedar", "tenant", "--value", "Copper Kettle Ltd", "--quote", "Copper Kettle Ltd")
    ann.json("label", "cedar", "spaces", "--value", "4")
    ann.json("label", "cedar", "guarantors", "--absent")
    ann.json("label", "cedar", "rent", "--value", "12")
    ann.json("undo")
    ann.json("label", "cedar", "pets", "--value", "false", "--origin", "model")
    ann.json("label", "cedar", "end", "--flag", "--reason", "A leap year?")
    ann("label", "cedar", "start", "--value", "the thirty-second", code=2)
    ann("mark", "birch", "--tag", "scanned", "--note", "Faint print.", "--held-out")
    ann("mark", "wren", "--exclude", "A draft")
    ann("release", code=2)
    ann.json("release", "--withhold", "-m", "First labels")

    ann.json("assign", "ann", "bob", "--doc", "nda.md", "--overlap", "1")
    ann.json("sync", REMOTE)
    bob.json("join", REMOTE, "bob")
    # Nothing is printed until both have finished the shared document.
    for person, mutual in ((ann, "true"), (bob, "false")):
        person("label", "nda", "party", "--value", "Otter Works Ltd")
        person("label", "nda", "mutual", "--value", mutual)
    bob.json("label", "birch", "area", "--value", "1800.5", "--reason", "Mistyped", "--rule", "none")
    bob.json("sync")
    ann.json("sync")
    ann.json("show", "nda")
    ann.json("label", "nda", "mutual", "--value", "true", "--reason", "Each is bound")

    ann.copy("inputs/renamed.toml", "ann/schema.toml")
    ann.copy("inputs/edited.md", "ann/guidelines.md")
    ann.json("status")

    ann.json("blind", "start", "--docs", "3", "--after", "0s", "--seed", "1")
    ann.json("label", "alder", "rent", "--value", "25", "--blind")
    ann.json("undo", "--blind")
    ann("label", "alder", "rent", "--value", "2500.50", "--blind")
    ann("label", "cedar", "tenant", "--value", "Copper Kettle Ltd", "--blind")
    ann("label", "cedar", "guarantors", "--value", '["Gull Ltd"]', "--blind")
    ann("label", "nda", "mutual", "--value", "true", "--blind")
    ann("blind", "finish")

    drawn = ann.json("spot-check", "--cells", "3", "--seed", "2")
    for cell in drawn["cells"]:
        value = ({"bays": 4} | LEASES[cell["doc"]] | COMMON)[cell["field"]]
        ann.json("label", cell["doc"], cell["field"], *typed(value), "--reason", "Checked")

    ann.json("purge", "gone", "--reason", "Erasure request", "--dry-run")
    ann.json("purge", "gone", "--reason", "Erasure request", "--yes")
    ann.json("label", "cedar", "end", "--value", "2018-02-28", "--reason", "As stated")
    ann.json("label", "cedar", "area", "--flag")
    ann.json("release", "--withhold", "--dry-run")
    ann.json("release", "--withhold", "-m", "Second reading")
    ann.json("score", "model-a", "--pin", "--floor", "f1=0.5", "--ceiling", "hallucination_rate=100%")
    for name in FORMATS:
        ann.json("export", "--format", name, "--out", f"exports/{name}")
    ann.json("sync")
    bob.json("sync")
    return steps


def ask():
    """Questions about what is stored. Each is put to a copy as the story left it, in this order."""
    steps = []
    ann, bob = Teller(steps, "ann", "ann"), Teller(steps, "bob", "bob")
    for question in (
        "status",
        "log",
        "log cedar rent",
        *(f"show {doc}" for doc in ("alder", "cedar", "nda", "wren", "textless")),
        "search guarantors",
        "guidelines",
        "guidelines --show 1",
        "audit",
        "spot-check --release 1.0.0",
        "blind status",
        "agreement --all",
        "anchoring",
        "diff 1.0.0",
        "changelog",
        "score --by tag",
        "score model-b --release 1.0.0 --rules leaselens",
        "score model-a --rules contractix",
        "score model-a --gate",
        "brief model-b",
        "verify",
        "verify backup.db",
        "backup again.db",
        *(f"verify exports/{name}" for name in FORMATS),
    ):
        ann.json(*question.split())
    gate = ("--baseline", "ann/labeller-baseline.json", "--documents", "inputs/leases")
    ann.json("gate", "exports/native", "inputs/model-a.jsonl", *gate)
    ann.json("gate", "exports/native", "inputs/model-b.jsonl", *gate, code=1)
    bob.json("status")
    bob.json("verify")
    return steps
