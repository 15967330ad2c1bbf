"""The time and memory of `labeller release` and `export`, by the real commands.

Run `python -m benchmarks.releasing [COUNT]` in the checkout. A document has ten labels and one run. The
targets for both commands together are 1.5 seconds at 1,000 documents, and 60 seconds and 1 GB at 100,000.
Past 10,000 the texts are left out, to shorten the setting up.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from time import perf_counter

from benchmarks.first_import import timed
from benchmarks.synthetic import lease, write_corpus

MOST_TEXTS = 10_000


def report(title: str, root: Path, *arguments: str | Path) -> None:
    environment = {key: value for key, value in os.environ.items() if key != "PYTHONDONTWRITEBYTECODE"}
    command = [sys.executable, "-m", "labeller", "-q", "-w", root, *arguments]
    start = perf_counter()
    with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    wall, cpu = perf_counter() - start, usage.ru_utime + usage.ru_stime
    peak = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    print(f"    {title}: {wall:.2f} s, {cpu:.2f} s of CPU, {peak:.0f} MB at most", flush=True)


def measure(root: Path) -> None:
    report("first release", root, "release")
    report("export", root, "export", "--out", root.parent / "export")
    timed(root, "label", lease(0).id, "base_rent_amount", "--value", "1", "--reason", "misread")
    report("release after a correction", root, "release")


def main(count: int) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        corpus, root = write_corpus(Path(scratch), count), Path(scratch) / "workspace"
        timed(root, "init", root, "--pack", "lease", "--locale", "en_US")
        if count <= MOST_TEXTS:
            timed(root, "add", corpus.documents)
        timed(root, "import", "gold", corpus.gold)
        timed(root, "import", "predictions", corpus.predictions, "--name", "model")
        print(f"{count * 10:,} labels")
        measure(root)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1000)
