import pytest

from labeller.core.errors import LabellerError
from labeller.ingest import limits
from tests.ingest.files import column, paths, pdf, read

WRAPPED = [
    "1. Rent",
    "The tenant pays the rent for the boathouse on the first working day of",
    "Each Month into the account that the landlord has named for the purpose.",
    "",
    "2. Keys",
    "The tenant gets two keys.",
]
REBUILT = f"1. Rent\n\n{WRAPPED[1]} {WRAPPED[2]}\n\n2. Keys\n\nThe tenant gets two keys."


def test_a_paragraph_is_one_line(tmp_path):
    frozen = read(tmp_path, "a.PDF", pdf([column(WRAPPED)])).frozen
    assert frozen.text == REBUILT
    assert [(c.path, c.heading, c.page) for c in frozen.clauses] == [("1", "Rent", 1), ("2", "Keys", 1)]


@pytest.mark.parametrize("transform", ["0 1 -1 0 760 0 cm", "0 -1 1 0 -200 700 cm", "-1 0 0 -1 612 792 cm"])
def test_a_page_on_its_side_reads_the_same(tmp_path, transform):
    assert read(tmp_path, "a.pdf", pdf([column(WRAPPED)], transform=transform)).frozen.text == REBUILT


@pytest.mark.parametrize("order", ["by column", "right first", "by row"])
def test_two_columns_are_read_one_after_the_other(tmp_path, order):
    left = [f"the left side has line {letter} of its words" for letter in "abcdefgh"]
    right = [f"the right side has line {letter} of its text" for letter in "abcdefgh"]
    first, second = column(left, x=60), column(right, x=320)
    by_row = [line for row in zip(first, second, strict=True) for line in row]
    drawn = {"by column": first + second, "right first": second + first, "by row": by_row}[order]
    frozen = read(tmp_path, "a.pdf", pdf([[(250, 740, "BOATHOUSE LEASE"), *drawn]])).frozen
    assert frozen.text == "BOATHOUSE LEASE\n\n" + " ".join(left + right)


def test_a_table_keeps_its_rows(tmp_path):
    rows = [(f"Year {year}", f"EUR {year},000") for year in range(1, 7)]
    drawn = [
        (x, 700 - 20 * i, cell) for i, row in enumerate(rows) for x, cell in zip((72, 400), row, strict=True)
    ]
    assert read(tmp_path, "a.pdf", pdf([drawn])).frozen.text == "\n\n".join(map("\t".join, rows))


@pytest.mark.parametrize("count", [2, 5])
def test_running_headers_and_footers_stay_out_of_sentences(tmp_path, count):
    bodies = [
        [f"and the words run on through line {line} of sheet {sheet} and" for line in "abc"]
        for sheet in "vwxyz"[:count]
    ]
    pages = [
        [(72, 40, f"Boathouse lease, page {n} of {count}"), (72, 760, "Confidential"), *column(body)]
        for n, body in enumerate(bodies, 1)
    ]
    frozen = read(tmp_path, "a.pdf", pdf(pages)).frozen
    assert frozen.text == "Confidential\n\n" + " ".join(line for body in bodies for line in body)
    assert frozen.text[frozen.pages[1] :].startswith(bodies[1][0])


def test_a_heading_at_the_top_of_each_page_is_no_running_header(tmp_path):
    pages = [column([f"ARTICLE {n}", "", f"It says {word}."], y=760) for n, word in enumerate("abc", 1)]
    assert paths(read(tmp_path, "a.pdf", pdf(pages)).frozen) == ["art-1", "art-2", "art-3"]


def test_a_number_centred_beside_its_clause_comes_first(tmp_path):
    drawn = [(50, 694, "1."), *column(WRAPPED[1:3]), (50, 660, "2."), (72, 660, "Keys are lent.")]
    frozen = read(tmp_path, "a.pdf", pdf([drawn])).frozen
    assert frozen.text == f"1. {WRAPPED[1]} {WRAPPED[2]}\n\n2. Keys are lent."


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["Either side may give notice of termi-", "nation to the other."], "termination"),
        (["The lease of the boathouse has a one-", "year term."], "one-year"),
        (["Der Mieter und der Gast zahlen die Ver-", "gütung und die Kosten."], "Vergütung"),
        (["Der Mieter hat die üblichen Auskunfts-", "und Besuchsrechte."], "Auskunfts- und"),
    ],
)
def test_a_hyphen_at_the_end_of_a_line(tmp_path, lines, expected):
    assert expected in read(tmp_path, "a.pdf", pdf([column(lines)])).frozen.text


def test_filled_fields_are_read_where_they_are_printed(tmp_path):
    fields = [
        {"FT": "/Tx", "T": "rent", "V": "EUR 950", "Rect": [144, 697, 204, 711]},
        {"FT": "/Btn", "T": "pets", "V": "/Yes", "AS": "/Yes", "Rect": [55, 658, 67, 670]},
        {"FT": "/Tx", "T": "note", "V": "Jörg may moor a canoe.", "Rect": [72, 600, 400, 614]},
        {"FT": "/Tx", "T": "empty", "Rect": [72, 500, 400, 514]},
    ]
    page = [(72, 700, "The rent is __________ a month."), (72, 660, "Pets allowed."), (72, 560, "Signed.")]
    text = read(tmp_path, "a.pdf", pdf([page], fields=fields)).frozen.text
    assert text == "The rent is EUR 950 a month.\n\n☒ Pets allowed.\n\nJörg may moor a canoe.\n\nSigned."


def test_an_empty_password_opens_and_another_is_named(tmp_path):
    fields = [{"FT": "/Tx", "T": "a", "V": "Mira Holt", "Rect": [72, 500, 400, 514]}]
    opened = read(tmp_path, "a.pdf", pdf([column(WRAPPED)], fields=fields, password=""))
    assert opened.frozen.text == REBUILT + "\n\nMira Holt"
    with pytest.raises(LabellerError, match=r"a\.pdf: needs a password"):
        read(tmp_path, "a.pdf", pdf([column(WRAPPED)], password="secret"))


def test_blank_pages_are_counted(tmp_path):
    document = read(tmp_path, "a.pdf", pdf([column(WRAPPED), [], [], column(["3. End", "It ends."]), []]))
    assert document.frozen.clauses[-1].page == 4
    assert len(document.frozen.pages) == 5
    with pytest.raises(LabellerError, match="has no text"):
        read(tmp_path, "a.pdf", pdf([[]]))


@pytest.mark.parametrize(("limit", "amount"), [("PDF_SECONDS", 1), ("PDF_MEMORY", 50 * limits.MB)])
def test_a_small_file_that_draws_without_end_is_refused(tmp_path, monkeypatch, capfd, limit, amount):
    def uses(number):
        return f"/Resources<</XObject<</X {number} 0 R>>>>"

    drawing = "/X Do " * 10
    stream = f"/Length {len(drawing)}>>stream\n{drawing}\nendstream"
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 0 R{uses(5)}>>",
        *(f"<</Subtype/Form/BBox[0 0 9 9]{uses(number)}{stream}" for number in range(5, 16)),
    ]
    body = "".join(f"{number} 0 obj\n{item}\nendobj\n" for number, item in enumerate(objects, 1))
    monkeypatch.setattr(limits, limit, amount)
    with pytest.raises(LabellerError, match="needs more than"):
        read(tmp_path, "a.pdf", f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>")
    assert capfd.readouterr() == ("", "")
