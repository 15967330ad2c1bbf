"""The time to add 1,000 documents and import ten predictions for each, by the real commands.

Run `python -m benchmarks.first_import [COUNT]` in the checkout. The target is 3 seconds for 1,000.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from time import perf_counter

from benchmarks.synthetic import Corpus, write_corpus

ROUNDS = 3


def timed(root: Path, *arguments: str | Path) -> tuple[float, float]:
    """Wall time, and the CPU time of the command with its workers."""
    # An installed program has its bytecode.
    environment = {key: value for key, value in os.environ.items() if key != "PYTHONDONTWRITEBYTECODE"}
    wall, cpu = perf_counter(), sum(os.times()[2:4])
    command = [sys.executable, "-m", "labeller", "-w", root, *arguments]
    subprocess.run(command, env=environment, check=True, capture_output=True)
    return perf_counter() - wall, sum(os.times()[2:4]) - cpu


def one_round(root: Path, corpus: Corpus) -> list[tuple[float, float]]:
    timed(root, "init", root, "--pack", "lease", "--locale", "en_US")
    return [timed(root, "add", corpus.documents), timed(root, "import", "predictions", corpus.predictions)]


def main(count: int) -> None:
    for title, quoted in (("values alone", False), ("values with quotes", True)):
        with tempfile.TemporaryDirectory() as scratch:
            corpus = write_corpus(Path(scratch), count, quoted=quoted)
            size = sum(path.stat().st_size for path in corpus.documents.iterdir()) // count
            rounds = [one_round(Path(scratch) / f"round-{number}", corpus) for number in range(ROUNDS)]
        add, run = sorted(rounds, key=lambda steps: sum(wall for wall, _ in steps))[ROUNDS // 2]
        print(f"{count:,} documents of {size:,} bytes, {title}; the median of {ROUNDS} rounds")
        both = (add[0] + run[0], add[1] + run[1])
        for step, (wall, cpu) in (("add", add), ("import predictions", run), ("both", both)):
            print(f"    {step}: {wall:.2f} s, {cpu:.2f} s of CPU")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1000)
