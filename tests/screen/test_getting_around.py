"""Search, lists, queues, marks, themes and sizes."""

import importlib
import pkgutil
import random
from pathlib import Path

import pytest
from rich.cells import cell_len
from textual import events

from docs.keys_page import keys_page
from labeller.tui import bindings, modes
from labeller.tui.mode import Mode
from tests.driving import new_project
from tests.screen.keyboard import reviewing
from tests.screen.samples import TEXT, add_run, cell, workspace_with


def test_search_steps_through_hits_and_follows_into_the_next_document(typed):
    with reviewing(typed) as screen:
        assert "Hit 1 of 2" in screen.type("/NOTICE must").press("enter")
        assert "Hit 2 of 2" in screen.press("n")
        assert "Hit 1 of 2" in screen.press("]", "n")
        assert "No hit" in screen.type("/zebra").press("enter")


def test_the_outline_moves_the_text(demo):
    with reviewing(demo, (80, 24)) as screen:
        assert "Deposit" not in screen
        assert "6. Deposit" in screen.type("o/deposit").press("enter")


def test_the_document_list_shows_progress_and_filters(demo):
    demo("mark", "03-" + demo.json("search", "lease")[2]["doc"][3:], "--tag", "tricky")
    with reviewing(demo) as screen:
        assert "10/10" in screen.press("l")
        assert "Documents: done" in screen.press("tab", "tab")
        assert "1 of 2" in screen
        screen.press("escape").type("l/tricky").press("enter")
        assert screen.place[0].startswith("03-")


def test_the_corpus_search_opens_a_document_at_the_hit(typed):
    with reviewing(typed) as screen:
        screen.type("sannex").press("enter")
        assert screen.place[0] == "b.txt"
        assert screen.session.hits.current.quote == "Annex"


def test_guidelines_are_searchable_and_precedents_come_from_other_documents(typed):
    typed("label", "b.txt", "seller", "--value", "Quill Supply LLC", "--rule", "1", "--reason", "named first")
    with reviewing(typed) as screen:
        assert "never its signatory" in screen
        assert "Paragraph 1 of 1" in screen.type("g/net price").press("enter")
        assert "named first" in screen.press("escape", "p")
        assert "precedents: 1" in screen.press("escape", "1")


def test_notes_tags_held_out_and_exclusion(typed):
    with reviewing(typed) as screen:
        screen.press("m", "enter").type("odd one").press("enter")
        screen.press("m", "j", "enter").type("short, de").press("enter", "m", "j", "j", "enter")
        screen.type("m/exclude").press("enter", "enter")
        assert "Type something" in screen
        screen.type("a draft").press("enter")
        assert "odd one" in screen.press("m")
    shown = typed.json("show", "a.txt")
    assert (shown["tags"], shown["held_out"], shown["excluded"]) == (["de", "short"], True, "a draft")
    assert shown["notes"][0]["text"] == "odd one"


@pytest.mark.parametrize(
    ("choices", "fields"),
    [
        ({"queue": "low-confidence", "run": "m1"}, ["price"] * 2),
        ({"queue": "anchor-missing", "run": "m1"}, ["signed", "term", "renews", "billing", "fee"] * 2),
        ({"queue": "disagree"}, ["units"]),
        ({"field": "share"}, ["share"] * 2),
    ],
)
def test_a_queue_visits_its_cells_and_then_says_what_was_done(typed, choices, fields):
    add_run(typed, "m2", {"a.txt": {"units": 41}})
    with reviewing(typed, **choices) as screen:
        screen.press(*"x" * len(fields))
        assert "queue is finished" in screen
        assert f"{len(fields)} not stated" in screen
        assert "R releases" in screen
    assert [event["field"] for event in typed.json("log")] == fields


def test_queues_and_runs_are_chosen_in_the_screen(typed):
    add_run(typed, "m2", {"b.txt": {"units": 41}})
    typed("label", "b.txt", "units", "--flag")
    with reviewing(typed) as screen:
        assert screen.type("Q/flagged").press("enter").place == ("b.txt", "units")
        assert "run m1" in screen.press("r", "j", "enter").lines[0]
        assert "queue is empty" in screen.type("Q/stale").press("enter")


def test_releasing_and_the_changelog_work_in_the_screen(typed):
    with reviewing(typed) as screen:
        assert "no release yet" in screen.press("C")
        screen.press("a", "f", "enter", "R")
        assert "withholding 1" in screen
        assert "Not released yet: 1.0.0" in screen.press("y")
        screen.type("first cut").press("enter")
        assert all(words in screen for words in ("Released 1.0.0", "first cut", "Heron Books"))
    assert typed.json("changelog")[0]["counts"]["withheld"] == 1


def test_the_scoreboard_opens_failing_cells_and_shows_what_a_change_did(typed):
    with reviewing(typed, (80, 24)) as screen:
        assert "no gold to score" in screen.press("S")
        screen.press("1", "enter", "a", "S")
        assert all(words in screen for words in ("0.500", "m1 was on screen for 2"))
        screen.press("escape", "]", "S", "j", "enter")
        assert screen.place == ("a.txt", "seller")
        assert "m1, wrong" in screen
        screen.press("1", "enter", "!", "enter")
        assert "1.000 ━━━━━ +0.500" in screen.press("S")


def test_help_is_contextual_the_palette_runs_commands_and_a_refused_key_says_why(typed):
    with reviewing(typed) as screen:
        assert "y does nothing here" in screen.press("y")
        assert "first document" in screen.press("[")
        assert "Keys: selecting evidence" in screen.press("e", "?")
        screen.press("escape", "escape", "ctrl+p").type("next doc").press("enter")
        assert screen.place[0] == "b.txt"


def test_the_wheel_scrolls_the_position_shows_and_a_click_picks_a_field(demo):
    with reviewing(demo, (80, 24)) as screen:
        before = screen.lines[1]
        screen.mouse(events.MouseScrollDown, 5, 5)
        assert screen.session.pane.top > 0
        assert screen.lines[1] != before
        assert "100%" in screen.press("G").lines[1]
        assert screen.mouse(events.MouseDown, 50, 5).place[1] == "property_address"


def test_themes_switch_and_are_remembered_and_no_color_has_none(typed, monkeypatch):
    def backgrounds(screen):
        return {segment.style.bgcolor for strip in screen.strips for segment in strip}

    with reviewing(typed) as screen:
        dark, light = backgrounds(screen), backgrounds(screen.press("T"))
    with reviewing(typed) as screen:
        assert not dark & backgrounds(screen)
        assert light & backgrounds(screen)
    monkeypatch.setenv("NO_COLOR", "1")
    with reviewing(typed) as screen:
        assert backgrounds(screen) == {None}
        assert "⚑ seller" in screen.press("f", "enter")


@pytest.mark.parametrize("keys", ["", "T", "TT"])
def test_the_cursor_of_a_list_shows_in_every_theme(typed, keys):
    with reviewing(typed) as screen:
        marked, other = (
            next(segment.style for segment in strip if ".txt" in segment.text)
            for strip in screen.type(keys + "l").strips[2:4]
        )
        assert (marked.bgcolor, bool(marked.underline)) != (other.bgcolor, bool(other.underline))


def test_an_empty_workspace_says_what_to_run(tmp_path):
    assert "labeller add" in new_project(tmp_path / "ws")("review")


def test_text_is_never_markup_and_the_source_files_may_vanish(tmp_path):
    nasty = "[/b] [sic] [Tenant] :100:"
    project = workspace_with(tmp_path, {"[b].txt": f"{nasty}\n"}, {"[b].txt": {"seller": nasty + "\x1b[2J"}})
    (tmp_path / "[b].txt").unlink()
    with reviewing(project, (200, 60)) as screen:
        assert nasty in screen.lines[2][:60]
        assert nasty + "␛[2J" in screen
        assert "\x1b" not in screen.press("a", "k", "h")


def test_a_document_with_no_text_can_be_labelled(typed):
    add_run(typed, "m2", {"gone.pdf": {"seller": "Acme"}})
    with reviewing(typed, queue="no-text") as screen:
        assert "no text to select" in screen.press("e")
        screen.press("a")
    assert cell(typed, "seller", "gone.pdf")["value"] == "Acme"


@pytest.mark.parametrize("separator", [" ", ""])
def test_a_megabyte_on_one_line_opens_scrolls_and_resizes(tmp_path, separator):
    project = workspace_with(tmp_path, {"a.txt": f"lorem{separator}" * 200_000 + " THE END"})
    with reviewing(project) as screen:
        assert "END" in screen.press("G")
        assert "END" in screen.resize(80, 24).press("pageup", "G")
        assert len(screen.session.pane.rows.wrapping._blocks) < 10


def test_every_binding_has_its_action_and_the_manual_lists_them_all():
    def descendants(kind):
        return [each for child in kind.__subclasses__() for each in (child, *descendants(child))]

    for module in pkgutil.iter_modules(modes.__path__):
        importlib.import_module(f"{modes.__name__}.{module.name}")
    kinds = [mode for mode in descendants(Mode) if hasattr(mode, "context")]
    assert {mode.context for mode in kinds} == set(bindings.BINDINGS)
    passed_down = {"correct", "not_stated", "flag", "next_open", "undo", "guidelines", "quit"}
    for mode in kinds:
        wanted = {binding.action for binding in bindings.BINDINGS[mode.context]}
        assert {action for action in wanted if not hasattr(mode, action)} <= (
            passed_down if mode.context == "contest" else set()
        )
    assert (Path(__file__).parents[2] / "docs/keys.md").read_text(encoding="utf-8") == keys_page()


@pytest.mark.parametrize(("seed", "size"), [(1, (80, 24)), (2, (200, 60)), (3, (60, 16)), (4, (100, 30))])
@pytest.mark.trial
def test_any_keys_leave_a_whole_screen(tmp_path, seed, size):
    project = workspace_with(
        tmp_path,
        {"a.txt": TEXT, "b.txt": "契約 👨‍👩‍👧‍👦 e\u0301\n\n\n" + TEXT, "c.txt": "…"},
        {"a.txt": {"units": 4, "fee": "x"}},
    )
    project.by("bo")("label", "a.txt", "price", "--flag")
    chance = random.Random(seed)
    with reviewing(project, size) as screen:
        for _ in range(350):
            actions = bindings.ACTIONS[screen.session.mode.context]
            keys = [key for key, action in actions.items() if action not in ("quit", "yes")]
            screen.press(chance.choice([*keys, "enter", "enter", "escape", "7", "é"]))
            assert [cell_len(line) for line in screen.lines] == [size[0]] * size[1], screen
    texts = {doc: project.json("show", doc)["text"] for doc in ("a.txt", "b.txt", "c.txt")}
    for event in project.json("log"):
        assert all(texts[event["doc"]][s["start"] : s["end"]] == s["quote"] for s in event["evidence"])
