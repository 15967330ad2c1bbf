"""The figures that three public harnesses report for their own files."""

import json

import pytest

from tests.driving import new_project
from tests.shared_data import CONTRACTIX, HARNESSES, LEASELENS, needs_shared

pytestmark = needs_shared
SNOUT = HARNESSES / "snout"
SYSTEMS = ("regex_baseline", "ner_hybrid", "llm_structured")


def scored(project, *arguments):
    return json.loads(project("score", *arguments, "--json"))


def counts(part):
    return part["tp"], part["fp"], part["fn"]


def shares(run, *names):
    return [(run["metrics"][name]["hits"], run["metrics"][name]["total"]) for name in names]


def leaselens(folder, *start):
    project = new_project(folder / "ws", *start)
    project("import", "gold", LEASELENS / "gold")
    for system in SYSTEMS:
        project("import", "predictions", LEASELENS / "predictions" / f"{system}.json", "--name", system)
    return project


def lease_json_schema(folder):
    text, number, date = {"type": "string"}, {"type": "number"}, {"type": "string", "format": "date"}
    properties = dict.fromkeys(("landlord_name", "tenant_name", "property_address", "rent_frequency"), text)
    properties |= dict.fromkeys(("premises_area_sqft", "base_rent_amount", "term_length_months"), number)
    properties |= dict.fromkeys(("lease_start_date", "lease_end_date"), date)
    properties["property_type"] = {"enum": ["residential", "commercial", "retail", "industrial", "other"]}
    (folder / "lease.json").write_text(json.dumps({"type": "object", "properties": properties}))
    return folder / "lease.json"


@pytest.mark.parametrize("start", ["pack", "schema", "gold", "llm_structured", "regex_baseline"])
def test_leaselens(tmp_path, start):
    options = {
        "pack": ("--pack", "lease"),
        "schema": ("--schema", lease_json_schema(tmp_path)),
        "gold": ("--from", LEASELENS / "gold"),
    }.get(start, ("--from", LEASELENS / "predictions" / f"{start}.json"))
    report = scored(leaselens(tmp_path, *options), *SYSTEMS, "--rules", "leaselens")
    runs = report["runs"]
    assert [counts(runs[system]) for system in SYSTEMS] == [(76, 90, 244), (33, 83, 287), (247, 48, 73)]
    assert runs["llm_structured"]["f1_interval"] == pytest.approx([0.760, 0.846], abs=5e-4)
    assert report["lifts"][1]["f1"]["value"] == pytest.approx(0.490, abs=1e-3)
    for system, expected in json.loads((LEASELENS / "expected_scores.json").read_text())["all_40"].items():
        for found, figures in ((runs[system], "micro"), (runs[system]["macro"], "macro")):
            assert [found[name] for name in ("precision", "recall", "f1")] == pytest.approx(expected[figures])
        for name, field in expected["per_field"].items():
            assert counts(runs[system]["fields"][name]) == counts(field)


def test_native_rules_on_leaselens_and_its_slices(tmp_path):
    runs = scored(leaselens(tmp_path, "--pack", "lease"))["runs"]
    assert [counts(runs[system]) for system in SYSTEMS] == [(77, 89, 243), (5, 114, 315), (247, 48, 73)]
    slices = runs["llm_structured"]["slices"]
    assert {name.partition("=")[0] for name in slices} == {"property_type", "region", "urbanicity", "scanned"}
    assert sum(part["tp"] for name, part in slices.items() if name.startswith("urbanicity")) == 247


def contractix(folder, start):
    options = {
        "schema": ("--schema", *sorted((CONTRACTIX / "schemas").iterdir())),
        "gold": ("--from", CONTRACTIX / "gold/extraction.jsonl"),
        "predictions": ("--from", CONTRACTIX / "predictions.jsonl"),
    }
    project = new_project(folder / "ws", *options[start])
    project("import", "clauses", CONTRACTIX / "clauses.jsonl")
    project("import", "predictions", CONTRACTIX / "predictions.jsonl", "--name", "haiku")
    project("import", "gold", CONTRACTIX / "gold/extraction.jsonl")
    return project


@pytest.mark.parametrize("start", ["schema", "gold", "predictions"])
def test_contractix(tmp_path, start):
    project = contractix(tmp_path, start)
    names = ("accuracy", "overall_accuracy", "not_found_precision", "hallucination_rate", "citation_recall")
    for rules, cited in (("contractix", 40), ("native", 41)):
        run = scored(project, "haiku", "--rules", rules)["runs"]["haiku"]
        assert shares(run, *names) == [(42, 44), (46, 48), (4, 4), (0, 4), (cited, 44)]


def test_contractix_flags_are_scored_apart(tmp_path):
    project, flags = contractix(tmp_path, "schema"), CONTRACTIX / "gold/flags.jsonl"
    project("import", "checklist", CONTRACTIX / "rules.json")
    project("import", "gold", flags)
    project("import", "predictions", flags, "--name", "rules")
    runs = scored(project, "--rules", "contractix")["runs"]
    assert (counts(runs["rules"]["flags"]), runs["rules"]["flags"]["violations"]) == ((24, 0, 0), 0)
    assert (runs["haiku"]["flags"], shares(runs["haiku"], "accuracy")) == (None, [(42, 44)])


@pytest.mark.parametrize("rules", ["snout", "native"])
@pytest.mark.parametrize("start", ["benchmark.json", "predictions.json"])
def test_snout(tmp_path, start, rules):
    project = new_project(tmp_path / "ws", "--from", SNOUT / start)
    project("import", "gold", SNOUT / "benchmark.json")
    project("import", "predictions", SNOUT / "predictions.json", "--name", "kb")
    report = scored(project, "kb", "--rules", rules)
    run, names = report["runs"]["kb"], ("accuracy", "held_out_accuracy", "coverage")
    assert shares(run, *names) == [(82, 102), (17, 36), (53, 102)]
    assert shares(report["floor"], *names) == [(30, 102), (17, 36), (0, 102)]
    [classes] = run["classes"]
    order = [classes["labels"].index(label) for label in ("supported", "partial", "unsupported", "unknown")]
    matrix = [[classes["confusion"][gold][given] for given in order] for gold in order]
    assert matrix == [[24, 1, 0, 10], [0, 27, 0, 9], [0, 0, 1, 0], [0, 0, 0, 30]]
    buckets = [
        (each["accuracy"]["hits"], each["accuracy"]["total"], round(each["mean_confidence"], 4))
        for each in run["calibration"]
    ]
    assert buckets == [(32, 32, 0.3797), (9, 10, 0.525), (17, 17, 0.75), (7, 7, 0.8786)]
