"""The review screen's speed in a real pseudo-terminal, beside a bare Textual app.

Run `python -m benchmarks.screen` in the checkout, on Linux, with the shared contracts beside it.
"""

import asyncio
import re
import sys
import tempfile
from pathlib import Path
from statistics import median, quantiles
from time import perf_counter, process_time

from textual.app import App
from textual.widgets import OptionList

from tests.driving import new_project
from tests.screen.samples import TEXT, workspace_with
from tests.shared_data import LEASELENS
from tests.terminal import Terminal, labeller

ROUNDS = 7
BARE = """
from textual.app import App
from textual.widgets import Static
class Bare(App):
    count = 0
    def compose(self):
        yield Static("ready")
    def on_key(self):
        self.count += 1
        self.query_one(Static).update(f"key {self.count}")
Bare().run()
"""


def shown(terminal: Terminal, words: str, since: float, after: int = 0) -> float:
    """Milliseconds until the words are written. Bytes are searched, since emulation would be timed too."""
    terminal.wait_until(lambda: terminal.output.find(words.encode(), after) >= 0, 10)
    return (terminal.read_at - since) * 1000


def answer(terminal: Terminal, key: str, words: str = "\x1b[") -> float:
    after, since = len(terminal.settle(0.025).output), perf_counter()
    return shown(terminal.press(key), words, since, after)


def peak_megabytes(terminal: Terminal) -> float:
    status = Path(f"/proc/{terminal.process.pid}/status").read_text()
    return int(re.findall(r"VmHWM:\s+(\d+)", status)[0]) / 1024


def start_times(root: Path, words: str) -> tuple[float, float]:
    """The bare app's, then ours, which shows `words`. The first round only warms the bytecode cache."""
    times: list[list[float]] = [[], []]
    apps = ([sys.executable, "-c", BARE], "ready"), (labeller(root, "review"), words)
    for _ in range(ROUNDS + 1):
        for taken, (command, sign) in zip(times, apps, strict=True):
            with Terminal(command) as terminal:
                taken.append(shown(terminal, sign, terminal.started_at))
    return median(times[0][1:]), median(times[1][1:])


def key_times(root: Path, words: str, count: int = 200) -> dict[str, list[float]]:
    """Accepts `count` predictions, which the workspace must have."""
    times: dict[str, list[float]] = {"bare key": [], "accept, commit and paint": []}
    with Terminal([sys.executable, "-c", BARE]) as bare, Terminal(labeller(root, "review")) as ours:
        bare.wait_for("ready")
        ours.wait_for(words).settle(0.3)
        for _ in range(count):
            times["bare key"].append(answer(bare, "a", "key"))
            times["accept, commit and paint"].append(answer(ours, "a", "Saved"))
    return times


def long_document(root: Path, first: str, second: str) -> str:
    """`first` and `second` are words at the top of two documents. The second is the long one."""
    with Terminal(labeller(root, "review")) as terminal:
        terminal.wait_for(first).settle(0.3)
        opening = answer(terminal, "]", second)
        keys = [answer(terminal, key) for key in "jk" * 5]
        scrolls = [answer(terminal, "\x1b[<65;10;10M") for _ in range(10)]
        after, since = len(terminal.settle().output), perf_counter()
        resize = shown(terminal.resize(120, 36), "╯", since, after)
        return (
            f"next document {opening:.0f} ms; next keys p50 {median(keys):.0f}, most {max(keys):.0f}; "
            f"scroll p50 {median(scrolls):.0f}; resize {resize:.0f}; {peak_megabytes(terminal):.0f} MB"
        )


def burst_log(folder: Path, *, at_once: bool) -> list[dict[str, object]]:
    project = workspace_with(
        folder, {f"{number:02}.txt": f"{TEXT}\nCopy {number}.\n" for number in range(21)}
    )
    keys = "12c2500\r\r]" * 20
    with Terminal(labeller(project.root, "review")) as terminal:
        terminal.wait_for("Quill")
        for piece in [keys] if at_once else keys:
            terminal.send(piece).read(0.1)
            terminal.settle(0.015)
        terminal.wait_for("Copy 20.")
    kept = ("doc", "field", "how", "value", "rule", "evidence")
    return [{name: event.get(name) for name in kept} for event in project.json("log")]


async def list_costs() -> str:
    """What Textual's OptionList takes to show new rows, which is why it is given only those in view."""
    app: App[None] = App()
    costs = []
    async with app.run_test(size=(140, 40)) as pilot:
        await app.mount(options := OptionList(markup=False))
        for count in (13, 35, 500, 10_000):
            times = []
            for turn in range(5):
                await pilot.pause()
                since = process_time()
                options.set_options(f"lease-{number}-{turn}.pdf" for number in range(count))
                await pilot.pause(0)
                options.render_lines(options.size.region)
                times.append((process_time() - since) * 1000)
            costs.append(f"{count:,} rows {median(times):.0f} ms")
    return "; ".join(costs)


def overlay_times(root: Path, words: str) -> str:
    """The first opening, which imports and mounts, and then a key in it."""
    times = []
    with Terminal(labeller(root, "review")) as terminal:
        terminal.wait_for(words).settle(0.3)
        for name, key, sign in (("documents", "l", "03.txt"), ("guidelines", "g", "Renewal")):
            times.append(f"{name} {answer(terminal, key, sign):.0f} ms")
            if key == "l":
                times.append(f"a key in it p50 {median(answer(terminal, each) for each in 'jk' * 10):.0f}")
            terminal.press("q").settle(0.2)
    return "; ".join(times)


def leases(folder: Path, *texts: str, suffix: str = "txt") -> Path:
    project = new_project(folder / "ws")
    for number, text in enumerate(texts):
        (folder / f"{number}.{suffix}").write_text(text)
        project("add", folder / f"{number}.{suffix}")
    return folder / "ws"


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:

        def folder() -> Path:
            return Path(tempfile.mkdtemp(dir=scratch))

        answers = {"seller": "Quill Supply LLC", "price": 2500, "signed": "2024-03-04", "units": 40}
        texts = {f"{number:02}.txt": f"{TEXT}\nCopy {number}.\n" for number in range(31)}
        answers |= {"term": "2 years", "share": 5, "weight": 1, "law": "Ruritania", "renews": True}
        answers |= {"billing": "monthly", "fee": None, "parties": ["Quill Supply LLC"], "risks": None}
        root = workspace_with(folder(), texts, dict.fromkeys(texts, answers)).root
        for name, times in key_times(root, "Quill").items():
            print(f"{name}: p50 {median(times):.1f} ms, p95 {quantiles(times, n=20)[-1]:.1f} ms")
        print(f"opening: {overlay_times(root, 'Quill')}")
        longest = max((LEASELENS / "documents").glob("*.txt"), key=lambda path: path.stat().st_size)
        lease = "Zanzibar. " + longest.read_text()
        bare, ours = start_times(leases(folder(), lease), "Zanzibar")
        print(f"start: bare {bare:.0f} ms, labeller {ours:.0f} ms, {ours / bare:.2f} times")
        huge = (lease * 20)[:2_000_000]
        for name, text in {
            "the lease": lease,
            "2 MB": huge,
            "2 MB, one line": huge.replace("\n", " "),
        }.items():
            print(f"{name}: {long_document(leases(folder(), TEXT, text), 'Quill', 'Zanzibar')}")
        cells = "".join(f"<td>{column},000.00</td>" for column in range(1, 9))
        rows = "".join(f"<tr><td>Row {n} <del>{n + 1}</del></td>{cells}</tr>" for n in range(20_000))
        table = f"<table><tr><th>Zanzibar</th>{'<th>Year</th>' * 8}</tr>{rows}</table>"
        root = leases(folder(), TEXT, table, suffix="html")
        print(f"a redlined table of 20,000 rows: {long_document(root, 'Quill', 'Zanzibar')}")
        fast, slow = burst_log(folder(), at_once=True), burst_log(folder(), at_once=False)
        print(f"200 keys at once: {len(fast)} events, {'the same as' if fast == slow else 'NOT as'} slowly")
    print(f"OptionList: {asyncio.run(list_costs())}")


if __name__ == "__main__":
    main()
