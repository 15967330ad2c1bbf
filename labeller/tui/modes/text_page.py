"""A page to read, scroll and search."""

import re
from collections.abc import Sequence
from typing import NamedTuple, Protocol

from labeller.core.errors import LabellerError
from labeller.tui.lines import Line, thumb_at, wrap
from labeller.tui.mode import Room
from labeller.tui.modes.base import Scrolling
from labeller.tui.modes.prompts import Prompt
from labeller.tui.session import Session
from labeller.tui.widgets.panel import Panel


class Paragraph(Protocol):
    @property
    def text(self) -> str:
        """What a search looks in."""

    def rows(self, width: int) -> list[Line]:
        """At least one."""


class IndentedLine(NamedTuple):
    line: Line
    indent: int = 0
    """Of its later rows."""

    @property
    def text(self) -> str:
        return "".join(text for text, _ in self.line)

    def rows(self, width: int) -> list[Line]:
        return wrap(self.line, width, self.indent)


class TextPage(Scrolling):
    context = "page"

    def __init__(
        self,
        session: Session,
        title: str,
        paragraphs: Sequence[Paragraph],
        start: int = 0,
        room: Room = "body",
    ) -> None:
        """It opens at the paragraph `start`."""
        super().__init__(session)
        self.room = room
        self._title, self._paragraphs = title, paragraphs or [IndentedLine([])]
        self._at = start, 0
        self._query = ""
        self._width, self._height = 76, 20
        self._wrapped: dict[tuple[int, int], list[Line]] = {}

    def _rows(self, index: int) -> list[Line]:
        if (index, self._width) not in self._wrapped:
            rows = self._paragraphs[index].rows(self._width)
            self._wrapped[index, self._width] = [_marked(row, self._query) for row in rows]
        return self._wrapped[index, self._width]

    def _from(self, at: tuple[int, int], count: int) -> list[tuple[int, int]]:
        found: list[tuple[int, int]] = []
        for index in range(at[0], len(self._paragraphs)):
            found += [(index, row) for row in range(len(self._rows(index))) if (index, row) >= at]
            if len(found) >= count:
                break
        return found[:count]

    def wheel(self, rows: int) -> None:
        ahead = self._from(self._at, max(0, rows) + self._height)
        if rows > 0:
            self._at = ahead[max(0, min(rows, len(ahead) - self._height))]
        for _ in range(-rows):
            index, row = self._at
            self._at = (
                (index, row - 1) if row else (index - 1, len(self._rows(index - 1)) - 1) if index else (0, 0)
            )

    def first(self) -> None:
        self._at = 0, 0

    def last(self) -> None:
        self._at = len(self._paragraphs) - 1, len(self._rows(len(self._paragraphs) - 1)) - 1
        self.page_up()

    def search(self) -> None:
        def look_for(query: str) -> None:
            self._query, self._wrapped = query, {}
            if query:
                self._step(0)

        self.session.push(Prompt(self.session, "/", look_for))

    def _step(self, by: int) -> None:
        if not self._query:
            raise LabellerError(f"Nothing is being searched for. {self.key_for('search')} starts a search.")
        words = self._query.lower()
        found = [i for i, paragraph in enumerate(self._paragraphs) if words in paragraph.text.lower()]
        if not found:
            raise LabellerError(f"“{self._query}” is not on this page.")
        earlier, later = [i for i in found if i < self._at[0]], [i for i in found if i >= self._at[0] + by]
        index = (earlier or found)[-1] if by < 0 else (later or found)[0]
        self._at = index, 0
        self.session.say(f"Paragraph {found.index(index) + 1} of {len(found)} with “{self._query}”")

    def next_hit(self) -> None:
        self._step(1)

    def previous_hit(self) -> None:
        self._step(-1)

    def panel(self, width: int, height: int) -> Panel:
        self._width, self._height = min(width, 120), height
        self._at = self._at[0], min(self._at[1], len(self._rows(self._at[0])) - 1)
        shown = self._from(self._at, height)
        thumb = thumb_at(shown[0][0], shown[-1][0] + 1, len(self._paragraphs), height) if shown else range(0)
        return Panel(self._title, [self._rows(index)[row] for index, row in shown], thumb=thumb)


def _marked(line: Line, query: str) -> Line:
    if not query:
        return line
    pattern = re.compile(f"({re.escape(query)})", re.IGNORECASE)
    return [
        (part, "unsure" if n % 2 else style)
        for text, style in line
        for n, part in enumerate(pattern.split(text))
    ]
