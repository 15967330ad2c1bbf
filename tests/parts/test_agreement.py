"""Agreement, blind passes and prediction bias, part by part."""

import pytest

from labeller.workspace.review.blind_review import BlindReview
from labeller.workspace.review.reconciling import reconcile_items
from tests.parts.loans import CAP, PARTIES, PAYMENTS, WAIVER, bring, label, loans, payments


@pytest.fixture
def project(tmp_path):
    return loans(tmp_path)


def comparison(project, kind):
    [found] = (each for each in project.json("agreement")["comparisons"] if each["kind"] == kind)
    return found


def rate(figure):
    return figure["hits"], figure["total"]


def start(project, *options):
    return project.json("blind", "start", "--after", "0s", "--docs", "1", *options)


def to_reconcile(project):
    with project.open() as ws:
        return [item.field for item in reconcile_items(ws)]


def test_a_blind_pass_counts_and_lists_parts(project):
    label(project, "payments", PAYMENTS)
    label(project, "limits", [CAP, WAIVER])
    start(project)
    label(project, "payments", payments({4: 17}, without=[8]), "--blind")
    label(project, "limits", [CAP], "--blind")
    found = comparison(project, "self")
    assert rate(found["match_rate"]) == (0, 2)
    table = found["parts"]["fields"]["payments"]
    assert rate(table["match_rate"]) == (21, 24)
    assert rate(table["positive_agreement"]) == (42, 46)
    assert rate(table["columns"]["amount"]["match_rate"]) == (10, 12)
    assert rate(found["parts"]["fields"]["limits"]["match_rate"]) == (1, 2)
    words = project("agreement")
    assert "row 5, amount: 1,700.00 → 17.00" in words
    assert "passage 2 removed" in words
    assert "2032" not in words
    assert "lost profit" not in words


@pytest.mark.parametrize("whole_first", [True, False])
@pytest.mark.parametrize("whole_again", [True, False])
def test_a_blind_pass_compares_keys_however_they_were_decided(project, whole_first, whole_again):
    def decide(value, whole, *options):
        for path, part in (
            {"parties": value} if whole else {f"parties.{k}": value[k] for k in value}
        ).items():
            label(project, path, part, *options)

    decide(PARTIES, whole_first)
    assert start(project)["cells"] == 1
    decide(PARTIES | {"agent": "Skua Inc"}, whole_again, "--blind")
    found = comparison(project, "self")
    assert (found["cells"], rate(found["parts"]["match_rate"])) == (1, (1, 2))
    assert [part["part"] for part in found["disagreements"][0]["parts"]] == ["agent"]
    assert to_reconcile(project) == ["parties.agent"]
    label(project, "parties.agent", "Tern Bank")
    assert to_reconcile(project) == []
    project("verify")


def test_a_pass_stays_open_until_each_key_is_done(project):
    label(project, "parties", PARTIES)
    start(project)
    label(project, "parties.borrower", "Gull Ltd", "--blind")
    assert "blind reveal" in project.refused("show", "a")
    assert project.json("blind", "status")[0]["done"] == 0
    with project.open() as ws:
        assert BlindReview(ws).progress() == (1, 2)
    assert "0 of 1 cell" in project("blind", "finish")
    assert rate(comparison(project, "self")["parts"]["match_rate"]) == (1, 1)


def test_a_pass_draws_only_the_keys_that_one_labelled(project):
    label(project, "parties.borrower", "Gull Ltd")
    label(project.by("bob"), "parties.agent", "Tern Bank")
    start(project)
    label(project, "parties.borrower", "Gull Ltd", "--blind")
    assert rate(comparison(project, "self")["parts"]["match_rate"]) == (1, 1)
    cy = project.by("cy")
    start(cy, "--second-opinion")
    label(cy, "parties", PARTIES, "--blind")
    assert rate(comparison(cy, "between")["parts"]["match_rate"]) == (2, 2)


def test_two_people_are_compared_on_the_keys_that_both_decided(project):
    project("assign", "ann", "bob", "--overlap", "100%")
    for who, agent in (("ann", "Tern Bank"), ("bob", "Skua Inc")):
        each = project.by(who)
        label(each, "parties.borrower", "Gull Ltd")
        label(each, "parties.agent", agent, "--reason", f"So says {who}.")
        label(each, "payments", None)
        label(each, "limits", None)
    found = comparison(project, "between")
    assert rate(found["parts"]["fields"]["parties"]["match_rate"]) == (1, 2)
    assert [side["reason"] for side in found["disagreements"][0]["sides"]] == ["So says ann.", "So says bob."]
    assert to_reconcile(project) == ["parties.agent"]
    label(project, "parties.agent", "Tern Bank", "--reason", "Settled.")
    assert comparison(project, "between")["parts"] == found["parts"]


def test_a_run_is_measured_on_each_first_label_of_a_key(project):
    bring(project, "predictions", {"a": {"parties": PARTIES | {"agent": "Skua Inc"}}}, "--name", "m")
    label(project, "parties.borrower", "Gull Ltd")
    assert rate(comparison(project, "model")["match_rate"]) == (1, 1)
    label(project, "parties.agent", "Tern Bank")
    label(project, "parties.agent", "Skua Inc", "--reason", "As the run has it.")
    assert rate(comparison(project, "model")["parts"]["match_rate"]) == (1, 2)
    assert rate(project.json("anchoring")["runs"]["m"]["assisted"]) == (1, 2)
