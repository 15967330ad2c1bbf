"""pydantic classes as schemas, their instances as answers, and gold as their instances."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date, datetime
from decimal import Decimal
from enum import Enum
from typing import Any

from pydantic import BaseModel, PydanticUserError, RootModel, ValidationError
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import core_schema, to_jsonable_python

from labeller.core.errors import LabellerError
from labeller.core.exact_json import dumps
from labeller.core.field_types import to_plain
from labeller.core.field_types.base import CitedValue
from labeller.core.release import GoldDocument
from labeller.core.schema import DocumentType
from labeller.formats import keys
from labeller.formats.json_schema import Node, document_type, only_cites, resolved

_DECIMAL = {"type": "number", "format": "decimal"}


class _ExactSchema(GenerateJsonSchema):
    def decimal_schema(self, schema: core_schema.DecimalSchema) -> JsonSchemaValue:
        """pydantic says "number or string", which a union of those two says as well."""
        return dict(_DECIMAL)


def is_model(given: object) -> bool:
    return isinstance(given, type) and issubclass(given, BaseModel)


def _json_schema(model: type[BaseModel]) -> Node:
    try:
        return model.model_json_schema(schema_generator=_ExactSchema)
    except PydanticUserError as error:
        raise LabellerError(f"{model.__name__} has no JSON Schema: {error.message}") from None


def type_name_of(model: type[BaseModel]) -> str:
    return "_".join(keys.words(model.__name__))


def document_type_of(model: type[BaseModel]) -> DocumentType:
    return document_type(type_name_of(model), _json_schema(model), model.__name__, of_class=True)


def fields_of(instance: BaseModel) -> dict[str, Any]:
    """Under the names of its JSON Schema. Unlike a dump, it keeps a Decimal or a date apart from a string."""
    return {
        (info.validation_alias if isinstance(info.validation_alias, str) else name): _plain(
            getattr(instance, name)
        )
        for name, info in type(instance).model_fields.items()
    }


def _plain(value: Any) -> Any:
    if isinstance(value, RootModel):
        return _plain(value.root)
    if isinstance(value, BaseModel):
        fields = fields_of(value)
        return CitedValue(fields) if only_cites(tuple(fields)) else fields
    if isinstance(value, Enum):
        return _plain(value.value)
    if isinstance(value, Mapping):
        names = to_jsonable_python(dict.fromkeys(value))
        return dict(zip(names, map(_plain, value.values()), strict=True))
    if isinstance(value, set | frozenset):
        return sorted(map(_plain, value), key=str)
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, float):
        return Decimal(repr(value)) if Decimal(value).is_finite() else repr(value)
    is_day = isinstance(value, date) and not isinstance(value, datetime)
    return value if is_day or isinstance(value, Decimal) else to_jsonable_python(value)


class NoInstance(Exception):
    """Why a document's gold does not make one."""


class Instances:
    """Makes one class's instances from gold."""

    def __init__(self, model: type[BaseModel], doc_type: DocumentType) -> None:
        self._model, self._doc_type, self._root = model, doc_type, _json_schema(model)
        [self._top] = self._branches(self._root)
        if lacking := [name for name in self._top["properties"] if name not in doc_type.active]:
            raise LabellerError(f"{model.__name__} has {lacking[0]!r}, which the type {doc_type.name} lacks")

    def of(self, document: GoldDocument) -> BaseModel:
        given = {}
        for name, node in self._top["properties"].items():
            if (label := document.labels.get(name)) is None:
                raise NoInstance(f"{name} is {document.withheld.get(name, 'unlabelled')}")
            quotes = [span.quote for span in label.evidence]
            value = self._fitted(to_plain(self._doc_type.active[name], label.value), node, name, quotes)
            if value is not None or self._is_nullable(node):
                given[name] = value
            elif name in self._top.get("required", ()):
                raise NoInstance(f"{name} is not stated, and the class has neither None nor a default for it")
        try:
            return self._model.model_validate_json(dumps(given))
        except ValidationError as error:
            first = error.errors()[0]
            raise NoInstance(f"{'.'.join(map(str, first['loc']))}: {first['msg']}") from None

    def _branches(self, node: Any) -> Iterator[Node]:
        if not isinstance(node, dict):
            yield {}
        elif "$ref" in node:
            yield from self._branches(resolved(self._root, node["$ref"]))
        elif inner := node.get("anyOf") or node.get("oneOf") or node.get("allOf"):
            for each in inner:
                yield from self._branches(each)
        else:
            yield node

    def _is_nullable(self, node: Any) -> bool:
        return any(
            each.get("type", "null") == "null" and None in each.get("enum", [None])
            for each in self._branches(node)
        )

    def _fitted(self, value: Any, node: Any, path: str, quotes: Sequence[str] = ()) -> Any:
        """Without the nulls that stand for a default, or for a key of another member of a union."""
        branches = list(self._branches(node))
        classes = [each for each in branches if "properties" in each]
        wrapper = next((each for each in classes if only_cites(tuple(each["properties"]))), None)
        if wrapper and (value is not None or not self._is_nullable(node)):
            return self._wrapped(value, wrapper, path, quotes)
        if isinstance(value, dict) and (own := self._class_of(value, classes)):
            if open_keys := [key for key in own["properties"] if key not in value]:
                raise NoInstance(f"{path}.{open_keys[0]} is unlabelled")
            parts = {
                k: self._fitted(value[k], inner, f"{path}.{k}") for k, inner in own["properties"].items()
            }
            return {
                k: v for k, v in parts.items() if v is not None or self._is_nullable(own["properties"][k])
            }
        if isinstance(value, dict):
            values: Any = next(
                (e["additionalProperties"] for e in branches if "additionalProperties" in e), {}
            )
            return {key: self._fitted(part, values, f"{path}.{key}") for key, part in value.items()}
        if isinstance(value, list):
            array = next((each for each in branches if each.get("type") == "array"), {})
            nodes = [*array.get("prefixItems", ()), *[array.get("items")] * len(value)]
            return [self._fitted(item, nodes[at], f"{path}.{at}") for at, item in enumerate(value)]
        # A JSON number would reach a Decimal through a float.
        is_decimal = isinstance(value, Decimal) and any(_DECIMAL.items() <= each.items() for each in branches)
        return (
            str(value)
            if is_decimal
            and all(each.get("type") != "string" or "enum" in each or "const" in each for each in branches)
            else value
        )

    def _class_of(self, value: dict[str, Any], classes: list[Node]) -> Node | None:
        def fits(node: Node) -> bool:
            own = node["properties"]
            return all(
                key in own and part in own[key].get("enum", [own[key].get("const", part)])
                for key, part in value.items()
                if part is not None
            )

        fitting = [each for each in classes if fits(each)]
        return min(fitting, key=lambda each: len(each["properties"].keys() ^ value.keys()), default=None)

    def _wrapped(self, value: Any, wrapper: Node, path: str, quotes: Sequence[str]) -> dict[str, Any]:
        """The gold's own evidence takes the place of a model's. It has no confidence to give."""
        own = wrapper["properties"]
        parts = keys.parts_of(tuple(own))
        given = {key: None for key, inner in own.items() if self._is_nullable(inner)}
        given[parts["value"]] = self._fitted(value, own[parts["value"]], path)
        if (key := parts.get("quote")) and (quotes or key not in given):
            is_list = any(each.get("type") == "array" for each in self._branches(own[key]))
            given[key] = list(quotes) if is_list else next(iter(quotes), "")  # type: ignore[assignment]
        return given
