"""Checking a list row by row."""

import signal

import pytest

from labeller.workspace.review.blind_review import BlindReview
from tests.driving import new_project
from tests.parts.loans import PAYMENTS, TRUTH, bring, label, loans, payments
from tests.screen.keyboard import reviewing, showing
from tests.screen.samples import cell, quotes
from tests.terminal import Terminal, labeller

SMALL = 80, 24


def predicted(tmp_path, *runs):
    """The last run is under review."""
    project = loans(tmp_path)
    for number, rows in enumerate(runs):
        bring(project, "predictions", {"a": {"payments": rows}}, "--name", f"m{number}")
    return project


def grid(screen):
    return screen.go_to("payments").press("c")


def saved(project):
    return cell(project, "payments")


def test_a_wrong_value_and_a_missing_row_are_mended_in_few_keys(tmp_path):
    project = predicted(tmp_path, payments({4: 1750}, without=[8]))
    with reviewing(project, SMALL, field="payments") as screen:
        screen.press("c", *"aaaa")
        assert "no place in the text for amount" in screen
        screen.type("c1700").press("enter", *"aaa", "o").type("2039").press("enter").type("2300")
        screen.press("enter", *"aaaaa")
        assert "Enter says that no row is missing" in screen
        screen.press("enter", "enter")
    assert saved(project)["value"] == PAYMENTS
    assert screen.keys_pressed - len("170020392300") - 10 <= 25
    evidence = {span["part"]: span["quote"] for span in saved(project)["evidence"]}
    assert len(evidence) == 24
    assert (evidence["4.amount"], evidence["8.year"], evidence["11.amount"]) == ("$1,700", "2039", "$2,750")


def test_a_candidate_mends_a_value_and_another_run_offers_its_row(tmp_path):
    project = predicted(tmp_path, PAYMENTS[6:], payments({4: 1750}, without=[8]))
    with reviewing(project, SMALL) as screen:
        grid(screen).press(*"aaaa1aaaa")
        assert "Only in m0: a adds it" in screen
        screen.press(*"aaaa", "enter", "enter")
    assert saved(project)["value"] == PAYMENTS


def test_an_offered_row_is_left_out_unless_it_is_accepted(tmp_path):
    project = predicted(tmp_path, PAYMENTS[:3], PAYMENTS[:2])
    with reviewing(project) as screen:
        assert "1 offered and left out" in grid(screen).press("a", "a", "j")
        screen.press("enter", "enter")
    assert saved(project)["value"] == PAYMENTS[:2]


def test_a_list_with_unchecked_rows_cannot_be_saved(tmp_path):
    project = predicted(tmp_path, PAYMENTS)
    with reviewing(project, SMALL) as screen:
        assert "11 rows still to check" in grid(screen).press("a", "G", "enter")
        assert "▶ 2" in screen
    assert project.json("log") == []


def test_the_text_follows_the_row(tmp_path):
    with reviewing(predicted(tmp_path, PAYMENTS), SMALL) as screen:
        assert "Year 2042" not in grid(screen)
        assert "Year 2042" in screen.press("G", "k")
        assert "Year 2031" in screen.press("home")


def test_rows_are_rejected_moved_and_brought_back(tmp_path):
    project = predicted(tmp_path, PAYMENTS[:4])
    with reviewing(project) as screen:
        grid(screen).press("x", "u", "a", "x", "a", "<", "<", "<", "a", "enter", "enter")
        assert "This is the first row" not in screen
    assert saved(project)["value"] == [PAYMENTS[3], PAYMENTS[0], PAYMENTS[2]]
    assert {s["part"]: s["quote"] for s in saved(project)["evidence"]}["0.year"] == "2034"


def test_rejecting_every_row_says_not_stated(tmp_path):
    project = predicted(tmp_path, PAYMENTS[:1])
    with reviewing(project) as screen:
        assert "The document states no row" in grid(screen).press("x")
        screen.press("enter", "enter")
    assert (saved(project)["state"], saved(project)["value"]) == ("gold", None)


def test_a_new_row_that_is_left_empty_goes_away(tmp_path):
    with reviewing(predicted(tmp_path, PAYMENTS[:2])) as screen:
        assert "3 rows" in grid(screen).press("o")
        assert "2 rows" in screen.press("escape")
        assert "Not taken" in screen.type("csoon").press("enter")


def test_a_value_that_cannot_be_read_is_mended_in_its_row(tmp_path):
    project = predicted(tmp_path, payments({1: "lots"})[:3])
    with reviewing(project) as screen:
        assert "cannot be read" in grid(screen).press("a", "a")
        screen.type("c1250").press("enter", "a", "a", "enter", "enter")
    assert saved(project)["value"] == PAYMENTS[:3]


def test_evidence_that_was_never_in_view_is_not_saved(tmp_path):
    project = loans(tmp_path, "b")
    (tmp_path / "a.txt").write_text("For the year 2031.\n" + "-\n" * 40 + "Pay $1,100.\n")
    project("add", tmp_path / "a.txt")
    row = {"year": {"value": 2031, "quote": "2031"}, "amount": {"value": 1100, "quote": "$1,100"}}
    bring(project, "predictions", {"a": {"payments": [row]}})
    with reviewing(project, SMALL, doc="a.txt") as screen:
        assert "is not saved unseen" in grid(screen)
        screen.press("a", "enter")
        assert quotes(project, "payments") == ["2031"]
        screen.press("u", "c", "home", ".", "enter", "enter")
    assert quotes(project, "payments") == ["2031", "$1,100"]


def test_a_search_stays_in_the_grid_and_its_hit_becomes_a_value(tmp_path):
    project = predicted(tmp_path, payments({0: 5})[:1])
    with reviewing(project, SMALL) as screen:
        assert "▶1" in grid(screen).type("/1,100").press("enter")
        assert "amount = " in screen.press("e")
        screen.press("enter", "a", "enter", "enter")
    assert saved(project)["value"] == PAYMENTS[:1]


def test_selected_lines_of_a_table_become_rows_to_check(tmp_path):
    project = predicted(tmp_path, PAYMENTS[:1])
    with reviewing(project, SMALL) as screen:
        grid(screen).press("a", "k", "e", "J", "J", "J", "K")
        assert "takes 2 rows · 1 in the list already" in screen
        assert "2 to check" in screen.press("enter")
        screen.press("a", "a", "enter", "enter")
    assert saved(project)["value"] == PAYMENTS[:3]
    assert len(quotes(project, "payments")) == 6


def test_a_draft_outlives_escape_and_a_restart_until_it_is_saved(tmp_path):
    project = predicted(tmp_path, payments({1: 5})[:3])
    with reviewing(project) as screen:
        assert "Your draft is kept" in grid(screen).type("ac1250").press("enter", "escape")
    with reviewing(project.by("bo")) as screen:
        assert "3 to check" in grid(screen)
    with reviewing(project) as screen:
        assert "This is your draft" in grid(screen)
        assert "3 to check" in screen.press("ctrl+z")
        screen.press("u", "a", "a", "enter", "enter")
        assert saved(project)["value"] == PAYMENTS[:3]
        assert "This is your draft" not in screen.go_to("payments").press("c")
        assert "This is your draft" in screen.press("escape", "u", "c")


def test_a_draft_outlives_a_kill(tmp_path):
    project = predicted(tmp_path, PAYMENTS)
    with Terminal(labeller(project.root, "review", "--field", "payments")) as terminal:
        terminal.wait_for("payments").send("caac77\r").wait_for("9 to check")
        terminal.process.send_signal(signal.SIGKILL)
    with reviewing(project) as screen:
        assert "9 to check" in grid(screen)
        assert "✎   77" in screen


def test_a_draft_is_compared_with_a_label_that_came_since(tmp_path):
    project = predicted(tmp_path, PAYMENTS[:2])
    with reviewing(project) as screen:
        grid(screen).press("a", "a")
    label(project.by("bo"), "payments", payments({1: 9})[:2])
    with reviewing(project, doc="a.txt") as screen:
        assert "labelled since your draft" in grid(screen)
        assert "▶2 ≠" in screen


def test_a_purge_takes_the_draft_with_it(tmp_path):
    project = predicted(tmp_path, PAYMENTS)
    with reviewing(project) as screen:
        grid(screen).type("c987654321").press("enter")
    database = project.root / "labeller.db"
    assert b"987654321" in b"".join(path.read_bytes() for path in project.root.glob("labeller.db*"))
    project("purge", "a.txt", "--reason", "asked to", "--yes")
    assert b"987654321" not in database.read_bytes()


def test_a_draft_never_shows_in_a_blind_pass(tmp_path):
    project = predicted(tmp_path, PAYMENTS)
    for name, value in TRUTH.items():
        label(project, name, value)
    with reviewing(project, doc="a.txt") as screen:
        grid(screen).type("c987654").press("enter")
    project("blind", "start", "--after", "0s", "--docs", "1")
    with project.open() as ws, showing(BlindReview(ws)) as screen:
        assert "0 rows" in grid(screen)
        assert "987" not in screen and "draft" not in screen


@pytest.mark.parametrize("size", [SMALL, (160, 45)])
def test_a_dispute_is_settled_with_a_row_from_each_side(tmp_path, size):
    project = predicted(tmp_path, payments({4: 1750}))
    with reviewing(project, size, field="payments") as screen:
        screen.press("c", *"a" * 12)
        label(project.by("bo"), "payments", payments({6: 1}, without=[9]))
        assert "disputed" in screen.press("enter")
    with reviewing(project.by("cy"), size, queue="reconcile") as screen:
        assert "2 ann  amount 1,750" in screen.press("c")
        assert "This row is disputed" in screen.press("a")
        assert "1 bo  no such row" in screen.press("1", "2")
        screen.press("2")
        for _ in range(5):
            if screen.session.mode.context == "grid":
                screen.press("enter")
        screen.press("enter").type("read again").press("enter")
    assert (saved(project)["state"], saved(project)["value"]) == ("gold", PAYMENTS)


def test_a_change_to_my_own_list_keeps_the_evidence_of_its_other_rows(tmp_path):
    project = predicted(tmp_path, PAYMENTS)
    with reviewing(project, SMALL, field="payments") as screen:
        screen.press("c", *"a" * 12, "enter")
    with reviewing(project, SMALL, doc="a.txt") as screen:
        grid(screen).press("x", "enter", "enter").type("not due").press("enter")
    assert saved(project)["value"] == PAYMENTS[1:]
    assert len(quotes(project, "payments")) == 22


def test_names_are_gathered_by_digits_or_typed(typed):
    with reviewing(typed) as screen:
        screen.go_to("parties").press("1", "2", "enter", "enter", "enter", "]").go_to("parties")
        screen.type("coA; B").press("enter").type("oC").press("enter", "enter", "enter", "enter")
    assert cell(typed, "parties")["value"] == quotes(typed, "parties")
    assert len(quotes(typed, "parties")) == 2
    assert cell(typed, "parties", "b.txt")["value"] == ["A; B", "C"]


def test_a_selection_adds_to_a_list_and_keeps_the_rest(typed):
    typed("label", "a.txt", "parties", "--value", "Heron Books Inc.; Somebody Else")
    with reviewing(typed) as screen:
        screen.go_to("parties").type("/Quill Supply LLC").press("enter", "e", "enter")
        screen.press("enter", "enter", "enter", "!", "enter")
    assert cell(typed, "parties")["value"] == ["Quill Supply LLC", "Heron Books Inc.", "Somebody Else"]


def test_the_first_candidate_is_the_amount_and_not_the_number_of_its_row(demo):
    doc = "07-sunmeadow-ground-lease.md"
    with reviewing(demo, SMALL, doc=doc, field="rent_schedule") as screen:
        screen.press("c", *"aaaa1a", *"a" * 7, "enter", "enter")
    rows = cell(demo, "rent_schedule", doc)["value"]
    assert (len(rows), rows[4]["monthly_rent"], rows[8]["monthly_rent"]) == (12, 4500, 5070)


def test_a_row_is_taken_from_a_table_that_numbers_its_rows(demo):
    with reviewing(demo, SMALL, doc="07-sunmeadow-ground-lease.md", field="rent_schedule") as screen:
        assert "takes 1 row · 1 in the list already" in screen.type("c+/April 1, 2034").press("enter", "J")
        assert "12 rows · 12 to check ─" in screen.press("enter")


NESTED = """
[types.loan.fields.deal]
type = "object"
keys.lenders = { type = "list", of = "name" }

[types.loan.fields.tranches]
type = "list"
of = { type = "object", keys = { amount = "money", lenders = { type = "list", of = "name" } } }
"""


@pytest.fixture
def nested(tmp_path):
    (tmp_path / "schema.toml").write_text(NESTED)
    (tmp_path / "a.txt").write_text("Tern Bank and Skua Inc lend $500.\n")
    project = new_project(tmp_path / "ws", "--schema", tmp_path / "schema.toml")
    project("add", tmp_path / "a.txt")
    lenders = {"lenders": ["Tern Bank", "Nobody Ltd"]}
    bring(project, "predictions", {"a": {"deal": lenders, "tranches": [{"amount": 500, **lenders}]}})
    return project


def test_a_list_inside_an_object_has_its_own_grid_and_draft(nested):
    with reviewing(nested) as screen:
        assert "This is your draft" in screen.press("c", "a", "x", "escape", "c")
        screen.press("enter", "enter")
        assert "This is your draft" not in screen.go_to("deal.lenders").press("c")
    assert cell(nested, "deal")["value"] == {"lenders": ["Tern Bank"]}
    assert [span["part"] for span in cell(nested, "deal")["evidence"]] == ["lenders.0"]


def test_a_list_inside_a_row_is_checked_and_handed_back(nested):
    with reviewing(nested, field="tranches") as screen:
        screen.type("clcacSkua Inc").press("enter", "a", "enter", "a", "enter", "enter")
    assert cell(nested, "tranches")["value"] == [{"amount": 500, "lenders": ["Tern Bank", "Skua Inc"]}]
    evidence = {span["part"]: span["quote"] for span in cell(nested, "tranches")["evidence"]}
    assert evidence == {"0.amount": "$500", "0.lenders.0": "Tern Bank", "0.lenders.1": "Skua Inc"}
