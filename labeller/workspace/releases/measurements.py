"""Measuring, for a data card, how far the gold can be trusted: agreement and the spot check."""

from labeller.core.changes import Pair, document_changes
from labeller.core.document_state import DocumentState
from labeller.core.records import Release
from labeller.core.release import GoldDocument
from labeller.db import releases
from labeller.quality.agreement_report import CheckedRelease, Measurements
from labeller.workspace.agreement.report import GoldAgreement
from labeller.workspace.base import Workspace
from labeller.workspace.blind_passes import blind_passes
from labeller.workspace.releases.spot_checks import result_of, spot_checks
from labeller.workspace.releases.versions import contents_of


class Measuring:
    """Takes a release's documents one at a time."""

    def __init__(self, ws: Workspace, earlier: list[Release]) -> None:
        self._agreement = GoldAgreement(ws)
        self._since: _ChangesSince | None = None
        by_id = {release.id: release for release in earlier}
        checks = [check for check in spot_checks(ws) if check.release in by_id]
        self._unfinished = 0
        for check in reversed(checks):
            if (result := result_of(ws, check)).finished:
                self._checked = check, result, sum(other.release == check.release for other in checks)
                self._since = _ChangesSince(ws, by_id[check.release])
                break
            self._unfinished += 1

    def take(self, document: GoldDocument, row_digest: str, state: DocumentState) -> None:
        self._agreement.take(state)
        if self._since:
            self._since.take(document, row_digest)

    def take_unchanged(self, rows: releases.Contents) -> None:
        """Documents that were not read, as the last release has them. No two people labelled one."""
        if self._since:
            self._since.take_stored(rows)

    def result(self) -> Measurements:
        checked = CheckedRelease(*self._checked, self._since.total()) if self._since else None
        return Measurements(*self._agreement.measured(), checked, self._unfinished)


def has_news(ws: Workspace, measurements: Measurements, parent: Release) -> bool:
    new = set(measurements.keys()) - set(parent.measurements)
    # Format 1 keyed each comparison by a digest of its sentences, so those can only be counted.
    if digests := [key for key in parent.measurements if " " not in key]:
        closed_since = any(blind.closed and blind.closed > parent.time for blind in blind_passes(ws))
        return closed_since or len(new) > len(digests)
    return bool(new)


class _ChangesSince:
    """How many labels have changed since an earlier release."""

    def __init__(self, ws: Workspace, release: Release) -> None:
        self._ws = ws
        self._schema = ws.schema_at(release.schema)
        self._unseen = contents_of(ws, release)
        self._changed = 0

    def take(self, document: GoldDocument, row_digest: str) -> None:
        row = self._unseen.pop(document.id, None)
        if row is None:
            self._changed += len(document.labels)
        elif row[0] != row_digest:
            self._count((next(releases.documents(self._ws.db, {document.id: row}), None), document))

    def take_stored(self, rows: releases.Contents) -> None:
        other = {doc: row for doc, row in rows.items() if self._unseen.get(doc, ("",))[0] != row[0]}
        for doc in rows.keys() - other.keys():
            del self._unseen[doc]
        for document in releases.documents(self._ws.db, other):
            self.take(document, other[document.id][0])

    def _count(self, pair: Pair) -> None:
        changes = document_changes(pair, self._schema, self._ws.schema)
        self._changed += len(
            {c.cell for c in changes if c.kind != "confirmed" and (c.before.label or c.after.label)}
        )

    def total(self) -> int:
        for gone in releases.documents(self._ws.db, self._unseen):
            self._count((gone, None))
        self._unseen = {}
        return self._changed
