"""Tables and margins in a PDF. The type is Courier, 6 points wide."""

import pytest

from labeller.core.boxes import PageShape
from labeller.core.layout import DoubtfulWord, Table
from labeller.ingest import read_document
from labeller.ingest.pdf_text import page_text
from labeller.ingest.pdf_words import Word, WordPage
from tests.ingest.files import column, pdf, read
from tests.shared_data import CORPORA, needs_shared


def grid(rows, places, pitch=20):
    return [
        (x, 700 - pitch * index, cell)
        for index, row in enumerate(rows)
        for x, cell in zip(places, row, strict=True)
        if cell
    ]


def tables(frozen):
    texts = (frozen.text[table.start : table.end] for table in frozen.layout.tables)
    return [[row.split("\t") for row in text.split("\n\n")] for text in texts]


def test_empty_cells_keep_their_columns(tmp_path):
    rows = [["", "Landlord", "Tenant"], ["Roof", "X", ""], ["Windows", "", "X"]]
    frozen = read(tmp_path, "a.pdf", pdf([grid(rows, (72, 250, 400))])).frozen
    assert tables(frozen) == [rows]
    assert frozen.layout.tables == (Table(0, len(frozen.text), 1),)


def test_marks_keep_their_columns_without_a_header(tmp_path):
    rows = [["Roof", "X", ""], ["Windows", "", "X"]]
    assert tables(read(tmp_path, "a.pdf", pdf([grid(rows, (72, 250, 400))])).frozen) == [rows]


@pytest.mark.parametrize(
    "drawn",
    [
        grid([["Item", "Landlord", "Tenant"], ["Roof", "X", ""], ["Door", "", "X"]], (72, 102, 156)),
        grid([["Item", "LL", "TT"], ["Roof", "X", ""], ["Door", "", "X"]], (72, 140, 158)),
        [(72, 700, "Item Landlord Tenant"), (72, 680, "Roof"), (170, 680, "x")],
    ],
    ids=["prose", "one column for two", "one row"],
)
def test_a_mark_whose_column_was_not_found_gets_a_notice(tmp_path, drawn):
    whole = grid([["", "Landlord", "Tenant"], ["Gate", "X", ""], ["Windows", "", "X"]], (72, 250, 400))
    signed = [(72, 700, "Signed for the 3 x 4 sign"), (72, 680, "X"), (100, 680, "__________")]
    [notice] = read(tmp_path, "a.pdf", pdf([whole, drawn, signed])).notices
    assert notice.startswith("a mark on page 2 may have lost its column")


def test_a_cell_of_several_lines_stays_in_its_row(tmp_path):
    drawn = [
        *grid([["Item", "Duty", "Fee"]], (72, 200, 450)),
        (72, 680, "Roof"),
        *column(["Mend the tiles and", "Gutters"], 200, 680),
        (450, 680, "$50"),
        *[(72, 648, "Door"), (200, 648, "Paint"), (450, 648, "$20")],
    ]
    assert tables(read(tmp_path, "a.pdf", pdf([drawn])).frozen) == [
        [["Item", "Duty", "Fee"], ["Roof", "Mend the tiles and Gutters", "$50"], ["Door", "Paint", "$20"]]
    ]


def test_signature_blocks_stay_apart(tmp_path):
    rows = [
        ["HOLT BOATHOUSES OF THE NORTH LTD", "FENWICK CANOES AND KAYAKS LLC"],
        ["By: ____________________________", "By: ____________________________"],
        ["Name: Mira Anne Holt of Northby", "Name: Orla Jean Fenwick of Leeds"],
        ["Title: Head of Boats and Sheds", "Title: Chief of Sales and Hire"],
    ]
    assert tables(read(tmp_path, "a.pdf", pdf([grid(rows, (72, 330))])).frozen) == [rows]


def test_hung_numbers_make_no_table(tmp_path):
    rows = [["1.", "Rent is due."], ["2.", "Keys are lent."], ["(a)", "One is spare."]]
    frozen = read(tmp_path, "a.pdf", pdf([grid(rows, (72, 130))])).frozen
    assert frozen.text == "\n\n".join(map(" ".join, rows))


def test_text_at_the_edge_of_a_page_is_kept_unless_it_runs(tmp_path):
    body = [f"Point {letter} is agreed." for letter in "abcdefgh"]
    spaces = read(tmp_path, "a.pdf", pdf([column([*body, "Parking spaces:", "", "12"])]))
    assert spaces.frozen.text.endswith("12")
    pages = [
        [(72, 750, f"Order Form {n}"), *column(body), (72, 60, "Title:"), (300, 30, str(n))]
        for n in (1, 2, 3)
    ]
    paragraphs = read(tmp_path, "a.pdf", pdf(pages)).frozen.text.split("\n\n")
    assert [one for one in paragraphs if not one.startswith("Point")] == [
        one for n in (1, 2, 3) for one in (f"Order Form {n}", "Title:")
    ]


def test_a_footer_that_is_left_out_is_quoted(tmp_path):
    pages = [[(72, 700, f"Part {letter} is agreed."), (72, 40, "Form 7, Holt Ltd")] for letter in "abc"]
    document = read(tmp_path, "a.pdf", pdf(pages))
    assert "Holt" not in document.frozen.text
    assert document.notices == ("running footers were left out: “Form 7, Holt Ltd”",)


def test_doubtful_words_and_boxes_follow_a_word_across_lines():
    words = [Word("Kündi-", 72, 100, 108, 112, 30), Word("gung", 72, 114, 96, 126, 95)]
    file_text = page_text([WordPage(words, PageShape(600, 800))])
    assert file_text.text == "Kündigung"
    assert file_text.layout.doubtful == (DoubtfulWord(0, 5, 30),)
    assert [(box.left, box.right) for box in file_text.boxes.boxes(0, 9)] == [(1200, 1700), (1200, 1600)]


@needs_shared
def test_an_income_statement_is_a_table():
    frozen = read_document(CORPORA / "extract-bench" / "10q" / "tho_10q_fy2025q2.pdf").frozen
    rows = [row for table in tables(frozen) for row in table]
    assert ["Net sales", "$ 2,018,107", "$ 2,207,369", "$ 4,160,891", "$ 4,708,128"] in rows
    assert all(len(set(map(len, table))) == 1 for table in tables(frozen))
    assert frozen.layout.struck == ()


@needs_shared
def test_the_wide_spaces_of_an_ocr_layer_make_no_table():
    frozen = read_document(CORPORA / "scans" / "texamericas-resolution-ocr-layer.pdf").frozen
    assert "WHEREAS, TexAmericas Center is a political subdivision of the State of Texas with" in frozen.text
