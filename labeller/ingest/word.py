"""Word files as Word shows them with every tracked change accepted."""

from labeller.core.errors import LabellerError
from labeller.ingest.file_text import FileText, lay_out
from labeller.ingest.libreoffice import as_docx
from labeller.ingest.word_blocks import BlockReader
from labeller.ingest.word_margins import with_margins
from labeller.ingest.word_package import Package

_OLD_CONTAINER = b"\xd0\xcf\x11\xe0"


def read_word(data: bytes, name: str) -> FileText:
    """A .docx, .doc, .rtf or .odt file. Its bytes say which, since these often bear the wrong name."""
    if data.startswith(_OLD_CONTAINER) and "WordDocument".encode("utf-16-le") not in data:
        raise LabellerError(
            f"{name}: has a password, is damaged or is not a Word file; save it as .docx with no password"
        )
    is_docx = data.startswith(b"PK") and b"[Content_Types].xml" in data
    package = Package(data if is_docx else as_docx(data, name), name)
    reader = BlockReader(package, name)
    paragraphs = with_margins(reader.sections(), package, reader) + reader.notes()
    return lay_out(paragraphs, reader.notices())
