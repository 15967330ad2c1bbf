"""Tables, found by the gaps that line up from row to row."""

import re
from bisect import bisect_left
from itertools import pairwise

from labeller.ingest.pdf_lines import GAP, LABEL, Block, PrintedLine, PrintedTable, joined, line_of
from labeller.ingest.pdf_words import Word, WordPage

LOST_COLUMNS = "a mark on {pages} may have lost its column, so compare it with the page"
_TICK = re.compile(r"[Xx✓✔✗✘√]")
_BEFORE = re.compile(r"[^\w\s—]|o|US\$")
_SIGNING = re.compile(r"(?i)(?:By|(?:Print(?:ed)? )?Name|Title|Its|Dated?):|(?:By: )?/s/|[☐☒☑]")
_CURRENCY = re.compile(r"(?:US)?[$€£¥]\(?")
_SIGN = re.compile(r"\A[$ (]*[\d.,—]+[ )%]* \$")
_AFTER = re.compile(r"[)%]{1,2}")
_FIGURE = re.compile(r"[$€£¥(\-−– ]*(?!(?:19|20)\d\d\Z)\d[\d.,]*[ %)]*")
_ROW_GAP = 4
"""In line heights: the room that is left for a signature."""

_Row = list[PrintedLine]
_Gap = tuple[float, float]
_Cells = list[list[PrintedLine]]


def with_tables(rows: list[_Row], page: WordPage) -> list[_Row | PrintedTable]:
    rows = [_cells(row) for row in rows]
    blocks: list[_Row | PrintedTable] = []
    done = at = 0
    while at < len(rows):
        end = _end(rows, at) if len(rows[at]) > 1 else at
        if not _is_table(rows[at:end]):
            at += 1
            continue
        bounds = _bounds(rows[at:end])
        if len(bounds) > 1.5 * max(map(len, rows[at:end])):
            # Its gaps do not line up.
            at = end
            continue
        while at > done and _belongs_above(rows[at - 1], rows[at], bounds):
            at -= 1
        blocks += [*rows[done:at], _table(rows[at:end], bounds, page)]
        done = at = end
    return [*blocks, *rows[done:]]


def loses_columns(lines: list[PrintedLine], blocks: list[Block]) -> bool:
    """Whether a mark means something by where it stands across the page, and the blocks do not say where."""
    margin = min((line.left for line in lines), default=0)
    marks = {
        line.words[0] for line in lines if _TICK.fullmatch(line.text) and line.left > margin + 4 * line.height
    }
    for block in blocks if marks else ():
        if isinstance(block, PrintedLine):
            if marks.intersection(block.words):
                return True
            continue
        for column in zip(*block.rows, strict=True):
            own = [word for cell in column for line in cell for word in line.words if word in marks]
            if own and max(word.left for word in own) > min(word.right + word.height for word in own):
                return True
    return False


def _cells(row: _Row) -> _Row:
    """A clause's number, a bullet or a currency sign stands apart from its words, and is no cell."""
    if len(row) == 1:
        return row
    if _is_justified(row):
        return [joined(row)]
    row = [part for line in row for part in _signs_apart(line)]
    cells = [row[0]]
    for line in row[1:]:
        last = cells[-1]
        gap = (line.left - last.right) / max(line.height, last.height)
        numbered = LABEL.fullmatch(last.text) or (len(row) == 2 and last.text.isdecimal() and gap < 4)
        hung = len(cells) == 1 and (numbered or _BEFORE.fullmatch(last.text))
        if not line.words[0].walled and (
            (gap < GAP and not (line.text.startswith("$") and _SIGN.search(f"{last.text} {line.text}")))
            or (hung and not _FIGURE.fullmatch(line.text))
            or _CURRENCY.fullmatch(last.text)
            or _AFTER.fullmatch(line.text)
            or (_SIGNING.fullmatch(last.text) and gap < 5 and not _SIGNING.match(line.text))
        ):
            cells[-1] = joined([last, line])
        else:
            cells.append(line)
    return cells


def _is_justified(row: _Row) -> bool:
    """A line of prose with its words spread out, as justified text and OCR layers have."""
    widths = [(right - left) / row[0].height for left, right in _gaps(row)]
    if len(row) < 3 or _is_walled(row):
        return False
    even = (
        len(row) > 3 and max(widths) - min(widths) < 0.05 and all(line.text[-2:-1].isalpha() for line in row)
    )
    return max(widths) < 2.5 and (even or 3 * sum(line.text[0].islower() for line in row[1:]) >= len(row))


def _signs_apart(line: PrintedLine) -> list[PrintedLine]:
    """Accounts set a dollar sign at the left of its column, close to the figure of the column before."""
    if not _SIGN.search(line.text):
        return [line]
    groups: list[list[Word]] = [[]]
    for word in line.words:
        starts = [0, *(found.start() for found in re.finditer(r"(?<= )\$", word.text)), len(word.text)]
        for part in (part for start, end in pairwise(starts) for part in word.part(start, end)):
            if part.text.startswith("$") and groups[-1]:
                groups.append([])
            groups[-1].append(part)
    return [line_of(words, line.order) for words in groups]


def _gaps(row: _Row) -> list[_Gap]:
    return [(first.right, second.left) for first, second in pairwise(row)]


def _clear(gaps: list[_Gap], row: _Row) -> list[_Gap]:
    """What the row leaves of the gaps."""
    free = [(-1e9, row[0].left), *_gaps(row), (row[-1].right, 1e9)]
    shared = ((max(a, c), min(b, d)) for a, b in gaps for c, d in free)
    least = 0 if _is_walled(row) else 0.25 * row[0].height
    return [(left, right) for left, right in shared if right - left > least]


def _is_walled(row: _Row) -> bool:
    return any(line.words[0].walled for line in row[1:])


def _end(rows: list[_Row], start: int) -> int:
    gaps, end = _gaps(rows[start]), start + 1
    for index in range(start + 1, len(rows)):
        row, above = rows[index], rows[index - 1]
        distance = (row[0].top - above[0].bottom) / row[0].height
        clear = _clear(gaps, row)
        if distance > _ROW_GAP or not clear or index - end > 8:
            break
        if len(row) > 1:
            shares_gap = any(left < d and c < right for left, right in clear for c, d in _gaps(row))
            under = any(a.left < b.right and b.left < a.right for a in row[1:] for b in rows[start])
            if not (shares_gap or (under and len(clear) >= len(gaps))):
                break
            gaps, end = clear + [gap for gap in _gaps(row) if gap[1] < clear[0][0]], index + 1
        elif row[0].left < gaps[0][0] and row[0].right > gaps[0][1] and len(gaps) < 3:
            break
        elif end == index and distance < (0.35 if row[0].left < gaps[0][0] else 1.5):
            end = index + 1
    return end


def _is_table(rows: list[_Row]) -> bool:
    """The spaces of justified or typewritten prose may line up by chance, but are narrow and few."""
    gapped = [row for row in rows if len(row) > 1]
    wide = any(right - left > 2 * row[0].height for row in gapped for left, right in _gaps(row))
    return len(gapped) >= (2 if wide or any(map(_is_walled, rows)) else 3)


def _bounds(rows: list[_Row]) -> list[float]:
    """The fewest places between columns that part all of each row's cells."""
    shared: list[_Gap] = []
    for left, right in sorted((gap for row in rows for gap in _gaps(row)), key=lambda gap: gap[1]):
        if shared and left < shared[-1][1]:
            shared[-1] = (max(left, shared[-1][0]), shared[-1][1])
        else:
            shared.append((left, right))
    lines = [line for row in rows for line in row]
    bounds = []
    for left, right in shared:
        places = [right, *(line.left for line in lines if left < line.left < right)]
        bounds.append(min(places, key=lambda x: sum(line.left < x < line.right for line in lines)) - 0.01)
    # Two columns that no row fills together, as with a mark under one party or the other.
    reach = None
    for line in sorted(lines, key=lambda line: line.left):
        apart = reach is not None and line.left - reach > 3 * line.height
        if apart and reach is not None and not any(reach <= x <= line.left for x in bounds):
            bounds.append(line.left - 0.01)
        reach = line.right if reach is None else max(reach, line.right)
    return sorted(bounds)


def _belongs_above(row: _Row, below: _Row, bounds: list[float]) -> bool:
    """A heading over later columns, or the first line of a cell that is taller than its neighbours."""
    distance = (below[0].top - row[0].bottom) / row[0].height
    within = row[0].left > bounds[0] and row[0].right <= below[-1].right + 3 * row[0].height
    return distance < -0.2 or (distance < 0.6 and within and len(bounds) > 1)


def _table(rows: list[_Row], bounds: list[float], page: WordPage) -> PrintedTable:
    grid: list[_Cells] = []
    for row in rows:
        grid.append([[] for _ in range(len(bounds) + 1)])
        for line in row:
            grid[-1][bisect_left(bounds, line.left)].append(line)
    edges = [
        max((line.right for cells in grid for line in cells[at]), default=0) for at in range(len(grid[0]))
    ]
    ruled, interleaved = _ruled(rows, page), _interleaved(rows)
    merged = [grid[0]]
    for index, cells in enumerate(grid[1:]):
        above, row = rows[index], rows[index + 1]
        distance = (row[0].top - above[0].bottom) / row[0].height
        if ruled:
            same = not ruled[index] and (interleaved[index] or not _both_have_figures(merged[-1], cells))
        else:
            same = (
                interleaved[index] or distance < -0.3 or (distance < 0.5 and _wraps(merged[-1], cells, edges))
            )
        spanning = any(line.left < x < line.right for line in above for x in bounds)
        if same and not (spanning and len(row) > len(above)):
            merged[-1] = [first + second for first, second in zip(merged[-1], cells, strict=True)]
        else:
            merged.append(cells)
    return PrintedTable(merged, _header_rows(merged))


def _ruled(rows: list[_Row], page: WordPage) -> list[bool]:
    """Whether a rule parts each row from the next. Empty unless the table is drawn as a grid."""
    left, right = min(row[0].left for row in rows), max(row[-1].right for row in rows)
    widths: dict[int, float] = {}
    for rule in page.rules:
        y = round(rule.top)
        widths[y] = widths.get(y, 0) + max(0, min(right, rule.right) - max(left, rule.left))
    across = [y for y, width in widths.items() if width > 0.97 * (right - left)]
    ruled = [any(above[0].middle < y < row[0].middle for y in across) for above, row in pairwise(rows)]
    return ruled if sum(ruled) >= max(2, len(ruled) / 4) else []


def _interleaved(rows: list[_Row]) -> list[bool]:
    """Whether each row and the next are lines of the same cells, as a cell is drawn whole before the next."""
    latest, found = -1, []
    for index, row in enumerate(rows[:-1]):
        latest = max(latest, *(line.order for line in row))
        found.append(any(line.order < latest for below in rows[index + 1 :] for line in below))
    # A table that was drawn column by column says nothing of its rows.
    return [False] * len(found) if (sum(found) >= len(found) - 1 and len(found) > 2) or all(found) else found


def _both_have_figures(above: _Cells, cells: _Cells) -> bool:
    pairs = zip(above, cells, strict=True)
    return any(a and b and _FIGURE.fullmatch(a[-1].text) and _FIGURE.fullmatch(b[0].text) for a, b in pairs)


def _wraps(above: _Cells, cells: _Cells, edges: list[float]) -> bool:
    """Whether the cells carry on those above them."""
    pairs = [(a[-1], b[0], edge) for a, b, edge in zip(above, cells, edges, strict=True) if a and b]
    if not pairs or _both_have_figures(above, cells):
        return False
    if not cells[0] and all(len(cell) > 1 for cell, below in zip(above, cells, strict=True) if below):
        return all(line.order == last.order + 1 for last, line, _ in pairs)
    if all(line.text[0].islower() and " " in last.text for last, line, _ in pairs):
        return True
    full = all(
        last.text.count(" ") >= 3
        and not last.text.endswith(":")
        and ":" not in line.text[:12]
        and edge - last.right < (line.right - line.left) * (line.text + " ").index(" ") / len(line.text) + 3
        for last, line, edge in pairs
    )
    return full and (not cells[0] or not any(above[1:]))


def _header_rows(rows: list[_Cells]) -> int:
    """The rows above the first that has a figure, or else the first row if it only names the columns."""
    texts = [[" ".join(line.text for line in cell) for cell in row] for row in rows]
    first = next((at for at, row in enumerate(texts) if any(map(_FIGURE.fullmatch, row[1:]))), None)
    if first is not None and first <= 5:
        while first and not any(texts[first - 1][1:]):
            first -= 1
        return first
    named = all(len(text) < 40 and not text.endswith(":") for text in texts[0])
    return int(len(rows) > 2 and named and all(texts[0][1:]))
