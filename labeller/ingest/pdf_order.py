"""The order in which a page's lines are read."""

from itertools import pairwise

from labeller.ingest.pdf_lines import LABEL, Block, PrintedLine, in_rows, joined, line_of
from labeller.ingest.pdf_tables import with_tables
from labeller.ingest.pdf_words import WordPage


def in_reading_order(lines: list[PrintedLine], page: WordPage) -> list[Block]:
    sideways = [line for line in lines if line.words[0].sideways]
    lines = [line for line in lines if not line.words[0].sideways]
    blocks: list[Block] = []
    for column in _columns(_with_labels_joined(lines)) if lines else []:
        edge = max(line.right for line in column)
        for block in with_tables(in_rows(column), page):
            if isinstance(block, list):
                line = joined(block)
                line.edge = edge
                blocks.append(line)
            else:
                blocks.append(block)
    return [*blocks, *sideways]


def _with_labels_joined(lines: list[PrintedLine]) -> list[PrintedLine]:
    """A number hung beside its clause may be drawn level with any of the clause's lines."""
    result = [lines[0]]
    for label, line in pairwise(lines):
        beside = 0 <= line.left - label.right < 6 * line.height
        lower = 0.4 < (label.top - line.top) / line.height < 20
        if beside and lower and LABEL.fullmatch(label.text) and result[-1] is label:
            whole = line_of(label.words + line.words, label.order)
            whole.top, whole.bottom = line.top, line.bottom
            result[-1] = whole
        else:
            result.append(line)
    return result


def _columns(lines: list[PrintedLine]) -> list[list[PrintedLine]]:
    """The page's columns of prose, and the stretches across them, in reading order."""
    left, right = min(line.left for line in lines), max(line.right for line in lines)
    later = [line for line in lines if line.left > left + 0.3 * (right - left)]
    for count in (2, 3) if len(later) >= 4 else ():
        width = (right - left) / count
        gutters = [left + width * index for index in range(1, count)]
        stretches: list[tuple[bool, list[PrintedLine]]] = []
        for row in in_rows(lines):
            across = any(line.left < x - 3 and line.right > x + 3 for line in row for x in gutters)
            if stretches and stretches[-1][0] == across:
                stretches[-1][1].extend(row)
            else:
                stretches.append((across, row))
        columns: list[list[PrintedLine]] = [[]]
        for across, stretch in stretches:
            sides: list[list[PrintedLine]] = [[] for _ in range(count)]
            for line in stretch:
                sides[sum(line.left + line.right > 2 * x for x in gutters)].append(line)
            if not across and all(_is_prose(side, width) for side in sides):
                columns += [*sides, []]
            else:
                columns[-1] += stretch
        if len(columns) > 1:
            return [column for column in columns if column]
    return [lines]


def _is_prose(lines: list[PrintedLine], width: float) -> bool:
    """A table's cells and the lines of a signature block are short, or have few words."""
    rows = in_rows(lines)
    full = 0
    for row in rows:
        text = " ".join(line.text for line in row)
        wordy = text.count(" ") >= 3 or (len(text) > 12 and "\u3000" <= text[-1] <= "\u9fff")
        filled = sum(line.right - line.left for line in row) > 0.6 * width
        full += wordy and filled and "__" not in text and ":" not in text[:12]
    return full >= 4 and 2 * full >= len(rows)
