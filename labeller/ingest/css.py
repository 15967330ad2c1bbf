"""Which declarations of a page's own stylesheets and style attributes hold for each element."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

import tinycss2

from labeller.ingest import limits

Style = Mapping[str, str]

_COMPOUND = re.compile(r"(\*|[\w-]*+)((?:[.#][\w-]++)*+)")
_PSEUDO_ELEMENT = re.compile(r"::?(before|after|marker)$")
_MOMENTARY = re.compile(r":(?:hover|focus|active|visited|empty|:)")
_CHANGES_TEXT = re.compile(r"line-through|display:none|visibility:hidden|content:.*counter")
_ON_SCREEN = re.compile(r"(?:^|,)\s*(?:only )?(?:all|screen)\s*(?:,|$)|^\s*$", re.IGNORECASE)
_SAME_AS = {
    "text-decoration-line": "text-decoration",
    "background-color": "background",
    "list-style-type": "list-style",
    "page-break-before": "break-before",
    "page-break-after": "break-after",
}
_MOST_STEPS = 5_000_000


class _Step(NamedTuple):
    """One compound of a selector, such as `p.old`."""

    names: frozenset[str]
    child: bool
    """Whether it must be a child of the step before, rather than any descendant."""


class _Rule(NamedTuple):
    steps: list[_Step]
    part: str
    specificity: tuple[int, ...]
    declarations: list[tuple[bool, str, str]]


class MatchedStyles(NamedTuple):
    own: Style
    parts: Mapping[str, Style]
    """For ::before, ::after and ::marker."""
    pending: frozenset[tuple[int, int]]
    """The rules that the element and its ancestors began to match, each with its next step."""


NO_MATCH = MatchedStyles({}, {}, frozenset())


def is_for_screen(media: str) -> bool:
    return bool(_ON_SCREEN.search(media))


class Stylesheet:
    """Selectors are matched as elements open, since no tree is built. Tags, classes and ids count."""

    def __init__(self, sheets: Iterable[str], name: str) -> None:
        self.skipped: list[str] = []
        """Selectors that are not understood, of rules that would change the text."""
        self.has_unknown_backgrounds = False
        self._name = name
        self._rules: list[_Rule] = []
        self._by_first_name: dict[str, list[int]] = defaultdict(list)
        self._names: set[str] = set()
        self._matches: dict[tuple[object, ...], MatchedStyles] = {}
        self._steps = 0
        for sheet in sheets:
            for rule in _screen_rules(tinycss2.parse_stylesheet(sheet, True, True)):
                declarations = _declarations(rule.content)
                for selector in tinycss2.serialize(rule.prelude).split(","):
                    self._add(selector.strip(), declarations)

    def match(self, parent: MatchedStyles, tag: str, attributes: Mapping[str, str]) -> MatchedStyles:
        names: frozenset[str] = frozenset()
        if self._rules:
            classes = ("." + name for name in attributes.get("class", "").split())
            names = frozenset(self._names.intersection(("*", tag, "#" + attributes.get("id", ""), *classes)))
        key = (parent.pending, names, attributes.get("style", ""))
        if key not in self._matches:
            self._matches[key] = self._match(*key)
        return self._matches[key]

    def _match(self, pending: frozenset[tuple[int, int]], names: frozenset[str], style: str) -> MatchedStyles:
        tried = [*pending, *((index, 0) for name in names for index in self._by_first_name.get(name, ()))]
        matched, following = set(), set()
        for index, position in tried:
            steps = self._rules[index].steps
            if position and not steps[position].child:
                following.add((index, position))
            if steps[position].names <= names:
                if position + 1 < len(steps):
                    following.add((index, position + 1))
                else:
                    matched.add(index)
        rules = [
            self._rules[index] for index in sorted(matched, key=lambda i: (self._rules[i].specificity, i))
        ]
        found = [(rule.part, each) for rule in rules for each in rule.declarations]
        found += [("", each) for each in _declarations(style)]
        self._steps += len(tried) + len(found) * bool(rules)
        limits.check(self._name, self._steps, _MOST_STEPS, "matches of style rules")
        parts: dict[str, dict[str, str]] = {}
        for part, (_, name, value) in sorted(found, key=lambda pair: pair[1][0]):
            parts.setdefault(part, {})[name] = value
        return MatchedStyles(parts.pop("", {}), parts, frozenset(following))

    def _add(self, selector: str, declarations: list[tuple[bool, str, str]]) -> None:
        part = _PSEUDO_ELEMENT.search(selector)
        steps = _steps(selector[: part.start()] if part else selector)
        if not steps:
            if not _MOMENTARY.search(selector):
                if any(_CHANGES_TEXT.search(f"{name}:{value}") for _, name, value in declarations):
                    self.skipped.append(selector)
                self.has_unknown_backgrounds |= any(
                    name.startswith("background") for _, name, _ in declarations
                )
            return
        names = [name for step in steps for name in step.names if name != "*"]
        specificity = (*(sum(name[0] == sign for name in names) for sign in "#."), len(names))
        self._names.update(names, "*")
        self._by_first_name[min(steps[0].names)].append(len(self._rules))
        self._rules.append(_Rule(steps, part[1] if part else "", specificity, declarations))


def _steps(selector: str) -> list[_Step]:
    steps, child = [], False
    for word in selector.replace(">", " > ").split() or ["*"]:
        if word != ">":
            if not (compound := _COMPOUND.fullmatch(word)):
                return []
            names = {*re.findall(r"[.#][\w-]+", compound[2]), compound[1].lower()} - {"", "*"}
            steps.append(_Step(frozenset(names or "*"), child))
        child = word == ">"
    return steps


def _screen_rules(rules: list[Any]) -> Iterator[Any]:
    for rule in rules:
        if rule.type == "qualified-rule":
            yield rule
        elif rule.type == "at-rule" and rule.content:
            keyword, condition = rule.lower_at_keyword, tinycss2.serialize(rule.prelude)
            if keyword == "layer" or (keyword == "media" and is_for_screen(condition)):
                yield from _screen_rules(tinycss2.parse_rule_list(rule.content, True, True))


def _declarations(source: Any) -> list[tuple[bool, str, str]]:
    """Whether each is important, its name and its value."""
    found = []
    for each in tinycss2.parse_blocks_contents(source, True, True) if source else ():
        if each.type == "declaration":
            name = _SAME_AS.get(each.lower_name, each.lower_name)
            value = tinycss2.serialize(token for token in each.value if token.type != "comment").strip()
            keeps_case = name in ("content", "list-style") or name.startswith("counter-")
            found.append((each.important, name, value if keeps_case else value.lower()))
    return found
