"""The keys that show the original's page, which work while reviewing and while checking a list."""

from typing import TYPE_CHECKING

from labeller.core.errors import LabellerError
from labeller.tui.modes.base import SessionMode
from labeller.workspace.review.family_views import member_view

if TYPE_CHECKING:
    from labeller.tui.page.view import PageView


class PageKeys(SessionMode):
    def _shown_page(self) -> "PageView":
        if self.session.page is None:
            raise LabellerError(f"No page is shown. {self.key_for('page')} shows it.")
        return self.session.page

    def page(self) -> None:
        session, pages = self.session, self.session.page_pane()
        if pages.view:
            pages.hide()
        else:
            session.say(pages.show(session.view, session.pane))

    def next_page(self) -> None:
        self._shown_page().turn(1)

    def previous_page(self) -> None:
        self._shown_page().turn(-1)

    def zoom_in(self) -> None:
        self._shown_page()
        self.session.page_pane().zoom(1)

    def zoom_out(self) -> None:
        self._shown_page()
        self.session.page_pane().zoom(-1)

    def pictures(self) -> None:
        self.session.say(self.session.page_pane().switch_pictures())

    def viewer(self) -> None:
        session, text = self.session, self.session.pane
        at = session.page.extent[0] if session.page else text.offset_in_view if text else 0
        session.page_pane().open_original(member_view(session.view, at))
        self.session.say("Opening the original in the system's viewer…")

    def show_on_page(self, offset: int) -> None:
        """Words that have no place on a page can be read only in the text, which then comes back."""
        if page := self.session.page:
            page.go_to(offset)
            first, last = page.extent
            if not (first <= offset < last and page.shows(offset)):
                self.session.page_pane().hide()
