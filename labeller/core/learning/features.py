"""What is compared between documents: a sentence's words, and the surroundings of a value."""

from bisect import bisect_right
from collections import Counter
from functools import lru_cache
from itertools import chain
from operator import add

from labeller.core.document import FrozenText
from labeller.core.scanning.folding import Place
from labeller.core.scanning.scans import Scans
from labeller.core.scanning.sentences import all_sentences
from labeller.core.values.spelling import lazy, plain

_STEM_LETTERS = 6
_HEADING_WORDS = 7
_UNSPACED = "\u0e00-\u0eff\u3040-\u9fff"

_word = lazy(rf"[^\W\d_{_UNSPACED}]+|\d+|[{_UNSPACED}$€£%]")
_token = lazy(rf"[^\W\d_{_UNSPACED}]+|\d+|[^\s,]")


@lru_cache(maxsize=65536)
def stem(word: str) -> str:
    """It ends in a space, so that two of them added make a pair."""
    return "0 " if word.isdigit() else (word.removesuffix("s") if word[3:] else word)[:_STEM_LETTERS] + " "


def wording(words: str) -> set[str]:
    """The stems of `plain` text, and their pairs."""
    return _with_pairs(_stems(words))


def _stems(words: str) -> list[str]:
    return list(map(stem, _word().findall(words)))


def _with_pairs(stems: list[str]) -> set[str]:
    return {*stems, *map(add, stems, stems[1:])}


def described(*phrases: str) -> set[str]:
    return {feature for phrase in phrases for feature in wording(plain(phrase))}


class Sentences:
    """Every sentence of a text, with its features."""

    def __init__(self, frozen: FrozenText, scans: Scans) -> None:
        self._plain, self._even = scans.plain, scans.even
        self.places = all_sentences(scans.even, [clause.start for clause in frozen.clauses])
        self._starts = [start for start, _ in self.places]
        self.features: list[set[str]] = []
        self.headings: list[set[str]] = []
        self.lengths: list[int] = []
        before: list[str] = []
        for start, end in self.places:
            stems, clause = _stems(self._plain[start:end]), frozen.clause_at(start)
            above = _stems(plain(clause.heading)) if clause and clause.heading else []
            # A heading that the reader did not find is a short sentence before this one.
            heading = {f"#{each}" for each in (*above, *before) if len(each) > 4}
            before = stems if len(stems) <= _HEADING_WORDS else []
            features = _with_pairs(stems)
            features.update(heading)
            features.add(f"@{5 * start // len(self._plain)}")
            if start < 1500:
                features.add("@top")
            self.features.append(features)
            self.headings.append(heading)
            self.lengths.append(len(stems))
        self.frequency = Counter(chain.from_iterable(self.features))

    def index(self, offset: int) -> int:
        return max(0, bisect_right(self._starts, offset) - 1)

    def covered(self, start: int, end: int) -> list[int]:
        """The sentences that lie mostly in a span, or else the one that holds its middle."""
        touched = ((i, *self.places[i]) for i in range(self.index(start), self.index(end - 1) + 1))
        inside = [i for i, a, b in touched if 2 * (min(b, end) - max(a, start)) > b - a]
        return [i for i in inside if self.lengths[i] > 3] or [self.index((start + end) // 2)]

    def lead(self, start: int) -> str:
        """The two words before a value."""
        return " ".join(self._plain[max(0, start - 40) : start].split()[-2:])

    def surroundings(self, start: int, end: int) -> list[str]:
        """A value's neighbours, heading, place in the document and shape, and the value itself."""
        before = list(map(stem, _token().findall(self._plain[max(0, start - 160) : start])))[:-19:-1]
        after = list(map(stem, _token().findall(self._plain[end : end + 100])))[:10]
        own = self._plain[start:end].split()
        features = [
            *("<" + "".join(before[:count]) for count in (1, 2, 3)),
            *(">" + "".join(after[:count]) for count in (1, 2, 3)),
            *(f"l {each}" for each in before[:6]),
            *(f"L {each}" for each in before),
            *(f"R {each}" for each in after),
            *self.headings[self.index(start)],
            *(f"@<{limit}" for limit in (300, 1000, 3000) if start < limit),
            f"@{5 * start // len(self._plain)}",
            f"words {min(len(own), 6)}",
            f"shape {_shape(self._even[start:end])}",
            f"= {' '.join(own)[:80]}",
            *(f"has {each}" for each in _stems(" ".join(own[:8]))),
        ]
        return list(dict.fromkeys(features))

    def weightiest(self, index: int, weights: dict[str, float]) -> Place:
        """The few words of a sentence that count most."""
        words = list(_word().finditer(self._plain, *self.places[index]))
        stems = [stem(word[0]) for word in words]
        if len(words) < 3:
            return self.places[index]

        def weight(at: int) -> float:
            return sum(weights.get(each, 0) for each in sorted(_with_pairs(stems[at : at + 3])))

        first = max(range(len(words) - 2), key=weight)
        return words[first].start(), words[first + 2].end()


def _shape(words: str) -> str:
    kinds = ("0" if c.isdigit() else "A" if c.isupper() else "a" if c.isalpha() else c for c in words[:40])
    return "".join(dict.fromkeys(kind for kind in kinds if not kind.isspace()))
