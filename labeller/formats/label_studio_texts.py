"""The text of a Label Studio task, and the words that its regions mark."""

import re
from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import accumulate
from typing import Any
from urllib.parse import unquote

from labeller.core.entries import Quote
from labeller.formats.cells import offset, quotes_of

PARAGRAPH_GAP = "\n\n"
_URL = re.compile(r"(?:https?://|s3://|gs://|azure-blob://|/data/|/storage-data/|/static/)[^\n]+")
_FILE_IN_QUERY = re.compile(r"[?&](?:d|filepath)=([^&#]+)")
_UPLOAD = re.compile(r"(?:.*/)?upload/\d+/[0-9a-f]{8}-([^/]+)")
"""Label Studio puts eight random digits before the name of an uploaded file."""
_TWO_UNITS = re.compile("[\U00010000-\U0010ffff]")

_Place = tuple[int, int]


def file_at(value: Any) -> str | None:
    """The path that a value points to, if it is a URL."""
    if not isinstance(value, str) or not _URL.fullmatch(url := value.strip()):
        return None
    in_query = _FILE_IN_QUERY.search(url)
    path = in_query[1] if in_query else re.split("[?#]", url)[0]
    # A text may open with an address, but a file's name with spaces in it ends in its extension.
    return unquote(path) if " " not in url or re.search(r"\.\w{2,4}$", path) else None


def file_name(path: str) -> str:
    uploaded = _UPLOAD.fullmatch(path)
    return uploaded[1] if uploaded else path.rstrip("/").rpartition("/")[2]


def paragraphs_of(value: Any) -> list[str] | None:
    """The texts that a `Paragraphs` tag shows."""
    items = value if isinstance(value, list) else []
    texts = [item.get("text") if isinstance(item, dict) and "start" not in item else None for item in items]
    return list(map(str, texts)) if texts and all(isinstance(text, str) for text in texts) else None


class TaskText:
    def __init__(self, paragraphs: list[str], own_file: Callable[[], str | None] = lambda: None) -> None:
        """A plain text is one paragraph. `own_file` gives a text that the task does not hold."""
        self._given, self._own_file = paragraphs, own_file
        self._in_utf16: bool | None = None

    @cached_property
    def _paragraphs(self) -> list[str]:
        return self._given or list(filter(None, [self._own_file()]))

    @cached_property
    def _starts(self) -> list[int]:
        return list(accumulate((len(each) + len(PARAGRAPH_GAP) for each in self._paragraphs), initial=0))

    @cached_property
    def _text(self) -> str:
        return PARAGRAPH_GAP.join(self._paragraphs)

    def learn_unit(self, regions: Iterable[dict[str, Any]]) -> None:
        """Regions that come with their words show how the offsets of the others count."""
        shown = {
            holding[0]
            for region in regions
            if isinstance(region.get("text"), str) and len(holding := self._units_holding(region)) == 1
        }
        self._in_utf16 = shown.pop() if len(shown) == 1 else None

    def quotes(self, region: dict[str, Any]) -> tuple[Quote, ...] | None:
        """None where neither the export nor the text says which words a region marks."""
        words = region.get("text")
        if isinstance(words, str):
            # An export rewrites the whitespace of the words, so the slice is taken where it says the same.
            units = self._units_holding(region) if self._given else []
            if not units:
                ends = (None, None) if "startOffset" in region else (region.get("start"), region.get("end"))
                return quotes_of(words.replace("\\n", "\n"), *ends)
            units = units[:1]
        else:
            units = [False, True] if self._in_utf16 is None else [self._in_utf16]
        places = {place for in_utf16 in units if (place := self._place(region, in_utf16))}
        if len(places) != 1:
            return None
        start, end = places.pop()
        return quotes_of(self._text[start:end], start, end)

    def _units_holding(self, region: dict[str, Any]) -> list[bool]:
        places = ((in_utf16, self._place(region, in_utf16)) for in_utf16 in (False, True))
        wanted = _letters(region["text"])
        return [unit for unit, at in places if at and _letters(self._text[at[0] : at[1]]) == wanted]

    def _place(self, region: dict[str, Any], in_utf16: bool) -> _Place | None:
        start, end = (self._edge(region, edge, in_utf16) for edge in ("start", "end"))
        return (start, end) if start is not None and end is not None and start < end else None

    def _edge(self, region: dict[str, Any], edge: str, in_utf16: bool) -> int | None:
        index, at = 0, offset(region.get(edge))
        if f"{edge}Offset" in region:
            if at is None:  # A path into HTML.
                return None
            index, at = at, offset(region[f"{edge}Offset"])
        if at is None or index >= len(self._paragraphs):
            return None
        paragraph = self._paragraphs[index]
        if in_utf16 and not paragraph.isascii():
            for wide in _TWO_UNITS.finditer(paragraph, 0, at):
                at -= wide.start() < at
        return self._starts[index] + at if at <= len(paragraph) else None


def _letters(words: str) -> str:
    return "".join(words.replace("\\n", " ").split())
