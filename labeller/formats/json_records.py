"""The records of a JSON or JSONL file, however the file wraps them."""

from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from msgspec import Struct

from labeller.core.entries import Role
from labeller.core.errors import LabellerError
from labeller.formats import keys
from labeller.formats.envelopes import opened
from labeller.formats.files import json_values, name_of, read_lines

_WRAPPERS = keys.spellings(
    "documents docs records rows items examples samples cases tasks contracts clauses rules predictions "
    "results extractions annotations labels gold outputs data"
)
_DOCUMENT_IDS = tuple(spelling for spelling in keys.IDS if spelling != "id")
_ROLE_ENDINGS: dict[Role, tuple[str, ...]] = {
    "gold": ("gold", "expected", "labels"),
    "predictions": ("pred", "preds", "prediction", "predictions", "predicted"),
}


class JsonRecord(Struct, gc=False):
    data: dict[str, Any]
    place: str
    key: str | None = None
    """The key under which the record stands, in a file that maps ids to records."""
    stem: str | None = None
    """The name of the file, where the record is all that the file holds."""


def role_in_name(stem: str) -> Role | None:
    """What a file such as `lease.gold.json` says that it holds."""
    base, _, ending = stem.rpartition(".")
    return next((role for role, endings in _ROLE_ENDINGS.items() if base and ending.lower() in endings), None)


def read_records(
    path: Path, is_cell: Callable[[str, Any], bool] = lambda key, value: False
) -> Iterator[JsonRecord]:
    """`is_cell` knows a field with its value from a document's id with its record."""
    name = name_of(path)
    values = _values(path, name)
    head = [found for found in (next(values, None), next(values, None)) if found]
    if len(head) == 1:
        yield from _unwrapped(head.pop()[0], name, is_cell)
        return
    for value, line in chain(head, values):
        place = f"{name}, line {line}"
        if isinstance(value, list):
            yield from _listed(value, place)
        else:
            yield JsonRecord(_object(value, place), place)


def _values(path: Path, name: str) -> Iterator[tuple[Any, int]]:
    # A model's answer often keeps its Markdown fence.
    lines = enumerate(("\n" if line.startswith("```") else line for line in read_lines(path)), 1)
    number, first = next(((number, line) for number, line in lines if line.strip()), (1, ""))
    if first.rstrip().endswith("}"):
        for at, line in chain([(number, first)], lines):
            yield from json_values(line, name, at)
    else:
        yield from json_values(first + "".join(line for _, line in lines), name, number)


def _object(value: Any, place: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise LabellerError(f"{place}: not a JSON object; see docs/formats.md for the shapes that are read")
    return value


def _listed(items: list[Any], name: str) -> Iterator[JsonRecord]:
    for index, item in enumerate(items):
        items[index] = None  # Frees each record once it has been read.
        place = f"{name}, record {index + 1}"
        yield JsonRecord(_object(item, place), place)


def _holds_records(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, dict) for item in value)


def _unwrapped(value: Any, name: str, is_cell: Callable[[str, Any], bool]) -> Iterator[JsonRecord]:
    if isinstance(value, list):
        yield from _listed(value, name)
        return
    top = _object(value, name)
    if rows := _rows_of_frame(top):
        yield from _listed(rows, name)
        return
    identifier = keys.find(top, keys.IDS)
    named = identifier is not None and keys.as_name(top[identifier])
    single = named or keys.find(top, ("fields", "text")) or any(is_cell(*pair) for pair in top.items())
    single = single or opened(top) is not None
    single = single or (isinstance(top.get("data"), dict) and isinstance(top.get("predictions"), list))
    inner: Any = top.get(keys.find(top, _WRAPPERS) or "")
    if _holds_records(inner) and inner and keys.find(inner[0], _DOCUMENT_IDS):
        single = False  # The id above records that name their documents is the run's.
    if not single:
        if _holds_records(inner) and all(keys.find(item, keys.ANY_IDS + keys.HOLDERS) for item in inner[:1]):
            yield from _listed(inner, name)
            return
        if _maps_ids(inner) and not any(is_cell(*pair) for pair in inner.items()):
            top = inner
    if single or not _maps_ids(top):
        stem = name.rpartition(".")[0] or name
        yield JsonRecord(top, name, stem=stem.rpartition(".")[0] if role_in_name(stem) else stem)
        return
    for key in list(top):
        body = top.pop(key)
        yield JsonRecord(body if isinstance(body, dict) else {"fields": body or {}}, f"{name}, {key!r}", key)


def _rows_of_frame(top: dict[str, Any]) -> list[Any]:
    """The rows of a table that pandas wrote column by column, as it does by default, or split."""
    columns, rows = top.get("columns"), top.get("data")
    if isinstance(columns, list) and isinstance(rows, list) and all(isinstance(c, str) for c in columns):
        is_split = all(isinstance(row, list) and len(row) == len(columns) for row in rows)
        return [dict(zip(columns, row, strict=True)) for row in rows] if is_split else []
    ids = top.get(keys.find(top, keys.IDS) or "")
    if not isinstance(ids, dict) or not all(index.isdecimal() for index in ids):
        return []
    if not all(isinstance(column, dict) and column.keys() == ids.keys() for column in top.values()):
        return []
    return [{name: column[index] for name, column in top.items()} for index in ids]


def _maps_ids(value: Any) -> bool:
    return (
        isinstance(value, dict)
        and any(value.values())
        and all(body is None or isinstance(body, dict) or _holds_records(body) for body in value.values())
    )
