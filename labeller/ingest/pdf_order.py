"""Which of a page's lines are the contract, and the order in which they are read."""

import re
from collections import Counter
from itertools import pairwise

from labeller.ingest.file_text import PAGE_NUMBER
from labeller.ingest.pdf_lines import PrintedLine, PrintedPage
from labeller.ingest.pdf_paragraphs import LABEL

_NUMBER = re.compile(r"\d{1,4}")
_OPENING = re.compile(
    r"(?:§|article|artikel|section|ziffer|anlage|annex|exhibit|schedule|第)\s?\d+(?![\d.]\d)|\d+\.\s", re.I
)
_MARGIN = 0.12

_Key = tuple[bool, str, int]


def without_running_text(pages: list[PrintedPage]) -> list[PrintedPage]:
    """Drops page numbers, and lines that recur at the top or foot. A header stays on the first page."""
    edges = [[_edge(page, foot) for foot in (False, True)] for page in pages]
    counts = Counter(
        key
        for index, sides in enumerate(edges)
        for key in {
            key for foot, side in enumerate(sides) for line in side for key in _keys(line, foot, index)
        }
    )
    kept = []
    for index, (page, sides) in enumerate(zip(pages, edges, strict=True)):
        running = set()
        margin = (page.bottom - page.top) * _MARGIN
        for foot, side in enumerate(sides):
            for line in side:
                outside = line.top > page.bottom - margin if foot else line.bottom < page.top + margin
                repeats = max((counts[key] for key in _keys(line, foot, index)), default=0)
                often = repeats >= (max(2, min(3, len(pages) / 2)) if outside else max(3, len(pages) / 2))
                numbered = PAGE_NUMBER.fullmatch(line.text) and (foot or often or not line.text.isdecimal())
                if numbered or (often and (foot or index)):
                    running.add(line)
                elif not outside:
                    break
        body = [line for line in page.lines if line not in running]
        # Pages that hold nothing but the same few words have no margin to speak of.
        if not body and not any(len(other.lines) > 6 for other in pages[:20]):
            body = [line for line in page.lines if not PAGE_NUMBER.fullmatch(line.text)]
        kept.append(page._replace(lines=body))
    return kept


def _edge(page: PrintedPage, foot: bool) -> list[PrintedLine]:
    """The outermost lines, from the outside in, as far as the last gap that sets them off from the body."""
    lines = sorted(page.lines, key=lambda line: line.top, reverse=foot)[:5]
    count = len(lines) if len(lines) == 1 else 0
    for index, (line, inner) in enumerate(pairwise(lines), 1):
        if abs(inner.top - line.top) > 1.5 * line.height or PAGE_NUMBER.fullmatch(line.text):
            count = index
    return lines[:count]


def _keys(line: PrintedLine, foot: int, page: int) -> list[_Key]:
    """What stays the same from page to page: the whole line, or all but a number that counts the pages."""
    if len(line.text) > 250 or (not foot and _OPENING.match(line.text)):
        return []
    return [(bool(foot), line.text, 0)] + [
        (bool(foot), f"{line.text[: number.start()]}\0{line.text[number.end() :]}", int(number[0]) - page)
        for number in _NUMBER.finditer(line.text)
    ]


def in_reading_order(lines: list[PrintedLine]) -> list[PrintedLine]:
    if not lines:
        return []
    lines = _with_labels_joined(lines)
    left, right = min(line.left for line in lines), max(line.right for line in lines)
    middle = (left + right) / 2
    first = [line for line in lines if line.right < middle + 3]
    second = [line for line in lines if line.left > middle - 3]
    if not _side_by_side(first, second, (right - left) / 2):
        for line in lines:
            line.edge = right
        return _top_down(lines)
    edge = max(line.right for line in first)
    ordered: list[PrintedLine] = []
    waiting: list[PrintedLine] = []
    for line in sorted(lines, key=lambda line: line.top):
        line.edge = edge if line.right < middle + 3 else right
        if line.left > middle - 3:
            waiting.append(line)
            continue
        # A line across both columns closes them.
        if line.right >= middle + 3:
            ordered += waiting
            waiting = []
        ordered.append(line)
    return ordered + waiting


def _with_labels_joined(lines: list[PrintedLine]) -> list[PrintedLine]:
    """A number hung beside its clause may be drawn level with any of the clause's lines."""
    joined = [lines[0]]
    for label, line in pairwise(lines):
        beside = 0 <= line.left - label.right < 6 * line.height
        if beside and -0.5 < (label.top - line.top) / line.height < 20 and LABEL.fullmatch(label.text):
            joined.pop()
            line.text, line.left = f"{label.text} {line.text}", label.left
        joined.append(line)
    return joined


def _side_by_side(first: list[PrintedLine], second: list[PrintedLine], width: float) -> bool:
    full = [[line for line in side if line.right - line.left > 0.6 * width] for side in (first, second)]
    if min(map(len, full)) < 4:
        return False
    top = max(min(line.top for line in side) for side in full)
    bottom = min(max(line.bottom for line in side) for side in full)
    return bottom > top


def _top_down(lines: list[PrintedLine]) -> list[PrintedLine]:
    """Blocks go by their place. Within one the drawing order holds, which keeps a table's cells whole."""
    blocks = [[lines[0]]]
    for previous, line in pairwise(lines):
        if -0.5 * line.height < line.top - previous.top < 3 * line.height:
            blocks[-1].append(line)
        else:
            blocks.append([line])
    blocks.sort(key=lambda block: round(block[0].top / 4))
    return [line for block in blocks for line in block]
