"""The numbers that Word shows, which a file holds only as rules for counting."""

import re
from dataclasses import dataclass, replace
from typing import Any

from labeller.ingest.number_styles import spell
from labeller.ingest.symbol_fonts import from_symbol_font
from labeller.ingest.word_styles import Styles
from labeller.ingest.word_xml import W, descendant, integer, is_on, setting

_LEVELS = 9
_TELLING_BULLETS = frozenset("☐☑☒✓✔✗✘")
"""These say whether an item was chosen."""
_BOX_BULLETS = dict.fromkeys("□◻❏❐❑❒▢⬜", "☐") | {"🗹": "☑", "🗷": "☒", "🗵": "☒", "⊠": "☒", "✅": "☑"}
_FORMS = {"1": "decimal", "a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman"}
_FIELD_LISTS = {
    "numberdefault": "1) a) i) (1) (a) (i) 1. a. i.",
    "outlinedefault": "I. A. 1. a) (1) (a) (i) (a) (i)",
    "legaldefault": " ".join("1." * depth for depth in range(1, _LEVELS + 1)),
}
"""The lists that Word has built in for fields, by the first number of each level."""


@dataclass(frozen=True)
class _Level:
    start: int
    form: str
    pattern: str
    style: str | None
    legal: bool
    restart_after: int
    """The count restarts after a paragraph at a level above this one."""
    font: str = ""
    hidden: bool = False


def _level(element: Any, depth: int) -> _Level:
    fonts = descendant(element, "rPr", "rFonts")
    return _Level(
        integer(setting(element, "start"), 0),
        setting(element, "numFmt") or "decimal",
        (setting(element, "lvlText") or "")[:100],
        setting(element, "pStyle"),
        is_on(setting(element, "isLgl")),
        integer(setting(element, "lvlRestart"), depth),
        "" if fonts is None else fonts.get(W + "ascii", ""),
        is_on(setting(element, "rPr", "vanish")),
    )


def _field_level(first: str, depth: int) -> _Level:
    form = _FORMS[first.strip("().")[0]]
    places = iter(range(depth + 2 - sum(map(str.isalnum, first)), depth + 2))
    return _Level(1, form, re.sub(r"\w", lambda _: f"%{next(places)}", first), None, False, depth)


def _bullet(level: _Level) -> str:
    shape = from_symbol_font(level.font, level.pattern).strip("\ufe0e\ufe0f ")
    shape = _BOX_BULLETS.get(shape, shape)
    # A bullet can also be typed, as "[ ]" or "Note:" is.
    return shape if shape in _TELLING_BULLETS or len(shape) > 1 or not level.pattern else "•"


class Numbering:
    """Counts paragraphs in the order that it is shown them."""

    def __init__(self, root: Any, styles: Styles) -> None:
        self._styles = styles
        self._lists: dict[str, tuple[str, dict[int, _Level]]] = {}
        self._restarts: dict[str, set[int]] = {}
        self._counts: dict[str, dict[int, int]] = {}
        self._names = {name: name for name in _FIELD_LISTS}
        self._last = ("numberdefault", -1)
        """The list and depth of the latest number."""
        self._field_depth = 0
        """Where a field counts if it names no level: just below its paragraph's number."""
        for name, firsts in _FIELD_LISTS.items():
            levels = {depth: _field_level(first, depth) for depth, first in enumerate(firsts.split())}
            self._lists[name], self._restarts[name] = (name, levels), set()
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
                depth = integer(override.get(W + "ilvl"), 0)
                if (start := setting(override, "startOverride")) and depth in levels:
                    levels[depth] = replace(levels[depth], start=integer(start, 1))
                    restarts.add(depth)
            self._lists[number.get(W + "numId")] = (key, levels)
            self._restarts[number.get(W + "numId")] = restarts
            if list_name := setting(abstracts.get(key), "name"):
                self._names.setdefault(list_name.lower(), number.get(W + "numId"))

    @staticmethod
    def _levels(element: Any) -> dict[int, _Level]:
        depths = ((integer(level.get(W + "ilvl"), 0), level) for level in element.iterchildren(W + "lvl"))
        return {depth: _level(level, depth) for depth, level in depths if depth < _LEVELS}

    def symbol_bullets(self) -> dict[str, str]:
        """What each private-use character shows, where the lists that have it as a bullet agree."""
        shown: dict[str, set[str]] = {}
        for _, levels in self._lists.values():
            for level in levels.values():
                if level.form == "bullet" and re.fullmatch("[\uf020-\uf0ff]", level.pattern):
                    shown.setdefault(level.pattern, set()).add(_bullet(level))
        return {code: shapes.pop() for code, shapes in shown.items() if len(shapes) == 1}

    def label(self, properties: Any, style: str | None) -> tuple[str, int]:
        """The next paragraph's number, or "", and its depth in its list."""
        number = setting(properties, "numPr", "numId") or self._styles.setting(style, "pPr", "numPr", "numId")
        self._field_depth = max(self._last[1], 0)
        if number is None or number not in self._lists:
            return "", 0
        levels = self._lists[number][1]
        depth = integer(setting(properties, "numPr", "ilvl"), self._depth_of(style, levels))
        if depth not in levels:
            return "", 0
        self._field_depth = min(depth + 1, _LEVELS - 1)
        return self._count(number, depth), depth

    def field_label(self, list_name: str, depth: int | None, start: int | None) -> str | None:
        """The number of a LISTNUM field, or None if its list has no such level."""
        number = self._names.get(list_name.lower(), "numberdefault") if list_name else self._last[0]
        key, levels = self._lists[number]
        if depth is None:
            depth = self._field_depth if number == self._last[0] else 0
        if depth not in levels:
            return None
        if start is not None:
            self._counts.setdefault(key, {})[depth] = start - 1
        return self._count(number, depth)

    def _count(self, number: str, depth: int) -> str:
        key, levels = self._lists[number]
        if levels[depth].form != "bullet":
            self._last = (number, depth)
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

        if levels[depth].hidden:
            return ""
        if levels[depth].form == "bullet":
            return _bullet(levels[depth])
        return re.sub(r"%([1-9])", shown, levels[depth].pattern)

    def _depth_of(self, style: str | None, levels: dict[int, _Level]) -> int:
        linked = {level.style: depth for depth, level in levels.items()}
        if style is not None and style in linked:
            return linked[style]
        inherited = next((linked[name] for name in self._styles.lineage(style) if name in linked), 0)
        return integer(self._styles.setting(style, "pPr", "numPr", "ilvl"), inherited)
