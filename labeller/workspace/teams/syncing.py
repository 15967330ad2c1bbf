"""Exchanging the log with other copies through a git repository, and making a new copy from one."""

import random
import shutil
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path

from labeller.core.errors import LabellerError
from labeller.db import exchange, families, opening
from labeller.db.log import Row
from labeller.workspace.base import DATABASE, FILES, Progress, Workspace, identity
from labeller.workspace.counts import refresh_counts
from labeller.workspace.definitions import take_in_edits
from labeller.workspace.inputs.family_carrying import carry_within_families
from labeller.workspace.opening import annotator_name, new_database, open_workspace, put_in_place
from labeller.workspace.review.inbox import note_joining
from labeller.workspace.teams import bundles
from labeller.workspace.teams.clashes import Choices
from labeller.workspace.teams.receiving import count, receive, stays_here
from labeller.workspace.teams.repository import CACHES, CacheRemade, PushRefused, Repository, address
from labeller.workspace.teams.sharing_originals import files_of, receive_originals, unsent_originals

REMOTE, _PRIVATE_RUNS = "sync:remote", "sync:private-runs"
_SHARED = "sync:shared"
"""Bundles that have been taken in, and the row numbers up to which they hold all of this copy's log."""
_NO_ORIGINALS = "sync:no-originals"
_ATTEMPTS = 10


@dataclass
class Synced:
    remote: str
    received: Counter[str] = field(default_factory=Counter)
    sent: Counter[str] = field(default_factory=Counter)


def sync(ws: Workspace, remote: str | None = None, choices: Choices | None = None) -> Synced:
    remote = ws.db.local(REMOTE) if remote is None else address(remote)
    if not remote:
        raise LabellerError(
            "this workspace has no repository yet; name one with `labeller sync REMOTE` "
            "(`git init --bare PATH` makes one)"
        )
    choices = choices or Choices()
    for run in choices.private_runs:
        ws.run(run)
    private = sorted({*choices.private_runs, *(ws.db.local(_PRIVATE_RUNS) or ())})
    if choices.originals is not None:
        ws.db.set_local(_NO_ORIGINALS, not choices.originals)
    elif ws.db.local(_NO_ORIGINALS):
        choices = replace(choices, originals=False)
    with opening.bulk_lock(ws.db.path):
        take_in_edits(ws)
        ws.catch_up()
        refresh_counts(ws)
        result = _exchange(ws, Repository(ws.root, address(remote)), replace(choices, private_runs=private))
    refresh_counts(ws)
    if result.received:
        # A label and a new text of the amendment that it quotes may come from different copies.
        carry_within_families(ws, families.ever_linked(ws.db))
    return result


def _exchange(ws: Workspace, repository: Repository, choices: Choices) -> Synced:
    result, stored = Synced(repository.name), repository.fetch()
    known, sent = ws.db.local(_SHARED) or ([], {})
    refused_before = False
    # The state moves only after a push. Until then the same bundles are read again, which changes nothing.
    for attempt in range(_ATTEMPTS):
        blobs = {file.blob for file in stored}
        if not blobs.issuperset(known):  # Another repository, or one that has lost bundles.
            known, sent = [], {}
        taken = set(known)
        result.received += receive(ws, repository, [f for f in stored if f.blob not in taken], sent, choices)
        take_in_edits(ws)
        upto, result.sent = exchange.reach(ws.db), Counter()
        rows = _outgoing(ws, sent, upto, choices, result.sent)
        if choices.originals is not False:
            result.received += Counter(originals=receive_originals(ws, repository))
        originals = unsent_originals(ws, repository) if choices.originals else []
        result.sent += Counter(originals=len(originals))
        files = chain(bundles.pack(rows, identity(ws) or ""), files_of(ws, originals))
        try:
            if written := repository.commit(files, ws.annotator):
                repository.push()
        except CacheRemade:
            stored = repository.fetch()
            continue
        except PushRefused as error:
            before = repository.tip
            time.sleep(random.uniform(0, 0.1 * (attempt + 1)))
            stored = repository.fetch()
            # Twice, because the copy that got there first may still have been writing.
            if repository.tip == before and refused_before:
                raise LabellerError(
                    f"{repository.name}: its changes are in, but yours were not sent: {error}"
                ) from None
            refused_before = True
            continue
        blobs |= {blob for path, blob in written.items() if path.startswith("bundles/")}
        _remember(ws, repository, sorted(blobs), upto, choices)
        return result
    raise LabellerError(f"{repository.name}: others kept pushing first, so nothing was sent; sync again")


def _outgoing(
    ws: Workspace, sent: exchange.Reach, upto: exchange.Reach, choices: Choices, tally: Counter[str]
) -> Iterator[Row]:
    for row in exchange.unsent(ws.db, sent, upto):
        if not stays_here(row, choices.private_runs):
            count(tally, row)
            yield row


def _remember(
    ws: Workspace, repository: Repository, blobs: list[str], upto: exchange.Reach, choices: Choices
) -> None:
    with ws.db.writing():
        ws.db.set_local(_SHARED, [blobs, upto])
        ws.db.set_local(REMOTE, repository.remote)
        ws.db.set_local(_PRIVATE_RUNS, choices.private_runs)


def join(
    remote: str,
    root: Path,
    annotator: str | None = None,
    progress: Progress | None = None,
    *,
    originals: bool = True,
) -> Synced:
    """It only reads, so it works without the right to push."""
    remote, annotator, existed = address(remote), annotator_name(annotator), root.exists()
    if taken := next((name for name in (DATABASE, *FILES.values()) if (root / name).exists()), None):
        raise LabellerError(f"{root} already has a {taken}; choose another folder, or use `labeller sync`")
    try:
        with Workspace(root, new_database(root), annotator, progress) as ws:
            repository = Repository(root, remote)
            if not (stored := repository.fetch()):
                raise LabellerError(
                    f"{repository.name} holds no workspace yet; run `labeller sync REMOTE` in one first"
                )
            received = receive(ws, repository, stored, {}, Choices())
            if not ws.versions["schema"]:
                raise bundles.DamagedBundle(repository.name, "it has no schema")
            if originals:
                received += Counter(originals=receive_originals(ws, repository))
            ws.db.set_local(_NO_ORIGINALS, not originals)
            note_joining(ws)
            # Rows that the repository lacks, such as a merge of two equal schemas, go with the next sync.
            whole = not any(exchange.unsent(ws.db, {}, exchange.reach(ws.db)))
            blobs = [file.blob for file in stored] if whole else []
            _remember(ws, repository, blobs, exchange.reach(ws.db) if whole else {}, Choices())
        put_in_place(root)
    except BaseException:
        for leftover in root.glob(".new.*"):
            leftover.unlink()
        for cache in root.glob(CACHES):
            shutil.rmtree(cache, ignore_errors=True)
        if not existed:
            with suppress(OSError):
                root.rmdir()
        raise
    with open_workspace(root, annotator, progress) as ws:
        refresh_counts(ws)
    return Synced(repository.name, received)
