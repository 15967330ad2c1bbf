"""Deciding an object key by key."""

import json

import pytest

from labeller.core.exact_json import loads
from labeller.workspace.review.reviews import FullReview
from tests.commands.sample import edit
from tests.driving import Project, new_project
from tests.teams.team import git

SCHEMA = """
[types.loan.fields.parties]
type = "object"
keys.borrower = "name"
keys.agent = "name"
keys.lenders = { type = "list", of = "name" }

[types.loan.fields.terms]
type = "object"
keys.signed = "date"
keys.limit = { type = "object", keys = { amount = "money", months = "integer" } }
"""
TEXT = "1. Parties. Gull Ltd borrows from Tern Bank, the agent.\n\n2. Terms. Signed 1 March 2024, for $900.\n"


@pytest.fixture
def project(tmp_path):
    (tmp_path / "schema.toml").write_text(SCHEMA)
    (tmp_path / "a.txt").write_text(TEXT)
    project = new_project(tmp_path / "ws", "--schema", tmp_path / "schema.toml")
    project("add", tmp_path / "a.txt")
    return project


def shown(project, field="parties"):
    return project.json("show", "a")["fields"][field]


def states(project, field="parties"):
    return {path: key["state"] for path, key in shown(project, field)["keys"].items()}


def bring(project, role, *options, **values):
    path = project.root.parent / "values.jsonl"
    path.write_text(json.dumps({"doc_id": "a.txt", **values}))
    return project.json("import", role, path, *options)


def exported(project):
    project("release", "--withhold")
    project("export", "--out", project.root.parent / "gold")
    return loads((project.root.parent / "gold" / "gold" / "gold.jsonl").read_text())


def test_each_key_has_its_own_value_evidence_and_rule(project):
    project("label", "a", "parties.borrower", "--value", "Gull Ltd", "--quote", "Gull Ltd", "--rule", "none")
    project.by("bob")("label", "a", "parties.agent", "--absent")
    cell = shown(project)
    assert cell["value"] == {"borrower": "Gull Ltd", "agent": None}
    assert [(span["quote"], span["part"]) for span in cell["evidence"]] == [("Gull Ltd", "borrower")]
    assert states(project) == {"borrower": "gold", "agent": "gold", "lenders": "unlabelled"}
    status = project.json("status")
    assert (status["parts"], status["cells"]["gold"], status["queues"]["open"]) == (
        {"total": 6, "left": 4},
        0,
        2,
    )
    label = exported(project)["labels"]["parties"]
    assert {path: (each["annotator"], each.get("rule")) for path, each in label["parts"].items()} == {
        "borrower": ("ann", "none"),
        "agent": ("bob", None),
    }
    assert label["evidence"][0]["part"] == "borrower"
    project("verify")


def test_provenance_by_key_survives_a_native_import(project, tmp_path):
    project("label", "a", "parties.borrower", "--value", "Gull Ltd", "--quote", "Gull Ltd")
    project.by("bob")("label", "a", "parties.agent", "--absent")
    first = exported(project)
    (tmp_path / "other").mkdir()
    other = new_project(tmp_path / "other" / "ws", "--from", tmp_path / "gold")
    other("add", tmp_path / "a.txt")
    other("import", "gold", tmp_path / "gold")
    assert exported(other) == first


def test_one_key_of_a_whole_label_is_corrected_and_undone(project):
    bring(project, "gold", terms={"signed": "2024-03-01", "limit": {"amount": 800, "months": 12}})
    assert "needs a reason" in project.refused("label", "a", "terms.limit.amount", "--value", "900")
    project("label", "a", "terms.limit.amount", "--value", "$900", "--reason", "Misread.")
    assert shown(project, "terms")["value"] == {
        "signed": "2024-03-01",
        "limit": {"amount": 900, "months": 12},
    }
    assert project.json("undo")["field"] == "terms.limit.amount"
    assert shown(project, "terms")["value"]["limit"]["amount"] == 800


def test_a_whole_label_replaces_the_keys(project):
    project("label", "a", "terms.limit", "--value", '{"amount": 5}')
    project("label", "a", "terms.signed", "--flag")
    project("label", "a", "terms", "--absent", "--reason", "None.")
    assert set(states(project, "terms").values()) == {"gold"}
    assert exported(project)["labels"]["terms"]["value"] is None


def test_an_unknown_key_is_refused(project):
    assert "parties.borrower" in project.refused("label", "a", "parties.borower", "--value", "Gull")


def test_two_copies_dispute_only_a_key_that_both_decided(project, tmp_path):
    bob = Project(tmp_path / "bob", "bob")
    git("init", "--bare", tmp_path / "team.git")
    project("sync", tmp_path / "team.git")
    bob("join", tmp_path / "team.git", bob.root)
    project("label", "a", "parties.borrower", "--value", "Gull Ltd")
    bob("label", "a", "parties.agent", "--value", "Tern Bank")
    for each, day in ((project, "2024-03-01"), (bob, "2024-03-02")):
        each("label", "a", "terms", "--value", json.dumps({"signed": day, "limit": {"amount": 900}}))
    for each in (project, bob, project):
        each("sync")
    assert shown(bob)["value"] == shown(project)["value"] == {"borrower": "Gull Ltd", "agent": "Tern Bank"}
    assert states(bob, "terms") == {
        "signed": "disputed",
        "limit.amount": "gold",
        "limit.months": "unlabelled",
    }
    assert exported(bob)["withheld"] == {"terms.signed": "disputed"}
    bob("label", "a", "terms.signed", "--value", "2024-03-01", "--reason", "The text says so.")
    assert shown(bob, "terms")["state"] == "gold"
    assert '{"format":2' in git("-C", tmp_path / "team.git", "grep", "-h", '^{"format"', "labeller")


def test_an_unreadable_key_of_an_import_is_flagged_alone(project):
    terms = {"signed": "2025-01-2025", "limit": {"amount": 900}, "fee": 5}
    assert len(bring(project, "gold", terms=terms)["flagged"]) == 2
    assert bring(project, "gold", terms=terms)["unchanged"] == 1
    row = exported(project)
    assert row["labels"]["terms"]["value"] == {"limit": {"amount": 900}}
    assert row["withheld"] == {"terms.signed": "flagged", "terms.fee": "flagged"}
    assert "no key terms.fee" in project.refused("label", "a", "terms.fee", "--value", "5", "--reason", "So.")
    project("label", "a", "terms.fee", "--absent", "--reason", "Not ours.")
    project("label", "a", "terms.signed", "--value", "2024-03-01", "--reason", "Mistyped.")
    assert shown(project, "terms")["value"] == {"signed": "2024-03-01", "limit": {"amount": 900}}
    project("release")
    project("verify")


def test_an_unreadable_key_of_a_prediction_leaves_the_others_usable(project):
    bring(project, "predictions", "--name", "m", terms={"signed": "soon", "limit": {"amount": 900}})
    keys = shown(project, "terms")["keys"]
    assert keys["signed"]["predictions"]["m"]["status"] == "invalid"
    assert keys["limit.amount"]["predictions"]["m"]["spans"][0]["quote"] == "$900"
    assert keys["limit.months"]["predictions"] == {}


def test_a_schema_edit_makes_only_its_own_key_stale(project):
    project("label", "a", "terms.limit.months", "--value", "36")
    project("label", "a", "terms.signed", "--value", "2024-03-01")
    edit(project, "schema.toml", 'months = "integer"', 'months = { type = "integer", unit = "years" }')
    assert states(project, "terms") == {
        "signed": "gold",
        "limit.amount": "unlabelled",
        "limit.months": "stale",
    }


def test_keys_are_carried_to_a_new_text_one_by_one(project, tmp_path):
    project(
        "label", "a", "parties", "--value", '{"borrower": "Gull Ltd", "agent": "X"}', "--quote", "Gull Ltd"
    )
    project(
        "label", "a", "parties.agent", "--value", "Tern Bank", "--quote", "Tern Bank", "--reason", "Named."
    )
    (tmp_path / "a.txt").write_text("Preamble.\n\n" + TEXT)
    project("add", tmp_path / "a.txt", "--replace")
    assert shown(project)["value"] == {"borrower": "Gull Ltd", "agent": "Tern Bank"}
    project("verify")


def test_a_shared_document_stays_hidden_until_every_key_is_decided(project):
    project("assign", "ann", "bob", "--overlap", "100%")
    project.by("bob")("label", "a", "parties.agent", "--value", "Secretword")
    project("label", "a", "terms", "--absent")
    for key in ("borrower", "agent"):
        project("label", "a", f"parties.{key}", "--absent")
    assert "Secretword" not in project("show", "a")
    with project.open() as ws:
        review = FullReview(ws)
        assert review.queue.waiting(review.view("a.txt")) == ["parties.lenders"]
    project("label", "a", "parties.lenders", "--absent")
    assert "Secretword" in project("show", "a")
