"""A PDF's pages, as the words that a reader of them sees."""

from collections.abc import Iterator
from contextlib import closing
from typing import Any

from pypdfium2 import raw

from labeller.ingest import limits
from labeller.ingest.pdf_characters import Characters
from labeller.ingest.pdf_filling import fill_in
from labeller.ingest.pdf_words import WordPage


def word_pages(document: Any, data: bytes, name: str) -> Iterator[WordPage]:
    count = 0
    fields = {}
    if document.get_formtype() != raw.FORMTYPE_NONE:
        from labeller.ingest.pdf_fields import filled_fields

        fields = filled_fields(data) or {}
    for index in range(len(document)):
        with closing(document[index]) as page, closing(page.get_textpage()) as text_page:
            count += text_page.count_chars()
            limits.check(name, count, limits.CHARACTERS, "characters")
            characters = Characters(page, text_page)
            words = list(characters.words())
            for value, rectangle in fields.get(index, []):
                fill_in(words, value, characters.frame.area(*rectangle))
            yield WordPage(words, characters.frame.shape)
