"""The gold as a whole: as it stands now, and as each release froze it."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import msgspec
from msgspec import Struct

from labeller.core.document import Span
from labeller.core.errors import LabellerError, suggestion
from labeller.core.events import Event
from labeller.core.gold import BLOCKING, Cell
from labeller.core.release import Gold, GoldDocument, GoldLabel
from labeller.db import derived, log, releases
from labeller.quality.score.judging import WithTyped
from labeller.workspace.base import Workspace
from labeller.workspace.counts import refresh_counts
from labeller.workspace.document_states import DocumentState, each_state
from labeller.workspace.releases.purged import as_purged

CURRENT = "current"
"""Names the unreleased gold wherever a version is asked for."""


class Withheld(Struct, frozen=True):
    doc: str
    field: str
    state: str
    annotator: str
    rule: str | None
    reason: str | None
    guidelines: str | None = None


class Release(Struct, frozen=True):
    id: str
    version: str
    parent: str | None
    """The id of the release before it."""
    hash: str
    """Of the schema, the guidelines and every document's row."""
    schema: str
    guidelines: str
    annotator: str
    time: str
    message: str
    counts: dict[str, int]
    withheld: tuple[Withheld, ...]
    excluded: dict[str, str]
    changelog: str
    """Its entry, less the heading. Frozen with the rest, so that an export never changes."""
    datacard: str
    rules: str = "native"
    """The match rules of the scores in its entry."""
    runs: dict[str, dict[str, Any]] = {}
    """Those scores, as `diff --json` gives them."""
    measurements: tuple[str, ...] = ()
    """A key for each measurement on its card, by which the next release knows a new one."""
    proposal: str = ""
    """The version that the change called for, and why."""
    typed: dict[str, dict[str, GoldLabel]] = {}
    """By document, the withheld imports that the schema could not read. A harness's rules score them."""


def all_releases(ws: Workspace) -> list[Release]:
    """Oldest first. A release always comes after its parent, whatever the clocks said."""
    renumbered = {r.body["release"]: r.body["version"] for r in log.records(ws.db, "renumbering")}
    found = {}
    for record in log.records(ws.db, "release"):
        release = msgspec.convert(record.body, Release)
        found[release.id] = msgspec.structs.replace(
            release, version=renumbered.get(release.id, release.version)
        )
    return sorted(found.values(), key=lambda release: (len(_line(found, release)), release.time))


def _line(by_id: dict[str, Release], release: Release) -> list[Release]:
    line = [release]
    while parent := by_id.get(line[-1].parent or ""):
        line.append(parent)
    return line


def ancestry(ws: Workspace, release: Release) -> list[Release]:
    """The release, its parent, and so on."""
    return _line({each.id: each for each in all_releases(ws)}, release)


def find_release(ws: Workspace, version: str | None = None) -> Release:
    """The latest, unless a version is given. It is described as it stands after any purge."""
    known = all_releases(ws)
    if not known:
        raise LabellerError("there is no release yet; make one with `labeller release`")
    if version is None:
        return _after_purges(ws, known[-1])
    for release in known:
        if release.version.removeprefix("v") == version.removeprefix("v"):
            return _after_purges(ws, release)
    raise LabellerError(f"there is no release {version!r}; {suggestion(version, [r.version for r in known])}")


def _after_purges(ws: Workspace, release: Release) -> Release:
    purged = releases.purged_rows(ws.db)
    return as_purged(ws, release, contents_of(ws, release), purged) if purged else release


def contents_of(ws: Workspace, release: Release) -> releases.Contents:
    return releases.contents(ws.db, [each.id for each in ancestry(ws, release)])


def released_gold(ws: Workspace, release: Release, *, remnants: bool = True) -> Gold:
    """With `remnants`, a purged document is there with whatever values its purge left."""
    contents = contents_of(ws, release)
    if not remnants:
        contents = releases.unpurged(ws.db, contents)

    def documents() -> Iterator[GoldDocument]:
        for done, document in enumerate(releases.documents(ws.db, contents), 1):
            yield document
            ws.progress(f"Reading release {release.version}", done, len(contents))

    return Gold(
        release.version, ws.schema_at(release.schema), documents, lambda document: _text(ws, document)
    )


def current_gold(ws: Workspace) -> Gold:
    def documents() -> Iterator[GoldDocument]:
        return map(gold_document, included_states(ws, "Reading the gold", predictions=False))

    return Gold(CURRENT, ws.schema, documents, lambda document: _text(ws, document))


def gold_named(ws: Workspace, version: str | None) -> Gold:
    """For scoring and comparing, so a release's documents come with their unreadable imports."""
    return current_gold(ws) if version in (None, CURRENT) else scored_gold(ws, find_release(ws, version))


def scored_gold(ws: Workspace, release: Release) -> Gold:
    """A purged document's predictions are gone, so scoring its values would count every one as missed."""
    gold = released_gold(ws, release, remnants=False)
    return replace(gold, documents=lambda: (with_typed(d, release.typed.get(d.id)) for d in gold.documents()))


def with_typed(document: GoldDocument, typed: dict[str, GoldLabel] | None) -> GoldDocument:
    return WithTyped(**msgspec.structs.asdict(document), typed=typed) if typed else document


def unreadable_imports(state: DocumentState) -> dict[str, GoldLabel]:
    """As they were typed, where nothing else stands in the cell."""
    return {
        name: GoldLabel(e.typed, e.annotator, e.origin, "imported", e.time, (), citations=e.citations)
        for name, cell in state.cells.items()
        if cell.state in BLOCKING and len(cell.standing) == 1 and (e := cell.standing[0]).typed is not None
    }


def included_states(ws: Workspace, task: str, *, predictions: bool = True) -> Iterator[DocumentState]:
    """Every document that has a type and is not excluded."""
    refresh_counts(ws)
    return each_state(ws, derived.document_ids(ws.db, ["text", "textless"]), task, predictions=predictions)


def _text(ws: Workspace, document: GoldDocument) -> str | None:
    return log.text_by_hash(ws.db, document.id, document.text_hash) if document.text_hash else None


def gold_document(state: DocumentState) -> GoldDocument:
    info = state.info
    return GoldDocument(
        id=info.id,
        spelling=info.spelling or info.id,
        type=info.type or "",
        labels={
            name: _gold_label(cell, label, info.edition is not None)
            for name, cell in state.cells.items()
            if (label := cell.label)
        },
        withheld={name: cell.state for name, cell in state.cells.items() if cell.state in BLOCKING},
        text_hash=info.text_hash,
        carried=info.carried,
        held_out=info.held_out,
        tags=tuple(info.tags),
        notes=tuple(note.text for note in info.notes),
    )


def _gold_label(cell: Cell, label: Event, has_text: bool) -> GoldLabel:
    evidence = label.evidence
    if label.provenance and not has_text:
        # It was a slice of the text in the workspace that exported it, and nothing here gainsays that.
        clause = label.citations[0] if len(label.citations) == 1 else None
        evidence = tuple(
            Span(q.start, q.end, q.text, clause) for q in label.quotes if q.start is not None and q.end
        )
    gold = GoldLabel(
        value=label.value,
        annotator=label.annotator,
        origin=label.origin,
        how=label.first_how or label.how or "entered",
        time=label.time,
        events=tuple(event.id for event in cell.labels),
        evidence=evidence,
        citations=label.citations or tuple(dict.fromkeys(span.clause for span in evidence if span.clause)),
        rule=label.rule,
        reason=label.reason,
        guidelines=label.guidelines,
        runs=label.runs,
        unassisted=label.unassisted,
    )
    if not label.provenance:
        return gold
    kept: dict[str, Any] = {"guidelines": None, **label.provenance, "origin": label.origin}
    return msgspec.structs.replace(
        gold, **{k: tuple(v) if isinstance(v, list) else v for k, v in kept.items()}
    )


def withheld_cells(state: DocumentState) -> Iterator[Withheld]:
    for name, cell in state.cells.items():
        if cell.state in BLOCKING:
            last = (cell.flags or cell.standing)[-1]
            who = ", ".join(dict.fromkeys(event.annotator for event in cell.flags or cell.standing))
            rule, reason = (last.rule, last.reason) if cell.flags else (None, None)
            yield Withheld(state.info.id, name, cell.state, who, rule, reason, last.guidelines)
