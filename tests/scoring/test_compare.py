"""`compare`, and the scoreboard's queues."""

import pytest

from tests.gating.sample import add_run, leases
from tests.parts.loans import PARTIES, PAYMENTS, TRUTH, bring, label, loans, payments
from tests.screen.keyboard import reviewing


@pytest.fixture
def project(tmp_path):
    project = leases(tmp_path)
    add_run(project, "old", lambda n: {1: {"rent": 5}, 2: {"rent": 7}, 3: {"start": None}}.get(n, {}))
    new = {2: {"rent": "much"}, 4: {"tenant": "Other"}, 5: {"rent": 5001}, 6: {"flags": ["no_break"]}}
    add_run(project, "new", lambda n: new.get(n, {}))
    return project


def places(cells):
    return [(cell["doc"], cell["field"]) for cell in cells]


def test_each_cell_is_in_one_group_and_the_counts_are_those_of_the_score(project):
    found = project.json("compare", "old", "new")
    assert places(found["fixed"]) == [("lease-1.txt", "rent"), ("lease-3.txt", "start")]
    assert places(found["broken"]) == [("lease-4.txt", "tenant")]
    assert places(found["unlabelled"]) == [("lease-6.txt", "flags")]
    [still] = found["still_wrong"]
    assert (still["gold"], still["a"], still["b"], still["b_status"]) == (2000, 7, "much", "invalid")
    counts, scored = found["counts"], project.json("score", "old", "new")["runs"]
    assert counts["both_right"] + counts["fixed"] == scored["new"]["tp"] == 16
    assert counts["both_right"] + counts["broken"] == scored["old"]["tp"] == 15
    assert places(project.json("compare", "new", "old")["broken"]) == places(found["fixed"])
    text = project("compare", "old", "new", "--field", "rent")
    assert "Of 6 labelled cells, new fixed 1 and broke 0" in text
    assert "invalid: much" in text


def test_a_flagged_cell_is_not_called_unlabelled_and_a_release_keeps_its_gold(project):
    project("label", "lease-4", "tenant", "--flag")
    found = project.json("compare", "old", "new")
    assert (places(found["withheld"]), found["broken"]) == ([("lease-4.txt", "tenant")], [])
    assert project.json("compare", "old", "new", "--release", "1.0.0")["counts"]["broken"] == 1


def test_a_run_that_answers_no_checklist_misses_its_flags(project):
    project("label", "lease-6", "flags", "--value", '{"no_break": "red"}')
    [cell] = project.json("compare", "old", "new", "--field", "flags")["fixed"]
    assert [(part["part"], part["a_outcome"]) for part in cell["parts"]] == [("no_break", "missed")]
    assert "no_break" in project("compare", "old", "new")


def test_bad_input_is_named(project):
    assert "named twice" in project.refused("compare", "old", "old")
    assert "new" in project.refused("compare", "old", "nwe")
    assert "did you mean 'rent'" in project.refused("compare", "old", "new", "--field", "rnet")


def test_parts_are_followed_whatever_the_order_of_rows(tmp_path):
    project = loans(tmp_path)
    label(project, "payments", PAYMENTS)
    label(project, "parties.borrower", PARTIES["borrower"])
    extra = {"year": 2099, "amount": 9}
    old = TRUTH | {"payments": [*payments({0: 1, 1: 2}), extra]}
    new = TRUTH | {
        "payments": [extra, *payments({1: "lots", 5: [3]})[::-1]],
        "parties": {"borrower": "Gull Ltd"},
    }
    bring(project, "predictions", {"a": old}, "--name", "old")
    bring(project, "predictions", {"a": new}, "--name", "new")
    found = project.json("compare", "old", "new")
    assert found["fields"]["payments"]["columns"] == {
        "amount": {"fixed": 1, "broken": 1, "still_wrong": 2},
        "year": {"fixed": 0, "broken": 0, "still_wrong": 1},
    }
    assert places(found["unlabelled"]) == [("a.txt", "parties.agent")]
    assert "row 6, amount" in project("compare", "old", "new")
    with reviewing(project) as screen:
        screen.press("S", "c", "/").type("broken amount").press("enter")
        assert screen.place == ("a.txt", "payments")
        assert "1 fixed, 1 broken" in screen


def test_an_unassisted_document_with_no_label_keeps_its_predictions_hidden(tmp_path):
    project = loans(tmp_path, "abcdef")
    for run in ("old", "new"):
        values = {doc: {"parties": {"borrower": f"{run} {doc} Ltd"}} for doc in "abcdef"}
        bring(project, "predictions", values, "--name", run)
    project("anchoring", "--share", "50%", "--seed", "1")
    shown = [f"{doc}.txt" for doc in "abcdef" if f"new {doc} Ltd" in project("show", doc)]
    assert 0 < len(shown) < 6
    assert [cell["doc"] for cell in project.json("compare", "old", "new")["unlabelled"]] == shown


def test_the_scoreboard_opens_each_group_as_a_queue(project):
    with reviewing(project, (80, 24)) as screen:
        screen.press("S", "c")
        assert all(words in screen for words in ("From old to new", "Fixed by new", "Right in both: 14"))
        screen.press("enter")
        assert screen.place == ("lease-1.txt", "rent")
        assert screen.press("a").place == ("lease-3.txt", "start")
        screen.press("S", "c", "j", "j", "j", "enter")
        assert screen.place == ("lease-4.txt", "tenant")
        assert "Broken by new" in screen
        assert screen.press("S", "c", "G", "enter").place == ("lease-6.txt", "flags")
    add_run(project, "third")
    with reviewing(project) as screen:
        assert "Compare third with" in screen.press("S", "c")
        assert "From new to third" in screen.press("enter")
