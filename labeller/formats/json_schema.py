"""A schema from JSON Schemas, as pydantic and zod emit them."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from msgspec.structs import replace

from labeller.core.errors import LabellerError
from labeller.core.field_types import type_of
from labeller.core.field_types.date import PARTIAL_DATE
from labeller.core.field_types.either import JSON
from labeller.core.field_types.maps import row_of
from labeller.core.schema import DocumentType, Field, Schema
from labeller.core.schema_text import MAX_NESTING
from labeller.formats import keys
from labeller.formats.field_names import unit_in_name
from labeller.formats.files import name_of, read_json

MAX_PARTS = 50_000
_PLAIN = {"integer": "integer", "number": "number", "boolean": "boolean"}
_EVIDENCE = {"quote", "confidence", "citations"}
_CITING = keys.spellings("quote quotes evidence citation citations confidence source_text source_quote")

Node = dict[str, Any]


def schema_from_json_schemas(paths: Sequence[Path]) -> Schema:
    """One document type for each file, named after it."""
    types: dict[str, DocumentType] = {}
    for path in paths:
        name = name_of(path).removesuffix(path.suffix).removesuffix(".schema")
        if name in types:
            raise LabellerError(f"{name_of(path)}: another file also gives the type {name!r}; rename one")
        types[name] = document_type(name, read_json(path), name_of(path))
    return Schema(types=types)


def document_type(name: str, root: Any, source: str, *, of_class: bool = False) -> DocumentType:
    """The schema of a class must hold each of its instances whole, so what has no better type is any JSON."""
    top = _Converter(root, source, of_class).field(name, root, "#", (), -1)
    top = top if type_of(top).takes_any_keys(top) else top.of or top
    if not top.keys:
        raise LabellerError(f'{source}: declares no "properties"; give the JSON Schema of an object')
    fields = {key: replace(field, rules=(key,)) for key, field in top.keys.items()}
    return DocumentType(name=name, description=top.description, fields=fields)


def only_cites(names: tuple[str, ...]) -> bool:
    """Whether an object with these keys is nothing but a value with its evidence."""
    parts = keys.parts_of(names)
    is_all_about_it = len(parts) == len(names) and parts.keys().isdisjoint(("unit", "status", "rule"))
    return parts.get("value") == "value" and is_all_about_it and bool(keys.find(names, _CITING))


def resolved(root: Any, ref: str) -> Any:
    for step in unquote(ref).split("/")[1:]:
        root = root[int(step) if isinstance(root, list) else step.replace("~1", "/").replace("~0", "~")]
    return root


def _any_json(name: str) -> Field:
    return Field(name=name, type="either", types=("number", "boolean", "text", JSON))


class _Converter:
    def __init__(self, root: Any, file: str, of_class: bool) -> None:
        self.root, self.file, self.of_class = root, file, of_class
        self.parts = 0

    def _refusal(self, place: str, problem: str) -> LabellerError:
        return LabellerError(f"{self.file}, {' '.join(place.split())}: {problem}")

    def _target(self, ref: Any, place: str) -> Any:
        if not isinstance(ref, str) or not (ref == "#" or ref.startswith("#/")):
            raise self._refusal(place, f"$ref {ref!r} points outside the file; put its target under $defs")
        try:
            return resolved(self.root, ref)
        except (LookupError, TypeError, ValueError):
            raise self._refusal(place, f"$ref {ref!r} points at nothing; correct it") from None

    def field(self, name: str, node: Any, place: str, refs: tuple[str, ...], depth: int) -> Field:
        """`refs` are the references that led here, and `depth` counts the objects and lists above."""
        self.parts += 1
        if self.parts > MAX_PARTS:
            raise self._refusal(place, f"expands to more than {MAX_PARTS:,} parts; simplify it")
        if depth > MAX_NESTING or len(refs) > 8 * MAX_NESTING:
            raise self._refusal(place, f"is nested more than {MAX_NESTING} deep; flatten it")
        if not isinstance(node, dict):
            return _any_json(name) if node is True else Field(name=name)
        parts = []
        if "$ref" in node:
            if node["$ref"] in refs and self.of_class:
                return _any_json(name)
            if node["$ref"] in refs:
                raise self._refusal(place, f"$ref {node['$ref']!r} contains itself; remove the cycle")
            parts.append(
                self.field(name, self._target(node["$ref"], place), place, (*refs, node["$ref"]), depth)
            )
        for key in ("allOf", "anyOf", "oneOf"):
            branches = [branch for branch in _listed(node.get(key)) if _says_something(branch)]
            parts += [self.field(name, branch, place, (*refs, ""), depth) for branch in branches]
        if not parts or {"properties", "enum", "items"} & node.keys():
            parts.append(self._own(name, node, place, refs, depth))
        field = _merged(parts, self.of_class)
        description = node.get("description")
        return replace(field, description=description.strip()) if isinstance(description, str) else field

    def _own(self, name: str, node: Node, place: str, refs: tuple[str, ...], depth: int) -> Field:
        options = [node["const"]] if "const" in node else _listed(node.get("enum"))
        options = [option for option in options if option is not None]
        if options and all(isinstance(option, str) for option in options):
            return Field(name=name, type="choice", choices=tuple(dict.fromkeys(options)))
        if any(isinstance(option, str) for option in options):
            members = [self._own(name, {"const": option}, place, refs, depth) for option in options]
            return _merged(members, self.of_class)
        if isinstance(properties := node.get("properties"), dict) and properties:
            if self._wraps_an_answer(tuple(properties), depth):
                value = properties[keys.parts_of(tuple(properties))["value"]]
                return self.field(name, value, place, (*refs, ""), depth)
            inner = {
                key: self.field(key, part, f"{place}/{key}", refs, depth + 1)
                for key, part in properties.items()
            }
            return Field(name=name, type="object", keys=inner)
        declared = node.get("type")
        kinds = {str(kind) for kind in (declared if isinstance(declared, list) else [declared])} - {
            "null",
            "None",
        }
        if kinds == {"array"} or "items" in node:
            return self._array(name, node, place, refs, depth)
        if kinds == {"object"}:
            patterns = node.get("patternProperties")
            values = node.get("additionalProperties") or {
                "anyOf": [*patterns.values()] if isinstance(patterns, dict) else []
            }
            return Field(
                name=name, type="map", of=row_of(name, self.field(name, values, place, refs, depth + 2))
            )
        if options and not kinds:
            kinds = {"boolean" if isinstance(option, bool) else "number" for option in options}
        if node.get("format") == "date" or node.get("pattern") == PARTIAL_DATE:
            return Field(name=name, type="date")
        if not kinds or not kinds.isdisjoint(("array", "object")):
            return _any_json(name)
        scalars = [_PLAIN.get(kind, "text") for kind in sorted(kinds)]
        units = [unit_in_name(name) if kind in ("integer", "number") else None for kind in scalars]
        return _merged(
            [
                Field(name=name, type=k, unit=u, as_string=node.get("format") == "decimal")
                for k, u in zip(scalars, units, strict=True)
            ],
            self.of_class,
        )

    def _wraps_an_answer(self, names: tuple[str, ...], depth: int) -> bool:
        """With its evidence. The field is then the answer."""
        if self.of_class:
            return depth >= 0 and only_cites(names)
        parts = keys.parts_of(names)
        is_cited = keys.fold(parts.get("value", "")) == "value" and bool(_EVIDENCE & parts.keys())
        # The second is how `labeller schema --cited` wraps each value.
        return is_cited and (depth == 0 or (depth > 0 and names == ("quote", "value")))

    def _array(self, name: str, node: Node, place: str, refs: tuple[str, ...], depth: int) -> Field:
        items = node.get("prefixItems") or node.get("items", True)
        if isinstance(items, list) and len(items) == node.get("maxItems") == node.get("minItems"):
            names = [f"item_{number}" for number in range(1, len(items) + 1)]
            inner = {
                k: self.field(k, each, f"{place}/{k}", refs, depth + 1)
                for k, each in zip(names, items, strict=True)
            }
            return Field(name=name, type="tuple", keys=inner)
        items = {"anyOf": items} if isinstance(items, list) else items
        if self.of_class and _may_be_null(items):  # A list leaves out the items that are not stated.
            return _any_json(name)
        return Field(name=name, type="list", of=self.field(name, items, f"{place}/items", refs, depth + 1))


def _may_be_null(node: Any) -> bool:
    if not isinstance(node, dict) or not node:
        return True
    return (
        node.get("type") == "null"
        or None in node.get("enum", ())
        or any(map(_may_be_null, node.get("anyOf", ())))
    )


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def _says_something(branch: Any) -> bool:
    """Null is "not stated", which every field allows. zod spells "optional" as {"not": {}}."""
    if not isinstance(branch, dict) or branch.get("type") == "null" or branch.get("enum") == [None]:
        return False
    return branch.get("const", 0) is not None and bool(
        branch.keys() - {"not", "required", "description", "title"}
    )


def _merged(parts: list[Field], of_class: bool) -> Field:
    """One field that takes the values of all the parts."""
    first, kinds = parts[0], {part.type for part in parts}
    if all(replace(part, description="") == replace(first, description="") for part in parts):
        return first
    if kinds == {"object"}:
        named: dict[str, list[Field]] = {}
        for part in parts:
            for key, field in part.keys.items():
                named.setdefault(key, []).append(field)
        return replace(first, keys={key: _merged(fields, of_class) for key, fields in named.items()})
    # An instance must come back as it was, and so one value must not turn into a list of one.
    if kinds == {"list"} or ("list" in kinds and not of_class and kinds.isdisjoint(("map", "tuple"))):
        return Field(name=first.name, type="list", of=_merged([part.of or part for part in parts], of_class))
    names = (
        each for part in parts for each in part.types or [part.type if type_of(part).is_scalar else JSON]
    )
    types = tuple(dict.fromkeys(names))
    types = tuple(each for each in types if each != "integer" or "number" not in types)
    return Field(
        name=first.name,
        type="either" if types[1:] or JSON in types else types[0],
        types=types if types[1:] or JSON in types else (),
        choices=tuple(dict.fromkeys(choice for part in parts for choice in part.choices)),
        unit=next((part.unit for part in parts if part.unit), None),
    )
