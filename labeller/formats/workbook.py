"""The cells of an xlsx workbook, as a person sees them."""

import datetime
import math
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from decimal import Decimal
from functools import cached_property
from io import BytesIO
from pathlib import Path
from typing import Any, NamedTuple

from openpyxl import load_workbook
from openpyxl.utils import range_boundaries
from openpyxl.utils.escape import unescape

from labeller.core.errors import LabellerError
from labeller.core.field_types.error_cells import UNCALCULATED
from labeller.formats.files import MAX_UNPACKED_BYTES, name_of, read_bytes, whole
from labeller.formats.number_formats import shown_date, shown_number

_MAX_ROWS = 2**20
_RECALCULATE = re.compile(rb"""fullCalcOnLoad=["'](?:1|true)""")
_TAG = re.compile(
    rb"""<(?:\w+:)?(?:(f)[\s>/]|mergeCell\s+ref=["']([A-Z]+\d+:[A-Z]+\d+)"""
    rb"""|(row|col)\s[^<>]*?hidden=["'](?:1|true))"""
)

Rows = Iterable[tuple[int, list[Any]]]


class _Layout(NamedTuple):
    has_formulas: bool
    has_hidden_cells: bool
    merges: dict[int, list[tuple[int, int, int]]]
    """By its first row, each merge's first and last column and its last row."""


@contextmanager
def _refusing(name: str) -> Iterator[None]:
    try:
        yield
    except LabellerError:
        raise
    except Exception:  # A damaged workbook surfaces as any error of zipfile, zlib, an XML parser or openpyxl.
        raise LabellerError(f"{name}: not a readable workbook; save it again as .xlsx or CSV") from None


class Workbook:
    def __init__(self, path: Path) -> None:
        self.name, self._data = name_of(path), read_bytes(path)
        self.numbers: dict[str, int | Decimal] = {}
        """What each cell holds whose format made text of it, by that text. It grows as rows are read."""
        with _refusing(self.name), zipfile.ZipFile(BytesIO(self._data)) as archive:
            if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise LabellerError(
                    f"{self.name}: unpacks to more than {MAX_UNPACKED_BYTES >> 20} MB; split it"
                )
            # A library that cannot calculate saves 0 for each result, and asks whoever opens the file to.
            self.awaits_calculation = any(
                _RECALCULATE.search(archive.read(part))
                for part in archive.namelist()
                if part.endswith("workbook.xml")
            )
            self.sheets = [Worksheet(self, sheet) for sheet in self._load(data_only=True).worksheets]

    @cached_property
    def formulas(self) -> Any:
        return self._load(data_only=False)

    def _load(self, *, data_only: bool) -> Any:
        with warnings.catch_warnings(action="ignore"):
            return load_workbook(BytesIO(self._data), read_only=True, data_only=data_only)


class Worksheet:
    def __init__(self, book: Workbook, sheet: Any) -> None:
        self._book, self._sheet = book, sheet
        self.title: str = sheet.title
        self.is_visible: bool = sheet.sheet_state == "visible"

    @cached_property
    def layout(self) -> _Layout:
        """openpyxl tells none of this while it streams a sheet, and merges stand after the last row."""
        has_formulas = has_hidden_cells = False
        merges: dict[int, list[tuple[int, int, int]]] = {}
        with _refusing(self._book.name), self._sheet._get_source() as file:
            tail = b""
            while block := file.read(2**20):
                for formula, merge, hidden in _TAG.findall(text := tail + block, 0, text.rfind(b">") + 1):
                    has_formulas |= bool(formula)
                    has_hidden_cells |= bool(hidden)
                    if merge:
                        left, top, right, bottom = (n or 1 for n in range_boundaries(merge.decode()))
                        merges.setdefault(top, []).append((left, right, bottom))
                tail = text[text.rfind(b">") + 1 :][-4096:]
        return _Layout(has_formulas, has_hidden_cells, merges)

    def rows(self) -> Iterator[tuple[int, list[Any]]]:
        with _refusing(self._book.name):
            typed: Iterator[Any] = iter(())
            if self.layout.has_formulas:
                typed = _all_rows(self._book.formulas[self.title])
            for number, row in enumerate(_all_rows(self._sheet), 1):
                if number > _MAX_ROWS:
                    raise LabellerError(f"{self._book.name}: has rows past a sheet's last; save it again")
                values = [self._value(cell) for cell in row]
                for index, (cell, source) in enumerate(zip(row, next(typed, ()), strict=False)):
                    if source.data_type == "f" and not self._is_calculated(cell):
                        values[index] = UNCALCULATED + whole(str(getattr(source.value, "text", source.value)))
                yield number, values

    def with_merges_filled(self, rows: Rows) -> Iterator[tuple[int, list[Any]]]:
        """A merge gives its value to each of its rows, in its first column."""
        running: dict[int, tuple[int, int, Any]] = {}
        for number, cells in rows:
            for left, right, bottom in self.layout.merges.get(number, ()):
                running[left] = (right, bottom, cells[left - 1] if left <= len(cells) else None)
            running = {left: merge for left, merge in running.items() if merge[1] >= number}
            for left, (right, _, value) in running.items():
                cells += [None] * (left - len(cells))
                # LibreOffice can keep what the covered cells held.
                cells[left - 1 : right] = [value] + [None] * (min(right, len(cells)) - left)
            yield number, cells

    def _is_calculated(self, cell: Any) -> bool:
        if cell.value is None:
            return cell.data_type == "str" and not self._book.awaits_calculation
        is_zero = cell.value in (0, datetime.time(), datetime.timedelta())
        return not (is_zero and self._book.awaits_calculation)

    def _value(self, cell: Any) -> Any:
        value = cell.value
        if value is None or isinstance(value, bool):
            return value
        if isinstance(value, int | float) and math.isfinite(value):
            # A spreadsheet keeps 15 digits, and the rest is binary noise.
            number = value if isinstance(value, int) else Decimal(f"{value:.15g}")
            number = int(number) if number == int(number) else number
            if cell.number_format == "General" or not (text := shown_number(number, cell.number_format)):
                return number
            self._book.numbers[text] = number
            return text
        if isinstance(value, datetime.date):
            return shown_date(value, cell.number_format)
        if isinstance(value, datetime.timedelta):
            minutes, seconds = divmod(round(value.total_seconds()), 60)
            return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}".removesuffix(":00")
        return whole(unescape(str(value)).replace("\r\n", "\n"))


def _all_rows(sheet: Any) -> Iterator[Any]:
    sheet.reset_dimensions()  # Some programs declare a size that leaves out rows.
    yield from sheet.iter_rows()
