"""The numbers that Word shows, which a file holds only as rules for counting."""

import re
from dataclasses import dataclass, replace
from typing import Any

from labeller.ingest.number_styles import spell

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_LEVELS = 9


def setting(element: Any, *path: str) -> str | None:
    """The value of a descendant: "" if it has none, and None if it is absent."""
    for tag in path:
        if element is None:
            break
        element = next(element.iterchildren(W + tag), None)
    return None if element is None else str(element.get(W + "val", ""))


def is_on(value: str | None) -> bool:
    return value not in (None, "0", "false", "off")


def _integer(value: str | None, default: int) -> int:
    return int(value) if value and value.isdecimal() and len(value) < 10 else default


@dataclass(frozen=True)
class _Level:
    start: int
    form: str
    pattern: str
    style: str | None
    legal: bool
    restart_after: int
    """The count restarts after a paragraph at a level above this one."""


def _level(element: Any, depth: int) -> _Level:
    return _Level(
        _integer(setting(element, "start"), 0),
        setting(element, "numFmt") or "decimal",
        (setting(element, "lvlText") or "")[:100],
        setting(element, "pStyle"),
        is_on(setting(element, "isLgl")),
        _integer(setting(element, "lvlRestart"), depth),
    )


class Styles:
    def __init__(self, root: Any) -> None:
        self._styles = {style.get(W + "styleId"): style for style in root.iterchildren(W + "style")}
        self._known: dict[tuple[str | None, tuple[str, ...]], str | None] = {}

    def lineage(self, style: str | None) -> list[str]:
        names: list[str] = []
        while style in self._styles and style is not None and style not in names and len(names) < 30:
            names.append(style)
            style = setting(self._styles[style], "basedOn")
        return names

    def setting(self, style: str | None, *path: str) -> str | None:
        """A style's own setting, or else the one that it inherits."""
        if (style, path) not in self._known:
            values = (setting(self._styles[name], *path) for name in self.lineage(style))
            self._known[style, path] = next((value for value in values if value is not None), None)
        return self._known[style, path]


class Numbering:
    """Counts paragraphs in the order that it is shown them."""

    def __init__(self, root: Any, styles: Styles) -> None:
        self._styles = styles
        self._lists: dict[str, tuple[str, dict[int, _Level]]] = {}
        self._restarts: dict[str, set[int]] = {}
        self._counts: dict[str, dict[int, int]] = {}
        if root is None:
            return
        abstracts = {item.get(W + "abstractNumId"): item for item in root.iterchildren(W + "abstractNum")}
        by_style = {setting(item, "styleLink"): key for key, item in abstracts.items()}
        links = {key: setting(item, "numStyleLink") for key, item in abstracts.items()}
        defined = {key: self._levels(item) for key, item in abstracts.items()}
        for number in root.iterchildren(W + "num"):
            key = setting(number, "abstractNumId") or ""
            if link := links.get(key):
                key = by_style.get(link, key)
            levels, restarts = dict(defined.get(key, {})), set()
            for override in number.iterchildren(W + "lvlOverride"):
                levels |= self._levels(override)
                depth = _integer(override.get(W + "ilvl"), 0)
                if (start := setting(override, "startOverride")) and depth in levels:
                    levels[depth] = replace(levels[depth], start=_integer(start, 1))
                    restarts.add(depth)
            self._lists[number.get(W + "numId")] = (key, levels)
            self._restarts[number.get(W + "numId")] = restarts

    @staticmethod
    def _levels(element: Any) -> dict[int, _Level]:
        depths = ((_integer(level.get(W + "ilvl"), 0), level) for level in element.iterchildren(W + "lvl"))
        return {depth: _level(level, depth) for depth, level in depths if depth < _LEVELS}

    def label(self, properties: Any, style: str | None) -> tuple[str, int]:
        """The next paragraph's number, or "", and its depth in its list."""
        number = setting(properties, "numPr", "numId") or self._styles.setting(style, "pPr", "numPr", "numId")
        if number is None or number not in self._lists:
            return "", 0
        key, levels = self._lists[number]
        depth = _integer(setting(properties, "numPr", "ilvl"), self._depth_of(style, levels))
        if depth not in levels:
            return "", 0
        # Lists that share a definition share its count, until one of them says to restart.
        counts = self._counts.setdefault(key, {})
        if depth in self._restarts[number]:
            self._restarts[number].remove(depth)
            counts.pop(depth, None)
        counts[depth] = counts.get(depth, levels[depth].start - 1) + 1
        for other, level in levels.items():
            if other < depth:
                counts.setdefault(other, level.start)
            elif other > depth and depth < level.restart_after:
                counts.pop(other, None)

        def shown(found: re.Match[str]) -> str:
            other = int(found[1]) - 1
            if other not in levels or levels[other].form == "none":
                return ""
            digits = levels[depth].legal and levels[other].form != "decimalZero"
            return spell(counts.get(other, levels[other].start), "decimal" if digits else levels[other].form)

        if levels[depth].form == "bullet":
            return "•", depth
        return re.sub(r"%([1-9])", shown, levels[depth].pattern), depth

    def _depth_of(self, style: str | None, levels: dict[int, _Level]) -> int:
        linked = {level.style: depth for depth, level in levels.items()}
        if style is not None and style in linked:
            return linked[style]
        inherited = next((linked[name] for name in self._styles.lineage(style) if name in linked), 0)
        return _integer(self._styles.setting(style, "pPr", "numPr", "ilvl"), inherited)
