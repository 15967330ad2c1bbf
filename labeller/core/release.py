"""What a release freezes."""

import hashlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from msgspec import Struct

from labeller.core.alternatives import Alternative
from labeller.core.document import Span
from labeller.core.errors import LabellerError
from labeller.core.schema import Schema, Value

MANIFEST_FORMAT = 1


def refuse_newer_export(manifest: dict[str, Any], folder: object) -> None:
    if manifest.get("labeller_export", MANIFEST_FORMAT) != MANIFEST_FORMAT:
        raise LabellerError(f"{folder}: written by a newer labeller; upgrade")


class GoldLabel(Struct, omit_defaults=True, gc=False):
    """A settled cell, with where it came from."""

    value: Value
    annotator: str
    origin: str
    how: str
    time: str
    events: tuple[str, ...]
    evidence: tuple[Span, ...] = ()
    citations: tuple[str, ...] = ()
    """Clause paths: those that were imported, or else those of the evidence."""
    rule: str | None = None
    reason: str | None = None
    guidelines: str | None = None
    runs: tuple[str, ...] = ()
    """The runs that were on screen."""
    unassisted: bool = False
    parts: dict[str, "PartSource"] = {}
    """By path, where each key of an object came from, if they were not all labelled at once."""
    accepted: dict[str, tuple[str, ...]] = {}
    """Of a list that was not accepted whole: by run, the paths of the parts taken from it."""
    also: tuple[Alternative, ...] = ()


class PartSource(Struct, omit_defaults=True, gc=False):
    annotator: str
    origin: str
    how: str
    time: str
    rule: str | None = None
    reason: str | None = None
    guidelines: str | None = None
    runs: tuple[str, ...] = ()
    unassisted: bool = False


class GoldDocument(Struct, omit_defaults=True, gc=False):
    id: str
    spelling: str
    """The id as the imported gold spelt it, which is what exports write."""
    type: str
    labels: dict[str, GoldLabel] = {}
    """In the schema's order. An unlabelled cell is absent."""
    withheld: dict[str, str] = {}
    """From a field, or the path of a key whose object is among the labels, to flagged, disputed or stale."""
    text_hash: str | None = None
    carried: dict[str, Any] = {}
    held_out: bool = False
    tags: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    amends: str | None = None
    amendment: int = 0


@dataclass(frozen=True)
class Gold:
    """A release as an export format sees it."""

    version: str
    schema: Schema
    documents: Callable[[], Iterable[GoldDocument]]
    """Each call streams the documents again, in the order of their ids."""
    text: Callable[[GoldDocument], str | None]


CURRENT = "current"
"""Names the unreleased gold wherever a version is asked for."""


def content_hash(schema: str, guidelines: str, digests: Iterable[str]) -> str:
    return "sha256:" + hashlib.sha256("\n".join([schema, guidelines, *digests]).encode()).hexdigest()
