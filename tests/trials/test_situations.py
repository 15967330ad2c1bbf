"""The situations of tests/README.md that no other test goes through from end to end."""

import ast
import json
import re
from pathlib import Path

import pytest

from tests.commands.sample import sample_project
from tests.screen.keyboard import reviewing
from tests.screen.samples import TEXT, cell, workspace_with

TESTS = Path(__file__).parents[1]
LINES = "The seller is Quill.\n\nThe buyer is Heron.\n\nThe price is $2,500.00 in all.\n"
PRICE = "price is $2,500.00"


def test_every_situation_in_the_readme_names_tests_that_exist():
    rows = re.findall(r"^\| (\d+) \|(.*)", (TESTS / "README.md").read_text(encoding="utf-8"), re.MULTILINE)
    assert [int(number) for number, _ in rows] == list(range(1, 21))
    for _, row in rows:
        named = re.findall(r"`(\S+\.py)::(\w+)`", row)
        assert named
        for file, name in named:
            module = ast.parse((TESTS / file).read_text(encoding="utf-8"))
            assert name in [getattr(node, "name", None) for node in module.body], (file, name)


def test_a_correction_followed_at_once_by_leaving_is_there_after_a_restart(tmp_path):
    project = workspace_with(tmp_path, {"a.txt": TEXT, "b.txt": TEXT + "Annex."})
    with reviewing(project) as screen:
        screen.go_to("price").press(*"c4321", "enter", "enter", "]", "q")
    with reviewing(project, doc="a.txt") as screen:
        assert "4,321" in screen
    assert cell(project, "price")["value"] == 4321


@pytest.mark.parametrize(("saved_with", "counted_with"), [("\r\n", "\n"), ("\n", "\r\n"), ("\r\n", "\r\n")])
def test_offsets_counted_with_other_line_ends_never_shift_a_span(tmp_path, saved_with, counted_with):
    start = LINES.replace("\n", counted_with).index(PRICE)
    answer = {"value": 2500, "quote": PRICE, "start": start, "end": start + len(PRICE)}
    project = workspace_with(
        tmp_path, {"a.txt": LINES.replace("\n", saved_with)}, {"a.txt": {"price": answer}}
    )
    with reviewing(project) as screen:
        assert ("were off" in screen.go_to("price")) == (counted_with == "\r\n")
        screen.press("a")
    [span] = cell(project, "price")["evidence"]
    assert (span["start"], span["quote"]) == (LINES.index(PRICE), PRICE)


@pytest.mark.parametrize(
    ("offsets", "off"), [({"start": LINES.index(PRICE), "end": LINES.index(PRICE) + 5}, True), ({}, False)]
)
def test_offsets_that_cover_part_of_the_quote_or_are_absent(tmp_path, offsets, off):
    answer = {"value": 2500, "quote": PRICE, **offsets}
    project = workspace_with(tmp_path, {"a.txt": LINES}, {"a.txt": {"price": answer}})
    with reviewing(project) as screen:
        assert ("were off" in screen.go_to("price")) == off
        screen.press("a")
    assert [span["quote"] for span in cell(project, "price")["evidence"]] == [PRICE]


def test_a_long_lease_opens_scrolls_and_resizes_without_being_laid_out_whole(tmp_path):
    project = workspace_with(tmp_path, {"a.txt": TEXT * 450 + "THE END"})
    with reviewing(project) as screen:
        assert len(screen.session.view.frozen.text) > 174_000
        assert "THE END" in screen.press("pagedown", "pagedown", "G")
        assert "THE END" in screen.resize(80, 24).press("pageup", "G")
        assert len(screen.session.pane.rows.wrapping._blocks) < 100


def test_a_second_import_adds_nothing_and_changed_text_is_refused(tmp_path):
    project = sample_project(tmp_path)
    (gold := tmp_path / "gold.jsonl").write_text(json.dumps({"doc": "b.txt", "rent": 0}))
    for _ in range(2):
        assert project.json("add", tmp_path / "b.txt")["unchanged"] == 1
        project("import", "gold", gold)
    assert len(project.json("log")) == 1
    (tmp_path / "b.txt").write_text("Rent is due after all.")
    assert "--replace" in project.refused("add", tmp_path / "b.txt")
    assert "No rent is due" in project("show", "b", "--text")


def test_an_export_of_half_the_work_says_what_it_left_out(tmp_path):
    project = sample_project(tmp_path)
    project("label", "a", "rent", "--value", "1")
    project("label", "a", "tenant", "--flag")
    project("release", "--withhold")
    project("label", "b", "rent", "--absent")
    said = project.attempt("export", "--format", "native", "--out", tmp_path / "out").err
    for words in ("6 unlabelled cells", "a.txt tenant (flagged)", "1 decision made since"):
        assert words in said
