"""A list to choose from."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from textual.fuzzy import FuzzySearch

from labeller.core.errors import LabellerError
from labeller.tui.lines import Line, apart
from labeller.tui.mode import Room
from labeller.tui.modes.base import Scrolling
from labeller.tui.modes.prompts import Filtering
from labeller.tui.session import Session
from labeller.tui.widgets.options import list_panel
from labeller.tui.widgets.panel import Panel


class ListMode(Scrolling):
    """Asks only for the lines in view, so the list may be of any length."""

    context = "list"
    room: Room = "column"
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

    def click(self, index: int) -> None:
        self.wheel(index - self.cursor)
        self.choose()

    def above(self, width: int) -> list[Line]:
        return []

    def beneath(self) -> list[Line]:
        return []

    def panel(self, width: int, height: int) -> Panel:
        self._height, count = height, self.count()
        if not count:
            return Panel(self.title, [[(self.empty, "dim")]])
        panel = list_panel(
            self.title,
            height,
            count=count,
            cursor=self.cursor,
            lines=lambda shown: self.lines(shown, width - 2),
            click=self.click,
            above=self.above(width - 2),
            below=self.beneath(),
        )
        return panel._replace(note=f"{self.cursor + 1:,} of {count:,}")


class MenuItem(NamedTuple):
    words: str
    action: Callable[[], None]
    note: str = ""
    style: str = ""


class Menu(ListMode):
    def __init__(self, session: Session, title: str, choices: Sequence[MenuItem], cursor: int = 0) -> None:
        super().__init__(session)
        self.title, self.cursor = title, cursor
        self._all = self.choices = choices
        self._fuzzy = FuzzySearch()

    def count(self) -> int:
        return len(self.choices)

    def narrow(self, text: str) -> None:
        ranked = []
        for each in self._all:
            # Word by word: they may come in any order, and the matcher's time explodes on a long query.
            scores = [self._fuzzy.match(word, f"{each.words} {each.note}")[0] for word in text.split()]
            if all(scores):
                starts = each.words.lower().strip().startswith(text.lower())
                ranked.append(((not starts, -sum(scores)), each))
        self.choices = [each for _, each in sorted(ranked, key=lambda pair: pair[0])]
        self.cursor = 0
        self.wheel(0)

    def lines(self, shown: range, width: int) -> list[Line]:
        choices = self.choices[shown.start : shown.stop]
        return [apart([(each.words, each.style)], [(each.note, "accent")], width) for each in choices]

    def chosen(self, index: int) -> None:
        self.session.pop()
        self.choices[index].action()
