"""A first schema and guidelines, drafted from a file of predictions or gold."""

import re
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from labeller.core.document import WORD_EXTENSIONS, stem
from labeller.core.entries import DocumentEntries, Entries
from labeller.core.errors import LabellerError
from labeller.core.field_types import type_of
from labeller.core.schema import DocumentType, Field, Schema
from labeller.formats import keys
from labeller.formats.field_guessing import guess_field, verdict_field
from labeller.formats.field_names import search_terms
from labeller.formats.files import name_of, read_bytes, read_json
from labeller.formats.registry import read_entries
from labeller.formats.snout import VERDICTS

_MAX_TYPES = 20
_FEWEST_FIELDS = 5
_SHARED = 0.4
"""Documents are of one type when they share this much of the smaller one's fields."""
_MARKDOWN = re.compile(r"[\\`*\[\]<>#&|!~]|(?<!\w)_|_(?!\w)")

_GENERAL = """\
# Labelling guidelines

Version 0.1. This is a draft: rewrite each rule until two people who follow it give the same labels.

## General rules

### 1.1 Only what the document says

Label from the text in front of you. Do not bring in outside knowledge,
and do not work out a value that is not written.

### 1.2 Not stated

Mark a field as not stated only after searching the document for it. If you are unsure, flag the cell.

### 1.3 Conflicting passages

An amendment outranks the text that it amends, and an operative clause outranks a summary or recital.
If neither settles it, flag the cell.

### 1.4 Evidence

Choose the shortest passage that states the value.

## Fields
"""


def read_sample(path: Path, sheet: str | None = None) -> Entries:
    """All that a file says, where it holds predictions, gold, or the two side by side."""
    if path.suffix.lower() in (".pdf", *WORD_EXTENSIONS, ".html", ".htm", ".toml"):
        raise LabellerError(f"{name_of(path)}: --from takes predictions or gold; else use --pack or --schema")
    if _is_json_schema(path):
        raise LabellerError(f"{name_of(path)}: is a JSON Schema; pass it with --schema")
    try:
        sample = read_entries(path, "predictions", sheet=sheet)
    except LabellerError as problem:
        with suppress(LabellerError):
            return read_entries(path, "gold", sheet=sheet)
        raise problem from None
    predicted = {document.id: document.entries for document in sample.documents}
    with suppress(LabellerError):
        for document in read_entries(path, "gold", sheet=sheet).documents:
            known = predicted.get(document.id, {})
            new = {k: e for k, e in document.entries.items() if k not in known or known[k].value != e.value}
            if document.id in predicted:
                known |= {key: new.pop(key) for key in list(new) if key not in known}
            sample.documents.append(replace(document, entries=new))
    return sample


def _is_json_schema(path: Path) -> bool:
    top = None
    with suppress(LabellerError):
        if path.suffix.lower() == ".json" and b'"properties"' in read_bytes(path, 2**20):
            top = read_json(path)
    return isinstance(top, dict) and ("$schema" in top or top.get("type") == "object") and "properties" in top


def draft_schema(entries: Entries) -> Schema:
    documents = [document for document in entries.documents if document.entries]
    if not documents:
        raise LabellerError("the file names no fields to draft a schema from; use --pack or --schema")
    names = _field_names(documents)
    everywhere = _columns(documents, names)
    given = {str(value).lower() for values in everywhere.values() for value in values[:200]}
    verdicts = entries.format == "snout" and 2 * len(given & set(VERDICTS)) > len(given)
    descriptions = {names[key]: words for key, words in entries.descriptions.items() if key in names}
    types = {}
    for kind, members in _types(documents, names).items():
        fields = {}
        for name, values in _columns(members, names).items():
            if entries.format in ("squad", "nbest"):
                field = Field(name=name, type="passages", description=descriptions.get(name, ""))
            else:
                field = verdict_field(name) if verdicts else guess_field(name, values or everywhere[name])
            if type_of(field).scored_by_item:  # One catalogue serves every type.
                field = guess_field(name, everywhere[name])
            fields[name] = replace(field, search=search_terms(name), rules=(name,))
        types[kind] = DocumentType(name=kind, fields=fields)
    return Schema(types=types)


def _field_names(documents: list[DocumentEntries]) -> dict[str, str]:
    """From each spelling in the file to a name that is easy to type and that still matches it."""
    names: dict[str, str] = {}
    by_fold: dict[str, str] = {}
    for document in documents:
        for key in document.entries:
            if key not in names:
                tidy = key if key.isidentifier() and not key.istitle() and not key.isupper() else None
                names[key] = by_fold.setdefault(keys.fold(key), tidy or "_".join(keys.words(key)) or key)
        # `Rent $` and `Rent %` of one document are two fields, so they keep their spelling.
        if len({names[key] for key in document.entries}) < len(document.entries):
            counts = Counter(names[key] for key in document.entries)
            names |= {key: key for key in document.entries if counts[names[key]] > 1}
    return names


def _columns(documents: list[DocumentEntries], names: dict[str, str]) -> dict[str, list[Any]]:
    columns: dict[str, list[Any]] = {}
    for document in documents:
        for key, entry in document.entries.items():
            column = columns.setdefault(names[key], [])
            if entry.status == "stated":
                column.append(entry.value)
    return columns


def _types(documents: list[DocumentEntries], names: dict[str, str]) -> dict[str, list[DocumentEntries]]:
    types: dict[str, list[DocumentEntries]] = {}
    by_fields: dict[frozenset[str], list[DocumentEntries]] = {}
    for document in documents:
        if document.type:
            types.setdefault(document.type, []).append(document)
        else:
            by_fields.setdefault(frozenset(names[key] for key in document.entries), []).append(document)
    groups = _grouped(by_fields)
    for members in groups:
        others = [document for group in groups if group is not members for document in group]
        name = _type_name(members, others) if others else "contract"
        types[name if name not in types else f"{name}_{len(types) + 1}"] = members
    return types


def _grouped(by_fields: dict[frozenset[str], list[DocumentEntries]]) -> list[list[DocumentEntries]]:
    """A few fields are more likely a partly labelled document than a type of their own."""
    groups: list[tuple[set[str], list[DocumentEntries]]] = []
    for fields in sorted(by_fields, key=len, reverse=True):
        best = max(groups, key=lambda group: len(group[0] & fields), default=None)
        distinct = best is None or (len(fields) >= _FEWEST_FIELDS and not _alike(best[0], set(fields)))
        if best is None or (distinct and len(groups) < _MAX_TYPES):
            groups.append((set(fields), list(by_fields[fields])))
        else:
            best[0].update(fields)
            best[1].extend(by_fields[fields])
    # Groups of sparsely labelled documents grow towards each other.
    merged: list[tuple[set[str], list[DocumentEntries]]] = []
    for grown, members in groups:
        if same := next((group for group in merged if _alike(group[0], grown)), None):
            same[0].update(grown)
            same[1].extend(members)
        else:
            merged.append((grown, members))
    return [members for _, members in merged]


def _alike(first: set[str], second: set[str]) -> bool:
    return len(first & second) >= _SHARED * min(len(first), len(second))


def _type_name(members: list[DocumentEntries], others: list[DocumentEntries]) -> str:
    """The words that most of these documents' ids have, and no other's."""

    def telling(document: DocumentEntries) -> list[str]:
        words = dict.fromkeys(keys.words(stem(document.id)))
        return [word for word in words if len(word) > 2 and word.isalpha()]

    elsewhere = {word for document in others for word in telling(document)}
    counts = Counter(word for document in members for word in telling(document) if word not in elsewhere)
    return "_".join([word for word, count in counts.items() if 2 * count > len(members)][:2]) or "contract"


def draft_guidelines(schema: Schema) -> str:
    fields: dict[str, Field] = {}
    for doc_type in schema.types.values():
        for name, field in doc_type.active.items():
            fields.setdefault(name, field)
    return _GENERAL + "".join(f"\n### {_as_text(name)}\n\n{_rule(field)}\n" for name, field in fields.items())


def _rule(field: Field) -> str:
    advice = type_of(field).advice(field)
    meaning = field.description or f"What the document gives as the {' '.join(keys.words(field.name))}."
    if advice and not meaning.rstrip().endswith((".", "?", "!", "。")):
        meaning = f"{meaning.rstrip()}."
    return _as_text(f"{meaning} {advice}")


def _as_text(words: str) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", " ".join(words.split()))
