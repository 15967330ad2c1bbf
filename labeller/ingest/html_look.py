"""How an element's text is printed, from its tag, its style and its parent's look."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from tinycss2.color3 import parse_color

from labeller.ingest.css import Style
from labeller.ingest.symbol_fonts import is_symbol_font

_HEADINGS = frozenset(f"h{level}" for level in range(1, 7))
_BLOCKS = _HEADINGS | {
    *("address", "article", "aside", "blockquote", "br", "caption", "center", "dd", "details", "div", "dl"),
    *("dt", "fieldset", "figcaption", "figure", "footer", "form", "header", "hr", "legend", "main", "nav"),
    *("ol", "p", "page", "pre", "section", "summary", "ul"),
}
_TABLE_PARTS = {"table": "table", "tr": "table-row", "td": "table-cell", "th": "table-cell"}
_DISPLAYS = {**dict.fromkeys(_BLOCKS, "block"), "li": "list-item"}
_LENGTH = re.compile(r"(-?\d*\.?\d+)([a-z%]*)")
_FONT = re.compile(r"(?:^|\s)(0|\d*\.?\d+[a-z%]+|[a-z-]*(?:small|medium|large)r?)(?: ?/ ?\S+)?\s(.*)")
_BOLD = re.compile(r"bold|^[6-9]00\b")
_SPACING = ("padding-left", "padding-right", "margin-left", "margin-right")
_WHITE = (1.0, 1.0, 1.0, 1.0)
_FAR_OFF = -2000
LOOK_ATTRIBUTES = frozenset(("hidden", "size", "face", "text", "color", "href", "background", "bgcolor"))

Colour = tuple[float, ...]


class Look(NamedTuple):
    display: str = "block"
    spaced: bool = False
    """Whether it stands apart from its neighbours in the line."""
    hidden: bool = False
    """For good, with all that is inside it."""
    invisible: bool = False
    struck: bool = False
    underlined: bool = False
    bold: bool = False
    raised: bool = False
    resized: bool = False
    lowered: bool = False
    tiny: bool = False
    colour: Colour | None = None
    background: Colour | None = _WHITE
    """None where it is not known."""
    symbol_font: str = ""
    heading: bool = False
    preformatted: bool = False

    @property
    def is_block(self) -> bool:
        return not self.display.startswith(("inline", "contents", "none", "ruby"))

    @property
    def is_faint(self) -> bool:
        return self.colour is not None and (self.colour == self.background or self.colour[3] == 0)


def look_of(parent: Look, tag: str, attributes: Mapping[str, str], style: Style) -> Look:
    display = style.get("display") or ("none" if "hidden" in attributes else _DISPLAYS.get(tag, "inline"))
    if display != "none" and (tag in _TABLE_PARTS or tag == "br"):
        display = _TABLE_PARTS.get(tag, "block")
    inline = display.startswith("inline")
    font = _FONT.search(style.get("font", ""))
    size = style.get("font-size") or (font[1] if font else attributes.get("size", "") * (tag == "font"))
    family = style.get("font-family") or (font[2] if font else attributes.get("face", ""))
    family = family.partition(",")[0].strip("'\" ")
    lines = style.get(
        "text-decoration", {"s": "line-through", "strike": "line-through", "u": "underline"}.get(tag, "")
    )
    colour = style.get("color") or attributes.get("text" if tag == "body" else "color", "") * (tag != "hr")
    weight = style.get("font-weight") or style.get("font", "")
    return Look(
        display=display,
        spaced=display.startswith("inline-")
        or parent.display.endswith(("flex", "grid"))
        or style.get("float") in ("left", "right")
        or any(_number(style[name]) >= 0.25 for name in _SPACING if name in style),
        hidden=parent.hidden or display == "none" or _is_out_of_sight(style),
        invisible=style.get("visibility", "hidden" if parent.invisible else "") in ("hidden", "collapse"),
        struck=parent.struck or tag == "del" or "line-through" in lines,
        underlined=parent.underlined or "underline" in lines,
        bold=parent.bold or tag in ("b", "strong") or bool(_BOLD.search(weight)),
        raised=inline and (parent.raised or tag == "sup" or _is_raised(style, bool(size))),
        resized=inline and (parent.resized or bool(size) or tag in ("small", "sub")),
        lowered=inline and (parent.lowered or tag == "sub" or style.get("vertical-align") == "sub"),
        tiny=_is_tiny(size, parent.tiny),
        colour=_colour(colour) if colour else None if tag == "a" and "href" in attributes else parent.colour,
        background=_background(parent, attributes, style),
        symbol_font=(family if is_symbol_font(family) else "") if family else parent.symbol_font,
        heading=parent.heading or tag in _HEADINGS,
        preformatted=parent.preformatted or tag == "pre",
    )


def _number(value: str) -> float:
    found = _LENGTH.match(value)
    return float(found[1]) if found else 0


def _is_out_of_sight(style: Style) -> bool:
    shut = style.get("overflow") == "hidden" and any(
        style.get(name) in ("0", "0px") for name in ("height", "max-height")
    )
    moved = style.get("position") in ("absolute", "fixed") and any(
        _number(style.get(name, "")) < _FAR_OFF for name in ("left", "top")
    )
    return shut or moved or style.get("opacity") in ("0", "0.0", "0%")


def _is_raised(style: Style, resized: bool) -> bool:
    align = style.get("vertical-align", "")
    if align == "super" or _number(align) > 0 or (resized and align in ("top", "text-top")):
        return True
    moved = _number(style.get("top", "")) < 0 or _number(style.get("bottom", "")) > 0
    return moved and style.get("position") == "relative"


def _is_tiny(size: str, inherited: bool) -> bool:
    found = _LENGTH.fullmatch(size)
    if found and (float(found[1]) == 0 or found[2] in ("pt", "px")):
        return float(found[1]) <= 1
    return inherited and (not size or bool(found and found[2] in ("em", "%")))


@lru_cache(maxsize=256)
def _colour(value: str) -> Colour | None:
    colour = parse_color(value)
    return tuple(colour) if isinstance(colour, tuple) else None


def _background(parent: Look, attributes: Mapping[str, str], style: Style) -> Colour | None:
    # Text that is placed freely may lie over anything.
    if (
        "background-image" in style
        or "background" in attributes
        or style.get("position") in ("absolute", "fixed")
    ):
        return None
    value = style.get("background") or attributes.get("bgcolor", "")
    return parent.background if value in ("", "none", "transparent") else _colour(value)
