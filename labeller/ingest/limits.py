"""What a document may not exceed. Each limit is far above any real contract."""

from labeller.core.errors import LabellerError

MB = 1_000_000
FILE_BYTES = 200 * MB
UNPACKED_BYTES = 100 * MB
HTML_BYTES = 50 * MB
MARKDOWN_BYTES = 4 * MB
CHARACTERS = 10_000_000
PAGES = 5_000
PIXELS = 100_000_000
PDF_SECONDS = 60
PDF_MEMORY = 1_000 * MB
FIELDS_ON_A_PAGE = 2_000
LIBREOFFICE_SECONDS = 120
PARTS = 10_000
TAGS = 2_000_000
NESTING = 40
OPEN_TAGS = 2_000
BRACKETS = 50_000
CLAUSE_NUMBERS = 100_000


def check(name: str, amount: int, limit: int, unit: str) -> None:
    if amount > limit:
        raise exceeded(name, limit, unit)


def exceeded(name: str, limit: int, unit: str) -> LabellerError:
    return LabellerError(f"{name}: more than {limit:,} {unit}; split it or save a simpler copy")
