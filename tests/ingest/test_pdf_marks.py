"""A PDF's text is what its page shows. The type is Courier at 10 points, so a character is 6 wide."""

import pytest

from labeller.core.errors import LabellerError
from labeller.core.layout import Struck
from tests.ingest.files import read


def drawn(content, *, page="", catalog="", resources="", objects=()):
    """A page of that content. Further objects are numbered from 5."""
    fonts = "".join(
        f"/{key}<</Type/Font/Subtype/Type1/BaseFont/{name}>>"
        for key, name in (
            ("F", "Courier"),
            ("W", "Wingdings/Encoding/WinAnsiEncoding"),
            ("Z", "ZapfDingbats"),
        )
    )
    parts = [
        f"<</Type/Catalog/Pages 2 0 R{catalog}>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 0 R{page}"
        f"/Resources<</Font<<{fonts}>>{resources}>>>>",
        stream(content),
        *objects,
    ]
    body, offsets = "%PDF-1.7\n", []
    for number, part in enumerate(parts, 1):
        offsets.append(len(body))
        body += f"{number} 0 obj\n{part}\nendobj\n"
    table = "".join(f"{offset:010} 00000 n \n" for offset in offsets)
    size = len(parts) + 1
    end = f"trailer<</Root 1 0 R/Size {size}>>\nstartxref\n{len(body)}\n%%EOF"
    return f"{body}xref\n0 {size}\n0000000000 65535 f \n{table}{end}"


def stream(content, entries=""):
    return f"<<{entries}/Length {len(content)}>>stream\n{content}\nendstream"


def text(words, x=72, y=700, size=10, font="F"):
    return f"BT /{font} {size} Tf {x} {y} Td ({words}) Tj ET\n"


REDLINE = text("The cap is $2540,000,000 in all.")
RENT = text("The rent is $950.")
SCAN = "q 612 0 0 792 0 0 cm BI /W 1 /H 1 /CS /G /BPC 8 /F /AHx ID f0> EI Q\n"


@pytest.mark.parametrize(
    "file",
    [
        drawn(REDLINE + "0.6 w 144 703 m 156 703 l S"),
        drawn(REDLINE + "1 0 0 rg 144 702.5 12 0.6 re f"),
        drawn(REDLINE + "144 703 m 156 703 l 72 600 m 300 600 l S"),
        drawn(
            REDLINE + "q 1 0 0 1 100 700 cm /X Do Q",
            resources="/XObject<</X 5 0 R>>",
            objects=[stream("44 3 m 56 3 l S", "/Subtype/Form/BBox[0 0 99 99]")],
        ),
        drawn(REDLINE, page="/Annots[<</Subtype/StrikeOut/Rect[144 697 156 709]>>]"),
        drawn("0 1 -1 0 760 0 cm " + REDLINE + "144 703 m 156 703 l S", page="/Rotate 90"),
    ],
    ids=["line", "rectangle", "path", "form", "annotation", "turned"],
)
def test_struck_characters_are_set_aside(tmp_path, file):
    document = read(tmp_path, "a.pdf", file)
    assert document.frozen.text == "The cap is $40,000,000 in all."
    assert document.frozen.layout.struck == (Struck(12, "25"),)
    assert document.notices == ("1 struck passage is left out of the text",)


@pytest.mark.parametrize(
    "line",
    ["72 698.5 m 174 698.5 l S", "72 709 m 174 709 l S", "40 703 m 560 703 l S", "1 G 72 703 m 174 703 l S"],
)
def test_an_underline_or_a_rule_strikes_nothing(tmp_path, line):
    frozen = read(tmp_path, "a.pdf", drawn(line + " " + RENT)).frozen
    assert (frozen.text, frozen.layout.struck) == ("The rent is $950.", ())


def test_an_underlined_sign_means_or_equal(tmp_path):
    content = text("Rated >AA or <B.") + "108 698.5 m 114 698.5 l S"
    assert read(tmp_path, "a.pdf", drawn(content)).frozen.text == "Rated ≥AA or <B."


def test_a_struck_paragraph_leaves_no_gap(tmp_path):
    content = RENT + text("No pets.", y=670) + text("Keys are lent.", y=640) + "72 673 m 120 673 l S"
    frozen = read(tmp_path, "a.pdf", drawn(content)).frozen
    assert frozen.text == "The rent is $950.\n\nKeys are lent."
    assert frozen.layout.struck == (Struck(19, "No pets.\n\n"),)


@pytest.mark.parametrize("late", [False, True])
@pytest.mark.parametrize(
    ("before", "mark", "after", "expected"),
    [
        ("Rent is $2,400", "1", " a month", "Rent is $2,400[1] a month"),
        ("On the 3", "rd", " of May", "On the 3rd of May"),
        ("Notes at 10", "1", "/4% a year", "Notes at 10 1/4% a year"),
    ],
)
def test_a_raised_mark_never_joins_a_number(tmp_path, before, mark, after, expected, late):
    x = 72 + 6 * len(before)
    raised, rest = text(mark, x, 704, 6), text(after, x + 3.6 * len(mark)) + text("Signed.", y=600)
    content = text(before) + (rest + raised if late else raised + rest)
    assert read(tmp_path, "a.pdf", drawn(content)).frozen.text == f"{expected}\n\nSigned."


@pytest.mark.parametrize(
    "unseen",
    [
        "1 g " + text("It is $700.", y=600),
        "3 Tr " + text("It is $700.", y=600),
        "/Clear gs " + text("It is $700.", y=600),
        text("It is $700.", x=700),
        "/OC /Off BDC " + text("It is $700.", y=600) + "EMC",
        text("It is $700.", y=600) + "70 595 90 15 re f",
        "0.7 0.7 -0.7 0.7 200 300 cm " + text("DRAFT", 0, 0, 60),
        "0.85 g " + text("DRAFT", 150, 400, 80),
        "/Artifact <</Subtype/Watermark>> BDC " + text("DRAFT", y=400) + "EMC",
    ],
    ids=["white", "inkless", "clear", "off the page", "layer", "blacked out", "slanted", "pale", "marked"],
)
def test_unseen_text_and_watermarks_are_left_out_with_a_notice(tmp_path, unseen):
    file = drawn(
        RENT + unseen,
        resources="/ExtGState<</Clear<</ca 0>>>>/Properties<</Off 5 0 R>>",
        catalog="/OCProperties<</OCGs[5 0 R]/D<</OFF[5 0 R]>>>>",
        objects=["<</Type/OCG/Name(Notes)>>"],
    )
    document = read(tmp_path, "a.pdf", file)
    assert document.frozen.text == "The rent is $950."
    [notice] = document.notices
    assert notice.endswith("on page 1 is left out")


@pytest.mark.parametrize(
    "content",
    [
        "70 695 200 15 re f 1 g " + RENT,
        SCAN + "3 Tr " + RENT,
        RENT + SCAN,
        RENT + "/Marker gs 1 1 0 rg 70 695 200 15 re f",
        "1 Tr 1 g " + RENT,
    ],
    ids=["white on black", "over a scan", "under a scan", "highlighted", "outlined"],
)
def test_text_that_only_seems_hidden_is_kept(tmp_path, content):
    document = read(tmp_path, "a.pdf", drawn(content, resources="/ExtGState<</Marker<</BM/Multiply>>>>"))
    assert (document.frozen.text, document.notices) == ("The rent is $950.", ())


@pytest.mark.parametrize(("x", "typed"), [(144, "$970"), (156, "7")])
def test_a_correction_on_a_white_patch_is_read(tmp_path, x, typed):
    content = RENT + f"1 g {x} 696 {6 * len(typed)} 14 re f 0 g " + text(typed, x)
    assert read(tmp_path, "a.pdf", drawn(content)).frozen.text == "The rent is $970."


def test_overprinted_text_stands_once(tmp_path):
    lines = [f"{n}. The tenant pays fee {n}." for n in range(1, 9)]
    content = "".join(text(line, x, 700 - 20 * n) for x in (72, 72.4) for n, line in enumerate(lines))
    assert read(tmp_path, "a.pdf", drawn(content + text("tenant", 114.3))).frozen.text == "\n\n".join(lines)


def test_symbols_are_what_they_show(tmp_path):
    content = text("\\250", font="W") + text("Pets", 90) + text("4", y=670, font="Z") + text("Boats", 90, 670)
    assert read(tmp_path, "a.pdf", drawn(content)).frozen.text == "☐ Pets\n\n✔ Boats"


@pytest.mark.parametrize("entries", ["/FreeText/Contents(Orla Fenwick)", "/Widget/FT/Tx/V(Orla Fenwick)"])
def test_typed_text_fills_its_blank(tmp_path, entries):
    page = (
        f"/Annots[<</Subtype{entries}/Rect[120 696 220 712]>><</Subtype/Text/Contents(Why?)/Rect[0 0 9 9]>>]"
    )
    document = read(tmp_path, "a.pdf", drawn(text("Tenant: ________________, of Leeds."), page=page))
    assert document.frozen.text == "Tenant: Orla Fenwick, of Leeds."
    assert document.notices == ("comments on page 1 are left out",)


def test_values_printed_onto_blanks_take_their_places(tmp_path):
    content = (
        text("From ____________ to __________, rent free.") + text("1 May", 104, 701) + text("9 June", 200)
    )
    frozen = read(tmp_path, "a.pdf", drawn(content)).frozen
    assert frozen.text == "From 1 May to 9 June, rent free."


def test_text_typed_over_text_is_a_notice(tmp_path):
    page = "/Annots[<</Subtype/FreeText/Contents($970)/Rect[143 696 170 712]>>]"
    document = read(tmp_path, "a.pdf", drawn(RENT, page=page))
    assert "$970" in document.frozen.text and "typed over" in document.notices[0]


def test_the_placeholder_of_an_xfa_form_is_refused(tmp_path):
    catalog = "/NeedsRendering true/AcroForm<</Fields[]/XFA 5 0 R>>"
    with pytest.raises(LabellerError, match="is an XFA form"):
        read(tmp_path, "a.pdf", drawn(text("Please wait..."), catalog=catalog, objects=[stream("<xdp/>")]))


@pytest.mark.parametrize(
    ("transform", "page", "turn"),
    [
        ("", "", 0),
        ("", "/Rotate 90", 270),
        ("-1 0 0 -1 612 792 cm ", "", 180),
        ("1 0 0 1 50 20 cm ", "/MediaBox[50 20 662 812]", 0),
    ],
)
def test_characters_are_placed_on_the_upright_page(tmp_path, transform, page, turn):
    boxes = read(tmp_path, "a.pdf", drawn(transform + RENT, page=page)).boxes
    [box], [shape] = boxes.boxes(12, 16), boxes.pages
    assert (shape.width, shape.height, shape.turn) == (612, 792, turn)
    assert [round(side * 612 / 10_000) for side in (box.left, box.right)] == [144, 168]
    assert 80 < box.top * 792 / 10_000 < 92 < box.bottom * 792 / 10_000 < 96


def test_upright_rules_part_cells_that_nearly_touch(tmp_path):
    content = text("Level Margin") + text("First 0.625%", y=686) + "105 680 m 105 712 l S"
    assert read(tmp_path, "a.pdf", drawn(content)).frozen.text == "Level\tMargin\n\nFirst\t0.625%"
