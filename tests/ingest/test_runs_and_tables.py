import pytest

from labeller.core.errors import LabellerError
from labeller.core.layout import Struck, Table
from labeller.ingest.file_text import Paragraph, lay_out
from labeller.ingest.runs import TextRun, paragraph_of
from labeller.ingest.tables import TableCell, table
from tests.ingest.files import read


def written(source):
    """Runs are parted by |. One that starts with ~ is struck, and with ^ raised."""
    return paragraph_of(
        TextRun(part.lstrip("~^"), part[:1] == "~", part[:1] == "^") for part in source.split("|")
    )


def cell(source, **spans):
    return TableCell([paragraph for line in source.split("\n") for paragraph in written(line)], **spans)


def grid(*rows):
    return table([[cell(c) if isinstance(c, str) else c for c in row] for row in rows], "a.html")


@pytest.mark.parametrize(
    ("source", "text", "struck"),
    [
        ("$|~25|40,000", "$40,000", [(1, "25")]),
        ("is |~$2,400| $2,150", "is $2,150", [(3, "$2,400 ")]),
        ("rent|~ and tax |is due", "rent is due", [(4, " and tax")]),
        ("a |~b| |~c| d", "a d", [(2, "b c ")]),
        ("~old| new |~end", "new", [(0, "old "), (3, " end")]),
        ("~all of it", "", [(0, "all of it")]),
    ],
)
def test_struck_words_are_set_aside(source, text, struck):
    assert written(source) == [Paragraph(text, struck=tuple(Struck(*each) for each in struck))]


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("$2,400|^1| until", "$2,400[1] until"),
        ("$5|^m", "$5[m]"),
        ("2027.|^1|^2", "2027.[12]"),
        ("^1|30 days", "[1]30 days"),
        ("2,400|^(1)", "2,400(1)"),
        ("2,400|^1234", "2,400 1234"),
        ("1|^st| May", "1st May"),
        ("80 m|^2", "80 m²"),
        ("the term|^2", "the term[2]"),
        ("33|^1|/3%", "33 1/3%"),
        ("Acme|^TM", "Acme™"),
    ],
)
def test_a_raised_mark_joins_no_number(source, text):
    assert written(source) == [Paragraph(text)]


def test_a_struck_paragraph_stands_between_its_neighbours():
    read = lay_out([*written("~a"), *written("One"), *written("~b"), *written("Two"), *written("~c")])
    assert (read.text, read.layout.struck) == (
        "One\n\nTwo",
        (Struck(0, "a\n\n"), Struck(5, "b\n\n"), Struck(8, "\n\nc")),
    )
    assert read.notices == ("3 struck passages are left out of the text",)


def test_empty_merged_and_multi_line_cells_keep_their_columns():
    read = lay_out(
        grid(
            [cell("Item", rows=2), cell("Paid\nby", columns=2)],
            ["Landlord", "Tenant"],
            ["Roof", "~X", "X"],
            ["Rent", "100\n200", ""],
        )
    )
    assert read.text.split("\n\n") == [
        "Item\tPaid by\t",
        "\tLandlord\tTenant",
        "Roof\t\tX",
        "Rent\t100; 200\t",
    ]
    assert [(each.start, each.end) for each in read.layout.tables] == [(0, len(read.text))]
    assert read.layout.struck == (Struck(read.text.index("\tX"), "X"),)


def test_a_filing_s_spacers_and_signs_make_no_columns():
    read = lay_out(
        grid(
            ["", "", cell("2025", columns=2), "", "", cell("2024", columns=2), ""],
            ["Sales", "", "$", "900", "", "", "$", "(80", ")"],
            ["Margin", "", "", "4.5", "%", "", cell("3", columns=2), "%"],
        )
    )
    assert read.text.split("\n\n") == ["\t2025\t2024", "Sales\t$900\t$(80)", "Margin\t4.5%\t3%"]
    assert read.layout.tables == (Table(0, len(read.text), 1),)


def test_a_named_column_of_signs_is_kept():
    assert grid(["Currency", "Amount"], ["$", "100"])[1].text == "$\t100"


def test_an_inner_table_stays_in_its_cell():
    inner = TableCell(grid(["Year", "Rent"], ["One", "$5"]))
    assert grid(["Unit", "Terms"], ["A", inner])[1].text == "A\tYear|Rent; One|$5"


def test_tables_that_hang_a_number_or_frame_a_page_are_paragraphs():
    assert grid(["", "1.", "Rent\nIt is due."], ["", "(a)", "Monthly"]) == [
        Paragraph(text) for text in ("1. Rent", "It is due.", "(a) Monthly")
    ]
    inner = grid(["Year", "Rent"], ["One", "$5"])
    assert grid([TableCell([Paragraph("Lease"), *inner])]) == [Paragraph("Lease"), *inner]


def test_a_vast_sparse_table_is_refused():
    with pytest.raises(LabellerError, match="cells in a table"):
        table([[TableCell()] * 3000, *[[cell("a")]] * 3000], "a.html")


def test_prose_across_the_top_of_a_table_is_a_paragraph():
    prose = "These terms apply. " * 9 + "All of them."
    read = lay_out(grid([cell(prose, columns=2)], ["Rent", "$5"]))
    assert read.text == f"{prose}\n\nRent\t$5"
    assert read.layout.tables == (Table(len(prose) + 2, len(read.text)),)


@pytest.mark.parametrize("source", ["$2\u03365\u033640 due", "$2|\u0336|5|\u0336|40 due"])
def test_letters_with_a_stroke_character_are_struck(source):
    assert written(source) == [Paragraph("$40 due", struck=(Struck(1, "25"),))]


def test_stroke_characters_that_stay_are_a_notice(tmp_path):
    document = read(tmp_path, "a.txt", "Rent is $2\u03365\u033640.".encode())
    assert document.notices == ("the text keeps 2 characters struck out with U+0336",)
    assert read(tmp_path, "a.md", document.original).frozen.text == "Rent is $40."
