"""Struck text, tables and doubtful words in the pane, and that every cell of it maps to the right offset."""

import random

import pytest
from rich.cells import cell_len

from labeller.core.document import FrozenText, Span
from labeller.core.layout import DoubtfulWord, Layout, Struck, Table
from labeller.core.plain_text import visible
from labeller.tui.text_pane import Highlight, TextPane, lit


def with_table(rows, header_rows=1, before="Before.\n\n", after="\n\nAfter.", struck=()):
    body = "\n\n".join("\t".join(row) for row in rows)
    text = before + body + after
    table = Table(len(before), len(before) + len(body), header_rows)
    return FrozenText(text, (), layout=Layout(tuple(Struck(text.index(at), s) for at, s in struck), (table,)))


def drawn(pane, highlights=()):
    return [
        visible("".join(text for text, _ in row)).rstrip() for row in pane.panel(highlights, *pane.size).rows
    ]


def span_of(frozen, words):
    return frozen.span(start := frozen.text.index(words), start + len(words))


def styled(pane, style, highlights=()):
    rows = pane.panel(highlights, *pane.size).rows
    return [text for row in rows for text, names in row if style in names.split()]


def test_struck_text_stands_in_its_place_and_is_neither_lit_nor_selected():
    frozen = FrozenText("Pay $40,000 now.", (), layout=Layout((Struck(5, "25"),)))
    pane = TextPane(frozen, 40, 5)
    assert drawn(pane) == ["Pay $[-25-]40,000 now."]
    assert styled(pane, "focus", lit([span_of(frozen, "$40,000")], "focus")) == ["$", "40,000"]
    assert [pane.grapheme_at(x, 0) for x in (4, 5, 10, 11)] == [(4, 5), (5, 5), (5, 5), (5, 6)]


def test_pages_of_struck_text_scroll_and_the_cursor_steps_over_them():
    gone = "".join(f"Old clause {n}.\n\n" for n in range(50))
    frozen = FrozenText("First.\n\nLast.", (), layout=Layout((Struck(8, gone),)))
    pane = TextPane(frozen, 40, 6)
    pane.scroll(40)
    assert "Old clause 20." in drawn(pane)
    assert pane.beside(0, 1) == 8
    pane.reveal(Span(8, 8, ""))
    assert "[-Old clause 0." in drawn(pane)
    pane.reveal(span_of(frozen, "Last"))
    assert drawn(pane)[-1] == "Last."


def test_columns_are_aligned_and_empty_cells_keep_theirs():
    rows = [["Duty", "Landlord", "Tenant", "Cost"], ["roof", "X", "", "$1,200"], ["glass", "", "X", "$90"]]
    assert drawn(TextPane(with_table(rows, struck=[("90", "7\t5")]), 50, 9)) == [
        "Before.",
        "",
        "Duty  │ Landlord │ Tenant │       Cost",
        "roof  │ X        │        │     $1,200",
        "glass │          │ X      │ $[-7 5-]90",
        "",
        "After.",
    ]


def test_a_merged_heading_stands_over_its_columns_however_they_are_scrolled():
    rows = [
        ["", "Three months", "", "Six months", ""],
        ["", *["2024", "2023"] * 2],
        ["Sales", *["1,000.0"] * 4],
    ]
    pane = TextPane(with_table(rows, 2, before="", after=""), 24, 9)
    assert drawn(pane)[0] == "     │Three months   ›"
    assert pane.scroll_sideways(1)
    assert drawn(pane)[:3] == ["     ‹  Three│    Six›", "     ‹ months┆ months", "     ‹   2023│   2024›"]


def long_table(count, columns=8):
    header = ["Item", *(f"Year{c}" for c in range(columns))]
    return with_table([header, *([f"row{r}", *(f"{r}.{c}00" for c in range(columns))] for r in range(count))])


def test_the_header_and_first_column_stay_in_view_of_far_evidence():
    frozen = long_table(30_000)
    pane, span = TextPane(frozen, 36, 9), span_of(frozen, "20000.700")
    pane.reveal(span)
    lines = drawn(pane)
    assert lines[0].startswith("Item") and lines[0].endswith("Year7")
    assert any(line.startswith("row20000") and line.endswith("20000.700") for line in lines)
    assert pane.shows(span.start) and not pane.shows(span_of(frozen, "20000.000").start)
    assert len(pane.rows.at(span.start).table[0]._lines) < 50
    assert not pane.scroll_sideways(1) and pane.scroll_sideways(-1) and not pane.shows(span.start)


@pytest.mark.parametrize("by", [7, -7])
def test_paging_under_a_header_skips_no_row(by):
    frozen = with_table([["A"] * 2, ["B"] * 2, ["C"] * 2, *([f"r{n}", "x"] for n in range(60))], 3, after="")
    pane, seen = TextPane(frozen, 30, 9), set()
    pane.go_to(0 if by > 0 else len(frozen.text))
    for _ in range(30):
        seen |= {line.split()[0] for line in drawn(pane) if line}
        pane.scroll(by)
    assert seen >= {f"r{n}" for n in range(60)}


def test_a_doubtful_word_is_marked_even_as_evidence():
    frozen = FrozenText("Rent is 2,5O0 a month", (), layout=Layout(doubtful=(DoubtfulWord(8, 13, 40),)))
    assert styled(TextPane(frozen), "doubtful", [Highlight(0, 21, "focus")]) == ["2,5O0"]


@pytest.mark.parametrize("seed", range(15))
def test_every_character_can_be_revealed_and_is_picked_where_it_is_drawn(seed):
    rng = random.Random(seed)
    letters = iter([*map(chr, range(0x100, 0x250)), *map(chr, range(0x4E00, 0x6000))][rng.choice([0, 300]) :])

    def cell():
        words = range(rng.choice([0, 0, 1, 1, 2, 9]))
        return " ".join("".join(next(letters) for _ in range(rng.randint(1, 7))) for _ in words)

    count = rng.randint(2, 7)
    rows = [[cell() for _ in range(count)] for _ in range(rng.randint(1, 6))]
    plain = with_table(
        rows, rng.randint(0, 2), rng.choice(["", cell() + "\n"]), rng.choice(["", "\n" + cell()])
    )
    text = plain.text
    places = sorted(rng.sample(range(len(text) + 1), min(3, len(text))))
    struck = tuple(Struck(at, rng.choice(["old", " old\twords ", "old\n\n"])) for at in places)
    frozen = FrozenText(text, (), layout=Layout(struck, plain.layout.tables))
    pane = TextPane(frozen, rng.randint(22, 70), rng.randint(4, 12))
    offsets = [at for at, letter in enumerate(text) if not letter.isspace()]
    for at in rng.sample(offsets, min(25, len(offsets))):
        pane.reveal(frozen.span(at, at + 1), context=False)
        lines = drawn(pane, [Highlight(at, at + 1, "candidate", 1)])
        assert pane.shows(at) and len(lines) <= pane.height
        assert all(cell_len(line) <= pane.size[0] for line in lines)
        (y,) = [y for y, line in enumerate(lines) if text[at] in line]
        assert pane.grapheme_at(cell_len(lines[y].partition(text[at])[0]), y) == (at, at + 1)
        assert [o for o in offsets if pane.shows(o)] == [o for o in offsets if text[o] in "".join(lines)]
