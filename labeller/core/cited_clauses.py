"""The stretch of text that a cross-reference means. Where that is not sure, there is none."""

import re

from labeller.core.document import Clause, FrozenText
from labeller.core.languages import every_language
from labeller.core.scanning.cross_references import CrossReference, annex_words
from labeller.core.scanning.folding import Place
from labeller.core.values.spelling import lazy

_ONES = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
_ROMAN = [tens + ones for tens in ("", "x", "xx", "xxx") for ones in _ONES]
_subdivision = lazy(r"(?:(?<=\n)|(?<=[.:;] )|(?<=; and )|(?<=; or )|(?<=[0-9] ))\s{0,12}\((\w{1,5})\)(?=\s)")


def annex_of(clause: Clause | None) -> str:
    """The path of the annex that a clause is in. It is empty for the body."""
    first = clause.path.partition("/")[0] if clause else ""
    return first if first.startswith("anlage-") else ""


def number_key(number: str) -> str:
    """The same for 2.01 and 2.1, and for IV and 4."""
    parts = number.lower().strip(". ").split(".")
    return ".".join(
        str(_ROMAN.index(part)) if part and part in _ROMAN else part.lstrip("0") for part in parts
    )


class CitedClauses:
    def __init__(self, frozen: FrozenText, text: str, is_amendment: bool) -> None:
        self._frozen, self._text, self._is_amendment = frozen, text, is_amendment
        self._numbered: dict[tuple[str, str], list[Clause]] = {}
        self._annexes: dict[str, list[Clause]] = {}
        self._ends: dict[str, int] = {}
        self._labels: dict[Place, dict[str, list[int]]] = {}
        around: list[Clause] = []
        for clause in frozen.clauses:
            while around and not _is_under(clause, around[-1]):
                self._ends[around.pop().path] = clause.start
            around.append(clause)
            if clause.number and clause.path == annex_of(clause):
                self._annexes.setdefault(clause.number.lower(), []).append(clause)
            elif clause.number:
                self._numbered.setdefault((annex_of(clause), number_key(clause.number)), []).append(clause)

    def extent(self, clause: Clause) -> Place:
        """With the clauses under it."""
        return clause.start, self._ends.get(clause.path, len(self._text))

    def place(self, cited: CrossReference) -> Place | None:
        clauses = [] if cited.owner == "other" else self._clauses(cited)
        if len(clauses) != 1:
            return None
        place = self.extent(clauses[0])
        if cited.is_own_clause and not place[0] <= cited.start < place[1]:
            return None
        for label in cited.labels:
            if (narrower := self._subdivision(place, label)) is None:
                break
            place = narrower
        return place

    def _clauses(self, cited: CrossReference) -> list[Clause]:
        here = annex_of(self._frozen.clause_at(cited.start))
        if cited.word in annex_words():
            return [] if cited.within else self._annex(cited.word, cited.number)
        if cited.within and cited.within[0] in annex_words():
            annexes = self._annex(*cited.within)
            return self._in(annexes[0].path, cited.word, cited.number) if len(annexes) == 1 else []
        if cited.within:
            extents = [self.extent(outer) for outer in self._in(here, *cited.within)]
            clauses = self._in(here, cited.word, cited.number) if len(extents) == 1 else []
            return [clause for clause in clauses if extents[0][0] < clause.start < extents[0][1]]
        if cited.owner == "here" or cited.is_own_clause:
            return self._in(here, cited.word, cited.number)
        if self._is_amendment and not here and cited.owner == "unsaid":
            return []  # It may as well be a clause of what is amended.
        scopes = {here} if self._is_amendment and cited.owner == "unsaid" else {"", here}
        return [clause for annex in scopes for clause in self._in(annex, cited.word, cited.number)]

    def _annex(self, word: str, number: str) -> list[Clause]:
        """Schedule 1 is not Exhibit 1."""
        annexes = self._annexes.get(number.lower(), [])[:50]
        return [
            each
            for each in annexes
            if self._text[each.start : each.start + 40].lstrip().lower()[:4] == word[:4]
        ]

    def _in(self, annex: str, word: str, number: str) -> list[Clause]:
        """Article 2 and Section 2 are the same clause only in a text that lacks one of them."""
        clauses = self._numbered.get((annex, number_key(number)), [])[:50]
        is_article = word in every_language().article_words
        alike = [each for each in clauses if each.path.rpartition("/")[2].startswith("art-") == is_article]
        if len(alike) > 1:
            alike = [each for each in alike if (each.number or "")[:1].isdigit() == number[0].isdigit()]
            return alike or clauses
        return alike or clauses

    def _subdivision(self, place: Place, label: str) -> Place | None:
        if place not in self._labels:
            starts: dict[str, list[int]] = {}
            for found in _subdivision().finditer(self._text, place[0] + 1, place[1]):
                starts.setdefault(found[1], []).append(found.start(1) - 1)
            self._labels[place] = starts
        starts = self._labels[place]
        if len(starts.get(label, ())) != 1:
            return None
        start = starts[label][0]
        ends = [
            next((at for at in starts.get(each, ()) if at > start), place[1]) for each in _successors(label)
        ]
        # (i) may follow (h), or be the first item under it, so it ends the stretch only where (ii) is absent.
        return start, place[1] if label == "h" and "ii" in starts else min(ends, default=place[1])


def _is_under(clause: Clause, outer: Clause) -> bool:
    if outer.path == annex_of(outer):
        return annex_of(clause) == outer.path
    return bool(outer.number) and clause.level > outer.level and annex_of(clause) == annex_of(outer)


def _successors(label: str) -> list[str]:
    if label.isdecimal():
        return [str(int(label) + 1)]
    following = [chr(ord(label[0]) + 1) * len(label)] if re.fullmatch(r"(.)\1?", label) else []
    return following + (_ROMAN[_ROMAN.index(label) + 1 :][:1] if label in _ROMAN else [])
