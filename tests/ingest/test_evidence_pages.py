"""Evidence has its page and boxes, and a prediction's own page or box chooses among places."""

import json
from decimal import Decimal
from pathlib import Path

import jsonschema
import pytest

import labeller
from labeller.core.exact_json import loads
from tests.driving import Project, new_project
from tests.ingest.files import pdf
from tests.teams.team import git

PAGES = [
    [(72, 700, "1. Deposit"), (72, 670, "The deposit is $2,500 in cash.")],
    [
        (72, 700, "2. Rent"),
        (72, 670, "The rent is $2,500 a month."),
        (72, 400, "3. Penalty"),
        (72, 370, "The penalty is $2,500 a day."),
    ],
]
FIELD = "base_rent_amount"


@pytest.fixture
def project(tmp_path):
    project = new_project(tmp_path / "ws")
    (tmp_path / "a.pdf").write_bytes(pdf(PAGES))
    project("add", tmp_path / "a.pdf")
    return project


def anchored(project):
    prediction = project.json("show", "a")["fields"][FIELD]["predictions"]["run"]
    return prediction["anchor"], prediction["spans"][0]["clause"]


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ({"quote": "$2,500"}, ("ambiguous", "1")),
        ({"quote": "$2,500", "page": 1}, ("exact", "1")),
        ({"quote": "$2,500", "page": 2}, ("ambiguous", "2")),
        ({"quote": "$2,500", "page": 9}, ("ambiguous", "1")),
        ({"quote": "$2,500", "page": "p. 2", "citations": ["1", "3"]}, ("exact", "3")),
        ({"quote": "$2,500", "page": 2, "bbox": [0.1, 0.5, 0.6, 0.56]}, ("exact", "3")),
        ({"quote": "$2,500", "page": 2, "bbox": "70, 400, 300, 430"}, ("exact", "3")),
        ({"quote": "$2,500", "page": 2, "bbox": [0.8, 0.8, 0.9, 0.9]}, ("ambiguous", "2")),
        ({"quote": "$2,500", "page": 2, "bbox": [1, "x"]}, ("ambiguous", "2")),
        (
            {"evidence": [{"text": "$2,500", "bbox": {"page": 2, "x": 70, "y": 400, "w": 230, "h": 30}}]},
            ("exact", "3"),
        ),
        ({"quote": "$2,500 a month", "page": 1}, ("exact", "2")),
        ({"page": 1}, ("located", "1")),
        ({"page": 2, "box": [70, 400, 300, 430]}, ("located", "3")),
    ],
)
def test_a_page_or_box_chooses_among_places(project, tmp_path, given, expected):
    (tmp_path / "run.jsonl").write_text(json.dumps({"doc_id": "a", FIELD: {"value": 2500, **given}}))
    project("import", "predictions", tmp_path / "run.jsonl", "--name", "run")
    assert anchored(project) == expected


def test_the_python_api_takes_a_page_and_box(project):
    with labeller.open_workspace(project.root, annotator="ann") as opened:
        cited = labeller.Cited(2500, "$2,500", page=2, box=(0.1, 0.5, 0.6, 0.56))
        opened.add_predictions("run", {"a": {FIELD: cited}})
    assert anchored(project) == ("exact", "3")


def test_show_and_the_native_export_give_the_page_and_boxes(project, tmp_path):
    project("label", "a", FIELD, "--value", "2500", "--quote", "$2,500 a month")
    [shown] = project.json("show", "a")["fields"][FIELD]["evidence"]
    [box] = shown["boxes"]
    assert shown["page"] == box["page"] == 2
    # Twelve characters of six points stand before it, and it has fourteen.
    assert (round(box["left"] * 612), round(box["right"] * 612)) == (144, 228)
    assert box["top"] < Decimal(792 - 672) / 792 < box["bottom"]

    project("release")
    project("export", "--format", "native", "--out", tmp_path / "out")
    line = (tmp_path / "out/gold/gold.jsonl").read_text()
    [exported] = loads(line)["labels"][FIELD]["evidence"]
    assert (exported["page"], exported["boxes"]) == (2, [box])
    [schema] = (Path(__file__).parents[2] / "exports/native").glob("*.schema.json")
    jsonschema.validate(json.loads(line), json.loads(schema.read_text()))
    assert project.json("verify", tmp_path / "out")["ok"]
    assert "nothing has changed" in project.refused("release")


def test_a_copy_without_the_boxes_has_nothing_new_to_release(project, tmp_path):
    project("label", "a", FIELD, "--value", "2500", "--quote", "$2,500 a month")
    project("release")
    git("init", "--bare", tmp_path / "team.git")
    project("sync", tmp_path / "team.git")
    other = Project(tmp_path / "other", "bob")
    other("join", tmp_path / "team.git", other.root)
    assert other.json("show", "a")["fields"][FIELD]["evidence"][0]["boxes"] == []
    assert "nothing has changed" in other.refused("release")
    assert '{"format":2' in git("-C", tmp_path / "team.git", "grep", "-h", '^{"format"', "labeller")
