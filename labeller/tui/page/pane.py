"""What the screen keeps about pages from one document to the next, and the keys that work on them."""

from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec.structs import replace
from textual.geometry import Size

from labeller.core.boxes import PageBoxes
from labeller.core.errors import LabellerError
from labeller.core.families import Member
from labeller.tui.bindings import key_for
from labeller.tui.page.graphics import Graphics
from labeller.tui.page.view import ZOOMS, PageView, sideways_keys
from labeller.tui.page.viewer import copy_for_viewer, open_in_viewer
from labeller.tui.text_pane import TextPane
from labeller.workspace.background_tasks import BackgroundTask
from labeller.workspace.base import Workspace
from labeller.workspace.error_messages import explained
from labeller.workspace.originals import Original
from labeller.workspace.review.document_views import DocumentView
from labeller.workspace.review.family_views import member_view
from labeller.workspace.review.pages import ATTACH, check_kept, kept_original, pages_of
from labeller.workspace.review.reviews import Review


def _moved(boxes: PageBoxes, member: Member | None) -> PageBoxes:
    if not (member and (by := member.start)):
        return boxes
    return PageBoxes(
        boxes.pages, [replace(word, start=word.start + by, end=word.end + by) for word in boxes.text_boxes]
    )


class PagePane:
    def __init__(self, review: Review) -> None:
        self._review = review
        self.is_on = False
        self.view: PageView | None = None
        """None while it is off, and for a document without pages."""
        self.wants_pictures = review.preference("pictures") is not False
        self.graphics: Graphics | None = None
        """None until the terminal has said that it draws pictures."""
        self._opening: Future[None] | None = None
        """The last request to the system's viewer."""
        self._zoom = 1
        self.member: Member | None = None
        """The text of the family whose pages these are."""
        self._family_view: tuple[DocumentView, TextPane] | None = None
        self._reveals = 0
        self._document: DocumentView
        self._copies: TemporaryDirectory[str] | None = None

    def show(self, document: DocumentView, pane: TextPane | None) -> str:
        """Returns what to say."""
        if pane is None:
            raise LabellerError("This document has no text. `labeller add FILE` attaches a file.")
        family, target = document.family, pane.target
        at = target.start if self.is_on and target else pane.offset_in_view
        self._family_view, self._reveals = (document, pane) if family else None, pane.reveals
        self.member = family.member_at(at) if family else None
        document = member_view(document, at)
        pages = pages_of(self._review.ws, document)
        self.is_on, self._document = True, document
        self.view = PageView(pane, _moved(pages.boxes, self.member), pages.original, self.member)
        if pages.differs:
            return "This text was frozen by an older reader, so some of its words have no place on the page."
        if self.graphics and pages.original and self.wants_pictures:
            own = f"{key_for('zoom_in')} {key_for('zoom_out')} zoom · {key_for('pictures')} as text"
        else:
            own = f"{sideways_keys()} sideways"
            if not self.wants_pictures:
                own += f" · {key_for('pictures')} as a picture"
        return (
            f"{key_for('next_page')} {key_for('previous_page')} turn pages · {own} · "
            f"{key_for('viewer')} viewer · {key_for('page')} closes"
        )

    def following(self) -> PageView | None:
        """The pages of whichever text of the family the pane was last sent to."""
        if self.is_on and self._family_view:
            document, pane = self._family_view
            if pane.reveals != self._reveals and pane.target and document.family:
                self._reveals = pane.reveals
                if document.family.member_at(pane.target.start) is not self.member:
                    self.take_document(document, pane)
        return self.view

    def hide(self) -> None:
        self.is_on, self.view = False, None

    def take_document(self, document: DocumentView, pane: TextPane | None) -> None:
        self.view = self._family_view = None
        if self.is_on:
            with suppress(LabellerError):
                self.show(document, pane)

    def resize(self, width: int, height: int) -> None:
        if self.view:
            self.view.reshape(Size(width, height), self.graphics if self.wants_pictures else None, self._zoom)

    def original(self) -> Future[Original]:
        """Of the document in view."""
        doc, edition = self._document.id, self._document.edition
        return BackgroundTask(self._review.ws, lambda ws: kept_original(ws, doc, edition)).result

    def _why_no_picture(self) -> str | None:
        if self.view and not self.view.original:
            return f"A picture needs the original, which is not kept here. {ATTACH}"
        if self.graphics is None:
            return (
                "A picture needs a terminal with sixel or kitty graphics, outside tmux. "
                f"{key_for('viewer')} opens the original."
            )
        return None

    def zoom(self, by: int) -> None:
        if not (self.view and self.view.is_picture):
            raise LabellerError(
                self._why_no_picture() or f"Only a picture has a zoom. {key_for('pictures')} switches to it."
            )
        if not 0 <= self._zoom + by < len(ZOOMS):
            raise LabellerError("This is the closest view." if by > 0 else "The whole page is in view.")
        self._zoom += by

    def switch_pictures(self) -> str:
        """Returns what to say."""
        self.wants_pictures = not self.wants_pictures if self.graphics or not self.view else True
        self._review.prefer("pictures", self.wants_pictures)
        if not self.wants_pictures:
            return f"Pages are shown as text, until you press {key_for('pictures')} again."
        return (self.view and self._why_no_picture()) or "Pages are pictures, where the terminal draws them."

    def open_original(self, document: DocumentView) -> None:
        check_kept(self._review.ws, document.id, document.edition)
        self._copies = self._copies or TemporaryDirectory(prefix="labeller-", ignore_cleanup_errors=True)
        folder, doc, edition = Path(self._copies.name), document.id, document.edition

        def work(ws: Workspace) -> None:
            open_in_viewer(copy_for_viewer(folder, doc, kept_original(ws, doc, edition)))

        self._opening = BackgroundTask(self._review.ws, work).result

    def viewer_failure(self) -> str | None:
        """Once."""
        opening = self._opening
        if not (opening and opening.done()):
            return None
        self._opening, error = None, opening.exception()
        return (explained(error) or repr(error)) if isinstance(error, Exception) else None

    def close(self) -> None:
        if self._copies:
            self._copies.cleanup()
