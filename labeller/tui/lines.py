"""Styled lines. Every line passes through `fit`, so no control character reaches the terminal."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from rich.cells import cell_len, chop_cells, set_cell_size

from labeller.core.plain_text import visible

Line = list[tuple[str, str]]
"""Pieces of text, each with the names of its styles. Text is never read as markup."""

_PIECES = re.compile(r"\n|[^\S\n]+|\S+")


def width_of(line: Line) -> int:
    return sum(cell_len(visible(text)) for text, _ in line)


def fit(line: Line, width: int, under: str = "") -> Line:
    """Exactly `width` cells, cut with an ellipsis or padded. `under` is a style laid beneath all of it."""
    fitted: Line = []
    room = width
    for text, style in line:
        text = visible(text[: 8 * width + 8])
        size = cell_len(text)
        if size > room:
            if room:
                fitted.append((set_cell_size(text, room - 1) + "…", style))
            elif fitted:
                last, style = fitted.pop()
                fitted.append((set_cell_size(last, cell_len(last) - 1) + "…", style))
            room = 0
            break
        if size:
            fitted.append((text, style))
            room -= size
    if room > 0:
        fitted.append((" " * room, ""))
    return [(text, f"{under} {style}") for text, style in fitted] if under else fitted


def apart(left: Line, right: Line, width: int) -> Line:
    """`right` at the right edge. `left` gives way."""
    size = min(width_of(right), width * 2 // 3)
    return [*fit(left, width - size - 1), (" ", ""), *fit(right, size)] if size else fit(left, width)


def wrap(line: Line, width: int, indent: int = 0, most: int | None = None) -> list[Line]:
    """Rows after the first are indented. Past `most` rows, the last ends in an ellipsis."""
    rows: list[Line] = [[]]
    used = 0
    for text, style in line:
        for match in _PIECES.finditer(text):
            piece = match[0] if match[0] == "\n" else visible(match[0])
            size = cell_len(piece)
            for part in chop_cells(piece, width - indent) if size > width - indent else [piece]:
                if part == "\n" or (used + cell_len(part) > width and used > indent):
                    if most is not None and len(rows) >= most:
                        return [*rows[:-1], [*rows[-1], ("…", "dim")]] if most > 0 else []
                    rows.append([(" " * indent, "")])
                    used = indent
                    if part.isspace():
                        continue
                row = rows[-1]
                if row and row[-1][1] == style:
                    row[-1] = (row[-1][0] + part, style)
                else:
                    row.append((part, style))
                used += cell_len(part)
    return rows


def joined(parts: Iterable[Line], separator: str = " · ") -> Line:
    line: Line = []
    for part in parts:
        if any(text for text, _ in part):
            line += [(separator, "dim"), *part] if line else part
    return line


def rule_across(title: Line, note: Line, width: int, ends: str, style: str) -> Line:
    """A border with a title at its left and a note at its right."""
    note = [(" ", ""), *note, (" ", "")] if note else []
    note = fit(note, min(width_of(note), width // 2))
    room = width - 4 - width_of(note)
    title = [(" ", ""), *fit(title, min(width_of(title), room - 2)), (" ", "")] if title else []
    return [
        (ends[0] + "─", style),
        *title,
        ("─" * (room - width_of(title)), style),
        *note,
        ("─" + ends[1], style),
    ]


def box(
    title: Line,
    rows: Sequence[Line],
    width: int,
    height: int,
    *,
    note: Line | None = None,
    active: bool = False,
    top: str = "╭╮",
    closed: bool = True,
    thumb: range = range(0),
    marked: Sequence[int] = (),
) -> list[Line]:
    """`thumb` is the rows at which the right border shows the position in something longer."""
    style = "accent" if active else "border"
    lines = [rule_across(title, note or [], width, top, style)]
    for index in range(height - 1 - closed):
        row = tuple(rows[index]) if index < len(rows) else ()
        lines.append(_between_borders(row, width, style, index in thumb, index in marked))
    return [*lines, rule_across([], [], width, "╰╯", style)] if closed else lines


@lru_cache(maxsize=512)
def _between_borders(
    row: tuple[tuple[str, str], ...], width: int, style: str, thumb: bool, marked: bool
) -> Line:
    """Most rows are the same after a key as before it."""
    left = [("│", style), ("▎", "good")] if marked else [("│ ", style)]
    return [*left, *fit(list(row), width - 4), (" ┃", "accent") if thumb else (" │", style)]


def thumb_at(first: int, last: int, total: int, height: int) -> range:
    if total <= last - first or height < 1:
        return range(0)
    size = max(1, (last - first) * height // total)
    top = height - size if last >= total else min(height - size, first * height // total)
    return range(top, top + size)


def window(cursor: int, count: int, height: int) -> range:
    """The rows of a list to show, with the cursor near the middle."""
    first = max(0, min(cursor - (height - 1) // 2, count - height))
    return range(first, min(count, first + height))


def bar(done: int, total: int, width: int) -> Line:
    filled = done * width // total if total else 0
    return [("━" * filled, "good"), ("─" * (width - filled), "border")]
