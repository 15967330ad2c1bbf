"""Whether each original is as it was added, and its boxes lie in its text."""

import zlib

from msgspec import MsgspecError

from labeller.core.exact_json import digest
from labeller.core.originals import Attachment, boxes_fit
from labeller.db import log, originals
from labeller.db.connection import Connection
from labeller.workspace.base import Progress
from labeller.workspace.maintenance.faults import Verification


def check_originals(db: Connection, found: Verification, progress: Progress) -> None:
    attachments, kept = originals.attachments(db), originals.kept_hashes(db)
    docs = {attached.hash: attached.doc for attached in originals.attachments(db, superseded=True)}
    found.checked["originals"] = len(kept)
    for done, file_hash in enumerate(kept, 1):
        if file_hash not in docs:
            found.add("originals", f"the original {file_hash} belongs to no document")
            found.bad_originals.add(file_hash)
        elif digest(originals.file_bytes(db, file_hash)) != file_hash:
            found.add("originals", "its original does not match its hash", docs[file_hash])
            found.bad_originals.add(file_hash)
        progress("Checking originals", done, len(kept))
    for attached in attachments:
        if not _holds(db, attached):
            found.add("originals", "its original's boxes do not fit its text", attached.doc)
            found.bad_originals.add(attached.hash)


def _holds(db: Connection, attached: Attachment) -> bool:
    if not log.has_row(db, "texts", attached.edition):
        return False
    if (stored := originals.packed_boxes(db, attached.doc, attached.edition)) is None:
        return True
    try:
        return boxes_fit(originals.unpacked(stored), len(log.frozen_text(db, attached.edition).text))
    except (MsgspecError, zlib.error, TypeError):
        return False
