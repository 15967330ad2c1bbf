"""What the modes share: a session to act on, and keys looked up in the table of bindings."""

from labeller.core.errors import LabellerError
from labeller.core.plain_text import counted
from labeller.tui.bindings import NUMBERED, key_for, key_name
from labeller.tui.mode import Mode
from labeller.tui.session import Session
from labeller.tui.text_pane import Highlight


class SessionMode(Mode):
    def __init__(self, session: Session) -> None:
        self.session = session

    def press(self, key: str) -> None:
        if action := self.action_of(key):
            if action in NUMBERED:
                getattr(self, action)(int(key))
            else:
                self.do(action)
        elif self.editor and self.editor.press(key):
            self.edited()
        elif key == "f1":
            self.help()
        else:
            raise LabellerError(f"{key_name(key)} does nothing here. {self.help_key} lists the keys.")

    def paste(self, text: str) -> None:
        if self.editor is None:
            raise LabellerError(
                f"Nothing here takes pasted text. {key_for('correct')} opens the editor, "
                f"and {key_for('search')} the search."
            )
        self.editor.insert(" ".join(text.split()))
        self.edited()

    def edited(self) -> None:
        """The editor's text may have changed."""

    def below(self) -> Mode:
        modes = self.session.modes
        return modes[modes.index(self) - 1]

    def highlights(self) -> list[Highlight]:
        hits = self.session.hits
        return [*self.session.focus.highlights(), *(hits.highlights() if hits else ())]

    def back(self) -> None:
        self.session.pop()

    def help(self) -> None:
        self.session.push(self.session.common_modes.help(self.session))

    def look_up(self) -> None:
        self.session.common_modes.look_up(self.session)

    def follow_reference(self) -> None:
        self.session.common_modes.follow_reference(self.session)

    def retrace(self) -> None:
        pane = self.session.pane
        if pane is None or (left := pane.retrace()) is None:
            follow = self.key_for("follow_reference")
            raise LabellerError(f"There is no jump to go back from. {follow} follows a reference.")
        self.session.say(
            f"Back, with {counted(left, 'jump')} before this." if left else "Back where you began."
        )

    def page_down(self) -> None:
        self.session.scroll_text(self.session.pane_size[1] - 2)

    def page_up(self) -> None:
        self.session.scroll_text(2 - self.session.pane_size[1])

    def next_text(self) -> None:
        self.session.next_text()

    def table_left(self) -> None:
        self._scroll_table(-1)

    def table_right(self) -> None:
        self._scroll_table(1)

    def _scroll_table(self, by: int) -> None:
        if page := self.session.page:
            page.scroll_sideways(by)
        elif not (self.session.pane and self.session.pane.scroll_sideways(by)):
            self.session.say(f"No table in view has more columns to the {'left' if by < 0 else 'right'}.")


class Scrolling(SessionMode):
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
