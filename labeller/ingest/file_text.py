"""What every reader hands over: text, and what the file's formatting says about it."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, replace

from labeller.core.boxes import PageBoxes
from labeller.core.layout import NO_LAYOUT, Layout

_INVISIBLE = re.compile("[\xad\u200b\u2060\ufeff]")
_UNSTORABLE = re.compile("[\0\ud800-\udfff\ufffe\uffff]")
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_LABEL = re.compile(
    r"(?:(?:section|article|artikel|ziffer|§) ?)?\(?(?:[\d.]{1,9}|[a-z]{1,4}[.)]|[•$€£])\)?", re.I
)

PAGE_NUMBER = re.compile(
    r"[-–—\[( ]{0,3}(?:(?i:page|seite|p\.|s\.) ?)?(?:(?:[A-Z]-)?\d{1,3}|[ivx]{1,5})"
    r"(?: ?(?:/|of|von) ?\d{1,4})?[-–—\]) ]{0,3}"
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


@dataclass(frozen=True, slots=True)
class Paragraph:
    text: str
    heading: bool = False
    nested: bool = False


def tidy(text: str) -> str:
    """One line with single spaces. NFKC is avoided: it would turn m² into m2 and 1½ into 11⁄2."""
    text = _UNSTORABLE.sub("\ufffd", _INVISIBLE.sub("", text))
    text = _LIGATURE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
    return unicodedata.normalize("NFC", " ".join(text.split()))


def table_row(cells: Iterable[list[Paragraph]]) -> list[Paragraph]:
    """A row is one line with tabs between its cells, unless a cell has several paragraphs."""
    rows: list[tuple[Paragraph, list[str]]] = []
    filled = [cell for cell in cells if cell]
    simple = all(len(cell) == 1 for cell in filled)
    for first, *rest in filled:
        # Tables also serve to hang a number beside its clause.
        if rows and _LABEL.fullmatch(rows[-1][1][-1]):
            rows[-1][1].extend((" ", first.text))
        elif rows and simple:
            rows[-1][1].extend(("\t", first.text))
        else:
            rows.append((first, [first.text]))
        rows.extend((paragraph, [paragraph.text]) for paragraph in rest)
    return [replace(paragraph, text="".join(pieces)) for paragraph, pieces in rows]


def lay_out(paragraphs: list[Paragraph], notices: tuple[str, ...] = ()) -> FileText:
    headings, nested, offset = [], set(), 0
    for paragraph in paragraphs:
        if paragraph.heading:
            headings.append(offset)
        if paragraph.nested:
            nested.add(offset)
        offset += len(paragraph.text) + 2
    text = "\n\n".join(paragraph.text for paragraph in paragraphs)
    return FileText(text, (), tuple(headings), frozenset(nested), notices)
