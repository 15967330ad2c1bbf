"""From the ways in which people and files refer to a document, to its id."""

import re
from collections.abc import Iterable

from labeller.core.document import stem
from labeller.core.errors import LabellerError, suggestion
from labeller.core.plain_text import listed
from labeller.db import derived, log
from labeller.workspace.base import Workspace


class Directory:
    def __init__(self, documents: Iterable[tuple[str, str | None]]) -> None:
        """`documents` are ids, each with the name of the file that its text came from."""
        self._files: dict[str, str | None] = {}
        self._by_stem: dict[str, list[str]] = {}
        for doc, file in documents:
            self.enter(doc, file)

    def enter(self, doc: str, file: str | None) -> None:
        if doc not in self._files:
            self._by_stem.setdefault(stem(doc), []).append(doc)
        self._files[doc] = file or self._files.get(doc)

    def find(self, reference: str) -> str | None:
        if reference in self._files:
            return reference
        if stem(reference) == reference:
            return self._only(reference, self._by_stem.get(reference, []))
        for name in dict.fromkeys([reference, re.split(r"[/\\]", reference)[-1]]):
            if name in self._files:
                return name
            # A document that was named without an extension answers to its own file, and to no other.
            if self._files.get(stem(name), "") in (None, name, stem(name)):
                return stem(name)
        return None

    def has_file(self, doc: str) -> bool:
        return bool(self._files.get(doc))

    def home_for_file(self, name: str) -> str:
        """The id that a file's text belongs under."""
        waiting = stem(name) in self._files and self._files[stem(name)] in (None, name, stem(name))
        return stem(name) if waiting and name not in self._files else name

    @staticmethod
    def _only(reference: str, docs: list[str]) -> str | None:
        if len(docs) > 1:
            raise LabellerError(f"{reference!r} could be {' or '.join(sorted(docs))}; add the extension")
        return docs[0] if docs else None


def directory(ws: Workspace) -> Directory:
    return Directory(derived.document_files(ws.db))


def find_document(ws: Workspace, reference: str) -> str:
    base = stem(re.split(r"[/\\]", reference)[-1])
    nearby = {
        doc for name in {stem(reference), base} for doc in log.ids_starting(ws.db, name) if stem(doc) == name
    }
    infos = log.infos(ws.db, sorted(nearby))
    if found := Directory((info.id, info.file) for info in infos.values()).find(reference):
        return found
    if containing := derived.filtered_ids(ws.db, "all", [reference]):
        raise LabellerError(f"there is no document {reference!r}; did you mean {listed(containing, 3)}?")
    known = _likeliest(reference, derived.document_ids(ws.db))
    raise LabellerError(f"there is no document {reference!r}; {suggestion(reference, known)}")


def _likeliest(reference: str, docs: list[str]) -> list[str]:
    """A short list, in order, since `suggestion` would take seconds over 100,000."""
    from rapidfuzz import fuzz, process

    return sorted(doc for doc, _, _ in process.extract(reference, docs, scorer=fuzz.ratio, limit=50))
