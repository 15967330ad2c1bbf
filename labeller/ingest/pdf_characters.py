"""A page's characters and their places from pdfium, gathered into words."""

import ctypes
import math
import re
from collections.abc import Iterator
from itertools import pairwise, repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pypdfium2 import raw

from labeller.ingest.file_text import tidy
from labeller.ingest.pdf_calls import rectangles, unchecked
from labeller.ingest.pdf_frame import Frame
from labeller.ingest.pdf_lines import GAP
from labeller.ingest.pdf_words import Word
from labeller.ingest.symbol_fonts import from_symbol_font, is_symbol_font

# pdfium writes U+FFFE or U+0002 for a hyphen that ends a line.
_HYPHENS = (0xFFFE, 0x02)
_SOFT_HYPHEN = 0xAD
_PLAIN = np.arange(0x10000, dtype=np.uint32)
_PLAIN[[code for code in range(0x3001) if chr(code).isspace()]] = ord(" ")
_PLAIN[[_SOFT_HYPHEN, 0x200B, 0x2060, 0xFEFF]] = 0
_PLAIN[list(_HYPHENS)] = ord("-")
_CONTROL = re.compile("[\x01-\x1f\x7f-\x9f]")
_PRIVATE = re.compile("[\uf020-\uf0ff]")
_UNUSUAL = re.compile(r"[^ -~\xa0-\u017f\u2010-\u2027€]")
"""A character that may need spelling out."""
_SPACE_WIDTH = 0.17


_loose_box = unchecked(raw.FPDFText_GetLooseCharBox)
_origin = unchecked(raw.FPDFText_GetCharOrigin)
_owner = unchecked(raw.FPDFText_GetTextObject, ctypes.c_void_p)


class Characters:
    def __init__(self, page: Any, text_page: Any) -> None:
        self._text_page = text_page
        """pypdfium2 closes a text page that nothing refers to."""
        self._handle = text_page.raw
        count = max(text_page.count_chars(), 0)
        text = text_page.get_text_range(errors="replace") if count else ""
        if len(text) != count:
            # pdfium left characters out or paired them, so positions in its text would not be its indexes.
            codes = (raw.FPDFText_GetUnicode(self._handle, index) for index in range(count))
            text = "".join(chr(code) if code < 0x110000 else "\0" for code in codes)
        found = np.frombuffer(text.replace("\xad\r", "-\r").encode("utf-32-le", "surrogatepass"), np.uint32)
        self._codes = points = np.where(found < len(_PLAIN), _PLAIN.take(found, mode="clip"), found)
        self._spaces = np.cumsum((points == 32) & (found != 10) & (found != 13))
        self.inked: NDArray[np.bool_] = (points != 32) & (points != 0)
        """Which characters are read."""
        inked = np.flatnonzero(self.inked)
        angles = [self.angle(index) for index in inked[:: len(inked) // 9 + 1].tolist()]
        turns = [round(angle) % 4 for angle in angles if abs(angle - round(angle)) < 0.15]
        self.frame = Frame(page, max(turns, key=turns.count) if turns else -page.get_rotation() // 90 % 4)
        boxes = np.zeros((count, 4), np.float32)
        boxes[inked] = rectangles(_loose_box, self._handle, inked.tolist())
        boxes[~np.isfinite(boxes)] = 0
        sides = boxes.T.astype(float, order="C")
        (x0, y0), (x1, y1) = self.frame.point(sides[0], sides[1]), self.frame.point(sides[2], sides[3])
        self.left, self.right = np.minimum(x0, x1), np.maximum(x0, x1)
        self.top, self.bottom = np.minimum(y0, y1), np.maximum(y0, y1)
        self.sideways = np.zeros(count, bool)

    def owners(self) -> list[int | None]:
        """The address of the object that draws each character."""
        return list(map(_owner, repeat(self._handle), range(len(self._codes))))

    def stretches(self) -> list[NDArray[np.intp]]:
        """The characters that stand level with the one before. Turned text has one in each stretch."""
        kept = np.flatnonzero(self.inked)
        moved = (abs(np.diff(self.top[kept])) > 0.2) | (abs(np.diff(self.bottom[kept])) > 0.2)
        starts = [0, *(np.flatnonzero(moved) + 1).tolist(), len(kept)]
        return [kept[start:end] for start, end in pairwise(starts) if start < end]

    def words(self) -> Iterator[Word]:
        """A word ends at a wide gap, and where the type's size or level changes."""
        kept = np.flatnonzero(self.inked)
        if not len(kept):
            return
        left, top, right, bottom = self.left[kept], self.top[kept], self.right[kept], self.bottom[kept]
        sideways = self.sideways[kept]
        height = np.maximum(np.maximum((bottom - top)[1:], (bottom - top)[:-1]), 1)
        gap = (left[1:] - right[:-1]) / height
        moved = np.maximum(abs(np.diff(top)), abs(np.diff(bottom))) > 0.12 * height
        ends = moved | (gap > 0.6 * GAP) | (np.diff(left) < -0.5 * height)
        ends = np.where(sideways[1:] & sideways[:-1], abs(np.diff(left)) > height, ends | np.diff(sideways))
        ends |= np.diff(np.cumsum(~self.inked & (self._codes > 32))[kept]) > 0
        spaced = np.diff(self._spaces[kept]) > 0
        # pdfium puts a line break around a raised mark, and nothing between texts that are drawn apart.
        spaced = np.where(ends | (np.diff(kept) > 2), gap > np.where(spaced, 0.03, _SPACE_WIDTH), spaced)
        starts = np.flatnonzero(np.r_[True, ends])
        inner = np.flatnonzero(spaced & ~ends) + 1
        codes = self._codes[kept]
        text = np.insert(codes, inner, 32).tobytes().decode("utf-32-le", "surrogatepass")
        edges = np.insert(left, inner, right[inner - 1])
        offsets = [*(starts + np.searchsorted(inner, starts)).tolist(), len(text)]
        areas = zip(
            np.minimum.reduceat(left, starts).tolist(),
            np.minimum.reduceat(top, starts).tolist(),
            np.maximum.reduceat(right, starts).tolist(),
            np.maximum.reduceat(bottom, starts).tolist(),
            strict=True,
        )
        follows = np.r_[False, ~spaced][starts].tolist()
        x, y = ctypes.c_double(), ctypes.c_double()
        indexes = np.insert(kept, inner, kept[inner])
        for (start, end), area, joined in zip(pairwise(offsets), areas, follows, strict=True):
            first = int(indexes[start])
            word = Word(text[start:end], *area, edges=edges[start:end], joined=joined)
            if self.sideways[first]:
                word.sideways, word.edges = True, ()
            # A character that stands alone may be a symbol.
            if word.text[1:2] in " " or _UNUSUAL.search(word.text):
                self._spell(word, indexes[start:end].tolist())
            if word.text:
                _origin(self._handle, first, ctypes.byref(x), ctypes.byref(y))
                word.baseline = self.frame.point(x.value, y.value)[1]
                yield word

    def angle(self, index: int) -> float:
        """In quarter turns. The matrix's first row is taken, as italics slant its second."""
        matrix = raw.FS_MATRIX()
        raw.FPDFText_GetMatrix(self._handle, index, matrix)
        return math.atan2(-matrix.b, matrix.a) / (math.pi / 2) if math.isfinite(matrix.a + matrix.b) else 0

    def _spell(self, word: Word, indexes: list[int]) -> None:
        """Symbols become what they show, and ligatures their letters."""
        letters = list(word.text)
        for at in {0, *(found.start() for found in _PRIVATE.finditer(word.text))}:
            font = self._font(indexes[at])
            # pdfium knows the Symbol font's own encoding, and leaves other symbols as their codes.
            if _PRIVATE.match(letters[at]) or (is_symbol_font(font) and not font.startswith("Symbol")):
                letters[at] = from_symbol_font(font, letters[at])
        shown = _CONTROL.sub("\ufffd", "".join(letters))
        text = tidy(shown.encode("utf-16", "surrogatepass").decode("utf-16", "replace"))
        if len(text) != len(word.text) and len(word.edges):
            spelled = zip(word.edges, letters, strict=True)
            edges = [edge for edge, letter in spelled for _ in tidy(letter) or " "]
            word.edges = edges if len(edges) == len(text) else ()
        word.text = text

    def _font(self, index: int) -> str:
        name = ctypes.create_string_buffer(128)
        raw.FPDFText_GetFontInfo(self._handle, index, name, len(name), None)
        return name.value.decode("latin-1").rpartition("+")[2]
