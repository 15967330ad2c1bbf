"""What the audit leaves out: confirmed cells, and what this annotator may not see yet."""

import pytest

from tests.audit.conftest import DOCS, LEASES, TRUTH

A = DOCS[0]
RENT = "base_rent_amount"
CELL = A, RENT


@pytest.fixture
def confirmed(work):
    work.gold()
    work.run("good", {A: {RENT: 17}})
    assert CELL in work.suspects()
    work.label(*CELL, TRUTH[A][RENT], "--quote", LEASES[0].quotes[RENT])
    assert CELL not in work.suspects()
    return work


def test_it_stays_quiet_through_changes_that_do_not_bear_on_it(confirmed):
    confirmed.run("agreeing")
    confirmed.label(A, "tenant_name", "Someone Else, LLC")
    confirmed.label(A, "rent_frequency", "monthly")
    assert CELL not in confirmed.suspects()
    assert confirmed.project.json("audit")["quiet"] == 1


def new_gold(work):
    work.label(*CELL, 18)


def new_run(work):
    work.run("newer", {A: {RENT: 17}})


def new_text(work):
    (path := work.folder / "texts" / A).write_text(LEASES[0].text + "\nSigned today.\n", "utf-8")
    work.project("add", path, "--replace")


def new_rule(work):
    path = work.project.root / "guidelines.md"
    heading = f"### 2.9 {RENT}\n\n"
    path.write_text(path.read_text("utf-8").replace(heading, heading + "Leave out tax. "), "utf-8")


def related_field(work):
    work.label(A, "rent_frequency", "annual")


def undone(work):
    work.project("undo")


@pytest.mark.parametrize("change", [new_gold, new_run, new_text, new_rule, related_field, undone])
def test_a_change_wakes_it_until_it_is_confirmed_again(confirmed, change):
    change(confirmed)
    confirmed.label(*CELL, confirmed.suspects()[CELL]["gold"])
    assert CELL not in confirmed.suspects()


def test_a_text_that_arrives_later_wakes_it(textless):
    textless.gold({A: {RENT: 17}})
    textless.label(*CELL, 17)
    textless.add_texts()
    assert CELL in textless.suspects()


def test_a_model_cannot_confirm(work):
    work.gold({A: {RENT: 17}})
    work.label(*CELL, 17, "--origin", "model")
    assert CELL in work.suspects()


def test_evidence_that_comes_with_a_confirmation_is_still_checked(confirmed):
    confirmed.label(*CELL, TRUTH[A][RENT], "--quote", "fair wear excepted")
    assert "evidence" in confirmed.suspects()[CELL]["signals"]
    confirmed.label(*CELL, TRUTH[A][RENT])
    assert CELL not in confirmed.suspects()


def test_an_open_blind_pass_is_guarded(work):
    work.gold()
    other = work.project.by("bea")
    other("blind", "start", "--second-opinion", "--docs", 2)
    assert "blind pass" in other.refused("audit")


def test_predictions_stay_hidden_in_an_unassisted_document(work):
    path = work.project.root / "schema.toml"
    path.write_text("unassisted_share = 1.0\n" + path.read_text("utf-8"), "utf-8")
    work.run("good", {A: {RENT: 17}})
    work.label(*CELL, TRUTH[A][RENT])
    report = work.project.json("audit")
    assert (report["suspects"], report["runs"]) == ([], {})
    work.gold()
    assert CELL in work.suspects()


def test_a_colleagues_labels_stay_hidden_in_a_shared_document(work):
    work.project("assign", "ann", "bea", "--doc", A, "--overlap", "100%")
    work.project.by("bea")("label", *CELL, "--value", 17)
    report = work.project.json("audit")
    assert (report["suspects"], report["withheld_documents"]) == ([], 1)
    assert len(work.project.by("lead").json("audit")["suspects"]) == 1
