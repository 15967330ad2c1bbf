"""Cut text that has no numbers: at its headings, or else into passages."""

import re
from bisect import bisect_right

from labeller.ingest.file_text import FileText
from labeller.ingest.headings import is_phrase, is_title

_PASSAGE = 1500
_LONGEST = 3 * _PASSAGE
_SHORT_LINE = re.compile(r"^[^\S\n]{0,60}(\S[^\n]{2,70})\n\s{0,80}(?=[^\sa-z][^\n]{59})", re.MULTILINE)
_RUN_IN = re.compile(r"^([A-Z][^\n.:]{2,50})[.:][^\S\n]{1,4}(?=[A-Z][^\n]{40})", re.MULTILINE)
_BREAKS = tuple(re.compile(pattern) for pattern in (r"\n\r?\n\s*", r"[.。] ?\r?\n\s*", r"\.\s+|。", r"\s+"))


def passages(file_text: FileText, end: int) -> list[tuple[int, str | None]]:
    """The start and heading of each passage before `end`."""
    text = file_text.text[:end]
    headings: dict[int, str | None] = {
        start: text[start : start + 200].partition("\n")[0] for start in file_text.headings if start < end
    }
    if len(headings) < 2:
        typed = _typed_headings(text).items()
        headings |= {start: words for start, words in typed if not file_text.layout.table_at(start)}
    starts = sorted({0, *headings})
    cuts: list[tuple[int, str | None]] = []
    for start, stop in zip(starts, [*starts[1:], end], strict=True):
        cuts.append((start, headings.get(start)))
        while stop - start > (_LONGEST if start in headings else _PASSAGE * 4 // 3):
            start = _break_after(text, start)
            cuts.append((start, None))
    return cuts


def _typed_headings(text: str) -> dict[int, str | None]:
    found: dict[int, str | None] = {}
    for match in _SHORT_LINE.finditer(text):
        words, start = match[1].strip(), match.start(1)
        before = text[max(0, start - 80) : start]
        apart = not before.strip() or before.rstrip().endswith(".") or before.rstrip(" ").endswith("\n\n")
        if apart and words[-1] not in ".,;" and (is_title(words) or is_phrase(words, 4)):
            found[start] = words.rstrip(":")
    run_in = {match.start(): match[1] for match in _RUN_IN.finditer(text) if is_title(match[1])}
    # One or two are more likely names that end in "Inc." or start with "Mr."
    return found | run_in if len(set(run_in.values())) > 2 else found


def _break_after(text: str, start: int) -> int:
    for pattern in _BREAKS:
        ends = [
            match.end() for match in pattern.finditer(text, start + _PASSAGE // 4, start + _PASSAGE * 5 // 4)
        ]
        if ends:
            return ends[max(0, bisect_right(ends, start + _PASSAGE) - 1)]
    return start + _PASSAGE
