"""Every list and menu takes a click."""

import pytest
from textual import events

from tests.screen.keyboard import reviewing
from tests.screen.samples import add_run, cell


@pytest.mark.parametrize(
    ("keys", "words", "place"),
    [
        ("l", "b.txt", ("b.txt", "seller")),
        ("l/b.", "b.txt", ("b.txt", "seller")),
        ("sannex", "b.txt", ("b.txt", "seller")),
        (":", "Next document", ("b.txt", "seller")),
        ("Q", "low-confidence", ("a.txt", "price")),
        ("", "billing", ("a.txt", "billing")),
    ],
)
def test_a_click_chooses_from_a_list(typed, keys, words, place):
    with reviewing(typed, run="m1") as screen:
        assert screen.type(keys).click(words).place == place
        assert screen.session.mode.context == "review"


def test_a_candidate_and_its_rule_are_clicked(typed):
    with reviewing(typed) as screen:
        screen.click("1 Quill").click("Prices")
        screen.click("1 2,500").click("No rule covers this")
    assert [(e["value"], e["rule"]) for e in typed.json("log")] == [("Quill Supply LLC", "2"), (2500, "none")]


def test_a_search_term_hit_is_clicked(typed):
    with reviewing(typed) as screen:
        screen.go_to("law").click("governed by")
        assert "Hit 1 of 1" in screen


def test_a_contender_is_clicked(typed):
    add_run(typed, "m2", {"a.txt": {"units": 41}})
    with reviewing(typed) as screen:
        screen.go_to("units").press("v").click("│ 41").press("0")
    assert cell(typed, "units")["value"] == 41


def test_rows_of_the_editors_are_clicked(typed):
    with reviewing(typed) as screen:
        screen.click("· currency").type("cUSD").press("enter", "0")
        screen.go_to("risks").press("c").click("LATE").press("enter", "0")
    assert cell(typed, "fee")["value"] == {"currency": "USD"}
    assert cell(typed, "risks")["value"] == {"LATE": "amber"}


def test_a_click_goes_to_the_list_that_the_key_before_it_opened(typed):
    with reviewing(typed) as screen:
        screen.send(events.Key("l", "l"), events.MouseDown(None, 9, 3, 0, 0, 1, False, False, False))
        assert screen.place[0] == "b.txt"


def test_a_double_click_does_not_choose_twice(typed):
    with reviewing(typed) as screen:
        y = next(y for y, line in enumerate(screen.lines) if "1 Quill" in line)
        screen.send(*(events.MouseDown(None, 100, y, 0, 0, 1, False, False, False) for _ in range(2)))
        assert "Which rule decides it?" in screen
    assert not typed.json("log")


def test_a_click_does_not_get_past_an_editor_or_a_question(typed):
    with reviewing(typed) as screen:
        assert "› Zed" in screen.type("cZed").click("billing")
        screen.press("enter", "ctrl+c").click("No rule covers this")
        assert "Quit anyway?" in screen
    assert not typed.json("log")


@pytest.mark.parametrize("size", [(58, 12), (90, 30)])
def test_a_drag_is_dropped_by_a_resize(typed, size):
    with reviewing(typed) as screen:
        screen.mouse(events.MouseDown, 8, 2).resize(*size).press("]").mouse(events.MouseMove, 12, 2)
        assert screen.session.mode.context == "review"
