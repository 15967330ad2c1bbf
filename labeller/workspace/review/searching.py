"""Searching every document at once."""

import re
from dataclasses import dataclass

from labeller.core.document import Span
from labeller.core.place_names import place_name
from labeller.core.plain_text import one_line
from labeller.db import log, search
from labeller.workspace.base import Workspace

_CONTEXT = 60


@dataclass(frozen=True)
class Hit:
    doc: str
    span: Span
    """The first place in the document."""
    before: str
    after: str
    place: str
    """As the contract names it."""


def search_corpus(ws: Workspace, query: str, limit: int = 50) -> list[Hit]:
    """The first `limit` documents that have the words in a row, apart from case, accents and punctuation."""
    query = query.strip()
    if not query:
        return []
    words = re.findall(r"[^\W_]+", query)
    # The index ignores accents, so here any accented letter may stand for a letter of the query.
    letters = (
        "".join(
            f"[{c}À-ſ]" if c.isalpha() and c.isascii() else f"[{c}A-Za-z]" if "À" <= c <= "ſ" else c
            for c in word
        )
        for word in words
    )
    patterns = [re.escape(query), r"[\W_]+".join(words), r"[\W_]+".join(letters)]
    hits = []
    with ws.db.reading():
        for doc, edition in search.editions_with(ws.db, query):
            if log.infos(ws.db, [doc])[doc].edition != edition:
                continue
            frozen = log.frozen_text(ws.db, edition)
            found = (
                re.search(lead + p, frozen.text, re.IGNORECASE)
                for lead in (r"(?<!\w)", "")
                for p in patterns
                if p
            )
            start, end = next((match.span() for match in found if match), (0, 0))
            before, after = frozen.text[max(0, start - _CONTEXT) : start], frozen.text[end : end + _CONTEXT]
            span, around = frozen.span(start, end), (one_line(f"…{before}.")[:-1], one_line(f".{after}…")[1:])
            hits.append(Hit(doc, span, *around, place_name(frozen, span.clause)))
            if len(hits) == limit:
                break
    return sorted(hits, key=lambda hit: hit.doc)
