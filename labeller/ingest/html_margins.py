"""What repeats beside an HTML file's page breaks is left out, and the sentences that they cut are joined."""

import re
from collections import Counter, defaultdict
from itertools import pairwise

from labeller.ingest.file_text import PAGE_NUMBER, Paragraph, joined
from labeller.ingest.number_styles import value_of

_NUMBER = re.compile(r"\d+|\b[ivx]+\b")
_MARGIN = 3
"""How many paragraphs from a break may be in the margin."""
_LONGEST_RUNNING_TEXT = 120

Edge = list[int]
"""The indexes of the paragraphs at the top or the foot of a page, outermost first."""


def without_margins(
    paragraphs: list[Paragraph], breaks: dict[int, bool]
) -> tuple[list[Paragraph], list[str]]:
    """`breaks` has the index after each, and whether it is more than a rule. Also gives running text."""
    bounds = sorted({0, *breaks, len(paragraphs)})
    pages = [live for pair in pairwise(bounds) if (live := [i for i in range(*pair) if paragraphs[i].text])]
    tops, feet = [page[:_MARGIN] for page in pages], [page[::-1][:_MARGIN] for page in pages]
    # A bare number under a rule is as likely to open a clause.
    sure_tops = [
        top if top[0] == 0 or breaks.get(top[0]) or not paragraphs[top[0]].text.isalnum() else []
        for top in tops
    ]
    numbers = _page_numbers(paragraphs, feet) | _page_numbers(paragraphs, sure_tops)
    dropped, running = set(numbers), []
    if numbers or any(breaks.values()):
        for edges in (tops, feet):
            for text, indexes in _running_text(paragraphs, edges, numbers).items():
                dropped.update(indexes[1:])
                running.append(text)
    return _rejoined(paragraphs, dropped, breaks), running


def _page_numbers(paragraphs: list[Paragraph], edges: list[Edge]) -> set[int]:
    """Numbers that keep step with the pages. A-1 and B-1 need only be written alike."""
    series: dict[tuple[str, int], list[tuple[int, int]]] = defaultdict(list)
    repeats = Counter(paragraphs[index].text for edge in edges for index in edge)
    for page, edge in enumerate(edges):
        for index in edge:
            text = paragraphs[index].text
            if paragraphs[index].row or paragraphs[index].heading or len(text) > _LONGEST_RUNNING_TEXT:
                break
            if PAGE_NUMBER.fullmatch(text) and (number := _NUMBER.search(text)):
                shape = _NUMBER.sub("#", text).replace(" ", "")
                key = (
                    ("A-#", 0) if re.search("[A-Z]-#", shape) else (shape, (value_of(number[0]) or 0) - page)
                )
                series[key].append((page, index))
                break
            if repeats[text] < 2:
                break
    return {
        index
        for (shape, _), found in series.items()
        for pair in pairwise(found)
        if shape == "A-#" or pair[1][0] - pair[0][0] <= 2
        for _, index in pair
    }


def _running_text(paragraphs: list[Paragraph], edges: list[Edge], numbers: set[int]) -> dict[str, list[int]]:
    """The outermost line of most pages. A line such as "Title: Director" may end many, and is kept."""
    found: dict[str, list[int]] = defaultdict(list)
    for edge in edges:
        for index in [index for index in edge if index not in numbers][:1]:
            paragraph = paragraphs[index]
            if len(paragraph.text) <= _LONGEST_RUNNING_TEXT and not (paragraph.row or ":" in paragraph.text):
                found[paragraph.text].append(index)
    return {text: indexes for text, indexes in found.items() if len(indexes) >= max(3, 0.7 * len(edges))}


def _rejoined(paragraphs: list[Paragraph], dropped: set[int], breaks: dict[int, bool]) -> list[Paragraph]:
    groups: list[list[Paragraph]] = []
    broken = False
    for index, paragraph in enumerate(paragraphs):
        broken = broken or index in breaks
        if index in dropped:
            if paragraph.struck:
                groups.append([Paragraph("", struck=paragraph.struck)])
        elif broken and groups and _carries_on(groups[-1][-1], paragraph):
            groups[-1].append(paragraph)
            broken = False
        else:
            groups.append([paragraph])
            broken = False
    return [joined(group, " " * (len(group) - 1)) if len(group) > 1 else group[0] for group in groups]


def _carries_on(last: Paragraph, paragraph: Paragraph) -> bool:
    if last.row or paragraph.row or not last.text or last.text.endswith((".", ":")):
        return False
    return paragraph.text[:1].islower() and paragraph.text[1:2] not in (".", ")")
