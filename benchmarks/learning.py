"""How often the gold is the first candidate, as documents are labelled: `python -m benchmarks.learning`.

The fields have a name and a type, and no search terms or description. Each document is ranked by examples
from seeded draws of the others. Some documents were set aside before tuning, and `--final` measures them too.
"""

import json
import lzma
import random
import sys
from collections import Counter, defaultdict
from functools import cache
from typing import NamedTuple

from benchmarks.locating import pack
from labeller.core.document import Span
from labeller.core.field_types import read_value, type_of
from labeller.core.field_types.passages import USUAL_OVERLAP, shared_words
from labeller.core.finding import Finder
from labeller.core.learning.weights import Learned
from labeller.core.schema import Field
from labeller.core.teaching import examples_of
from labeller.ingest import freeze_text, read_document
from tests.shared_data import CORPORA

SEED = 15
DRAWS = 3
NDA = {
    "effective_date": Field(name="effective_date", type="date"),
    "jurisdiction": Field(name="jurisdiction"),
    "term": Field(name="term", type="duration"),
    "party": Field(name="party", type="list", of=Field(type="name")),
}
NDA_TARGETS = ("effective_date", "jurisdiction", "term")


class Labelled(NamedTuple):
    name: str
    finder: Finder
    gold: dict[str, tuple[object, tuple[Span, ...]]]


def set_aside(documents, count):
    return set(random.Random(SEED).sample(sorted(each.name for each in documents), count))


def ndas():
    folder = CORPORA / "kleister-nda"
    rows = lzma.decompress((folder / "in.tsv.xz").read_bytes()).decode().rstrip("\n").split("\n")
    for row, labels in zip(rows, (folder / "expected.tsv").read_text("utf-8").splitlines(), strict=True):
        name, raws = row.partition("\t")[0], defaultdict(list)
        for key, raw in (label.split("=") for label in labels.split()):
            raws[key].append(raw.replace("_", " "))
        gold = {
            key: (read_value(NDA[key], raw if key == "party" else raw[0]), ()) for key, raw in raws.items()
        }
        yield Labelled(name, Finder(read_document(folder / "documents" / name).frozen), gold)


def _contract(name, text, answers):
    frozen, spans = freeze_text(text, verbatim=True), defaultdict(list)
    for category, start, quote in answers:
        assert frozen.text[start : start + len(quote)] == quote
        own = spans["_".join(category.lower().replace("-", " ").replace("/", " ").split())]
        own.append(Span(start, start + len(quote), quote, part=str(len(own))))
    gold = {key: ([span.quote for span in own], tuple(own)) for key, own in spans.items()}
    return Labelled(name, Finder(frozen), gold)


def short_contracts():
    for each in json.loads((CORPORA / "cuad" / "squad-20.json").read_bytes())["data"]:
        [paragraph] = each["paragraphs"]
        answers = [
            (question["id"].rpartition("__")[2], answer["answer_start"], answer["text"])
            for question in paragraph["qas"]
            for answer in question["answers"]
        ]
        yield _contract(each["title"], paragraph["context"], answers)


def contracts_with_all_categories():
    for each in json.loads((CORPORA / "cuad" / "located_spans.json").read_bytes())["contracts"]:
        answers = [(s["category"], s["starts"][0], s["text"]) for s in each["spans"] if s["starts"]]
        yield _contract(each["file"], (CORPORA / "cuad" / each["file"]).read_bytes().decode(), answers)


def is_gold(field, gold, value):
    """A passage counts by the native match rule: it shares half of its words with a gold one."""
    field_type = type_of(field)
    if field_type.is_verbatim:
        return any(shared_words(passage, value) >= USUAL_OVERLAP for passage in gold)
    items = gold if field_type.has_items else [gold]
    return field_type.candidate_key(field, value) in [field_type.candidate_key(field, item) for item in items]


def measure(tested, teachers, fields, size):
    @cache
    def examples(index, name):
        teacher = teachers[index]
        return examples_of(teacher.finder, fields[name], *teacher.gold.get(name, (None, ())))

    counts = Counter()
    for document in tested:
        others = [index for index, each in enumerate(teachers) if each.name != document.name]
        for draw in range(DRAWS if 0 < size < len(others) else 1):
            drawn = random.Random(f"{SEED} {document.name} {draw}").sample(others, min(size, len(others)))
            for name in fields.keys() & document.gold.keys():
                field = fields[name]
                learned = Learned(field, [examples(index, name) for index in drawn])
                found = document.finder.candidates(field, 9, learned)
                right = [is_gold(field, document.gold[name][0], each.value) for each in found]
                counts.update(cells=1, first=any(right[:1]), five=any(right[:5]), shown=len(found))
    return counts


def curve(title, tested, teachers, fields, sizes):
    cells = sum(len(fields.keys() & each.gold.keys()) for each in tested)
    points = []
    for size in sizes:
        counts = measure(tested, teachers, fields, size)
        first, five = (counts[key] / counts["cells"] for key in ("first", "five"))
        points.append(f"{size}: {first:.0%}, {five:.0%}")
    print(f"{title} ({len(tested)} documents, {cells} cells)\n    {' | '.join(points)}", flush=True)


def passages(documents):
    return {name: Field(name=name, type="passages") for each in documents for name in each.gold}


def main():
    every_nda, short, whole = list(ndas()), list(short_contracts()), list(contracts_with_all_categories())
    long = [each for each in whole if len(each.finder.frozen.text) > 50_000]
    aside = set_aside(every_nda, 6) | set_aside(short, 5) | set_aside(long, 2)
    three, six = {name: NDA[name] for name in NDA_TARGETS}, passages(short)
    with_terms = {name: pack("nda")[name] for name in NDA_TARGETS}
    rows = [
        ("Kleister date, jurisdiction and term", every_nda, every_nda, three, (0, 1, 3, 5, 10, 20)),
        ("The same with the nda pack", every_nda, every_nda, with_terms, (0, 1, 3, 5, 10, 20)),
        ("Kleister parties", every_nda, every_nda, {"party": NDA["party"]}, (0, 1, 3, 5, 10, 20)),
        ("Short CUAD, six kinds", short, short, six, (0, 1, 3, 5, 10, 20)),
        ("Long CUAD, six kinds", long, short + long, six, (0, 1, 3, 5, 10, 20)),
        ("Long CUAD, all kinds", long, whole, passages(whole), (0, 1, 3, 5, 10)),
    ]
    print("Labelled documents: gold first, gold in the first five")
    for title, tested, teachers, fields, sizes in rows:
        tuned_on = [each for each in teachers if each.name not in aside]
        curve(
            f"{title}, tuned on", [each for each in tested if each.name not in aside], tuned_on, fields, sizes
        )
        if "--final" in sys.argv:
            curve(f"{title}, set aside", [e for e in tested if e.name in aside], tuned_on, fields, sizes)
            curve(f"{title}, all", tested, teachers, fields, sizes)


if __name__ == "__main__":
    main()
