"""The commands that go through a whole workspace: their time, growth, memory and progress."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from benchmarks.running import Cost, run
from benchmarks.scale.report import Report
from benchmarks.synthetic import leases, predicted, write_corpus

BASELINE = 40
MOST_MEGABYTES = 1024
MOST_GROWTH = 1.3
"""Of the CPU time per document past start-up, from one size to the next. Indexes deepen, and timings vary."""
LONGEST_SILENCE = 5
"""Seconds without a sign of progress on the terminal."""
SECONDS = {
    ("add", "import predictions"): {1_000: 3},
    ("add", "import quoted predictions"): {1_000: 3},
    ("release", "export"): {1_000: 1.5, 100_000: 60},
    ("score",): {10_000: 5},
    ("release of 10 changed labels",): {100_000: 3},
    ("audit",): {100_000: 80},
    ("verify",): {100_000: 100},
}
CHANGED = 10
MOST_FOR_VARIANTS = 10_000
"""Past this size the variants of a command are left out, to keep the whole run short."""


class Commands:
    """Give it the baseline first, and then the sizes in rising order."""

    def __init__(self, report: Report) -> None:
        self._report = report
        self._costs: dict[str, dict[int, Cost]] = {}

    def build(self, folder: Path, size: int) -> Path:
        """A workspace with texts, a run and gold. One that was built here before is used again."""
        root, record = folder / "built", folder / "built.json"
        if record.exists():
            print("  (the first three lines are from the run that built this workspace)")
            for title, cost in json.loads(record.read_text()).items():
                self._take(title, size, Cost(*cost))
            return root
        for unfinished in (root, folder / "corpus"):
            shutil.rmtree(unfinished, ignore_errors=True)
        corpus = write_corpus(folder / "corpus", size)
        run(root, "init", root, "--pack", "lease", "--locale", "en_US")
        steps: dict[str, list[str | Path]] = {
            "add": ["add", corpus.documents],
            "import predictions": ["import", "predictions", corpus.predictions, "--name", "model"],
            "import gold": ["import", "gold", corpus.gold],
        }
        for title, arguments in steps.items():
            self._run(title, size, root, *arguments)
        shutil.rmtree(folder / "corpus")
        record.write_text(json.dumps({title: self._costs[title][size] for title in steps}))
        return root

    def measure(self, root: Path, size: int) -> None:
        """It changes the workspace, and writes beside it."""
        self._run("release", size, root, "release")
        self._run("export", size, root, "export", "--out", root.parent / "native")
        by_file = ("export", "--format", "leaselens", "--out", root.parent / "leaselens")
        self._run("export, a file for each document", size, root, *by_file)
        scores = json.loads(self._run("score", size, root, "score", "model", "--json"))
        audit = json.loads(self._run("audit", size, root, "audit", "--json"))
        assert scores["cells"] == audit["cells"] == size * 10
        self._run("verify", size, root, "verify")
        self._release_changes(root, size)
        if size <= MOST_FOR_VARIANTS:
            self._variants(root, size)
        for titles, limits in SECONDS.items():
            if size in limits:
                wall, cpu, *_ = map(sum, zip(*(self._costs[title][size] for title in titles), strict=True))
                self._report.line(" + ".join(titles), _words(wall, cpu), (wall, limits[size], "{:.2f} s"))

    def _release_changes(self, root: Path, size: int) -> None:
        changes = root.parent / "changes.jsonl"
        rows = ({"doc_id": each.id, "fields": {"base_rent_amount": 1}} for each in leases(CHANGED))
        changes.write_text("\n".join(map(json.dumps, rows)))
        run(root, "import", "gold", changes)
        rows_before, bytes_before = _stored(root)
        self._run(f"release of {CHANGED} changed labels", size, root, "release")
        rows_after, bytes_after = _stored(root)
        grown = f"{(bytes_after - bytes_before) / 1024:,.0f} KB more on disk"
        self._report.line("  which stores", grown, (rows_after - rows_before, CHANGED, "{:,} rows"))

    def _variants(self, root: Path, size: int) -> None:
        self._run("score by another harness's rules", size, root, "score", "model", "--rules", "leaselens")
        with (root / "guidelines.md").open("a", encoding="utf-8") as guidelines:
            guidelines.write("\n## 99 Tax\n\nTake the `base_rent_amount` before tax.\n")
        self._run("status after a rule's edit", size, root, "status")
        quoted = root.parent / "quoted.jsonl"
        quoted.write_text("\n".join(json.dumps(predicted(each, "2", quoted=True)) for each in leases(size)))
        self._run("import quoted predictions", size, root, "import", "predictions", quoted)

    def _run(self, title: str, size: int, root: Path, *arguments: str | Path) -> bytes:
        cost, printed = run(root, *arguments)
        self._take(title, size, cost)
        return printed

    def _take(self, title: str, size: int, cost: Cost) -> None:
        costs = self._costs.setdefault(title, {})
        smaller = max(costs, default=BASELINE)
        costs[size] = cost
        targets: list[tuple[float, float, str]] = [
            (cost.megabytes, MOST_MEGABYTES, "{:.0f} MB"),
            (cost.silence, LONGEST_SILENCE, "silent {:.1f} s"),
        ]
        if smaller > BASELINE:
            # Start-up would flatter the larger size. Less work than that is lost in its noise.
            start_up = costs[BASELINE].cpu
            now, before = (max(costs[n].cpu - start_up, start_up) / n for n in (size, smaller))
            growth = now / before
            targets.append((growth, MOST_GROWTH, "CPU per document x{:.2f}"))
        self._report.line(title, _words(cost.wall, cost.cpu), *targets * (size > BASELINE))


def _words(wall: float, cpu: float) -> str:
    return f"{wall:7.2f} s, {cpu:7.2f} s CPU"


def _stored(root: Path) -> tuple[int, int]:
    """The rows of all releases, and the size of the database."""
    with closing(sqlite3.connect(root / "labeller.db")) as db:
        [(rows,)] = db.execute("SELECT count(*) FROM release_rows")
    return rows, (root / "labeller.db").stat().st_size
