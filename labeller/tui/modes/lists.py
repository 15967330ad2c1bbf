"""A list to choose from."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from labeller.core.errors import LabellerError
from labeller.tui.lines import Line, apart, fit, thumb_at, window
from labeller.tui.modes.base import Panel, Scrolling
from labeller.tui.modes.prompts import Filtering
from labeller.tui.session import Session


class Listing(Scrolling):
    """Draws only the lines in view, so the list may be of any length."""

    context = "list"
    room: Literal["detail", "column", "body"] = "column"
    title = ""
    empty = "Nothing matches."

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.cursor = 0
        self._height = 10

    def count(self) -> int:
        raise NotImplementedError

    def lines(self, shown: range, width: int) -> list[Line]:
        raise NotImplementedError

    def narrow(self, text: str) -> None:
        raise NotImplementedError

    def chosen(self, index: int) -> None:
        raise NotImplementedError

    def choose(self) -> None:
        if not self.count():
            raise LabellerError(self.empty)
        self.chosen(self.cursor)

    def filter(self) -> None:
        self.session.push(Filtering(self.session, self.narrow, self.choose))

    def open_typing(self, label: str) -> None:
        self.session.push(self)
        self.session.push(Filtering(self.session, self.narrow, self.choose, label, leave_list=True))

    def switch(self) -> None:
        self.down()

    def wheel(self, rows: int) -> None:
        self.cursor = max(0, min(self.cursor + rows, self.count() - 1))

    def first(self) -> None:
        self.wheel(-self.count())

    def last(self) -> None:
        self.wheel(self.count())

    def panel(self, width: int, height: int) -> Panel:
        self._height, count = height, self.count()
        shown = window(self.cursor, count, height)
        rows = [
            fit(
                [("▶ " if index == self.cursor else "  ", "key"), *line],
                width,
                "cursor" * (index == self.cursor),
            )
            for index, line in zip(shown, self.lines(shown, width - 2), strict=True)
        ]
        note = f"{self.cursor + 1:,} of {count:,}" if count else ""
        thumb = thumb_at(shown.start, shown.stop, count, height)
        return Panel(self.title, rows or [[(self.empty, "dim")]], note, thumb)


class Choice(NamedTuple):
    words: str
    action: Callable[[], None]
    note: str = ""
    style: str = ""


class Menu(Listing):
    def __init__(self, session: Session, title: str, choices: Sequence[Choice], cursor: int = 0) -> None:
        super().__init__(session)
        self.title, self.cursor = title, cursor
        self._all = self.choices = choices

    def count(self) -> int:
        return len(self.choices)

    def narrow(self, text: str) -> None:
        words = text.lower().split()
        found = [
            each for each in self._all if all(word in f"{each.words} {each.note}".lower() for word in words)
        ]
        self.choices = sorted(found, key=lambda each: not each.words.lower().strip().startswith(text.lower()))
        self.cursor = 0
        self.wheel(0)

    def lines(self, shown: range, width: int) -> list[Line]:
        choices = self.choices[shown.start : shown.stop]
        return [apart([(each.words, each.style)], [(each.note, "accent")], width) for each in choices]

    def chosen(self, index: int) -> None:
        self.session.pop()
        self.choices[index].action()
