import json
import shlex
from decimal import Decimal

import pytest

from benchmarks.synthetic import write_corpus
from labeller.workspace.inputs import counting_pool
from labeller.workspace.inputs.importing import import_predictions
from tests.driving import new_project

FLAGS = '{"doc": "a.txt", "expected": [{"ruleId": "NO_CAP", "severity": "red"}], "notExpected": ["RENEWS"]}\n'
RULES = json.dumps([{"id": name, "severity": "amber"} for name in ("NO_CAP", "RENEWS", "OTHER")])


def cell(project, field, doc="a"):
    return project.json("show", doc)["fields"][field]


@pytest.mark.parametrize("role", ["gold", "predictions"])
def test_flags_without_a_checklist_name_a_command_that_works(project, save, role):
    flags = save("my flags.jsonl", FLAGS)
    command = project.refused("import", role, flags).split("`")[1]
    project(*shlex.split(command)[1:])
    project("import", role, flags)
    found = cell(project, "red_flags")
    found = found if role == "gold" else found["predictions"]["my flags"]
    assert found["value"] == {"NO_CAP": "red", "RENEWS": False}


def test_flags_never_take_items_from_a_catalogue(project, save):
    assert "3 items" in project("import", "checklist", save("rules.json", RULES))
    assert "3 items" in project("import", "checklist", save("flags.jsonl", FLAGS))
    with project.open() as ws:
        field = ws.schema.type("lease").field("red_flags")
    assert (set(field.items.values()), field.severities) == ({"amber"}, ("red", "amber"))


def test_one_column_of_a_table_settles_another(project, save):
    header = "id;base_rent_amount;premises_area_sqft;lease_start_date;lease_end_date\n"
    project("import", "gold", save("g.csv", header + "a;2.500,50;1.800;15/06/2023;03/04/2028\n"))
    assert cell(project, "premises_area_sqft")["value"] == 1800
    assert cell(project, "lease_end_date")["value"] == "2028-04-03"


def test_two_readings_are_flagged_where_nothing_settles_them(tmp_path, save):
    project = new_project(tmp_path / "ws", "--pack", "lease")
    [line] = project.json("import", "gold", save("g.csv", "id,lease_end_date\na,03/04/2028\n"))["flagged"]
    assert "g.csv, line 2" in line
    assert cell(project, "lease_end_date")["state"] == "flagged"


@pytest.mark.parametrize(
    ("typed", "read"), [("90%", Decimal("0.9")), ("High", "high"), ("n/a", None), ("#DIV/0!", None)]
)
def test_a_confidence_as_typed(project, save, typed, read):
    project("import", "predictions", save("p.csv", f"id,field,value,confidence\na,tenant_name,X,{typed}\n"))
    assert cell(project, "tenant_name")["predictions"]["p"]["confidence"] == read


def test_a_run_never_changes(project, save):
    project("import", "predictions", save("p.csv", "id,tenant_name\na,X\n"))
    assert "unchanged" in project("import", "predictions", save("p.jsonl", '{"id": "a", "tenant_name": "X"}'))
    assert "--name" in project.refused("import", "predictions", save("p.csv", "id,tenant_name\na,Y\n"))


def test_an_id_that_nearly_names_a_document_is_pointed_out(project, save):
    project("add", save("Main Lease.txt", "The tenant is X."))
    result = project.json("import", "predictions", save("p.csv", "id,tenant_name\nmain_lease.pdf,X\n"))
    assert "'Main Lease.txt'" in result["warnings"][0]


def test_a_refused_file_leaves_nothing(project, save):
    gold = '{"id": "a", "fields": {"tenant_name": "X"}}\n{"id": "b", "fields": {"tennant_name": "X"}}\n'
    assert "line 2" in project.refused("import", "gold", save("g.jsonl", gold))
    assert "no document" in project.refused("show", "a")


def test_anchoring_in_a_pool_gives_the_same_as_without(tmp_path, monkeypatch):
    monkeypatch.setattr(counting_pool, "DOCUMENTS_WORTH_A_POOL", 1)
    corpus = write_corpus(tmp_path, 12)
    shown = []
    for workers in (1, 2):
        project, tasks = new_project(tmp_path / f"ws{workers}"), []
        project("add", corpus.documents)
        with project.open() as ws:
            ws.progress = lambda task, done, total, tasks=tasks: tasks.append(task)
            import_predictions(ws, corpus.predictions, "run", workers=workers)
        assert ("Anchoring" in tasks) == (workers == 2)
        shown.append([project.json("show", path.name) for path in sorted(corpus.documents.iterdir())])
    assert shown[0] == shown[1]
