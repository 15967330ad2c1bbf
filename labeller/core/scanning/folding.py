"""Text without the differences that printing makes, and the way back to its offsets."""

from bisect import bisect_right
from collections.abc import Iterator

from labeller.core.scanning.once import once
from labeller.core.values.spelling import even, lazy, lower

Place = tuple[int, int]

_EXPANDED = {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st", "…": "..."}
_LIGATURES = "".join(_EXPANDED)
_UNSEEN = "\xad\u200b\u2060\ufeff"
_LETTER = r"[^\W\d_]"
# It starts with a plain set of characters so that the engine can skip all others.
_uneven = lazy(
    rf"[\s\-{_UNSEEN}{_LIGATURES}](?:(?<=\s)[\s{_UNSEEN}]++|(?<=[^\S \n])|(?<=\xad) *+\n\s*+"
    rf"|(?<=[{_UNSEEN}{_LIGATURES}])|(?<=\w-)\s*+(?={_LETTER}))"
)
_hyphen = lazy(rf"(?<=\w)(-\s*+)(?={_LETTER})")


class Folded:
    """One space for each run of whitespace, typewriter punctuation, and no hyphens inside words."""

    def __init__(self, text: str) -> None:
        text = even(text)
        pieces: list[str] = []
        # Each stretch that was copied unchanged starts here in the folded text, and here in the original.
        self._starts, self._origins = [0], [0]
        # Where the replacement in front of that stretch started in the original.
        self._replaced = [0]
        done = length = 0
        for found in _uneven().finditer(text):
            start, end = found.span()
            first = text[start]
            replacement = " " if first.isspace() else _EXPANDED.get(first, "")
            pieces += (text[done:start], replacement)
            length += start - done + len(replacement)
            self._starts.append(length)
            self._origins.append(end)
            self._replaced.append(start)
            done = end
        pieces.append(text[done:])
        self.text = "".join(pieces).replace("\n", " ")

    @once
    def lower(self) -> str:
        return lower(self.text)

    def _origin(self, offset: int) -> int:
        index = bisect_right(self._starts, offset)
        origin = self._origins[index - 1] + offset - self._starts[index - 1]
        return min(origin, self._replaced[index]) if index < len(self._starts) else origin

    def place(self, start: int, end: int) -> Place:
        """Where a stretch of the folded text stands in the original."""
        return self._origin(start), self._origin(end - 1) + 1

    def offset(self, origin: int) -> int:
        """A folded offset at or just before an original one."""
        index = bisect_right(self._origins, origin)
        offset = self._starts[index - 1] + origin - self._origins[index - 1]
        return min(offset, self._starts[index]) if index < len(self._starts) else offset

    def find(self, folded: str, *, any_case: bool = False, within: Place | None = None) -> Iterator[Place]:
        """The original places of words that are already folded."""
        text = self.lower if any_case else self.text
        start, end = (
            (self.offset(within[0]), self.offset(within[1]) + len(folded) - 1) if within else (0, None)
        )
        return (self.place(*place) for place in find_all(text, folded, start, end))


def find_all(text: str, words: str, start: int = 0, end: int | None = None) -> Iterator[Place]:
    while words and (start := text.find(words, start, end)) >= 0:
        yield start, start + len(words)
        start += len(words)


def fold(text: str) -> str:
    return Folded(text).text.strip()


def _hyphens(text: str) -> dict[int, str]:
    """Each hyphen that folding drops, with the space after it, by its folded offset."""
    pieces = _hyphen().split(even(text).strip())
    offset, hyphens = 0, {}
    for before, hyphen in zip(pieces[::2], pieces[1::2], strict=False):
        offset += len(fold(before))
        hyphens[offset] = hyphen
    return hyphens


def same_hyphens(quote: str, found: str) -> bool:
    """Whether words that fold alike differ in hyphens only at line ends: "resign" is not "re-sign"."""
    ours, theirs = _hyphens(quote), _hyphens(found)
    pairs = ((ours.get(offset, ""), theirs.get(offset, "")) for offset in ours.keys() | theirs.keys())
    return all(bool(a) == bool(b) or "\n" in a + b for a, b in pairs)


def is_whole(text: str, start: int, end: int) -> bool:
    """Whether a place cuts no word in two. Scripts without spaces have no such cuts."""
    return not any(
        0 < edge < len(text) and (pair := text[edge - 1 : edge + 1]).isalnum() and max(pair) < "\u0e00"
        for edge in (start, end)
    )
