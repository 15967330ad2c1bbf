import json

import pytest

from labeller.core.document import DOCUMENT_EXTENSIONS
from labeller.core.exact_json import loads
from tests.driving import new_project
from tests.shared_data import CONTRACTIX, CORPORA, HARNESSES, LEASELENS, needs_shared

pytestmark = needs_shared


def test_every_contract_with_text_is_added_once(project):
    files = [p for p in sorted(CORPORA.rglob("*")) if p.suffix in DOCUMENT_EXTENSIONS]
    files = [path for path in files if not path.name.startswith(("LICENSE", "README", "NOTICE"))]
    result = loads(project.attempt("add", *files, "--no-ocr", "--json").out)
    assert result["added"] == len(files) - 2
    causes = ["is a scan or a picture", "has images and no text"]
    assert sorted(cause for line in result["failed"] for cause in causes if cause in line) == sorted(causes)


@pytest.mark.parametrize("start", ["--from", "--schema"])
def test_contractix_with_its_flags(tmp_path, start):
    run, flags = CONTRACTIX / "predictions.jsonl", CONTRACTIX / "gold" / "flags.jsonl"
    sources = [run] if start == "--from" else sorted((CONTRACTIX / "schemas").iterdir())
    project = new_project(tmp_path / "ws", start, *sources)
    project("add", CONTRACTIX / "documents")
    anchors = project.json("import", "predictions", run)["anchors"]
    assert sum(anchors.get(status, 0) for status in ("exact", "folded", "approximate")) == 85
    assert "import checklist" in project.refused("import", "gold", flags.parent)
    project("import", "checklist", CONTRACTIX / "rules.json")
    result = project.json("import", "gold", flags.parent)
    assert (result["written"], result["flagged"]) == (53, [])
    project("import", "predictions", flags)
    cell = project.json("show", "offer_de_senior_eng")["fields"]["red_flags"]
    assert cell["value"] == cell["predictions"]["flags"]["value"]
    assert (cell["value"]["DE-NONCOMP-KARENZ"], cell["value"]["DE-PROBEZEIT-MAX"]) == ("red", False)


@pytest.mark.parametrize(
    ("gold", "run"),
    [("snout/benchmark.json", "snout/predictions.json"), ("label-studio/export.json",) * 2],
)
def test_a_draft_reads_both_gold_and_a_run(tmp_path, gold, run):
    project = new_project(tmp_path / "ws", "--from", HARNESSES / run)
    predicted = project.json("import", "predictions", HARNESSES / run)
    labelled = project.json("import", "gold", HARNESSES / gold)
    assert "invalid" not in predicted["anchors"]
    assert labelled["flagged"] == []
    assert labelled["written"] >= predicted["written"] > 0


@pytest.mark.parametrize("drafted", [False, True])
def test_gold_as_a_person_typed_it(tmp_path, drafted):
    folder = LEASELENS / "history" / "v1-first-15" / "gold"
    project = new_project(tmp_path / "ws", *(["--from", folder] if drafted else []))
    result = project.json("import", "gold", folder)
    assert result["written"] == 150
    assert [line.split("'")[1] for line in result["flagged"]] == ["8375, 9805", "Comercial", "residendial"]
    yearly = next(path for path in folder.iterdir() if "Yearly" in path.read_text())
    fields = project.json("show", json.loads(yearly.read_text())["doc_id"])["fields"]
    assert fields["rent_frequency"]["value"].lower().startswith(("annual", "yearly"))
