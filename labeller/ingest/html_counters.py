"""The numbers that a browser prints by itself: those of list items, and those that CSS counts."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import tinycss2

from labeller.ingest.css import Style
from labeller.ingest.number_styles import spell

_TYPES = {"1": "decimal", "a": "lower-alpha", "A": "upper-alpha", "i": "lower-roman", "I": "upper-roman"}
_FORMS = {
    **{f"{case}-{kind}": f"{case}Letter" for case in ("lower", "upper") for kind in ("alpha", "latin")},
    **{f"{case}-roman": f"{case}Roman" for case in ("lower", "upper")},
    "decimal": "decimal",
    "decimal-leading-zero": "decimalZero",
}
_BULLETS = ("disc", "circle", "square")
_CHANGE = re.compile(r"([A-Za-z_][\w-]*)(?:\s+(-?\d{1,9}))?")
_ITEM = "list-item"


@dataclass
class _Counter:
    depth: int
    value: int


@dataclass
class _List:
    kind: str
    step: int


class Counters:
    def __init__(self) -> None:
        self.lists: list[_List] = []
        self.has_unknown_numbers = False
        self._counters: dict[str, list[_Counter]] = defaultdict(list)
        self._made: list[tuple[int, str]] = []

    def open_list(self, tag: str, attributes: Mapping[str, str], style: Style, depth: int) -> None:
        step = -1 if "reversed" in attributes else 1
        kind = _kind(attributes, style) or ("decimal" if tag == "ol" else "disc")
        if step < 0 and "start" not in attributes:
            # Its first number is the count of its items, which is not known yet.
            kind, self.has_unknown_numbers = "disc", True
        self.lists.append(_List(kind, step))
        self._reset(_ITEM, integer(attributes.get("start"), 1) - step, depth + 1)

    def marker(self, attributes: Mapping[str, str], style: Style, depth: int) -> str:
        """Counts a list's item, and gives what is printed before it."""
        items = self.lists[-1] if self.lists else _List("disc", 1)
        counter = self._counter(_ITEM, depth)
        counter.value = integer(attributes.get("value"), counter.value + items.step)
        kind = _kind(attributes, style) or items.kind
        if kind in _FORMS:
            return spell(counter.value, _FORMS[kind]) + (") " if attributes.get("data-stop") == ")" else ". ")
        return "• " if kind in _BULLETS else "" if kind == "none" else self.content(kind, attributes) + " "

    def count(self, style: Style, depth: int) -> None:
        for name, value in _CHANGE.findall(style.get("counter-reset", "")):
            self._reset(name, int(value or 0), depth)
        for name, value in _CHANGE.findall(style.get("counter-increment", "")):
            self._counter(name, depth).value += int(value or 1) * (name != _ITEM)
        for name, value in _CHANGE.findall(style.get("counter-set", "")):
            self._counter(name, depth).value = int(value or 0)

    def leave(self, depth: int) -> None:
        """A counter lasts until the parent of the element that made it ends."""
        while self._made and self._made[-1][0] > depth:
            self._counters[self._made.pop()[1]].pop()

    def content(self, value: str, attributes: Mapping[str, str]) -> str:
        pieces = []
        for token in _tokens(value):
            if token.type == "string":
                pieces.append(token.value)
            elif token.type == "function" and token.lower_name in ("counter", "counters", "attr"):
                name, *rest = [
                    each.value for each in token.arguments if each.type in ("ident", "string")
                ] or [""]
                if token.lower_name == "attr":
                    pieces.append(attributes.get(name, ""))
                    continue
                values = [counter.value for counter in self._counters[name]] or [0]
                gap, values = (
                    (rest.pop(0), values) if token.lower_name == "counters" and rest else ("", values[-1:])
                )
                form = _FORMS.get(rest[0] if rest else "", "decimal")
                pieces.append(gap.join(spell(each, form) for each in values))
        return "".join(pieces)

    def _counter(self, name: str, depth: int) -> _Counter:
        if not self._counters[name]:
            self._reset(name, 0, depth)
        return self._counters[name][-1]

    def _reset(self, name: str, value: int, depth: int) -> None:
        counters = self._counters[name]
        if counters and counters[-1].depth >= depth:
            counters[-1].value = value
        else:
            counters.append(_Counter(depth, value))
            self._made.append((depth, name))


def integer(value: str | None, default: int) -> int:
    return int(value) if value and re.fullmatch(r" *-?[0-9]{1,9} *", value) else default


def _kind(attributes: Mapping[str, str], style: Style) -> str:
    value = style.get("list-style", "")
    if value.startswith(("'", '"')):
        return value
    named = (word for word in value.lower().split() if word in _FORMS or word in (*_BULLETS, "none"))
    return next(named, _TYPES.get(attributes.get("type", ""), ""))


@lru_cache(maxsize=256)
def _tokens(value: str) -> list[Any]:
    return list(tinycss2.parse_component_value_list(value))
