"""Checking a fixed random sample of a release against the text, to bound its error rate."""

import hashlib
import heapq
import secrets
from collections.abc import Iterator
from dataclasses import dataclass

from labeller.core.errors import LabellerError
from labeller.core.events import Event
from labeller.core.field_types import same
from labeller.core.gold import alive_events, as_of_today, by_field
from labeller.core.records import Release, SpotCheck
from labeller.db import log, releases
from labeller.quality.spot_check import Mistake, SpotCheckResult
from labeller.workspace.base import Workspace, new_id, now
from labeller.workspace.log_writes import append
from labeller.workspace.releases.gold_sets import released_gold
from labeller.workspace.releases.versions import all_releases, contents_of, find_release
from labeller.workspace.visibility import NOTHING_HIDDEN, confirm_showing, hidden_from, say_left_out

SIZE = 59
"""The least for which no error at all shows a rate below 5%, with 95% confidence."""


def spot_checks(ws: Workspace) -> list[SpotCheck]:
    """Oldest first."""
    return [record.body for record in log.records(ws.db, SpotCheck)]


def draw(ws: Workspace, release: Release, size: int = SIZE, seed: int | None = None) -> SpotCheck:
    seed = secrets.randbelow(10**6) if seed is None else seed
    counts = {True: 0, False: 0}

    def ranked() -> Iterator[tuple[bool, bytes, str, str]]:
        for document in released_gold(ws, release, NOTHING_HIDDEN, remnants=False).documents():
            textless = document.text_hash is None
            counts[textless] += len(document.labels)
            for name in document.labels:
                yield (
                    textless,
                    hashlib.sha256(f"{seed}\n{document.id}\n{name}".encode()).digest(),
                    document.id,
                    name,
                )

    # Labels without text are drawn only if there are no others: the checker must then have the sources.
    drawn = [
        (doc, name)
        for textless, _, doc, name in heapq.nsmallest(size, ranked())
        if textless != bool(counts[False])
    ]
    if not drawn:
        raise LabellerError(f"release {release.version} has no labels to check")
    population, rest = (counts[False], counts[True]) if counts[False] else (counts[True], 0)
    check = SpotCheck(new_id(), release.id, ws.annotator, now(), seed, population, rest, tuple(drawn))
    append(ws, [ws.record(check, check.id)])
    return check


def result_of(ws: Workspace, check: SpotCheck) -> SpotCheckResult:
    release = next(each for each in all_releases(ws) if each.id == check.release)
    schema, contents = ws.schema_at(release.schema), contents_of(ws, release)
    docs = sorted({doc for doc, _ in check.cells} & contents.keys())
    rows = {document.id: document for document in releases.documents(ws.db, {d: contents[d] for d in docs})}
    infos, events = log.infos(ws.db, docs), log.events(ws.db, docs)
    errors, waiting, verdicts, own = [], [], [], 0
    for doc, name in check.cells:
        doc_type = ws.schema.types.get(infos[doc].type or "") if doc in infos and doc in rows else None
        if doc_type is None:
            continue
        today, field = doc_type.current_names.get(name, name), schema.types[rows[doc].type].fields[name]
        verdict = _verdict(check, by_field(events[doc], doc_type).get(today, []))
        if verdict is None:
            if today in doc_type.active:
                waiting.append((doc, today))
            continue
        released, read = rows[doc].labels[name], as_of_today(verdict, field, ws.unit_history, None)
        verdicts.append(verdict)
        own += released.annotator == verdict.annotator and released.how != "imported"
        if read is None or not same(field, released.value, read.value):
            errors.append(Mistake(doc, name, released.value, verdict.value, verdict.rule, verdict.reason))
    checkers = tuple(sorted({verdict.annotator for verdict in verdicts}))
    size = len(verdicts) + len(waiting)
    return SpotCheckResult(
        release.version, size, tuple(errors), tuple(waiting), checkers, own, len(check.cells) - size
    )


def _verdict(check: SpotCheck, events: list[Event]) -> Event | None:
    """A person's last label for this check, or else their first since the draw. A flag settles nothing."""
    labels = sorted(
        (e for e in alive_events(events) if e.kind == "label" and e.by_person_here and not e.carried_from),
        key=lambda event: event.order,
    )
    for_check = [label for label in labels if label.sample == check.id]
    return for_check[-1] if for_check else next((label for label in labels if label.time > check.time), None)


@dataclass(frozen=True)
class ShownCheck:
    check: SpotCheck
    result: SpotCheckResult
    draws: int
    mistakes: list[Mistake]
    """The errors that this annotator may see."""


def spot_check_of(
    ws: Workspace, version: str | None, size: int | None, seed: int | None, *, new: bool
) -> ShownCheck:
    """The release's latest, which is drawn first if there is none or a `new` one is asked for."""
    release = find_release(ws, version)
    checks = [check for check in spot_checks(ws) if check.release == release.id]
    if new or not checks:
        checks.append(draw(ws, release, size or SIZE, seed))
    check = checks[-1]
    if seed not in (None, check.seed) or (size and min(size, check.population) != len(check.cells)):
        raise LabellerError(
            f"release {release.version} has a sample of {len(check.cells)} with seed {check.seed}, "
            "and a sample is fixed; leave out --cells and --seed to see it, or pass --new"
        )
    result = result_of(ws, check)
    docs = {mistake.doc for mistake in result.errors}
    confirm_showing(ws, docs)
    say_left_out(ws, hidden := docs & hidden_from(ws, ask=False).labels)
    return ShownCheck(check, result, len(checks), [each for each in result.errors if each.doc not in hidden])
