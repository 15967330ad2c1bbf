"""Frozen text and its clauses. Offsets are code points, end exclusive."""

from bisect import bisect_right
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from msgspec import UNSET, Struct, UnsetType

from labeller.core.exact_json import digest
from labeller.core.layout import NO_LAYOUT, Layout

WORD_EXTENSIONS = (".docx", ".doc", ".rtf", ".odt")
IMAGE_EXTENSIONS = (".png", ".jpg", ".jpeg", ".tif", ".tiff")
_TEXT_EXTENSIONS = (".html", ".htm", ".md", ".markdown", ".txt", ".text")
DOCUMENT_EXTENSIONS = (".pdf", *WORD_EXTENSIONS, *_TEXT_EXTENSIONS, *IMAGE_EXTENSIONS)
IN_DOCUMENT = "\0"
"""Between the id of another document and the path of a clause of it. No id has it."""


class Clause(Struct, frozen=True, array_like=True, gc=False):
    """A span of frozen text. Clauses are flat: `2` ends where `2.1` starts."""

    path: str
    number: str | None
    heading: str | None
    level: int
    """1 is a top-level clause of the main body, and 0 is front matter, recitals or an annex heading."""
    start: int
    end: int
    page: int | None = None


class SpanBox(Struct, frozen=True, gc=False):
    """One printed line of a span, in shares of the upright page from its top left."""

    page: int
    left: Decimal
    top: Decimal
    right: Decimal
    bottom: Decimal


class Span(Struct, frozen=True, gc=False):
    """A place in frozen text. `quote` always equals the slice."""

    start: int
    end: int
    quote: str
    clause: str | None = None
    part: str | UnsetType = UNSET
    """The part of a cell that it supports, such as "2.amount". For the whole it is unset, and not stored."""
    page: int | UnsetType = UNSET
    boxes: tuple[SpanBox, ...] | UnsetType = UNSET
    """Only a release stores these two. A decision's are worked out from its offsets."""
    doc: str | UnsetType = UNSET
    text_hash: str | UnsetType = UNSET
    """The other document of the family that it is in, and which text of that. Unset in the cell's own."""

    @property
    def clause_path(self) -> str | None:
        """For `place_name`."""
        return f"{self.doc}{IN_DOCUMENT}{self.clause or ''}" if self.doc else self.clause


@dataclass(frozen=True)
class FrozenText:
    text: str
    clauses: tuple[Clause, ...]
    pages: tuple[int, ...] = ()
    """The offset at which each page starts. Empty where the source has no pages."""
    layout: Layout = NO_LAYOUT

    @cached_property
    def hash(self) -> str:
        return digest(self.text)

    @cached_property
    def _starts(self) -> list[int]:
        return [clause.start for clause in self.clauses]

    @cached_property
    def clause_by_path(self) -> dict[str, Clause]:
        return {clause.path: clause for clause in self.clauses}

    def clause_at(self, offset: int) -> Clause | None:
        index = bisect_right(self._starts, offset) - 1
        return self.clauses[index] if index >= 0 else None

    def page_at(self, offset: int) -> int | None:
        if self.pages:
            return bisect_right(self.pages, offset)
        clause = self.clause_at(offset)
        return clause.page if clause else None

    def text_of(self, doc: str) -> "FrozenText | None":
        """Of a document of its family, where this is a `FamilyText`."""
        return None

    def span(self, start: int, end: int) -> Span:
        clause = self.clause_at(start)
        return Span(start, end, self.text[start:end], clause.path if clause else None)


def stem(name: str) -> str:
    """A document's name less a known extension. `slack.com` has none."""
    base, dot, extension = name.rpartition(".")
    return base if base and (dot + extension).lower() in DOCUMENT_EXTENSIONS else name
