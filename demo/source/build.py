"""Builds the demo's PDF and Word contracts from the text beside this file: python demo/source/build.py"""

import io
import re
import textwrap
import zipfile
from datetime import datetime
from pathlib import Path

import docx
from pypdf import PdfWriter
from pypdf.generic import ContentStream, DictionaryObject, NameObject

SOURCE = Path(__file__).parent
WRITTEN = datetime(2025, 1, 1)
CLAUSE = re.compile(r"\d+\. ([^.]+\.)(.*)", re.DOTALL)
LINES_PER_PAGE = 42


def pdf(text: str) -> bytes:
    lines = [line for paragraph in text.splitlines() for line in textwrap.wrap(paragraph, 84) or [""]]
    pages = [lines[start : start + LINES_PER_PAGE] for start in range(0, len(lines), LINES_PER_PAGE)]
    font = _names(Type="Font", Subtype="Type1", BaseFont="Helvetica", Encoding="WinAnsiEncoding")
    writer = PdfWriter()
    for number, body in enumerate(pages, 1):
        footer = f"Fictional lease for the labeller demo - Page {number} of {len(pages)}"
        drawn = [_draw(line, 11, 720 - 15 * row) for row, line in enumerate(body) if line]
        page = writer.add_blank_page(612, 792)
        fonts = DictionaryObject({NameObject("/F1"): font})
        page[NameObject("/Resources")] = DictionaryObject({NameObject("/Font"): fonts})
        content = ContentStream(None, writer)
        content.set_data("\n".join([*drawn, _draw(footer, 8, 36)]).encode("cp1252"))
        page.replace_contents(content)
    out = io.BytesIO()
    writer.write(out)
    return out.getvalue()


def _names(**entries: str) -> DictionaryObject:
    return DictionaryObject({NameObject(f"/{key}"): NameObject(f"/{name}") for key, name in entries.items()})


def _draw(line: str, size: int, height: int) -> str:
    escaped = re.sub(r"[\\()]", r"\\\g<0>", line)
    return f"BT /F1 {size} Tf 72 {height} Td ({escaped}) Tj ET"


def word(text: str) -> bytes:
    """Word numbers the clauses itself, so the numbers are not in the file's text."""
    document = docx.Document()
    title, *paragraphs = text.strip().split("\n\n")
    document.add_heading(title, 0)
    for paragraph in paragraphs:
        if clause := CLAUSE.fullmatch(paragraph):
            numbered = document.add_paragraph(style="List Number")
            numbered.add_run(clause[1]).bold = True
            numbered.add_run(clause[2])
        else:
            document.add_paragraph(paragraph)
    saved, out = io.BytesIO(), io.BytesIO()
    document.save(saved)
    # A zip file records when each part was written, which would change the bytes on every build.
    with zipfile.ZipFile(saved) as parts, zipfile.ZipFile(out, "w") as dated:
        for name in parts.namelist():
            part = zipfile.ZipInfo(name, WRITTEN.timetuple()[:6])
            dated.writestr(part, parts.read(name), zipfile.ZIP_DEFLATED)
    return out.getvalue()


BUILDERS = {"02-lantern-market-retail-lease.pdf": pdf, "03-ironmoss-warehouse-lease.docx": word}

if __name__ == "__main__":
    for name, build in BUILDERS.items():
        text = (SOURCE / name).with_suffix(".txt").read_text(encoding="utf-8")
        (SOURCE.parent / "contracts" / name).write_bytes(build(text))
