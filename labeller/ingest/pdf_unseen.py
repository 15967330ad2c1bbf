"""Characters that a reader of the page does not see, and watermarks.

Colours, layers and what is drawn on top only raise a suspicion. The page is then rendered with and without
the suspects, and those that change nothing are left out.
"""

import ctypes
import math
from collections.abc import Sequence
from contextlib import closing
from functools import cached_property
from typing import Any

import numpy as np
from pypdfium2 import raw

from labeller.ingest.pdf_calls import Handle, unchecked
from labeller.ingest.pdf_characters import Characters
from labeller.ingest.pdf_drawing import WHITE, Drawing, fill_colours, page_object
from labeller.ingest.pdf_words import Area

HIDDEN = "text that cannot be seen on {pages} is left out"
COVERED = "text that is covered over on {pages} is left out"
PICTURED = "a picture lies over some text on {pages}; the text is kept, so compare it with the page"
WATERMARK = "a watermark or slanted stamp on {pages} is left out"

_SLANT = 15
_LARGE = 40
_PALE = 150
_NUDGE = 0.08
_PIXELS = 1_400
_NO_INK = (raw.FPDF_TEXTRENDERMODE_INVISIBLE, raw.FPDF_TEXTRENDERMODE_CLIP)

_render_mode = unchecked(raw.FPDFTextObj_GetTextRenderMode)
_mark_count = unchecked(raw.FPDFPageObj_CountMarks)


def seen_characters(page: Any, characters: Characters, drawing: Drawing) -> tuple[Characters, list[str]]:
    """The page's characters with only the seen ones inked, and the notices."""
    if not (characters.inked.any() and drawing.texts):
        return characters, []
    first = _Page(page, characters, drawing)
    notices = first.leave_out()
    if COVERED not in notices:
        return characters, notices
    # pdfium takes a character on top of its like for overprinting and drops it, so the lower one is moved.
    size = ctypes.c_float()
    steps = []
    for one in first.covered_objects:
        matrix = raw.FS_MATRIX()
        raw.FPDFTextObj_GetFontSize(one, size)
        raw.FPDFPageObj_GetMatrix(one, matrix)
        steps.append((one, _NUDGE * size.value * matrix.c, _NUDGE * size.value * matrix.d))
    for one, x, y in steps:
        raw.FPDFPageObj_Transform(one, 1, 0, 0, 1, x, y)
    characters = Characters(page, page.get_textpage())
    for one, x, y in steps:
        raw.FPDFPageObj_Transform(one, 1, 0, 0, 1, -x, -y)
    return characters, _Page(page, characters, drawing).leave_out()


def _mark_name(mark: Any) -> str:
    """pdfium does not give an artifact's subtype: a watermark, or else a header or a footer."""
    buffer, length = (ctypes.c_ushort * 32)(), ctypes.c_ulong()
    raw.FPDFPageObjMark_GetName(mark, buffer, 64, length)
    name = bytes(buffer).decode("utf-16-le", "replace").partition("\0")[0]
    typed = name == "Artifact" and raw.FPDFPageObjMark_GetParamValueType(mark, b"Subtype")
    return "Watermark" if typed else name


class _Page:
    def __init__(self, page: Any, characters: Characters, drawing: Drawing) -> None:
        self._page, self._characters, self._drawing = page, characters, drawing
        self._x, self._y = (characters.left + characters.right) / 2, (characters.top + characters.bottom) / 2
        self._notices: list[str] = []
        self.covered_objects: list[Any] = []

    def leave_out(self) -> list[str]:
        characters, drawing = self._characters, self._drawing
        shape = characters.frame.shape
        self._drop(~self._within(Area(-2, -5, shape.width + 2, shape.height + 5)), HIDDEN)
        colours = fill_colours(drawing.texts)
        lightness = 255 - (255 - colours[:, :3].min(axis=1)) * colours[:, 3] / 255
        layered, watermarks = self._marked()
        if watermarks.any():
            body = self._within(Area(0, 0.2 * shape.height, shape.width, 0.8 * shape.height))
            self._drop(self._of(watermarks, among=body), WATERMARK)
        self._drop(self._of(lightness > _PALE, among=self._large()), WATERMARK)
        self._turned()
        inkless = np.array([mode in _NO_INK for mode in map(_render_mode, drawing.texts)]) | (
            colours[:, 3] == 0
        )
        suspects = self._of(inkless | (lightness >= WHITE) | layered)
        pictured = np.zeros_like(suspects)
        for image in drawing.images:
            inside = self._within(image.area)
            width, height = image.area.right - image.area.left, image.area.bottom - image.area.top
            if width * height > 0.5 * shape.width * shape.height:
                # The text that OCR lays over a scan, or under it, is never seen.
                suspects &= ~inside
            elif inside.any():
                suspects &= ~self._of(inkless, among=inside)
                pictured |= inside & (self._owners < image.texts_before)
        suspects &= ~self._outlined(self._of(inkless, among=suspects))
        covered = np.zeros_like(suspects)
        for patch in drawing.patches:
            if patch.texts_before and (inside := self._within(patch.area)).any():
                covered |= inside & (self._owners < patch.texts_before)
        if (suspects | covered | pictured).any():
            self._render(suspects, covered, pictured)
        return self._notices

    @cached_property
    def _owners(self) -> Any:
        """Each character's text object, as its place in the drawing order."""
        places = {one.value: place for place, one in enumerate(self._drawing.texts)}
        return np.array([places.get(one, 0) for one in self._characters.owners()])

    def _of(self, objects: Any, among: Any = None) -> Any:
        """The characters of the chosen text objects."""
        among = self._characters.inked if among is None else among
        return objects[self._owners] & among if objects.any() and among.any() else np.zeros_like(among)

    def _within(self, area: Area) -> Any:
        x, y = self._x, self._y
        return (
            self._characters.inked & (area.left < x) & (x < area.right) & (area.top < y) & (y < area.bottom)
        )

    def _large(self) -> Any:
        return self._characters.inked & (self._characters.bottom - self._characters.top > _LARGE)

    def _drop(self, chosen: Any, notice: str) -> None:
        if (chosen & self._characters.inked).any():
            self._characters.inked &= ~chosen
            self._notices.append(notice)

    def _turned(self) -> None:
        """Sets apart the text that runs another way, and drops what is set on a slant."""
        characters = self._characters
        slanted = np.zeros_like(characters.inked)
        for stretch in characters.stretches():
            degrees = (90 * (characters.angle(int(stretch[0])) - characters.frame.turns) + 45) % 360 - 45
            if abs((degrees + 45) % 90 - 45) > _SLANT:
                slanted[stretch] = True
            elif degrees > 45:
                characters.sideways[stretch] = True
        if slanted.sum() < characters.inked.sum():
            self._drop(slanted, WATERMARK)

    def _marked(self) -> tuple[Any, Any]:
        """Which text objects may be on a layer that is switched off, and which are marked as watermarks."""
        texts, forms = self._drawing.texts, self._drawing.forms
        layered, watermarks = np.zeros(len(texts), bool), np.zeros(len(texts), bool)
        holders: list[tuple[Handle, int | slice]] = [
            (one, at) for at, one in enumerate(texts) if _mark_count(one)
        ]
        for form, held in forms:
            holders.append((form, slice(held.start, held.stop)))
            # pdfium does not say whether a form is on a layer of its own.
            layered[held.start : held.stop] |= len(held) < len(texts)
        for one, where in holders:
            for index in range(_mark_count(one)):
                name = _mark_name(raw.FPDFPageObj_GetMark(page_object(one), index))
                layered[where] |= name == "OC"
                watermarks[where] |= name == "Watermark"
        return layered, watermarks

    def _outlined(self, inkless: Any) -> Any:
        """Letters may be drawn as shapes, with unseen text on top for searching."""
        if not inkless.any():
            return inkless
        bare = self._picture(without=self._drawing.texts)
        inked = abs(bare - np.median(bare)) > 100
        outlined = inkless.copy()
        outlined[inkless] = [self._touches(inked, index) for index in np.flatnonzero(inkless).tolist()]
        count = len(self._drawing.texts)
        drawn, all_of_them = (
            np.bincount(self._owners[some], minlength=count) for some in (outlined, inkless)
        )
        return self._of(2 * drawn > all_of_them, among=inkless)

    def _render(self, suspects: Any, covered: Any, pictured: Any) -> None:
        whole = self._picture()
        for chosen, notice in ((suspects, HIDDEN), (covered, COVERED), (pictured, PICTURED)):
            chosen = chosen & self._characters.inked
            if not chosen.any():
                continue
            objects = [self._drawing.texts[at] for at in set(self._owners[chosen].tolist())]
            changed = abs(self._picture(without=objects) - whole) > 8
            unseen = chosen.copy()
            unseen[chosen] = [not self._touches(changed, index) for index in np.flatnonzero(chosen).tolist()]
            if notice == HIDDEN:
                # A glyph may have its ink outside its box, so an object is seen if any part of it is.
                unseen &= ~np.isin(self._owners, self._owners[chosen & ~unseen])
            if notice == COVERED:
                places = set(self._owners[unseen].tolist())
                self.covered_objects = [page_object(self._drawing.texts[at]) for at in places]
            if notice != PICTURED:
                self._drop(unseen, notice)
            elif unseen.any():
                self._notices.append(notice)

    def _picture(self, without: Sequence[Handle] = ()) -> Any:
        shape = self._characters.frame.shape
        scale = _PIXELS / max(shape.width, shape.height)
        options = {"rotation": shape.turn, "grayscale": True, "draw_annots": False, "may_draw_forms": False}
        for one in without:
            raw.FPDFPageObj_SetIsActive(page_object(one), False)
        with closing(self._page.render(scale, **options)) as bitmap:
            picture = bitmap.to_numpy().astype(np.int16)
        for one in without:
            raw.FPDFPageObj_SetIsActive(page_object(one), True)
        return picture

    def _touches(self, changed: Any, index: int) -> bool:
        characters = self._characters
        scale = changed.shape[0] / characters.frame.shape.height
        inset = 0.2 * (characters.right[index] - characters.left[index])
        left, right = (characters.left[index] + inset) * scale, (characters.right[index] - inset) * scale
        top, bottom = characters.top[index] * scale, characters.bottom[index] * scale
        return bool(changed[max(int(top), 0) : math.ceil(bottom), max(int(left), 0) : math.ceil(right)].any())
