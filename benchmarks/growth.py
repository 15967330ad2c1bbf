"""Whether cost follows the change, on contracts of a real size and along many releases.

Run `python -m benchmarks.growth [SIZE...]` in the checkout, on Linux.
"""

import json
import os
import shutil
import sys
import tempfile
from pathlib import Path
from statistics import median, quantiles

from benchmarks import long_leases, synthetic
from benchmarks.running import run
from benchmarks.screen import key_times, peak_megabytes, start_times
from tests.driving import Project
from tests.terminal import Terminal, labeller


def timed(title: str, root: Path, *arguments: str | Path) -> float:
    cost, _ = run(root, *arguments)
    print(f"  {title:32}{cost.wall:7.1f} s, {cost.cpu:7.1f} s CPU, {cost.megabytes:4.0f} MB", flush=True)
    return cost.cpu


def append(path: Path, text: str) -> None:
    path.write_text(path.read_text("utf-8") + text, "utf-8")


def screen(title: str, root: Path) -> None:
    print(f"  the screen, {title}")
    os.sync()  # Otherwise its commits would wait for earlier writes to reach the disk.
    bare, ours = start_times(root, "invented")
    print(f"    start: {ours:.0f} ms, {ours / bare:.2f} times the bare app")
    for name, times in key_times(root, "invented", 100).items():
        print(f"    {name}: p50 {median(times):.1f} ms, p95 {quantiles(times, n=20)[-1]:.1f} ms")
    with Terminal(labeller(root, "review")) as terminal:
        terminal.wait_for("lease-")
        for key in ("j" * 12 + "]") * 12:
            terminal.press(key).settle(0.05)
        print(f"    peak memory: {peak_megabytes(terminal):.0f} MB")


def contracts(folder: Path, size: int) -> None:
    print(f"{size:,} contracts of 130 KB, with 41 fields and three runs")
    root, corpus = folder / "workspace", folder / "corpus"
    long_leases.write_corpus(corpus, size)
    run(root, "init", root, "--pack", "lease", "--locale", "en_US")
    append(root / "schema.toml", long_leases.FIELDS)
    timed("add", root, "add", corpus / "documents")
    for name in long_leases.RUNS:
        timed(f"import the {name} run", root, "import", "predictions", corpus / f"{name}.jsonl")
    screen("with no gold yet", shutil.copytree(root, folder / "unlabelled"))
    timed("import gold", root, "import", "gold", corpus / "gold.jsonl")
    timed("release", root, "release")
    rows = ({"doc_id": f"lease-{n:06}.md", "fields": {"base_rent_amount": 1}} for n in range(10))
    (corpus / "changes.jsonl").write_text("\n".join(map(json.dumps, rows)))
    run(root, "import", "gold", corpus / "changes.jsonl")
    timed("release of ten changes", root, "release")
    for command in ("status", "score", "audit", "verify"):
        timed(command, root, command)
    screen("confirming imported gold, before it has learned from any", root)
    append(root / "schema.toml", '\n[types.lease.fields.guarantor]\ntype = "name"\n')
    timed("status after adding a field", root, "status")
    append(root / "guidelines.md", "\n## 99 Fees\n\nTake the `water_fee` before tax.\n")
    timed("status after adding a rule", root, "status")


def releases(folder: Path) -> None:
    print("1,000 short leases, with one change in each release")
    project, corpus = Project(folder / "workspace"), synthetic.write_corpus(folder / "corpus", 1_000)
    project("init", project.root, "--pack", "lease", "--locale", "en_US")
    project("import", "gold", corpus.gold)
    costs = []
    for number in range(1, 201):
        project("label", f"lease-{number:06}", "base_rent_amount", "--value", "1", "--reason", "Read again.")
        project("release")
        if number in (20, 200):
            costs.append(timed(f"verify at {number} releases", project.root, "verify"))
    print(f"  {costs[1] / costs[0]:.2f} times the CPU")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for size in map(int, sys.argv[1:] or (100, 1_000)):
            contracts(Path(scratch, str(size)), size)
        releases(Path(scratch, "releases"))
