"""The documents that a file of predictions or gold names: their ids, types and texts."""

from collections.abc import Container, Iterator
from dataclasses import dataclass, field
from unicodedata import normalize

from labeller import ingest
from labeller.core.document import stem
from labeller.core.entries import DocumentEntries, Entries
from labeller.core.errors import LabellerError, NotSaved, suggestion
from labeller.core.marks import DocumentInfo
from labeller.core.plain_text import listed
from labeller.core.schema import Schema
from labeller.db import derived
from labeller.workspace.base import Workspace
from labeller.workspace.inputs.intake import Intake


@dataclass
class Imported:
    format: str
    documents: int = 0
    without_text: int = 0
    written: int = 0
    """Predictions, or labels."""
    unchanged: int = 0
    flagged: list[str] = field(default_factory=list)
    """A line for each gold value that could not be read."""
    warnings: list[str] = field(default_factory=list)
    failed: int = 0
    """Documents whose request failed."""


def documents_of(
    taken: Intake, entries: Entries, type_name: str | None, result: Imported, *, strict: bool
) -> Iterator[tuple[DocumentInfo, DocumentEntries]]:
    """Each document of the file, found or made, with its type and any text that the file holds for it."""
    schema = taken.ws.schema
    if type_name:
        schema.type(type_name)
    spelt: dict[str, str] = {}
    untyped, other_text, textless = [], [], []
    total = len(entries.documents)
    entries.documents.reverse()
    while entries.documents:
        # Letting each document go once it is staged keeps a large import's memory down.
        document = entries.documents.pop()
        try:
            info = taken.info(taken.directory.find(document.id) or document.id)
            if spelt.setdefault(info.id, document.id) != document.id:
                raise LabellerError(
                    f"{document.id!r} and {spelt[info.id]!r} are one document; spell it one way"
                )
            if document.text and document.text.strip():
                frozen = ingest.freeze_text(document.text, verbatim=True)
                if info.text_hash is None:
                    # Gold is about to supersede the earlier imports, and must find them as they are.
                    taken.set_text(info, frozen, document.id, place_quotes=not strict)
                elif info.text_hash != frozen.hash:
                    other_text.append(info.id)
            taken.set_type(info, info.type or type_name or _fitting_type(schema, document, strict))
        except NotSaved:
            raise
        except LabellerError as error:
            raise LabellerError(f"{document.place or document.id}: {error}") from None
        if info.type is None:
            untyped.append(info.id)
        result.documents += 1
        if info.edition is None:
            result.without_text += 1
            textless.append(info.id)
        yield info, document
        taken.ws.progress("Importing", result.documents, total)
    if textless and (warning := _near_miss(taken.ws, textless, spelt.keys())):
        result.warnings.append(warning)
    if untyped:
        result.warnings.append(
            f"No one type fits {listed(untyped)}; set it with `labeller mark DOC --type TYPE`."
        )
    if other_text:
        result.warnings.append(
            f"The file holds other text for {listed(other_text)}. The frozen text stays, and quotes decide."
        )


def _near_miss(ws: Workspace, textless: list[str], named: Container[str]) -> str | None:
    """A file that spells the documents' ids in another way would leave them all without their text."""
    others = (doc for doc, file in derived.document_files(ws.db) if file and doc not in named)
    by_letters = {_letters(doc): doc for doc in others}
    for doc in textless:
        if near := by_letters.get(_letters(doc)):
            return (
                f"{doc!r} has no text, and {near!r} is another document. If they are one, "
                "spell the id as the file is named, or add the file under that id."
            )
    return None


def _letters(doc: str) -> str:
    return "".join(filter(str.isalnum, normalize("NFC", stem(doc)).casefold()))


def _fitting_type(schema: Schema, document: DocumentEntries, strict: bool) -> str | None:
    if document.type in schema.types:
        return document.type
    fit = {
        name: len(document.entries.keys() & doc_type.current_names.keys())
        for name, doc_type in schema.types.items()
    }
    best = [name for name in fit if fit[name] == max(fit.values())]
    if len(best) > 1 and strict and document.entries:
        if not max(fit.values()):
            name = next(iter(document.entries))
            known = [field for doc_type in schema.types.values() for field in doc_type.active]
            raise LabellerError(f"schema.toml has no field {name!r}; {suggestion(name, known)}")
        raise LabellerError(
            f"the fields of {document.id} fit {' and '.join(best)}; "
            "pass --type, or first import a file with its other fields"
        )
    return best[0] if len(best) == 1 else None
