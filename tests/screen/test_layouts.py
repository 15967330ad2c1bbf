"""Struck text, tables, doubtful words and notices, with real keys and in `show`."""

from dataclasses import replace

import pytest
from textual import events

from labeller.core.layout import DoubtfulWord, Layout, Struck, Table
from labeller.db import log
from tests.screen.keyboard import reviewing
from tests.screen.samples import add_run, quotes, workspace_with

ROWS = [
    "Goods\tOpening date\tClosing date\tFirst price\tSecond price\tLast price",
    *(f"Crate {n}\tMay {n}, 2024\tJune {n}, 2024\t${n}01.00\t${n}02.00\t${n}03.00" for n in range(1, 29)),
]
TABLE = "\n".join(ROWS)
TEXT = f"""1. Parties. Quill Supply LLC sells 4O units, signed March 4, 2024.

2. Term. The term is two years.

3. Law. This deal is governed by the law of Ruritania.

EXHIBIT A

1. Goods. The goods are crates, which are governed by this table.

2. Prices. These apply.

{TABLE}

3. End. Nothing follows.
"""
LAYOUT = Layout(
    (Struck(TEXT.index("March"), "January 9, 2023 "),),
    (Table(TEXT.index(TABLE), TEXT.index(TABLE) + len(TABLE), 1),),
    (DoubtfulWord(TEXT.index("4O"), TEXT.index("4O") + 2, 41),),
)


@pytest.fixture
def project(tmp_path, monkeypatch):
    project, stored = workspace_with(tmp_path, {"a.txt": TEXT}), log.frozen_text
    monkeypatch.setattr(log, "frozen_text", lambda *given: replace(stored(*given), layout=LAYOUT))
    answers = {
        "signed": {"value": "2023-01-09", "quote": "signed January 9, 2023"},
        "units": {"value": 40, "quote": "4O units"},
        "price": {"value": 2003, "quote": "$2003.00"},
    }
    add_run(project, "m1", {"a.txt": answers})
    return project


def test_show_tells_of_struck_text_and_doubtful_words_and_names_the_place(project):
    shown = project("show", "a.txt")
    assert "(struck out)" in shown and "it quotes struck text: “January 9, 2023”" in shown
    assert "OCR was unsure of “4O” (41%)" in shown and "Exhibit A, 2 (exact)" in shown
    fields = project.json("show", "a.txt")["fields"]
    assert fields["signed"]["predictions"]["m1"]["struck"] == [TEXT.index("March")]
    assert fields["price"]["predictions"]["m1"]["spans"][0]["clause"] == "anlage-a/2"


def test_a_label_takes_a_clause_by_its_name(project):
    project("label", "a.txt", "law", "--value", "x", "--quote", "governed by", "--clause", "Exhibit A, 1")
    assert project.json("show", "a.txt")["fields"]["law"]["evidence"][0]["clause"] == "anlage-a/1"


def test_the_screen_tells_of_them_too(project):
    with reviewing(project, (120, 30)) as screen:
        screen.go_to("signed")
        assert "✗ struck out" in screen and "it quotes struck text" in screen and "[-January" in screen
        assert "OCR was unsure of “4O” (41%)" in screen.go_to("units")
        assert "Nothing is known to have been left out" in screen.press("i")


def test_a_table_follows_the_evidence_the_keys_and_the_selection(project):
    with reviewing(project, (80, 24)) as screen:
        screen.go_to("price")
        assert "Exhibit A, 2 Prices" in screen.lines[1] and "Last" in screen.text
        assert any("Crate 20" in line[:44] and "$2003.00" in line[:44] for line in screen.lines)
        assert "May 20, 2024" in screen.press(*["left"] * 5)
        assert "No table in view has more columns to the left" in screen
        screen.press(*["right"] * 5, "e", "j", "j", "a")
    assert quotes(project, "price") == ["$2203.00"]


def test_a_drag_in_a_scrolled_table_selects_what_is_under_it(project):
    with reviewing(project, (80, 24)) as screen:
        screen.go_to("price")
        y = next(y for y, line in enumerate(screen.lines) if "Crate 19" in line[:44])
        x = screen.lines[y].index("$1903.00")
        screen.mouse(events.MouseDown, x, y).mouse(events.MouseMove, x + 7, y).mouse(events.MouseUp, x + 7, y)
        screen.press("a")
    assert quotes(project, "price") == ["$1903.00"]
