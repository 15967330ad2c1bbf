"""A PDF's pages, as the words that a reader of them sees."""

from collections.abc import Callable, Iterator
from contextlib import closing
from functools import cache
from typing import Any

from pypdfium2 import raw

from labeller.core.errors import LabellerError
from labeller.ingest import limits
from labeller.ingest.pdf_annotations import annotations_of
from labeller.ingest.pdf_characters import Characters
from labeller.ingest.pdf_drawing import Drawing, drawing_of
from labeller.ingest.pdf_filling import fill_in, lies_over_text, move_into_blanks
from labeller.ingest.pdf_frame import Frame
from labeller.ingest.pdf_marks import (
    with_strikes,
    with_walls,
    without_overprinting,
    write_raised_marks,
    write_underlined_signs,
)
from labeller.ingest.pdf_unseen import seen_characters
from labeller.ingest.pdf_words import WordPage

_Fields = dict[int, list[tuple[str, list[float]]]] | None
_UNREAD_FIELDS = "the form fields on {pages} could not be read; print it to a new PDF and add that"
_TYPED_OVER = "text was typed over other text on {pages}; both are kept, so compare them with the page"
_UNREAD_CHARACTERS = "some characters on {pages} could not be read, and stand as \ufffd"


def word_pages(document: Any, data: bytes, name: str) -> Iterator[WordPage]:
    @cache
    def fields() -> _Fields:
        # pypdf is slow to import, and few files have fields.
        from labeller.ingest.pdf_fields import filled_fields

        return filled_fields(data)

    if document.get_formtype() == raw.FORMTYPE_XFA_FULL:
        raise LabellerError(
            f"{name}: is an XFA form, which only Adobe Reader draws; print it to a PDF there and add that"
        )
    count = 0
    for index in range(len(document)):
        with closing(document[index]) as page, closing(page.get_textpage()) as text_page:
            count += text_page.count_chars()
            limits.check(name, count, limits.CHARACTERS, "characters")
            yield _word_page(page, Characters(page, text_page), index, fields)


def _word_page(page: Any, characters: Characters, index: int, fields: Callable[[], _Fields]) -> WordPage:
    frame = characters.frame
    drawing, added = drawing_of(page, frame), annotations_of(page, frame)
    characters, notices = seen_characters(page, characters, drawing)
    notices += added.notices
    words = without_overprinting(list(characters.words()))
    write_raised_marks(words)
    write_underlined_signs(words, drawing.rules)
    words, crossed = with_strikes(words, drawing.rules + added.rules, added.strike_outs)
    # A line down the whole page is a margin's.
    words = with_walls(
        words, [wall for wall in drawing.walls if wall.top > 20 or wall.bottom < frame.shape.height - 20]
    )
    move_into_blanks(words)
    typed = added.typed
    if any(lies_over_text(words, area) for _, area in typed):
        notices.append(_TYPED_OVER)
    if added.has_fields:
        if (filled := fields()) is None:
            notices.append(_UNREAD_FIELDS)
        else:
            typed += [(value, frame.area(*sides)) for value, sides in filled.get(index, [])]
    for value, area in typed:
        fill_in(words, value, area)
    if any("\ufffd" in word.text for word in words):
        notices.append(_UNREAD_CHARACTERS)
    return WordPage(words, frame.shape, (*notices, *crossed), _pictured(drawing, frame), drawing.rules)


def _pictured(drawing: Drawing, frame: Frame) -> float:
    width, height = frame.shape.width, frame.shape.height
    covered = sum(
        max(min(area.right, width) - max(area.left, 0), 0)
        * max(min(area.bottom, height) - max(area.top, 0), 0)
        for area, _ in drawing.images
    )
    return min(covered / (width * height), 1)
