"""Another parser's frozen text and clause paths, as contractix's clauses.jsonl gives them."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from labeller.core.document import Clause, FrozenText
from labeller.core.errors import LabellerError
from labeller.formats import keys
from labeller.formats.cells import offset
from labeller.formats.files import name_of
from labeller.formats.json_records import JsonRecord, read_records

_KEYS = ("clause_path", "char_start", "char_end", "heading")
_NUMBERED = re.compile(r"(§|art-|sec-|ziffer-|anlage-)?(\d+[a-z]?(?:\.\d+)*|(?<=-)[a-z]{1,7})(?:-\d+)?")


@dataclass
class _Text:
    """A document so far. Its length is kept in both units, since files count in either."""

    parts: list[str] = field(default_factory=list)
    clauses: dict[str, Clause] = field(default_factory=dict)
    points: int = 0
    units: int = 0


def read_clauses(path: Path) -> dict[str, FrozenText]:
    """By document. A document's text is its clauses joined by newlines."""
    texts: dict[str, _Text] = {}
    for record in read_records(path):
        keys.refuse_misspelt(record.data, _KEYS, record.place)
        name = keys.as_name(record.data.get(keys.find(record.data, keys.IDS) or ""))
        if name is None:
            raise LabellerError(f'{record.place}: names no document; give it "doc"')
        _append(texts.setdefault(name, _Text()), record)
    if not texts:
        raise LabellerError(f"{name_of(path)}: holds no clauses; give a line for each, in reading order")
    return {
        name: FrozenText("\n".join(text.parts), tuple(text.clauses.values())) for name, text in texts.items()
    }


def _append(text: _Text, record: JsonRecord) -> None:
    data, place = record.data, record.place
    path, words = keys.as_name(keys.get(data, "clause_path", "path")), keys.get(data, "text")
    if path is None or not isinstance(words, str):
        raise LabellerError(f'{place}: not a clause; give it "clause_path" and "text"')
    if path in text.clauses:
        raise LabellerError(f"{place}: the path {path!r} is already taken in its document; make it unique")
    points = (text.points, text.points + len(words))
    units = (text.units, text.units + len(words.encode("utf-16-le")) // 2)
    given = (keys.get(data, "char_start", "start"), keys.get(data, "char_end", "end"))
    if given != (None, None) and tuple(map(offset, given)) not in (points, units):
        raise LabellerError(
            f"{place}: offsets {given[0]!r} to {given[1]!r} do not fit the text, which is at {points[0]} to "
            f"{points[1]}; list every clause in reading order, one newline apart"
        )
    heading = keys.get(data, "heading")
    number, level = _number_and_level(path)
    page = offset(keys.get(data, "page"))
    text.clauses[path] = Clause(path, number, str(heading) if heading else None, level, *points, page)
    text.parts.append(words)
    text.points, text.units = points[1] + 1, units[1] + 1


def _number_and_level(path: str) -> tuple[str | None, int]:
    annex, _, own = path.rpartition("/")
    found = _NUMBERED.fullmatch(own)
    if not found:
        return None, 0 if own.startswith(("front-matter", "praeambel")) else 1 + bool(annex)
    number = found[2].upper() if found[2].isalpha() else found[2]
    return number, 0 if found[1] == "anlage-" else number.count(".") + 1 + bool(annex)
