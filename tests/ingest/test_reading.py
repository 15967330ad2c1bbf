import pickle
import random
import subprocess
import sys
import zipfile
from io import BytesIO

import pytest

from labeller.core.decoding import decode
from labeller.core.errors import LabellerError
from labeller.ingest import freeze_text, limits, read_document
from tests.ingest.files import NAMESPACES, assert_tiles, column, paragraph, pdf, read, word

TEXT = "1. Rent\nIt is due.\n\n2. Keys\nTwo are lent.\n"
SAMPLES = {
    "a.txt": TEXT.encode(),
    "a.md": f"# Lease\n\n{TEXT}\n> *a* [b](c)\n\n|a|\n|-|\n|b|".encode(),
    "a.html": b"<html><h1>Lease</h1><ol><li>Rent<table><tr><td>a<td><pre>b</pre></table></ol><hr></html>",
    "a.pdf": pdf([column(TEXT.split("\n"))] * 2, fields=[{"FT": "/Tx", "V": "a", "Rect": [9, 9, 99, 22]}]),
    "a.docx": word(paragraph("Rent") + f"<w:tbl><w:tr><w:tc>{paragraph('950')}</w:tc></w:tr></w:tbl>"),
}


def with_body(change):
    """The Word sample with its main part changed."""
    saved = BytesIO()
    with (
        zipfile.ZipFile(BytesIO(SAMPLES["a.docx"])) as old,
        zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED) as new,
    ):
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if name == "word/document.xml" else old.read(name))
    return saved.getvalue()


def test_plain_text_is_barely_touched(tmp_path):
    source, kept = "\ufeff ﬁve  m²\xa0\r\n\x1b[0m\0\r\x0c ", " ﬁve  m²\xa0\n\x1b[0m\ufffd\n\x0c "
    assert read(tmp_path, "a.TXT", source).frozen.text == kept
    assert freeze_text(source + "\ud800").text == kept + "\ufffd"
    assert freeze_text(source, verbatim=True).text == source


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        "",
        "a",
        "ü",
        "§ 1",
        "“a”",
        "Größe;€\r\n",
        "½ m² — ±3 °C",
        "a\x1b\x07é",
        "x" * 9000 + "é",
        "a\xa0b",
        "charset=cp1252 é",
    ],
    ids=lambda text: ascii(text[:9]),
)
def test_short_and_odd_files_decode(text, encoding):
    assert decode(text.encode(encoding), "a.txt") == text


def test_a_result_can_pass_between_processes(tmp_path):
    document = read(tmp_path, "a.pdf", SAMPLES["a.pdf"])
    assert pickle.loads(pickle.dumps(document)) == document


def test_reading_text_imports_no_other_reader(tmp_path):
    (tmp_path / "a.txt").write_text(TEXT)
    script = (
        "import sys, pathlib, labeller.ingest as i; i.read_document(pathlib.Path(sys.argv[1]));"
        "print({'pypdfium2', 'pypdf', 'docx', 'lxml', 'markdown_it'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script, tmp_path / "a.txt"]).strip() == b"set()"


REFUSED = [
    ("a.pages", b"x", "save it as one of"),
    ("a.txt", b"", "no text"),
    ("a.txt", b" \n\t", "no text"),
    ("a.txt", b"%PDF-1.7", "rename it"),
    ("a.txt", TEXT.encode("utf-16-le"), "UTF-8"),
    ("a.html", b"<p> </p>", "no text"),
    ("a.html", b"<table><tr><td>" * 300 + b"x", "inside one another"),
    ("a.md", b"> " * 300 + b"x\n\nend", "inside one another"),
    ("a.md", b"[" * 60_000, "square brackets"),
    ("a.html", b"<b></x>" * 100_000, "tags inside"),
    ("a.pdf", b"not one", "damaged"),
    ("a.docx", b"\xd0\xcf\x11\xe0", "password"),
    ("a.docx", with_body(lambda xml: xml.replace(b"<w:p>", b"<w:sdt>" * 5000, 1)), "damaged"),
]


@pytest.mark.parametrize(("name", "content", "cause"), REFUSED, ids=[cause for *_, cause in REFUSED])
def test_a_refusal_names_the_file_and_the_cause(tmp_path, name, content, cause):
    with pytest.raises(LabellerError, match=f"^{name}: .*{cause}.*$"):
        read(tmp_path, name, content)


def test_a_missing_file_is_refused(tmp_path):
    with pytest.raises(LabellerError, match="no such file"):
        read_document(tmp_path / "a.pdf")


@pytest.mark.parametrize(
    ("limit", "name"),
    [
        *(("FILE_BYTES", "a.txt"), ("CHARACTERS", "a.txt"), ("CHARACTERS", "a.pdf"), ("PAGES", "a.pdf")),
        *(("UNPACKED_BYTES", "a.docx"), ("PARTS", "a.docx"), ("TAGS", "a.docx")),
        *(("TAGS", "a.html"), ("HTML_BYTES", "a.html"), ("MARKDOWN_BYTES", "a.md")),
    ],
)
def test_each_limit_is_enforced(tmp_path, monkeypatch, limit, name):
    monkeypatch.setattr(limits, limit, 1)
    with pytest.raises(LabellerError, match="more than"):
        read(tmp_path, name, SAMPLES[name])


def test_a_zip_bomb_is_refused(tmp_path):
    with pytest.raises(LabellerError, match="when unpacked"):
        read(tmp_path, "a.docx", with_body(lambda xml: xml + b" " * limits.UNPACKED_BYTES))


def test_xml_entities_are_not_expanded(tmp_path):
    (tmp_path / "other").write_text("private")
    entities = f'<!DOCTYPE d [<!ENTITY a "private"><!ENTITY b SYSTEM "{(tmp_path / "other").as_uri()}">]>'
    xml = f"{entities}<w:document {NAMESPACES}><w:body>{paragraph('Rent &a;&b;')}</w:body></w:document>"
    assert read(tmp_path, "a.docx", with_body(lambda _: xml.encode())).frozen.text == "Rent"


def damaged(data, chance):
    data = bytearray(data)
    for _ in range(chance.randint(1, 4)):
        at, source = chance.randrange(len(data)), chance.randrange(len(data))
        data[at : at + chance.randint(0, 8)] = chance.choice(
            [chance.randbytes(2), data[source : source + 30]]
        )
    return bytes(data)


@pytest.mark.parametrize("name", SAMPLES)
def test_damaged_files_end_in_a_result_or_a_refusal(tmp_path, capfd, name):
    chance = random.Random(name)
    for turn in range(60):
        inside = name == "a.docx" and turn % 2
        content = with_body(lambda xml: damaged(xml, chance)) if inside else damaged(SAMPLES[name], chance)
        try:
            assert_tiles(read(tmp_path, name, content).frozen)
        except LabellerError as error:
            assert str(error).startswith(name) and "\n" not in str(error)
    assert capfd.readouterr() == ("", "")
