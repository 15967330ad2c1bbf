"""A small workspace of two invented leases."""

import json
import sqlite3
from contextlib import closing

from tests.driving import new_project

SCHEMA = """format = 1
locale = "en_US"

[types.lease.fields.tenant]
type = "text"

[types.lease.fields.rent]
type = "money"

[types.lease.fields.furnished]
type = "boolean"

[types.lease.fields.start]
type = "date"
"""
GUIDELINES = """# Guidelines

## 1.1 Monthly rent

Where both are stated, take the monthly figure.

## 1.2 Parties

Take the party, not the signatory.
"""
TEXT = """1. Parties.
The tenant is Alder [sic] Yard [/b] \x1b[31mLLC of Zürich.

2. Rent.
The rent is $30,000.00 a year, payable at $2,500.00 a month.

3. Deposit.
The deposit is $2,500.00.
"""


def sample_project(folder):
    sources = {
        "fields.toml": SCHEMA,
        "rules.md": GUIDELINES,
        "a.txt": TEXT,
        "b.txt": "1. Rent.\nNo rent is due.",
    }
    for name, text in sources.items():
        (folder / name).write_text(text, encoding="utf-8")
    project = new_project(
        folder / "ws", "--schema", folder / "fields.toml", "--guidelines", folder / "rules.md"
    )
    project("add", folder / "a.txt", folder / "b.txt")
    return project


def import_gold(project, *options, doc="a.txt", citations=(), **values):
    path = project.root.parent / "earlier.jsonl"
    rows = [
        {"doc": doc, "field": name, "citations": citations}
        | ({"not_found": True} if value is None else {"value": value})
        for name, value in values.items()
    ]
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return project.json("import", "gold", path, *options)


def cell(project, field, doc="a"):
    shown = project.json("show", doc)["fields"][field]
    return shown["state"], shown["value"]


def edit(project, name, old, new):
    path = project.root / name
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


def everything_stored(project):
    with closing(sqlite3.connect(project.root / "labeller.db")) as db:
        tables = [name for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
        return {name: db.execute(f"SELECT * FROM {name}").fetchall() for name in tables}


def files_in(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*.*")}
