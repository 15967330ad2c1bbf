"""Writes the pages and pictures that come from the product itself: `python -m docs.build`."""

import tempfile
from pathlib import Path

import resvg_py

from labeller.tui import bindings
from labeller.workspace.demo import open_demo
from labeller.workspace.review.reviews import FullReview
from tests.screen.keyboard import showing

DOCS = Path(__file__).parent
GROUND_LEASE = [*"l/ground", "enter", "enter"]
PICTURES = {
    "review": ((120, 32), [*"a1", "2", *"aaaaaa"]),
    "rule": ((120, 32), [*"a1", "2", *"aaaaaa2j"]),
    "small-light": ((80, 24), ["T", *"jjjjjjjj", *"/2,500", "enter", "e", "H", "H"]),
    "scoreboard": ((100, 30), [*"a12aaaaaa22", "1", "2", "S"]),
    "contenders": ((120, 32), [*"jv"]),
    "keys": ((120, 32), [*GROUND_LEASE, "a"]),
    "list-preview": ((120, 40), [*GROUND_LEASE, *"jjj"]),
    "grid": ((120, 36), [*GROUND_LEASE, *"jjjcaaaa"]),
    "redline": ((132, 40), [*"l/redline", "enter", "enter", *"jjjjjj"]),
    "passages": ((120, 32), [*GROUND_LEASE, *"jjjjc"]),
}


def take_picture(name, size, keys):
    with tempfile.TemporaryDirectory() as folder, open_demo(Path(folder), "demo") as ws:
        with showing(FullReview(ws), size) as screen:
            svg = screen.press(*keys).screenshot().replace("Fira Code", "DejaVu Sans Mono")
        picture = resvg_py.svg_to_bytes(svg_string=svg, width=size[0] * 11)
    (DOCS / "images" / f"{name}.png").write_bytes(bytes(picture))


if __name__ == "__main__":
    (DOCS / "keys.md").write_text(bindings.manual(), encoding="utf-8")
    (DOCS / "images").mkdir(exist_ok=True)
    for name, (size, keys) in PICTURES.items():
        take_picture(name, size, keys)
