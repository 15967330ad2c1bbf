"""What the session and the layout ask of a mode. The modes themselves are in `modes`."""

from typing import ClassVar, Literal

from labeller.core.document import Span
from labeller.tui.bindings import ACTIONS, BINDINGS, Binding, key_for, key_name
from labeller.tui.line_editor import LineEditor
from labeller.tui.lines import Line
from labeller.tui.text_pane import Highlight
from labeller.tui.widgets.panel import Panel

Room = Literal["detail", "column", "wide", "body"]
"""Where a mode's panel goes: under the fields, in their place, under the text, or over everything."""


class Mode:
    context: ClassVar[str]
    """Its part of the table of bindings."""
    room: Room = "detail"
    editor: LineEditor | None = None
    """Gets the keys that have no binding."""
    busy = False
    """Whether it needs `tick` to be called."""
    selects = False
    """Whether its keys move a selection in the text."""

    @property
    def takes_drags(self) -> bool:
        return type(self).drag is not Mode.drag

    @property
    def editing(self) -> bool:
        """Whether it holds typing that a mistaken Escape would leave."""
        return self.editor is not None

    def bindings(self) -> list[Binding]:
        return BINDINGS[self.context]

    def action_of(self, key: str) -> str | None:
        return ACTIONS[self.context].get(key)

    def key_for(self, action: str) -> str:
        return key_for(action, self.context)

    @property
    def help_key(self) -> str:
        """F1 works in a mode that has no key for it."""
        return key_name(next((key for key, does in ACTIONS[self.context].items() if does == "help"), "f1"))

    def do(self, action: str) -> None:
        """What its key does, whichever that is."""
        getattr(self, action)()

    def press(self, key: str) -> None:
        raise NotImplementedError

    def paste(self, text: str) -> None:
        raise NotImplementedError

    def back(self) -> None:
        raise NotImplementedError

    def tick(self) -> list[str]:
        """Returns keys that were held back and are now due."""
        return []

    def needs_findings(self, action: str | None) -> bool:
        """Whether its key waits until the candidates are ranked and drawn."""
        return False

    def unsent(self) -> str | None:
        """What would be lost on quitting now."""
        return None

    def panel(self, width: int, height: int) -> Panel:
        raise NotImplementedError

    def lines_wanted(self, height: int) -> int:
        """For a wide panel, out of the lines that it shares with the text."""
        return height // 2

    def aside(self, width: int, height: int) -> Panel | None:
        """What stands in place of the field's rules."""
        return None

    def prompt(self, width: int) -> Line | None:
        """What stands in the message line when there is no message."""
        return None

    def highlights(self) -> list[Highlight]:
        return []

    def drag(self, span: Span) -> None:
        """The mouse has selected this."""

    def wheel(self, rows: int) -> None:
        """The wheel has turned over the panel."""
