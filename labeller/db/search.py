"""Full-text search across the corpus."""

import re
from collections.abc import Iterator, Sequence

from labeller.db.connection import Connection
from labeller.db.log import PUBLISHED, each_sign, is_unspaced

_SIGNS_CHECKED = 20


def editions_with(db: Connection, phrases: Sequence[str]) -> Iterator[tuple[str, str]]:
    """The document and edition of each text that has all the phrases, the very last word as a prefix."""
    # The index holds words, so it knows nothing of symbols, or of scripts without spaces.
    literal = [each for each in phrases if any(map(is_unspaced, each)) or not re.search(r"[^\W_]", each)]
    indexed = [
        '"' + each.replace('"', " ").replace("\0", " ") + '"' for each in phrases if each not in literal
    ]
    if phrases[-1] not in literal and re.search(r"[^\W\d]{4}$", phrases[-1]):
        indexed[-1] += "*"
    literal = [each.strip('"').strip() or each for each in literal]
    if indexed:
        tables = "texts_fts JOIN texts ON seq = texts_fts.rowid"
        tests = [("texts_fts MATCH ?", " ".join(indexed))]
    else:
        tables = "text_signs CROSS JOIN texts USING (seq)"
        tests = [("instr(signs, ?)", sign) for sign in each_sign("".join(literal))[:_SIGNS_CHECKED]]
    tests += [("instr(texts.body, ?)", each) for each in literal]
    where = " AND ".join(test for test, _ in tests)
    return db.stream(f"SELECT doc, id FROM {tables} WHERE {where} AND {PUBLISHED}", *(v for _, v in tests))
