"""Checking a fixed random sample of a release against the text, to bound its error rate."""

import hashlib
import heapq
import math
import secrets
from collections.abc import Iterator

import msgspec
from msgspec import Struct

from labeller.core.errors import LabellerError
from labeller.core.events import Event
from labeller.core.field_types import same
from labeller.core.gold import alive_events, as_of_today, by_field
from labeller.core.plain_text import counted
from labeller.core.schema import Value
from labeller.db import log, releases
from labeller.quality.statistics.proportions import upper_bound
from labeller.workspace.base import Workspace, new_id, now
from labeller.workspace.releases.gold_sets import Release, all_releases, contents_of, released_gold

SIZE = 59
"""The least for which no error at all shows a rate below 5%, with 95% confidence."""


class SpotCheck(Struct, frozen=True):
    id: str
    release: str
    """The release's id."""
    annotator: str
    time: str
    seed: int
    population: int
    """The labels that it was drawn from, each with the same chance."""
    without_text: int
    """The release's other labels, which could not be checked against a text."""
    cells: tuple[tuple[str, str], ...]


class Mistake(Struct, frozen=True):
    doc: str
    field: str
    released: Value
    checked: Value
    rule: str | None
    reason: str | None


class SpotCheckResult(Struct, frozen=True):
    version: str
    size: int
    """Less any cell that can no longer be checked, because its document was purged or its field retired."""
    errors: tuple[Mistake, ...]
    waiting: tuple[tuple[str, str], ...]
    """Under the names that their fields have today."""
    checkers: tuple[str, ...]
    own_labels: int
    """Cells that were checked by whoever had labelled them."""
    lost: int
    """The drawn cells that `size` leaves out."""

    @property
    def checked(self) -> int:
        return self.size - len(self.waiting)

    @property
    def finished(self) -> bool:
        return self.size > 0 and not self.waiting

    @property
    def error_rate(self) -> float | None:
        """None until it is finished: stopping where the count looks good would void the bound."""
        return len(self.errors) / self.size if self.finished else None

    @property
    def upper_bound(self) -> float | None:
        """Exact and one-sided, at 95%. A lost cell may have been wrong, so it counts as an error."""
        return upper_bound(len(self.errors) + self.lost, self.size + self.lost) if self.finished else None

    def bound_words(self) -> str:
        assert self.upper_bound is not None
        lost = f", counting as errors the {counted(self.lost, 'drawn label')} that can no longer be checked"
        # Rounding down would claim too much.
        return f"at most {math.ceil(self.upper_bound * 1000) / 1000:.1%}" + lost * bool(self.lost)


def spot_checks(ws: Workspace) -> list[SpotCheck]:
    """Oldest first."""
    return [msgspec.convert(record.body, SpotCheck) for record in log.records(ws.db, "spot-check")]


def draw(ws: Workspace, release: Release, size: int = SIZE, seed: int | None = None) -> SpotCheck:
    seed = secrets.randbelow(10**6) if seed is None else seed
    counts = {True: 0, False: 0}

    def ranked() -> Iterator[tuple[bool, bytes, str, str]]:
        for document in released_gold(ws, release, remnants=False).documents():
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
    with ws.db.writing():
        log.insert(ws.db, [ws.record("spot-check", check, check.id)])
    return check


def outcome_of(ws: Workspace, check: SpotCheck) -> SpotCheckResult:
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
            waiting += [(doc, today)] * (today in doc_type.active)
            continue
        released, read = rows[doc].labels[name], as_of_today(verdict, field, None)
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
