"""The rows of releases. Each stores what differs from its parent, and is read through its ancestry."""

from collections.abc import Iterator, Sequence
from itertools import groupby, islice

from labeller.core.errors import LabellerError
from labeller.core.exact_json import decoder, digest, dumps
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


def digests_by_release(db: Connection) -> dict[str, dict[str, str | None]]:
    """Of each release's own rows. None says that the document has left."""
    found: dict[str, dict[str, str | None]] = {}
    for release, doc, each in db.stream(f"SELECT release, doc, digest FROM release_rows WHERE {PUBLISHED}"):
        found.setdefault(release, {})[doc] = each
    return found


def purged_rows(db: Connection) -> dict[int, str | None]:
    """From the number of each row that a purge has emptied to its remnant, if it left one."""
    sql = f"SELECT seq, remnants.body FROM {_WITH_REMNANTS}"
    return dict(db.rows(f"{sql} WHERE digest IS NOT NULL AND own.body IS NULL"))


def rows_of_purged(db: Connection) -> set[int]:
    """Of those, all but the rows that lost only their quotes of another document."""
    purged = "SELECT json_extract(body, '$.doc') FROM records WHERE kind = 'purge'"
    sql = f"SELECT seq FROM {_WITH_REMNANTS} WHERE digest IS NOT NULL AND own.body IS NULL"
    return set(db.column(f"{sql} AND (remnants.body IS NULL OR own.doc IN ({purged}))"))


def unpurged(db: Connection, release: Contents) -> Contents:
    purged = rows_of_purged(db)
    return {doc: row for doc, row in release.items() if row[1] not in purged} if purged else release


def documents(db: Connection, release: Contents) -> Iterator[GoldDocument]:
    """Each is held against its digest, so damage never leaves under the release's hash.

    A purged document is its remnant, or else absent.
    """
    sql = f"SELECT seq, own.body, remnants.body FROM {_WITH_REMNANTS} WHERE seq {AMONG}"
    remaining = iter(release.items())
    while part := list(islice(remaining, _DOCUMENTS_AT_ONCE)):
        found = {seq: bodies for seq, *bodies in db.rows(sql, dumps([seq for _, (_, seq) in part]))}
        for doc, (whole, seq) in part:
            body, remnant = found[seq]
            if body is not None and digest(body) != whole:
                raise LabellerError(
                    f"{db.path.name}: a release's row for {doc} is damaged; run `labeller verify`"
                )
            if body or remnant:
                yield decode_document(body or remnant)


def refill(db: Connection, rows: Sequence[Row]) -> None:
    """Give rows that another copy's purge had emptied the bodies that their digests stand for."""
    if not rows:
        return
    with db.writing():
        db.run_many("INSERT OR IGNORE INTO purging VALUES (?)", ((row.doc,) for row in rows))
        sql = "UPDATE release_rows SET body = ? WHERE id = ? AND body IS NULL"
        db.run_many(sql, ((row.values[-1], row.values[0]) for row in rows))
        db.run("DELETE FROM purging")
