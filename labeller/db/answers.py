"""What `predict` has been answered so far. It stays in this copy, until the run is stored."""

from labeller.db.connection import Connection


def _prefix(extractor: str) -> str:
    return f"answer:{extractor}:"


def keep(db: Connection, extractor: str, doc: str, text_hash: str, answer: str) -> None:
    """Nothing, if the document has been purged meanwhile."""
    with db.writing():
        if db.one("SELECT 1 FROM marks WHERE doc = ?", doc):
            db.set_local(_prefix(extractor) + doc, [doc, text_hash, answer])


def kept(db: Connection, extractor: str, doc: str, text_hash: str) -> str | None:
    found = db.local(_prefix(extractor) + doc)
    return str(found[2]) if found and found[1] == text_hash else None


def forget(db: Connection, extractor: str) -> None:
    with db.writing():
        db.run("DELETE FROM local WHERE key GLOB ?", _prefix(extractor) + "*")
