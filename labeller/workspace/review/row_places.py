"""Where a row stands in the text, and the values and places near it."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator

from labeller.core.defined_values import defined_values
from labeller.core.document import Span
from labeller.core.field_types import type_of, value_key
from labeller.core.field_types.base import ScoredCandidate, ranked_places
from labeller.core.finding import Finder
from labeller.core.learning.weights import Learned
from labeller.core.parts import value_at
from labeller.core.scanning.folding import Place
from labeller.core.schema import Value
from labeller.workspace.review.cell_views import MOST_CANDIDATES, Candidate
from labeller.workspace.review.row_lists import Column, RowList

_LONGEST_LINE = 300
"""A longer line is a paragraph, and no row of a table."""
_NEAR = 200
"""Characters. A place further from its row is never evidence unless the annotator chooses it."""
_LOOKED_AT = 30


class RowPlaces:
    """It answers for the row in focus."""

    def __init__(
        self,
        rows: RowList,
        finder: Finder | None,
        learned: Callable[[Column], Learned | None] = lambda _: None,
    ) -> None:
        self._rows, self._finder, self._learned = rows, finder, learned
        self._mentions: dict[str, list[ScoredCandidate]] = {}

    def place(self) -> Place | None:
        """The lines of its evidence, or else the line beside that of the nearest row that has any."""
        rows, cursor = self._rows.rows, self._rows.cursor
        if self._finder is None:
            return None
        for index in (*range(min(cursor, len(rows) - 1), -1, -1), *range(cursor + 1, len(rows))):
            if spans := rows[index].evidence:
                # One value may stand far from the rest, as a currency does in a heading.
                middle = sorted(span.start for span in spans)[len(spans) // 2]
                near = [span for span in spans if abs(span.start - middle) <= _NEAR]
                start, end = self._lines(min(s.start for s in near), max(s.end for s in near))
                if index == cursor:
                    return start, end
                beside = min(end + 1, len(self._finder.frozen.text)) if index < cursor else max(start - 1, 0)
                return self._lines(beside, beside)
        return None

    def _lines(self, start: int, end: int) -> Place:
        text = self._finder.frozen.text if self._finder else ""
        before = text.rfind("\n", max(0, start - _LONGEST_LINE), start)
        after = text.find("\n", end, end + _LONGEST_LINE)
        return before + 1 if before >= 0 else start, after if after >= 0 else end

    def candidates(self, column: Column) -> list[Candidate]:
        """A type's options in their order. Otherwise what others have for it, then what stands nearest."""
        row, field = self._rows.in_focus(), column.field
        if options := type_of(field).options(field):
            return [Candidate(option) for option in options[:MOST_CANDIDATES]]
        own = value_at(row.value, column.key_path)
        taken = (
            {value_key(field, own)} if type(own) in type_of(field).holds and row.spans_of(column) else set()
        )
        found = []
        for candidate in (*self._of_others(column), *self._defined(column), *self._nearest(column)):
            if (key := value_key(field, candidate.value)) not in taken:
                taken.add(key)
                found.append(candidate)
        return found[:MOST_CANDIDATES]

    def _of_others(self, column: Column) -> Iterator[Candidate]:
        row = self._rows.in_focus()
        for version in row.versions:
            value = value_at(version.value, column.key_path)
            if type(value) in type_of(column.field).holds and value != value_at(row.value, column.key_path):
                spans = (span for span in version.evidence if (span.part or "") == column.path)
                evidence = tuple(Span(s.start, s.end, s.quote, s.clause) for s in spans)
                yield Candidate(value, evidence, version.sources)

    def _defined(self, column: Column) -> list[Candidate]:
        finder, evidence = self._finder, self._rows.in_focus().spans_of(column)
        found = defined_values(finder, column.field, evidence, self._scored(finder, column)) if finder else []
        return [Candidate(value, (span,)) for value, span in found]

    def _scored(self, finder: Finder, column: Column) -> list[ScoredCandidate]:
        if column.path not in self._mentions:
            found = finder.ranking(column.field, self._learned(column)).every_place()
            self._mentions[column.path] = sorted(found, key=lambda each: each[1])
        return self._mentions[column.path]

    def _nearest(self, column: Column) -> list[Candidate]:
        if (finder := self._finder) is None:
            return []
        mentions, place = self._scored(finder, column), self.place()
        if place is None:
            best = sorted(mentions, key=lambda each: -each[0])[:_LOOKED_AT]
        else:
            at = bisect_left(mentions, place[0], key=lambda each: each[1])
            near = mentions[max(0, at - _LOOKED_AT) : at + _LOOKED_AT]
            usual, text = self._spellings(column), finder.frozen.text

            def rank(each: ScoredCandidate) -> tuple[bool, bool, int]:
                distance = _distance(place, each[1])
                return distance > 0, _spelling(text[each[1] : each[2]]) not in usual, distance

            best = sorted(near, key=rank)
        return [Candidate(value, (finder.frozen.span(start, end),)) for _, start, end, value in best]

    def _spellings(self, column: Column) -> set[str]:
        """How the rows around write this column, which tells an amount from the number of its row."""
        rows, cursor = self._rows.rows, self._rows.cursor
        around = rows[max(0, cursor - 3) : cursor + 4]
        return {_spelling(span.quote) for row in around for span in row.spans_of(column)}

    def ways_to_back(self, column: Column, value: Value) -> list[tuple[Span, ...]]:
        """Best first. Giving no evidence comes before a place far from the row, or that of another row."""
        finder, place = self._finder, self.place()
        if finder is None or value is None:
            return [()]
        places = ranked_places(finder.scans, column.field, value)
        if place and type_of(self._rows.item).has_keys:
            others = {s.start for row in self._rows.rows if row is not self._rows.row for s in row.evidence}
            places = sorted(places, key=lambda each: _distance(place, each[0]))
            near = [each for each in places if _distance(place, each[0]) <= _NEAR and each[0] not in others]
        else:
            near = places
        far = [each for each in places[:_LOOKED_AT] if each not in near]
        return [(finder.frozen.span(*each),) if each else () for each in (*near[:_LOOKED_AT], None, *far)]


def _spelling(words: str) -> str:
    return re.sub(r"[^\W\d]+", "a", re.sub(r"\d[\d.,]*", "0", words))


def _distance(place: Place, offset: int) -> int:
    return max(place[0] - offset, offset - place[1], 0)
