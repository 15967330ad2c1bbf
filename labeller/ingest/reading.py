"""Choose a reader by extension, and freeze what it reads."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from labeller.core.boxes import PageBoxes
from labeller.core.document import DOCUMENT_EXTENSIONS, IMAGE_EXTENSIONS, WORD_EXTENSIONS, FrozenText
from labeller.core.errors import LabellerError
from labeller.core.plain_text import counted
from labeller.ingest import limits
from labeller.ingest.bounded import bounded
from labeller.ingest.clauses import cut
from labeller.ingest.file_text import FileText
from labeller.ingest.options import USUAL_OPTIONS, ReadOptions
from labeller.ingest.plain_text import decoded, plain
from labeller.ingest.runs import STROKE
from labeller.ingest.scanned_file import PageJob, PageReading, ScannedFile

_VISIBLE = re.compile("[^\\s\0\ufeff]")


@dataclass(frozen=True)
class ReadDocument:
    frozen: FrozenText
    name: str = ""
    notices: tuple[str, ...] = ()
    """What was left out or could not be read. They stay with the document."""
    boxes: PageBoxes | None = None
    ocr_pages: tuple[int, ...] = ()
    original: bytes = b""

    @property
    def warnings(self) -> tuple[str, ...]:
        return tuple(f"{self.name}: {notice}" for notice in self.notices)


def read_document(path: Path, options: ReadOptions = USUAL_OPTIONS) -> ReadDocument:
    file = open_document(path, options)
    if isinstance(file, ScannedFile):
        return finish_document(file, [read_scanned_page(job) for job in file.jobs()])
    return file


def open_document(path: Path, options: ReadOptions) -> ReadDocument | ScannedFile:
    """Reads all but scanned pages, which take so long that the caller may share them out."""
    name, extension = path.name, path.suffix.lower()
    if extension not in DOCUMENT_EXTENSIONS:
        kinds = ", ".join(DOCUMENT_EXTENSIONS)
        raise LabellerError(f"{name}: not a kind of document that can be read; save it as one of {kinds}")
    data = _bytes(path)
    with _as_damage(path):
        read = _read(data, path, extension, options)
    return replace(read, original=data) if isinstance(read, ScannedFile) else _frozen(read, name, data)


def read_scanned_page(job: PageJob) -> PageReading:
    from labeller.ingest.scanned_pages import read_page

    with _as_damage(job.path):
        return read_page(job)


def finish_document(file: ScannedFile, readings: Sequence[PageReading]) -> ReadDocument:
    from labeller.ingest.scanned_pages import scanned_text

    if _bytes(file.path) != file.original:
        raise LabellerError(f"{file.path.name}: changed while it was read; add it again")
    with _as_damage(file.path):
        return _frozen(scanned_text(file, readings), file.path.name, file.original)


@contextmanager
def _as_damage(path: Path) -> Iterator[None]:
    try:
        yield
    except LabellerError:
        raise
    except Exception as error:
        # Given a damaged file, the parsers raise anything from KeyError to zlib.error.
        raise LabellerError(
            f"{path.name}: damaged, or not a {path.suffix.lower()} file; open it and save it again"
        ) from error


def _frozen(file_text: FileText, name: str, data: bytes) -> ReadDocument:
    if not _VISIBLE.search(file_text.text):
        advice = "check that it is the right file" if file_text.pages else "if it is a scan, save it as a PDF"
        raise LabellerError(f"{name}: has no text; {advice}")
    limits.check(name, len(file_text.text), limits.CHARACTERS, "characters")
    frozen = FrozenText(file_text.text, cut(file_text), file_text.pages, file_text.layout)
    notices = file_text.notices
    if strokes := file_text.text.count(STROKE):
        notices += (f"the text keeps {counted(strokes, 'character')} struck out with U+0336",)
    return ReadDocument(frozen, name, notices, file_text.boxes, file_text.ocr_pages, data)


def freeze_text(text: str, *, verbatim: bool = False) -> FrozenText:
    """Freeze text that came inside another file. `verbatim` keeps another tool's offsets true."""
    file_text = FileText(text if verbatim else plain(text))
    return FrozenText(file_text.text, cut(file_text))


def _bytes(path: Path) -> bytes:
    try:
        # A pipe or a device would never end.
        if not path.is_file():
            raise LabellerError(f"{path}: no such file; check the path")
        limits.check(path.name, path.stat().st_size, limits.FILE_BYTES, "bytes")
        return path.read_bytes()
    except OSError as error:
        raise LabellerError(f"{path}: {error.strerror}; check the path and its permissions") from error


def _read(data: bytes, path: Path, extension: str, options: ReadOptions) -> FileText | ScannedFile:
    name = path.name
    if not data:
        raise LabellerError(f"{name}: is empty, so it has no text; save or copy it again")
    if extension == ".pdf":
        from labeller.ingest.pdf import read_pdf

        return read_pdf(data, path, options)
    if extension in IMAGE_EXTENSIONS:
        from labeller.ingest.images import page_count

        return ScannedFile(path, options, range(1, bounded(lambda: page_count(path, name), name) + 1))
    if extension in WORD_EXTENSIONS:
        from labeller.ingest.word import read_word

        return read_word(data, name)
    if data.startswith((b"%PDF-", b"PK\3\4")):
        raise LabellerError(f"{name}: is a PDF or Word file, not text; rename it to .pdf or .docx")
    if extension in (".html", ".htm"):
        from labeller.ingest.html import read_html
        from labeller.ingest.html_source import decoded_html

        limits.check(name, len(data), limits.HTML_BYTES, "bytes of HTML")
        text, notices = decoded_html(data, name, options.encoding)
        return read_html(plain(text), name, notices)
    if extension in (".md", ".markdown"):
        from labeller.ingest.markdown import read_markdown

        limits.check(name, len(data), limits.MARKDOWN_BYTES, "bytes of Markdown")
        text, notices = decoded(data, name, options.encoding)
        return read_markdown(plain(text), name, notices)
    limits.check(name, len(data), 4 * limits.CHARACTERS, "bytes of text")
    text, notices = decoded(data, name, options.encoding)
    if text.count("\0") > max(3, len(text) // 4):
        raise LabellerError(f"{name}: is binary, or UTF-16 with no byte-order mark; save it as UTF-8")
    return FileText(plain(text), notices=notices)
