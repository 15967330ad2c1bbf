"""The files that documents were read from, and their boxes."""

import zlib
from collections.abc import Iterator, Sequence
from typing import Any

from msgspec import msgpack, structs

from labeller.core.boxes import PageBoxes
from labeller.core.errors import LabellerError
from labeller.core.exact_json import dumps
from labeller.core.originals import Attachment
from labeller.db.connection import Connection
from labeller.db.log import AMONG, PUBLISHED

PART_BYTES = 1_000_000
_MOST_BOX_BYTES = 400_000_000
_COLUMNS = "doc, edition, hash, kind, reader, differs"
# Another cut of the same text has the same original.
_EDITIONS = "SELECT id FROM texts WHERE doc = ?1 AND hash = (SELECT hash FROM texts WHERE id = ?2)"
_LATEST = (
    f"FROM attachments WHERE doc = ?1 AND edition IN ({_EDITIONS}) AND {PUBLISHED} ORDER BY seq DESC LIMIT 1"
)
_KEPT = "EXISTS (SELECT 1 FROM originals WHERE originals.hash = attachments.hash)"

Part = tuple[str, int, bytes]


class DamagedOriginal(LabellerError):
    def __init__(self, doc: str) -> None:
        super().__init__(f"{doc}: its original is damaged; run `labeller verify --repair`, and add it again")


def packed(boxes: PageBoxes | None) -> bytes | None:
    return None if boxes is None else zlib.compress(msgpack.encode(boxes), 1)


def unpacked(stored: bytes) -> PageBoxes:
    return msgpack.decode(zlib.decompressobj().decompress(stored, _MOST_BOX_BYTES), type=PageBoxes)


def parts(file_hash: str, data: bytes) -> Iterator[Part]:
    for number, start in enumerate(range(0, len(data), PART_BYTES)):
        yield file_hash, number, data[start : start + PART_BYTES]


def insert(
    db: Connection, new: list[Part], attached: list[tuple[Attachment, bytes | None]], batch: int
) -> None:
    db.run_many(f"INSERT OR IGNORE INTO originals (batch, hash, part, bytes) VALUES ({batch}, ?, ?, ?)", new)
    db.run_many(
        f"INSERT INTO attachments (batch, {_COLUMNS}, boxes) VALUES ({batch}{', ?' * 7})",
        ((*structs.astuple(attachment), boxes) for attachment, boxes in attached),
    )


def _attachment(row: tuple[Any, ...]) -> Attachment:
    doc, edition, file_hash, kind, reader, differs = row
    return Attachment(doc, edition, file_hash, kind, reader, bool(differs))


def attachment(db: Connection, doc: str, edition: str) -> Attachment | None:
    return next(map(_attachment, db.rows(f"SELECT {_COLUMNS} {_LATEST}", doc, edition)), None)


def attachments(db: Connection, *, superseded: bool = False) -> list[Attachment]:
    """The one that counts for each text, or all."""
    each = "seq" if superseded else "doc, edition"
    latest = f"SELECT max(seq) FROM attachments WHERE {PUBLISHED} GROUP BY {each}"
    return list(map(_attachment, db.rows(f"SELECT {_COLUMNS} FROM attachments WHERE seq IN ({latest})")))


def attachments_mark(db: Connection) -> list[int]:
    """Changes whenever an original is attached or dropped."""
    return list(db.rows("SELECT count(*), coalesce(max(rowid), 0) FROM attachments")[0])


def packed_boxes(db: Connection, doc: str, edition: str) -> bytes | None:
    stored: bytes | None = db.one(f"SELECT boxes {_LATEST}", doc, edition)
    return stored


def is_kept(db: Connection, file_hash: str) -> bool:
    return bool(db.one(f"SELECT 1 FROM originals WHERE hash = ? AND {PUBLISHED} LIMIT 1", file_hash))


def file_bytes(db: Connection, file_hash: str) -> bytes:
    """Empty where it is not kept."""
    sql = f"SELECT CAST(bytes AS BLOB) FROM originals WHERE hash = ? AND {PUBLISHED} ORDER BY part"
    return b"".join(db.column(sql, file_hash))


def documents_with_notices(db: Connection) -> list[str]:
    """On any text that they have had."""
    sql = f"SELECT DISTINCT doc FROM marks WHERE instr(body, '\"notices\":') AND {PUBLISHED}"
    return sorted(db.column(sql))


def kept_hashes(db: Connection) -> list[str]:
    return db.column(f"SELECT DISTINCT hash FROM originals WHERE {PUBLISHED}")


def size(db: Connection, file_hash: str) -> int:
    return int(db.one("SELECT total(length(bytes)) FROM originals WHERE hash = ?", file_hash))


def count_for(db: Connection, docs: Sequence[str]) -> int:
    sql = f"SELECT count(DISTINCT hash) FROM attachments WHERE doc {AMONG} AND {PUBLISHED} AND {_KEPT}"
    return int(db.one(sql, dumps(docs)))


def documents_without(db: Connection) -> list[str]:
    """Those with a text whose original is not kept."""
    attached = "attachments JOIN texts AS own ON own.id = edition WHERE attachments.doc = texts.doc"
    has_one = f"SELECT 1 FROM {attached} AND own.hash = texts.hash AND {_KEPT}"
    return db.column(f"SELECT DISTINCT doc FROM texts WHERE NOT EXISTS ({has_one})")


def drop(db: Connection, file_hash: str) -> list[str]:
    """With its attachments, so that the file can be added afresh. Returns their documents."""
    docs = db.column("SELECT DISTINCT doc FROM attachments WHERE hash = ?", file_hash)
    for table in ("originals", "attachments"):
        db.run(f"DELETE FROM {table} WHERE hash = ?", file_hash)
    return docs


def remove(db: Connection, doc: str) -> None:
    """A file that another document was read from too stays with that one."""
    db.run(
        "DELETE FROM originals WHERE hash IN (SELECT hash FROM attachments WHERE doc = ?1) AND NOT EXISTS "
        "(SELECT 1 FROM attachments WHERE attachments.hash = originals.hash AND doc != ?1)",
        doc,
    )
    db.run("DELETE FROM attachments WHERE doc = ?", doc)
