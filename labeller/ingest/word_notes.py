"""Footnotes and endnotes, with the numbers that Word gives them."""

from collections import Counter
from typing import Any

from labeller.ingest.number_styles import spell
from labeller.ingest.word_package import Package
from labeller.ingest.word_xml import W, descendant, integer, is_on, setting

REFERENCES = {W + "footnoteReference": "footnote", W + "endnoteReference": "endnote"}
_USUAL_FORMS = {"footnote": "decimal", "endnote": "lowerRoman"}


class Notes:
    """Counts run on through the document even where Word starts again, so that a mark names one note."""

    def __init__(self, package: Package) -> None:
        roots = {kind: package.part(kind + "s") for kind in _USUAL_FORMS}
        self._notes = {
            (kind, note.get(W + "id")): note
            for kind, root in roots.items()
            if root is not None
            for note in root
        }
        self._section = descendant(package.document, "body", "sectPr")
        self._counts: Counter[str] = Counter()
        self._marks: dict[tuple[str, str], str] = {}

    def mark(self, reference: Any) -> str:
        """Empty where the author typed a mark, which then stands in the text and in the note."""
        kind = REFERENCES[reference.tag]
        key = (kind, reference.get(W + "id"))
        if key in self._notes and key not in self._marks:
            self._marks[key] = "" if is_on(reference.get(W + "customMarkFollows")) else self._next(kind)
        return self._marks.get(key, "")

    def cited(self) -> list[tuple[str, Any]]:
        return [(mark, self._notes[key]) for key, mark in self._marks.items()]

    def _next(self, kind: str) -> str:
        count = integer(setting(self._section, kind + "Pr", "numStart"), 1) + self._counts[kind]
        self._counts[kind] += 1
        return f"[{spell(count, setting(self._section, kind + 'Pr', 'numFmt') or _USUAL_FORMS[kind])}]"
