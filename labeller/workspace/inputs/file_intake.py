"""Taking in a file: its text if that is new, and its original. No reading replaces another unasked."""

import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PurePath

from labeller.core.alignment import Alignment, share_in_common
from labeller.core.boxes import PageBoxes
from labeller.core.document import FrozenText
from labeller.core.exact_json import digest
from labeller.core.marks import DocumentInfo
from labeller.core.originals import READER, Attachment, Source
from labeller.core.plain_text import one_line
from labeller.db import log, originals
from labeller.ingest import ReadDocument, limits
from labeller.ingest.options import ReadOptions
from labeller.workspace.inputs.intake import Intake, TextOutcome

_PLAIN = (".txt", ".text")
_LEAST_IN_COMMON = 0.5


class FileIntake:
    def __init__(self, taken: Intake, options: ReadOptions, *, replace: bool, keep_originals: bool) -> None:
        self._taken, self._db, self._options = taken, taken.ws.db, options
        self._replace, self._keep_originals = replace, keep_originals
        self.warnings: list[str] = []
        self.read_differently: list[str] = []
        self.attached = 0
        """Originals that went to documents which had their text already."""

    def take_unread(self, path: Path) -> DocumentInfo | None:
        """Its document, if these very bytes have been read to the same text before. OCR is slow."""
        doc = self._taken.directory.home_for_file(path.name)
        if self._replace or self._options != ReadOptions() or not (info := self._stored(doc)):
            return None
        attached = originals.attachment(self._db, doc, info.edition or "")
        if attached:
            known = None if attached.reader < READER or attached.differs else attached.hash
        else:
            known = info.text_hash if _is_its_own_text(info) else None
        if known is None or digest(data := _bytes(path)) != known:
            return None
        self._taken.keep_text(info)
        self.attached += self._keep(info, known, data)
        self.warnings += [f"{path.name}: {notice}" for notice in info.source.notices]
        return info

    def take_refused(self, path: Path, refusal: str) -> bool:
        """Whether it is a scan that was read before, by an older reader or on a copy with Tesseract."""
        if self._replace or self._options.encoding or self._options.language:
            return False  # Another reading was asked for, and the option may be what was refused.
        if not (info := self._stored(self._taken.directory.home_for_file(path.name))):
            return False
        data = _bytes(path)
        if digest(data) != info.source.original and not self._may_be_older_scan(info, path.name, data):
            return False
        self._taken.keep_text(info)
        self.attached += self._attach(info, path.name, data, None, differs=True)
        self.read_differently.append(info.id)
        self.warnings.append(f"{refusal}. It keeps the text that it has")
        return True

    def _may_be_older_scan(self, info: DocumentInfo, name: str, data: bytes) -> bool:
        if info.source.original or not info.by_older_reader or not _kind(name) == _kind(info.file) == ".pdf":
            return False
        from labeller.ingest.page_count import page_count

        return page_count(data, name) == len(log.frozen_text(self._db, info.edition or "").pages)

    def _stored(self, doc: str) -> DocumentInfo | None:
        """If it has a text, and no other file of this batch has been taken for it."""
        if self._taken.is_staged(doc) or not self._taken.directory.has_file(doc):
            return None
        info = log.infos(self._db, [doc]).get(doc)
        return info if info and info.edition else None

    def take(self, info: DocumentInfo, read: ReadDocument) -> TextOutcome:
        source = Source(READER, digest(read.original), read.notices)
        stored = info.edition and not self._taken.is_staged(info.id)
        old = log.frozen_text(self._db, info.edition or "") if stored else None
        if old and old.hash == read.frozen.hash:
            return self._take_same_text(info, read, old, source)
        alignment = self._as_another_reading(info, read, old, source) if old else None
        if alignment and not self._replace:
            self._taken.keep_text(info)
            boxes = read.boxes and alignment.old_boxes(read.boxes)
            self.attached += self._attach(info, read.name, read.original, boxes, differs=True)
            self._tell_difference(info, read, _difference_words(alignment))
            return "unchanged"
        outcome = self._taken.set_text(
            info, read.frozen, read.name, replace=self._replace, source=source, alignment=alignment
        )
        if outcome != "unchanged":
            self._attach(info, read.name, read.original, read.boxes)
        self.warnings += read.warnings
        return outcome

    def _take_same_text(
        self, info: DocumentInfo, read: ReadDocument, old: FrozenText, source: Source
    ) -> TextOutcome:
        """The clauses stay, since they may be another parser's, and evidence names them."""
        laid_out_anew = old.layout != read.frozen.layout
        differs = laid_out_anew and not self._replace
        if not differs and (laid_out_anew or read.notices != info.source.notices):
            self._taken.mark_text(info, replace(old, layout=read.frozen.layout), read.name, source)
        self._taken.keep_text(info)
        self.attached += self._attach(info, read.name, read.original, read.boxes, differs=differs)
        if differs:
            self._tell_difference(info, read, "the same words, with tables or struck text marked anew")
        else:
            self.warnings += read.warnings
        return "replaced" if laid_out_anew and self._replace else "unchanged"

    def _as_another_reading(
        self, info: DocumentInfo, read: ReadDocument, old: FrozenText, source: Source
    ) -> Alignment | None:
        """None if it is another file. Format 1 kept no hash, so there the texts have to tell."""
        attached = originals.attachment(self._db, info.id, info.edition or "")
        confirmed = attached.hash if attached and not attached.differs else None
        if known := {info.source.original, confirmed} - {None}:
            return Alignment(old.text, read.frozen.text) if source.original in known else None
        kind = _kind(read.name)
        if not info.by_older_reader or kind != _kind(info.file):
            return None
        if old.pages and len(old.pages) != len(read.frozen.pages):
            return None
        decoded_anew = self._options.encoding is not None
        if kind in _PLAIN and not decoded_anew:
            return None
        # In the wrong encoding, only the ASCII letters were read right.
        word = re.compile("[A-Za-z]+" if decoded_anew or kind in (".html", ".htm") else r"[^\W\d_]+")
        common = share_in_common(word.findall(old.text), word.findall(read.frozen.text))
        if common < _LEAST_IN_COMMON and not read.ocr_pages:
            return None
        alignment = Alignment(old.text, read.frozen.text)
        return None if alignment.is_rewording() and not read.ocr_pages else alignment

    def _tell_difference(self, info: DocumentInfo, read: ReadDocument, how: str) -> None:
        self.read_differently.append(info.id)
        self.warnings.append(f"{read.name}: would now read differently ({how})")

    def _attach(
        self, info: DocumentInfo, name: str, data: bytes, boxes: PageBoxes | None, *, differs: bool = False
    ) -> bool:
        """Whether this copy has gained the original."""
        new = Attachment(info.id, info.edition or "", digest(data), _kind(name), READER, differs)
        if new.hash == info.text_hash and _is_its_own_text(info):
            return False
        held = originals.attachment(self._db, info.id, new.edition)
        if held and not held.differs and differs and held.hash == new.hash:
            return self._keep(info, new.hash, data)  # The boxes of the reading that was frozen are better.
        if held != new:
            self._taken.batch.attach(new, originals.packed(boxes))
        return self._keep(info, new.hash, data)

    def _keep(self, info: DocumentInfo, file_hash: str, data: bytes) -> bool:
        if not self._keep_originals or file_hash == info.text_hash or originals.is_kept(self._db, file_hash):
            return False
        self._taken.batch.keep_original(file_hash, data)
        return True


def _is_its_own_text(info: DocumentInfo) -> bool:
    """Such a plain file needs no attachment."""
    return info.source.original == info.text_hash and not info.by_older_reader


def _kind(name: str | None) -> str:
    return PurePath(name or "").suffix.lower()


def _bytes(path: Path) -> bytes:
    """Empty where the reader will refuse the file, and say why."""
    with suppress(OSError):
        if path.is_file() and path.stat().st_size <= limits.FILE_BYTES:
            return path.read_bytes()
    return b""


def _difference_words(alignment: Alignment) -> str:
    if (first := alignment.first_difference()) is None:
        return "the same words, spaced otherwise"
    gone, come = (f'"{one_line(words, 40)}"' if words else "" for words in first)
    if gone and come:
        return f"first, {come} for {gone}"
    return f"first, without {gone}" if gone else f"first, with {come}"
