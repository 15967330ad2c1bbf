"""What an annotator waits for: the screen in a real pseudo-terminal, and the commands that only look."""

import os
from collections.abc import Sequence
from pathlib import Path
from statistics import median

from benchmarks.running import Cost, warm
from benchmarks.scale.report import Report
from benchmarks.screen import answer, shown
from benchmarks.synthetic import lease
from tests.terminal import Terminal, labeller

MOST_TIMES_BASELINE = 1.5
MOST_MILLISECONDS = 300
STARTS = 5
ONE_FIELD = ("--queue", "unconfirmed", "--field", "base_rent_amount")
"""Every document waits in this queue."""
SEARCHES = {
    "a common word": "tenant",
    "an absent word": "zeppelin",
    "common words, not in a row": "the tenant shall the",
    "an absent symbol": "§",
    "common symbols, not in a row": "$$",
    "an absent Chinese word": "租赁",
}
_READY = "lease-0"


def beside_baseline(report: Report, baseline: Path, root: Path) -> None:
    """The two workspaces take turns, so that a busy machine slows both alike."""
    for title, options in (("start-up", ()), ("start-up, one field", ONE_FIELD)):
        rounds = [[_start(each, options) for each in (baseline, root)] for _ in range(STARTS + 1)][1:]
        small, large = (Cost(*map(median, zip(*costs, strict=True))) for costs in zip(*rounds, strict=True))
        _compare(report, title, small, large)
    with Terminal(labeller(baseline, "review")) as few, Terminal(labeller(root, "review")) as many:
        _keys(report, "key to paint", few, many, [(key, "\x1b[") for key in "jk" * 15])
        _keys(report, "save and paint", few, many, [("a", "Saved")] * 9)
        _keys(report, "next document", few, many, [("]", lease(n).id) for n in range(1, 31)])
    with (
        Terminal(labeller(baseline, "review", *ONE_FIELD)) as few,
        Terminal(labeller(root, "review", *ONE_FIELD)) as many,
    ):
        _keys(report, "save and next document, one field", few, many, [("a", "Saved")] * 30)


def lookups(report: Report, root: Path) -> None:
    """A line for several keys gives the slowest of them."""
    with Terminal(labeller(root, "review")) as terminal:

        def slowest(title: str, keys: Sequence[str], then: Sequence[str] = ("escape",)) -> None:
            _within(report, title, max(_key(terminal, key) for key in keys))
            for key in then:
                terminal.press(key).settle(0.3)

        terminal.wait_for(_READY).settle(0.3)
        slowest("document list", "l", then=())
        terminal.wait_for(f"of {report.size:,}")
        slowest("  its other views", ["tab"] * 6, then=())
        slowest("  its filter, as typed", "/lease 39", then=("escape", "escape"))
        slowest("opening a queue", ["Q", "/", *"unconf", "enter"], then=())
        terminal.wait_for("unconfirmed")
        for title, words in SEARCHES.items():
            slowest(f"search: {title}", f"s{words}", then=())
            terminal.wait_for("that match" if "tenant" in words else "No document has these words")
            terminal.press("escape").settle(0.3)
    _within(report, "`status`", warm(root, "status"))
    _within(report, "`search`", max(warm(root, "search", words) for words in SEARCHES.values()))
    _within(report, "`show`", warm(root, "show", lease(39).id))
    _within(report, "`show` of a mistyped name", warm(root, "show", "laese-000039", code=2))


def _cpu(terminal: Terminal) -> float:
    """In seconds, to the nearest tick of the kernel's clock."""
    fields = Path(f"/proc/{terminal.process.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def _start(root: Path, options: Sequence[str]) -> Cost:
    with Terminal(labeller(root, "review", *options)) as terminal:
        return Cost(shown(terminal, _READY, terminal.started_at) / 1000, _cpu(terminal))


def _key(terminal: Terminal, key: str, words: str = "\x1b[") -> Cost:
    before = _cpu(terminal.settle(0.025))
    return Cost(answer(terminal, key, words) / 1000, _cpu(terminal) - before)


def _keys(report: Report, title: str, few: Terminal, many: Terminal, keys: Sequence[tuple[str, str]]) -> None:
    """The median wait, and the mean CPU time with what follows the paint."""
    terminals = [each.wait_for(_READY).settle(0.3) for each in (few, many)]
    before = [_cpu(each) for each in terminals]
    waits = zip(*([answer(each, *key) for each in terminals] for key in keys), strict=True)
    small, large = (
        Cost(median(times) / 1000, (_cpu(each) - cpu) / len(keys))
        for times, each, cpu in zip(waits, terminals, before, strict=True)
    )
    _compare(report, title, small, large)


def _words(cost: Cost) -> str:
    return f"{cost.wall * 1000:6.1f} ms, {cost.cpu * 1000:6.0f} ms CPU"


def _compare(report: Report, title: str, small: Cost, large: Cost) -> None:
    form = f"at 40: {small.wall * 1000:.1f} ms, {small.cpu * 1000:.0f} ms CPU; x{{:.2f}}"
    report.line(title, _words(large), (large.wall / small.wall, MOST_TIMES_BASELINE, form))


def _within(report: Report, title: str, cost: Cost) -> None:
    report.line(title, _words(cost), (cost.wall * 1000, MOST_MILLISECONDS, "{:.0f} ms"))
