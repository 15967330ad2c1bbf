"""Reading `schema.toml` into a schema that is known to be consistent."""

import re
import tomllib
from decimal import Decimal
from typing import Any, NoReturn, TypeVar

import msgspec

from labeller.core.errors import LabellerError, suggestion
from labeller.core.field_types import FIELD_TYPES, type_of
from labeller.core.schema import SCHEMA_FORMAT, Check, DocumentType, Field, Schema

MAX_NESTING = 16
_Table = TypeVar("_Table", bound=msgspec.Struct)


def parse_schema(text: str, source: str = "schema.toml") -> Schema:
    try:
        table = tomllib.loads(text, parse_float=Decimal)
    except RecursionError:
        raise LabellerError(f"{source}: nested too deeply; flatten it") from None
    except ValueError as error:
        raise LabellerError(f"{source}: {error}; correct the TOML there") from None
    try:
        return _schema(table)
    except LabellerError as error:
        raise LabellerError(f"{source}: {error}") from None


def _refuse(place: str, problem: str) -> NoReturn:
    raise LabellerError(f"[{place}] {problem}" if place else problem)


def _table(value: Any, place: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        _refuse(place, "must be a table; see docs/schema.md")
    return value


def _convert(table: dict[str, Any], kind: type[_Table], place: str, **parts: Any) -> _Table:
    known = [name for name in kind.__struct_fields__ if name != "name"]
    for key in table:
        if key not in known:
            _refuse(place, f"has the unknown key {key!r}; {suggestion(key, known)}")
    plain = {key: value for key, value in table.items() if key not in parts}
    try:
        return msgspec.structs.replace(msgspec.convert(plain, kind), **parts)
    except msgspec.ValidationError as error:
        _refuse(place, f"{str(error).replace('$.', '')}; see docs/schema.md")


def _schema(table: dict[str, Any]) -> Schema:
    if table.get("format", SCHEMA_FORMAT) != SCHEMA_FORMAT:
        _refuse("", f"it has format {table['format']}, and this labeller reads {SCHEMA_FORMAT}; upgrade it")
    types = {
        name: _document_type(name, _table(body, f"types.{name}"))
        for name, body in _table(table.get("types", {}), "types").items()
    }
    schema = _convert(table, Schema, "", types=types)
    if not types:
        _refuse("", "it declares no document type; add a table such as [types.lease.fields.tenant_name]")
    if not 0 <= schema.unassisted_share <= 1:
        _refuse("", "unassisted_share must be between 0 and 1")
    if schema.locale and not re.fullmatch(r"[A-Za-z]{2,3}([_-][A-Za-z]{2})?", schema.locale):
        _refuse("", f"{schema.locale!r} is not a locale; use one such as en_US, en_GB or de_DE")
    return schema


def _document_type(name: str, table: dict[str, Any]) -> DocumentType:
    place = f"types.{name}"
    fields = _fields(table.get("fields", {}), f"{place}.fields", 0)
    doc_type = _convert(table, DocumentType, place, name=name, fields=fields)
    if not doc_type.active:
        _refuse(place, f"has no fields; add a table such as [{place}.fields.start_date]")
    names = [old for field in fields.values() for old in (field.name, *field.was)]
    for field in fields.values():
        here = f"{place}.fields.{field.name}"
        if taken := [old for old in field.was if names.count(old) > 1]:
            _refuse(here, f"was {taken[0]!r}, which another field also uses; give each name to one field")
        unit = field.match.unit_field
        if unit and (unit not in fields or not set(field.match.factors) <= set(fields[unit].choices)):
            _refuse(here, "match.unit_field must name a choice field, and match.factors its choices")
    for check in doc_type.checks:
        _check(check, doc_type, f"{place}.checks")
    return doc_type


def _check(check: Check, doc_type: DocumentType, place: str) -> None:
    for name in check.fields:
        if name not in doc_type.current_names:
            _refuse(place, f"names no field {name!r}; {suggestion(name, list(doc_type.fields))}")
    types = [type_of(doc_type.fields[doc_type.current_names[name]]) for name in check.fields]
    if len(types) < 2:
        _refuse(place, "needs at least two fields")
    if check.kind == "term" and not (
        len(types) == 3
        and types[0].is_date
        and types[2].is_date
        and (types[1].is_numeric or types[1].carries_unit)
    ):
        _refuse(place, "a term check needs three fields: a start date, a length and an end date")
    if check.kind == "order" and not (
        all(each.is_date for each in types) or all(each.is_numeric for each in types)
    ):
        _refuse(place, "an order check needs fields that are all dates or all numbers")


def _fields(table: Any, place: str, depth: int) -> dict[str, Field]:
    return {name: _field(name, body, f"{place}.{name}", depth) for name, body in _table(table, place).items()}


def _field(name: str, body: Any, place: str, depth: int) -> Field:
    if depth > MAX_NESTING:
        _refuse(place, f"is nested more than {MAX_NESTING} deep; flatten it")
    table = {"type": body} if isinstance(body, str) else _table(body, place)
    type_name = table.get("type", "text")
    if (field_type := FIELD_TYPES.get(str(type_name))) is None:
        _refuse(place, f"has the unknown type {type_name!r}; {suggestion(str(type_name), list(FIELD_TYPES))}")
    keys = _fields(table.get("keys", {}), f"{place}.keys", depth + 1)
    has_of = field_type.has_items and ("of" in table or not field_type.is_verbatim)
    of = _field(name, table.get("of", "text"), f"{place}.of", depth + 1) if has_of else None
    field = _convert(table, Field, place, name=name, keys=keys, of=of)
    try:
        field = field_type.checked(field, place)
    except LabellerError as error:
        _refuse(place, str(error))
    for choice in (*field.synonyms, *([field.abstain] if field.abstain else [])):
        if choice not in field.choices:
            _refuse(place, f"has no choice {choice!r}; {suggestion(choice, list(field.choices))}")
    if not field.match.tolerance.is_finite() or field.match.tolerance < 0:
        _refuse(place, "match.tolerance must be a share such as 0.01")
    if not 0 < (field.match.similarity or 1) <= 1:
        _refuse(place, "match.similarity must be a share such as 0.8")
    return field
