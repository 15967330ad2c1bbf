import json

import pytest

from benchmarks.synthetic import leases
from tests.driving import new_project

LEASES = list(leases(12))
DOCS = [lease.id for lease in LEASES]
TRUTH = {lease.id: lease.gold for lease in LEASES}


class Audited:
    """Twelve invented leases, whose gold and runs are true unless a test changes them."""

    def __init__(self, folder):
        self.folder, self.project = folder, new_project(folder / "ws")

    def add_texts(self):
        (self.folder / "texts").mkdir()
        for lease in LEASES:
            (self.folder / "texts" / lease.id).write_text(lease.text, "utf-8")
        self.project("add", self.folder / "texts")

    def _write(self, name, changes, docs=DOCS):
        lines = [json.dumps({"doc_id": doc, "fields": TRUTH[doc] | changes.get(doc, {})}) for doc in docs]
        (path := self.folder / f"{name}.jsonl").write_text("\n".join(lines), "utf-8")
        return path

    def gold(self, changes=None, docs=DOCS):
        self.project("import", "gold", self._write("gold", changes or {}, docs))

    def run(self, name, changes=None):
        self.project("import", "predictions", self._write(name, changes or {}), "--name", name)

    def label(self, doc, field, value, *options):
        given = ("--absent",) if value is None else ("--value", value)
        self.project("label", doc, field, *given, "--reason", "looked again", *options)

    def suspects(self):
        return {(each["doc"], each["field"]): each for each in self.project.json("audit")["suspects"]}

    def patterns(self):
        return [
            (each["kind"], each["field"], each["docs"]) for each in self.project.json("audit")["patterns"]
        ]


@pytest.fixture
def textless(tmp_path):
    return Audited(tmp_path)


@pytest.fixture
def work(textless):
    textless.add_texts()
    return textless
