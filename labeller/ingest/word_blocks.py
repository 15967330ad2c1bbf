"""The sections, paragraphs, tables and notes of a Word file."""

from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from labeller.ingest import limits
from labeller.ingest.file_text import Paragraph, joined
from labeller.ingest.runs import TextRun, paragraph_of
from labeller.ingest.tables import TableCell, table
from labeller.ingest.word_fields import Fields
from labeller.ingest.word_notes import Notes
from labeller.ingest.word_notices import Omission, notices_of
from labeller.ingest.word_numbering import Numbering
from labeller.ingest.word_package import Package
from labeller.ingest.word_runs import DELETIONS, UNPRINTED, OpenParagraph, Place, RunReader
from labeller.ingest.word_styles import Styles, is_shaded
from labeller.ingest.word_xml import W, descendant, integer, is_on, setting

_MOST_COLUMNS = 1_000


class Section(NamedTuple):
    paragraphs: list[Paragraph]
    properties: Any


def _children(element: Any, tags: tuple[str, ...], place: Place) -> Iterator[tuple[Any, Place]]:
    """Looks through content controls, insertions and other wrappers."""
    for child in element:
        if child.tag in tags:
            yield child, place
        elif child.tag not in UNPRINTED:
            yield from _children(
                child, tags, place._replace(deleted=True) if child.tag in DELETIONS else place
            )


def _is_empty(element: Any) -> bool:
    return not any(text.text for text in element.iter(W + "t"))


class BlockReader:
    def __init__(self, package: Package, name: str) -> None:
        self._package, self._name = package, name
        self._styles = Styles(package.styles)
        self._numbering = Numbering(package.part("numbering"), self._styles)
        self._notes = Notes(package)
        self._omissions: Counter[Omission] = Counter()
        self._runs = RunReader(
            self._styles,
            Fields(self._numbering),
            self._notes,
            self._omissions,
            self._numbering.symbol_bullets(),
        )
        self._characters = 0

    def sections(self) -> list[Section]:
        document = self._package.document
        shapes = next(document.iter(W + "background", "{*}anchor", W + "pict"), None)
        place = Place(on_white=shapes is None)
        sections, blocks = [], []
        for block, within in self._blocks_in(document.body, place):
            blocks.append((block, within))
            if (properties := descendant(block, "pPr", "sectPr")) is not None:
                sections.append(Section(self._read(blocks), properties))
                blocks = []
        sections.append(Section(self._read(blocks), descendant(document.body, "sectPr")))
        self._runs.close_fields()
        return sections

    def margin(self, root: Any) -> list[Paragraph]:
        if root is None:
            return []
        paragraphs = self._blocks(root, Place(margin=True))
        self._runs.close_fields()
        return paragraphs

    def notes(self) -> list[Paragraph]:
        """Footnotes and endnotes follow the body, so that they interrupt no sentence."""
        paragraphs = []
        for mark, note in self._notes.cited():
            parts = self._blocks(note, Place())
            if mark and any(part.text for part in parts):
                index = next(index for index, part in enumerate(parts) if part.text)
                first = parts[index]
                marked = [Paragraph(mark), first]
                parts[index : index + 1] = marked if first.row else [joined(marked, [" "])]
            paragraphs += parts
            self._runs.close_fields()
        return paragraphs

    def notices(self) -> tuple[str, ...]:
        return notices_of(self._omissions)

    def _blocks(self, container: Any, place: Place) -> list[Paragraph]:
        return self._read(self._blocks_in(container, place))

    def _blocks_in(self, container: Any, place: Place) -> list[tuple[Any, Place]]:
        blocks = []
        for block, within in _children(container, (W + "p", W + "tbl", W + "sdt", W + "altChunk"), place):
            if block.tag == W + "altChunk":
                self._omissions[Omission.DOCUMENT] += 1
            elif block.tag != W + "sdt":
                blocks.append((block, within))
            elif self._runs.admit_control(block, within):
                blocks += self._blocks_in(block, within)
        return blocks

    def _read(self, blocks: list[tuple[Any, Place]]) -> list[Paragraph]:
        paragraphs: list[Paragraph] = []
        draft = OpenParagraph()
        for block, place in blocks:
            if block.tag == W + "tbl":
                paragraphs += self._finish(draft) + self._table(block, place)
                draft = OpenParagraph()
                continue
            properties = descendant(block, "pPr")
            style = setting(properties, "pStyle")
            outline = setting(properties, "outlineLvl") or self._styles.setting(style, "pPr", "outlineLvl")
            level = integer(outline, 9)
            shaded = place.on_white and (is_shaded(properties) or self._styles.is_shaded(style))
            place = place._replace(
                style=style,
                heading_depth=level if level < 9 else None,
                on_white=place.on_white and not shaded,
            )
            mark = self._styles.look(descendant(properties, "rPr"), style, place.table_style)
            # With its paragraph mark deleted, a paragraph runs on into the next and takes no number.
            deleted = any(setting(properties, "rPr", change) is not None for change in ("del", "moveFrom"))
            # Nor does Word number a paragraph that holds only a section break.
            only_a_break = setting(properties, "sectPr") is not None and _is_empty(block)
            if not (deleted or place.deleted or only_a_break):
                label, depth = self._numbering.label(properties, style)
                if label and draft.label:
                    paragraphs += self._finish(draft)
                    draft = OpenParagraph()
                if not draft.label:
                    draft.label = TextRun(f"{label} ", mark.struck) if label else None
                    draft.nested = depth > 0
                draft.heading |= level < 9 or self._styles.setting(style, "name") == "Title"
            self._runs.read(block, draft, place, mark)
            if (deleted or mark.hidden) and draft.is_live():
                continue
            # Word keeps hidden, empty paragraphs to move a list's count on.
            if mark.hidden:
                draft.label = None
            paragraphs += self._finish(draft)
            draft = OpenParagraph()
        return paragraphs + self._finish(draft)

    def _finish(self, draft: OpenParagraph) -> list[Paragraph]:
        if draft.label:
            # The number stands beside the first words, even if a page break comes before them.
            first = next(
                (line for line in draft.lines if any(run.text.strip() for run in line)), draft.lines[0]
            )
            first.insert(0, draft.label)
        paragraphs: list[Paragraph] = []
        for line in draft.lines:
            paragraphs += paragraph_of(line, draft.heading and not paragraphs, draft.nested)
        self._characters += sum(len(run.text) for line in draft.lines for run in line)
        limits.check(self._name, self._characters, limits.CHARACTERS, "characters")
        for box, place in draft.boxes:
            paragraphs += self._blocks(box, Place(place.deleted, place.margin))
        return paragraphs

    def _table(self, element: Any, place: Place) -> list[Paragraph]:
        place = Place(place.deleted, place.margin, table_style=setting(element, "tblPr", "tblStyle"))
        rows: list[list[TableCell]] = []
        for row, within in _children(element, (W + "tr",), place):
            if setting(row, "trPr", "del") is not None:
                within = within._replace(deleted=True)
            header = is_on(setting(row, "trPr", "tblHeader"))
            before = min(integer(setting(row, "trPr", "gridBefore"), 0), _MOST_COLUMNS)
            cells = [TableCell(columns=before)] if before else []
            for cell, inside in _children(row, (W + "tc",), within):
                columns = min(integer(setting(cell, "tcPr", "gridSpan"), 1), _MOST_COLUMNS)
                deleted = inside.deleted or setting(cell, "tcPr", "cellDel") is not None
                # The empty paragraph under a merged cell takes no number.
                covered = bool(rows) and setting(cell, "tcPr", "vMerge") in ("", "continue")
                if covered and _is_empty(cell):
                    cells.append(TableCell((), columns))
                else:
                    cells.append(
                        TableCell(self._blocks(cell, inside._replace(deleted=deleted)), columns, 1, header)
                    )
            rows.append(cells)
        return table(rows, self._name)
