"""A schema from JSON Schemas, as pydantic and zod emit them."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from msgspec.structs import replace

from labeller.core.errors import LabellerError
from labeller.core.schema import DocumentType, Field, Schema
from labeller.core.schema_text import MAX_NESTING
from labeller.formats import keys
from labeller.formats.field_names import unit_in_name
from labeller.formats.files import name_of, read_json

MAX_PARTS = 50_000
_PLAIN = {"integer": "integer", "number": "number", "boolean": "boolean"}
_EVIDENCE = {"quote", "confidence", "citations"}

Node = dict[str, Any]


def schema_from_json_schemas(paths: Sequence[Path]) -> Schema:
    """One document type for each file, named after it."""
    types: dict[str, DocumentType] = {}
    for path in paths:
        name = name_of(path).removesuffix(path.suffix).removesuffix(".schema")
        if name in types:
            raise LabellerError(f"{name_of(path)}: another file also gives the type {name!r}; rename one")
        root = read_json(path)
        top = _Converter(root, name_of(path)).field(name, root, "#", (), -1)
        top = top.of or top
        if not top.keys:
            raise LabellerError(
                f'{name_of(path)}: declares no "properties"; give the JSON Schema of an object'
            )
        fields = {key: replace(field, rules=(key,)) for key, field in top.keys.items()}
        types[name] = DocumentType(name=name, description=top.description, fields=fields)
    return Schema(types=types)


class _Converter:
    def __init__(self, root: Any, file: str) -> None:
        self.root, self.file = root, file
        self.parts = 0

    def _refusal(self, place: str, problem: str) -> LabellerError:
        return LabellerError(f"{self.file}, {' '.join(place.split())}: {problem}")

    def _target(self, ref: Any, place: str) -> Any:
        if not isinstance(ref, str) or not (ref == "#" or ref.startswith("#/")):
            raise self._refusal(place, f"$ref {ref!r} points outside the file; put its target under $defs")
        node = self.root
        for step in unquote(ref).split("/")[1:]:
            try:
                node = node[
                    int(step) if isinstance(node, list) else step.replace("~1", "/").replace("~0", "~")
                ]
            except (LookupError, TypeError, ValueError):
                raise self._refusal(place, f"$ref {ref!r} points at nothing; correct it") from None
        return node

    def field(self, name: str, node: Any, place: str, refs: tuple[str, ...], depth: int) -> Field:
        """`refs` are the references that led here, and `depth` counts the objects and lists above."""
        self.parts += 1
        if self.parts > MAX_PARTS:
            raise self._refusal(place, f"expands to more than {MAX_PARTS:,} parts; simplify it")
        if depth > MAX_NESTING or len(refs) > 8 * MAX_NESTING:
            raise self._refusal(place, f"is nested more than {MAX_NESTING} deep; flatten it")
        if not isinstance(node, dict):
            return Field(name=name)
        parts = []
        if "$ref" in node:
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
        field = _merged(parts)
        description = node.get("description")
        return replace(field, description=description.strip()) if isinstance(description, str) else field

    def _own(self, name: str, node: Node, place: str, refs: tuple[str, ...], depth: int) -> Field:
        options = [node["const"]] if "const" in node else _listed(node.get("enum"))
        options = [option for option in options if option is not None]
        if options and all(isinstance(option, str) for option in options):
            return Field(name=name, type="choice", choices=tuple(dict.fromkeys(options)))
        if isinstance(properties := node.get("properties"), dict) and properties:
            parts = keys.parts_of(tuple(properties))
            if depth == 0 and keys.fold(parts.get("value", "")) == "value" and _EVIDENCE & parts.keys():
                # The model wraps each answer with its evidence, and the field is the answer.
                return self.field(name, properties[parts["value"]], place, (*refs, ""), depth)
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
            items = node.get("prefixItems") or node.get("items")
            items = {"anyOf": items} if isinstance(items, list) else items
            return Field(
                name=name, type="list", of=self.field(name, items, f"{place}/items", refs, depth + 1)
            )
        if options and not kinds:
            kinds = {"boolean" if isinstance(option, bool) else "number" for option in options}
        if node.get("format") == "date":
            return Field(name=name, type="date")
        kinds = {"number"} if kinds == {"integer", "number"} else kinds
        kind = _PLAIN.get(kinds.pop(), "text") if len(kinds) == 1 else "text"
        return Field(name=name, type=kind, unit=unit_in_name(name) if kind in ("integer", "number") else None)


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def _says_something(branch: Any) -> bool:
    """Null is "not stated", which every field allows. zod spells "optional" as {"not": {}}."""
    if not isinstance(branch, dict) or branch.get("type") == "null" or branch.get("enum") == [None]:
        return False
    return branch.get("const", 0) is not None and bool(
        branch.keys() - {"not", "required", "description", "title"}
    )


def _merged(parts: list[Field]) -> Field:
    """One field that takes the values of all the parts."""
    first, kinds = parts[0], {part.type for part in parts}
    if len(parts) == 1:
        return first
    if kinds == {"object"}:
        named: dict[str, list[Field]] = {}
        for part in parts:
            for key, field in part.keys.items():
                named.setdefault(key, []).append(field)
        return replace(first, keys={key: _merged(fields) for key, fields in named.items()})
    if kinds == {"choice"}:
        return replace(
            first, choices=tuple(dict.fromkeys(choice for part in parts for choice in part.choices))
        )
    if "list" in kinds:
        return Field(name=first.name, type="list", of=_merged([part.of or part for part in parts]))
    if len(kinds) == 1:
        return first
    # pydantic spells a Decimal as "number or string".
    if kinds == {"integer", "number"} or kinds == {"number", "text"}:
        return Field(name=first.name, type="number", unit=unit_in_name(first.name))
    return Field(name=first.name)
