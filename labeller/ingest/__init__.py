"""Files to frozen text and clauses. A reader's library is imported only when its kind of file is read."""

from labeller.ingest.reading import ReadDocument, freeze_text, read_document

__all__ = ["ReadDocument", "freeze_text", "read_document"]
