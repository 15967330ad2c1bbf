"""Put printed lines back together into paragraphs, across columns and pages."""

import re
from collections import Counter
from itertools import pairwise

from labeller.ingest.file_text import FileText
from labeller.ingest.pdf_lines import PrintedLine

_NUMBER = (
    r"(?:(?:§|Article|ARTICLE|Artikel|Section|SECTION|Ziffer) ?[\dIVX][\d.IVX]*"
    r"|\d+\.[\d.]*|\(?\w{1,4}\)|[A-Za-z]\.|[ivxIVX]{2,4}\.)"
)
_ITEM = re.compile(rf"{_NUMBER}(?: [^a-z]|\Z)|[•▪●◦☐☒]|第\d+条|\(\w{{1,4}}\) ")
LABEL = re.compile(rf"{_NUMBER}|[•▪●◦]")
_ENDED = re.compile(r"(?:[.:;!?。][\"”’')\]]{0,2}|; (?:and|or))\Z")
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_REFERRING = frozenset(("Section", "Sections", "Article", "Clause", "Paragraph", "Ziffer", "§", "Abs."))
_KEEPS_HYPHEN = frozenset(
    re.findall(
        r"\w+", "non self co ex one two three four five six ten twenty thirty forty fifty sixty ninety"
    )
)


def rebuild(pages: list[list[PrintedLine]]) -> FileText:
    hyphens = _Hyphens(pages)
    pieces: list[str] = []
    starts: list[int] = []
    length = 0
    previous: PrintedLine | None = None
    usual = _usual_pitch([line for lines in pages for line in lines])
    for lines in pages:
        pitch = _usual_pitch(lines) if len(lines) > 20 else usual
        if not lines:
            starts.append(-1)
        for index, line in enumerate(lines):
            if previous:
                joint = "\n\n" if _opens(previous, line, pitch, index == 0) else hyphens.joint(previous, line)
                if joint is None:
                    pieces[-1] = pieces[-1][:-1]
                pieces.append(joint or "")
                length += -1 if joint is None else len(joint)
            if index == 0:
                starts.append(length)
            pieces.append(line.text)
            length += len(line.text)
            previous = line
    # A page with no text starts, and ends, where the next one starts.
    for index in reversed(range(len(starts))):
        length = starts[index] = length if starts[index] < 0 else starts[index]
    return FileText("".join(pieces), tuple(starts))


def _usual_pitch(lines: list[PrintedLine]) -> float:
    """The distance between lines of one paragraph, in line heights."""
    pairs = [(a, b) for a, b in pairwise(lines) if b.top - a.top > 0.5 * b.height]
    wrapped = [(a, b) for a, b in pairs if len(a.text) > 30 and not _ENDED.search(a.text[-8:])]
    pitches = sorted((b.bottom - a.bottom) / b.height for a, b in wrapped)
    return min(pitches[len(pitches) // 3], 2.6) if pitches else 1.2


def _opens(previous: PrintedLine, line: PrintedLine, pitch: float, new_page: bool) -> bool:
    step = (line.bottom - previous.bottom) / line.height
    if not new_page and abs(step) < 0.5 and line.left >= previous.right - 1:
        return False
    ended = bool(_ENDED.search(previous.text[-8:]))
    item = bool(_ITEM.match(line.text))
    word = min(len(line.text.partition(" ")[0]), 20) + 1
    # Had the paragraph gone on, the next word would have fitted on the line.
    room = previous.edge - previous.right - 1.3 * word * (line.right - line.left) / len(line.text)
    short = room > 2 * line.height or (len(previous.text) < 25 and previous.text.isascii())
    last = previous.text.rpartition(" ")[2]
    dangling = len(previous.text) > 45 and (last.endswith(",") or (last.isalpha() and last.islower()))
    carries_on = not ended and not item and line.text[0].islower()
    if new_page or step < 0:
        if carries_on or (dangling and not item and len(line.text) > 45):
            return False
        capitals = line.text.isupper() and (len(line.text) < 40 or not previous.text.isupper())
        return ended or item or capitals or (short and len(previous.text) < 80) or len(previous.text) < 30
    if step > pitch + 0.3:
        return short or not carries_on
    if carries_on:
        return False
    if abs(line.height - previous.height) > 0.15 * line.height:
        return True
    if item and (ended or (_ITEM.match(previous.text) and not dangling and last not in _REFERRING)):
        return True
    if dangling and not item:
        return False
    return short or (ended and line.left - previous.left > line.height and not _ITEM.match(previous.text))


class _Hyphens:
    """Whether a hyphen at a line's end is the word's own, by how the document spells the word elsewhere."""

    def __init__(self, pages: list[list[PrintedLine]]) -> None:
        texts = [line.text for lines in pages for line in lines]
        needed = any(text.endswith("-") for text in texts)
        self._words = Counter(_WORD.findall(" ".join(texts).lower()) if needed else ())
        self._german = self._words["und"] + self._words["der"] > self._words["and"] + self._words["the"]

    def joint(self, previous: PrintedLine, line: PrintedLine) -> str | None:
        """What goes between the lines. None takes the hyphen away."""
        if "\u3000" <= previous.text[-1] <= "\u9fff" or "\u3000" <= line.text[0] <= "\u9fff":
            return ""
        if not previous.text.endswith("-") or not previous.text[-2:-1].isalnum():
            return " "
        before, after = _WORD.findall(previous.text[-60:]), _WORD.match(line.text)
        if not before or not after or not previous.text[-2].isalpha():
            return ""
        head, tail = before[-1].lower(), after[0].lower()
        if tail in ("und", "oder", "bzw", "sowie", "and", "or"):
            return " "
        if self._words[f"{head}-{tail}"]:
            return ""
        if self._words[head + tail]:
            return None
        if not line.text[0].islower():
            return ""
        whole = head in _KEEPS_HYPHEN or "-" in head + tail or self._words[head] > 1 or self._words[tail] > 1
        return "" if whole and not self._german else None
