"""The pieces of text in a block, as the paragraphs that they print."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise

from labeller.ingest.file_text import Paragraph, tidy
from labeller.ingest.html_look import Look
from labeller.ingest.runs import TextRun, paragraph_of
from labeller.ingest.tables import TableCell, table

Piece = tuple[str, Look]

FIELD_EDGE = "\0"
"""Where a box parts its text from the line's. It becomes a space only between letters or digits."""
_OR_EQUAL = {"<": "≤", ">": "≥"}
_FRACTION = re.compile(r"\d{1,2}[/⁄]\d")
_WIDEST_TYPED_TABLE = 200
_EMPTY_LINE = re.compile(r"\n[^\S\n]*\n")


def paragraphs_of(pieces: list[Piece], nested: bool, name: str) -> list[Paragraph]:
    heading = any(look.heading for text, look in pieces if text.strip())
    blocks: list[list[TextRun]] = [[]]
    last, at_edge = "", False
    for text, look in _with_signs(pieces):
        if text == FIELD_EDGE:
            at_edge = True
            continue
        fraction = look.resized and not look.raised and last.isdecimal() and _FRACTION.match(text)
        index = look.lowered and last.isdecimal() and text[:1].isdecimal()
        if fraction or index or (at_edge and last.isalnum() and text[:1].isalnum()):
            text = " " + text
        first, *others = _EMPTY_LINE.split(text) if look.preformatted else [text]
        blocks[-1].append(TextRun(first, look.struck, look.raised))
        blocks += [[TextRun(other, look.struck, look.raised)] for other in others]
        last, at_edge = text[-1:], False
    typed = all(look.preformatted for _, look in pieces)
    return [
        paragraph
        for runs in blocks
        for paragraph in (typed and _typed_table(runs, name)) or paragraph_of(runs, heading, nested)
    ]


def _typed_table(runs: list[TextRun], name: str) -> list[Paragraph]:
    """Preformatted lines that gaps part into three or more columns, or none."""
    if any(run.struck or run.raised for run in runs):
        return []
    lines = [line.expandtabs() for line in "".join(run.text for run in runs).split("\n") if line.strip()]
    if len(lines) < 2 or (width := max(map(len, lines))) > _WIDEST_TYPED_TABLE:
        return []
    inked = {index for line in lines if line.strip("-=_ ") for index, sign in enumerate(line) if sign.strip()}
    starts = sorted(index for index in inked if inked.isdisjoint(range(index - 3, index)))
    columns = list(pairwise([0, *starts[1:], width]))
    rows = [[TableCell(paragraph_of([TextRun(line[start:end])])) for start, end in columns] for line in lines]
    if len(columns) < 3 or sum(sum(bool(cell.paragraphs) for cell in row) > 1 for row in rows) < 2:
        return []
    paragraphs = table(rows, name)
    return paragraphs if paragraphs[0].row else []


def _with_signs(pieces: list[Piece]) -> Iterator[Piece]:
    """A < underlined alone is how filings print ≤. After a struck sign, the line marks an insertion."""
    replaces = False
    for _, group in groupby(pieces, key=lambda piece: (piece[1].underlined, piece[1].struck)):
        stretch = list(group)
        printed, look = "".join(text for text, _ in stretch), stretch[0][1]
        sign = tidy(printed) if len(printed) < 20 else "…"
        if look.underlined and sign in _OR_EQUAL and not replaces:
            yield printed.replace(sign, _OR_EQUAL[sign]), look
        else:
            yield from stretch
        if sign:
            replaces = look.struck and not look.underlined and sign in ("<", ">", "≤", "≥", "=")
