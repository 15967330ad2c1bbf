"""Takes the manual's picture of a page, in a real terminal: `python -m docs.page_picture`.

It needs Debian's xterm, xvfb, xdotool and fonts-dejavu-core.
"""

import os
import subprocess
import tempfile
import time
from pathlib import Path

from PIL import ImageGrab

from labeller.workspace.demo import open_demo
from tests.terminal import labeller

PICTURE = Path(__file__).parent / "images" / "page.png"
XTERM = [
    "xterm",
    "-ti",
    "vt340",
    "-fa",
    "DejaVu Sans Mono",
    "-fs",
    "11",
    "-geometry",
    "140x36+0+0",
    "-bw",
    "0",
]
LEASE = "02-lantern-market-retail-lease.pdf"
KEYS = "aajjjjP"


def take_picture(root, display):
    variables = {name: value for name, value in os.environ.items() if name not in ("TMUX", "NO_COLOR")}
    variables |= {"DISPLAY": display, "LANG": "C.UTF-8"}
    review = ["env", "COLORTERM=truecolor", *labeller(root, "review", LEASE)]
    with subprocess.Popen([*XTERM, "-e", *review], env=variables) as terminal:
        try:
            time.sleep(6)
            subprocess.run(["xdotool", "mousemove", "700", "5", "type", KEYS], env=variables, check=True)
            time.sleep(4)
            screen = ImageGrab.grab(xdisplay=display)
        finally:
            terminal.terminate()
    # The window ends where the black of the empty screen begins.
    screen.crop(screen.getbbox()).save(PICTURE, optimize=True)


if __name__ == "__main__":
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1600x1000x24", "-nolisten", "tcp"]
    with tempfile.TemporaryDirectory() as folder, subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        try:
            open_demo(Path(folder), "ann").close()
            take_picture(folder, f":{int(server.stdout.readline())}")
        finally:
            server.terminate()
