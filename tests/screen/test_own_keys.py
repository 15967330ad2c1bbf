"""Keys from the user's own file."""

import ast
import sys
from pathlib import Path

import pytest

from labeller import tui
from labeller.core.errors import LabellerError
from labeller.tui import bindings
from labeller.tui.key_file import load_keys
from tests.screen.keyboard import reviewing
from tests.terminal import Terminal, labeller


@pytest.fixture
def keys(tmp_path, monkeypatch):
    file = tmp_path / "keys.toml"
    monkeypatch.setenv("LABELLER_KEYS", str(file))

    def write(text):
        file.write_text(text, encoding="utf-8")
        load_keys()

    yield write
    bindings.use(bindings.DEFAULTS)


def test_the_keys_the_footer_the_help_and_the_hints_follow_the_file(demo, keys):
    keys('accept = ["y", "Ctrl+S"]\nhelp = "F2"\n[review]\ncorrect = "a"\nflag = "0"\nnext_document = "!"')
    before = demo.json("log")
    with reviewing(demo) as screen:
        assert screen.lines[-1].startswith(" y accept  1-9 take  a correct") and "F2 help" in screen.lines[-1]
        assert "│ y " in screen
        assert "c does nothing here. F2 lists the keys." in screen.press("c")
        assert "y Ctrl+S" in screen.press("f2") and "open cell  accept" in screen
        assert "under [review] in" in screen.press("end")
        assert "Not saved. a brings back what you typed." in screen.press("escape", "a", "Z", "escape")
        assert "› Z" not in screen.press("a", "ctrl+z") and screen.session.mode.context == "value"
        screen.press("escape", "y", "ctrl+s", "0", "enter")
        assert "This is the last field. ! goes on." in screen.press(*"j" * 12)
    assert sorted(e["kind"] for e in demo.json("log") if e not in before) == ["flag", "label", "label"]


def test_a_key_that_is_handed_to_the_mode_beneath_keeps_its_meaning(demo, keys):
    keys('[review]\naccept = "x"\nnot_stated = "a"\ntheme = []')
    before = demo.json("log")
    with reviewing(demo) as screen:
        screen.press("e", "a", "v", "x")
        assert "Theme: light" in screen.press("escape", ":").type("themes").press("enter")
    first, second = sorted((e for e in demo.json("log") if e not in before), key=lambda e: e["time"])
    assert first["value"] and second["value"] is None


@pytest.mark.parametrize(
    ("written", "key"),
    [
        ("CTRL+S", "ctrl+s"), ("ctrl-s", "ctrl+s"), ("Shift+y", "Y"), ("Return", "enter"), ("é", "é"),
        ("Shift+Ctrl+→", "ctrl+shift+right"), ("Shift+Tab", "shift+tab"), ("f5", "f5"), ("=", "="),
    ],
)  # fmt: skip
def test_keys_are_written_as_people_write_them(keys, written, key):
    keys(f'[review]\naccept = "{written}"')
    assert bindings.ACTIONS["review"][key] == "accept"


def test_the_keys_as_the_manual_writes_them_give_the_default_table(keys):
    lines = []
    for context, table in bindings.DEFAULTS.items():
        lines.append(f"[{context}]")
        lines += [f"{b.action} = {b.shown.split()!r}" for b in table if b.action not in bindings.NUMBERED]
    keys("\n".join(lines))
    assert bindings.BINDINGS == bindings.DEFAULTS


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("accept = y", "line 1"),
        ('acept = "y"', "no action 'acept'; did you mean 'accept'?"),
        ('[reveiw]\naccept = "y"', "no mode 'reveiw'; did you mean 'review'?"),
        ('[rule]\naccept = "y"', "no action 'accept' in [rule]"),
        ("accept = 0", "accept needs a key in quotes"),
        ('accept = "Entr"', "accept: 'Entr' is not a key"),
        ('accept = ""', "'' is not a key"),
        ('accept = "\\n"', "'\\n' is not a key"),
        ('accept = "Ctrl+M"', "sends Ctrl+M as Enter"),
        ('accept = "Alt+Y"', "not every terminal sends 'Alt+Y'"),
        ('accept = "Ctrl+C"', "always quits"),
        ('accept = "F1"', "always shows the keys"),
        ('accept = "f"', "'f' is the key of both accept and flag in [review]"),
        ('accept = "1"', "both accept and take"),
        ('take = "y"', "take keeps the digits"),
        ('[value]\ndone = "y"', "done in [value] cannot have 'y', since text is typed there"),
        ('[prompt]\ndone = "Space"', "text is typed there"),
        ("quit = []", "quit in [review] needs a key"),
        ("[page]\nback = []", "back in [page] needs a key"),
    ],
)
def test_a_bad_file_is_refused_in_one_line(keys, tmp_path, text, cause):
    with pytest.raises(LabellerError) as refusal:
        keys(text)
    said = str(refusal.value)
    assert said.startswith(f"{tmp_path / 'keys.toml'}: ") and cause in said and "\n" not in said
    assert bindings.BINDINGS == bindings.DEFAULTS


def test_a_named_file_must_be_there(keys):
    with pytest.raises(LabellerError, match="cannot be read"):
        load_keys()


@pytest.mark.skipif(sys.platform != "linux", reason="the folder is another elsewhere")
def test_the_file_in_the_config_folder_is_read_before_the_screen_opens(typed, tmp_path):
    file = tmp_path / "config/labeller/keys.toml"
    file.parent.mkdir(parents=True)
    own = {"LABELLER_KEYS": "", "XDG_CONFIG_HOME": str(tmp_path / "config")}
    file.write_text('accept = "f"')
    with Terminal(labeller(typed.root, "review"), **own) as terminal:
        assert terminal.wait_for_exit() != 0
    assert b"keys.toml: 'f' is the key of both" in terminal.output and b"\x1b[?1049h" not in terminal.output
    file.write_text('accept = "Ctrl+S"')
    with Terminal(labeller(typed.root, "review"), **own) as terminal:
        terminal.wait_for("Ctrl+S accept").send("\x13").wait_for("Saved seller")


def test_every_hint_names_an_action_of_the_table():
    """Many hints are on paths that are seldom taken."""
    for file in Path(tui.__file__).parent.rglob("*.py"):
        nodes = list(ast.walk(ast.parse(file.read_text(encoding="utf-8"))))
        for call in (node for node in nodes if isinstance(node, ast.Call)):
            name = ast.unparse(call.func)
            if name.endswith("key_for") and all(isinstance(each, ast.Constant) for each in call.args):
                action, *context = (each.value for each in call.args)
                contexts = (context or ["review"]) if name == "key_for" else bindings.DEFAULTS
                assert any(action in bindings.ACTIONS[each].values() for each in contexts), (file, action)


def test_a_refusal_from_below_the_screen_names_the_users_key(demo, keys):
    keys('[grid]\nrestart = "Ctrl+E"')
    with reviewing(demo) as screen:
        assert "Ctrl+E starts again" in screen.press(*"l/ground", "enter", "enter", *"jjjcu")
