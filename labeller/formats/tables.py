"""The header and rows of a CSV, TSV or xlsx file, as people save them."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import chain, islice
from pathlib import Path
from typing import Any

from labeller.core.errors import LabellerError, suggestion
from labeller.formats import keys
from labeller.formats.files import MAX_FILE_BYTES, name_of, read_bytes, read_lines

TABLE_EXTENSIONS = (".csv", ".tsv", ".tab", ".xlsx", ".xlsm")
_HEADER_WITHIN = 50
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t]*\s*', re.IGNORECASE)
_BLANKS = ("NaN", "nan", "NaT", "<NA>")  # As pandas spells them.
# Apostrophes ahead of such a cell get one more, so that taking one off always gives the cell back.
_NEEDS_GUARD = re.compile(rf"'*+(?:\s*+[=+\-@＝＋－＠]|[\t\r\n]|(?:{'|'.join(_BLANKS)})\Z)")

TableRow = tuple[int, list[Any]]


@dataclass
class Table:
    header: tuple[str, ...]
    rows: Iterator[tuple[str, dict[str, Any]]]
    """Each row's place and its cells by column. A blank cell is absent."""
    place: str
    decimal_comma: bool = False
    warnings: list[str] = field(default_factory=list)
    numbers: dict[str, int | Decimal] = field(default_factory=dict)
    """What a workbook's cell holds, by the text that its format made of it."""


def guarded(text: str) -> str:
    """So that a spreadsheet does not run it as a formula, and nothing takes it for a blank."""
    return "'" + text if _NEEDS_GUARD.match(text) else text


def is_workbook(path: Path) -> bool:
    start = read_bytes(path, 4)
    if start == b"\xd0\xcf\x11\xe0":
        raise LabellerError(
            f"{name_of(path)}: an old or password-protected workbook; save it as .xlsx or CSV"
        )
    return start == b"PK\x03\x04"


def check_sheet(path: Path, sheet: str | None) -> None:
    if sheet is not None and not is_workbook(path):
        raise LabellerError(f"{name_of(path)}: not a workbook, so it has no sheet {sheet!r}; drop --sheet")


def read_table(
    path: Path, ids: tuple[str, ...] = keys.ANY_IDS, trim: bool = True, sheet: str | None = None
) -> Table:
    """The header is the fullest of the first rows that name a column of ids."""

    def names_ids(cells: list[str]) -> bool:
        return bool(keys.find(cells, ids)) or (ids is keys.ANY_IDS and keys.words(cells[0])[-1:] == ["id"])

    name = name_of(path)
    if is_workbook(path):
        table = _from_workbook(path, names_ids, trim, sheet)
        name += f", sheet {sheet!r}" if sheet else ""
    else:
        table = _from_text(path, names_ids, trim)
    if table is None:
        wanted = "doc_id" if ids is keys.ANY_IDS else ids[0]
        raise LabellerError(f"{name}: no header row in the first {_HEADER_WITHIN}; name one column {wanted}")
    return table


def _from_text(path: Path, names_ids: Callable[[list[str]], bool], trim: bool) -> Table | None:
    csv.field_size_limit(MAX_FILE_BYTES)
    lines = read_lines(path)
    head = list(islice(lines, _HEADER_WITHIN))
    separators = ",;\t|"
    if head and (declared := _SEPARATOR_LINE.fullmatch(head[0])) and declared[1] not in '"\r':
        separators, head[0] = declared[1], "\n"
    found = []
    for separator in separators:
        rows: list[TableRow] = []
        with suppress(csv.Error):  # Another separator may read it, and if none does there is no header.
            rows += enumerate(csv.reader(head, delimiter=separator, skipinitialspace=separator != " "))
        if header := _header(rows, names_ids):
            found.append((len(_filled(header[1])), separator, header[0]))
    if not found:
        return None
    _, separator, index = max(found, key=lambda candidate: candidate[0])
    all_rows = _csv_rows(chain(head, lines), separator, name_of(path))
    table = _table(islice(all_rows, index, None), f"{name_of(path)}, line", trim)
    table.decimal_comma = separator == ";"
    return table


def _csv_rows(lines: Iterable[str], separator: str, name: str) -> Iterator[TableRow]:
    ended = False

    def watched() -> Iterator[str]:
        nonlocal ended
        yield from lines
        ended = True

    reader = csv.reader(watched(), delimiter=separator, skipinitialspace=separator != " ")
    line = 1
    try:
        for cells in reader:
            if ended:  # Only an open quote makes the reader ask for a line past the row's last.
                raise csv.Error("a quotation mark is never closed")
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise LabellerError(f"{name}, line {line}: {error}; correct the row") from None


def _from_workbook(
    path: Path, names_ids: Callable[[list[str]], bool], trim: bool, title: str | None
) -> Table | None:
    from labeller.formats.workbook import Workbook

    book = Workbook(path)
    sheets = [sheet for sheet in book.sheets if sheet.is_visible]
    if title is not None:
        sheets = [
            sheet for sheet in book.sheets if sheet.title.strip().casefold() == title.strip().casefold()
        ]
        if not sheets:
            titles = [sheet.title for sheet in book.sheets]
            raise LabellerError(f"{book.name}: has no sheet {title!r}; {suggestion(title, titles)}")
    tables = {}
    for sheet in sheets:
        rows = sheet.rows()
        head = list(islice(rows, _HEADER_WITHIN))
        if header := _header(head, names_ids):
            tables[sheet] = (header, chain(head[head.index(header) + 1 :], rows))
    if not tables:
        return None
    sheet = max(tables, key=lambda sheet: len(_filled(tables[sheet][0][1])))
    header, body = tables.pop(sheet)
    where = f"{book.name}, sheet {sheet.title!r}"
    table = _table(chain([header], sheet.with_merges_filled(body)), f"{where}, row", trim)
    table.numbers = book.numbers
    if tables:
        others = ", ".join(repr(other.title) for other in tables)
        table.warnings.append(
            f"{book.name}: read the sheet {sheet.title!r}, and not {others}; choose another with --sheet"
        )
    if sheet.layout.has_hidden_cells:
        table.warnings.append(f"{where}: its hidden rows and columns were read too")
    return table


def _filled(cells: list[Any]) -> list[str]:
    return [text for cell in cells if cell is not None and (text := str(cell).strip())]


def _header(rows: list[TableRow], names_ids: Callable[[list[str]], bool]) -> TableRow | None:
    candidates = [row for row in rows if len(cells := _filled(row[1])) > 1 and names_ids(cells)]
    if not candidates:
        return None
    # A value such as "Contract" in a ragged row must not outrank the header above it.
    fullest = max(len(_filled(row[1])) for row in candidates)
    wide = [row for row in candidates if len(_filled(row[1])) >= min(fullest, 3)]
    return wide[0]


def _table(rows: Iterator[TableRow], where: str, trim: bool) -> Table:
    number, cells = next(rows)
    names = ["" if cell is None else " ".join(str(cell).split()) for cell in cells]
    seen: set[str] = set()
    for name in filter(None, names):
        if name.casefold() in seen:
            raise LabellerError(f"{where} {number}: two columns are named {name!r}; rename or remove one")
        seen.add(name.casefold())
    header = tuple(filter(None, names))
    return Table(header, _cells(rows, names, cells, where, trim), f"{where} {number}")


def _cells(
    rows: Iterator[TableRow], names: list[str], header: list[Any], where: str, trim: bool
) -> Iterator[tuple[str, dict[str, Any]]]:
    width = max(index for index, name in enumerate(names) if name) + 1
    for number, cells in rows:
        if len(cells) > width and _filled(cells[width:]):
            raise LabellerError(
                f"{where} {number}: more cells than the header has names; name the column, "
                "or put quotation marks round a value that holds the separator"
            )
        row = {}
        for name, cell in zip(names, cells, strict=False):
            if isinstance(cell, str):
                bare = cell.strip()
                if not bare or bare in _BLANKS:
                    continue
                cell = bare if trim else cell
                if cell[0] == "'" and _NEEDS_GUARD.match(cell):
                    cell = cell[1:]
            if name and cell is not None:
                row[name] = cell
        if row and cells != header:
            yield f"{where} {number}", row
