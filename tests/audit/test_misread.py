"""Labels that were stored when part of a value could be taken for the whole."""

import json

import pytest

from labeller.core.field_types.numeric import NumericType
from labeller.workspace.review.deciding import Decision, decide
from labeller.workspace.review.document_views import open_view
from tests.driving import new_project

SCHEMA = """
[types.lease.fields.rate]
type = "percent"
[types.lease.fields.price]
type = "money"
[types.lease.fields.term]
type = "integer"
unit = "months"
"""
TEXT = "The rate shall be 4 3/8% and the price T€ 750, for a term of 1 year and a half, with a fee of 3-5%."


@pytest.fixture
def project(tmp_path):
    (tmp_path / "schema.toml").write_text(SCHEMA, "utf-8")
    (tmp_path / "a.txt").write_text(TEXT, "utf-8")
    project = new_project(tmp_path / "ws", "--schema", tmp_path / "schema.toml")
    project("add", tmp_path / "a.txt")
    return project


def misreadings(project):
    suspects = project.json("audit")["suspects"]
    return [reason for each in suspects for reason in each["reasons"] if "only part" in reason]


@pytest.mark.parametrize(
    ("field", "value", "quote", "words"),
    [
        ("rate", "8", "be 4 3/8% and", "“4 3/8%”, which reads as 4.375"),
        ("rate", "5", "5%", "“3-5%”, which is not one exact value"),
        ("price", "750", "€ 750", "“T€ 750”, which reads as 750,000"),
        ("term", "12", "1 year", "“1 year and a half”, which reads as 18"),
    ],
)
def test_a_label_that_is_part_of_its_evidence(project, field, value, quote, words):
    project("label", "a.txt", field, "--value", value, "--quote", quote)
    [reason] = misreadings(project)
    assert words in reason


@pytest.mark.parametrize("value", ["4.375", "7"])
def test_a_right_label_and_one_that_is_merely_wrong_are_not_misread(project, value):
    project("label", "a.txt", "rate", "--value", value, "--quote", "4 3/8%")
    assert misreadings(project) == []


def test_an_accepted_prediction_that_was_misread_keeps_its_value(project, tmp_path, monkeypatch):
    run = tmp_path / "run.jsonl"
    run.write_text(json.dumps({"doc_id": "a.txt", "fields": {"term": "2 years and a half"}}), "utf-8")
    with monkeypatch.context() as earlier:
        earlier.setattr(NumericType, "read", lambda *_: 24)
        project("import", "predictions", run, "--name", "m")
        with project.open() as ws:
            view = open_view(ws, "a.txt")
            shown = view.predictions("term")["m"]
            decide(ws, view, Decision("term", value=shown.value, shown=shown, runs=("m",)))
    [reason] = misreadings(project)
    assert reason.startswith("24")
    assert "what m wrote, “2 years and a half”, which reads as 30" in reason
