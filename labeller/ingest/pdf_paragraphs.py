"""Where a printed line opens a paragraph, and how it joins the line before where it does not."""

import re
from collections import Counter
from itertools import pairwise

from labeller.ingest.outline_words import WORDS
from labeller.ingest.pdf_lines import ITEM, PrintedLine

_ENDED = re.compile(r"(?:[.:;!?。][\"”’')\]]{0,2}|; (?:and|or))\Z")
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_REFERRING = frozenset(word.capitalize() for word in (*WORDS.clause_words, *WORDS.clause_references, "§"))
_KEEPS_HYPHEN = frozenset(
    re.findall(
        r"\w+", "non self co ex one two three four five six ten twenty thirty forty fifty sixty ninety"
    )
)


def usual_pitch(lines: list[PrintedLine]) -> float:
    """The distance between lines of one paragraph, in line heights."""
    pairs = [(a, b) for a, b in pairwise(lines) if b.top - a.top > 0.5 * b.height]
    wrapped = [(a, b) for a, b in pairs if len(a.text) > 30 and not _ENDED.search(a.text[-8:])]
    pitches = sorted((b.bottom - a.bottom) / b.height for a, b in wrapped)
    return min(pitches[len(pitches) // 3], 2.6) if pitches else 1.2


def opens(previous: PrintedLine, line: PrintedLine, pitch: float, new_page: bool) -> bool:
    step = (line.bottom - previous.bottom) / line.height
    if not new_page and abs(step) < 0.5 and line.left >= previous.right - 1:
        return False
    ended = bool(_ENDED.search(previous.text[-8:]))
    item = bool(ITEM.match(line.text))
    if not (ended or item) and line.text[0].islower() and (new_page or step <= pitch + 0.3):
        return False
    word = min(len(line.text.partition(" ")[0]), 20) + 1
    # Had the paragraph gone on, the next word would have fitted on the line.
    room = previous.edge - previous.right - 1.3 * word * (line.right - line.left) / len(line.text)
    short = room > 2 * line.height or (len(previous.text) < 25 and previous.text.isascii())
    last = previous.text.rpartition(" ")[2]
    dangling = len(previous.text) > 45 and (last.endswith(",") or (last.isalpha() and last.islower()))
    carries_on = not ended and not item and line.text[0].islower()
    if new_page or step < 0:
        if dangling and not item and len(line.text) > 45:
            return False
        capitals = line.text.isupper() and (len(line.text) < 40 or not previous.text.isupper())
        return ended or item or capitals or (short and len(previous.text) < 80) or len(previous.text) < 30
    if step > pitch + 0.3:
        return short or not carries_on
    if abs(line.height - previous.height) > 0.15 * line.height:
        return True
    if item and (ended or (ITEM.match(previous.text) and not dangling and last not in _REFERRING)):
        return True
    if dangling and not item:
        return False
    return short or (ended and line.left - previous.left > line.height and not ITEM.match(previous.text))


class Hyphens:
    """Whether a hyphen at a line's end is the word's own, by how the document spells the word elsewhere."""

    def __init__(self, texts: list[str]) -> None:
        needed = any(text.endswith("-") for text in texts)
        self._words = Counter(_WORD.findall(" ".join(texts).lower()) if needed else ())
        joining = sum(self._words[word] for word in WORDS.joins_compounds)
        self._joins_compounds = joining > self._words["and"] + self._words["the"]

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
        if tail in WORDS.hyphen_links:
            return " "
        if self._words[f"{head}-{tail}"]:
            return ""
        if self._words[head + tail]:
            return None
        if not line.text[0].islower():
            return ""
        whole = head in _KEEPS_HYPHEN or "-" in head + tail or self._words[head] > 1 or self._words[tail] > 1
        return "" if whole and not self._joins_compounds else None
