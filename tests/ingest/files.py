"""Small PDF and Word files, built from their parts."""

from io import BytesIO

import docx
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from pypdf import PdfWriter
from pypdf.generic import (
    ArrayObject,
    DecodedStreamObject,
    DictionaryObject,
    FloatObject,
    NameObject,
    TextStringObject,
)

from labeller.ingest import read_document

NAMESPACES = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
)


def read(tmp_path, name, content):
    path = tmp_path / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return read_document(path)


def paths(frozen):
    return [clause.path for clause in frozen.clauses]


def assert_tiles(frozen):
    assert [clause.start for clause in frozen.clauses] == [0, *(clause.end for clause in frozen.clauses[:-1])]
    assert frozen.clauses[-1].end == len(frozen.text)
    assert all(clause.start < clause.end for clause in frozen.clauses) or not frozen.text
    assert len(set(paths(frozen))) == len(frozen.clauses)
    assert all(path.split() == [path] and ":" not in path for path in paths(frozen))


def _object(value):
    if isinstance(value, dict):
        return DictionaryObject({NameObject("/" + key): _object(item) for key, item in value.items()})
    if isinstance(value, list):
        return ArrayObject(map(_object, value))
    if isinstance(value, str):
        return NameObject(value) if value.startswith("/") else TextStringObject(value)
    return FloatObject(value)


def column(lines, x=72, y=700):
    """Lines down a page. An empty one leaves a gap."""
    return [(x, y - 12 * row, line) for row, line in enumerate(lines) if line]


def pdf(pages, *, fields=(), password=None, transform=""):
    """Each page is a list of (x, y, text), in drawing order. The type is Courier, 6 points wide."""
    writer = PdfWriter()
    font = {"Type": "/Font", "Subtype": "/Type1", "BaseFont": "/Courier", "Encoding": "/WinAnsiEncoding"}
    for lines in pages:
        page = writer.add_blank_page(612, 792)
        page[NameObject("/Resources")] = _object({"Font": {"F": font}})
        shown = (f"BT /F 10 Tf {x} {y} Td <{text.encode('cp1252').hex()}> Tj ET" for x, y, text in lines)
        stream = DecodedStreamObject()
        stream.set_data("\n".join([transform, *shown]).encode())
        page.replace_contents(stream.flate_encode())
    if fields:
        widgets = [writer.add_annotation(0, _object({"Subtype": "/Widget", **field})) for field in fields]
        form = {NameObject("/Fields"): ArrayObject(widget.indirect_reference for widget in widgets)}
        writer.root_object[NameObject("/AcroForm")] = DictionaryObject(form)
    if password is not None:
        writer.encrypt(password, "owner", algorithm="AES-256")
    saved = BytesIO()
    writer.write(saved)
    return saved.getvalue()


def run(text):
    return f'<w:r><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(content, properties=""):
    return f"<w:p><w:pPr>{properties}</w:pPr>{content if content.startswith('<') else run(content)}</w:p>"


def word(body, *, numbering="", styles="", footnotes=""):
    document = docx.Document()
    lists = document.part.numbering_part.element
    lists.clear()
    for root, xml in ((document.element.body, body), (lists, numbering), (document.styles.element, styles)):
        root.extend(list(parse_xml(f"<w:all {NAMESPACES}>{xml}</w:all>")))
    if footnotes:
        kind = "application/vnd.openxmlformats-officedocument.wordprocessingml.footnotes+xml"
        xml = f"<w:footnotes {NAMESPACES}>{footnotes}</w:footnotes>".encode()
        part = Part(PackURI("/word/footnotes.xml"), kind, xml, document.part.package)
        document.part.relate_to(part, docx.opc.constants.RELATIONSHIP_TYPE.FOOTNOTES)
    saved = BytesIO()
    document.save(saved)
    return saved.getvalue()
