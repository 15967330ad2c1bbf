"""Which page is shown, and which part of it. It goes wherever the text pane is sent."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby

from textual.geometry import Offset, Region, Size, clamp

from labeller.core.boxes import PageBoxes, TextBox
from labeller.core.errors import LabellerError
from labeller.core.families import Member
from labeller.pictures.requests import Colour, PageRaster, PictureRequest
from labeller.tui.bindings import key_for
from labeller.tui.lines import Line, thumb_at, wrap
from labeller.tui.page.graphics import Graphics
from labeller.tui.page.sheets import PictureSheet, Sheet, TextSheet
from labeller.tui.text_pane import Highlight, TextPane
from labeller.tui.themes import rich_style
from labeller.tui.widgets.panel import Panel

ZOOMS = (0, 1, 1.5, 2, 3, 4)
"""The page's width, in widths of its pane. At 0 the whole page is in view."""
_LIT: dict[str, Colour] = {
    "focus": (0, 170, 60),
    "evidence": (130, 205, 150),
    "unsure": (235, 150, 0),
    "hit": (240, 205, 60),
    "rival": (150, 90, 230),
    "selection": (40, 120, 240),
}
"""Of the text's highlights, those that a picture shows. Paper is white in every theme."""


def sideways_keys() -> str:
    """Those of a list, which by default work everywhere. The arrows move between a list's columns."""
    return f"{key_for('table_left', 'grid')} {key_for('table_right', 'grid')}"


class PageView:
    def __init__(
        self, pane: TextPane, boxes: PageBoxes, original: str | None, member: Member | None = None
    ) -> None:
        """`original` is its hash, if this copy has the file."""
        self.pane, self.original, self._boxes = pane, original, boxes
        self._member = member
        self.page = 1
        self.zoom = 1
        """An index of `ZOOMS`."""
        self.failures: dict[int, str] = {}
        """Why a page could not be drawn."""
        self._words: dict[int, list[TextBox]] = defaultdict(list)
        for word in boxes.text_boxes:
            self._words[word.box.page].append(word)
        self._size = Size(60, 20)
        self._graphics: Graphics | None = None
        self._made: tuple[object, Sheet] | None = None
        self._corner = Offset()
        self._followed: tuple[int, int] | None = None
        self._sought: tuple[int, int] | None = None
        """The offsets that are kept in view, until the view is moved by hand."""

    @property
    def is_picture(self) -> bool:
        return self._graphics is not None and self.page not in self.failures

    @property
    def _sheet(self) -> Sheet:
        graphics, words = self._graphics if self.is_picture else None, self._words[self.page]
        key = self.page, self._size.width, graphics and (graphics, self._size.height, self.zoom)
        if self._made is None or self._made[0] != key:
            sheet: Sheet
            if graphics:
                shape, (across, down) = self._boxes.pages[self.page - 1], graphics.cell
                width, height = self._size.width * across, self._size.height * down
                wanted = width * ZOOMS[self.zoom] or min(width, height * shape.width / max(shape.height, 1))
                sheet = PictureSheet(shape, words, int(wanted), graphics.cell)
            else:
                sheet = TextSheet(self.pane.frozen.text, words, self._size.width)
            self._made = key, sheet
        return self._made[1]

    @property
    def _window(self) -> Region:
        return Region(*self._corner, *self._size)

    def _move_to(self, x: int, y: int) -> None:
        spare_x, spare_y = (whole - seen for whole, seen in zip(self._sheet.size, self._size, strict=True))
        self._corner = Offset(
            clamp(x, 0, spare_x) if spare_x > 0 else spare_x // 2, clamp(y, 0, max(0, spare_y))
        )

    def reshape(self, size: Size, graphics: Graphics | None, zoom: int) -> None:
        graphics = graphics if self.original else None
        if (size, graphics, zoom) == (self._size, self._graphics, self.zoom):
            return
        (x, y), before = self._window.center, self._sheet.size
        self._size, self._graphics, self.zoom = size, graphics, zoom
        after = self._sheet.size
        self._move_to(
            round(x * after.width / max(1, before.width) - size.width / 2),
            round(y * after.height / max(1, before.height) - size.height / 2),
        )
        if self._sought:
            self.seek(*self._sought)

    # Following the text

    def _follow(self) -> None:
        pane, before = self.pane, self._followed
        self._followed = pane.reveals, pane.position
        if before == self._followed:
            return
        target = pane.target
        if target and (before[0] != pane.reveals if before else pane.shows(target.start)):
            self.seek(target.start, target.end)
        else:
            self.seek(*pane.extent)

    def seek(self, start: int, end: int) -> None:
        """The view stays where it is if these characters are in it. If they are too many, the first show."""
        if member := self._member:
            start = clamp(start, member.start, member.end - 1)
        self._sought, self._followed = (start, end), (self.pane.reveals, self.pane.position)
        first = next(iter(self._boxes.boxes(start, start + 200)), None)
        page = clamp(first.page if first else self.pane.frozen.page_at(start) or 1, 1, len(self._boxes.pages))
        is_turned, self.page = page != self.page, page
        sheet, end = self._sheet, max(end, start + 1)
        places = [
            sheet.place(word, start, end) for word in sheet.places if word.end > start and word.start < end
        ]
        if not places:
            return self._move_to(self._corner.x, 0 if is_turned else self._corner.y)
        whole, (x, y, width, height) = Region.from_union(places), self._window
        if whole.height > height:
            y = places[0].y - (height > 4)
        elif is_turned or not y < whole.y <= whole.bottom < y + height:
            y = whole.y - (height - whole.height) * 2 // 5
        if whole.width > width:
            x = places[0].x - 2
        elif not x <= whole.x <= whole.right < x + width:
            x = 0 if whole.right < width else whole.x - (width - whole.width) // 2
        return self._move_to(x, y)

    def go_to(self, offset: int) -> None:
        self.pane.go_to(offset)
        length = len(self.pane.frozen.text)
        self.seek(min(offset, length - 1), length)

    def shows(self, offset: int) -> bool:
        self._follow()
        words = self._boxes.text_boxes
        index = bisect_right(words, offset, key=lambda word: word.end)
        if index == len(words) or words[index] not in self._sheet.places:
            return False
        word = words[index]
        # A word without a box is in a picture of its page, and not in the text that is laid out.
        is_drawn = self.is_picture or not self.pane.frozen.text[offset : word.start].strip()
        return is_drawn and self._window.overlaps(self._sheet.place(word, offset, offset + 1))

    @property
    def extent(self) -> tuple[int, int]:
        """The offsets of the words in the rows on screen. Of two columns, the one that was sought."""
        self._follow()
        rows, text = self._window.line_range, self.pane.frozen.text
        places = self._sheet.places
        runs = [
            (words[0].start, words[-1].end)
            for is_shown, run in groupby(places, key=lambda word: int(places[word].center[1]) in rows)
            if is_shown and (words := list(run))
        ]
        sought = self._sought[0] if self._sought else 0
        first, last = next((run for run in runs if run[1] > sought), runs[0] if runs else (0, 0))
        # What has no box, such as the space between two pages, cannot be waited for.
        if runs and sought < first and not self._boxes.boxes(sought, first):
            first = sought
        every, end = self._boxes.text_boxes, self._member.end if self._member else len(text)
        after = bisect_left(every, last, key=lambda word: word.start)
        return (first, every[after].start if after < len(every) else end) if runs else (0, 0)

    # Moving by hand

    def _moved(self) -> None:
        """The text goes along, so that a search or a selection starts from what is in view."""
        self._sought = None
        first, last = self.extent
        if first < last:
            self.pane.go_to(first)
        self._followed = self.pane.reveals, self.pane.position

    def turn(self, by: int) -> None:
        self._follow()
        if not 1 <= self.page + by <= len(self._boxes.pages):
            raise LabellerError(f"This is the {'last' if by > 0 else 'first'} page.")
        self.page += by
        self._move_to(self._corner.x, 0)
        self._moved()

    def scroll(self, rows: int) -> None:
        """From the edge of a page it goes on to the next."""
        self._follow()
        (x, y), by = self._corner, 1 if rows > 0 else -1
        self._move_to(x, y + rows)
        if self._corner.y == y and 1 <= self.page + by <= len(self._boxes.pages):
            self.page += by
            self._move_to(x, 0 if rows > 0 else self._sheet.size.height)
        self._moved()

    def scroll_sideways(self, by: int) -> None:
        self._follow()
        self._sought, before = None, self._corner
        self._move_to(before.x + by * (self._size.width // 3), before.y)

    # Drawing

    def panel(self, highlights: Sequence[Highlight]) -> Panel:
        """A picture is laid over it."""
        self._follow()
        sheet, window = self._sheet, self._window
        rows: list[Line] = []
        if isinstance(sheet, TextSheet):
            rows = sheet.lines(window, self._on_page(highlights))
            if not sheet.places:
                words = f"No text was read from this page. {key_for('viewer')} opens the original."
                rows = wrap([(words, "dim")], window.width)
            if failure := self.failures.get(self.page):
                rows = [*wrap([(f"No picture of {failure}", "warn")], window.width, most=2), *rows]
        else:
            rows = [[("Drawing the page…", "dim")]]
        zoom = f"{ZOOMS[self.zoom]:.0%}" if self.zoom else "whole page"
        sideways = ("←" if window.x > 0 else "") + ("→" if window.right < sheet.size.width else "")
        return Panel(
            f"Page {self.page:,} of {len(self._boxes.pages):,}"
            + (f" · {self._member.doc}" if self._member else ""),
            rows,
            " ".join(
                filter(
                    None,
                    (sideways and f"{sideways_keys()} {sideways} ·", zoom if self.is_picture else "as text"),
                )
            ),
            thumb_at(window.y, window.bottom, sheet.size.height, window.height),
        )

    def _on_page(self, highlights: Sequence[Highlight]) -> list[Highlight]:
        words = self._words[self.page]
        return [h for h in highlights if words and h.start < words[-1].end and h.end > words[0].start]

    def request(self, highlights: Sequence[Highlight], theme: str, rows: int) -> PictureRequest | None:
        sheet, graphics = self._sheet, self._graphics
        if not (isinstance(sheet, PictureSheet) and graphics and self.original):
            return None
        (across, down), (left, top, right, bottom) = graphics.cell, self._window._replace(height=rows).corners
        lit = tuple(
            (box, _LIT[h.style])
            for h in self._on_page(highlights)
            if h.style in _LIT
            for box in self._boxes.boxes(h.start, h.end)
            if box.page == self.page
        )
        ground = rich_style(theme, "base").bgcolor
        return PictureRequest(
            self.original,
            PageRaster(self.page, self._boxes.pages[self.page - 1].turn, *sheet.pixels),
            (left * across, top * down, right * across, bottom * down),
            lit,
            (*ground.get_truecolor(),) if ground else (128, 128, 128),
            graphics.cell,
            graphics.protocol,
        )
