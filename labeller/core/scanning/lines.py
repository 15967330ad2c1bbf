"""The lines of a text, and the blocks that empty lines part it into."""

from bisect import bisect_right
from itertools import accumulate


class Lines:
    def __init__(self, text: str) -> None:
        self._lines = text.split("\n")
        self._ends = list(accumulate(len(line) + 1 for line in self._lines))
        self._blocks = list(accumulate(not line.strip() for line in self._lines))

    def number(self, offset: int) -> int:
        return bisect_right(self._ends, offset)

    def block(self, line: int) -> int:
        return self._blocks[line]

    def is_wrapped(self, line: int) -> bool:
        """Whether it is part of running text, in which a line break means nothing."""
        words = self._lines[line].split()
        return sum(word.isalpha() and word.islower() for word in words) * 2 > len(words)
