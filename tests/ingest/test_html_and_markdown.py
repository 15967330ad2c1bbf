import pytest

from labeller.core.errors import LabellerError
from labeller.ingest.options import ReadOptions
from labeller.ingest.reading import read_document
from tests.ingest.files import paths, read


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("<title>x</title><style>p{}</style><p>Rent\n is&nbsp;<b>9</b>50 m²<p>Due", "Rent is 950 m²\n\nDue"),
        ("<p>a<script>b</script><span style='display: none'>c</span><del>d</del><!-- e -->f", "af"),
        ("<table><tr><td colspan=2>Terms<tr><td>Rent<td><td>$<td>950</table>", "Terms\t\n\nRent\t$950"),
        ("<table><tr><td>1.<td><p>Rent<p>It is due.</table>", "1. Rent\n\nIt is due."),
        ("<ol start=3><li><p>A<ol type=a><li>B</ol><li>C</ol><ul><li>D</ul>", "3. A\n\na. B\n\n4. C\n\n• D"),
        ("<p>It is paid<p>- 2 -<hr><p>in advance.<p>- 3 -", "It is paid in advance."),
        ("<pre>one\nline\n\nnext</pre>", "one line\n\nnext"),
        ("<html><body>one</body></html><p>two", "one\n\ntwo"),
        ("<?xml version='1.0' encoding='utf-8'?><html><p>Größe</p></html>", "Größe"),
        ("<meta charset=windows-1252><p>“Größe”".encode("cp1252"), "“Größe”"),
        pytest.param("<font>" * 1000 + "deep" + "<p>end", "deep\n\nend", id="unclosed tags"),
    ],
)
def test_html_reads_as_it_is_shown(tmp_path, source, expected):
    assert read(tmp_path, "a.html", source).frozen.text == expected


@pytest.mark.parametrize("gap", ["\n", "\r", ""])
def test_an_edgar_exhibit_in_its_wrapper(tmp_path, gap):
    wrapper = gap.join(["<DOCUMENT>", "<TYPE>EX-10.1", "<SEQUENCE>2", "<FILENAME>a.htm", "<TEXT>"])
    body = "<HTML><BODY><P>Exhibit 10.1<P>1. Rent. It is due.<P>2. Keys. Two are lent.</BODY></HTML>"
    frozen = read(tmp_path, "a.htm", f"{wrapper}{body}</TEXT></DOCUMENT>").frozen
    assert frozen.text.startswith("Exhibit 10.1\n\n1. Rent")
    assert paths(frozen) == ["front-matter", "1", "2"]


def test_a_page_of_images_needs_ocr(tmp_path):
    with pytest.raises(LabellerError, match="OCR"):
        read(tmp_path, "a.htm", "<p>Exhibit 10.1<p><img src=a.jpg><p>1<p><img src=b.jpg>")


def test_markdown_reads_as_it_is_shown(tmp_path):
    source = "# Lease\n\n1. **Rent**. <Tenant name> pays\n   [it](#a).\n"
    source += "1. *Keys*. <b>Two</b> are lent.\n"
    frozen = read(tmp_path, "a.md", source + "\n|a|b|\n|-|-|\n|c|d|\n").frozen
    assert frozen.text == "Lease\n\n1. Rent. <Tenant name> pays it.\n\n2. Keys. Two are lent.\n\na\tb\n\nc\td"
    assert [(c.path, c.heading) for c in frozen.clauses[1:]] == [("1", "Rent"), ("2", "Keys")]


def test_markdown_keeps_the_numbers_that_were_typed(tmp_path):
    frozen = read(tmp_path, "a.md", "1) Rent. It is due.\n2) Keys. Two are lent.\n4) End. It ends.\n").frozen
    assert frozen.text == "1) Rent. It is due.\n\n2) Keys. Two are lent.\n\n4) End. It ends."


@pytest.mark.parametrize(
    ("name", "source"),
    [
        *(("a.html", f"$<{tag}>25</{tag}>40") for tag in ("s", "strike", "del")),
        ("a.html", "$<span style='TEXT-DECORATION: underline line-through'><b>25</b></span><u>40</u>"),
        (
            "a.html",
            "<p>$<i class='x old'>25</i>40<style>p > .old {text-decoration-line: line-through}</style>",
        ),
        (
            "a.html",
            "<style>i{text-decoration:line-through} #n{text-decoration:none}</style>$<i>25</i><i id=n>40",
        ),
        ("a.html", "<style>@media print{b{display:none}} a:hover{display:none}</style>$<s>25</s><b>40</b>"),
        ("a.md", "$~~25~~40"),
        ("a.md", "$<strike>25</strike>40"),
    ],
)
def test_struck_text_is_in_the_layout_alone(tmp_path, name, source):
    document = read(tmp_path, name, source)
    assert (document.frozen.text, [(s.at, s.text) for s in document.frozen.layout.struck]) == (
        "$40",
        [(1, "25")],
    )
    assert document.notices == ("1 struck passage is left out of the text",)


@pytest.mark.parametrize(
    "style",
    ["display:none", "visibility:hidden", "font-size:0", "font: 1px Arial", "color:#FFF", "opacity:0"],
)
def test_hidden_text_is_left_out_and_named(tmp_path, style):
    document = read(
        tmp_path, "a.html", f"<style>.x{{{style}}}</style>Pay <span class=x><b>$700</b></span> $900"
    )
    assert (document.frozen.text, document.notices) == ("Pay $900", ("hidden text is left out: “$700”",))


CLAUSES = "ol{counter-reset:n;list-style:none} li::before{counter-increment:n;content:counters(n,'.') ' '}"


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("<table bgcolor=navy><tr><td><font color=white>Rent</font></table>", "Rent"),
        ("<div style='font-size:0'><span style='font-size:12px'>Rent</span></div>", "Rent"),
        ("$2,400<sup>1</sup> on the 1<sup>st</sup>", "$2,400[1] on the 1st"),
        ("$24<span style='position:relative;top:-4pt'>2</span>", "$24[2]"),
        ("$24<font style='vertical-align:super'>2</font>", "$24[2]"),
        ("66<sup>2</sup>/<sub>3</sub>% or 33<small>1/3</small>%", "66 2/3% or 33 1/3%"),
        ("2<math><mfrac><mn>1</mn><mn>12</mn></mfrac></math> of it", "2 1/12 of it"),
        ("<u>&lt;</u> 2, <u>&gt; </u>3, <u>x &lt; 4</u>, <s>&gt;</s><u>&lt;</u> 5", "≤ 2, ≥ 3, x < 4, < 5"),
        ("<font face=Wingdings>&#254;</font> Yes <font face=Wingdings>o</font> No", "☒ Yes ☐ No"),
        ("<span style='font-family:Symbol'>&#163;</span> 5", "≤ 5"),
        ("<input type=CHECKBOX checked>Yes<input type=radio>No", "☒ Yes ☐ No"),
        ("$<input value=9><input type=tel value=50><input type=hidden value=1>.", "$9 50."),
        ("<select><option>12<option selected>24<option>36</select>months", "24 months"),
        ("<select multiple><option selected>A<option>B<option selected>C</select>", "A, C"),
        ("<style>.r{list-style:upper-roman}</style><ol class=r><li>A<li>B</ol>", "I. A\n\nII. B"),
        ("<ol start=3 reversed><li>A<li>B</ol>", "3. A\n\n2. B"),
        ("<ol><li>A<li><s>B</s><li hidden>X<li>C</ol>", "1. A\n\n3. C"),
        (
            f"<style>{CLAUSES}</style><ol><li>A<ol><li><p>B<li>C</ol><li>D</ol>",
            "1 A\n\n1.1 B\n\n1.2 C\n\n2 D",
        ),
        (
            "<table><tr><th>Item<th>Ours<th>Yours<tr><td>Roof<td><td>X</table>",
            "Item\tOurs\tYours\n\nRoof\t\tX",
        ),
        ("<p>Spaces:<p>12<hr><p>Keys:<p>40<hr><p>End", "Spaces:\n\n12\n\nKeys:\n\n40\n\nEnd"),
        ("Main Street<s>, 4</s><sup>th</sup> <s>Floor</s>", "Main Street"),
        ("<pre>Item   Ours   Yours\nRoof          X</pre>", "Item\tOurs\tYours\n\nRoof\t\tX"),
        ("<p>A.<table><tr><td>1<tr><td><p style='page-break-after:always'></table><p>B.<p>2", "A.\n\nB."),
        ("<s><p>Old</p><p>Older</p></s><p>New", "New"),
        ("<p>A <strike>b</p><p>c</strike> D", "A\n\nD"),
        ("<table><tfoot><tr><td>Total<td>3</tfoot><tr><td>Rent<td>3</table>", "Rent\t3\n\nTotal\t3"),
        ("$5<sub>1</sub> for CO<sub>2</sub>", "$5 1 for CO2"),
        ("<p>Title<hr><p>1<p>Rent<hr><p>2<p>Keys", "Title\n\n1\n\nRent\n\n2\n\nKeys"),
        ("".join(f"<p>Draft<p>{w}.<p>{n}<hr>" for n, w in enumerate("ABC", 1)), "Draft\n\nA.\n\nB.\n\nC."),
    ],
)
def test_html_keeps_what_is_printed(tmp_path, source, expected):
    assert read(tmp_path, "a.html", source).frozen.text == expected


@pytest.mark.parametrize(
    ("name", "source", "notice"),
    [
        ("a.html", "Signed <img src=a.png>", "1 image was not read"),
        ("a.md", "Signed ![](a.png)", "1 image was not read"),
        ("a.html", "Rent <iframe src=b.html></iframe>", "embeds another page"),
        ("a.html", "<link rel=stylesheet href=a.css>Rent", "linked stylesheet was not read"),
        ("a.html", "<style>p+p{display:none}</style>Rent", "“p+p” was not applied"),
        ("a.html", "<img src=1.jpg><font style='font-size:1pt;color:white'>Rent</font>", "filed with them"),
        ("a.html", b"<meta charset=utf-8>Gr\xf6\xdfe", "says that it is utf-8"),
        ("a.html", "<meta charset=latin1>Größe".encode(), "looks like UTF-8"),
        ("a.md", "|a|b|\n|-|-|\n|c|d|e|", "first on line 3"),
        ("a.txt", "Größe".encode("cp1252"), "was read as Windows-1252"),
        ("a.md", "Größe".encode("utf-16"), "was read as UTF-16"),
    ],
)
def test_what_was_not_read_is_a_notice(tmp_path, name, source, notice):
    (said,) = read(tmp_path, name, source).notices
    assert notice in said


@pytest.mark.parametrize(
    ("head", "text", "encoding"),
    [
        ("<meta charset=iso-8859-2>", "Łucja", "iso-8859-2"),
        ("<meta http-equiv=Content-Type content='text/html; charset=Shift_JIS'>", "①青葉商店", "cp932"),
        ("<?xml version='1.0' encoding='ISO-8859-15'?>", "950 €", "iso-8859-15"),
        ("<meta charset=iso-8859-1>", "“950 €”", "cp1252"),
        ("<meta charset=iso-8859-1>", "Łucja", "utf-8-sig"),
        ("<meta charset=utf-16>", "Łucja", "utf-8"),
    ],
)
def test_html_is_decoded_as_it_declares(tmp_path, head, text, encoding):
    document = read(tmp_path, "a.html", f"{head}<p>{text}".encode(encoding))
    assert (document.frozen.text, document.notices) == (text, ())


@pytest.mark.parametrize("name", ["a.txt", "a.md", "a.html"])
def test_a_named_encoding_is_taken(tmp_path, name):
    path = tmp_path / name
    path.write_bytes("Łucja".encode("cp1250"))
    document = read_document(path, ReadOptions(encoding="cp1250"))
    assert (document.frozen.text, document.notices) == ("Łucja", ())
    for encoding, message in (("utf-8", "not text in utf-8"), ("polish", "no encoding is called polish")):
        with pytest.raises(LabellerError, match=message):
            read_document(path, ReadOptions(encoding=encoding))


def test_markdown_keeps_notes_ticks_and_empty_cells(tmp_path):
    source = "$2,400[^1]\n\n[^1]: Net\n\n- [x] Yes\n- [ ] No\n\n|Item|Ours|Yours|\n|-|-|-|\n|Roof||X|\n"
    frozen = read(tmp_path, "a.md", source).frozen
    assert frozen.text == "$2,400[1]\n\n[1]: Net\n\n☒ Yes\n\n☐ No\n\nItem\tOurs\tYours\n\nRoof\t\tX"
    assert [(t.start, t.header_rows) for t in frozen.layout.tables] == [(frozen.text.index("Item"), 1)]


def test_a_bold_first_row_is_a_header(tmp_path):
    rows = "<tr><td>Roof<td>Landlord</table>"
    source = f"<table><tr><td><b>Item</b><td><u>Who</u>{rows}<table><tr><td><b>Door</b><td>Tenant{rows}"
    assert [table.header_rows for table in read(tmp_path, "a.html", source).frozen.layout.tables] == [1, 0]
