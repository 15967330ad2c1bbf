"""How a run of text looks, once its styles and its own formatting are put together."""

from dataclasses import dataclass
from typing import Any

from labeller.ingest.word_xml import W, descendant, integer, is_on, setting

_RAISED_HALF_POINTS = 4
"""Less than this only evens out a baseline."""
_SETTINGS = {
    W + tag: tag
    for tag in (
        "caps",
        "strike",
        "dstrike",
        "vanish",
        "vertAlign",
        "position",
        "color",
        "highlight",
        "rStyle",
    )
}


@dataclass(frozen=True, slots=True)
class Look:
    struck: bool
    hidden: bool
    capitals: bool
    raised: bool
    lowered: bool
    white: bool
    """With no colour behind it in its run."""
    font: str


def is_shaded(properties: Any) -> bool:
    shading = descendant(properties, "shd")
    return shading is not None and (
        shading.get(W + "fill", "auto").lower() not in ("auto", "ffffff")
        or shading.get(W + "val", "clear") not in ("clear", "nil")
    )


def _formatting(properties: Any) -> dict[str, str]:
    """What one `rPr` says that bears on a Look."""
    found = {}
    for child in () if properties is None else properties:
        if child.tag in _SETTINGS:
            found[_SETTINGS[child.tag]] = child.get(W + "val", "")
        elif child.tag == W + "rFonts":
            if font := child.get(W + "asciiTheme") or child.get(W + "ascii") or child.get(W + "hAnsi"):
                found["font"] = font
        elif child.tag == W + "shd" and is_shaded(properties):
            found["shd"] = ""
    return found


class Styles:
    def __init__(self, root: Any) -> None:
        self._styles = {style.get(W + "styleId"): style for style in root.iterchildren(W + "style")}
        self._known: dict[tuple[str | None, tuple[str, ...]], str | None] = {}
        self._defaults = _formatting(descendant(root, "docDefaults", "rPrDefault", "rPr"))
        self._inherited: dict[str | None, dict[str, str]] = {}
        self._looks: dict[tuple[object, ...], Look] = {}
        self.usual: str | None = next(
            (
                key
                for key, style in self._styles.items()
                if style.get(W + "type") == "paragraph" and is_on(style.get(W + "default"))
            ),
            None,
        )
        """The style of a paragraph that names none."""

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

    def is_shaded(self, style: str | None) -> bool:
        return any(
            is_shaded(descendant(self._styles[name], "pPr")) for name in self.lineage(style or self.usual)
        )

    def look(self, properties: Any, paragraph_style: str | None, table_style: str | None) -> Look:
        own = _formatting(properties)
        key = (paragraph_style, table_style, *own.items())
        if key not in self._looks:
            styles = (table_style, paragraph_style or self.usual, own.get("rStyle"))
            self._looks[key] = self._look(own, [self._formatting_of(style) for style in styles])
        return self._looks[key]

    def _formatting_of(self, style: str | None) -> dict[str, str]:
        if style not in self._inherited:
            self._inherited[style] = {
                key: value
                for name in reversed(self.lineage(style))
                for key, value in _formatting(descendant(self._styles[name], "rPr")).items()
            }
        return self._inherited[style]

    def _look(self, own: dict[str, str], styles: list[dict[str, str]]) -> Look:
        def toggled(key: str) -> bool:
            """Two kinds of style that both switch it on cancel out (ECMA-376, part 1, 17.7.3)."""
            if key in own:
                return is_on(own[key])
            return is_on(self._defaults.get(key)) or sum(is_on(style.get(key)) for style in styles) % 2 == 1

        last = {key: value for layer in (self._defaults, *styles, own) for key, value in layer.items()}
        position = last.get("position", "")
        # Strict files give it in points.
        height = integer(position.removesuffix("pt").partition(".")[0], 0) * (2 if "pt" in position else 1)
        plain = "shd" not in last and last.get("highlight", "none") in ("none", "white")
        return Look(
            struck=toggled("strike") or is_on(last.get("dstrike")),
            hidden=toggled("vanish"),
            capitals=toggled("caps"),
            raised=last.get("vertAlign") == "superscript" or height >= _RAISED_HALF_POINTS,
            lowered=last.get("vertAlign") == "subscript",
            white=plain and last.get("color", "").lower() == "ffffff",
            font=last.get("font", ""),
        )
