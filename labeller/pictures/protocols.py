"""A picture as a terminal takes it: in sixels, or in kitty's graphics protocol."""

import base64
import io
import re
from functools import reduce

from PIL import Image, ImageChops

from labeller.pictures.requests import PictureRequest, Tile

_COLOURS = 16
"""All that a VT340 has, and so xterm unless it is told otherwise."""
_TILE_PIXELS = 1000
"""xterm cuts off a larger picture."""
_CHUNK = 4096
_RUNS = {b"?": re.compile(rb"(\?\?\?\?+)"), b"~": re.compile(rb"(~~~~+)")}
"""Of empty and of full columns, which are most of a page."""
_AS_SIXEL = bytes((63 + bits) % 256 for bits in range(256))


def tiles(picture: Image.Image, request: PictureRequest) -> list[Tile]:
    if request.protocol == "kitty":
        return [Tile(0, 0, _kitty(picture))]
    indexed = picture.quantize(_COLOURS, Image.Quantize.FASTOCTREE)
    across, down = request.cell
    width, height = (max(1, _TILE_PIXELS // side) * side for side in request.cell)
    return [
        Tile(
            x // across,
            y // down,
            _sixels(indexed.crop((x, y, min(x + width, picture.width), min(y + height, picture.height)))),
        )
        for y in range(0, picture.height, height)
        for x in range(0, picture.width, width)
    ]


def _kitty(picture: Image.Image) -> str:
    """A picture replaces the last of its id. `q=2` keeps the terminal from answering."""
    png = io.BytesIO()
    picture.save(png, "PNG", compress_level=1)
    data = base64.b64encode(png.getvalue()).decode()
    return "".join(
        f"\x1b_G{'' if at else 'a=T,f=100,i=1,p=1,C=1,'}q=2,m={int(at + _CHUNK < len(data))};"
        f"{data[at : at + _CHUNK]}\x1b\\"
        for at in range(0, len(data), _CHUNK)
    )


def _sixels(indexed: Image.Image) -> str:
    """A character is a column of six pixels. Each band of six rows is drawn once for each of its colours."""
    width, height = indexed.size
    count = -(-height // 6)
    # With six rows laid end to end, each row of a band is one crop of all the bands.
    rows = Image.frombytes("L", (6 * width, count), indexed.tobytes().ljust(6 * width * count, b"\xff"))
    planes = [rows.crop((row * width, 0, (row + 1) * width, count)) for row in range(6)]
    palette = indexed.getpalette() or []
    registers, bands = "", [bytearray() for _ in range(count)]
    for colour in (colour for colour, used in enumerate(indexed.histogram()) if used):
        red, green, blue = (round(level / 2.55) for level in palette[3 * colour : 3 * colour + 3])
        registers += f"#{colour};2;{red};{green};{blue}"
        bits = (
            plane.point([0] * colour + [1 << row] + [0] * (255 - colour)) for row, plane in enumerate(planes)
        )
        columns = reduce(ImageChops.add_modulo, bits).tobytes().translate(_AS_SIXEL)
        for index, band in enumerate(bands):
            if drawn := columns[index * width : (index + 1) * width].rstrip(b"?"):
                band += b"#%d%b$" % (colour, drawn)
    body = b"-".join(bands)
    for sixel, run in _RUNS.items():
        # Quicker than `sub` with a function.
        counted = [b"!%d%b" % (length, sixel) for length in range(width + 1)]
        pieces = run.split(body)
        pieces[1::2] = map(counted.__getitem__, map(len, pieces[1::2]))
        body = b"".join(pieces)
    return f'\x1bP0;1q"1;1;{width};{height}{registers}{body.decode()}\x1b\\'
