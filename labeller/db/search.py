"""Full-text search across the corpus."""

import re
from collections.abc import Iterator

from labeller.db.connection import Connection
from labeller.db.log import PUBLISHED, each_sign, is_unspaced

_SIGNS_CHECKED = 20


def editions_with(db: Connection, query: str) -> Iterator[tuple[str, str]]:
    """The document and edition of each text that has the query's words in a row, the last one as a prefix."""
    if any(map(is_unspaced, query)) or not re.search(r"[^\W_]", query):
        # The index holds words, so it knows nothing of symbols, or of scripts without spaces.
        signs = each_sign(query)[:_SIGNS_CHECKED]
        having = "instr(signs, ?) AND " * len(signs)
        sql = f"SELECT doc, id FROM text_signs CROSS JOIN texts USING (seq) WHERE {having}instr(body, ?)"
        return db.stream(f"{sql} AND {PUBLISHED}", *signs, query)
    phrase = '"' + query.replace('"', " ").replace("\0", " ") + '"'
    joined = "texts_fts JOIN texts ON seq = texts_fts.rowid"
    sql = f"SELECT doc, id FROM {joined} WHERE texts_fts MATCH ? AND {PUBLISHED}"
    return db.stream(sql, phrase + "*" if re.search(r"[^\W\d]{4}$", query) else phrase)
