"""A paragraph from its runs: struck words are set aside, and raised marks kept apart from numbers."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from labeller.core.layout import Struck
from labeller.ingest.file_text import Paragraph, tidy

_ORDINAL = re.compile(r"(?i:st|nd|rd|th)|er|re|ère|ème|eme|nde")
_UNIT = re.compile(r"(?<![^\W\d])(?:[kcdm]?m|ft|yd|mi|in)\.?$")
_POWERS = {"2": "²", "3": "³"}
_ABBREVIATIONS = frozenset(("No", "no", "Mc", "Me", "Mr", "Dr", "St", "1o", "1a"))
_MARK = re.compile(r"\d{1,3}[a-z]?(?: ?[,–-] ?\d{1,3}){0,5}\)?|[A-Za-z]\)?|[ivx]{2,4}")
_DENOMINATOR = re.compile(r" ?[/⁄] ?\d")
STROKE = "\u0336"
"""It draws a line through the character before it."""
_STROKED = "[^\u0300-\u036f][\u0300-\u0335\u0337-\u036f]*+\u0336[\u0300-\u036f]*+"
_STROKED_PASSAGE = re.compile(f"({_STROKED}(?: ?{_STROKED})*)")
_CONTEXT = 8
"""How many characters on each side of a raised mark tell what it is."""


class TextRun(NamedTuple):
    text: str
    struck: bool = False
    raised: bool = False


def write_raised(text: str, before: str, after: str = "") -> str:
    """A note's mark goes in square brackets: $2,400[1]. 1st, m² and 33 1/3 are written as typed."""
    mark, before = tidy(text), before[-_CONTEXT:]
    if not mark:
        return text
    lead, trail = " " * text[0].isspace(), " " * text[-1].isspace()
    follows_digit = before[-1:].isdecimal()
    if mark in _POWERS and _UNIT.search(before):
        return _POWERS[mark] + trail
    if mark in ("TM", "SM"):
        return lead + ("™" if mark == "TM" else "℠") + trail
    if follows_digit and _ORDINAL.fullmatch(mark):
        return mark + trail
    if before[-1:] + mark in _ABBREVIATIONS and not before[-2:-1].isalnum():
        return mark + trail
    numerator = mark.isdecimal() and _DENOMINATOR.match(after)
    enclosed = before.endswith(("(", "[")) and after.startswith((")", "]"))
    if _MARK.fullmatch(mark) and not numerator and not enclosed:
        return f"{lead}[{mark.rstrip(')')}]{trail}"
    if mark[0].isalnum() and (follows_digit or (mark[0].isdecimal() and before.endswith((".", ",")))):
        lead = " "
    if mark[-1].isdecimal() and after[:1].isdecimal():
        trail = " "
    return lead + mark + trail


def paragraph_of(runs: Iterable[TextRun], heading: bool = False, nested: bool = False) -> list[Paragraph]:
    """One paragraph, or none where nothing is printed. Its text is empty where all of it is struck."""
    merged = [
        TextRun("".join(run.text for run in group), *kind)
        for kind, group in groupby(
            (run for run in _with_strokes_struck(runs) if run.text),
            key=lambda run: (run.struck, run.raised and not run.struck),
        )
    ]
    pieces: list[str] = []
    struck: list[tuple[int, list[str]]] = []
    length, before, space, struck_space = 0, "", False, False
    for index, run in enumerate(merged):
        text = run.text
        # Those who strike "4th" miss the raised ending.
        is_ending = run.raised and index and merged[index - 1].struck and _ORDINAL.fullmatch(text.strip())
        if run.struck or (is_ending and not before[-1:].isdecimal()):
            struck_space = struck_space or text[0].isspace() or text[-1].isspace()
            if not struck or struck[-1][0] < length:
                struck.append((length + space, []))
            struck[-1][1].append(text)
            continue
        if run.raised:
            after = "".join(
                later.text[:_CONTEXT] for later in merged[index + 1 : index + 4] if not later.struck
            )
            text = write_raised(text, before + " " * space, after)
        if text[0].isspace() and struck and struck[-1][0] >= length:
            struck[-1][1].append(" ")
        if words := tidy(text):
            if length and (space or text[0].isspace() or (struck_space and _are_words(before[-1], words[0]))):
                words = " " + words
            pieces.append(words)
            length += len(words)
            before, space, struck_space = (before + words[-_CONTEXT:])[-_CONTEXT:], text[-1].isspace(), False
        elif any(map(str.isspace, text)):
            space = length > 0
    text = "".join(pieces)
    passages = tuple(_passage(text, at, printed) for at, parts in struck if tidy(printed := "".join(parts)))
    return [Paragraph(text, heading, nested, passages)] if text or passages else []


def _with_strokes_struck(runs: Iterable[TextRun]) -> Iterator[TextRun]:
    runs = list(runs)
    if not any(STROKE in run.text for run in runs):
        yield from runs
        return
    # Word may keep a stroke in a run of its own, for its font.
    for (struck, raised), group in groupby(runs, key=lambda run: (run.struck, run.raised)):
        for index, part in enumerate(_STROKED_PASSAGE.split("".join(run.text for run in group))):
            is_stroked = index % 2 == 1
            yield TextRun(part.replace(STROKE, "") if is_stroked else part, struck or is_stroked, raised)


def _passage(text: str, at: int, printed: str) -> Struck:
    """With those of the spaces around it that the text does not have."""
    lead = at > len(text) or (printed[0].isspace() and text[max(at - 1, 0) : at].strip())
    trail = printed[-1].isspace() and text[at : at + 1].strip()
    return Struck(min(at, len(text)), " " * bool(lead) + tidy(printed) + " " * bool(trail))


def _are_words(left: str, right: str) -> bool:
    """Whether two characters need the space that was struck between them. Those of $40 do not."""
    return (left.isalnum() and (right.isalnum() or right in "($€£“")) or (
        left in ".,;:)”%" and right.isalpha()
    )
