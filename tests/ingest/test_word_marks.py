"""What Word prints differently from what its XML spells out."""

import zipfile
from io import BytesIO

import docx
import pytest
from docx.oxml import parse_xml

from labeller.core.layout import Struck
from tests.ingest.files import NAMESPACES, paragraph, read, run, word
from tests.ingest.test_word import level, lines, lists, numbered

MATH = 'xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math"'
VML = 'xmlns:v="urn:schemas-microsoft-com:vml"'
W14 = 'xmlns:w14="http://schemas.microsoft.com/office/word/2010/wordml"'
RAISED = '<w:vertAlign w:val="superscript"/>'


def styled(text, formatting):
    return f'<w:r><w:rPr>{formatting}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def field(code, result=None, data=""):
    def step(name, inside=""):
        return f'<w:r><w:fldChar w:fldCharType="{name}">{inside}</w:fldChar></w:r>'

    code = code if code.startswith("<") else f"<w:r><w:instrText>{code}</w:instrText></w:r>"
    shown = "" if result is None else step("separate") + run(result)
    return step("begin", data and f"<w:ffData>{data}</w:ffData>") + code + shown + step("end")


def document(tmp_path, *body, **parts):
    return read(tmp_path, "a.docx", word("".join(body), **parts))


@pytest.mark.parametrize(
    "old",
    [
        styled("25", "<w:strike/>"),
        styled("25", "<w:dstrike/>"),
        styled("25", '<w:rStyle w:val="Heir"/>'),
        "<w:del><w:r><w:delText>25</w:delText></w:r></w:del>",
        f"<w:moveFrom>{run('25')}</w:moveFrom>",
    ],
)
def test_struck_words_go_to_the_layout(tmp_path, old):
    styles = (
        '<w:style w:styleId="Old"><w:rPr><w:strike/></w:rPr></w:style>'
        '<w:style w:styleId="Heir"><w:basedOn w:val="Old"/></w:style>'
    )
    found = document(tmp_path, paragraph(run("$") + old + styled("40", "<w:u/>")), styles=styles)
    assert (found.frozen.text, found.frozen.layout.struck) == ("$40", (Struck(1, "25"),))
    assert found.notices == ("1 struck passage is left out of the text",)


@pytest.mark.parametrize("effect", ["strike", "vanish"])
def test_two_styles_cancel_out_and_direct_formatting_wins(tmp_path, effect):
    styles = "".join(f'<w:style w:styleId="{name}"><w:rPr><w:{effect}/></w:rPr></w:style>' for name in "PC")
    runs = [
        run("gone "),
        styled("twice ", '<w:rStyle w:val="C"/>'),
        styled("gone ", f"<w:{effect}/>"),
        styled("off", f'<w:{effect} w:val="0"/>'),
    ]
    assert lines(tmp_path, paragraph("".join(runs), '<w:pStyle w:val="P"/>'), styles=styles) == ["twice off"]


def test_a_struck_or_hidden_number_is_counted_and_left_out(tmp_path):
    found = document(
        tmp_path,
        paragraph(styled("Pets", "<w:strike/>"), numbered(0) + "<w:rPr><w:strike/></w:rPr>"),
        paragraph("", numbered(0) + "<w:rPr><w:vanish/></w:rPr>"),
        paragraph("Rent", numbered(0) + "<w:rPr><w:vanish/><w:specVanish/></w:rPr>"),
        paragraph(". It is due."),
        numbering=lists(level(0, "decimal", "%1.")),
    ).frozen
    assert (found.text, found.layout.struck) == ("3. Rent. It is due.", (Struck(0, "1. Pets\n\n"),))


def test_white_text_is_left_out_only_on_white_paper(tmp_path):
    white = styled("/sign1/", '<w:color w:val="FFFFFF"/>')
    found = document(
        tmp_path,
        paragraph(run("By:") + white + run("Mira")),
        paragraph(white, '<w:shd w:val="clear" w:fill="003366"/>'),
        f"<w:tbl><w:tr><w:tc>{paragraph(white)}</w:tc></w:tr></w:tbl>",
    )
    assert found.frozen.text == "By: Mira\n\n/sign1/\n\n/sign1/"
    assert found.notices == ("1 passage of hidden text is left out",)


def math(tag, **parts):
    inside = "".join(f"<m:{name}><m:r><m:t>{text}</m:t></m:r></m:{name}>" for name, text in parts.items())
    return f"<m:oMath {MATH}><m:{tag}>{inside}</m:{tag}></m:oMath>"


def symbol(font, code):
    return f'<w:r><w:sym w:font="{font}" w:char="{code}"/></w:r>'


def control(properties, content):
    return f"<w:sdt {W14}><w:sdtPr>{properties}</w:sdtPr><w:sdtContent>{content}</w:sdtContent></w:sdt>"


MONTHS = '<w:listEntry w:val="12"/><w:listEntry w:val="24"/>'
TICKED = '<w14:checkbox><w14:checked w14:val="1"/></w14:checkbox>'
PRINTED = [
    (run("$2,400") + styled("1", RAISED), "$2,400[1]"),
    (run("$2,400") + styled("1", '<w:position w:val="8"/>'), "$2,400[1]"),
    (run("1") + styled("st", RAISED) + run(", 80 m") + styled("2", RAISED), "1st, 80 m²"),
    (run("CO") + styled("2", '<w:vertAlign w:val="subscript"/>'), "CO2"),
    (run("40") + styled("2", '<w:vertAlign w:val="subscript"/>'), "40 2"),
    (styled("Straße", "<w:caps/>"), "STRAßE"),
    (symbol("Wingdings 2", "F052") + symbol("Wingdings 2", "F0A3") + symbol("Wingdings", "00FC"), "☑☐✓"),
    (symbol("Symbol", "F0B3") + symbol("Symbol", "F0A8") + symbol("Arial", "00A7"), "≥♦§"),
    (styled("þ o \uf0a8", '<w:rFonts w:ascii="Wingdings"/>'), "☒ ☐ ☐"),
    (run("1") + math("f", num="1", den="2") + run("%"), "1 1/2%"),
    (math("f", num="rent+tax", den="12"), "(rent+tax)/12"),
    (math("sSup", e="1.03", sup="n-1") + run("5"), "1.03^(n-1)5"),
    (math("sSup", e="10", sup="2") + run("5"), "10^2 5"),
    (math("d", e="a") + math("rad", deg="", e="9") + math("sSub", e="R", sub="0"), "(a)√9R_0"),
    (run("1") + field(r"EQ \f(1,2)"), "1 1/2"),
    (field(r'SYMBOL 254 \f "Wingdings" \s 10'), "☒"),
    (field("MACROBUTTON NoMacro [Name of tenant]"), "[Name of tenant]"),
    (field(field("MERGEFIELD pets", "yes"), "Pets allowed"), "Pets allowed"),
    (field("FORMTEXT", "Mira Holt", "<w:textInput/>"), "Mira Holt"),
    (field("FORMCHECKBOX", "", '<w:checkBox><w:default w:val="0"/><w:checked/></w:checkBox>'), "☒"),
    (field("FORMDROPDOWN", data=f'<w:ddList><w:result w:val="1"/>{MONTHS}</w:ddList>'), "24"),
    (field("FORMDROPDOWN", "24", f'<w:ddList><w:default w:val="1"/>{MONTHS}</w:ddList>'), "24"),
    (control(TICKED, run("☒")) + control(TICKED, "") + control("<w14:checkbox/>", ""), "☒☒☐"),
    (control('<w:dropDownList><w:listItem w:value="12"/></w:dropDownList>', run("24")), "24"),
]


@pytest.mark.parametrize(("content", "printed"), PRINTED, ids=[ascii(printed) for _, printed in PRINTED])
def test_the_text_is_what_is_printed(tmp_path, content, printed):
    found = document(tmp_path, paragraph(content))
    assert (found.frozen.text, found.notices) == (printed, ())


def test_bullets_that_are_boxes_stay_boxes(tmp_path):
    wingdings = '<w:rPr><w:rFonts w:ascii="Wingdings"/></w:rPr>'
    shapes = [("\uf0fe", wingdings), ("o", wingdings), ("□", ""), ("\uf0a7", wingdings), ("o", "")]
    numbering = lists(*(level(depth, "bullet", *shape) for depth, shape in enumerate(shapes)))
    body = (paragraph("x", numbered(depth)) for depth in range(5))
    assert lines(tmp_path, *body, numbering=numbering) == ["☒ x", "☐ x", "☐ x", "• x", "• x"]


@pytest.mark.parametrize(
    ("code", "numbers"),
    [
        ("AUTONUM", "1. 1. 2. 2. 1."),
        ("AUTONUMLGL", "1. 1.1. 1.2. 2. 2.1."),
        ("AUTONUMOUT", "I. A. B. II. A."),
    ],
)
def test_automatic_numbers_count_by_heading(tmp_path, code, numbers):
    body = (paragraph(field(code), f'<w:pStyle w:val="Heading{depth}"/>') for depth in (1, 2, 2, 1, 2))
    assert lines(tmp_path, *body) == numbers.split()


def test_list_number_fields_count_with_their_list(tmp_path):
    legal = r"LISTNUM LegalDefault \l "
    assert lines(
        tmp_path,
        paragraph(field("LISTNUM") + run(" rent and ") + field("LISTNUM") + run(" tax"), numbered(0)),
        paragraph("keys", numbered(1)),
        paragraph(field(legal + r"1 \s 4")),
        paragraph(f'<w:fldSimple w:instr="{legal}2"/>'),
        numbering=lists(level(0, "decimal", "%1."), level(1, "lowerLetter", "(%2)")),
    ) == ["1. (a) rent and (b) tax", "(c) keys", "4.", "4.1."]


def test_a_footnote_keeps_its_own_mark_and_goes_with_a_deleted_reference(tmp_path):
    deleted = '<w:del><w:r><w:footnoteReference w:id="1"/></w:r></w:del>'
    starred = '<w:r><w:footnoteReference w:id="2" w:customMarkFollows="1"/><w:t>*</w:t></w:r>'
    counted = f'<w:r><w:rPr>{RAISED}</w:rPr><w:footnoteReference w:id="3"/></w:r>'
    texts = enumerate(("Old.", "* Net.", "Monthly."), 1)
    notes = "".join(f'<w:footnote w:id="{key}">{paragraph(text)}</w:footnote>' for key, text in texts)
    body = paragraph(run("$5") + deleted + starred + run(" or $2,400") + counted)
    assert lines(tmp_path, body, footnotes=notes) == ["$5* or $2,400[1]", "* Net.", "[1] Monthly."]


def test_cells_keep_their_columns(tmp_path):
    def row(*cells, properties=""):
        inside = (cell if cell.startswith("<") else paragraph(cell) for cell in cells)
        return (
            f"<w:tr><w:trPr>{properties}</w:trPr>{''.join(f'<w:tc>{cell}</w:tc>' for cell in inside)}</w:tr>"
        )

    rows = [
        row("Landlord", "Tenant", properties='<w:gridBefore w:val="1"/><w:tblHeader/>'),
        row(paragraph("Roof and") + paragraph("gutters"), "X", ""),
        row("<w:tcPr><w:vMerge/></w:tcPr><w:p/>", "", "X"),
        row("Lift", "X", "X", properties="<w:del/>"),
        row('<w:tcPr><w:gridSpan w:val="2"/></w:tcPr>' + paragraph("Keys"), "X"),
    ]
    found = document(tmp_path, f"<w:tbl>{''.join(rows)}</w:tbl>").frozen
    assert found.text.split("\n\n") == ["\tLandlord\tTenant", "Roof and gutters\tX\t", "\t\tX", "Keys\t\tX"]
    assert [(table.start, table.end, table.header_rows) for table in found.layout.tables] == [
        (0, len(found.text), 1)
    ]
    assert [passage.text.split() for passage in found.layout.struck] == [["Lift", "X", "X"]]


def test_margins_are_read_once_without_page_numbers_or_watermarks(tmp_path):
    def fill(margin, *content):
        margin.paragraphs[0]._p.extend(list(parse_xml(f"<w:p {NAMESPACES} {VML}>{''.join(content)}</w:p>")))

    source, saved = docx.Document(), BytesIO()
    first = source.sections[0]
    first.different_first_page_header_footer = True
    watermark = '<w:r><w:pict><v:shape><v:textpath string="DRAFT"/></v:shape></w:pict></w:r>'
    fill(first.header, run("Holt Boats Ltd"), watermark)
    fill(first.first_page_header, run("Holt Boats Ltd"))
    fill(first.even_page_header, run("Never printed"))
    fill(first.footer, run("Lease 44 - Page "), field("PAGE", "2"), run(" of "), field("NUMPAGES", "9"))
    source.add_paragraph("Rent is due.")
    fill(source.add_section().first_page_footer)
    source.sections[1].footer.is_linked_to_previous = False
    fill(source.sections[1].footer, run("Exhibit A - "), field("PAGE", "1"))
    source.add_paragraph("Exhibit A")
    source.add_paragraph("Two boats.")
    source.save(saved)
    found = read(tmp_path, "a.docx", saved.getvalue())
    expected = ["Holt Boats Ltd", "Rent is due.", "Exhibit A", "Two boats.", "Lease 44"]
    assert found.frozen.text.split("\n\n") == expected
    assert found.notices == ("1 watermark is left out",)


def test_what_is_not_read_is_a_notice(tmp_path):
    picture = f"<w:r><w:pict {VML}><v:imagedata/></w:pict></w:r>"
    found = document(
        tmp_path,
        paragraph(picture * 2 + f"<w:del>{picture}</w:del><w:r><w:object/><w:commentReference/></w:r>"),
        "<w:altChunk/>",
        paragraph(symbol("Marlett", "F061") + field(r"EQ \o(a,b)")),
        control("<w:showingPlcHdr/>", paragraph("Choose a date.")),
    )
    assert found.frozen.text == "\ufffd\n\nChoose a date."
    assert found.notices == (
        "2 pictures were not read",
        "1 chart or embedded object was not read",
        "1 embedded document was not read; open the file in Word and save it again",
        "1 comment is left out",
        "1 symbol is not known, and stands as \ufffd",
        "1 field could not be read",
        "1 field is not filled in, so its prompt stands in the text",
    )


def test_strict_open_xml_reads_as_the_usual_kind(tmp_path):
    usual = word(paragraph("Rent", numbered(0)), numbering=lists(level(0, "decimal", "%1.")))
    saved = BytesIO()
    with zipfile.ZipFile(BytesIO(usual)) as old, zipfile.ZipFile(saved, "w") as new:
        for name in old.namelist():
            content = old.read(name)
            for family in (b"wordprocessingml", b"officeDocument"):
                content = content.replace(
                    b"schemas.openxmlformats.org/%s/2006" % family, b"purl.oclc.org/ooxml/%s" % family
                )
            new.writestr(name, content)
    assert read(tmp_path, "a.docx", saved.getvalue()).frozen.text == "1. Rent"


@pytest.mark.parametrize(("code", "shown"), [("\uf06c", "•"), ("\uf0fe", "☒")])
def test_a_bullet_copied_without_its_font_reads_as_in_its_list(tmp_path, code, shown):
    numbering = lists(level(0, "bullet", code, '<w:rPr><w:rFonts w:ascii="Wingdings"/></w:rPr>'))
    body = f"<w:p>{run(code)}{run(' Rent ')}{run(code)}</w:p>"
    assert lines(tmp_path, body, numbering=numbering) == [f"{shown} Rent \ufffd"]
