"""What the screen asks the rendering process for."""

from typing import Literal, NamedTuple

from labeller.core.boxes import Box

Protocol = Literal["sixel", "kitty"]
Colour = tuple[int, int, int]


class PageRaster(NamedTuple):
    """A whole page, upright, at a size in pixels."""

    page: int
    turn: int
    width: int
    height: int


class PictureRequest(NamedTuple):
    original: str
    """Its hash."""
    raster: PageRaster
    window: tuple[int, int, int, int]
    """The left, top, right and bottom of what is in view, in the raster's pixels. It may overhang."""
    lit: tuple[tuple[Box, Colour], ...]
    background: Colour
    cell: tuple[int, int]
    """A character's width and height in pixels."""
    protocol: Protocol


class Tile(NamedTuple):
    """What to send to the terminal with the cursor at this column and row of the picture."""

    column: int
    row: int
    sequence: str
