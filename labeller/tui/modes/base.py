"""What every mode has."""

from typing import ClassVar, Literal, NamedTuple

from labeller.core.document import Span
from labeller.core.errors import LabellerError
from labeller.tui.bindings import ACTIONS, BINDINGS, DIGITS, Binding, key_name
from labeller.tui.line_editor import LineEditor
from labeller.tui.lines import Line
from labeller.tui.session import Session
from labeller.tui.text_pane import Highlight


class Panel(NamedTuple):
    title: str
    rows: list[Line]
    note: str = ""
    thumb: range = range(0)


class Mode:
    context: ClassVar[str]
    """Its part of the table of bindings."""
    room: Literal["detail", "column", "body"] = "detail"
    """Where its panel goes: under the fields, in their place, or across the screen."""
    editor: LineEditor | None = None
    """Gets the keys that have no binding."""
    busy = False
    """Whether it needs `tick` to be called."""

    def __init__(self, session: Session) -> None:
        self.session = session

    def press(self, key: str) -> None:
        if action := ACTIONS[self.context].get(key):
            getattr(self, action)(*([int(key)] if key in DIGITS else []))
        elif self.editor and self.editor.press(key):
            self.edited()
        elif key == "f1":
            self.help()
        else:
            raise LabellerError(
                f"{key_name(key)} does nothing here. {'F1' if self.editor else '?'} lists the keys."
            )

    def paste(self, text: str) -> None:
        if self.editor is None:
            raise LabellerError("Nothing here takes pasted text. c opens the editor, and / the search.")
        self.editor.insert(" ".join(text.split()))
        self.edited()

    def edited(self) -> None:
        """The editor's text may have changed."""

    def tick(self) -> list[str]:
        """Returns keys that were held back and are now due."""
        return []

    def needs_findings(self, key: str) -> bool:
        """Whether the key waits until the candidates are ranked and drawn."""
        return False

    def unsent(self) -> str | None:
        """What would be lost on quitting now."""
        return None

    def bindings(self) -> list[Binding]:
        return BINDINGS[self.context]

    def below(self) -> "Mode":
        modes = self.session.modes
        return modes[modes.index(self) - 1]

    def panel(self, width: int, height: int) -> Panel:
        raise NotImplementedError

    def aside(self, width: int, height: int) -> Panel | None:
        """What stands in place of the field's rules."""
        return None

    def prompt(self, width: int) -> Line | None:
        """What stands in the message line when there is no message."""
        return None

    def highlights(self) -> list[Highlight]:
        hits = self.session.hits
        return [*self.session.focus.highlights(), *(hits.highlights() if hits else ())]

    def drag(self, span: Span) -> None:
        """The mouse has selected this."""

    def wheel(self, rows: int) -> None:
        """The wheel has turned over the panel."""

    def back(self) -> None:
        self.session.pop()

    def help(self) -> None:
        from labeller.tui.modes.pages import help_page

        self.session.push(help_page(self.session, self))

    def scroll_text(self, rows: int) -> None:
        if self.session.pane:
            self.session.pane.scroll(rows)

    def page_down(self) -> None:
        self.scroll_text(self.session.pane_size[1] - 2)

    def page_up(self) -> None:
        self.scroll_text(2 - self.session.pane_size[1])


class Scrolling(Mode):
    """A panel that the keys move as the wheel does."""

    _height: int
    """Of the panel, when it was last drawn."""

    def down(self) -> None:
        self.wheel(1)

    def up(self) -> None:
        self.wheel(-1)

    def page_down(self) -> None:
        self.wheel(self._height - 1)

    def page_up(self) -> None:
        self.wheel(1 - self._height)
