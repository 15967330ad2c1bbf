"""The time and memory of `labeller score`, by the real command, at two sizes.

Run `python -m benchmarks.scoring [COUNT]` in the checkout. A document has ten cells, and the target is
5 seconds for 10,000 documents. Past that many the texts are left out, which only shortens the setting up.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median
from time import perf_counter

from benchmarks.first_import import timed
from benchmarks.synthetic import write_corpus

ROUNDS = 3
MOST_TEXTS = 10_000


def scored(root: Path, cells: int, *options: str) -> tuple[float, float, float]:
    """Wall time, CPU time and peak megabytes."""
    start = perf_counter()
    command = [sys.executable, "-m", "labeller", "-q", "-w", str(root), "score", "model", "--json", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert process.stdout
        report = json.load(process.stdout)
        _, status, usage = os.wait4(process.pid, 0)
    assert (status, report["cells"]) == (0, cells)
    assert report["runs"]["model"]["f1_interval"]
    per_megabyte = 2**20 if sys.platform == "darwin" else 2**10
    return perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / per_megabyte


def measure(count: int) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        corpus, root = write_corpus(Path(scratch), count), Path(scratch) / "workspace"
        timed(root, "init", root, "--pack", "lease", "--locale", "en_US")
        if count <= MOST_TEXTS:
            timed(root, "add", corpus.documents)
        timed(root, "import", "gold", corpus.gold)
        timed(root, "import", "predictions", corpus.predictions, "--name", "model")
        print(f"{count * 10:,} cells; the median of {ROUNDS} rounds")
        for rules in ("native", "leaselens"):
            rounds = [scored(root, count * 10, "--rules", rules) for _ in range(ROUNDS)]
            wall, cpu, peak = map(median, zip(*rounds, strict=True))
            print(f"    {rules}: {wall:.2f} s, {cpu:.2f} s of CPU, {peak:.0f} MB at most", flush=True)


if __name__ == "__main__":
    documents = int(sys.argv[1]) if sys.argv[1:] else 10_000
    measure(documents // 10)
    measure(documents)
