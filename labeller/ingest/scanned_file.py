"""A file with pages that may be scans. Each is read on its own, so that many can be read at once."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from labeller.ingest.options import ReadOptions
from labeller.ingest.pdf_words import WordPage

_SHARE_OF_A_LOGO = 0.15
_SHARE_OF_A_SCAN = 0.8
_CHARACTERS_OF_A_TEXT_LAYER = 1_200


class PageJob(NamedTuple):
    path: Path
    number: int
    page: WordPage | None
    """With the words that a PDF has as text. None for an image."""
    options: ReadOptions


class PageReading(NamedTuple):
    page: WordPage
    unread: int = 0
    """About how many printed characters are not among its words."""
    by_ocr: bool = False
    slope: float = 0
    crossed: int = 0
    """How many words that OCR read have a line through them."""


@dataclass(frozen=True)
class ScannedFile:
    path: Path
    options: ReadOptions
    numbers: Sequence[int]
    """Of the pages that may be scans."""
    pages: Sequence[WordPage] = ()
    """All those of a PDF."""
    original: bytes = b""

    def jobs(self) -> list[PageJob]:
        return [
            PageJob(self.path, number, self.pages[number - 1] if self.pages else None, self.options)
            for number in self.numbers
        ]


def may_be_scan(page: WordPage) -> bool:
    """Only the page's picture can settle it, and that takes a while to draw."""
    if is_one_picture(page):
        return characters(page) < _CHARACTERS_OF_A_TEXT_LAYER
    # A page with no words may have its letters drawn as shapes.
    return page.pictured >= _SHARE_OF_A_LOGO or not page.words


def is_one_picture(page: WordPage) -> bool:
    return page.pictured >= _SHARE_OF_A_SCAN


def characters(page: WordPage) -> int:
    return sum(len(word.text) for word in page.words)
