"""Checking a fixed random sample of a release against the text, to bound its error rate."""

import hashlib
import heapq
import secrets
from collections.abc import Iterator
from dataclasses import dataclass

from labeller.core.changes import key_label
from labeller.core.errors import LabellerError
from labeller.core.events import Event
from labeller.core.field_types import same, type_of
from labeller.core.gold import alive_events, as_of_today, by_field
from labeller.core.parts import OMITTED, KeyPath, joined, key_field, target_at
from labeller.core.records import Release, SpotCheck
from labeller.core.release import GoldLabel
from labeller.core.schema import Field
from labeller.core.target_events import events_at, labelled_keys, whole_label
from labeller.db import log, releases
from labeller.quality.spot_check import Mistake, SpotCheckResult
from labeller.words.differences import differences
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
    errors, waiting, checkers = [], [], set[str]()
    unchecked: list[tuple[str, str]] = []
    checked = own = 0
    for doc, name in check.cells:
        doc_type = ws.schema.types.get(infos[doc].type or "") if doc in infos and doc in rows else None
        if doc_type is None or name not in rows[doc].labels:
            continue
        today, field = doc_type.current_names.get(name, name), schema.types[rows[doc].type].fields[name]
        released, history = rows[doc].labels[name], by_field(events[doc], doc_type).get(today, [])
        keys = labelled_keys(field, released.value) or [()]
        verdicts = {
            key_path: _verdict(check, events_at(history, field, key_path))
            for key_path in (keys if any(event.key_path for event in history) else [()])
        }
        given = {key_path: verdict for key_path, verdict in verdicts.items() if verdict}
        if len(given) < len(verdicts):
            now, left = doc_type.active.get(today), [key_path for key_path in keys if key_path not in given]
            if now and not type_of(now).has_keys:
                left = [()]
            if now and all(key_field(now, key_path) for key_path in left):
                waiting.append((doc, today))
                unchecked += [(doc, joined(today, *key_path)) for key_path in left]
            continue
        checked += 1
        checkers.update(verdict.annotator for verdict in given.values())
        sources = ((key_label(released, key_path), verdict) for key_path, verdict in given.items())
        own += any(was.annotator == verdict.annotator and was.how != "imported" for was, verdict in sources)
        if mistake := _mistake(ws, doc, field, released, given):
            errors.append(mistake)
    size = checked + len(waiting)
    return SpotCheckResult(
        release.version,
        size,
        tuple(errors),
        tuple(waiting),
        tuple(sorted(checkers)),
        own,
        len(check.cells) - size,
        tuple(unchecked),
    )


def _mistake(
    ws: Workspace, doc: str, field: Field, released: GoldLabel, verdicts: dict[KeyPath, Event]
) -> Mistake | None:
    """A cell is one error, however many of its parts are wrong."""
    for key_path, verdict in verdicts.items():
        read = None if verdict.value is OMITTED else as_of_today(verdict, field, ws.unit_history, None)
        was = key_label(released, key_path).value
        if read is None or not same(target_at(field, key_path).field, was, read.value):
            labels = {path: each for path, each in verdicts.items() if each.value is not OMITTED}
            value = whole_label(field, labels).value if labels else {}
            is_whole = type_of(field).is_scalar or None in (released.value, value)
            parts = () if is_whole else tuple(differences(field, released.value, value))
            return Mistake(doc, field.name, released.value, value, verdict.rule, verdict.reason, parts)
    return None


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
