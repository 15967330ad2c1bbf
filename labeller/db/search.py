"""Full-text search across the corpus."""

import re
from collections.abc import Iterator

from labeller.db.connection import Connection
from labeller.db.log import PUBLISHED

_UNSPACED = re.compile("[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]")


def editions_with(db: Connection, query: str) -> Iterator[tuple[str, str]]:
    """The document and edition of each text that has the query's words in a row, the last one as a prefix."""
    if _UNSPACED.search(query) or not re.search(r"[^\W_]", query):
        # The index holds words, so it knows nothing of symbols, or of scripts without spaces.
        return db.stream(f"SELECT doc, id FROM texts WHERE instr(body, ?) AND {PUBLISHED}", query)
    phrase = '"' + query.replace('"', " ").replace("\0", " ") + '"'
    joined = "texts_fts JOIN texts ON seq = texts_fts.rowid"
    sql = f"SELECT doc, id FROM {joined} WHERE texts_fts MATCH ? AND {PUBLISHED}"
    return db.stream(sql, phrase + "*" if re.search(r"[^\W\d]{4}$", query) else phrase)
