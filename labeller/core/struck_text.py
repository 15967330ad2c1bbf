"""Whether a quote or a value rests on words that the page crosses out."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple
from weakref import WeakKeyDictionary

from labeller.core.field_types import type_of
from labeller.core.field_types.base import ranked_places
from labeller.core.finding import Finder, can_locate
from labeller.core.layout import Struck
from labeller.core.plain_text import one_line
from labeller.core.scanning.folding import Place, fold, is_whole
from labeller.core.scanning.near_quotes import nearest
from labeller.core.scanning.once import once
from labeller.core.scanning.scans import Scans
from labeller.core.schema import Field, Value
from labeller.core.values.spelling import lazy, lower, plain

_MOST_HITS = 200
_word = lazy(r"\w*")
_token = lazy(r"\w+(?:[.,]\d+)*")


class StruckUse(NamedTuple):
    struck: Struck
    note: str


class _Restored:
    """The text with its struck words put back.

    What was inserted is not known, so "$[25]40,000,000" is read in each `way`: "joined", as a model that
    ignores the mark saw it; "apart", as "$25 40,000,000"; and "instead" of the next word, as "$25,000,000".
    """

    def __init__(self, finder: Finder, way: str) -> None:
        self._frozen, self._conventions = finder.frozen, finder.conventions
        text, pieces, done, length = self._frozen.text, [], 0, 0
        self._places: list[Place] = []
        for struck in self._frozen.layout.struck:
            live = text[done : struck.at]
            gap = " " if way == "apart" else ""
            live += gap * text[struck.at - 1 : struck.at].isalnum()
            pieces += [live, struck.text, gap]
            start = length + len(live)
            self._places.append(
                (start + len(struck.text) - len(struck.text.lstrip()), start + len(struck.text.rstrip()))
            )
            length, done = start + len(struck.text) + len(gap), max(done, struck.at)
            if way == "instead" and struck.text[-1:].isalnum() and (word := _word().match(text, done)):
                done = word.end()
        self.text = "".join([*pieces, text[done:]])

    @once
    def scans(self) -> Scans:
        return Scans(self.text, self._conventions)

    def struck_in(self, places: Iterable[Place]) -> Iterator[Struck]:
        for start, end in islice(places, _MOST_HITS):
            index = bisect_right(self._places, start, key=lambda place: place[1])
            while index < len(self._places) and self._places[index][0] < end:
                yield self._frozen.layout.struck[index]
                index += 1


_restored: WeakKeyDictionary[Finder, list[_Restored]] = WeakKeyDictionary()


def _readings(finder: Finder) -> list[_Restored]:
    if finder not in _restored:
        _restored[finder] = [_Restored(finder, way) for way in ("apart", "joined", "instead")]
    return _restored[finder]


def struck_uses(finder: Finder, field: Field, value: Value, quotes: Sequence[str]) -> list[StruckUse]:
    """One for each quote, and each part of the value, that stands only in struck text."""
    quoted = (_quoted(finder, words) for words in dict.fromkeys(quotes) if words.strip())
    uses = [StruckUse(each, f"it quotes struck text: {_shown(each)}") for each in quoted if each]
    if value is None or type_of(field).is_verbatim:
        return uses
    for part, item in type_of(field).searched_parts(field, value):
        if can_locate(part) and not ranked_places(finder.scans, part, item):
            found = (s for r in _readings(finder) for s in r.struck_in(ranked_places(r.scans, part, item)))
            if struck := next(found, None):
                uses.append(StruckUse(struck, f"its value stands only in struck text: {_shown(struck)}"))
    return list({use.struck: use for use in reversed(uses)}.values())[::-1]


def _shown(struck: Struck) -> str:
    return f"“{one_line(struck.text, 60)}”"


def _whole_places(scans: Scans, words: str) -> Iterator[Place]:
    places = scans.folded.find(lower(fold(words)), any_case=True)
    return (place for place in places if is_whole(scans.text, *place))


def _quoted(finder: Finder, words: str) -> Struck | None:
    if next(_whole_places(finder.scans, words), None):
        return None
    readings = _readings(finder)
    exact = (struck for each in readings for struck in each.struck_in(_whole_places(each.scans, words)))
    return next(exact, None) or _nearly_quoted(finder.scans, readings[0], words)


def _nearly_quoted(live: Scans, restored: _Restored, words: str) -> Struck | None:
    """A quote of the earlier wording lacks what was inserted. It has words that are only struck."""
    near = nearest(restored.scans.plain, words, (0, len(restored.text)))
    if near is None:
        return None
    quoted = set(_token().findall(plain(words)))
    for struck in restored.struck_in([(near.start, near.end)]):
        own = _token().findall(plain(struck.text))
        around = live.plain[max(0, struck.at - len(words)) : struck.at + len(words)]
        only_struck = quoted.intersection(own).difference(_token().findall(around))
        if only_struck and 2 * len(quoted.intersection(own)) >= min(len(set(own)), len(quoted)):
            return struck
    return None
