"""A release as it stands once documents have been purged from it."""

from typing import TYPE_CHECKING

from msgspec.structs import replace

from labeller.core.exact_json import digest
from labeller.core.plain_text import code, listed
from labeller.db.releases import Contents
from labeller.workspace.base import Workspace
from labeller.workspace.releases.hashing import content_hash

if TYPE_CHECKING:
    from labeller.workspace.releases.gold_sets import Release


def as_purged(
    ws: Workspace, release: "Release", contents: Contents, purged: dict[int, str | None]
) -> "Release":
    """Its hash is that of what is left, so that an export still verifies and a gate sees other gold."""
    left = {doc: purged[seq] for doc, (_, seq) in contents.items() if seq in purged}
    if not left:
        return release
    digests = (
        digest(remnant) if (remnant := left.get(doc)) else whole
        for doc, (whole, _) in contents.items()
        if left.get(doc, whole)
    )
    parts = [
        f"{listed(docs, 200)} ({what})"
        for what, kept in (("values only, without text or evidence", True), ("left out", False))
        if (docs := [code(doc) for doc, remnant in left.items() if bool(remnant) == kept])
    ]
    note = (
        f"**Purged since this release:** {'; '.join(parts)}. The figures here are as they were at the "
        f"release, when its hash was {code(release.hash)}."
    )
    notice = (
        f"Purged since release {release.version}: {listed(list(left))}. Scores and comparisons leave that "
        "out, and exports have no more than its values."
    )
    if notice not in ws.notices:
        ws.notices.append(notice)
    return replace(
        release,
        hash=content_hash(release.schema, release.guidelines, digests),
        changelog=f"{note}\n\n{release.changelog}",
        datacard=f"{note}\n\n{release.datacard}",
    )
