"""Searching every document at once."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from labeller.core.document import FrozenText, Span
from labeller.core.place_names import place_name
from labeller.core.plain_text import one_line
from labeller.core.scanning.folding import Place
from labeller.core.search_query import closest_place, first_place, query_words
from labeller.db import log, search
from labeller.workspace.base import Workspace

_CONTEXT = 60


@dataclass(frozen=True)
class Hit:
    doc: str
    span: Span
    """The phrase's first place in the document, or else where its words stand closest."""
    before: str
    after: str
    place: str
    """As the contract names it."""


def search_corpus(ws: Workspace, query: str, limit: int = 50) -> list[Hit]:
    """The first `limit` documents that have all the words. Those that have them in a row come first."""
    query, words = query.strip(), query_words(query)
    if not query:
        return []
    with ws.db.reading():
        in_a_row = [
            _hit(doc, frozen, first_place(frozen.text, query))
            for doc, frozen in islice(_texts_with(ws, [query], set()), limit)
        ]
        others = _texts_with(ws, words, {hit.doc for hit in in_a_row}) if words and words != [query] else ()
        apart = [
            _hit(doc, frozen, closest_place(frozen.text, words))
            for doc, frozen in islice(others, limit - len(in_a_row))
        ]
    return [hit for hits in (in_a_row, apart) for hit in sorted(hits, key=lambda hit: hit.doc)]


def _texts_with(ws: Workspace, phrases: list[str], known: set[str]) -> Iterator[tuple[str, FrozenText]]:
    for doc, edition in search.editions_with(ws.db, phrases):
        if doc not in known and log.infos(ws.db, [doc])[doc].edition == edition:
            yield doc, log.frozen_text(ws.db, edition)


def _hit(doc: str, frozen: FrozenText, place: Place | None) -> Hit:
    start, end = place or (0, 0)
    before, after = frozen.text[max(0, start - _CONTEXT) : start], frozen.text[end : end + _CONTEXT]
    span, around = frozen.span(start, end), (one_line(f"…{before}.")[:-1], one_line(f".{after}…")[1:])
    return Hit(doc, span, *around, place_name(frozen, span.clause))
