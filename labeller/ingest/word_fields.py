"""What Word draws for the fields whose result a file does not store."""

import re
from typing import Any

from labeller.ingest.number_styles import spell
from labeller.ingest.symbol_fonts import UNKNOWN_SYMBOL, from_symbol_font
from labeller.ingest.word_numbering import Numbering
from labeller.ingest.word_xml import W, descendant, integer, is_on, setting

PAGE_FIELDS = ("PAGE", "NUMPAGES", "SECTIONPAGES")
_FORMS = {
    "roman": "lowerRoman",
    "ROMAN": "upperRoman",
    "Roman": "upperRoman",
    "alphabetic": "lowerLetter",
    "ALPHABETIC": "upperLetter",
    "Alphabetic": "upperLetter",
}
_OUTLINE = (
    *(("upperRoman", "{}."), ("upperLetter", "{}."), ("decimal", "{}."), ("lowerLetter", "{})")),
    *(("decimal", "({})"), ("lowerLetter", "({})"), ("lowerRoman", "({})")),
    *(("lowerLetter", "({})"), ("lowerRoman", "({})"), ("lowerLetter", "({})")),
)
_FRACTION = re.compile(r"\\f ?\(([^(),;\\]+)[,;]([^(),;\\]+)\)", re.I)


def field_name(code: str) -> str:
    return "".join(code.split()[:1]).upper()


def chosen_option(start: Any) -> str:
    """The state of a check box or drop-down, which its field's start holds."""
    if (box := descendant(start, "ffData", "checkBox")) is not None:
        checked = setting(box, "checked")
        return "☒" if is_on(setting(box, "default") if checked is None else checked) else "☐"
    if (choices := descendant(start, "ffData", "ddList")) is not None:
        entries = dict(enumerate(entry.get(W + "val", "") for entry in choices.iterchildren(W + "listEntry")))
        return str(entries.get(integer(setting(choices, "result") or setting(choices, "default"), 0), ""))
    return ""


def _switch(code: str, letter: str) -> str:
    found = re.search(rf'\\{re.escape(letter)} *(?:"([^"]*)"|([^\s\\]+))', code, re.I)
    return (found[1] or found[2] or "") if found else ""


class Fields:
    """Counts fields in the order that it is shown them."""

    def __init__(self, numbering: Numbering) -> None:
        self._numbering = numbering
        self._counts: list[int] = []
        self._body_depth = 0

    def result(self, code: str, heading_depth: int | None) -> str | None:
        """None if the field shows something that cannot be worked out."""
        name = field_name(code)
        rest = code.strip()[len(name) :].strip()
        argument = rest.partition("\\")[0].strip(' "')
        if name in ("AUTONUM", "AUTONUMLGL", "AUTONUMOUT"):
            return self._automatic_number(name, rest, heading_depth)
        if name == "LISTNUM":
            level, start = integer(_switch(rest, "l"), 0), _switch(rest, "s")
            depth = level - 1 if level else None
            return self._numbering.field_label(argument, depth, integer(start, 1) if start else None)
        if name == "SYMBOL":
            return _symbol(argument, _switch(rest, "f"))
        if name == "MACROBUTTON":
            return rest.partition(" ")[2]
        if name == "EQ":
            found = _FRACTION.fullmatch(rest)
            terms = [term.strip() for term in found.groups()] if found else []
            fraction = "/".join(term if term.isalnum() else f"({term})" for term in terms)
            return f" {fraction}" if fraction else None
        return ""

    def _automatic_number(self, name: str, switches: str, heading_depth: int | None) -> str:
        """Each level of heading has its own count, and so has the text under a heading."""
        depth = self._body_depth if heading_depth is None else heading_depth
        if heading_depth is not None:
            self._body_depth = heading_depth + 1
        self._counts = [*self._counts, *[0] * len(_OUTLINE)][: depth + 1]
        self._counts[depth] += 1
        if name == "AUTONUMOUT":
            form, pattern = _OUTLINE[depth]
            return pattern.format(spell(self._counts[depth], form))
        stop = _switch(switches, "s")[:1] or "."
        if name == "AUTONUMLGL":
            return stop.join(str(count) for count in self._counts if count) + (
                "" if "\\e" in switches else stop
            )
        return spell(self._counts[depth], _FORMS.get(_switch(switches, "*"), "decimal")) + stop


def _symbol(code: str, font: str) -> str:
    try:
        return from_symbol_font(font, chr(int(code, 16 if "x" in code.lower() else 10)))
    except (ValueError, OverflowError):
        return UNKNOWN_SYMBOL
