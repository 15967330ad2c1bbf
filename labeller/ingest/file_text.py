"""What every reader hands over: text, and what the file's formatting says about it."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from labeller.core.boxes import PageBoxes
from labeller.core.layout import NO_LAYOUT, Layout, Struck, Table
from labeller.ingest.outline_words import PAGE_LINK, PAGE_WORD

_INVISIBLE = re.compile("[\xad\u200b\u2060\ufeff]")
_UNSTORABLE = re.compile("[\0\ud800-\udfff\ufffe\uffff]")
_LIGATURE = re.compile("[\ufb00-\ufb06]")

PAGE_NUMBER = re.compile(
    rf"[-–—\[( ]{{0,3}}(?:(?i:{PAGE_WORD}) ?)?(?:(?:[A-Z]-)?\d{{1,3}}|[ivx]{{1,5}})"
    rf"(?: ?(?:/|{PAGE_LINK}) ?\d{{1,4}})?[-–—\]) ]{{0,3}}"
)


@dataclass(frozen=True)
class FileText:
    text: str
    pages: tuple[int, ...] = ()
    headings: tuple[int, ...] = ()
    """Where paragraphs styled as headings start."""
    nested: frozenset[int] = frozenset()
    """Where the items of inner lists start."""
    notices: tuple[str, ...] = ()
    """What was left out or could not be read, each as it follows the file's name and a colon."""
    layout: Layout = NO_LAYOUT
    boxes: PageBoxes | None = None
    ocr_pages: tuple[int, ...] = ()
    """The numbers of the pages that OCR read."""


class Row(NamedTuple):
    first: bool
    header: bool


@dataclass(frozen=True, slots=True)
class Paragraph:
    text: str
    """Empty where all of it is struck."""
    heading: bool = False
    nested: bool = False
    struck: tuple[Struck, ...] = ()
    """With offsets in this paragraph."""
    row: Row | None = None
    """Where it is a row of a table."""


def tidy(text: str) -> str:
    """One line with single spaces. NFKC is avoided: it would turn m² into m2 and 1½ into 11⁄2."""
    text = _UNSTORABLE.sub("\ufffd", _INVISIBLE.sub("", text))
    text = _LIGATURE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
    return unicodedata.normalize("NFC", " ".join(text.split()))


def joined(paragraphs: Sequence[Paragraph], gaps: Sequence[str]) -> Paragraph:
    """One paragraph, styled as the first, with a gap between each and the next."""
    pieces, struck, offset = [], [], 0
    for paragraph, gap in zip(paragraphs, [*gaps, ""], strict=True):
        struck += [Struck(offset + passage.at, passage.text) for passage in paragraph.struck]
        pieces += [paragraph.text, gap]
        offset += len(paragraph.text) + len(gap)
    return replace(paragraphs[0], text="".join(pieces), struck=tuple(struck))


def lay_out(paragraphs: list[Paragraph], notices: tuple[str, ...] = ()) -> FileText:
    """A paragraph that is all struck keeps its line breaks, so that it can be shown on its own."""
    text = "\n\n".join(paragraph.text for paragraph in paragraphs if paragraph.text)
    headings, nested, offset = [], set(), 0
    struck: list[Struck] = []
    tables: list[Table] = []
    for paragraph in paragraphs:
        if not paragraph.text:
            if words := " ".join(passage.text.strip() for passage in paragraph.struck):
                last = offset > len(text)
                struck.append(Struck(len(text), f"\n\n{words}") if last else Struck(offset, f"{words}\n\n"))
            continue
        struck += [Struck(offset + passage.at, passage.text) for passage in paragraph.struck]
        if paragraph.heading:
            headings.append(offset)
        if paragraph.nested:
            nested.add(offset)
        end = offset + len(paragraph.text)
        if row := paragraph.row:
            above = tables.pop() if tables and not row.first and tables[-1].end == offset - 2 else None
            start, header_rows = (above.start, above.header_rows) if above else (offset, 0)
            tables.append(Table(start, end, header_rows + row.header))
        offset = end + 2
    if struck:
        notices = (*notices, struck_notice(len(struck)))
    return FileText(
        text, (), tuple(headings), frozenset(nested), notices, Layout(tuple(struck), tuple(tables))
    )


def struck_notice(count: int) -> str:
    passages = "1 struck passage is" if count == 1 else f"{count:,} struck passages are"
    return f"{passages} left out of the text"
