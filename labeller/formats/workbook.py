"""The cells of an xlsx workbook, as a person sees them."""

import datetime
import math
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from io import BytesIO
from pathlib import Path
from typing import Any

from openpyxl import load_workbook

from labeller.core.errors import LabellerError
from labeller.formats.files import MAX_UNPACKED_BYTES, name_of, read_bytes, whole

_MAX_ROWS = 2**20
_LITERAL = re.compile(r'"[^"]*"|\\.|\[[^\]]*\]')


@contextmanager
def _refusing(name: str) -> Iterator[None]:
    try:
        yield
    except LabellerError:
        raise
    except Exception:  # A damaged workbook surfaces as any error of zipfile, zlib, an XML parser or openpyxl.
        raise LabellerError(f"{name}: not a readable workbook; save it again as .xlsx or CSV") from None


def sheets(path: Path) -> Iterator[tuple[str, Iterator[tuple[int, list[Any]]]]]:
    """Each visible sheet's title and numbered rows."""
    name, data = name_of(path), read_bytes(path)
    with _refusing(name), warnings.catch_warnings(action="ignore"):
        with zipfile.ZipFile(BytesIO(data)) as archive:
            parts = archive.infolist()
            if sum(part.file_size for part in parts) > MAX_UNPACKED_BYTES:
                raise LabellerError(f"{name}: unpacks to more than {MAX_UNPACKED_BYTES >> 20} MB; split it")
            has_formulas = any(_has_formula(archive, part) for part in parts if "sheets/" in part.filename)
        book = load_workbook(BytesIO(data), read_only=True, data_only=True)
        formulas = load_workbook(BytesIO(data), read_only=True) if has_formulas else None
        visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
    for sheet in visible:
        yield sheet.title, _rows(sheet, formulas[sheet.title] if formulas else None, name)


def _has_formula(archive: zipfile.ZipFile, part: zipfile.ZipInfo) -> bool:
    with archive.open(part) as file:
        tail = b""
        while block := file.read(2**20):
            if b"</f>" in (joined := tail + block) or b":f>" in joined:
                return True
            tail = block[-3:]
    return False


def _rows(sheet: Any, formulas: Any, name: str) -> Iterator[tuple[int, list[Any]]]:
    with _refusing(name):
        # Some programs declare a size that leaves out rows.
        sheet.reset_dimensions()
        if formulas:
            formulas.reset_dimensions()
        typed = formulas.iter_rows() if formulas else iter(())
        for number, row in enumerate(sheet.iter_rows(), 1):
            if number > _MAX_ROWS:
                raise LabellerError(f"{name}: has rows past a sheet's last; save it again")
            for cell, source in zip(row, next(typed, ()), strict=False):
                if source.data_type == "f" and cell.value is None and cell.data_type != "str":
                    raise LabellerError(
                        f"{name}, sheet {sheet.title!r}, cell {source.coordinate}: the formula has no saved "
                        "result; open the workbook in a spreadsheet program and save it"
                    )
            yield number, [_value(cell) for cell in row]


def _value(cell: Any) -> Any:
    value = cell.value
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, int | float) and math.isfinite(value):
        # A spreadsheet keeps 15 digits, and the rest is binary noise.
        number = value if isinstance(value, int) else Decimal(f"{value:.15g}")
        if "%" in cell.number_format and "%" in _LITERAL.sub("", cell.number_format):
            return f"{(Decimal(number) * 100).normalize():f}%"
        return int(number) if number == int(number) else number
    if isinstance(value, datetime.date):
        shown = _LITERAL.sub("", cell.number_format).lower()
        if "y" in shown and "d" not in shown:  # "March 2024" is stored as the first of the month.
            return value.isoformat()[: 7 if "m" in shown else 4]
        return value.isoformat().removesuffix("T00:00:00")
    return whole(str(value))
