"""Writes the pages and pictures that come from the product itself: `python -m docs.build`."""

import tempfile
from contextlib import contextmanager
from pathlib import Path

import resvg_py

from docs import recording
from docs.keys_page import keys_page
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


@contextmanager
def demo_screen(size):
    with (
        tempfile.TemporaryDirectory() as folder,
        open_demo(Path(folder), "demo") as ws,
        showing(FullReview(ws), size) as screen,
    ):
        yield screen


def picture_of(screen, cell_width=11):
    svg = screen.screenshot().replace("Fira Code", "DejaVu Sans Mono")
    return bytes(resvg_py.svg_to_bytes(svg_string=svg, width=screen.app.size.width * cell_width))


def take_picture(name, size, keys):
    with demo_screen(size) as screen:
        (DOCS / "images" / f"{name}.png").write_bytes(picture_of(screen.press(*keys)))


if __name__ == "__main__":
    (DOCS / "keys.md").write_text(keys_page(), encoding="utf-8")
    (DOCS / "images").mkdir(exist_ok=True)
    for name, (size, keys) in PICTURES.items():
        take_picture(name, size, keys)
    with demo_screen(recording.SIZE) as screen:
        recording.record(screen, picture_of, DOCS / "images" / "demo.gif")
