"""The review screen in a real pseudo-terminal, where keys are bytes and can come all at once."""

import re

import pytest

from tests.screen.samples import cell, quotes, workspace_with
from tests.terminal import Terminal, labeller


def review(project, **variables):
    return Terminal(labeller(project.root, "review"), **variables)


@pytest.mark.parametrize("early", [False, True])
def test_a_burst_crosses_editors_and_documents(typed, early):
    with review(typed) as terminal:
        if not early:
            terminal.wait_for("Quill")
        terminal.send("12c2500\r\r]cLast Ltd\r\r").wait_for("Saved seller: Last Ltd")
    assert [event["value"] for event in typed.json("log")] == ["Quill Supply LLC", 2500, "Last Ltd"]


@pytest.mark.parametrize(
    ("keys", "shown"),
    [
        ("ja", "Saved price"),
        ("12", "Saved seller: Quill"),
        ("]", "Annex."),
        ("/Rurit\r]", "Annex."),
        ("Z]", "Annex."),
    ],
)
def test_escape_followed_at_once_by_another_key(typed, keys, shown):
    with review(typed) as terminal:
        terminal.wait_for("Quill").send("cZed").wait_for("› Zed").send("\x1b" + keys).wait_for(shown, 4)
    assert not any("Zed" in str(event["value"]) for event in typed.json("log"))


def test_escape_then_enter_does_not_save_what_was_cancelled(typed):
    with review(typed) as terminal:
        terminal.wait_for("Quill").send("cZed").wait_for("› Zed").send("\x1b\r").settle(0.4)
        terminal.send("\r").settle(0.4)
    assert not any("Zed" in str(event["value"]) for event in typed.json("log"))


def test_a_paste_is_text_and_never_keys(typed):
    with review(typed) as terminal:
        terminal.wait_for("Quill").send("\x1b[200~aaa\x1b[201~c\x1b[200~Acme Ltd\x1b[201~\r\r")
        terminal.wait_for("Saved seller")
    assert [event["value"] for event in typed.json("log")] == ["Acme Ltd"]


@pytest.mark.parametrize(
    ("before", "cells"), [("契約書", 6), ("👩‍👩‍👧", 2), ("e\u0301e\u0301", 2), ("a\tb", 3)]
)
def test_a_drag_selects_what_is_under_the_pointer(tmp_path, before, cells):
    project = workspace_with(tmp_path, {"a.txt": f"{before} then quill and more words.\n"})
    x = 3 + cells + len(" then ")
    with review(project) as terminal:
        terminal.wait_for("seller").settle(0.3)
        terminal.send(f"\x1b[<0;{x};3M\x1b[<32;{x + 4};3M\x1b[<0;{x + 4};3m").settle(0.1)
        for _ in range(4):
            if "Saved" not in terminal.text:
                terminal.press("enter").settle(0.1)
        terminal.wait_for("Saved", 4)
    assert quotes(project, "seller") == ["quill"]


def test_no_color_emits_no_colour(typed):
    with review(typed, NO_COLOR="1") as terminal:
        terminal.wait_for("Quill").send("1").wait_for("Prices").send("2").wait_for("Saved seller")
    styles = re.findall(rb"\x1b\[([\d;]+)m", terminal.output)
    codes = {int(code) for style in styles for code in style.split(b";")}
    assert codes
    assert not codes & {*range(30, 39), *range(40, 49), *range(90, 108)}


def test_an_escape_byte_in_a_document_or_value_stays_text(tmp_path):
    text = "The seller is Quill \x1b[31337m and so on. " + "More words follow. " * 20
    project = workspace_with(tmp_path, {"a.txt": text}, {"a.txt": {"seller": "Ac\x1b[31338me"}})
    with review(project) as terminal:
        terminal.wait_for("31337").wait_for("31338", 4)
    assert b"\x1b[3133" not in terminal.output


def test_a_hang_up_keeps_saved_labels_and_reports_what_was_typed(typed):
    with review(typed) as terminal:
        terminal.wait_for("Quill").send("12c98765").wait_for("› 98765").hang_up()
    assert cell(typed, "seller")["value"] == "Quill Supply LLC"
    with review(typed) as terminal:
        terminal.wait_for("98765", 8)


def test_resizing_and_quitting(typed):
    with review(typed) as terminal:
        terminal.wait_for("Quill").settle().resize(80, 24)
        terminal.wait_until(lambda: terminal.lines[1].endswith("╮"), 4)
        assert terminal.send("q").wait_for_exit() == 0
        assert terminal.modes == terminal.modes_at_start
    for mode in (b"1049", b"1000", b"2004"):
        assert terminal.output.rfind(b"\x1b[?%bl" % mode) > terminal.output.rfind(b"\x1b[?%bh" % mode)
