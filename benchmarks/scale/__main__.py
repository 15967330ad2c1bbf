"""Builds workspaces of invented leases by the real commands, and prints each cost beside its target.

A document has 2.5 KB of text, ten labels and one run's predictions. Run it in the checkout, on Linux.
100,000 documents need about 6 GB of disk. It exits with 1 if a target is missed.
"""

import argparse
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from time import perf_counter

from benchmarks.scale import answers
from benchmarks.scale.commands import BASELINE, Commands
from benchmarks.scale.report import Report


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m benchmarks.scale", description=__doc__)
    parser.add_argument("sizes", nargs="*", type=int, default=[1_000, 10_000, 100_000], metavar="SIZE")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="build the workspaces here, or reuse them")
    parser.add_argument("--only", choices=("commands", "answers"), help="the long commands, or the waits")
    arguments = parser.parse_args()
    if min(arguments.sizes) <= BASELINE:
        parser.error(f"a size must be above the baseline, which is {BASELINE}")
    return arguments


@contextmanager
def _copy(built: Path) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(dir=built.parent) as scratch:
        root = shutil.copytree(built, Path(scratch) / "workspace")
        # Otherwise the first command to commit would wait for the copy to reach the disk.
        with (root / "labeller.db").open("rb") as file:
            os.fsync(file.fileno())
        yield root


def main() -> int:
    arguments, report, start = _arguments(), Report(), perf_counter()
    commands, built = Commands(report), {}
    with tempfile.TemporaryDirectory() as temporary:
        home = arguments.keep.resolve() if arguments.keep else Path(temporary)
        for size in (BASELINE, *sorted(set(arguments.sizes))):
            report.begin(size)
            built[size] = commands.build(home / str(size), size)
            if arguments.only != "commands" and size > BASELINE:
                with _copy(built[BASELINE]) as baseline, _copy(built[size]) as root:
                    answers.beside_baseline(report, baseline, root)
                    answers.lookups(report, root)
            if arguments.only != "answers":
                with _copy(built[size]) as root:
                    commands.measure(root, size)
    met = report.checked - len(report.missed)
    print(f"\n{met} of {report.checked} targets met, in {(perf_counter() - start) / 60:.1f} minutes")
    for miss in report.missed:
        print(f"  {miss}")
    return bool(report.missed)


if __name__ == "__main__":
    sys.exit(main())
