"""Invented leases of a real size: about 130 KB of Markdown with tables, 41 fields, three runs and gold."""

import json
import random
from datetime import date, timedelta
from pathlib import Path
from typing import Any

from benchmarks.synthetic import FILLER, lease, spelt

RUNS = ("first", "second", "third")
SIZE = 130_000
_TOPICS = (
    "audit",
    "cleaning",
    "cooling",
    "lift",
    "parking",
    "security",
    "signage",
    "storage",
    "waste",
    "water",
)
FIELDS = """
[types.lease.fields.rent_schedule]
type = "list"
of = { type = "object", keys = { year = "integer", amount = "money" } }
""" + "".join(
    f'\n[types.lease.fields.{topic}_{name}]\n{declared}\nsearch = ["{topic}"]\n'
    for topic in _TOPICS
    for name, declared in (
        ("fee", 'type = "money"'),
        ("review", 'type = "date"'),
        ("terms", 'type = "passages"'),
    )
)
"""The 31 that follow the ten of the `lease` pack."""


def _table(head: list[str], rows: list[list[Any]]) -> str:
    return "\n".join("| " + " | ".join(map(str, row)) + " |" for row in (head, ["---"] * len(head), *rows))


def long_lease(number: int) -> tuple[str, dict[str, Any], dict[str, str]]:
    """Its text, its gold and its quotes."""
    short, chance = lease(number), random.Random(number)
    gold, quotes, clauses = dict(short.gold), dict(short.quotes), []
    for topic in _TOPICS:
        fee, day = chance.randint(100, 9_000), date(2025, 1, 1) + timedelta(chance.randrange(3000))
        terms = f"Landlord may suspend the {topic} service on {chance.randint(5, 60)} days of written notice."
        quotes |= {f"{topic}_fee": f"{topic} fee is ${fee:,}.00", f"{topic}_review": f"on {spelt(day)}"}
        gold |= {f"{topic}_fee": fee, f"{topic}_review": day.isoformat(), f"{topic}_terms": [terms]}
        clauses.append(f"Services\nThe {topic} fee is ${fee:,}.00, and is reviewed on {spelt(day)}. {terms}")
    gold["rent_schedule"] = [
        {"year": 2025 + n, "amount": gold["base_rent_amount"] + 250 * n} for n in range(10)
    ]
    rents = [[row["year"], f"${row['amount']:,}.00"] for row in gold["rent_schedule"]]
    clauses.append("Rent schedule\n\n" + _table(["Year", "Monthly rent"], rents))
    for _ in range(4):
        costs = [[topic, *(f"${chance.randint(100, 99_999):,}" for _ in range(4))] for topic in _TOPICS]
        clauses.append("Estimates\n\n" + _table(["Service", "Q1", "Q2", "Q3", "Q4"], costs))
    size = len(short.text) + sum(map(len, clauses))
    while size < SIZE:
        heading, *bodies = (each.format(n=chance.randint(10, 90)) for each in chance.sample(FILLER, 4))
        clauses.append(" ".join([heading, *(body.partition("\n")[2] for body in bodies)]))
        size += len(clauses[-1]) + 7
    chance.shuffle(clauses)
    return short.text + "".join(f"\n{n}. {each}\n" for n, each in enumerate(clauses, 14)), gold, quotes


def write_corpus(folder: Path, count: int) -> None:
    """`documents`, `gold.jsonl` and a file for each run. A tenth of a run's cells are wrong or missed."""
    (folder / "documents").mkdir(parents=True)
    lines: dict[str, list[str]] = {name: [] for name in ("gold", *RUNS)}
    other = long_lease(-1)[1]
    for number in range(count):
        doc, (text, gold, quotes) = f"lease-{number:06}.md", long_lease(number)
        (folder / "documents" / doc).write_text(text, "utf-8")
        lines["gold"].append(json.dumps({"doc_id": doc, "fields": gold}))
        for run in RUNS:
            chance, fields = random.Random(f"{run} {doc}"), {}
            for name, value in gold.items():
                is_right = chance.random() > 0.1
                fields[name] = {"value": value if is_right else chance.choice([None, other[name]])}
                if is_right and name in quotes and run != RUNS[0]:
                    fields[name]["quote"] = quotes[name]
            lines[run].append(json.dumps({"doc_id": doc, "fields": fields}))
    for name, own in lines.items():
        (folder / f"{name}.jsonl").write_text("\n".join(own), "utf-8")
