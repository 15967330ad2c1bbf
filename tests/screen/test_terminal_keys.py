"""Keys as the bytes of the legacy and the kitty protocol, and input that must not end the screen."""

import sys

import pytest

from tests.terminal import Terminal, labeller

WORD_KEYS = {
    # A word left, a word right, and a word deleted.
    "legacy letters": ("\x1bb", "\x1bf", "\x1b\x7f"),
    "legacy arrows": ("\x1b[1;3D", "\x1b[1;3C", "\x1b\x08"),
    "legacy, Escape first": ("\x1b\x1b[D", "\x1b\x1b[C", "\x1b\x7f"),
    "legacy, Option as Meta": ("\x1b[1;9D", "\x1b[1;9C", "\x1b\x7f"),
    "kitty letters": ("\x1b[98;3u", "\x1b[102;3u", "\x1b[127;3u"),
    "kitty arrows, with Num Lock": ("\x1b[57443;131u\x1b[1;131D", "\x1b[1;131C", "\x1b[127;131u"),
}
CRASHING = """
import sys
from labeller.cli import run
from labeller.tui import session, terminal_input
def fail(*arguments):
    raise RuntimeError("planted")
{} = fail
sys.exit(run(sys.argv[1:]))
"""


@pytest.fixture
def terminal(typed):
    with Terminal(labeller(typed.root, "review")) as opened:
        yield opened.wait_for("Quill")


def values(project):
    return [event["value"] for event in project.json("log")]


@pytest.mark.parametrize("protocol", WORD_KEYS)
def test_alt_edits_by_word(typed, terminal, protocol):
    left, right, erase = WORD_KEYS[protocol]
    terminal.send(f"cOrrin le{left}Va{right} Ltd wrong{erase}\x7f\r\r").wait_for("Saved seller")
    assert values(typed) == ["Orrin Vale Ltd"]


def test_kitty_alt_with_a_letter_is_never_escape_and_that_letter(typed, terminal):
    terminal.send("cZed\x1b[97;3u").wait_for("Alt+A does nothing here")
    terminal.send("\x1b[97;2;65u\x1b[13u\x1b[13u").wait_for("Saved seller")
    assert values(typed) == ["ZedA"]


def test_a_bare_modifier_says_nothing(terminal):
    terminal.send("a").wait_for("Saved seller")
    terminal.send("\x1b[57441;2u\x1b[57442;5u\x1b[57358;65u").resize(100, 30)
    terminal.wait_until(lambda: "help" in terminal.lines[-1] and terminal.lines[1].endswith("╮")).settle(0.3)
    assert "Saved seller" in terminal.text


def test_a_byte_that_is_not_utf_8_is_shown_and_explained(terminal):
    terminal.send(b"cM\xfc").wait_for("Set the terminal to UTF-8")
    assert terminal.send("ller").wait_for("› M\ufffdller").process.poll() is None


def test_the_mouse_moves_after_a_resize_that_gave_no_size_in_pixels(terminal):
    terminal.send("\x1b[48;40;140;0;0t\x1b[<35;12;3M]").wait_for("Annex.")
    assert terminal.process.poll() is None


@pytest.mark.parametrize("broken", ["session.Session.press", "terminal_input._feed"])
def test_a_crash_does_not_exit_with_0(typed, broken):
    arguments = labeller(typed.root, "review")[3:]
    with Terminal([sys.executable, "-c", CRASHING.format(broken), *arguments]) as terminal:
        assert terminal.wait_for("Quill").send("j").wait_for_exit() == 1
    assert b"planted" in terminal.output
