"""Keys in the field list, a list's preview, and the parts in which values differ."""

import json

import pytest

from tests.driving import new_project
from tests.screen.keyboard import reviewing
from tests.screen.samples import add_run, cell, quotes

SCHEMA = """
locale = "en_US"
[types.deal.fields]
rent = { type = "list", of = { type = "object", keys = { start = { type = "date" }, amount = { type = "money" } } } }
limits = { type = "passages" }
[types.deal.fields.terms]
type = "object"
keys.law = { type = "text" }
keys.cap = { type = "object", keys = { amount = { type = "money" }, currency = { type = "text" } } }
"""  # noqa: E501
LIMIT = "Neither party is liable for lost profit; " + "nor for any other loss, " * 40 + "whatever its cause."
TERMS = {"law": "Ruritania", "cap": {"amount": 900, "currency": "USD"}}


def rows(count, **wrong):
    return [
        {"start": f"{2030 + n}-01-01", "amount": wrong.get(f"row{n + 1}", 7100 + n)} for n in range(count)
    ]


@pytest.fixture
def deal(tmp_path):
    (tmp_path / "schema.toml").write_text(SCHEMA)
    project = new_project(tmp_path / "ws", "--schema", tmp_path / "schema.toml")
    table = "".join(f"From January 1, {2030 + n} the rent is ${7100 + n:,}.\n\n" for n in range(30))
    text = (
        f"1. Law. The law of Ruritania governs. The cap is USD 900.\n\n2. Rent.\n{table}3. Limits. {LIMIT}\n"
    )
    (tmp_path / "a.txt").write_text(text)
    project("add", tmp_path / "a.txt")
    return project


def test_keys_are_indented_counted_decided_and_undone_one_by_one(deal):
    add_run(deal, "m1", {"a.txt": {"terms": TERMS}})
    with reviewing(deal) as screen:
        assert all(w in screen for w in ("│  ▾ terms", "│    ▾ cap", "│      · currency", "5 parts left"))
        screen.go_to("terms.cap.amount").press("a")
        assert all(
            w in screen for w in ("Saved terms.cap.amount", "1 of 2 left", "2 of 3 left", "4 parts left")
        )
        assert screen.press("x", "u").place == ("a.txt", "terms.cap.currency")
        assert screen.click("▾ terms").place == ("a.txt", "terms.law")
    assert cell(deal, "terms")["value"] == {"cap": {"amount": 900}}


def test_the_title_names_an_object_that_has_scrolled_away(deal):
    with reviewing(deal, (80, 16)) as screen:
        assert "─ ▾ terms" in screen.go_to("terms.cap.currency")


def test_a_list_that_is_all_on_screen_is_accepted(deal):
    add_run(deal, "m1", {"a.txt": {"rent": rows(3, row2=8888)}})
    with reviewing(deal, (80, 24)) as screen:
        assert "✗ 2 2031-01-01  8,888.00" in screen
        assert "Saved rent" in screen.press("a")
    assert cell(deal, "rent")["value"] == rows(3, row2=8888)


@pytest.mark.parametrize("keys", [["a"], ["e", "a"], ["1"], ["v", "1"], ["v", "2"]])
def test_no_key_accepts_rows_that_were_not_on_screen(deal, keys):
    add_run(deal, "m1", {"a.txt": {"rent": rows(30, row20=1)}})
    add_run(deal, "m2", {"a.txt": {"rent": rows(30)}})
    with reviewing(deal, (80, 24)) as screen:
        assert "more rows" in screen
        assert screen.press(*keys).session.mode.context == "grid"
    assert deal.json("log") == []


@pytest.mark.parametrize(("size", "saved"), [((80, 24), 0), ((200, 60), 1)])
def test_a_passage_that_is_cut_short_is_not_accepted(deal, size, saved):
    add_run(deal, "m1", {"a.txt": {"limits": [LIMIT]}})
    with reviewing(deal, size) as screen:
        screen.go_to("limits").press("a")
    assert len(deal.json("log")) == saved


def test_a_opens_a_draft(deal):
    add_run(deal, "m1", {"a.txt": {"rent": rows(2)}})
    with reviewing(deal) as screen:
        assert "You have a draft" in screen.press("c", "x", "escape")
        assert screen.press("a").session.mode.context == "grid"


def test_found_places_that_were_never_shown_are_not_saved(deal):
    add_run(deal, "m1", {"a.txt": {"rent": [rows(30)[0], rows(30)[-1]]}})
    with reviewing(deal, (80, 24)) as screen:
        assert "without 2 spans" in " ".join(screen.press("a").text.split())
        assert quotes(deal, "rent") == ["January 1, 2030", "$7,100"]
        screen.press("u", ".", ".", ".", "a")
    assert len(quotes(deal, "rent")) == 4


def test_contenders_and_history_show_only_what_differs(deal):
    with reviewing(deal) as screen:
        deal.by("bo")("label", "a.txt", "rent", "--value", json.dumps(rows(12)))
        other = json.dumps(rows(11, row5=9999))
        deal.by("cy")("label", "a.txt", "rent", "--value", other, "--reason", "the rider")
    add_run(deal, "m1", {"a.txt": {"rent": rows(12)}})
    with reviewing(deal, (80, 24)) as screen:
        screen.go_to("rent").press("v")
        assert any("row 5, amount: 9,999.00" in s and "row 5, amount: 7,104.00" in s for s in screen.lines)
        assert any("no such row" in line and "row 12:" in line for line in screen.lines)
        assert "row 4" not in screen
        assert "January 1, 2041" in screen.press("j")
        assert "row 5, amount: 7,104.00 → 9,999.00" in screen.press("escape", "h")


def test_the_gutter_marks_text_that_is_evidence_for_gold(deal):
    add_run(deal, "m1", {"a.txt": {"terms": TERMS}})
    with reviewing(deal) as screen:
        assert "▎" not in screen.go_to("terms.law")
        assert ["Ruritania" in line for line in screen.press("a").lines if "│▎" in line] == [True]
        assert "▎" not in screen.press("u")
