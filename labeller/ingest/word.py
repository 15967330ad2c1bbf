"""Word files as Word shows them with every tracked change accepted."""

import zipfile
from collections.abc import Iterator
from io import BytesIO
from typing import Any

import docx
from docx.oxml import parse_xml

from labeller.core.errors import LabellerError
from labeller.ingest import limits
from labeller.ingest.file_text import FileText, Paragraph, lay_out, table_row, tidy
from labeller.ingest.word_numbering import Numbering, Styles, W, is_on, setting

_MC = "{http://schemas.openxmlformats.org/markup-compatibility/2006}"
_MATH_TEXT = "{http://schemas.openxmlformats.org/officeDocument/2006/math}t"
_UNSEEN = {W + tag for tag in ("del", "moveFrom", "pPr", "rPr", "sdtPr", "rt")} | {_MC + "Fallback"}
_CHARACTERS = {W + "noBreakHyphen": "-", **{W + tag: " " for tag in ("tab", "ptab")}}
_BOXES = {"F0FE": "☒", "F0FD": "☒", "F078": "☒", "F0A8": "☐", "F06F": "☐", "F071": "☐"}
_NOTES = {W + "footnoteReference": "footnote", W + "endnoteReference": "endnote"}
_LINE_BREAK = "\0"
"""XML cannot hold this character, so it cannot be mistaken for the document's own."""


def read_word(data: bytes, name: str) -> FileText:
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise LabellerError(f"{name}: has a password or is an old .doc; save it as .docx with no password")
    document = docx.Document(_unpacked(data, name))
    parts = {
        link.reltype.rpartition("/")[2]: link.target_part
        for link in document.part.rels.values()
        if not link.is_external
    }
    roots = {
        kind: parse_xml(parts[kind].blob) for kind in ("numbering", "footnotes", "endnotes") if kind in parts
    }
    reader = _Reader(name, Styles(document.styles.element), roots)
    paragraphs = reader.blocks(document.element.body)
    warnings = []
    if "aFChunk" in parts:
        warnings.append("embeds another document that was not read; open it in Word and save it again")
    return lay_out(paragraphs + reader.notes(), tuple(warnings))


def _unpacked(data: bytes, name: str) -> BytesIO:
    """A copy with only the XML, unpacked within the limits whatever sizes the archive claims."""
    copy, size, tags = BytesIO(), 0, 0
    with zipfile.ZipFile(BytesIO(data)) as source, zipfile.ZipFile(copy, "w") as target:
        limits.check(name, len(source.infolist()), limits.PARTS, "parts")
        for member in {member.filename: member for member in source.infolist()}.values():
            content = b""
            if member.filename.lower().endswith((".xml", ".rels")):
                if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    raise zipfile.BadZipFile("Word packs its parts in no other way")
                size += member.file_size
                limits.check(name, size, limits.UNPACKED_BYTES, "bytes when unpacked")
                with source.open(member) as stream:
                    content = stream.read(member.file_size)
                tags += content.count(b"<")
                limits.check(name, tags, limits.TAGS, "tags")
            target.writestr(member.filename, content)
    return copy


def _children(element: Any, tags: tuple[str, ...]) -> Iterator[Any]:
    """Looks through content controls, insertions and other wrappers."""
    for child in element:
        if child.tag in tags:
            yield child
        elif child.tag not in _UNSEEN:
            yield from _children(child, tags)


class _Reader:
    def __init__(self, name: str, styles: Styles, roots: dict[str, Any]) -> None:
        self._name = name
        self._styles = styles
        self._numbering = Numbering(roots.get("numbering"), styles)
        self._notes = {
            (kind, note.get(W + "id")): note for kind in _NOTES.values() for note in roots.get(kind + "s", ())
        }
        self._cited: dict[tuple[str, str], int] = {}
        self._fields: list[bool] = []
        """For each field that is open, whether its code is still being read rather than its result."""
        self._characters = 0

    def blocks(self, container: Any) -> list[Paragraph]:
        paragraphs: list[Paragraph] = []
        pieces: list[str] = []
        boxes: list[Any] = []
        for block in _children(container, (W + "p", W + "tbl")):
            if block.tag == W + "tbl":
                paragraphs += self._paragraph(None, pieces, boxes)
                for row in _children(block, (W + "tr",)):
                    if setting(row, "trPr", "del") is None:
                        paragraphs += table_row(self.blocks(cell) for cell in _children(row, (W + "tc",)))
                continue
            self._inline(block, pieces, boxes)
            properties = block.find(W + "pPr")
            # With its paragraph mark deleted, a paragraph runs on into the next and takes no number.
            deleted = any(setting(properties, "rPr", change) is not None for change in ("del", "moveFrom"))
            # Nor does Word number a paragraph that holds only a section break.
            only_a_break = setting(properties, "sectPr") is not None and not any(pieces)
            if not deleted and not only_a_break:
                paragraphs += self._paragraph(properties, pieces, boxes)
        return paragraphs + self._paragraph(None, pieces, boxes)

    def notes(self) -> list[Paragraph]:
        """Footnotes and endnotes follow the body, so that they interrupt no sentence."""
        paragraphs: list[Paragraph] = []
        for key, count in list(self._cited.items()):
            if words := " ".join(paragraph.text for paragraph in self.blocks(self._notes[key])):
                paragraphs.append(Paragraph(f"[{count}] {words}"))
        return paragraphs

    def _paragraph(self, properties: Any, pieces: list[str], boxes: list[Any]) -> list[Paragraph]:
        """Uses up `pieces` and `boxes`."""
        style = setting(properties, "pStyle")
        label, depth = self._numbering.label(properties, style)
        outline = setting(properties, "outlineLvl") or self._styles.setting(style, "pPr", "outlineLvl")
        heading = outline not in (None, "9") or self._styles.setting(style, "name") == "Title"
        lines = [line for piece in "".join(pieces).split(_LINE_BREAK) if (line := tidy(piece))]
        if label := tidy(label):
            lines[:1] = [" ".join([label, *lines[:1]])]
        self._characters += sum(map(len, lines))
        limits.check(self._name, self._characters, limits.CHARACTERS, "characters")
        paragraphs = [Paragraph(line, heading and not index, depth > 0) for index, line in enumerate(lines)]
        for box in boxes:
            paragraphs += self.blocks(box)
        pieces.clear()
        boxes.clear()
        return paragraphs

    def _inline(self, element: Any, pieces: list[str], boxes: list[Any]) -> None:
        for child in element:
            tag = child.tag
            if tag in _UNSEEN or (tag == W + "r" and is_on(setting(child, "rPr", "vanish"))):
                continue
            if tag == W + "txbxContent":
                boxes.append(child)
            elif tag == W + "fldChar":
                pieces.append(self._field(child))
            elif len(child) and tag != W + "t":
                self._inline(child, pieces, boxes)
            elif not (self._fields and self._fields[-1]):
                pieces.append(self._characters_of(child))

    def _characters_of(self, element: Any) -> str:
        tag = element.tag
        if tag in (W + "t", _MATH_TEXT):
            return element.text or ""
        if tag in (W + "br", W + "cr"):
            return _LINE_BREAK
        if tag == W + "sym":
            return _BOXES.get(element.get(W + "char", "").upper(), "")
        if tag in _NOTES and (key := (_NOTES[tag], element.get(W + "id"))) in self._notes:
            return f"[{self._cited.setdefault(key, len(self._cited) + 1)}]"
        return _CHARACTERS.get(tag, "")

    def _field(self, element: Any) -> str:
        """Follows a field's start, result and end. A check box or drop-down has its value in the start."""
        step = element.get(W + "fldCharType")
        if step != "begin":
            self._fields[-1:] = [False] if step == "separate" and self._fields else []
            return ""
        self._fields.append(True)
        if (box := element.find(f"{W}ffData/{W}checkBox")) is not None:
            checked = setting(box, "checked")
            return "☒" if is_on(setting(box, "default") if checked is None else checked) else "☐"
        if (choices := element.find(f"{W}ffData/{W}ddList")) is not None:
            entries = {
                str(i): entry.get(W + "val", "") for i, entry in enumerate(choices.findall(W + "listEntry"))
            }
            return str(entries.get(setting(choices, "result") or "0", ""))
        return ""
