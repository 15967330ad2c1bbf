"""What was typed is there when the cell is opened again."""

from tests.screen.keyboard import reviewing
from tests.screen.samples import cell


def test_a_key_left_with_escape_comes_back_for_its_own_cell(typed):
    with reviewing(typed) as screen:
        screen.go_to("fee.currency").type("cCrowns").press("escape")
        assert "Crowns" not in screen.press("k", "c")
        assert "Crowns" not in screen.press("escape", "]").go_to("fee.currency").press("c")
        screen.press("escape", "[").go_to("fee.currency").press("c", "enter", "0")
    assert cell(typed, "fee")["value"] == {"currency": "Crowns"}


def test_a_value_and_a_checklist_come_back_too(typed):
    with reviewing(typed) as screen:
        assert "› Zed" in screen.type("cZed").press("escape", "j", "k", "c")
        assert "1 of 3 labelled" in screen.press("escape").go_to("risks").press("c", "y", "escape", "c")


def test_starting_again_or_deciding_drops_it(typed):
    with reviewing(typed) as screen:
        assert "› Heron" in screen.type("cZed").press("escape", "c", "ctrl+z")
        assert "› Heron" in screen.type("Zed").press("escape", "a", "k", "c")
