"""What a spreadsheet leaves in a cell that has no value to show. It is no value, and not "not stated"."""

from labeller.core.errors import BrokenCell
from labeller.core.values.spelling import cite, lazy

UNCALCULATED = "#UNCALCULATED! "
"""Ahead of a formula that has no result. Runs store these marks, so their spelling must stay."""
SCALED = "#SCALED! "
"""Ahead of a number that its format divides by thousands without saying so."""

# Spreadsheets translate their errors (#BEZUG!, #¡VALOR!, #NV), and a column too narrow is saved as ####.
_error = lazy(
    r"#[¡¿]?[A-ZÀ-Ý][A-ZÀ-Ý/0_.]{1,20} ?[!?]|(?i:#N/[ABD])|#NV|#GETTING_DATA|#{4,}|(?:Err|Fehler) ?:\d{3}"
)


def is_error_cell(text: str) -> bool:
    if not text.startswith(("#", "Err", "Fehler")):
        return False
    return text.startswith((UNCALCULATED, SCALED)) or bool(_error().fullmatch(text))


def refuse_error_cell(text: str) -> None:
    if not is_error_cell(text):
        return
    if text.startswith(UNCALCULATED):
        raise BrokenCell(
            f"the formula {cite(text.removeprefix(UNCALCULATED))} was never calculated; "
            "recalculate the workbook in a spreadsheet program and save it"
        )
    if text.startswith(SCALED):
        raise BrokenCell(f"the cell {text.removeprefix(SCALED)}; give it a format that shows what it holds")
    raise BrokenCell(f"{cite(text)} is a spreadsheet's error, not a value; correct the cell")
