"""What a file of predictions or gold says, before the schema has read its values."""

from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from labeller.core.alternatives import Alternative

Role = Literal["predictions", "gold"]
Confidence = Any
"""A Decimal from 0 to 1, a band such as "high", or None. msgspec cannot decode that union."""


class PageHint(Struct, frozen=True, omit_defaults=True, gc=False):
    """Where on the page a file says that it found something."""

    page: int
    """Counted from 1."""
    box: tuple[Decimal, ...] = ()
    """Left, top, right and bottom, from the top left, in points or as shares of the page."""


class Quote(Struct, frozen=True, omit_defaults=True, gc=False):
    """Words that a file offers as evidence. Offsets are a hint: the words decide."""

    text: str
    start: int | None = None
    end: int | None = None
    part: str = ""
    """The part of the cell that it was given for, such as "2.amount"."""
    confidence: Confidence = None
    """Of a ranked passage, which may be too unlikely to be part of the value."""
    page: PageHint | None = None
    doc: str = ""
    """The other document of the family that it is from."""


class Entry(Struct, omit_defaults=True, gc=False):
    """One cell as the file gives it. A cell that the file leaves unlabelled has no entry."""

    value: Any = None
    """Untouched, except that JSON decimals are Decimal and spreadsheet dates are ISO strings."""
    status: Literal["stated", "not_stated", "failed"] = "stated"
    quotes: tuple[Quote, ...] = ()
    citations: tuple[str, ...] = ()
    """Clause paths. In predictions they are hints, and may be malformed."""
    confidence: Confidence = None
    unit: str | None = None
    rule: str | None = None
    reason: str | None = None
    provenance: dict[str, Any] | None = None
    """From our own native export: the other keys of `GoldLabel`, which come out again unchanged."""
    place: str = ""
    """Where it stands, for messages: "gold.csv, line 4"."""
    confidences: dict[str, Confidence] = {}
    """By path, of the parts that have their own. `confidence` is then the lowest."""
    pages: tuple[PageHint, ...] = ()
    """Of the value, or of its parts, where they came with no quote."""
    problem: str | None = None
    """Why it failed, where the reader knows."""
    contenders: tuple["Entry", ...] = ()
    """In gold: what other annotators of the file give for this cell instead."""
    author: str | None = None
    """In gold: which of the file's annotators gave it."""
    also: tuple[Alternative, ...] = ()
    """From our own native export."""
    unread: tuple[str, ...] = ()
    """The keys beside the value that look like citations, and could not be read. They are never stored."""


def lowest(confidences: list[Confidence]) -> Confidence:
    """Bands have no order, so they count only where all agree."""
    shares = [confidence for confidence in confidences if isinstance(confidence, Decimal)]
    return min(shares) if shares else confidences[0] if len(set(confidences)) == 1 else None


def as_format_1(entry: Entry) -> Entry:
    """Without parts, pages and documents. A run is the same run whichever version read its file."""
    if not (entry.confidences or entry.pages or any(q.part or q.page or q.doc for q in entry.quotes)):
        return entry
    quotes = tuple(replace(quote, part="", page=None, doc="") for quote in entry.quotes)
    return replace(entry, quotes=quotes, confidences={}, pages=())


class DocumentEntries(Struct):
    id: str
    """As the file spells it."""
    entries: dict[str, Entry] = {}
    """By field name as the file spells it."""
    text: str | None = None
    """The document itself, where the file holds it."""
    type: str | None = None
    carried: dict[str, Any] = {}
    """Keys that labeller does not use. They travel with the document and come out again."""
    held_out: bool | None = None
    tags: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    place: str = ""
    amends: str | None = None
    amendment: int = 0
    failure: str | None = None
    """Why there is no answer. Each field of the document's type then has a failed prediction."""


class Usage(Struct, omit_defaults=True):
    """What the responses say of how a run was made."""

    models: tuple[str, ...] = ()
    input_tokens: int = 0
    output_tokens: int = 0

    def add(self, model: str | None, input_tokens: int, output_tokens: int) -> None:
        self.models += (model,) if model and model not in self.models else ()
        self.input_tokens += input_tokens
        self.output_tokens += output_tokens


@dataclass
class Entries:
    """A whole file or folder, with each document once."""

    format: str
    documents: list[DocumentEntries]
    decimal_comma: bool = False
    """The file's own layout, such as semicolons between columns, suggests decimal commas."""
    warnings: list[str] = field(default_factory=list)
    descriptions: dict[str, str] = field(default_factory=dict)
    """What the file says that each field means, by name."""
    usage: Usage = field(default_factory=Usage)
    prompt: str | None = None
