"""How soon a page appears, in a pseudo-terminal that says it draws sixels: `python -m benchmarks.pages`.

The time runs from the key to the picture's last byte. What a terminal takes to draw it comes on top.
"""

import os
import re
import tempfile
from contextlib import suppress
from pathlib import Path
from statistics import median
from time import perf_counter

from benchmarks.screen import answer
from tests.screen.samples import workspace_with
from tests.shared_data import CORPORA
from tests.terminal import Terminal, labeller

FILES = (
    "extract-bench/credit/amzn_credit_agreement_2014_09_05.pdf",
    "extract-bench/10q/nke_10q_fy2025q2.pdf",
    "scans/texamericas-resolution-ocr-layer.pdf",
)
ROUNDS = 3
REPLIES = "\x1b[6;19;9t\x1b[?62;4c"
PICTURE = re.compile(rb"\x1bP[^\x1b]*\x1b\\")


def cpu_time(terminal: Terminal) -> float:
    """In milliseconds, of the screen, the rendering process, and the children that drew its pages."""
    ticks = 0
    for status in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            fields = status.read_text().rpartition(")")[2].split()
            if str(terminal.process.pid) in (status.parent.name, fields[1]):
                ticks += sum(map(int, fields[11:15]))
    return 1000 * ticks / os.sysconf("SC_CLK_TCK")


def new_picture(terminal: Terminal, key: str) -> float:
    """The picture before it may be sent once more meanwhile, and does not count."""
    before = PICTURE.findall(terminal.settle(0.3).output)[-1:]
    after, since = len(terminal.output), perf_counter()
    terminal.press(key).wait_until(
        lambda: (
            b"\x1b\\" in terminal.output[-70_000:]
            and any(picture not in before for picture in PICTURE.findall(terminal.output, after))
        )
    )
    return (terminal.read_at - since) * 1000


def times_of(root: Path, doc: str) -> dict[str, float]:
    with Terminal(labeller(root, "review", doc), (160, 45), TMUX="") as terminal:
        terminal.wait_until(lambda: b"\x1b[c" in terminal.output).send(REPLIES).settle(3)
        before = cpu_time(terminal)
        times = {"first picture": new_picture(terminal, "P"), "its CPU time": cpu_time(terminal) - before}
        times["zoom"] = new_picture(terminal, "z")
        new_picture(terminal, "Z")
        terminal.send("\x1b[H").settle(0.5)
        times["scroll"] = median(new_picture(terminal, key) for key in "JKJ")
        if b"Page 1 of 1\x1b" not in terminal.output:
            times["turn"] = median(new_picture(terminal, "}") for _ in range(3))
            times["a key during a turn"] = answer(
                terminal.settle(0.2).press("{").settle(0.02), "w", "nothing"
            )
    with Terminal(labeller(root, "review", doc), (160, 45), TMUX="1") as terminal:
        times["first as text"] = answer(terminal.wait_for("seller").settle(1.5), "P", "as text")
    return times


def main() -> None:
    for file in FILES:
        with tempfile.TemporaryDirectory() as folder:
            project = workspace_with(Path(folder), {})
            project("add", CORPORA / file)
            rounds = [times_of(project.root, Path(file).name) for _ in range(ROUNDS)]
        figures = (f"{name} {median(each[name] for each in rounds):.0f}" for name in rounds[0])
        print(f"{Path(file).name}, in ms: {'; '.join(figures)}", flush=True)


if __name__ == "__main__":
    main()
