"""Taking in a file that has been read: its text and its original."""

from pathlib import PurePath

from labeller.core.exact_json import digest
from labeller.core.marks import DocumentInfo
from labeller.core.originals import READER, Attachment, Source
from labeller.db import originals
from labeller.ingest import ReadDocument
from labeller.workspace.inputs.intake import Intake, TextOutcome


class FileIntake:
    def __init__(self, taken: Intake, *, replace: bool, keep_originals: bool) -> None:
        self._taken, self._replace, self._keep_originals = taken, replace, keep_originals

    def take(self, info: DocumentInfo, read: ReadDocument) -> TextOutcome:
        db, batch, file_hash = self._taken.ws.db, self._taken.batch, digest(read.original)
        source = Source(READER, file_hash, read.notices)
        outcome = self._taken.set_text(info, read.frozen, read.name, replace=self._replace, source=source)
        if info.edition and file_hash != info.text_hash:
            new = Attachment(info.id, info.edition, file_hash, PurePath(read.name).suffix.lower())
            if originals.attachment(db, info.id, info.edition) != new:
                batch.attach(new, originals.packed(read.boxes))
            if self._keep_originals and not originals.is_kept(db, file_hash):
                batch.keep_original(file_hash, read.original)
        return outcome
