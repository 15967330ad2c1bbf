"""HTML as a browser would show it, including EDGAR exhibits in their SGML wrapper."""

import re
from dataclasses import dataclass, replace
from typing import Any

from lxml import etree

from labeller.core.errors import LabellerError
from labeller.ingest import limits
from labeller.ingest.file_text import PAGE_NUMBER, FileText, Paragraph, lay_out, table_row, tidy
from labeller.ingest.number_styles import spell

_WRAPPER = re.compile(r"<(?:TYPE|SEQUENCE|FILENAME|DESCRIPTION)>[^<\n]*|</?(?:DOCUMENT|TEXT)>")
_CLOSERS = re.compile(r"</(?:body|html)\s*>", re.IGNORECASE)
_HEADINGS = frozenset(f"h{level}" for level in range(1, 7))
_BLOCKS = _HEADINGS | {
    *("address", "article", "aside", "blockquote", "br", "caption", "center", "dd", "details", "div", "dl"),
    *("dt", "fieldset", "figcaption", "figure", "footer", "form", "header", "hr", "legend", "li", "main"),
    *("nav", "ol", "p", "page", "pre", "section", "summary", "table", "td", "th", "tr", "ul"),
}
_UNSEEN = frozenset(("title", "script", "style", "template", "del", "ix:header", "sec-header"))
_HIDDEN = re.compile(r"display\s*:\s*none")
_SPACED = re.compile(r"display\s*:\s*inline-block|(?:padding|margin)-(?:left|right)\s*:\s*[1-9]")
_INLINE = re.compile(r"display\s*:\s*inline")
_PAGE_BREAK = re.compile(r"break-(?:before|after)\s*:\s*(?:always|page)")
_LIST_STYLE = re.compile(r"(lower|upper)-(alpha|latin|roman)")
_FORMS = {"a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman"}
_BANNER = re.compile(r"(?i:exhibit|ex-) ?[\d.]+\w?")


@dataclass
class _List:
    form: str | None
    count: int


def read_html(source: str, name: str) -> FileText:
    limits.check(name, source.count("<"), limits.TAGS, "tags")
    if "<TEXT>" in source:
        source = _WRAPPER.sub("", source)
        if not re.search(r"<(?:html|p|div|br)\b", source, re.IGNORECASE):
            source = f"<pre>{source}</pre>"
    # Events rather than a tree: libxml2 silently drops whatever a tree would nest too deeply.
    page = _Page(name)
    parser = etree.HTMLParser(target=page, encoding="utf-8", huge_tree=True, no_network=True)
    etree.fromstring(f"<html>{_CLOSERS.sub('', source)}".encode(), parser)
    paragraphs = page.paragraphs()
    if page.images and all(_BANNER.fullmatch(p.text) or PAGE_NUMBER.fullmatch(p.text) for p in paragraphs):
        raise LabellerError(f"{name}: has images and no text; OCR the images and add the result")
    file_text = lay_out(paragraphs)
    if page.images > 1 and len(file_text.text) < 100 * page.images:
        warning = f"has {page.images} images and little text; if they are pages, OCR them"
        return replace(file_text, notices=(warning,))
    return file_text


class _Page:
    """Receives the parser's events."""

    def __init__(self, name: str) -> None:
        self.images = 0
        self._name = name
        self._open: list[tuple[str, bool, bool]] = []
        self._flows: list[list[Paragraph]] = [[]]
        self._rows: list[list[list[Paragraph]]] = []
        self._lists: list[_List] = []
        self._pieces: list[str] = []
        self._label = ""
        self._page_breaks: set[int] = set()
        self._hidden = self._headings = self._preformatted = 0

    def start(self, tag: str, attributes: Any) -> None:
        style = attributes.get("style", "").lower()
        hidden = bool(self._hidden or tag in _UNSEEN or "hidden" in attributes or _HIDDEN.search(style))
        block = tag in _BLOCKS and not (tag in ("div", "p") and _INLINE.search(style))
        self._open.append((" " if _SPACED.search(style) else "", block, hidden))
        limits.check(self._name, len(self._open), limits.OPEN_TAGS, "tags inside one another")
        if hidden:
            self._hidden += 1
            return
        if block:
            self._flush()
        self._pieces.append(self._open[-1][0])
        if tag in ("hr", "page") or _PAGE_BREAK.search(style):
            self._page_breaks.add(len(self._flows[0]))
        self._count(tag, 1)
        if tag == "img":
            self.images += 1
        elif tag == "input" and attributes.get("type") in ("checkbox", "radio"):
            self.data("☒ " if "checked" in attributes else "☐ ")
        elif tag == "input" and attributes.get("type", "text") in ("text", "date", "number", "email"):
            self.data(attributes.get("value", ""))
        elif tag == "tr":
            self._rows.append([])
        elif tag in ("td", "th"):
            self._flows.append([])
        elif tag in ("ol", "ul"):
            form = _list_form(attributes.get("type", ""), style) if tag == "ol" else None
            self._lists.append(_List(form, _integer(attributes.get("start"), 1) - 1))
        elif tag == "li" and self._lists:
            items = self._lists[-1]
            items.count = _integer(attributes.get("value"), items.count + 1)
            stop = ")" if attributes.get("data-stop") == ")" else "."
            self._label = f"{spell(items.count, items.form)}{stop} " if items.form else "• "
            if re.search(r"list-style(?:-type)?\s*:\s*none", style) or items.form == "none":
                self._label = ""
        depth = max(len(self._flows), len(self._rows), len(self._lists))
        limits.check(self._name, depth, limits.NESTING, "tables or lists inside one another")

    def end(self, tag: str) -> None:
        space, block, hidden = self._open.pop()
        if hidden:
            self._hidden -= 1
            return
        self._pieces.append(space)
        if block:
            self._flush()
        self._count(tag, -1)
        if tag in ("td", "th"):
            cell = self._flows.pop()
            if self._rows:
                self._rows[-1].append(cell)
            else:
                self._flows[-1] += cell
        elif tag == "tr":
            self._flows[-1] += table_row(self._rows.pop())
        elif tag in ("ol", "ul"):
            self._lists.pop()
        elif tag == "li":
            self._label = ""

    def data(self, text: str) -> None:
        if not self._hidden:
            self._pieces.append(text)

    def close(self) -> None:
        self._flush()

    def paragraphs(self) -> list[Paragraph]:
        """Less page numbers, and with the sentences that a page break cut put together again."""
        kept: list[tuple[Paragraph, list[str]]] = []
        broken = False
        for index, paragraph in enumerate(self._flows[0]):
            broken = broken or index in self._page_breaks
            if (broken or index + 1 in self._page_breaks) and PAGE_NUMBER.fullmatch(paragraph.text):
                continue
            carries_on = paragraph.text[0].islower() and paragraph.text[1:2] not in (".", ")")
            if broken and kept and carries_on and not kept[-1][1][-1].endswith((".", ":")):
                kept[-1][1].append(paragraph.text)
            else:
                kept.append((paragraph, [paragraph.text]))
            broken = False
        return [replace(paragraph, text=" ".join(pieces)) for paragraph, pieces in kept]

    def _count(self, tag: str, step: int) -> None:
        if tag in _HEADINGS:
            self._headings += step
        elif tag == "pre":
            self._preformatted += step

    def _flush(self) -> None:
        text = "".join(self._pieces)
        self._pieces.clear()
        for piece in re.split(r"\n[^\S\n]*\n", text) if self._preformatted else [text]:
            if piece and (words := tidy(piece)):
                nested = len(self._lists) > 1
                self._flows[-1].append(Paragraph(self._label + words, self._headings > 0, nested))
                self._label = ""


def _list_form(kind: str, style: str) -> str:
    if styled := _LIST_STYLE.search(style):
        return styled[1] + ("Roman" if styled[2] == "roman" else "Letter")
    return "none" if re.search(r"list-style(?:-type)?\s*:\s*none", style) else _FORMS.get(kind, "decimal")


def _integer(value: str | None, default: int) -> int:
    return int(value) if value and value.isdecimal() and len(value) < 10 else default
