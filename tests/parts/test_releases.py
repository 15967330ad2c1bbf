"""Releases of tables, passages and objects that were decided key by key."""

import pytest

from tests.parts.loans import CAP, PARTIES, PAYMENTS, TRUTH, WAIVER, bring, label, loans, payments

WHY = ("--reason", "Misread.")


@pytest.fixture
def project(tmp_path):
    return loans(tmp_path)


def changes(project):
    found = project.json("diff", "1.0.0")
    return {each["field"]: each for each in found["changes"] + found["confirmed"]}


def test_only_the_rows_that_differ_are_shown(project):
    bring(project, "gold", {"a": {"payments": payments({4: 17}, without=[8])}})
    project("release")
    label(project, "payments", PAYMENTS, *WHY)
    parts = changes(project)["payments"]["parts"]
    assert [(each["kind"], each["part"]) for each in parts] == [("changed", "4.amount"), ("added", "8")]
    assert (parts[0]["before"], parts[0]["after"], "before" in parts[1]) == (17, 1700, False)
    shown = [project("diff", "1.0.0"), project("release", "--dry-run")]
    project("release")
    for words in (*shown, project("changelog")):
        assert "row 5, amount: 17.00 → 1,700.00" in words
        assert "row 9 added" in words
        assert "2032" not in words


def test_a_passage_shows_the_end_that_moved(project):
    label(project, "limits", [CAP.split(";")[0] + ";", WAIVER])
    project("release")
    label(project, "limits", [CAP, WAIVER], *WHY)
    words = project("diff", "1.0.0")
    assert "passage 1: its end gains “nor is it liable for delay.”" in words
    assert "punitive" not in words


def test_each_key_changes_under_its_own_author_and_reason(project):
    bring(project, "gold", {"a": {"parties": PARTIES | {"agent": "Skua Inc"}}})
    project("release")
    label(project.by("bob"), "parties.agent", "Tern Bank", *WHY)
    [(path, change)] = changes(project).items()
    assert (path, change["cell"], change["kind"]) == ("parties.agent", "parties", "corrected")
    assert (change["annotator"], change["reason"], change["before"]) == ("bob", "Misread.", "Skua Inc")
    project("label", "a", "parties.borrower", "--flag", "--reason", "Which?")
    assert changes(project)["parties.borrower"]["kind"] == "withheld"
    project("undo")
    project.by("bob")("undo")
    assert changes(project) == {}


def test_a_new_key_is_a_minor_step_and_an_undone_one_is_removed(project):
    label(project, "parties.borrower", "Gull Ltd")
    project("release")
    label(project, "parties.agent", "Tern Bank")
    assert project.json("release")["version"] == "1.1.0"
    project("undo")
    [change] = project.json("diff", "1.1.0")["changes"]
    assert (change["field"], change["kind"], change["annotator"]) == ("parties.agent", "removed", "ann")


def test_a_correction_follows_a_run_that_is_wrong_in_another_row(project):
    bring(project, "gold", {"a": {"payments": payments({4: 17})}})
    bring(project, "predictions", {"a": {"payments": payments({9: 5})}}, "--name", "right")
    bring(project, "predictions", {"a": {"payments": payments({4: 18})}}, "--name", "wrong")
    project("release")
    label(project, "payments", PAYMENTS, *WHY)
    runs = project.json("diff", "1.0.0")["runs"]
    assert {run: each["corrections_matching"] for run, each in runs.items()} == {"right": 1, "wrong": 0}


def test_the_datacard_credits_each_key_to_its_maker(project):
    bring(project, "gold", {"a": TRUTH}, "--origin", "model")
    label(project.by("bob"), "parties.agent", "Skua Inc", *WHY)
    card = project.json("release", "--dry-run")["datacard"]
    assert "Decided key by key: 1 object" in card
    assert "| 1 | 0 | 25" in card
    assert "| 0 | 3 | 75" in card


def test_a_spot_check_waits_for_every_key_and_names_the_wrong_parts(project):
    bring(project, "gold", {"a": TRUTH | {"payments": payments({4: 17})}})
    project("release")
    project("spot-check", "--cells", "3")
    label(project, "payments", PAYMENTS, *WHY)
    label(project, "limits", TRUTH["limits"])
    label(project, "parties.borrower", "Gull Ltd")
    assert project.json("spot-check")["checked"] == 2
    label(project, "parties.agent", "Skua Inc", *WHY)
    assert project.json("spot-check")["checked"] == 3
    words = project("spot-check")
    assert "row 5, amount: 17.00 → 1,700.00" in words
    assert "agent: Tern Bank → Skua Inc" in words
    assert "Gull" not in words
