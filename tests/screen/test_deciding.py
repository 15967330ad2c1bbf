"""Accepting, correcting, flagging and undoing, by key presses."""

import json
import sqlite3
from decimal import Decimal

import pytest

from labeller.db import connection
from tests.screen.keyboard import reviewing
from tests.screen.samples import add_run, cell, quotes


def test_accepting_saves_the_prediction_with_its_evidence_and_moves_on(typed):
    with reviewing(typed) as screen:
        screen.go_to("price").press("a")
        assert "Saved price: 3,000.00" in screen
        assert screen.place == ("a.txt", "signed")
    [event] = typed.json("log")
    assert (event["how"], event["value"], event["runs"], event["origin"]) == (
        "accepted",
        3000,
        ["m1"],
        "human",
    )
    assert event["spent"] is not None
    assert quotes(typed, "price") == ["$3,000.00 with tax"]


def test_a_candidate_and_its_rule_take_two_keys(typed):
    with reviewing(typed) as screen:
        assert "¹Quill" in screen
        screen.press("1", "2")
    seller = cell(typed, "seller")
    assert (seller["value"], seller["rule"], quotes(typed, "seller")) == (
        "Quill Supply LLC",
        "2",
        ["Quill Supply LLC"],
    )


@pytest.mark.parametrize(
    ("keys", "rule"),
    [(["enter"], "2"), (["2"], "1"), (["0"], "none"), (["/", *"renew", "enter"], "3"), (["j", "enter"], "1")],
)
def test_the_rule_picker(typed, keys, rule):
    with reviewing(typed) as screen:
        screen.go_to("price").type("c2500").press("enter", *keys)
    assert (cell(typed, "price")["rule"], quotes(typed, "price")) == (rule, ["$2,500.00"])


@pytest.mark.parametrize(
    ("field", "typing", "preview", "value"),
    [
        ("price", "$1,234.50", "1,234.50", Decimal("1234.5")),
        ("price", "0", "0.00", 0),
        ("signed", "4th of March, 2024", "2024-03-04", "2024-03-04"),
        ("term", "sechs Monate", "6 months", "6 months"),
        ("units", "twelve (12)", "12", 12),
        ("share", "10 %", "10 %", 10),
        ("weight", "1.25", "1.25", Decimal("1.25")),
        ("law", "[/b] Ruritania", "[/b] Ruritania", "[/b] Ruritania"),
        ("renews", "no", "no", False),
        ("billing", "Yearly", "annual", "annual"),
    ],
)
def test_what_is_saved_is_what_the_preview_showed(typed, field, typing, preview, value):
    with reviewing(typed) as screen:
        screen.go_to(field).type("c" + typing)
        assert f"= {preview}" in screen
        screen.press("enter", "enter")
    saved = cell(typed, field)
    assert (saved["state"], saved["value"], type(saved["value"]) is bool) == ("gold", value, value is False)


def test_an_unreadable_value_says_why_and_keeps_what_was_typed(typed):
    with reviewing(typed) as screen:
        screen.go_to("price").type("c8375, 9805").press("enter")
        assert "Not saved" in screen
        assert "› 8375, 9805" in screen
    assert typed.json("log") == []


def test_digits_are_the_options_of_choices_and_booleans(typed):
    with reviewing(typed) as screen:
        screen.go_to("renews").press("2", "enter", "1", "enter")
    assert (cell(typed, "renews")["value"], cell(typed, "billing")["value"]) == (False, "monthly")
    assert quotes(typed, "billing") == ["monthly"]


@pytest.mark.parametrize(
    ("field", "why"), [("signed", "invalid"), ("billing", "invalid"), ("share", "no prediction")]
)
def test_what_cannot_be_accepted_says_why(typed, field, why):
    with reviewing(typed) as screen:
        screen.go_to(field).press("a")
        assert why in screen.lines[-2]
    assert typed.json("log") == []


def test_a_prediction_with_offsets_on_other_text_cannot_be_accepted(typed):
    add_run(
        typed, "m2", {"a.txt": {"seller": {"value": "Acme", "quote": "Acme Corp", "start": 3, "end": 12}}}
    )
    with reviewing(typed) as screen:
        assert "The prediction is invalid" in screen.press("a")
    assert typed.json("log") == []


def test_search_term_hits_are_in_view_before_not_stated_is_saved(typed):
    with reviewing(typed, (80, 24)) as screen:
        screen.go_to("law")
        assert "1 search-term hit" in screen
        assert "not stated?" in screen
        screen.press("x")
    assert (cell(typed, "law")["state"], cell(typed, "law")["value"]) == ("gold", None)
    assert cell(typed, "weight")["state"] == "unlabelled"


def test_a_flag_needs_only_enter_and_clearing_it_needs_a_reason(typed):
    with reviewing(typed) as screen:
        screen.press("f", "enter", "f", "tab", "2").type("net?").press("enter")
        assert (cell(typed, "seller")["state"], cell(typed, "price")["flags"][0]["rule"]) == ("flagged", "1")
        assert "This cell is flagged" in screen.go_to("seller").press("a")
        assert "needs a reason" in screen.press("1", "enter", "enter")
        screen.type("read again").press("enter")
    assert cell(typed, "seller")["reason"] == "read again"


def test_gold_is_shown_with_its_grounds_and_changing_it_needs_a_reason(typed):
    typed.by("bo")("label", "a.txt", "price", "--value", "2500", "--rule", "2", "--reason", "net of tax")
    with reviewing(typed) as screen:
        screen.go_to("price")
        assert all(words in screen for words in ("entered by bo", "1 3,000.00"))
        assert "rule 2: net of tax" in screen.resize(200, 60)
        screen.press("a").go_to("price").press("1", "enter").type("gross").press("enter")
    assert [(e["how"], e["value"], e["reason"]) for e in typed.json("log")[1:]] == [
        ("confirmed", 2500, "net of tax"),
        ("corrected", 3000, "gross"),
    ]


def test_a_to_b_to_a_keeps_all_three_across_a_restart(typed):
    with reviewing(typed) as screen:
        screen.go_to("units").press("a")
        for value, reason in (("41", "miscounted"), ("40", "recounted")):
            screen.go_to("units").type("c" + value).press("enter", "0").type(reason).press("enter")
    with reviewing(typed) as screen:
        screen.go_to("units").press("h")
        assert all(
            words in screen for words in ("accepted 40", "corrected 41", "miscounted", "recounted", "ann")
        )


def test_undo_works_across_documents_and_restarts(typed):
    with reviewing(typed) as screen:
        screen.press("a", "]", "a", "[", "u")
        assert screen.place == ("b.txt", "seller")
    with reviewing(typed) as screen:
        assert "no decision to undo" in screen.press("u", "u")
        assert screen.place == ("a.txt", "seller")
    assert [event["kind"] for event in typed.json("log")] == ["label", "label", "undo", "undo"]
    assert typed.json("status")["cells"]["gold"] == 0


def test_it_reopens_where_the_annotator_left_off(typed):
    with reviewing(typed) as screen:
        screen.press("]").go_to("price").type("c17").press("enter", "enter", "j", "q")
    with reviewing(typed) as screen:
        assert screen.place == ("b.txt", "term")
        assert "17.00" in screen
    with reviewing(typed.by("bo")) as screen:
        assert screen.place == ("a.txt", "seller")


def test_a_typed_note_is_not_dropped_in_silence(typed):
    with reviewing(typed) as screen:
        screen.type("fask legal").press("ctrl+q")
        assert "not saved. Quit anyway?" in screen
        assert "ask legal" in screen.press("n")
        assert screen.press("ctrl+c", "y").session.finished
    with reviewing(typed) as screen:
        assert "not saved: ask legal" in screen


def test_a_save_that_fails_says_so_keeps_the_value_and_drops_keys_typed_ahead(typed, monkeypatch):
    monkeypatch.setattr(connection, "WRITE_PATIENCE", 0.05)
    with reviewing(typed) as screen:
        other = sqlite3.connect(typed.root / "labeller.db", isolation_level=None)
        other.execute("BEGIN IMMEDIATE")
        screen.go_to("price").press(*"c77", "enter", "enter", "escape", "escape", "x")
        assert "not saved" in screen
        assert "Saved" not in screen
        assert "→ 77.00" in screen
        other.close()
        assert "Saved price: 77.00" in screen.press("enter")
    assert [event["value"] for event in typed.json("log")] == [77]


def test_two_who_decide_without_seeing_each_other_make_a_dispute(typed):
    with reviewing(typed) as screen:
        typed.by("bo")(
            "label", "a.txt", "seller", "--value", "Quill Supply LLC", "--quote", "Quill Supply LLC"
        )
        typed.by("bo")("label", "a.txt", "weight", "--value", "123.75")
        screen.wait_for("123.75")
        assert "disputed" in screen.press("a").lines[-2]
    with reviewing(typed.by("cy"), (80, 24), queue="disputed") as screen:
        assert all(words in screen for words in ("Which is right", "1 bo", "2 ann"))
        screen.press("1", "enter").type("the seller").press("enter")
    assert typed.json("log")[-1]["how"] == "adjudicated"
    assert (cell(typed, "seller")["state"], quotes(typed, "seller")) == ("gold", ["Quill Supply LLC"])


@pytest.mark.parametrize(
    ("other", "is_one_key"),
    [("QUILL  1 1/2LLC", True), ("Quill 11/2 LLC", False), ("Quill 1 1/2, LLC", False)],
)
def test_one_key_settles_a_difference_of_case_or_spacing_alone(typed, tmp_path, other, is_one_key):
    annotations = [
        {"result": [{"from_name": "seller", "value": {"text": [name]}}]}
        for name in ("Quill 1 1/2 LLC", other)
    ]
    export = tmp_path / "export.json"
    export.write_text(json.dumps([{"data": {"doc": "a.txt"}, "annotations": annotations}]))
    typed("import", "gold", export)
    assert "needs a reason" in typed.refused("label", "a.txt", "seller", "--value", "Another")
    with reviewing(typed, (80, 24), queue="disputed") as screen:
        assert ("only case or spacing" in screen) == is_one_key
        screen.press("1")
    assert cell(typed, "seller")["state"] == ("gold" if is_one_key else "disputed")
    if is_one_key:
        event = typed.json("log")[-1]
        assert (event["value"], event["how"]) == ("Quill 1 1/2 LLC", "adjudicated")
        assert "case or spacing" in event["reason"]


def test_an_object_is_decided_key_by_key_and_an_omitted_key_differs_from_null(typed):
    with reviewing(typed) as screen:
        screen.go_to("fee.amount").type("acUSD").press("enter", "enter")
        assert "Saved fee.currency: USD" in screen
        screen.press("]").go_to("fee.amount").press("a", "j", "x")
    assert cell(typed, "fee")["value"] == {"amount": 90, "currency": "USD"}
    assert cell(typed, "fee", "b.txt")["value"] == {"amount": 90, "capped": None}


def test_a_bad_key_of_an_object_is_refused(typed):
    with reviewing(typed) as screen:
        assert "lots" in screen.go_to("fee.amount").type("clots").press("enter").lines[-2]
    assert typed.json("log") == []


def test_an_object_does_not_keep_a_quote_that_contradicts_it(typed):
    add_run(typed, "m2", {"a.txt": {"fee": {"value": {"amount": 90}, "quote": "A fee of $90.00 applies"}}})
    with reviewing(typed) as screen:
        screen.go_to("fee.amount").press("a")
        assert quotes(typed, "fee") == ["A fee of $90.00 applies"]
        screen.go_to("fee.amount").type("c77").press("enter", "enter", "!", "enter")
    assert (cell(typed, "fee")["value"]["amount"], quotes(typed, "fee")) == (77, [])


def test_confirming_a_correction_leaves_it_a_correction(typed):
    with reviewing(typed) as screen:
        assert "✎ seller" in screen.press("1", "enter", "k", "-", "a")
    assert [(e["how"], e["first_how"]) for e in typed.json("log")] == [
        ("corrected", None),
        ("confirmed", "corrected"),
    ]


def test_a_checklist_item_is_expected_not_expected_or_unlabelled(typed):
    with reviewing(typed) as screen:
        screen.go_to("risks").press("c", "2")
        assert "RENEWAL is expected" in screen
        screen.press("x", "y", "-", "enter", "enter")
    assert cell(typed, "risks")["value"] == {"NO_CAP": "amber", "RENEWAL": False}
