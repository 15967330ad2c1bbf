"""How well and how fast values are found in real contracts.

Run `python -m benchmarks.locating` in the checkout. With `--hits` it also prints each first hit in context.
"""

import json
import re
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from time import perf_counter
from typing import NamedTuple

from labeller.core.anchors import resolve
from labeller.core.document import FrozenText
from labeller.core.entries import Quote
from labeller.core.field_types import read_value, value_key
from labeller.core.finding import Finder
from labeller.core.scanning.phrases import words_of
from labeller.core.schema import Field, Value
from labeller.core.schema_text import parse_schema
from labeller.ingest import read_document
from tests.shared_data import CORPORA, LEASELENS

PACKS = Path(__file__).resolve().parents[1] / "guidelines"


class Case(NamedTuple):
    finder: Finder
    field: Field
    value: Value


def pack(name: str) -> dict[str, Field]:
    return parse_schema((PACKS / name / "schema.toml").read_text(encoding="utf-8")).type(name).fields


def kleister() -> Iterator[Case]:
    import lzma

    folder, fields = CORPORA / "kleister-nda", pack("nda")
    rows = lzma.decompress((folder / "in.tsv.xz").read_bytes()).decode().rstrip("\n").split("\n")
    for row, labels in zip(rows, (folder / "expected.tsv").read_text("utf-8").splitlines(), strict=True):
        finder = Finder(read_document(folder / "documents" / row.partition("\t")[0]).frozen)
        for name, raw in (label.split("=") for label in labels.split()):
            yield Case(finder, fields[name], read_value(fields[name], raw.replace("_", " ")))


def leases(run: str | None = None) -> Iterator[Case]:
    """The stated values of a run, or of the gold, other than choices."""
    fields = pack("lease")
    for path in sorted((LEASELENS / "documents").iterdir()):
        finder = Finder(read_document(path).frozen)
        if run:
            raws = json.loads((LEASELENS / "predictions" / f"{run}.json").read_bytes())[path.stem]
        else:
            raws = json.loads((LEASELENS / "gold" / f"{path.stem}.json").read_bytes())["fields"]
        for name, raw in raws.items():
            if raw is not None and fields[name].type != "choice":
                yield Case(finder, fields[name], read_value(fields[name], raw))


def is_stated(case: Case) -> bool:
    return case.finder.states(case.field, case.value)


def is_offered(case: Case) -> bool:
    """Among the first five candidates. Words are compared apart from case and punctuation."""
    finder, field, value = case
    offered = [found.value for found in finder.candidates(field, 5)]
    if field.type in ("text", "name", "list"):
        wanted = value[0] if field.type == "list" else value
        return "".join(words_of(wanted)) in ["".join(words_of(words)) for words in offered]
    return value_key(field, value) in [value_key(field, other) for other in offered]


def _report(title: str, cases: list[Case], holds: Callable[[Case], bool]) -> None:
    missed = [case for case in cases if not holds(case)]
    print(f"{title}: {len(cases) - len(missed)} of {len(cases)}")
    for case in missed:
        print(f"    missed {case.field.name} = {case.value}")


def _milliseconds(work: Callable[[], object], times: int = 3) -> float:
    def once() -> float:
        start = perf_counter()
        work()
        return (perf_counter() - start) * 1000

    return min(once() for _ in range(times))


SMALL_LEASE = """LEASE

This is made on 12 January 2024 between Alder Yard, LLC ("Landlord") and
Birch Bakery, Inc. ("Tenant").
1. Premises. Landlord lets the retail unit at 14 Mill Road, Dayton, Ohio 45402, of 2,205 square feet.
2. Term. The term of twelve (12) months commences on March 1, 2024 and expires on February 28, 2025.
3. Rent. Tenant shall pay base rent of $30,000.00 a year, in monthly installments of $2,500.00.
""" + "".join(
    f"{number}. Care. Tenant shall keep the premises clean and in good repair, and shall tell Landlord of "
    "any damage within ten (10) days, whether or not that damage is covered by either insurance policy.\n"
    for number in range(4, 15)
)
SMALL_VALUES = (
    "Alder Yard, LLC", "Birch Bakery, Inc.", "14 Mill Road, Dayton, Ohio 45402", "retail", 2205,
    "2024-03-01", "2025-02-28", 12, 2500, "monthly",
)  # fmt: skip


def _speed(longest: str) -> None:
    fields = pack("lease").values()

    def locate(text: str) -> None:
        finder = Finder(FrozenText(text, ()))
        for field, value in zip(fields, SMALL_VALUES, strict=True):
            resolve(finder, field, value)

    def candidate(text: str) -> None:
        finder = Finder(FrozenText(text, ()))
        for field in fields:
            finder.candidates(field)

    def approximate(text: str) -> None:
        words = text[len(text) // 2 :][:400].split()
        resolve(Finder(FrozenText(text, ())), Field(), "x", [Quote(" ".join(words[:20] + words[25:]))])

    for text, times in ((SMALL_LEASE, 200), (longest, 3), (longest * 12, 1)):
        yardstick = _milliseconds(lambda text=text: re.findall(r"\w+", text), times)
        print(f"{len(text):,} characters; splitting them into words takes {yardstick:.2f} ms")
        for title, work in (("locate ten", locate), ("offer ten", candidate), ("near quote", approximate)):
            taken = _milliseconds(lambda work=work, text=text: work(text), times)
            print(f"    {title}: {taken:.2f} ms, {taken / yardstick:.1f} times as long")


def main() -> None:
    ndas, predicted = list(kleister()), list(leases("llm_structured"))
    asked = [case for case in predicted if not case.field.address and case.field.type != "integer"]
    _report("Kleister values located", ndas, is_stated)
    _report("llm_structured names, dates, areas and rents located", asked, is_stated)
    _report("llm_structured addresses and terms located", [c for c in predicted if c not in asked], is_stated)
    _report("Stated lease gold in the first five candidates", list(filter(is_stated, leases())), is_offered)
    _report("Stated Kleister gold in the first five candidates", list(filter(is_stated, ndas)), is_offered)
    if "--hits" in sys.argv:
        for finder, field, value in predicted + ndas:
            for span in finder.locate(field, value)[:1]:
                text = finder.frozen.text
                context = f"{text[max(0, span.start - 90) : span.start]}«{span.quote}»{text[span.end :][:60]}"
                print(f"{field.name}: {' '.join(context.split())}")
    _speed(max((case.finder.frozen.text for case in predicted), key=len))


if __name__ == "__main__":
    main()
