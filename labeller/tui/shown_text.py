"""Frozen text as the pane draws it, with struck text in its place, and the way between their offsets."""

import re
from bisect import bisect_left, bisect_right
from itertools import accumulate

from labeller.core.document import FrozenText
from labeller.core.layout import Layout, Struck, Table
from labeller.core.scanning.folding import Place

_BREAK_IN_SENTENCE = re.compile(
    r"\n(?<=[^\n]\n)(?:(?=[a-zß-öø-ÿ”’),;.])(?![a-z]{1,4}[.)]\s)|(?<=[“(]\n)(?!\n))"
)
_FLOWED = 400_000


class ShownText:
    def __init__(self, frozen: FrozenText) -> None:
        text, layout = _flowed(frozen), frozen.layout
        self._at = [struck.at for struck in layout.struck]
        marked = [_marked(struck, layout, text) for struck in layout.struck]
        self._added = list(accumulate(map(len, marked), initial=0))
        self._starts = [at + added for at, added in zip(self._at, self._added, strict=False)]
        live = (text[start:end] for start, end in zip([0, *self._at], [*self._at, len(text)], strict=True))
        self.text = "".join(piece for pair in zip(live, [*marked, ""], strict=True) for piece in pair)
        self.tables = tuple(map(self._table, layout.tables)) if marked else layout.tables

    def _table(self, table: Table) -> Table:
        """Struck paragraphs before a table stay outside it, and struck words of its outer cells inside."""
        start, first = self.before(table.start), self.at(table.start)
        return Table(self.text.rfind("\n", start, first) + 1 or start, self.at(table.end), table.header_rows)

    def at(self, offset: int) -> int:
        """Where a character of the frozen text is."""
        return offset + self._added[bisect_right(self._at, offset)]

    def before(self, offset: int) -> int:
        """Ahead of any struck text that stands before that character."""
        return offset + self._added[bisect_left(self._at, offset)]

    def offset(self, shown: int) -> int:
        """In the frozen text. All of a struck passage is the one place where it stood."""
        index = bisect_right(self._starts, shown)
        return max(self._at[index - 1], shown - self._added[index]) if index else shown

    def struck_in(self, start: int, end: int) -> list[Place]:
        indexes = range(max(0, bisect_right(self._starts, start) - 1), bisect_left(self._starts, end))
        places = ((self._starts[index], self._at[index] + self._added[index + 1]) for index in indexes)
        find, last = self.text.find, self.text.rfind
        return [(find("[-", *place), last("-]", *place) + 2) for place in places if place[1] > start]


def _flowed(frozen: FrozenText) -> str:
    """With offsets unchanged: a line break inside a sentence shows as a space."""
    text, layout = frozen.text, frozen.layout

    def joined(found: re.Match[str]) -> str:
        return "\n" if layout.table_at(found.start()) or layout.table_at(found.end()) else " "

    return _BREAK_IN_SENTENCE.sub(joined if layout.tables else " ", text[:_FLOWED]) + text[_FLOWED:]


def _marked(struck: Struck, layout: Layout, text: str) -> str:
    """In brackets, since a terminal may have neither colour nor strike-through."""
    words = struck.text.strip()
    before, _, after = struck.text.partition(words) if words else ("", "", "")
    is_whole_lines = "\n" in after and text[struck.at - 1 : struck.at] in ("", "\n")
    is_whole_lines |= "\n" in before and struck.at == len(text)
    if layout.table_at(struck.at) and not is_whole_lines:
        # A tab or a line break would move the cells after it out of their columns.
        return f"{' ' * bool(before)}[-{' '.join(words.split())}-]{' ' * bool(after)}"
    return f"{before}[-{words}-]{after}"
