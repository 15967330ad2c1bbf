"""Pairing the words of two readings of one file."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence

from msgspec.structs import replace
from rapidfuzz.distance import Levenshtein, Opcode

from labeller.core.boxes import PageBoxes, TextBox

_WORD = re.compile(r"\S+")
_SHORTEST_RUN = 3
"""Fewer words in a row may agree by chance, as where two columns were read in another order."""
_LONG_WORD = 20
"""In scripts without spaces, one such word is a whole phrase."""


def _steps(old: Sequence[str], new: Sequence[str]) -> list[Opcode]:
    numbers: dict[str, int] = {}
    one, other = ([numbers.setdefault(word, len(numbers)) for word in words] for words in (old, new))
    # The hint makes the time grow with the differences, and not with the square of the length.
    return list(Levenshtein.opcodes(one, other, score_hint=64))


def share_in_common(old: Sequence[str], new: Sequence[str]) -> float:
    """Of the shorter one's words, those that the other has in the same order."""
    common = sum(step.src_end - step.src_start for step in _steps(old, new) if step.tag == "equal")
    return common / min(len(old), len(new)) if old and new else 1.0


class Alignment:
    def __init__(self, old: str, new: str) -> None:
        self._old, self._new = old, new
        self._old_words, self._new_words = ([m.span() for m in _WORD.finditer(text)] for text in (old, new))
        self._steps = _steps(old.split(), new.split())
        self._runs = [step for step in self._steps if step.tag == "equal" and self._is_sure(step)]

    def _is_sure(self, run: Opcode) -> bool:
        length = self._old_words[run.src_end - 1][1] - self._old_words[run.src_start][0]
        return run.src_end - run.src_start >= _SHORTEST_RUN or length >= _LONG_WORD or len(self._steps) == 1

    def in_new(self, start: int, end: int) -> tuple[int, int] | None:
        """Where a span of the old text is now. None unless all its words are there, side by side."""
        first = bisect_right(self._old_words, start, key=lambda word: word[1])
        last = bisect_right(self._old_words, end - 1, key=lambda word: word[0]) - 1
        index = bisect_right(self._runs, first, key=lambda run: run.src_start) - 1
        if index < 0 or not first <= last < self._runs[index].src_end:
            return None
        shift = self._runs[index].dest_start - self._runs[index].src_start
        return (
            self._new_words[first + shift][0] + max(0, start - self._old_words[first][0]),
            self._new_words[last + shift][1] - max(0, self._old_words[last][1] - end),
        )

    def old_boxes(self, new: PageBoxes) -> PageBoxes:
        """The new text's boxes, for the old. A word that the new one lacks has none."""
        return PageBoxes(new.pages, list(self._moved(new.text_boxes)))

    def _moved(self, boxes: Sequence[TextBox]) -> Iterator[TextBox]:
        index = 0
        for run in self._runs:
            old, new = (
                self._old_words[run.src_start : run.src_end],
                self._new_words[run.dest_start : run.dest_end],
            )
            for (old_start, _), (start, end) in zip(old, new, strict=True):
                while index < len(boxes) and boxes[index].end <= start:
                    index += 1
                for place in range(index, len(boxes)):
                    if (one := boxes[place]).start >= end:
                        break
                    first, last, shift = max(start, one.start), min(end, one.end), old_start - start
                    edges = one.edges[first - one.start : last - one.start - 1]
                    yield replace(
                        one, start=first + shift, end=last + shift, box=one.part(first, last), edges=edges
                    )

    def _differences(self) -> Iterator[tuple[str, str]]:
        old, new = self._old.split(), self._new.split()
        gone: list[str] = []
        come: list[str] = []
        for step in self._steps:
            if step.tag != "equal":
                gone += old[step.src_start : step.src_end]
                come += new[step.dest_start : step.dest_end]
            if (gone or come) and (step.tag == "equal" or step is self._steps[-1]):
                yield " ".join(gone), " ".join(come)
                gone, come = [], []

    def first_difference(self) -> tuple[str, str] | None:
        """The old words and the new. None where only the spacing differs."""
        return next(self._differences(), None)

    def is_rewording(self) -> bool:
        """Whether words were only exchanged for others. A reader leaves out, adds, reorders and renumbers."""
        differences = list(self._differences())
        if not all(gone and come and (gone + come).isascii() for gone, come in differences):
            return False
        starts = (self._old_words[step.src_start][0] for step in self._steps if step.tag == "replace")
        if all(start == 0 or self._old[start - 1] in "\n\t" for start in starts):
            return False
        gone, come = (Counter(filter(str.isalnum, "".join(side))) for side in zip(*differences, strict=True))
        return bool(gone - come and come - gone)
