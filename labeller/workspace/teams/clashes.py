"""What two copies did that cannot both stand, and the rows that settle it once the user has chosen."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from msgspec.structs import replace

from labeller.core.alignment import Alignment
from labeller.core.errors import LabellerError
from labeller.core.marks import DocumentInfo, Mark
from labeller.core.plain_text import counted, listed, one_line
from labeller.core.records import Renumbering
from labeller.core.schema import Schema
from labeller.db import exchange, log
from labeller.db.log import COLUMNS, Row, decode_mark
from labeller.workspace import files
from labeller.workspace.base import FILES, Workspace, heads
from labeller.workspace.definitions import lowered_revision, version_row
from labeller.workspace.inputs.carrying import carried_labels
from labeller.workspace.releases.versions import all_releases, check_version
from labeller.workspace.teams.bundles import DamagedBundle


@dataclass(frozen=True)
class Choices:
    keep: Literal["mine", "theirs"] | None = None
    renumber: Sequence[str] = ()
    merge: bool = False
    private_runs: Sequence[str] = ()
    originals: bool | None = None
    """True sends them, and False takes none in."""


def resolve_clashes(
    ws: Workspace,
    merged: Workspace,
    docs: Sequence[str],
    types: Sequence[Mark],
    sent: exchange.Reach,
    keep: str | None,
    aside: Path,
) -> list[Row]:
    """`merged` has the incoming rows, `types` among them. One choice covers all, so a refusal names all."""
    rows, clashes = [], []
    for kind, name in FILES.items():
        ends = heads(merged.versions[kind])
        if len(ends) < 2:
            continue
        own = ws.current(kind) if ws.versions[kind] else ends[0]
        mine = next((end for end in ends if end.id == own.id), ends[0])
        theirs = next((end for end in ends if end.body.hash != mine.body.hash), mine)
        if theirs is not mine:
            files.write_text(aside / name, theirs.body.text)
            clashes.append(f"{name} was changed differently here and there (theirs is in {aside / name})")
        kept, lost = (theirs, mine) if keep == "theirs" else (mine, theirs)
        if kind == "schema" and keep:
            _refuse_lower_revision(merged.schema_at(kept.body.hash), merged.schema_at(lost.body.hash))
        rows.append(version_row(ws, kind, kept.body.text, [end.id for end in ends]))
    rivals = list(_rival_texts(ws, docs, sent))
    clashes += _text_clashes(rivals)
    for here, there in rivals:
        kept_text, lost_text = (there, here) if keep == "theirs" else (here, there)
        rows.append(_text_mark(ws, kept_text, lost_text))
        if keep and _are_readings(here, there):
            rows += _carried(merged, lost_text, kept_text)
    rows += _newer_readings(ws, docs, sent)
    retyped = []
    for here, there in _rival_types(ws, types, sent):
        if here.value and there.value:
            retyped.append(one_line(f"{here.doc} ({here.value} here, {there.value} there)"))
        chosen = there.value or here.value if keep == "theirs" else here.value or there.value
        rows.append(
            ws.mark(DocumentInfo(here.doc, clocks={"type": max(here.clock, there.clock)}), "type", chosen)
        )
    if retyped:
        clashes.append(f"another type was given to {listed(retyped)}")
    if clashes and not keep:
        stale = ", and labels on the other text become stale" if rivals else ""
        if rivals and all(_are_readings(*pair) for pair in rivals):
            stale = ", and labels whose quotes are in the kept text are carried over"
        raise LabellerError(
            f"not synced: {'; '.join(clashes)}; pass --keep mine or --keep theirs. History has both{stale}"
        )
    if keep:
        ws.notices.extend(f"Kept {keep}: {clash}." for clash in clashes)
    return rows


def _reader(mark: Mark) -> int:
    return int(mark.value.get("reader") or 1)


def _are_readings(one: Mark, other: Mark) -> bool:
    """Of one file, as far as can be told: format 1 gives only its name."""
    hashes = [mark.value.get("original") for mark in (one, other)]
    if all(hashes):
        return bool(hashes[0] == hashes[1])
    return any(hashes) and _reader(one) != _reader(other) and one.value["file"] == other.value["file"]


def _text_clashes(rivals: Sequence[tuple[Mark, Mark]]) -> list[str]:
    docs: dict[str, list[str]] = {}
    for here, there in rivals:
        if not _are_readings(here, there):
            words = "here and there, other text was added as {}"
        elif _reader(here) == _reader(there):
            words = "{} was read with other options or another Tesseract here than there"
        else:
            newer = "mine" if _reader(here) > _reader(there) else "theirs"
            words = (
                f"two versions of labeller read {{}} differently (the newer reading is {newer}, "
                "and whoever has the older version should upgrade)"
            )
        docs.setdefault(words, []).append(here.doc)
    return [words.format(listed(each)) for words, each in docs.items()]


def _text_mark(ws: Workspace, kept: Mark, lost: Mark) -> Row:
    return ws.mark(DocumentInfo(kept.doc, clocks={"text": max(kept.clock, lost.clock)}), "text", kept.value)


def _carried(merged: Workspace, lost: Mark, kept: Mark) -> list[Row]:
    info = log.infos(merged.db, [lost.doc])[lost.doc]
    info.edition, info.text_hash = lost.value["edition"], lost.value["hash"]
    if not all(log.has_row(merged.db, "texts", mark.value["edition"]) for mark in (lost, kept)):
        raise DamagedBundle(f"the repository's data on {lost.doc}", "its text is missing")
    old, new = (log.frozen_text(merged.db, mark.value["edition"]) for mark in (lost, kept))
    events, _ = carried_labels(merged, info, new, Alignment(old.text, new.text))
    return list(map(log.event_row, events))


def _newer_readings(ws: Workspace, docs: Sequence[str], sent: exchange.Reach) -> Iterator[Row]:
    """Where two versions gave a file one text, only the newer one's mark has its layout and notices."""
    for only_here, there in exchange.text_marks(ws.db, docs, sent).values():
        if len(only_here) == len(there) == 1:
            first, last = sorted([*only_here, *there], key=rank)
            if first.value["hash"] == last.value["hash"] and _reader(first) > _reader(last):
                yield _text_mark(ws, first, last)


def rank(mark: Mark) -> tuple[int, str]:
    return mark.clock, mark.id


def type_marks(rows: Iterable[Row]) -> list[Mark]:
    marks = (decode_mark(row.values[-1]) for row in rows if row.table == "marks")
    return [mark for mark in marks if mark.key == "type"]


def _rival_types(ws: Workspace, types: Sequence[Mark], sent: exchange.Reach) -> Iterator[tuple[Mark, Mark]]:
    """A mark that has only now come in, and one that has never left, were made without seeing each other."""
    if not types:
        return
    only_marks = dict.fromkeys(COLUMNS, 0) | {"marks": exchange.reach(ws.db)["marks"]}
    here, there = (
        {mark.doc: mark for mark in sorted(marks, key=rank)}
        for marks in (type_marks(exchange.unsent(ws.db, sent, only_marks)), types)
    )
    yield from (
        (here[doc], there[doc]) for doc in here if doc in there and here[doc].value != there[doc].value
    )


def _rival_texts(ws: Workspace, docs: Sequence[str], sent: exchange.Reach) -> Iterator[tuple[Mark, Mark]]:
    """One text replaces another only if whoever added it had the other."""
    for doc, (only_here, there) in exchange.text_marks(ws.db, docs, sent).items():
        if only_here and there:
            mine, theirs = max(only_here, key=rank), max(there, key=rank)
            own = [mark.value["hash"] for mark in exchange.own_text_marks(ws.db, doc)]
            if rank(mine) > rank(theirs):
                seen = theirs.value["hash"] in own
            else:
                seen = mine.value["hash"] in [mark.value["hash"] for mark in there]
            if not seen:
                yield mine, theirs


def _refuse_lower_revision(kept: Schema, lost: Schema) -> None:
    if lowered := lowered_revision(lost, kept):
        raise LabellerError(
            f"not synced: [{lowered[0]}] would go down from revision {lowered[1]}; "
            "keep the other schema, or raise it in yours and pass --keep mine"
        )


def renumberings(ws: Workspace, merged: Workspace, versions: Sequence[str]) -> list[Row]:
    """It is this copy's release that gives way, since others may already use the repository's."""
    everything, own = all_releases(merged), {release.id for release in all_releases(ws)}
    taken = {release.version.removeprefix("v") for release in everything if release.id not in own}
    clashing = [r for r in everything if r.id in own and r.version.removeprefix("v") in taken]
    if not clashing:
        return []
    if len(set(versions)) != len(clashing):
        example = " ".join(f"--renumber {release.version}-b" for release in clashing)
        raise LabellerError(
            f"not synced: this copy and another both released {listed([r.version for r in clashing])}; "
            f"give yours {counted(len(clashing), 'new version')}, as in `labeller sync {example}`"
        )
    rows = []
    for release, version in zip(clashing, dict.fromkeys(versions), strict=True):
        check_version(version, everything)
        everything.append(replace(release, version=version))
        rows.append(ws.record(Renumbering(release.id, version)))
        ws.notices.append(f"Your release {release.version} is now {version}; export it again if you had.")
    return rows
