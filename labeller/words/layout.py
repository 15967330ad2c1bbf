"""Tables, bars and sections, laid out for the terminal or as Markdown."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from textwrap import fill

from labeller.core.plain_text import fence, markdown, one_line, paragraph, visible

_WIDTH = 100


@dataclass
class Section:
    title: str
    rows: Sequence[Sequence[object]] = ()
    """The first is the header."""
    notes: Sequence[str] = ()
    plot: Sequence[str] = ()


@dataclass
class Verbatim:
    lines: Sequence[str]


Block = Section | Verbatim


def as_text(blocks: Iterable[Block]) -> str:
    parts = []
    for block in blocks:
        if isinstance(block, Verbatim):
            parts.append("\n".join(block.lines))
            continue
        notes = (
            fill(
                one_line(note), _WIDTH, initial_indent="  ", subsequent_indent="    ", break_on_hyphens=False
            )
            for note in block.notes
        )
        parts.append(
            "\n".join(
                [
                    one_line(block.title),
                    *([table(block.rows, "  ")] if block.rows else []),
                    *block.plot,
                    *notes,
                ]
            )
        )
    return "\n\n".join(parts)


def as_markdown(blocks: Iterable[Block]) -> str:
    parts: list[str] = []
    for block in blocks:
        if isinstance(block, Verbatim):
            ticks = fence(text := "\n".join(block.lines), 3)
            parts.append(f"{ticks}text\n{text}\n{ticks}")
            continue
        parts.append(f"{'##' if parts else '#'} {markdown(block.title)}")
        if block.rows:
            head, *body = ([f"{c:,}" if type(c) is int else markdown(str(c)) for c in r] for r in block.rows)
            rule = ["--:" if type(cell) is int else "---" for cell in block.rows[-1]]
            parts.append("\n".join(f"| {' | '.join(row)} |" for row in (head, rule, *body)))
        if block.plot:
            parts.append(as_markdown([Verbatim(block.plot)]))
        if block.notes:
            parts.append("\n".join(f"- {paragraph(note)}" for note in block.notes))
    return "\n\n".join(parts)


_NUMBER = re.compile(r"[-+−]?[\d,./ ]+%?|–|")


def table(rows: Sequence[Sequence[object]], indent: str = "") -> str:
    """Aligned columns. One that holds only numbers below its first row is set to the right."""
    from rich.cells import cell_len

    cells = [[f"{cell:,}" if type(cell) is int else visible(str(cell)) for cell in row] for row in rows]
    columns = list(zip(*cells, strict=True))
    widths = [max(map(cell_len, column)) for column in columns]
    right = [
        i > 0 and len(cells) > 1 and all(map(_NUMBER.fullmatch, column[1:]))
        for i, column in enumerate(columns)
    ]

    def padded(cell: str, width: int, to_right: bool) -> str:
        gap = " " * (width - cell_len(cell))
        return gap + cell if to_right else cell + gap

    return "\n".join((indent + "  ".join(map(padded, row, widths, right))).rstrip() for row in cells)


def bar(share: float, width: int = 10) -> str:
    """Full only when all is done."""
    filled = int(share * width)
    return "█" * filled + "░" * (width - filled)
