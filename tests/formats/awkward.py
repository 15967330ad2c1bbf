"""Seeded gold that is full of what formats trip over, and the way through a workspace and out."""

import random
from decimal import Decimal

from labeller.core.exact_json import dumps, loads
from tests.driving import new_project

FIELDS = """
remark = "text"
party = "name"
value = "money"
ratio = "number"
seats = "integer"
renews = "boolean"
signed = "date"
term = "duration"
state = { type = "choice", choices = ["no", "null", "unknown", "1.10", "-"] }
fee = { type = "object", keys = { value = "number", text = "text", due = "boolean" } }
riders = { type = "list", of = "text" }
risks = { type = "checklist", items = { NO-BREAK = "red", LATE-FEE = "info" } }
"""
# Two types with the same fields, so that only the export can say which a document is.
SCHEMA_TEXT = f'locale = "de_DE"\n[types.lease.fields]{FIELDS}[types.sublease.fields]{FIELDS}'
TEXTS = [
    "=1+1", "+49 30 1", "-5", "- a", "@SUM(A1)", "'=1+1", "''-x", "'Tis", "'", "＝1", "a;=1", "NaN", "'NaN",
    "nan", "<NA>", "0", "false", "no", "tRue", "nUll!", "~", "010", "0o17", "1e3", "1.10", "12:30",
    "2024-3-1", "[1]", "['a']", '{"a": 1}', '"q"', "a: b", "a #b", "*a", "&a", "!!int 1", "!php/const X",
    "%x%", "a,b", "a\nb", "a\r\nb", "a\tb", "a\\nb\\", "```", "Müsli 契約 😀", "a\x85b\u2028c\u2029d",
    "a\x7f\x9f\ufeff\uffffb", "a\x00\x1bb", "a\xa0 b", "]", "{", "'a', \"b\"",
]  # fmt: skip
IDS = [
    "=cmd",
    "-1",
    "@a",
    "'=b",
    "'c",
    "+d",
    "total",
    "NaN",
    "007",
    "no",
    "a#b",
    "a: b",
    'q"r',
    "契約😀",
    "x.pdf",
]
NUMBERS = [0, -5, 10**15 + 1, *map(Decimal, ["1.125", "-0.5", "-12.345", "2500.1", "0.000001", "98000.125"])]


def _some(rng, pairs):
    return {key: value for key, value in pairs.items() if rng.random() < 0.7}


def _values(rng):
    pick = rng.choice
    return {
        "remark": pick(TEXTS),
        "party": pick(TEXTS) + pick(TEXTS),
        "value": pick(NUMBERS),
        "ratio": pick(NUMBERS),
        "seats": pick([0, 1, -3, 1234]),
        "renews": pick([True, False]),
        "signed": pick(["2024-03-01", "2024-03", "2024"]),
        "term": pick(["2 years", "30 days"]),
        "state": pick(["no", "null", "unknown", "1.10", "-"]),
        "fee": _some(rng, {"value": pick(NUMBERS), "text": pick([None, *TEXTS]), "due": False}),
        "riders": rng.sample(TEXTS, rng.randint(0, 3)),
        "risks": _some(rng, {"NO-BREAK": pick(["red", False]), "LATE-FEE": pick(["info", False])}),
    }


def awkward_gold(seed):
    """By document and field. None is not stated, and an absent field is unlabelled."""
    rng = random.Random(seed)
    gold = {}
    for index, doc in enumerate(IDS):
        cells = {name: None if rng.random() < 0.15 else value for name, value in _values(rng).items()}
        gold[doc] = cells if index % 2 else {"seats": 0} | _some(rng, cells)
    return gold


def new_workspace(root):
    root.mkdir(parents=True)
    (root / "schema.toml").write_text(SCHEMA_TEXT, encoding="utf-8")
    return new_project(root / "ws", "--schema", root / "schema.toml")


def awkward_project(root, gold, *, texts=False):
    """A workspace that has released `gold`."""
    project = new_workspace(root)
    with (root / "in.jsonl").open("w", encoding="utf-8") as file:
        for index, (doc, cells) in enumerate(gold.items()):
            fields = {
                name: {"value": value, "citations": [TEXTS[(index * 12 + n) % len(TEXTS)], "2.1"][: n % 3]}
                for n, (name, value) in enumerate(cells.items())
            }
            fields |= {name: None for name, value in cells.items() if value is None}
            row = {"doc_id": doc, "doc_type": ("lease", "sublease")[index % 3 == 0], "fields": fields}
            row |= {"held_out": index % 4 == 0, "source": TEXTS[index % len(TEXTS)]}
            file.write(dumps(row | ({"text": " ".join(TEXTS)} if texts else {})) + "\n")
    project("import", "gold", root / "in.jsonl")
    project("release")
    return project


def exported(project, format, out):
    project("export", "--format", format, "--out", out)
    return out


def native_rows(project, out):
    """The latest release, by each document's spelling."""
    lines = (exported(project, "native", out) / "gold/gold.jsonl").read_bytes().splitlines()
    return {row["spelling"]: row for row in map(loads, lines)}


def labels_of(rows):
    return {
        doc: {name: cell["value"] for name, cell in row.get("labels", {}).items()}
        for doc, row in rows.items()
    }


def strictly(value):
    """For comparing: Python holds 0 equal to False, and gold does not."""
    if isinstance(value, dict):
        return {key: strictly(part) for key, part in value.items()}
    if isinstance(value, list):
        return [strictly(item) for item in value]
    return ("boolean", value) if isinstance(value, bool) else value
