"""What Word prints within a paragraph: text, symbols, fields and equations."""

from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from labeller.ingest.runs import TextRun
from labeller.ingest.symbol_fonts import UNKNOWN_SYMBOL, from_symbol_font, is_symbol_font
from labeller.ingest.word_equations import STRUCTURES, M, written_out
from labeller.ingest.word_fields import PAGE_FIELDS, Fields, chosen_option, field_name
from labeller.ingest.word_notes import REFERENCES, Notes
from labeller.ingest.word_notices import Omission
from labeller.ingest.word_styles import Look, Styles
from labeller.ingest.word_xml import W, descendant, is_on, setting

PAGE_FIELD = "\1"
"""Stands for a page's number in a margin. XML cannot hold this character."""

_MC = "{http://schemas.openxmlformats.org/markup-compatibility/2006}"
_DRAWING = "{http://schemas.openxmlformats.org/drawingml/2006/main}"
_VML = "{urn:schemas-microsoft-com:vml}"
_W14 = "{http://schemas.microsoft.com/office/word/2010/wordml}"
_EMOJI = "{http://schemas.microsoft.com/office/word/2015/wordml/symex}"
UNPRINTED = {W + tag for tag in ("pPr", "rPr", "sdtPr", "sdtEndPr", "rt")} | {_MC + "Fallback"}
DELETIONS = (W + "del", W + "moveFrom")
_TEXTS = (W + "t", W + "delText", M + "t")
_CHARACTERS = {W + "noBreakHyphen": "-", W + "tab": " ", W + "ptab": " "}
_OMITTED = {
    _DRAWING + "blip": Omission.PICTURE,
    _VML + "imagedata": Omission.PICTURE,
    W + "contentPart": Omission.PICTURE,
    _W14 + "contentPart": Omission.PICTURE,
    W + "object": Omission.OBJECT,
    "{http://schemas.openxmlformats.org/drawingml/2006/chart}chart": Omission.OBJECT,
    "{http://schemas.microsoft.com/office/drawing/2014/chartex}chart": Omission.OBJECT,
    "{http://schemas.openxmlformats.org/drawingml/2006/diagram}relIds": Omission.OBJECT,
    W + "commentReference": Omission.COMMENT,
}


class Place(NamedTuple):
    """What the elements around a run say about it."""

    deleted: bool = False
    margin: bool = False
    on_white: bool = False
    """Whether there is surely no colour behind it."""
    table_style: str | None = None
    style: str | None = None
    heading_depth: int | None = None


@dataclass
class OpenParagraph:
    """A paragraph being gathered."""

    lines: list[list[TextRun]] = field(default_factory=lambda: [[]])
    boxes: list[tuple[Any, Place]] = field(default_factory=list)
    label: TextRun | None = None
    heading: bool = False
    nested: bool = False
    gap: bool = False
    """Whether the next letter or digit must be kept apart from the last."""
    lowered: bool = False

    def is_live(self) -> bool:
        return any(run.text.strip() and not run.struck for line in self.lines for run in line)


@dataclass
class _Field:
    start: Any
    code: list[str] = field(default_factory=list)
    in_code: bool = True
    has_result: bool = False
    is_page_number: bool = False

    def end_code(self) -> None:
        if self.in_code:
            self.in_code, self.is_page_number = False, field_name("".join(self.code)) in PAGE_FIELDS


def _capitals(text: str) -> str:
    """As Word draws them: ß and the µ of a unit stay as they are."""
    return "".join(letter if letter in "ßµ" else letter.upper() for letter in text)


def _is_watermark(element: Any) -> bool:
    return setting(element, "sdtPr", "docPartObj", "docPartGallery") == "Watermarks" or any(
        "watermark" in (shape.get("id", "") + shape.get("name", "")).lower()
        for shape in element.iter(_VML + "shape", "{*}docPr")
        if element.tag != W + "sdt"
    )


class RunReader:
    def __init__(
        self,
        styles: Styles,
        fields: Fields,
        notes: Notes,
        omissions: Counter[Omission],
        bullets: dict[str, str],
    ) -> None:
        self._bullets = bullets
        self._styles, self._fields, self._notes, self._omissions = styles, fields, notes, omissions
        self._open: list[_Field] = []
        self._in_code = 0
        """How many of the open fields are still in their code, which is not printed."""
        self._after_hidden = False

    def admit_control(self, control: Any, place: Place) -> bool:
        if place.margin and _is_watermark(control):
            self._omissions[Omission.WATERMARK] += 1
            return False
        if is_on(setting(control, "sdtPr", "showingPlcHdr")) and not place.deleted:
            self._omissions[Omission.PROMPT] += any(
                (text.text or "").strip() for text in control.iter(W + "t")
            )
        return True

    def read(self, children: Any, draft: OpenParagraph, place: Place, look: Look) -> None:
        for child in children:
            if isinstance(child, str):
                self._print(child, draft, place, look)
            elif child.tag in (W + "r", M + "r"):
                own = self._styles.look(descendant(child, "rPr"), place.style, place.table_style)
                self.read(child, draft, place, own)
            elif child.tag in _TEXTS:
                text = child.text or ""
                # A table of contents copies a heading's bullet without its font.
                is_bullet = text in self._bullets and not is_symbol_font(look.font) and not draft.is_live()
                text = self._bullets[text] if is_bullet else self._shapes(look.font, text)
                self._print(_capitals(text) if look.capitals else text, draft, place, look)
            elif child.tag not in UNPRINTED:
                self._element(child, draft, place, look)

    def _element(self, element: Any, draft: OpenParagraph, place: Place, look: Look) -> None:
        tag = element.tag
        unseen = place.deleted or look.hidden or self._in_code > 0
        if tag in DELETIONS:
            self.read(element, draft, place._replace(deleted=True), look)
        elif tag in (W + "br", W + "cr"):
            if not unseen:
                draft.lines.append([])
            elif place.deleted:
                self._print(" ", draft, place, look)
        elif tag == W + "fldChar":
            self._field_step(element, draft, place, look)
        elif tag in (W + "instrText", W + "delInstrText"):
            if self._open and self._open[-1].in_code:
                self._open[-1].code.append(element.text or "")
        elif tag == W + "fldSimple":
            look = self._styles.look(descendant(element, "r", "rPr"), place.style, place.table_style)
            self._open.append(_Field(element, [element.get(W + "instr", "")]))
            self._open[-1].end_code()
            self.read(element, draft, place, look)
            self._end_field(draft, place, look)
        elif tag == W + "sdt":
            self._control(element, draft, place, look)
        elif tag == W + "sym":
            self._print(
                self._symbol(element.get(W + "font", ""), element.get(W + "char")), draft, place, look
            )
        elif tag == _EMOJI + "symEx":
            self._print(self._symbol("", element.get(_EMOJI + "char")), draft, place, look)
        elif tag in _CHARACTERS:
            self._print(_CHARACTERS[tag], draft, place, look)
        elif tag in REFERENCES:
            if not unseen:
                self._print(self._notes.mark(element), draft, place, replace(look, raised=False))
        elif tag in _OMITTED:
            self._omissions[_OMITTED[tag]] += not (unseen or look.struck)
        elif tag in (W + "pict", W + "drawing") and place.margin and _is_watermark(element):
            self._omissions[Omission.WATERMARK] += 1
        elif tag == _VML + "textpath":
            if place.margin:
                self._omissions[Omission.WATERMARK] += bool(element.get("string"))
            elif words := element.get("string"):
                self._print(f" {words} ", draft, place, look)
        elif tag == W + "txbxContent":
            if not look.hidden:
                draft.boxes.append((element, place))
        elif tag in STRUCTURES:
            # A space keeps 1 and 1/2 from becoming 11/2, and 1/2 and 5 from becoming 1/25.
            draft.gap |= tag == M + "f"
            self.read(written_out(element), draft, place, look)
            draft.gap |= tag in (M + "f", M + "sup", M + "sub")
        else:
            self.read(element, draft, place, look)

    def _print(self, text: str, draft: OpenParagraph, place: Place, look: Look) -> None:
        line = draft.lines[-1]
        if not text or self._in_code:
            return
        if self._open and text.strip():
            self._open[-1].has_result = True
            if place.margin and self._open[-1].is_page_number:
                return
        if look.hidden or (look.white and place.on_white):
            if text.strip():
                self._omissions[Omission.HIDDEN] += not (self._after_hidden or place.deleted)
                self._after_hidden = True
            if not look.hidden:
                line.append(TextRun(" "))
            return
        self._after_hidden = self._after_hidden and not text.strip()
        last = line[-1].text[-1] if line else ""
        # A lowered digit would join a number as a raised one does.
        apart = draft.gap or (look.lowered and not draft.lowered and last.isdecimal())
        if apart and last.isalnum() and text[0].isalnum():
            text = f" {text}"
        draft.gap, draft.lowered = False, look.lowered
        line.append(TextRun(text, look.struck or place.deleted, look.raised))

    def _shapes(self, font: str, text: str) -> str:
        shown = from_symbol_font(font, text)
        if UNKNOWN_SYMBOL in shown:
            self._omissions[Omission.SYMBOL] += shown.count(UNKNOWN_SYMBOL)
        return shown

    def _symbol(self, font: str, code: str | None) -> str:
        try:
            return self._shapes(font, chr(max(int(code or "", 16), ord(" "))))
        except (ValueError, OverflowError):
            return self._shapes(font, UNKNOWN_SYMBOL)

    def _control(self, control: Any, draft: OpenParagraph, place: Place, look: Look) -> None:
        box = control.find(f"{W}sdtPr/{_W14}checkbox")
        # A box is normally drawn by its content, which other programs may leave out.
        if box is not None and next(control.iter(W + "t", W + "delText", W + "sym"), None) is None:
            checked = box.find(_W14 + "checked")
            ticked = checked is not None and is_on(checked.get(_W14 + "val", ""))
            self._print("☒" if ticked else "☐", draft, place, look)
        elif self.admit_control(control, place):
            self.read(control, draft, place, look)

    def _field_step(self, element: Any, draft: OpenParagraph, place: Place, look: Look) -> None:
        step = element.get(W + "fldCharType")
        if step == "begin":
            self._open.append(_Field(element))
            self._in_code += 1
        elif self._open and step == "separate":
            self._in_code -= self._open[-1].in_code
            self._open[-1].end_code()
        elif step == "end":
            self._end_field(draft, place, look)

    def _end_field(self, draft: OpenParagraph, place: Place, look: Look) -> None:
        if not self._open:
            return
        ended = self._open.pop()
        self._in_code -= ended.in_code
        ended.end_code()
        if place.margin and ended.is_page_number:
            self._print(PAGE_FIELD, draft, place, replace(look, raised=False))
        elif not place.deleted:
            code = "".join(ended.code)
            result = chosen_option(ended.start) or self._fields.result(code, place.heading_depth)
            if not ended.has_result:
                self._omissions[Omission.FIELD] += result is None
                self._print(self._shapes("", result or ""), draft, place, look)

    def close_fields(self) -> None:
        """A field whose code never ends has taken the text after it."""
        self._omissions[Omission.FIELD] += self._in_code
        self._open, self._in_code = [], 0
