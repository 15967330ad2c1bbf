"""What lists and objects share: their values hold other values, and may arrive as text in a spreadsheet."""

import re
from abc import abstractmethod
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import msgspec
from msgspec.structs import replace

from labeller.core.errors import BrokenCell, Unreadable
from labeller.core.exact_json import dumps, loads
from labeller.core.field_types.base import ANY_TEXT, FieldType, Part, read_value, type_of
from labeller.core.schema import Field, Value
from labeller.core.values.conventions import Conventions
from labeller.core.values.spelling import cite, lazy

CURLY_QUOTES = tuple("“”„«‘‚")
_QUOTED = (
    r'"(?:[^"\\]|\\.)*+"|[“”]([^“”]*+)”|„([^„“”]*+)[“”]|«([^«»]*+)»'
    r"|[‘‚]((?:[^‘‚’]|’(?!\s*+(?:[,;:\]}]|$)))*+)[’‘]"
)
_quoted = lazy(_QUOTED)
_quoted_items = lazy(rf"(?:{_QUOTED})(?:\s*+[,;|\n]?\s*+(?:{_QUOTED}))*+")
_unquoted_list = lazy(r"\[[^\[\],;]*+[,;][^\[\]]*+\]")
_cut_items = lazy(rf'(?:(?:{_QUOTED})\s*+[,;]\s*+)++(?:["“„«‘][^"“”»’]*+)?')


class ContainerType(FieldType):
    is_scalar = False

    @abstractmethod
    def members(self, field: Field, value: Value) -> Iterator[tuple[str, Field, Value]]:
        """The items or keys one level down, each with its step of a path."""

    def parts(self, field: Field, value: Value) -> Iterator[Part]:
        if type(value) not in self.holds:
            yield Part("", field, value)
            return
        for step, member, inner in self.members(field, value):
            for part in type_of(member).parts(member, inner):
                yield part._replace(path=f"{step}.{part.path}" if part.path else step)

    def searched_parts(self, field: Field, value: Value) -> Iterator[tuple[Field, Value]]:
        if type(value) not in self.holds:
            yield from super().searched_parts(field, value)
            return
        for _, member, inner in self.members(field, value):
            yield from type_of(member).searched_parts(part_of(field, member), inner)


def part_of(field: Field, part: Field | None) -> Field:
    """A key or an item, which is looked for near its own terms and those of the whole."""
    part = part or ANY_TEXT
    terms = (*part.search, *field.terms, *part.terms)
    return replace(part, search=tuple(dict.fromkeys(terms)))


def read_member(place: str, field: Field, raw: Any, conventions: Conventions) -> Value:
    try:
        return read_value(field, raw, conventions)
    except Unreadable as error:
        raise type(error)(f"{place}: {error}") from None


def as_container(raw: Any) -> Any:
    """The list or object that a JSON string holds. Anything else is returned as it is."""
    if not isinstance(raw, str):
        return raw
    text = raw.strip()
    if not text.startswith(("[", "{")):
        return raw
    with suppress(msgspec.DecodeError, RecursionError, ValueError, ArithmeticError):
        return loads(_quoted().sub(_as_json, text))
    # "[Buyer]" is a name, but a broken list must not pass for one.
    is_quoted = text[1:].lstrip().startswith(('"', "'", "{", *CURLY_QUOTES))
    if text.count("[") + text.count("{") > text.count("]") + text.count("}"):
        raise _cut_off(raw)
    if is_quoted or text[0] + text[-1] == "{}" or _unquoted_list().fullmatch(text):
        raise Unreadable(f"{cite(raw)} is not valid JSON; use double quotes and no trailing comma")
    return raw


def _as_json(quoted: re.Match[str]) -> str:
    return dumps(quoted[quoted.lastindex]) if quoted.lastindex else quoted[0]


def _cut_off(raw: Any) -> BrokenCell:
    return BrokenCell(f"{cite(raw)} is cut off; give all of it")


def as_items(raw: Any) -> list[Any]:
    given = as_container(raw)
    if not isinstance(given, str):
        items = list(given) if isinstance(given, list | tuple) else [given]
    elif _quoted_items().fullmatch(text := given.strip()):
        items = [
            each[each.lastindex] if each.lastindex else each[0][1:-1] for each in _quoted().finditer(text)
        ]
    elif _cut_items().fullmatch(text) or text.endswith((", …", ", ...")):
        raise _cut_off(raw)
    else:
        # Commas belong to names and numbers.
        items = [item for item in re.split(r"[;|\n]", given) if item.strip()]
    if items and isinstance(items[-1], str) and items[-1].strip() in ("...", "…"):
        raise _cut_off(raw)
    return items
