"""Pictures of pages, in a pseudo-terminal that answers as a real one does."""

import base64
import io
import re
from concurrent.futures import Future

import pytest
from PIL import Image, ImageChops

from labeller.pictures.protocols import tiles
from labeller.pictures.rasters import page_pixels
from labeller.pictures.requests import PageRaster, PictureRequest
from labeller.tui.page.renderer import Renderer
from labeller.workspace.originals import Original
from tests.ingest.files import pdf
from tests.screen.test_original_pages import PAGES, with_file
from tests.terminal import Terminal, labeller

XTERM = "\x1b[6;16;8t\x1b[?63;1;2;4;6;9;15;16;17;18;21;22;28c"
QUESTION = b"\x1b[c"
SIXELS = re.compile(rb"\x1bP([^\x1b]*)\x1b\\")
REQUEST = PictureRequest("a", PageRaster(1, 0, 306, 396), (0, 0, 306, 96), (), (0, 0, 0), (8, 16), "sixel")


def from_sixels(sequence):
    width, height, body = re.search(r'q"1;1;(\d+);(\d+)([^\x1b]*)', sequence).groups()
    picture, colours, x, y = Image.new("RGB", (int(width), int(height)), "red"), {}, 0, 0
    for number, levels, count, sign in re.findall(r"#(\d+)(?:;2;([\d;]+))?|(?:!(\d+))?([?-~$-])", body):
        if levels:
            colours[number] = tuple(round(int(level) * 2.55) for level in levels.split(";"))
        elif number:
            colour = colours[number]
        elif sign in "$-":
            x, y = 0, y + 6 * (sign == "-")
        else:
            for row in (row for row in range(6) if ord(sign) - 63 >> row & 1):
                picture.paste(colour, (x, y + row, x + int(count or 1), y + row + 1))
            x += int(count or 1)
    return picture


def review(project, **variables):
    return Terminal(labeller(project.root, "review"), (80, 24), **{"TMUX": ""} | variables)


def asked(terminal):
    return terminal.wait_until(lambda: QUESTION in terminal.output)


def test_the_evidence_is_lit_where_it_is_printed_and_pictures_can_be_switched_off(tmp_path):
    project = with_file(tmp_path)
    with review(project) as terminal:
        asked(terminal).send(XTERM + "P").wait_until(lambda: SIXELS.search(terminal.output))
        red, green, _ = from_sixels(SIXELS.search(terminal.output)[1].decode()).split()
        left, _, right, _ = ImageChops.subtract(green, red, offset=-40).getbbox()
        # Courier is 6 points wide, and the page's 612 points are drawn in 608 pixels.
        assert left == pytest.approx(72 + 6 * len("The seller is "), abs=5)
        assert right == pytest.approx(72 + 6 * len("The seller is Quill Supply LLC"), abs=5)
        terminal.press("z").wait_until(lambda: b"150%" in terminal.output)
        terminal.press("I").wait_until(lambda: b"until you press I" in terminal.output)
    with review(project) as terminal:
        terminal.wait_for("Quill").press("P").wait_for("as text").settle(0.2)
        assert QUESTION not in terminal.output


def test_a_reply_that_comes_slowly_among_keys_neither_swallows_nor_invents_one(tmp_path):
    project = with_file(tmp_path)
    with review(project) as terminal:
        asked(terminal).send("cZe" + XTERM[:20]).wait_for("› Ze").settle(0.3)
        terminal.send(XTERM[20:] + "d\r\r").wait_for("Saved seller")
    assert [event["value"] for event in project.json("log")] == ["Zed"]


def test_tmux_is_not_asked_and_a_terminal_without_sixels_gets_text(tmp_path):
    project = with_file(tmp_path)
    with review(project, TMUX="/tmp/tmux-0/default,1,0") as terminal:
        terminal.wait_for("Quill").press("P").wait_for("as text").settle(0.2)
        assert QUESTION not in terminal.output
    with review(project) as terminal:
        asked(terminal).send("\x1b[6;16;8t\x1b[?4;6cPz").wait_for("sixel or kitty")


def test_kitty_is_sent_a_png_which_is_removed_with_the_page(tmp_path):
    with review(with_file(tmp_path), TERM="xterm-kitty") as terminal:
        asked(terminal).send("\x1b[6;16;8t\x1b[?62;cP").wait_until(lambda: b"m=0;" in terminal.output)
        terminal.press("P").wait_until(lambda: b"\x1b_Ga=d" in terminal.output)
    png = base64.b64decode(b"".join(re.findall(rb"m=\d;([^\x1b]*)", terminal.output)))
    assert Image.open(io.BytesIO(png)).size == (76 * 8, 11 * 16)


def test_sixels_hold_every_pixel_and_a_large_picture_comes_in_tiles():
    picture = Image.effect_mandelbrot((1100, 20), (-2, -1, 1, 1), 9).point(lambda level: 255 * (level > 0))
    picture = picture.convert("RGB")
    drawn = Image.new("RGB", picture.size, "red")
    for column, row, sequence in (made := tiles(picture, REQUEST)):
        drawn.paste(from_sixels(sequence), (8 * column, 16 * row))
    assert len(made) == 2
    assert drawn.tobytes() == picture.tobytes()


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "TIFF", "PDF"])
def test_a_scan_is_turned_upright(kind):
    upright = Image.new("L", (600, 800), "white")
    upright.paste(0, (0, 0, 300, 200))
    upright.rotate(90, expand=True).save(file := io.BytesIO(), kind)
    page = page_pixels(file.getvalue(), kind == "PDF", PageRaster(1, 90, 150, 200))
    dark = page.convert("L").point(lambda level: 255 * (level < 128))
    assert (page.size, dark.getbbox()) == ((150, 200), pytest.approx((0, 0, 75, 50), abs=1))


def test_a_page_that_cannot_be_drawn_says_why_and_the_next_is_drawn():
    def rendered(name, data):
        (original := Future()).set_result(Original(name, ".pdf", data))
        return renderer.render(REQUEST._replace(original=name), original).result()

    renderer = Renderer()
    try:
        assert rendered("a", b"%PDF-1.4 and no more").startswith("page 1: cannot be drawn")
        first = rendered("b", pdf(PAGES))
        assert from_sixels(first[0].sequence).size == (306, 96)
        renderer.stop()
        assert rendered("b", pdf(PAGES)) == first != rendered("c", pdf(PAGES[1:]))
    finally:
        renderer.stop()
