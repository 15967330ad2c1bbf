"""Keys, tables and passages through sync, rule changes, assigning, undo and purge."""

import pytest

from labeller.core.exact_json import loads
from labeller.workspace.review.blind_review import BlindReview
from labeller.workspace.review.queue_names import queue_named
from labeller.workspace.review.reconciling import reconcile_items
from labeller.workspace.review.reviews import FullReview
from tests.commands.sample import edit
from tests.parts.loans import CAP, PARTIES, PAYMENTS, TRUTH, WAIVER, bring, label, loans, payments
from tests.safety.meddling import files_with
from tests.screen.keyboard import showing
from tests.teams.team import second_copy


@pytest.fixture
def project(tmp_path):
    return loans(tmp_path, "ab")


@pytest.fixture
def bob(project, tmp_path):
    return second_copy(project, tmp_path, "bob")


def sync(one, other):
    for each in (one, other, one):
        each("sync")


def cells(project):
    return project.json("show", "a")["fields"]


def queued(project, queue):
    with project.open() as ws:
        return queue_named(ws, queue).left()


def waiting(project, queue):
    with project.open() as ws:
        return queue_named(ws, queue).waiting(FullReview(ws).view("a.txt"))


def test_two_copies_decide_different_keys_and_release_the_same_gold(project, bob):
    label(project, "parties.borrower", "Gull Ltd")
    label(bob, "parties.agent", "Tern Bank")
    for each in (project, bob):
        label(each, "limits", [CAP, WAIVER])
    label(project, "payments", PAYMENTS)
    label(bob, "payments", payments({4: 17}))
    sync(project, bob)
    with bob.open() as ws:
        assert [item.field for item in reconcile_items(ws)] == ["payments"]
    [between] = bob.json("agreement")["comparisons"]
    assert set(between["fields"]) == {"payments", "limits"}
    assert [part["part"] for part in between["disagreements"][0]["parts"]] == ["4.amount"]
    label(bob, "payments", PAYMENTS, "--reason", "Mistyped.")
    bob("release")
    sync(bob, project)
    assert {name: cell["value"] for name, cell in cells(project).items()} == TRUTH
    assert project.json("diff", "1.0.0")["changes"] == []
    assert project.json("undo")["field"] == "payments"
    project("undo")
    assert project.json("undo")["field"] == "parties.borrower"
    sync(project, bob)
    assert cells(bob)["parties"]["value"] == {"agent": "Tern Bank"}
    for each in (project, bob):
        each("verify")


def test_a_whole_label_in_one_copy_meets_a_key_from_the_other(project, bob):
    label(project, "parties", PARTIES)
    label(bob, "parties.agent", "Skua Inc")
    sync(project, bob)
    assert waiting(bob, "reconcile") == ["parties.agent"]
    [between] = bob.json("agreement")["comparisons"]
    assert between["parts"]["match_rate"]["total"] == 1
    label(bob, "parties.agent", "Tern Bank", "--reason", "Misread.")
    sync(bob, project)
    assert (cells(project)["parties"]["state"], cells(project)["parties"]["value"]) == ("gold", PARTIES)


def test_a_blind_pass_by_key_gives_the_same_figures_in_another_copy(project, bob):
    label(project, "parties.borrower", "Gull Ltd")
    label(project, "parties.agent", "Tern Bank")
    project("blind", "start", "--after", "0s", "--docs", "1")
    with project.open() as ws, showing(BlindReview(ws)) as screen:
        assert screen.place == ("a.txt", "parties.borrower")
        assert "Gull Ltd" not in "".join(line for line in screen.lines if "borrower" in line)
        assert screen.press("x").place == ("a.txt", "parties.agent")
        assert screen.press("u").place == ("a.txt", "parties.borrower")
        assert "blind pass is finished" in screen.press("x", "x")
    figures = project.json("agreement")["comparisons"]
    assert figures[0]["parts"]["match_rate"]["total"] == 2
    sync(project, bob)
    assert bob.json("agreement")["comparisons"] == figures
    bob("verify")


def test_a_changed_rule_queues_only_the_key_that_it_governs(project):
    (project.root / "guidelines.md").write_text("# Loans\n\n## 1 Agents\nTake the bank.\n\n## 2 Caps\nAll.\n")
    edit(project, "schema.toml", 'keys.agent = "name"', 'keys.agent = { type = "name", rules = ["1"] }')
    edit(project, "schema.toml", 'type = "passages"', 'type = "passages"\nrules = ["2"]')
    label(project, "parties", PARTIES)
    label(project, "parties.borrower", "Gull Ltd", doc="b")
    label(project, "limits", [CAP])
    edit(project, "guidelines.md", "Take the bank.", "Take the branch.")
    assert queued(project, "rule-changed") == 1
    assert waiting(project, "rule-changed") == ["parties.agent"]
    label(project, "parties.agent", "Tern Bank")
    assert queued(project, "rule-changed") == 0
    edit(project, "guidelines.md", "All.", "Only caps.")
    assert waiting(project, "rule-changed") == ["limits"]


def test_a_half_decided_object_is_still_assigned(project):
    for doc in "ab":
        label(project, "payments", None, doc=doc)
        label(project, "limits", None, doc=doc)
        label(project, "parties.borrower", "Gull Ltd", doc=doc)
    label(project, "parties.agent", "Tern Bank", doc="b")
    project("assign", "bob")
    assert waiting(project.by("bob"), "mine") == ["parties.agent"]
    label(project.by("bob"), "parties.agent", "Tern Bank")
    assert waiting(project.by("bob"), "mine") == []
    assert "no such document is waiting" in project.refused("assign", "cy")


def test_a_purge_takes_passages_out_of_releases_as_it_does_quotes(project, tmp_path):
    bring(project, "gold", {"a": TRUTH | {"limits": ["Quixotrel pays all."]}, "b": TRUTH})
    project("release")
    project("spot-check", "--cells", "6")
    label(project, "parties.agent", "Vandersnoot", "--reason", "Misread.")
    project("blind", "start", "--after", "0s", "--docs", "1")
    label(project, "parties.agent", "Vandersnoot", "--blind")
    project("blind", "finish")
    project("purge", "a", "--reason", "Withdrawn.", "--yes")
    assert files_with(project.root, "uixotrel", "andersnoot") == []
    project("export", "--out", tmp_path / "gold")
    rows = map(loads, (tmp_path / "gold" / "gold" / "gold.jsonl").read_bytes().splitlines())
    assert [set(row["labels"]) for row in rows] == [{"parties", "payments"}, set(TRUTH)]
    project("verify")
    project("add", tmp_path / "a.txt")
    assert project.json("spot-check")["checked"] == 0
    assert project.json("audit")["cells"] == 3
    project("agreement")
