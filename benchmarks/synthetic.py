"""Invented leases with predictions and gold, in any number. The same seed gives the same files.

Run `python -m benchmarks.synthetic FOLDER COUNT` to write them.
"""

import json
import random
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path
from typing import Any

_PLACES = ("Alder", "Birch", "Cinder", "Dunlin", "Ember", "Fernhill", "Gorse", "Heron", "Ivory", "Juniper")
_TRADES = ("Bakery", "Optics", "Freight", "Ceramics", "Robotics", "Textiles", "Dental", "Cycles", "Audio")
_TOWNS = ("Marrow Creek, Ohio 43001", "Port Ansel, Oregon 97001", "Tilling, Vermont 05001")
_USES = ("office", "retail", "industrial")
_TERMS = {12: "one (1) year", 24: "two (2) years", 36: "thirty-six (36) months", 60: "five (5) years"}
FILLER = (
    "Repairs\nTenant shall keep the Premises clean and in good repair, fair wear excepted. Landlord shall "
    "maintain the roof, the foundation and the outer walls, and begin a repair within {n} days of notice.",
    "Insurance\nTenant shall carry liability insurance of at least ${n}0,000 for each occurrence, and shall "
    "give Landlord a certificate on request. Each party waives its claims so far as they are insured.",
    "Assignment\nTenant shall not assign this Lease or sublet the Premises without written consent, which "
    "Landlord shall not unreasonably withhold. Landlord shall answer a request for consent within {n} days.",
    "Default\nIf Tenant fails to pay any sum within {n} days after it falls due, or fails to cure another "
    "breach after written notice, Landlord may end this Lease and recover possession as the law allows.",
    "Entry\nLandlord may enter the Premises on {n} hours of notice to inspect them, to make repairs or to "
    "show them to a buyer or lender, and at any time in an emergency, disturbing Tenant as little as it can.",
    "Surrender\nWhen this Lease ends Tenant shall remove its goods, return all keys and leave the Premises "
    "broom clean. Goods that remain for more than {n} days are abandoned, and Landlord may dispose of them.",
    "Notices\nA notice must be in writing and delivered by hand or by certified mail. It takes effect on "
    "delivery, or {n} days after posting. Either party may change its address by notice to the other.",
    "Utilities\nTenant shall pay for the water, power, heat and refuse collection that it uses. Where a "
    "service is not metered separately, Tenant shall pay its fair share within {n} days of an invoice.",
    "Alterations\nTenant shall make no structural change without consent. It shall discharge within {n} days "
    "any lien that arises from its work, and shall restore the Premises if Landlord so requires.",
    "Signs\nTenant may put up one sign at the entrance, at its own cost, as local rules allow. It shall take "
    "the sign down within {n} days after this Lease ends, and shall make good any damage to the wall.",
)


@dataclass(frozen=True)
class Lease:
    id: str
    text: str
    gold: dict[str, Any]
    """The ten fields of the `lease` pack."""
    quotes: dict[str, str]


@dataclass(frozen=True)
class Corpus:
    documents: Path
    predictions: Path
    gold: Path


def spelt(day: date) -> str:
    return f"{day:%B} {day.day}, {day.year}"


def lease(number: int, seed: int = 0) -> Lease:
    """About 2.5 KB. Each lease depends on its own number only, so any one can be made alone."""
    chance = random.Random(f"{seed} {number}")
    landlord = f"{chance.choice(_PLACES)} {chance.choice(_PLACES)} Holdings, LLC"
    tenant = f"{chance.choice(_PLACES)} {chance.choice(_TRADES)}, Inc."
    address = f"{chance.randint(10, 9999)} {chance.choice(_PLACES)} Street, {chance.choice(_TOWNS)}"
    months, use = chance.choice(list(_TERMS)), chance.choice(_USES)
    start = date(chance.randint(2015, 2030), chance.randint(1, 12), 1)
    end = start.replace(year=start.year + months // 12) - timedelta(days=1)
    area, rent = chance.randint(500, 40_000), chance.randint(900, 90_000)
    cells = {
        "landlord_name": (landlord, f'{landlord} ("Landlord")'),
        "tenant_name": (tenant, f'{tenant} ("Tenant")'),
        "property_address": (address, address),
        "premises_area_sqft": (area, f"{area:,} square feet"),
        "property_type": (use, f"only for {use} purposes"),
        "lease_start_date": (start.isoformat(), f"commences on {spelt(start)}"),
        "lease_end_date": (end.isoformat(), f"expires on {spelt(end)}"),
        "term_length_months": (months, _TERMS[months]),
        "base_rent_amount": (rent, f"base rent of ${rent:,}.00"),
        "rent_frequency": ("monthly", "per month"),
    }
    quotes = {name: quote for name, (_, quote) in cells.items()}
    clauses = [
        "Premises\nLandlord leases to Tenant about {premises_area_sqft} at {property_address} "
        '(the "Premises"), to be used {property_type}.'.format_map(quotes),
        "Term\nThe term is {term_length_months}. It {lease_start_date} and {lease_end_date}.".format_map(
            quotes
        ),
        "Rent\nTenant shall pay {base_rent_amount} {rent_frequency}, in advance.".format_map(quotes),
        *(clause.format(n=chance.randint(10, 90)) for clause in chance.sample(FILLER, len(FILLER))),
    ]
    opening = f"LEASE NO. {number}\n\nThis invented lease is between " + (
        "{landlord_name} and {tenant_name}.\n".format_map(quotes)
    )
    text = opening + "".join(f"\n{n}. {clause}\n" for n, clause in enumerate(clauses, 1))
    return Lease(f"lease-{number:06}.txt", text, {name: value for name, (value, _) in cells.items()}, quotes)


def leases(count: int, seed: int = 0) -> Iterator[Lease]:
    return (lease(number, seed) for number in range(count))


def predicted(lease: Lease, run: str = "model", *, quoted: bool = False) -> dict[str, Any]:
    """A tenth of the cells are missed or come from another lease. Runs differ in which."""
    chance = random.Random(f"{run} {lease.id}")
    fields = {}
    for name, value in lease.gold.items():
        if chance.random() < 0.1:
            value = chance.choice([None, _OTHER.gold[name]])
        fields[name] = {"value": value, "confidence": chance.randint(50, 99) / 100}
        if quoted and value is not None:
            fields[name]["quote"] = lease.quotes[name]
    return {"doc_id": lease.id, "fields": fields}


_OTHER = lease(-1)


def write_corpus(folder: Path, count: int, seed: int = 0, *, quoted: bool = False) -> Corpus:
    """Holds one lease in memory at a time."""
    corpus = Corpus(folder / "documents", folder / "predictions.jsonl", folder / "gold.jsonl")
    corpus.documents.mkdir(parents=True)
    with (
        corpus.predictions.open("w", encoding="utf-8") as run,
        corpus.gold.open("w", encoding="utf-8") as gold,
    ):
        for each in leases(count, seed):
            (corpus.documents / each.id).write_text(each.text, "utf-8")
            print(json.dumps(predicted(each, quoted=quoted)), file=run)
            print(json.dumps({"doc_id": each.id, "fields": each.gold}), file=gold)
    return corpus


if __name__ == "__main__":
    write_corpus(Path(sys.argv[1]), int(sys.argv[2]))
