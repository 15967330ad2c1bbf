"""Originals in the repository: each file under its hash, and beside it which text it goes with.

They are outside `bundles/`, where a copy that reads only format 1 passes them by. Nothing here is trusted.
"""

import zlib
from collections.abc import Iterator, Sequence

import msgspec
from msgspec import Struct, msgpack

from labeller.core.boxes import PageBoxes
from labeller.core.document import DOCUMENT_EXTENSIONS
from labeller.core.exact_json import digest
from labeller.core.originals import Attachment, boxes_fit
from labeller.core.plain_text import listed
from labeller.db import log, originals, purging
from labeller.db.batches import Batch, staging
from labeller.workspace.base import Workspace
from labeller.workspace.teams.bundles import BUNDLE_BYTES, MAX_BYTES
from labeller.workspace.teams.repository import Repository, Stored

FOLDERS = ("originals/", "attachments/")


class _Shared(Struct):
    attachment: Attachment
    boxes: bytes | None


def _file_path(file_hash: str) -> str:
    return f"originals/{file_hash[7:9]}/{file_hash[9:]}"


def _attachment_path(doc: str, text_hash: str) -> str:
    name = digest(f"{doc}\n{text_hash}")[7:39]
    return f"attachments/{name[:2]}/{name[2:]}"


def unsent_originals(ws: Workspace, repository: Repository) -> list[Attachment]:
    """Those of today's texts that this copy keeps and the repository lacks."""
    there = {file.path for file in repository.files(*FOLDERS)}
    docs = sorted({attached.doc for attached in originals.attachments(ws.db)})
    found = (
        originals.attachment(ws.db, info.id, info.edition or "")
        for info in log.infos(ws.db, docs).values()
        if _attachment_path(info.id, info.text_hash or "") not in there
    )
    kept = [attached for attached in found if attached and originals.is_kept(ws.db, attached.hash)]
    if huge := {attached.doc for attached in kept if originals.size(ws.db, attached.hash) > MAX_BYTES}:
        ws.notices.append(
            f"Not sent, as larger than {MAX_BYTES:,} bytes: the original of {listed(sorted(huge))}. "
            "Adding the same file on another copy attaches it there."
        )
    return [attached for attached in kept if attached.doc not in huge]


def files_of(ws: Workspace, attachments: Sequence[Attachment]) -> Iterator[tuple[str, bytes]]:
    infos = log.infos(ws.db, [attached.doc for attached in attachments])
    for done, attached in enumerate(attachments, 1):
        if digest(data := originals.file_bytes(ws.db, attached.hash)) != attached.hash:
            raise originals.DamagedOriginal(attached.doc)
        yield _file_path(attached.hash), data
        shared = _Shared(attached, originals.packed_boxes(ws.db, attached.doc, attached.edition))
        yield _attachment_path(attached.doc, infos[attached.doc].text_hash or ""), msgpack.encode(shared)
        ws.progress("Sending originals", done, len(attachments))


def receive_originals(ws: Workspace, repository: Repository) -> int:
    """For today's texts that have none here. A bad one is passed over, since no label rests on it."""
    there = {file.path: file for file in repository.files(*FOLDERS) if file.size <= MAX_BYTES}
    if not there:
        return 0
    wanted, purged = {}, purging.purged_ids(ws.db)
    for info in log.infos(ws.db, originals.documents_without(ws.db)).values():
        path = _attachment_path(info.id, info.text_hash or "")
        held = originals.attachment(ws.db, info.id, info.edition or "") if path in there else None
        if path in there and info.id not in purged and not (held and originals.is_kept(ws.db, held.hash)):
            wanted[path] = info
    taken, bad = 0, []
    with staging(ws.db, "sync") as batch:
        listing = [there[path] for path in wanted]
        for done, (file, content) in enumerate(repository.contents(listing, BUNDLE_BYTES), 1):
            info = wanted[file.path]
            try:
                shared = msgpack.decode(content, type=_Shared)
                if info.source.original not in (None, shared.attachment.hash):
                    continue  # The same text, saved as another file.
                attached = msgspec.structs.replace(shared.attachment, doc=info.id, edition=info.edition)
                _take(
                    ws, batch, repository, there[_file_path(attached.hash)], _Shared(attached, shared.boxes)
                )
                taken += 1
            except (msgspec.MsgspecError, zlib.error, KeyError, ValueError):
                bad.append(info.id)
            ws.progress("Receiving originals", done, len(listing))
    if bad:
        ws.notices.append(
            f"The repository's original of {listed(bad)} is damaged, and was not taken in; add the file here."
        )
    return taken


def _take(ws: Workspace, batch: Batch, repository: Repository, file: Stored, shared: _Shared) -> None:
    attached = shared.attachment
    [(_, data)] = repository.contents([file], BUNDLE_BYTES)
    boxes = originals.unpacked(shared.boxes) if shared.boxes is not None else PageBoxes()
    fits = boxes_fit(boxes, len(log.frozen_text(ws.db, attached.edition).text))
    # The kind chooses the program that opens the file.
    known = attached.kind in DOCUMENT_EXTENSIONS and 0 < attached.reader < 2**31
    if not (fits and known and data and digest(data) == attached.hash):
        raise ValueError("it does not hold together")
    batch.attach(attached, shared.boxes)
    batch.keep_original(attached.hash, data)
