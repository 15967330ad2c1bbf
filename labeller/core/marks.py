"""What is known about a document, folded from the marks that were put on it."""

from collections.abc import Iterable
from typing import Any

from msgspec import Struct, convert

from labeller.core.document import stem
from labeller.core.originals import READER, Source


class Mark(Struct, frozen=True, gc=False):
    """One fact about a document. For each key the highest clock wins, so copies agree after a sync."""

    id: str
    doc: str
    key: str
    """text, type, spelling, carried, held_out, excluded, amends, amendment or assigned_fields; or one of
    tag:NAME, note:ID, reply:ID and assigned:NAME."""
    value: Any
    clock: int
    annotator: str
    time: str


class Note(Struct, frozen=True):
    text: str
    annotator: str
    time: str


class ReplyBody(Struct, frozen=True):
    field: str
    """The path of the field or key, under its name at the time."""
    text: str
    to: str | None
    askers: tuple[str, ...]
    """Whoever began the thread. They hear each reply, to whomever it goes."""
    rule: str | None


class Reply(ReplyBody, frozen=True):
    id: str
    annotator: str
    time: str


class DocumentInfo(Struct):
    id: str
    type: str | None = None
    edition: str | None = None
    """The id of the stored text with its clauses."""
    text_hash: str | None = None
    file: str | None = None
    spelling: str | None = None
    carried: dict[str, Any] = {}
    held_out: bool = False
    excluded: str | None = None
    """The reason, if the document is left out of review, releases and scores."""
    tags: list[str] = []
    notes: list[Note] = []
    replies: list[Reply] = []
    assigned: list[str] = []
    assigned_fields: list[str] | None = None
    """Set where the assignees are to label only a sample's cells."""
    clocks: dict[str, int] = {}
    source: Source = Source()
    amends: str | None = None
    amendment: int = 0
    """It orders the amendments of a family."""

    @property
    def by_older_reader(self) -> bool:
        """Of a text in format 1, only its name tells whether it was read from a file."""
        if self.source.reader is None:
            return bool(self.file and stem(self.file) != self.file)
        return bool(self.source.original) and self.source.reader < READER


def fold_marks(doc: str, marks: Iterable[Mark]) -> DocumentInfo:
    latest = {mark.key: mark for mark in sorted(marks, key=lambda mark: (mark.clock, mark.id))}
    info = DocumentInfo(doc)
    for key, mark in latest.items():
        info.clocks[key] = mark.clock
        kind, _, name = key.partition(":")
        if kind == "text":
            info.edition, info.text_hash, info.file = (mark.value[k] for k in ("edition", "hash", "file"))
            info.source = convert(mark.value, Source)
        elif not name:
            setattr(info, key, mark.value)
        elif mark.value and kind == "note":
            info.notes.append(Note(mark.value, mark.annotator, mark.time))
        elif kind == "reply":
            info.replies.append(
                convert(mark.value | {"id": name, "annotator": mark.annotator, "time": mark.time}, Reply)
            )
        elif mark.value:
            (info.tags if kind == "tag" else info.assigned).append(name)
    info.replies.sort(key=lambda reply: reply.time)
    info.tags.sort()
    info.assigned.sort()
    return info
