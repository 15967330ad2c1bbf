"""Whether intervals hold the truth, and what a sample is worth: `python -m benchmarks.sampling`.

Every draw goes through the sampler and the estimator that the commands use. A plain random sample is the same
sampler with one stratum. Worth is its mean squared error over the design's, at the same number of labels.
"""

import random
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import fmean

from labeller.core.anchors import Anchor
from labeller.core.predictions import Prediction
from labeller.core.records import Sample
from labeller.core.release import GoldDocument, GoldLabel
from labeller.core.schema_text import parse_schema
from labeller.quality.score.match_rules import NATIVE
from labeller.quality.score.sample_scoring import drawn_gold, score_sample, whole_cell
from labeller.quality.score.sampling import draw
from labeller.quality.score.scoring import score
from labeller.quality.score.strata import kind_of
from labeller.quality.statistics import stratified
from labeller.workspace.scores.scoring import Cases
from labeller.workspace.visibility import NOTHING_HIDDEN
from tests.scoring.test_harness_figures import leaselens
from tests.shared_data import LEASELENS

DRAWS = 500
FIELDS = [f"f{n}" for n in range(10)]
SCHEMA = parse_schema(
    "format = 1\n" + "".join(f'[types.deal.fields.{name}]\ntype = "integer"\n' for name in FIELDS)
)


def invented(seed, shared, only_a, only_b, *, clustered=False, documents=2000):
    """With the rates of both runs' errors and of each one's. Clustered, a tenth of documents has 80%."""
    rng, cases = random.Random(seed), []

    def said(value):
        return Prediction("not_stated" if value is None else "stated", Anchor("none"), value)

    def mistake(gold):
        return None if gold is not None and rng.random() < 0.4 else rng.randrange(1000, 10**6)

    for number in range(documents):
        scale = (8 if rng.random() < 0.1 else 2 / 9) if clustered else 1
        labels, a, b = {}, {}, {}
        for name in FIELDS:
            gold = one = other = rng.randrange(1000) if rng.random() < 0.8 else None
            if rng.random() < shared * scale:
                one = other = mistake(gold)
            one = mistake(gold) if rng.random() < only_a * scale else one
            other = mistake(gold) if rng.random() < only_b * scale else other
            labels[name] = GoldLabel(gold, "simulation", "model", "imported", "", ())
            a[name], b[name] = said(one), said(other)
        cases.append((GoldDocument(f"d{number}", "", "deal", labels, text_hash="-"), {"a": a, "b": b}))
    return SCHEMA, cases, ("a", "b")


def real(*runs):
    with tempfile.TemporaryDirectory() as folder, leaselens(Path(folder), "--pack", "lease").open() as ws:
        return ws.schema, list(Cases(ws, None, NOTHING_HIDDEN)), runs


SETTINGS = {
    "runs differ in 5%": (200, lambda: invented(1, 0.015, 0.035, 0.015)),
    "errors cluster in documents": (200, lambda: invented(2, 0.03, 0.06, 0.03, clustered=True)),
    "rare errors": (200, lambda: invented(3, 0.002, 0.004, 0.001)),
    "errors hide where the runs agree": (200, lambda: invented(4, 0.15, 0.01, 0.005)),
    "LeaseLens, regex and LLM": (100, lambda: real("regex_baseline", "llm_structured")),
    "LeaseLens, NER and regex": (100, lambda: real("ner_hybrid", "regex_baseline")),
}


def figures(scores):
    a, b = scores.runs.values()
    found = {f"F1 {name}": run.f1 for name, run in (("A", a), ("B", b))}
    found |= {f"accuracy {name}": run.metrics["accuracy"] for name, run in (("A", a), ("B", b))}
    found |= {"lift F1": scores.lifts[0].f1, "lift accuracy": scores.lifts[0].accuracy}
    return found | {"macro F1 B": b.metrics["macro_f1"]}


def simulate(schema, cases, runs, size, draws, designs=("default", "compare", "plain")):
    """By design and figure: the share of intervals that hold the truth, the mean squared error and width."""
    truth, by_id = figures(score(schema, cases, runs)), {case[0].id: case for case in cases}
    cells = [
        (gold.id, name, kind_of(schema.types[gold.type].active[name], [given.get(r, {}) for r in runs]))
        for gold, given in cases
        for name in gold.labels
    ]
    plain = [(doc, name, "differ") for doc, name, _ in cells]
    found = defaultdict(list)
    for seed in range(draws):
        for design in designs:
            many = design == "plain x10"
            population = plain if design.startswith("plain") else cells
            strata = draw(population, size * (10 if many else 1), seed, compared=design == "compare")
            sample = Sample("", seed, (), design == "compare", strata)
            drawn = [by_id[doc] for doc in sample.by_document()]
            if many:
                gold = drawn_gold(schema, drawn, runs, NATIVE, sample)[0]
                lift = stratified.difference(gold.lift(runs[1], runs[0], "accuracy", whole_cell))
                estimates = {"lift accuracy": lift}
            else:
                estimates = figures(score_sample(schema, drawn, runs, sample, tied=runs))
            for name, figure in estimates.items():
                if figure.interval:
                    (low, high), true = figure.interval, truth[name].value
                    found[design, name].append((low <= true <= high, (figure.value - true) ** 2, high - low))
    return {key: tuple(map(fmean, zip(*rows, strict=True))) for key, rows in found.items()}


def report(title):
    size, make = SETTINGS[title]
    designs = ("default", "compare", "plain", *["plain x10"] * title.endswith("5%"))
    found = simulate(*make(), size, int(sys.argv[1]) if sys.argv[1:] else DRAWS, designs)
    lines = [f"{title}, {size} labels", f"  {'':26}covered    worth  error/plain's, width, width/plain's"]
    for (design, name), (covered, error, width) in sorted(found.items()):
        _, plain_error, plain_width = found["plain", name]
        worth = plain_error / error
        against = f"{worth**-0.5:6.2f}  {width:.3f} {width / plain_width:5.2f}"
        lines.append(f"  {design:10}{name:16}{covered:7.1%}{worth:9.2f} {against}")
    return "\n".join(lines)


if __name__ == "__main__":
    titles = [title for title in SETTINGS if LEASELENS.exists() or "LeaseLens" not in title]
    with ProcessPoolExecutor() as pool:
        print(*pool.map(report, titles), sep="\n\n")
