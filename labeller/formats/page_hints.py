"""The page and box that a file gives with a value or a quote."""

import re
from decimal import Decimal
from typing import Any

from labeller.core.entries import PageHint
from labeller.core.languages import every_language
from labeller.core.values.spelling import any_of
from labeller.formats import keys

_PAGE = re.compile(rf"(?:(?:{any_of(every_language().page_words)}|p) ?)?([1-9]\d{{0,5}})(?:\.0)?", re.I)
_NUMBER = re.compile(r"\d{1,6}(?:\.\d{1,30})?(?:e-\d{1,2})?", re.I)
_SIDES = tuple(
    keys.spellings(names)
    for names in ("left x0 x_min l x", "top y0 y_min t y", "right x1 x_max r", "bottom y1 y_max b")
)
_SIZES = keys.spellings("width w"), keys.spellings("height h")


def page_hint(page: Any, box: Any) -> PageHint | None:
    """A hint that cannot be read is none: the words decide."""
    if isinstance(box, list) and box and isinstance(box[0], dict | list):
        box = box[0]  # One for each line, of which the first holds the start.
    if page is None and isinstance(box, dict):
        page = box.get(keys.find(box, keys.PARTS["page"]))
    found = _PAGE.fullmatch(str(page).strip())
    return PageHint(int(found[1]), _sides(box)) if found else None


def _sides(box: Any) -> tuple[Decimal, ...]:
    if isinstance(box, str):
        box = re.split(r"[\s,;]+", box.strip("[]() "))
    if isinstance(box, list):
        return _numbers(box)
    if not isinstance(box, dict):
        return ()
    if sides := _numbers([box.get(keys.find(box, names)) for names in _SIDES]):
        return sides
    sized = _numbers([box.get(keys.find(box, names)) for names in (*_SIDES[:2], *_SIZES)])
    return sized and (*sized[:2], sized[0] + sized[2], sized[1] + sized[3])


def _numbers(given: list[Any]) -> tuple[Decimal, ...]:
    is_box = len(given) == 4 and all(_NUMBER.fullmatch(str(each)) for each in given)
    return tuple(Decimal(str(each)) for each in given) if is_box else ()
