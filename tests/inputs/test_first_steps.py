"""From a folder of contracts and a file of values to a workspace, with no schema written by hand."""

import json
from decimal import Decimal

import openpyxl
import pytest

from tests.driving import Project, new_project

TEXTS = {
    "a.txt": "1. Parties\nThe tenant is Müller GmbH.\n\n2. Rent\nThe rent is $2,500.50 from March 1, 2024.\n",
    "b.txt": "1. Parties\nThe tenant is Fern Ltd.\n\n2. Rent\nThe rent is $980.25 from June 15, 2023.\n",
}
VALUES = {
    "a.txt": {"tenant_name": "Müller GmbH", "rent": 2500.5, "start_date": "2024-03-01"},
    "b.txt": {"tenant_name": "Fern Ltd", "rent": 980.25, "start_date": "2023-06-15"},
}
CELLS = [{"doc_id": doc, "field": f, "value": v} for doc, values in VALUES.items() for f, v in values.items()]
WIDE = [["File", "Tenant Name", "Rent", "Start Date"], *([doc, *v.values()] for doc, v in VALUES.items())]


def lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def table(rows):
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


def cited(values):
    return {name: {"value": value, "confidence": 0.9} for name, value in values.items()}


def workbook(save):
    book, path = openpyxl.Workbook(), save("p.xlsx", "")
    for row in [["Extractions, March"], [], *WIDE]:
        book.active.append(row)
    book.save(path)
    return path


def folder(save, shape="{}"):
    return [save(f"out/{doc[0]}.json", shape.format(json.dumps(v))) for doc, v in VALUES.items()][-1].parent


GERMAN = (
    "Auswertung\r\n\r\nDOC_ID;TENANT_NAME;RENT;START_DATE\r\n"
    "a.txt;Müller GmbH;2.500,50;01.03.2024\r\n;;;\r\nb.txt;Fern Ltd;980,25;15.06.2023\r\n"
)
SHAPES = {
    "a record a document": lambda save: save("p.jsonl", lines({"id": d, **v} for d, v in VALUES.items())),
    "a record a field": lambda save: save("p.jsonl", lines(CELLS)),
    "cited, by id": lambda save: save("p.json", json.dumps({d: cited(v) for d, v in VALUES.items()})),
    "paths for ids": lambda save: save(
        "p.json", json.dumps({"results": [{"file": f"in/{d}", "output": v} for d, v in VALUES.items()]})
    ),
    "raw answers": lambda save: save(
        "p.jsonl", lines({"pdf": d, "response": f"```json\n{json.dumps(v)}\n```"} for d, v in VALUES.items())
    ),
    "pandas": lambda save: save(
        "p.json", json.dumps({column[0]: dict(enumerate(column[1:])) for column in zip(*WIDE, strict=True)})
    ),
    "pandas, split": lambda save: save("p.json", json.dumps({"columns": WIDE[0], "data": WIDE[1:]})),
    "a folder": folder,
    "a folder of fenced answers": lambda save: folder(save, "```json\n{}\n```\n"),
    "wide": lambda save: save("p.csv", table(WIDE)),
    "fenced": lambda save: save("p.csv", f"```csv\n{table(WIDE)}```\n"),
    "long": lambda save: save("p.csv", table([CELLS[0], *(cell.values() for cell in CELLS)])),
    "German Excel": lambda save: save("p.csv", GERMAN.encode("cp1252")),
    "Unicode text": lambda save: save("p.txt", table(WIDE).replace(",", "\t").encode("utf-16")),
    "a workbook": workbook,
}


@pytest.fixture
def contracts(save):
    return [save(f"contracts/{name}", text) for name, text in TEXTS.items()][-1].parent


@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_leads_to_located_predictions_and_to_gold(tmp_path, save, contracts, shape):
    path = SHAPES[shape](save)
    project = new_project(tmp_path / "ws", "--from", path)
    project("add", contracts)
    result = project.json("import", "predictions", path, "--name", "run")
    assert (result["documents"], result["without_text"], result["anchors"]) == (2, 0, {"located": 6})
    assert project.json("import", "gold", path)["written"] == 6
    fields = project.json("show", "a")["fields"]
    assert [cell["value"] for cell in fields.values()] == ["Müller GmbH", Decimal("2500.5"), "2024-03-01"]
    assert fields["start_date"]["predictions"]["run"]["spans"][0]["quote"] == "March 1, 2024"
    assert project.json("import", "gold", path)["written"] == 0


@pytest.mark.parametrize("format", ["native", "contractix"])
def test_an_export_gives_its_own_schema_and_guidelines(tmp_path, project, contracts, format):
    project("add", contracts)
    project("label", "a", "base_rent_amount", "--value", "2500.50", "--quote", "$2,500.50")
    project("release", "-m", "First")
    project("export", "--out", tmp_path / "out", "--format", format)
    copy = new_project(tmp_path / "copy", "--from", tmp_path / "out")
    for name in ("schema.toml", "guidelines.md"):
        assert (copy.root / name).read_text() == (project.root / name).read_text()
    copy("import", "gold", tmp_path / "out")
    copy("add", contracts)
    cell = copy.json("show", "a")["fields"]["base_rent_amount"]
    assert (cell["state"], cell["value"]) == ("gold", Decimal("2500.5"))
    assert [span["quote"] for span in cell["evidence"]] == ["$2,500.50"] * (format == "native")


def test_a_draft_has_the_fields_of_both_gold_and_predictions(tmp_path, save):
    record = {"id": "a", "predictions": {"rent": 1}, "expected": {"rent": 2, "city": "Ulm"}}
    path = save("both.jsonl", lines([record]))
    project = new_project(tmp_path / "ws", "--from", path)
    assert project.json("import", "gold", path)["written"] == 2


def test_a_draft_takes_other_words_for_a_period_and_leaves_a_slip_to_be_flagged(tmp_path, save):
    pairs = [("commercial", "monthly"), ("industrial", "annual")] * 5 + [("Comercial", "Yearly")]
    path = save("g.csv", table([["id", "use_type", "frequency"], *([n, *p] for n, p in enumerate(pairs))]))
    project = new_project(tmp_path / "ws", "--from", path)
    project("import", "gold", path)
    fields = project.json("show", "10")["fields"]
    assert (fields["use_type"]["state"], fields["frequency"]["value"]) == ("flagged", "annual")


def test_a_failed_call_gives_failed_predictions_and_no_field(tmp_path, save):
    outputs = {"a": '{"rent": 900}', "b": None, "c": '{"rent": 9'}
    path = save("p.jsonl", lines({"id": doc, "output": output} for doc, output in outputs.items()))
    project = new_project(tmp_path / "ws", "--from", path)
    result = project.json("import", "predictions", path)
    assert (result["written"], result["failed"]) == (3, 2)
    assert list(project.json("show", "b")["fields"]) == ["rent"]


def test_a_json_schema_is_no_sample_but_its_folder_gives_the_types(tmp_path, save):
    path = save("types/nda.json", '{"type": "object", "properties": {"party": {"type": "string"}}}')
    project = Project(tmp_path / "ws")
    assert "--schema" in project.refused("init", project.root, "--from", path)
    assert "nda (1 field)" in project("init", project.root, "--schema", path.parent)


def test_a_fenced_json_schema_from_pydantic(tmp_path, save):
    rent = {"anyOf": [{"$ref": "#/$defs/Rent"}, {"type": "null"}]}
    definitions = {"Rent": {"type": "object", "properties": {"per": {"enum": ["month", "year"]}}}}
    schema = json.dumps({"type": "object", "properties": {"rent": rent}, "$defs": definitions})
    project = new_project(tmp_path / "ws", "--schema", save("lease.json", f"```json\n{schema}\n```"))
    project("import", "gold", save("g.csv", "id,rent.per\na,Month.\n"))
    assert project.json("show", "a")["fields"]["rent"]["value"] == {"per": "month"}
