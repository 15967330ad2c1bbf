import pytest

from labeller.core.errors import LabellerError
from tests.ingest.files import paths, read


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("<title>x</title><style>p{}</style><p>Rent\n is&nbsp;<b>9</b>50 m²<p>Due", "Rent is 950 m²\n\nDue"),
        ("<p>a<script>b</script><span style='display: none'>c</span><del>d</del><!-- e -->f", "af"),
        ("<table><tr><td colspan=2>Terms<tr><td>Rent<td><td>$<td>950</table>", "Terms\n\nRent\t$ 950"),
        ("<table><tr><td>1.<td><p>Rent<p>It is due.</table>", "1. Rent\n\nIt is due."),
        ("<ol start=3><li><p>A<ol type=a><li>B</ol><li>C</ol><ul><li>D</ul>", "3. A\n\na. B\n\n4. C\n\n• D"),
        ("<p>It is paid<p>- 2 -<hr><p>in advance.", "It is paid in advance."),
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
