"""One table of words for each language. To add a language, write its table and name it in `NAMES`."""

from functools import cache
from importlib import import_module
from typing import Any

from labeller.core.languages.table import Language

__all__ = ["CODES", "NAMES", "USUAL", "Language", "every_language", "table", "vocabulary"]

NAMES = {
    "en": "English",
    "de": "German",
    "fr": "French",
    "es": "Spanish",
    "it": "Italian",
    "pt": "Portuguese",
    "nl": "Dutch",
    "ja": "Japanese",
    "zh": "Chinese",
}
CODES = tuple(NAMES)
USUAL = ("en", "de")
"""What a value may be written in whatever its document is in, and a text that shows no language."""


def table(code: str) -> Language:
    found: Language = import_module(f"{__name__}.{NAMES[code].lower()}").TABLE
    return found


def vocabulary(codes: tuple[str, ...] = (), borrowed: tuple[str, ...] = ()) -> Language:
    """The words of a document's languages and of borrowed ones, as one table. With neither, the usual."""
    every = tuple(code for code in CODES if code in codes + borrowed) or USUAL
    return _merged(every, frozenset(word for code in codes for word in table(code).false_scales))


def every_language() -> Language:
    """For a word that is a reason to refuse, or that no language could mistake."""
    return vocabulary((), CODES)


@cache
def _merged(codes: tuple[str, ...], false_scales: frozenset[str]) -> Language:
    merged: dict[str, Any] = {}
    for key in Language.__struct_fields__:
        parts = [getattr(table(code), key) for code in codes]
        if key == "units":
            units = dict.fromkeys(unit for part in parts for unit in part)
            merged[key] = {unit: "|".join(part[unit] for part in parts if unit in part) for unit in units}
        elif isinstance(parts[0], dict):
            # A word that two of the languages read differently is read in neither.
            merged[key] = {
                word: value
                for part in parts
                for word, value in part.items()
                if all(other.get(word, value) == value for other in parts) and word not in false_scales
            }
        else:
            merged[key] = tuple(dict.fromkeys(word for part in parts for word in part))
    merged["changers"] += tuple(sorted(false_scales))
    return Language(**merged)
