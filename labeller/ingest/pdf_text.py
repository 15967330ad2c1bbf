"""Pages of words become one text, with its tables, its struck words and each character's place."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np

from labeller.core.boxes import PAGE_UNITS, Box, PageBoxes, PageShape, TextBox
from labeller.core.layout import DoubtfulWord, Layout, Struck, Table
from labeller.ingest.file_text import FileText, struck_notice
from labeller.ingest.pdf_lines import PrintedLine, PrintedTable, printed_lines
from labeller.ingest.pdf_margins import without_running_text
from labeller.ingest.pdf_order import in_reading_order
from labeller.ingest.pdf_paragraphs import Hyphens, opens, usual_pitch
from labeller.ingest.pdf_tables import LOST_COLUMNS, loses_columns
from labeller.ingest.pdf_words import Word, WordPage

DOUBTFUL_BELOW = 60
_BREAK = "\n\n"


def page_text(pages: list[WordPage]) -> FileText:
    kept, footers = without_running_text(
        [printed_lines(page) for page in pages], [page.shape.height for page in pages]
    )
    blocks = [in_reading_order(lines, page) for lines, page in zip(kept, pages, strict=True)]
    prose = [[block for block in page if isinstance(block, PrintedLine)] for page in blocks]
    usual = usual_pitch([line for lines in prose for line in lines])
    writer = _Writer(Hyphens([line.text for lines in kept for line in lines]))
    previous: PrintedLine | None = None
    for page, its_blocks, lines in zip(pages, blocks, prose, strict=True):
        pitch = usual_pitch(lines) if len(lines) > 20 else usual
        writer.shapes.append(page.shape)
        for index, block in enumerate(its_blocks):
            if isinstance(block, PrintedTable):
                writer.table(block)
                previous = None
                continue
            if previous is None or opens(previous, block, pitch, index == 0):
                writer.open_paragraph()
                previous = None
            writer.line(block, previous)
            previous = block
    by_page = [
        [*page.notices, LOST_COLUMNS] if loses_columns(lines, its_blocks) else page.notices
        for page, lines, its_blocks in zip(pages, kept, blocks, strict=True)
    ]
    return writer.file_text(_notices(by_page, footers))


def name_pages(numbers: list[int]) -> str:
    runs = [[n for _, n in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])]
    ranges = ", ".join(str(run[0]) if len(run) == 1 else f"{run[0]}-{run[-1]}" for run in runs)
    return f"page {ranges}" if len(numbers) == 1 else f"pages {ranges}"


def _notices(by_page: Sequence[Sequence[str]], footers: list[str]) -> tuple[str, ...]:
    where: dict[str, list[int]] = {}
    for number, own in enumerate(by_page, 1):
        for notice in dict.fromkeys(own):
            where.setdefault(notice, []).append(number)
    notices = [notice.replace("{pages}", name_pages(numbers)) for notice, numbers in where.items()]
    if footers:
        more = f" and {len(footers) - 3} more" if len(footers) > 3 else ""
        quoted = ", ".join(f"“{footer}”" for footer in footers[:3])
        notices.append(f"running footers were left out: {quoted}{more}")
    return tuple(notices)


class _Writer:
    def __init__(self, hyphens: Hyphens) -> None:
        self.shapes: list[PageShape] = []
        """Of the pages so far. The last is being written."""
        self._gap = ""
        """What goes before the next word that is not struck."""
        self._hyphens = hyphens
        self._pieces: list[str] = []
        self._length = 0
        self._starts: list[int] = []
        self._boxes: list[TextBox] = []
        self._tables: list[Table] = []
        self._doubtful: list[DoubtfulWord] = []
        self._struck: list[Struck] = []
        self._striking: list[str] = []
        self._last: Word | None = None

    def open_paragraph(self) -> None:
        # Struck words that end a paragraph stay in it. A whole struck paragraph stands before the next.
        if self._gap != _BREAK:
            self._close_struck()
        elif self._striking and self._striking[-1] != _BREAK:
            self._striking.append(_BREAK)
        self._gap = _BREAK

    def line(self, line: PrintedLine, previous: PrintedLine | None) -> None:
        joint = self._hyphens.joint(previous, line) if previous else " "
        if joint is None:
            self._drop_hyphen()
        for index, word in enumerate(line.words):
            spaced = not word.joined if index else bool(joint)
            if spaced and not self._gap and self._length and self._pieces[-1][-1:] not in ("\t", "\n"):
                self._gap = " "
            if word.struck:
                follows = bool(self._striking) and self._striking[-1] != _BREAK
                self._striking += [" " * (spaced and follows), word.text]
            else:
                self._word(word)
            self._last = word

    def table(self, table: PrintedTable) -> None:
        live = [row for row in table.rows if any(not w.struck for c in row for one in c for w in one.words)]
        start = None
        for row in table.rows:
            self.open_paragraph()
            if not any(row is other for other in live):
                for line in (line for cell in row for line in cell):
                    self.line(line, None)
                continue
            self._close_gap()
            start = self._length if start is None else start
            for column, cell in enumerate(row):
                if column:
                    self._put("\t")
                for previous, line in zip([None, *cell], cell, strict=False):
                    self.line(line, previous)
                self._gap = ""
                self._close_struck()
        if start is not None:
            self._tables.append(Table(start, self._length, min(table.header_rows, len(live) - 1)))

    def file_text(self, notices: tuple[str, ...]) -> FileText:
        if self._striking and self._gap == _BREAK and self._length:
            self._striking.insert(0, _BREAK)
        self._close_struck()
        self._start_pages()
        if self._struck:
            notices = (*notices, struck_notice(len(self._struck)))
        layout = Layout(tuple(self._struck), tuple(self._tables), tuple(self._doubtful))
        boxes = PageBoxes(tuple(self.shapes), tuple(self._boxes))
        return FileText(
            "".join(self._pieces), tuple(self._starts), notices=notices, layout=layout, boxes=boxes
        )

    def _word(self, word: Word) -> None:
        if self._striking and self._gap == " " and word.joined and word.text[0] in ".,;:)":
            self._gap = ""
        self._close_gap()
        start, shape = self._length, self.shapes[-1]
        self._put(word.text)
        across, down = PAGE_UNITS / shape.width, PAGE_UNITS / shape.height
        sides = (word.left * across, word.top * down, word.right * across, word.bottom * down)
        box = Box(
            len(self.shapes),
            *[0 if side < 0 else PAGE_UNITS if side > PAGE_UNITS else int(side) for side in sides],
        )
        edges = tuple(np.multiply(word.edges[1:], across).astype(int).tolist()) if len(word.edges) > 1 else ()
        self._boxes.append(TextBox(start, self._length, box, edges, word.confidence))
        if word.confidence is not None and word.confidence < DOUBTFUL_BELOW:
            self._doubtful.append(DoubtfulWord(start, self._length, word.confidence))

    def _close_gap(self) -> None:
        if self._gap and self._length:
            self._put(self._gap)
        self._gap = ""
        self._close_struck()
        self._start_pages()

    def _close_struck(self) -> None:
        if self._striking:
            self._struck.append(Struck(self._length, "".join(self._striking)))
            self._striking = []

    def _start_pages(self) -> None:
        """A page with no text starts, and ends, where the next one starts."""
        self._starts += [self._length] * (len(self.shapes) - len(self._starts))

    def _put(self, text: str) -> None:
        self._pieces.append(text)
        self._length += len(text)

    def _drop_hyphen(self) -> None:
        if self._last is None or self._last.struck:
            return
        self._pieces[-1] = self._pieces[-1][:-1]
        self._length -= 1
        last = self._boxes.pop()
        if last.start < self._length:
            box = last.part(last.start, self._length)
            self._boxes.append(TextBox(last.start, self._length, box, last.edges[:-1], last.confidence))
        if self._doubtful and self._doubtful[-1].end > self._length:
            word = self._doubtful.pop()
            if word.start < self._length:
                self._doubtful.append(DoubtfulWord(word.start, self._length, word.confidence))
