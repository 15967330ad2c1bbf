"""Six invented leases with gold, and runs that get some of it wrong."""

import json

from jsonschema import validate

from labeller.resources import resource
from tests.driving import new_project

SCHEMA = """format = 1
locale = "en_US"

[types.lease.fields.tenant]
type = "text"

[types.lease.fields.rent]
type = "money"
match.tolerance = 0.01

[types.lease.fields.start]
type = "date"

[types.lease.fields.flags]
type = "checklist"
ruleset = "1"
severities = ["red", "amber"]
items = { no_break = "red", high_deposit = "amber" }
"""
DOCS = [f"lease-{n}.txt" for n in range(1, 7)]


def truth(n):
    return {"tenant": f"Tenant {n}", "rent": 1000 * n, "start": f"2024-0{n}-11"}


def write_rows(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    return path


def leases(folder):
    (folder / "fields.toml").write_text(SCHEMA)
    (folder / "texts").mkdir()
    for n, doc in enumerate(DOCS, 1):
        text = (
            f"1. Parties.\nThe tenant is Tenant {n}.\n\n2. Rent.\nThe rent is ${n},000 from 2024-0{n}-11.\n"
        )
        (folder / "texts" / doc).write_text(text)
    project = new_project(folder / "ws", "--schema", folder / "fields.toml")
    project("add", folder / "texts")
    gold = [
        {"doc": doc, "field": name, "value": value, "citations": ["1" if name == "tenant" else "2"]}
        for n, doc in enumerate(DOCS, 1)
        for name, value in truth(n).items()
    ]
    project("import", "gold", write_rows(folder / "gold.jsonl", gold))
    project("release")
    return project


def run_file(project, name, change=lambda n: {}):
    rows = [{"doc": doc, **truth(n), **change(n)} for n, doc in enumerate(DOCS, 1)]
    return write_rows(project.root.parent / f"{name}.jsonl", rows)


def add_run(project, name, change=lambda n: {}):
    path = run_file(project, name, change)
    project("import", "predictions", path, "--name", name)
    return path


def wrong_rents(count):
    return lambda n: {"rent": 12_000 * n} if n <= count else {}


def conforms(text, schema):
    data = json.loads(text)
    validate(data, json.loads((resource("exports") / f"{schema}.schema.json").read_text()))
    return data
