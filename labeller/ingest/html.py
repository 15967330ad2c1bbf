"""HTML as a browser would show it, including EDGAR exhibits in their SGML wrapper."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from labeller.core.errors import LabellerError
from labeller.ingest import limits
from labeller.ingest.css import NO_MATCH, MatchedStyles, Stylesheet
from labeller.ingest.file_text import PAGE_NUMBER, FileText, Paragraph, lay_out, tidy
from labeller.ingest.html_counters import Counters, integer
from labeller.ingest.html_look import LOOK_ATTRIBUTES, Look, look_of
from labeller.ingest.html_margins import without_margins
from labeller.ingest.html_runs import FIELD_EDGE, Piece, paragraphs_of
from labeller.ingest.html_source import STRIKE_END, Declarations, parse, unwrapped, with_strike_ends
from labeller.ingest.symbol_fonts import UNKNOWN_SYMBOL, from_symbol_font
from labeller.ingest.tables import TableCell, table

_NOT_TEXT = frozenset(
    ("title", "script", "style", "template", "datalist", "rt", "rp", "annotation", "ix:header", "sec-header")
)
_EMBEDDED = frozenset(("iframe", "frame", "object", "embed"))
_NOT_FILLED_IN = frozenset(
    ("hidden", "password", "submit", "reset", "button", "image", "file", "range", "color")
)
_NEW_PAGE = ("always", "page", "left", "right")
_DECLARES = re.compile(r"<(?:style|link)\b", re.IGNORECASE)
_BANNER = re.compile(r"(?i:exhibit|ex-) ?[\d.]+\w?")
_PRIVATE_USE = re.compile("[\uf020-\uf0ff]")
_AS_BYTES = {ord(bytes([code]).decode("cp1252", "replace")): code for code in range(0x80, 0xA0)}
"""A symbol font's codes from 128 to 159 arrive as the characters that Windows-1252 has there."""


def read_html(source: str, name: str, notices: tuple[str, ...] = ()) -> FileText:
    limits.check(name, source.count("<"), limits.TAGS, "tags")
    source = unwrapped(source)
    declarations = Declarations()
    if _DECLARES.search(source):
        parse(source, declarations)
    limits.check(name, sum(map(len, declarations.sheets)), limits.MARKDOWN_BYTES, "characters of styles")
    marked = with_strike_ends(source)
    page = _Page(name, Stylesheet(declarations.sheets, name), declarations.links_a_sheet, bool(marked))
    parse(marked or source, page)
    paragraphs, running = without_margins(page.flows[0], page.breaks)
    texts = [paragraph.text for paragraph in paragraphs if paragraph.text]
    if page.images and all(_BANNER.fullmatch(text) or PAGE_NUMBER.fullmatch(text) for text in texts):
        raise LabellerError(f"{name}: has images and no text; add the images themselves, to be read by OCR")
    if paragraphs and not texts:
        raise LabellerError(f"{name}: all of its text is struck out; add the version that is in force")
    repeated = (f"“{text}” repeats in the pages' margin, and is kept only once" for text in running)
    return lay_out(paragraphs, (*notices, *_notices(page, sum(map(len, texts))), *repeated))


@dataclass(slots=True)
class _Element:
    tag: str
    attributes: Any
    match: MatchedStyles
    look: Look
    is_text: bool = True
    children: int = 0
    plain_before: int = 0
    """How many pieces that are neither bold nor underlined were printed before it."""


class _Page:
    """Receives the parser's events."""

    def __init__(self, name: str, styles: Stylesheet, links_a_sheet: bool, has_strike_ends: bool) -> None:
        self.styles = styles
        self.links_a_sheet = links_a_sheet
        self.counters = Counters()
        self.flows: list[list[Paragraph]] = [[]]
        """The page's paragraphs, then those of each open cell."""
        self.breaks: dict[int, bool] = {}
        self.hidden: list[str] = []
        self.images = self.embedded = self.unknown_symbols = 0
        self.has_text_layer = False
        self._name = name
        unknown = links_a_sheet or styles.has_unknown_backgrounds
        self._open = [_Element("", {}, NO_MATCH, Look(background=None) if unknown else Look())]
        self._tables: list[list[list[TableCell]]] = []
        self._pieces: list[Piece] = []
        self._marker: list[Piece] = []
        self._options: list[tuple[bool, list[str]]] | None = None
        self._feet: dict[int, range] = {}
        """For each open table by its depth, the rows that are printed last wherever they are written."""
        self._strikes: list[tuple[int, bool]] | None = [] if has_strike_ends else None
        """For each <s> that has not met its </s>, how many cells are open, and whether it strikes."""
        self._looks: dict[tuple[object, ...], Look] = {}
        self._after_image = False
        self._break_waits = False
        self._characters = self._plain = 0

    def start(self, tag: str, attributes: Any) -> None:
        parent = self._open[-1]
        match = self.styles.match(parent.match, tag, attributes)
        key = (
            parent.look,
            tag,
            id(match),
            *(pair for pair in attributes.items() if pair[0] in LOOK_ATTRIBUTES),
        )
        look = self._looks.get(key) or self._looks.setdefault(
            key, look_of(parent.look, tag, attributes, match.own)
        )
        if self._strikes is not None and tag in ("s", "strike"):
            self._strikes.append((len(self.flows), look.struck))
        elif self._strikes and tag == STRIKE_END:
            self._strikes.pop()
        parent.children += 1
        if parent.tag == "msup" and parent.children == 2:
            look = look._replace(raised=True)
        element = _Element(tag, attributes, match, look, parent.is_text and tag not in _NOT_TEXT)
        element.plain_before = self._plain
        self._open.append(element)
        limits.check(self._name, len(self._open), limits.OPEN_TAGS, "tags inside one another")
        if tag == "option" and self._options is not None:
            self._options.append(("selected" in attributes, []))
        if look.hidden or not element.is_text:
            return
        self._edge(element, "break-before")
        if parent.tag == "mfrac":
            self._pieces.append(("/" if parent.children == 2 else FIELD_EDGE, look))
        self._start_structure(element)
        self._start_content(tag, attributes)
        if match.parts:
            self._generate(element, "before")

    def end(self, tag: str) -> None:
        element = self._open[-1]
        if element.is_text and not element.look.hidden:
            if element.match.parts:
                self._generate(element, "after")
            self._end_content(element)
            self._edge(element, "break-after")
            self._end_structure(element)
        self.counters.leave(len(self._open))
        self._open.pop()

    def data(self, text: str) -> None:
        element = self._open[-1]
        look = element.look
        if not element.is_text:
            return
        if self._options is not None:
            if self._options:
                self._options[-1][1].append(text)
        elif text.isspace():
            if not look.hidden:
                self._pieces.append((text, look))
        elif look.tiny and look.is_faint and self._after_image and not look.hidden:
            # Filings that are pictures of pages carry each page's words below it in this way.
            self.has_text_layer = True
            self._pieces.append((text, look))
        elif look.hidden or look.invisible or look.tiny or look.is_faint:
            if words := tidy(text):
                self.hidden.append(words)
            # Unless it is taken out of the line, it leaves a gap.
            if words and not look.hidden and not look.tiny:
                self._pieces.append((" ", look))
        else:
            self._after_image = False
            self._print(text, look)

    def close(self) -> None:
        self._flush()

    def _print(self, text: str, look: Look) -> None:
        if look.symbol_font or _PRIVATE_USE.search(text):
            text = from_symbol_font(look.symbol_font, text.translate(_AS_BYTES) if look.symbol_font else text)
            self.unknown_symbols += text.count(UNKNOWN_SYMBOL)
        if self._strikes and self._strikes[-1][1]:
            look = look._replace(struck=True)
        self._plain += not (look.bold or look.underlined)
        self._pieces.append((self._counted(text), look))

    def _counted(self, text: str) -> str:
        """Styles can print a long text any number of times."""
        self._characters += len(text)
        limits.check(self._name, self._characters, limits.HTML_BYTES, "characters")
        return text

    def _edge(self, element: _Element, page_break: str) -> None:
        if element.look.is_block:
            self._flush()
        elif element.look.spaced:
            self._pieces.append((" ", element.look))
        new_page = element.tag == "page" or element.match.own.get(page_break) in _NEW_PAGE
        if (new_page or element.tag == "hr") and len(self.flows) == 1:
            index = len(self.flows[0])
            self.breaks[index] = new_page or self.breaks.get(index, False)
        elif new_page:
            self._break_waits = True

    def _start_structure(self, element: _Element) -> None:
        display, style, depth = element.look.display, element.match.own, len(self._open)
        if element.tag in ("ol", "ul"):
            self.counters.open_list(element.tag, element.attributes, style, depth)
        self.counters.count(style, depth)
        if element.tag == "tfoot" and self._tables:
            self._feet[len(self._tables)] = range(len(self._tables[-1]), 0)
        if display == "list-item":
            marker = self.counters.marker(element.attributes, style, depth)
            if content := element.match.parts.get("marker", {}).get("content"):
                marker = self.counters.content(content, element.attributes) + " "
            self._marker += [(self._counted(marker), Look(struck=element.look.struck))]
        elif display == "table":
            self._tables.append([])
        elif display == "table-row" and self._tables:
            self._tables[-1].append([])
        elif display == "table-cell":
            self.flows.append([])
        depth = max(len(self.flows), len(self._tables), len(self.counters.lists))
        limits.check(self._name, depth, limits.NESTING, "tables or lists inside one another")

    def _end_structure(self, element: _Element) -> None:
        display = element.look.display
        if element.tag in ("ol", "ul"):
            self.counters.lists.pop()
        if element.tag == "tfoot" and (foot := self._feet.get(len(self._tables))) is not None:
            self._feet[len(self._tables)] = range(foot.start, len(self._tables[-1]))
        if display == "list-item":
            self._marker = []
        elif display == "table":
            foot, rows = self._feet.pop(len(self._tables), range(0)), self._tables.pop()
            rows = rows[: foot.start] + rows[foot.stop :] + rows[foot.start : foot.stop]
            self.flows[-1] += table(rows, self._name)
            # Some filings put a page's number and the break after it in one table.
            if self._break_waits and len(self.flows) == 1:
                self.breaks[len(self.flows[0])], self._break_waits = True, False
        elif display == "table-cell":
            self._end_cell(element, self.flows.pop())

    def _end_cell(self, element: _Element, paragraphs: list[Paragraph]) -> None:
        while self._strikes and self._strikes[-1][0] > len(self.flows):
            self._strikes.pop()
        if not self._tables:
            self.flows[-1] += paragraphs
            return
        rows = self._tables[-1]
        if not rows:
            rows.append([])
        columns, down = (integer(element.attributes.get(name), 1) for name in ("colspan", "rowspan"))
        header = element.tag == "th" or any(above.tag == "thead" for above in self._open[-3:])
        rows[-1].append(
            TableCell(paragraphs, columns, down or limits.TAGS, header, self._plain == element.plain_before)
        )

    def _start_content(self, tag: str, attributes: Any) -> None:
        if tag in ("img", "svg", "canvas"):
            if min(integer(attributes.get(side), 3) for side in ("width", "height")) > 2:
                self.images += 1
                self._after_image = True
        elif tag in _EMBEDDED:
            self.embedded += 1
        elif tag == "select":
            self._options = []
        elif tag == "q":
            self.data("“")
        elif tag == "textarea":
            self._gap()
        elif tag == "mrow" and self._open[-2].tag == "mfrac":
            self.data("(")
        elif tag == "input":
            kind = attributes.get("type", "").lower()
            if kind in ("checkbox", "radio"):
                self.data(" ☒ " if "checked" in attributes else " ☐ ")
            elif kind not in _NOT_FILLED_IN:
                self._fill(attributes.get("value", ""))

    def _end_content(self, element: _Element) -> None:
        if element.tag == "select" and self._options is not None:
            options, self._options = self._options, None
            chosen = [words for selected, words in options if selected]
            if "multiple" not in element.attributes:
                # A drop-down with no choice shows its first option.
                chosen = chosen[-1:] or [words for _, words in options[:1]]
            self._fill(", ".join(tidy("".join(words)) for words in chosen))
        elif element.tag == "q":
            self.data("”")
        elif element.tag in ("textarea", "mfrac"):
            self._gap()
        elif element.tag == "mrow" and self._open[-2].tag == "mfrac":
            self.data(")")

    def _fill(self, value: str) -> None:
        if value:
            self._gap()
            self.data(value)
            self._gap()

    def _gap(self) -> None:
        self._pieces.append((FIELD_EDGE, self._open[-1].look))

    def _generate(self, element: _Element, part: str) -> None:
        style = element.match.parts.get(part, {})
        look = look_of(element.look, "", {}, style)
        if "content" in style and not look.hidden:
            self.counters.count(style, len(self._open) + 1)
            text = self.counters.content(style["content"], element.attributes)
            is_number = element.tag == "li" or (element.look.is_block and "counter" in style["content"])
            if part == "before" and is_number:
                self._marker.append((self._counted(text) + " ", look))
            elif text:
                self._print(text, look)

    def _flush(self) -> None:
        pieces, self._pieces = self._pieces, []
        if all(text.isspace() for text, _ in pieces):
            return
        nested = len(self.counters.lists) > 1
        paragraphs = paragraphs_of(pieces, nested, self._name)
        if paragraphs and self._marker:
            if not any(paragraph.text for paragraph in paragraphs):
                self._marker = [(text, look._replace(struck=True)) for text, look in self._marker]
            paragraphs, self._marker = paragraphs_of(self._marker + pieces, nested, self._name), []
        self.flows[-1] += paragraphs


def _notices(page: _Page, length: int) -> Iterator[str]:
    if page.hidden:
        words = " ".join(page.hidden[:60])
        yield f"hidden text is left out: “{words[:60]}{'…' * (len(words) > 60)}”"
    images = "1 image" if page.images == 1 else f"{page.images:,} images"
    if page.has_text_layer:
        yield f"has {images} of pages; the text is the hidden text filed with them, and may differ"
    elif page.images > 1 and length < 100 * page.images:
        yield f"has {images} and little text; if they are pages, add them to be read by OCR"
    elif page.images:
        yield f"{images} {'was' if page.images == 1 else 'were'} not read"
    if page.embedded:
        yield "embeds another page or file that was not read; add that too"
    if page.unknown_symbols:
        yield f"has symbols that are not known, which read as {UNKNOWN_SYMBOL}"
    if page.counters.has_unknown_numbers:
        yield "the numbers of a list that counts down were not read"
    if page.links_a_sheet:
        yield "its linked stylesheet was not read, so text that it hides or strikes is kept"
    if page.styles.skipped:
        selector = tidy(page.styles.skipped[0])[:60]
        yield f"the style rule “{selector}” was not applied; check what it hides, strikes or numbers"
