"""An invented schema and release, and short ways to read a file."""

import json
from decimal import Decimal

from labeller.core.document import Span
from labeller.core.release import Gold, GoldDocument, GoldLabel
from labeller.core.schema_text import parse_schema
from labeller.formats import read_entries

SCHEMA_TEXT = """
[types.lease.fields]
tenant_name = { type = "name", was = ["lessee"] }
rent = "money"
deposit = { type = "object", keys = { value = "money", currency = "text" } }
guarantors = { type = "list", of = "name" }
risks = { type = "checklist", items = { NO-BREAK = "red", LATE-FEE = "info" } }
"""
SCHEMA = parse_schema(SCHEMA_TEXT)


def label(value, **more):
    return GoldLabel(value, "example", "model", "entered", "2026-01-05T09:30:00Z", ("e1",), **more)


DOCUMENTS = [
    GoldDocument(
        "fernhill.pdf",
        "fernhill.pdf",
        "lease",
        {
            "tenant_name": label("Fernhill Müsli Ltd", citations=("1",)),
            "rent": label(
                Decimal("2500.10"),
                evidence=(Span(40, 49, "£2,500.10", "3"),),
                citations=("3",),
                rule="1.3",
                reason="the monthly figure",
                runs=("baseline",),
            ),
            "deposit": label({"value": 5000}),
            "guarantors": label(None),
            "risks": label({"NO-BREAK": "red", "LATE-FEE": False}),
        },
        carried={"source": "invented", "slices": {"region": "north"}},
    ),
    GoldDocument(
        "quayside.txt",
        "quayside.txt",
        "lease",
        {"rent": label(0)},
        withheld={"tenant_name": "flagged"},
        held_out=True,
        tags=("scan",),
        notes=("The first page is torn.",),
    ),
]


def gold_of(documents=DOCUMENTS, schema=SCHEMA):
    return Gold("1.0.0", schema, lambda: iter(documents), lambda document: None)


def released(entries, kind):
    """What a workspace would release, if it took every value as it is."""
    return [
        GoldDocument(
            document.id,
            document.id,
            kind(document),
            {name: label(cell.value, citations=cell.citations) for name, cell in document.entries.items()},
            carried=document.carried,
        )
        for document in entries.documents
    ]


def save(folder, name, content):
    if isinstance(content, list) and name.endswith(".jsonl"):
        content = "".join(json.dumps(record) + "\n" for record in content)
    elif not isinstance(content, str | bytes):
        content = json.dumps(content, indent=1)
    path = folder / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def read(folder, name, content, role="gold", schema=SCHEMA, **options):
    return read_entries(save(folder, name, content), role, schema, **options)


def values(entries):
    return {
        document.id: {name: entry.value for name, entry in document.entries.items()}
        for document in entries.documents
    }
