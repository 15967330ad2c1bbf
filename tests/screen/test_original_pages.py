"""The original's page as text, and the system's viewer."""

import os
import time
from pathlib import Path

import pytest

from labeller.core.errors import LabellerError
from labeller.tui.page.viewer import copy_for_viewer
from labeller.workspace.originals import Original
from tests.ingest.files import column, paragraph, pdf, word
from tests.screen.keyboard import reviewing
from tests.screen.samples import add_run, cell, quotes, workspace_with

SMALL = 80, 24
FILLER = [f"Clause {letter} has nothing to say on the matter at all." for letter in "ABCDEFGHJKLMNOPQRSTUVW"]
PAGES = [
    column(["The seller is Quill Supply LLC, of Port Sample.", "", *FILLER, "", "Witness: Gull Freight Ltd"]),
    [
        *column(["The price is $2,500.00 for all of the goods.", "", "Paper", "Ink and ribbons"]),
        (300, 676, "1,900.00"),
        (312, 664, "600.00"),
    ],
    column(["It was signed March 4, 2024 by Heron Books Inc. for itself."]),
]
ANSWERS = {
    "seller": "Quill Supply LLC",
    "price": 2500,
    "signed": "2024-03-04",
    "parties": ["Quill Supply LLC", "Gull Freight Ltd", "Heron Books Inc."],
}


def with_file(tmp_path, name="a.pdf", data=None, *flags):
    project = workspace_with(tmp_path, {})
    (tmp_path / name).write_bytes(data or pdf(PAGES))
    project("add", tmp_path / name, *flags)
    add_run(project, "m1", {name: ANSWERS})
    return project


def lit(screen):
    panel = screen.session.page.panel(screen.session.mode.highlights())
    return "".join(text for row in panel.rows for text, style in row if style == "focus")


@pytest.mark.parametrize("size", [SMALL, (160, 45)])
def test_the_page_follows_the_evidence_while_cells_are_decided(tmp_path, size):
    project = with_file(tmp_path)
    with reviewing(project, size) as screen:
        assert "Page 1 of 3" in screen.press("P")
        assert "zoom" not in screen
        assert lit(screen) == "Quill Supply LLC"
        assert "Page 2 of 3" in screen.press("a")
        assert lit(screen) == "$2,500.00"
        paper, ink = (next(line for line in screen.lines if w in line[:100]) for w in ("Paper", "Ink"))
        assert paper.index("900.00") == ink.index("600.00") > 30
        assert "Page 3 of 3" in screen.press("j")
        assert "Page 3 of 3" not in screen.press("P")
    assert cell(project, "seller", "a.pdf")["value"] == "Quill Supply LLC"


def test_pages_turn_and_scroll_and_a_search_or_the_evidence_leads_back(tmp_path):
    with reviewing(with_file(tmp_path), SMALL) as screen:
        assert "P shows it" in screen.press("}")
        assert "first page" in screen.press("P", "{")
        assert "last page" in screen.press(*"}}}")
        assert "Witness" in screen.press("{", "b")
        assert "Quill Supply LLC, of" in screen.press(".")
        assert "Page 3 of 3" in screen.type("/itself").press("enter")
        assert "Page 1 of 3" in screen.press("home")
        assert "Page 3 of 3" in screen.press("end")
        assert "sixel or kitty" in screen.press("z")


def test_a_selection_is_made_in_the_text_and_the_page_comes_back(tmp_path):
    with reviewing(with_file(tmp_path), SMALL) as screen:
        assert "Page 1 of 3" not in screen.press("P", "e")
        assert "Page 1 of 3" in screen.press("escape")


def test_the_page_follows_the_rows_of_a_list(tmp_path):
    project = with_file(tmp_path)
    with reviewing(project, SMALL, field="parties") as screen:
        screen.press("c", "P", "a")
        assert lit(screen) == "Gull Freight Ltd"
        assert "Page 3 of 3" in screen.press("a")
        screen.press("a", "enter", "enter")
    assert quotes(project, "parties", "a.pdf") == ANSWERS["parties"]


def test_only_what_the_page_has_shown_counts_as_seen(tmp_path):
    with reviewing(with_file(tmp_path), (160, 60)) as screen:
        screen.press("P").go_to("parties")
        assert screen.session.pane.shows(screen.session.view.frozen.text.index("Heron"))
        assert "Heron Books Inc." not in [span.quote for span in screen.session.focus.seen_evidence]


def test_the_page_stays_on_past_a_document_that_has_none(tmp_path):
    project = with_file(tmp_path)
    (tmp_path / "b.txt").write_text("Plain words.")
    project("add", tmp_path / "b.txt")
    with reviewing(project, SMALL) as screen:
        assert "Plain words." in screen.press("P", "]")
        assert "Only PDFs and scans" in screen.press("P")
        assert "Page 1 of 3" in screen.press("[")


def test_without_the_original_the_page_is_still_laid_out(tmp_path):
    with reviewing(with_file(tmp_path, "a.pdf", None, "--no-originals")) as screen:
        assert "Page 1 of 3" in screen.press("P")
        assert "A picture needs the original" in screen.press("z")
        assert "original is not kept here. `labeller add FILE`" in screen.press("V")


@pytest.fixture
def viewer(tmp_path, monkeypatch):
    """Stands in for the system's opener, and keeps its arguments and the file that it was given."""
    folder = tmp_path / "bin"
    folder.mkdir()
    for name in ("xdg-open", "open"):
        (folder / name).write_text(
            f'#!/bin/sh\ncd "{folder}"\ncp "$1" copy\nprintf "%s\\n" "$@" > new\nmv new given\nexit $FAILS\n'
        )
        (folder / name).chmod(0o755)
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("FAILS", "0")
    return folder


def test_a_word_file_opens_in_the_viewer_under_a_safe_name(tmp_path, viewer):
    data = word(paragraph("The seller is Quill Supply LLC."))
    with reviewing(with_file(tmp_path, "-x $(touch made) `a`;b.docx", data)) as screen:
        assert ".docx file has no fixed pages. V opens it" in screen.press("P")
        screen.press("V")
        deadline = time.monotonic() + 20
        while not (viewer / "given").exists() and time.monotonic() < deadline:
            time.sleep(0.01)
        (given,) = map(Path, (viewer / "given").read_text().splitlines())
        assert given.is_absolute()
        assert given.name.startswith("x-touch-made-a-b-") and given.suffix == ".docx"
        assert (viewer / "copy").read_bytes() == data
    assert not given.parent.exists()


def test_a_viewer_that_fails_is_reported(tmp_path, viewer, monkeypatch):
    monkeypatch.setenv("FAILS", "3")
    with reviewing(with_file(tmp_path)) as screen:
        screen.press("V").wait_for("could not open a .pdf file")
        assert "a copy is at" in screen


@pytest.mark.parametrize("kind", [".desktop", ".sh", "/../a.pdf", ""])
def test_an_original_never_chooses_a_program(tmp_path, kind):
    with pytest.raises(LabellerError, match="not opened"):
        copy_for_viewer(tmp_path, "a.pdf", Original("0" * 64, kind, b"x"))
    assert not list(tmp_path.iterdir())
