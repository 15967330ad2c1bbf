"""Trying incoming rows out before they are published, since nothing published can be taken back."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from labeller.core.errors import LabellerError, Unreadable
from labeller.core.field_types import read_value, show_value, value_key
from labeller.db import exchange, log
from labeller.workspace.base import FILES, Workspace
from labeller.workspace.counts import count_document
from labeller.workspace.document_states import DocumentState, each_state
from labeller.workspace.releases.gold_sets import all_releases, contents_of, gold_document
from labeller.workspace.releases.hashing import content_hash
from labeller.workspace.scores.score_history import history
from labeller.workspace.teams.bundles import Damaged


class Orphans(LabellerError):
    """One copy took a field or a type out of the schema while another used it."""


@contextmanager
def _trying(what: str) -> Iterator[None]:
    try:
        yield
    except (
        ArithmeticError,
        AttributeError,
        LookupError,
        RuntimeError,
        StopIteration,
        TypeError,
        ValueError,
    ) as e:
        raise Damaged(f"the repository's data on {what}", str(e) or "a part is missing") from None


def vet_records(ws: Workspace, merged: Workspace) -> None:
    hashes = {kind: {version.body["hash"] for version in merged.versions[kind]} for kind in FILES}
    for kind, name in FILES.items():
        ids = {version.id for version in merged.versions[kind]}
        if not ids or any(not set(version.body["parents"]) <= ids for version in merged.versions[kind]):
            raise Damaged(f"the repository's history of {name}", "a version is missing")
    parents = {record.id: record.body["parent"] for record in log.records(merged.db, "release")}
    rooted = {None}
    while more := {release for release, parent in parents.items() if parent in rooted} - rooted:
        rooted |= more  # type: ignore[arg-type]
    if parents.keys() - rooted:
        raise Damaged("the repository's line of releases", "a parent is missing")
    own = {release.id for release in all_releases(ws)}
    for release in all_releases(merged):
        if release.id not in own:
            digests = (digest for digest, _ in contents_of(merged, release).values())
            defined = release.schema in hashes["schema"] and release.guidelines in hashes["guidelines"]
            if not defined or content_hash(release.schema, release.guidelines, digests) != release.hash:
                raise Damaged(f"the repository's release {release.version}", "it does not match its hash")
    with _trying("the history of scores"):
        history(merged)


def vet_documents(merged: Workspace, docs: Sequence[str]) -> None:
    names: dict[str, set[str]] = {}
    for version in merged.versions["schema"]:
        for name, doc_type in merged.schema_at(version.body["hash"]).types.items():
            names.setdefault(name, set()).update(doc_type.current_names)
    missing = set(docs)
    with _trying("its documents"):
        for state in each_state(merged, docs, "Checking what came in", predictions=False):
            missing.discard(state.info.id)
            _refuse_orphans(state, names)
            with _trying(state.info.id):
                _vet(merged, state)
    if missing:
        raise Damaged(f"the repository's data on {min(missing)}", "the document itself is missing")


def _refuse_orphans(state: DocumentState, ever: dict[str, set[str]]) -> None:
    info, doc_type = state.info, state.doc_type
    used = {event.field for event in state.events} & ever.get(info.type or "", set())
    if info.type and not doc_type:
        gone = f"types.{info.type}"
    elif doc_type and (fields := used - doc_type.current_names.keys()):
        gone = f"types.{info.type}.fields.{min(fields)}"
    else:
        return
    raise Orphans(
        f"not synced: {info.id} uses [{gone}], which the schema would lack; see that your schema.toml "
        "has it (retired = true stops a field's labelling), then sync with --keep mine"
    )


def _vet(merged: Workspace, state: DocumentState) -> None:
    info = state.info
    if info.text_hash and not exchange.has_text(merged.db, info.id, info.edition or "", info.text_hash):
        raise ValueError("its text is missing")
    spans = [span for event in state.events if event.text == info.text_hash for span in event.evidence]
    if spans and info.text_hash:
        text = log.text_by_hash(merged.db, info.id, info.text_hash) or ""
        if any(span.start < 0 or text[span.start : span.end] != span.quote for span in spans):
            raise ValueError("evidence is not a slice of the text")
    fields = state.doc_type.fields if state.doc_type else {}
    for event in state.events:
        if event.kind == "label" and (field := fields.get(event.field)) and event.shape == field.shape:
            try:
                read_value(field, event.value)
            except Unreadable as error:
                raise ValueError(f"{field.name}: {error}") from None
            value_key(field, event.value)
            show_value(field, event.value)
    count_document(merged, state)
    gold_document(state)
