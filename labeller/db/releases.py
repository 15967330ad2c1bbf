"""The rows of releases. Each stores what differs from its parent, and is read through its ancestry."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from labeller.core.exact_json import decoder, dumps
from labeller.core.release import GoldDocument
from labeller.db.connection import Connection
from labeller.db.log import AMONG, PUBLISHED, Row

decode_document = decoder(GoldDocument).decode
_DOCUMENTS_AT_ONCE = 500
_WITH_REMNANTS = "release_rows AS own LEFT JOIN remnants USING (seq)"

Contents = dict[str, tuple[str, int]]
"""From each document of a release, in order, to its digest and the number of the row that holds it."""


def release_row(release: str, doc: str, digest: str | None, body: str | None) -> Row:
    return Row("release_rows", (f"{release}/{doc}", doc, release, digest, body))


def contents(db: Connection, ancestry: Sequence[str]) -> Contents:
    """`ancestry` is a release's id, its parent's, and so on."""
    return {doc: (digest, seq) for doc, digest, seq in each_row(db, ancestry)}


def each_row(db: Connection, ancestry: Sequence[str]) -> Iterator[tuple[str, str, int]]:
    distance = {release: index for index, release in enumerate(ancestry)}
    sql = f"SELECT doc, release, digest, seq FROM release_rows WHERE release {AMONG} AND {PUBLISHED}"
    for doc, rows in groupby(db.stream(sql + " ORDER BY doc", dumps(ancestry)), key=lambda row: row[0]):
        _, _, digest, seq = min(rows, key=lambda row: distance[row[1]])
        if digest is not None:
            yield doc, digest, seq


def purged_rows(db: Connection) -> dict[int, str | None]:
    """From the number of each row that a purge has emptied to its remnant, if it left one."""
    sql = f"SELECT seq, remnants.body FROM {_WITH_REMNANTS}"
    return dict(db.rows(f"{sql} WHERE digest IS NOT NULL AND own.body IS NULL"))


def unpurged(db: Connection, release: Contents) -> Contents:
    purged = purged_rows(db)
    return {doc: row for doc, row in release.items() if row[1] not in purged} if purged else release


def bodies(db: Connection, rows: Sequence[int]) -> Iterator[str | None]:
    """In the order given. A purged document has its remnant, or else None."""
    sql = f"SELECT seq, coalesce(own.body, remnants.body) FROM {_WITH_REMNANTS}"
    for start in range(0, len(rows), _DOCUMENTS_AT_ONCE):
        part = rows[start : start + _DOCUMENTS_AT_ONCE]
        found = dict(db.rows(f"{sql} WHERE seq {AMONG}", dumps(part)))
        yield from (found[seq] for seq in part)


def documents(db: Connection, release: Contents) -> Iterator[GoldDocument]:
    return (decode_document(body) for body in bodies(db, [seq for _, seq in release.values()]) if body)
