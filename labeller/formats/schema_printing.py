"""A document type as a JSON Schema or as pydantic classes, for use in an extractor.

Every key is required and may be null, and no other is allowed, as structured-output APIs ask.
"""

import keyword
import re
from collections.abc import Iterable
from typing import Any

from labeller.core.field_types import type_of
from labeller.core.field_types.date import PARTIAL_DATE
from labeller.core.schema import DocumentType, Field
from labeller.formats import keys

Node = dict[str, Any]

_NULL = {"type": "null"}
_QUOTE = {
    "type": "string",
    "description": "The words of the document that state it, copied exactly. Empty if there are none.",
}
_PYTHON = {"string": "str", "integer": "int", "number": "float", "boolean": "bool", "null": "None"}
_HEADER = f"""\
import datetime
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

PartialDate = Annotated[str, Field(pattern={PARTIAL_DATE!r})]"""
_TAKEN = ("datetime", "Annotated", "Any", "Literal", "BaseModel", "ConfigDict", "Field", "PartialDate")


def json_schema_of(doc_type: DocumentType, *, cited: bool = False) -> Node:
    fields = {name: _declared(field, cited) for name, field in doc_type.active.items()}
    return {"title": doc_type.name, **_described(doc_type.description), **_object(fields)}


def _described(*words: str) -> Node:
    return {"description": text} if (text := " ".join(filter(None, words))) else {}


def _object(properties: dict[str, Node]) -> Node:
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def _declared(field: Field, cited: bool, *, nullable: bool = True) -> Node:
    field_type, counted = type_of(field), field.unit or field.currency
    node = _value(field, cited)
    if nullable and node:
        node = {"anyOf": [*_branches(node), _NULL]}
    if cited and (field_type.is_scalar or field_type.scored_by_item):
        node = _object({"quote": _QUOTE, "value": node})
    return node | _described(field.description, f"In {counted}." if counted else "")


def _branches(node: Node) -> list[Node]:
    return [each for inner in node["anyOf"] for each in _branches(inner)] if "anyOf" in node else [node]


def _value(field: Field, cited: bool) -> Node:
    field_type = type_of(field)
    if field_type.has_items:
        item = field_type.item(field)
        if field_type.takes_any_keys(field):
            key, value = item.keys.values()
            row = {"key": _declared(key, False, nullable=False), "value": _declared(value, cited)}
            return {"type": "array", "items": _object(row)}
        # A passage is its own quote.
        return {
            "type": "array",
            "items": _declared(item, cited and not field_type.is_verbatim, nullable=False),
        }
    if field_type.scored_by_item:
        return _object({item: {"type": "boolean"} for item in field.items})
    if field_type.has_keys:
        return _object({name: _declared(key, cited) for name, key in field.keys.items()})
    # Those APIs take no schema that allows anything, so such a value comes as JSON text.
    return field_type.json_schema(field) or ({"type": "string"} if cited else {})


def pydantic_source(doc_types: Iterable[DocumentType], *, cited: bool = False) -> str:
    writer = _Classes()
    for doc_type in doc_types:
        writer.annotation(doc_type.name, json_schema_of(doc_type, cited=cited))
    return "\n\n\n".join([_HEADER, *writer.classes]) + "\n"


def _unique(name: str, taken: set[str]) -> str:
    while name in taken or keyword.iskeyword(name):
        name += "_"
    taken.add(name)
    return name


class _Classes:
    def __init__(self) -> None:
        self.classes: list[str] = []
        self._names = set(_TAKEN)

    def annotation(self, name: str, node: Node) -> str:
        if "anyOf" in node:
            return " | ".join(dict.fromkeys(self.annotation(name, each) for each in node["anyOf"]))
        if "enum" in node:
            return f"Literal[{', '.join(map(repr, node['enum']))}]"
        if "properties" in node:
            return self._class(name, node)
        if "items" in node:
            return f"list[{self.annotation(name, node['items'])}]"
        if node.get("format") == "date":
            return "datetime.date"
        return "PartialDate" if "pattern" in node else _PYTHON.get(node.get("type", ""), "Any")

    def _class(self, name: str, node: Node) -> str:
        from pydantic import BaseModel

        title = re.sub(r"^(?![A-Z])", "Of", "".join(word.title() for word in _ascii_words(name)))
        title = _unique(title, self._names)
        lines = [f"class {title}(BaseModel):"]
        if "title" in node and "description" in node:
            lines += [f"    {node['description']!r}", ""]
        lines += ['    model_config = ConfigDict(extra="forbid")', ""]
        # An attribute must not hide a method of pydantic's, nor a name that a later annotation uses.
        attributes = {*dir(BaseModel), *_TAKEN, *_PYTHON.values(), "list"}
        for key, inner in node["properties"].items():
            attribute = _unique(re.sub(r"^(?![a-z])", "of_", "_".join(_ascii_words(key))), attributes)
            given = {"alias": key} if attribute != key else {}
            given |= {"description": inner["description"]} if "description" in inner else {}
            arguments = ", ".join(f"{word}={text!r}" for word, text in given.items())
            annotation = self.annotation(f"{name} {key}", inner)
            lines.append(f"    {attribute}: {annotation}" + (f" = Field({arguments})" if given else ""))
        self.classes.append("\n".join(lines))
        return title


def _ascii_words(name: str) -> list[str]:
    return keys.words(re.sub(r"[^A-Za-z0-9]", " ", name))
