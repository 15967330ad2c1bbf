"""From the page or box that a prediction names to stretches of the frozen text."""

from collections.abc import Callable
from decimal import Decimal

from labeller.core.boxes import PAGE_UNITS, Box, PageBoxes, PageShape
from labeller.core.document import FrozenText
from labeller.core.entries import PageHint
from labeller.core.scanning.folding import Place


def hinted_stretches(
    frozen: FrozenText, read_boxes: Callable[[], PageBoxes | None], hint: PageHint
) -> list[list[Place]]:
    """The narrowest first: the words in the box, and then its page."""
    found = [_on_page(frozen, hint.page)]
    if hint.box and (boxes := read_boxes()) and hint.page <= len(boxes.pages):
        box = _in_page_units(hint.page, hint.box, boxes.pages[hint.page - 1])
        found.insert(0, boxes.stretches_in(box))
    return [stretches for stretches in found if stretches]


def _on_page(frozen: FrozenText, page: int) -> list[Place]:
    starts = (*frozen.pages, len(frozen.text))
    if frozen.pages:
        return [(starts[page - 1], starts[page])] if page < len(starts) else []
    return [(clause.start, clause.end) for clause in frozen.clauses if clause.page == page]


def _in_page_units(page: int, sides: tuple[Decimal, ...], shape: PageShape) -> Box:
    """No word fits in a page's first square point, so sides of at most 1 are shares of the page."""
    width, height = (1.0, 1.0) if max(sides) <= 1 else (shape.width, shape.height)
    across, down = sorted(sides[0::2]), sorted(sides[1::2])
    left, right = (round(float(side) / width * PAGE_UNITS) for side in across)
    top, bottom = (round(float(side) / height * PAGE_UNITS) for side in down)
    return Box(page, left, top, right, bottom)
