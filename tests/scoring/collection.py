"""Invented deals whose truth is known, with two runs that mostly agree, and nothing labelled."""

import random

from tests.driving import new_project
from tests.gating.sample import write_rows

FIELDS = ("rent", "deposit", "term", "area", "notice")
SCHEMA = "format = 1\n" + "".join(f'[types.deal.fields.{name}]\ntype = "integer"\n' for name in FIELDS)


class Collection:
    def __init__(self, folder, documents=120, errors=(0.06, 0.03)):
        rng, self.folder = random.Random(16), folder
        (folder / "fields.toml").write_text(SCHEMA)
        (folder / "texts").mkdir()
        self.truth = {}
        for n in range(documents):
            self.add_text(f"deal-{n:04}.txt", rng)
        self.project = new_project(folder / "ws", "--schema", folder / "fields.toml")
        self.project("add", folder / "texts")
        self.answers = {}
        for run, rate in zip(("old", "new"), errors, strict=True):
            self.add_run(run, rate, rng)

    def add_text(self, doc, rng):
        self.truth[doc] = {name: rng.randrange(100, 900) for name in FIELDS}
        lines = [f"The {name} is {value}." for name, value in self.truth[doc].items()]
        (self.folder / "texts" / doc).write_text("\n".join([*lines, "The page is 7."]))

    def add_run(self, run, rate, rng):
        self.answers[run] = {
            doc: {name: 7 if rng.random() < rate else value for name, value in fields.items()}
            for doc, fields in self.truth.items()
        }
        rows = [{"doc": doc, **fields} for doc, fields in self.answers[run].items()]
        self.project("import", "predictions", write_rows(self.folder / f"{run}.jsonl", rows), "--name", run)

    def cells(self):
        return [(doc, name) for doc in self.truth for name in FIELDS]

    def differing(self):
        return [(d, n) for d, n in self.cells() if self.answers["old"][d][n] != self.answers["new"][d][n]]

    def accuracy(self, run):
        return sum(self.answers[run][d][n] == self.truth[d][n] for d, n in self.cells()) / len(self.cells())

    def label(self, cells):
        rows = [{"doc": doc, "field": name, "value": self.truth[doc][name]} for doc, name in cells]
        self.project("import", "gold", write_rows(self.folder / "gold.jsonl", rows))

    def draw(self, *options):
        return [(cell["doc"], cell["field"]) for cell in self.project.json("sample", *options)["cells"]]
