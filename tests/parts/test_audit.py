"""The audit names the part that it doubts."""

import pytest

from labeller.workspace.review.queue_names import queue_named
from tests.parts.loans import CAP, PARTIES, PAYMENTS, TRUTH, WAIVER, bring, label, loans, payments

DOCS = "abcd"


@pytest.fixture
def project(tmp_path):
    return loans(tmp_path, DOCS)


def gold(project, **in_a):
    bring(project, "gold", dict.fromkeys(DOCS, TRUTH) | {"a": TRUTH | in_a})


def run(project, name, **in_all):
    bring(project, "predictions", dict.fromkeys(DOCS, TRUTH | in_all), "--name", name)


def suspects(project):
    return {(each["doc"][0], each["field"]): each for each in project.json("audit")["suspects"]}


def test_true_gold_has_no_suspect(project):
    gold(project)
    run(project, "m")
    assert suspects(project) == {}


def test_a_part_that_the_text_lacks_is_named(project):
    gold(project, payments=payments({4: 17}), limits=[CAP, "Nobody owes anything to anyone."])
    found = suspects(project)
    assert {key: each["parts"] for key, each in found.items()} == {
        ("a", "payments"): ["4.amount"],
        ("a", "limits"): ["1"],
    }
    assert found["a", "payments"]["reasons"] == ["row 5, amount: the gold's 17.00 was not found in the text"]
    assert "2031" not in project("audit")


def test_runs_that_are_each_wrong_elsewhere_count_together_where_they_agree(project):
    gold(project, payments=payments({4: 1850}))
    run(project, "m", payments=payments({0: 3}))
    run(project, "n", payments=payments({9: 7}))
    report = project.json("audit")
    first, second = report["suspects"][:2]
    assert (first["doc"], first["parts"][0]) == ("a.txt", "4.amount")
    assert "the gold has 1,850.00, but m and n give 1,700.00 (in clause 2)" in first["reasons"][0]
    assert first["spans"][0]["quote"] == "$1,700"
    assert first["score"] > 4 * second["score"]
    assert report["patterns"] == [], "a run with one wrong value in a table does not fail the field"
    assert report["runs"]["m"] == {"hits": 8, "total": 12}
    assert report["runs_by_part"]["m"] == {"hits": 107, "total": 112}


def test_an_item_that_only_one_side_has(project):
    gold(project, payments=payments(without=[8]), limits=[CAP, WAIVER, "The law of Erewhon governs."])
    run(project, "m")
    run(project, "n")
    found = suspects(project)
    [reason] = found["a", "payments"]["reasons"]
    assert reason.startswith("one row is not in the gold: m and n give")
    assert "2,300.00" in reason
    assert found["a", "limits"]["reasons"] == [
        "passage 3: the gold has “The law of Erewhon governs.”, which m and n lack"
    ]


def test_a_column_on_another_scale_is_one_pattern(project):
    gold(project)
    run(project, "m", payments=[row | {"amount": 12 * row["amount"]} for row in PAYMENTS])
    ratios = [each for each in project.json("audit")["patterns"] if each["kind"] == "ratio"]
    assert [(each["field"], len(each["docs"])) for each in ratios] == [("payments.amount", 4)]
    assert len(suspects(project)["a", "payments"]["reasons"]) == 9


def test_a_key_is_doubted_queued_and_confirmed_alone(project):
    gold(project, parties=PARTIES | {"agent": "Skua Inc"})
    run(project, "m")
    project("label", "a", "parties.borrower", "--flag", "--reason", "Which?")
    [(key, suspect)] = suspects(project).items()
    assert (key, suspect["parts"]) == (("a", "parties"), ["agent"])
    assert suspect["reasons"] == ["agent (Skua Inc): m gives Tern Bank (in clause 1)"]
    with project.open() as ws:
        queue = queue_named(ws, "audit")
        assert queue.item("a.txt", "parties.agent")
        assert queue.item("a.txt", "parties.borrower") is None
    label(project, "parties.agent", "Skua Inc")
    report = project.json("audit")
    assert (report["suspects"], report["quiet"], report["cells"]) == ([], 1, 12)


def test_confirming_one_key_does_not_quiet_another(project):
    gold(project, parties=PARTIES | {"agent": "Skua Inc"})
    run(project, "m")
    label(project, "parties.borrower", "Gull Ltd")
    assert suspects(project)["a", "parties"]["parts"] == ["agent"]


def test_evidence_that_states_only_some_items_names_the_others(project):
    label(project, "payments", PAYMENTS[:2], "--quote", "Year 2031: $1,100")
    assert suspects(project)["a", "payments"]["parts"] == ["1.year", "1.amount"]
