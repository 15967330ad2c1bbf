"""Feed every reader damaged input. Each round must end in a result or in a refusal of one line.

Run `python -m benchmarks.fuzz [--rounds 1000] [--first 0] [READER...]`. A round's number is its seed, so
`--first N --rounds 1` repeats round N. It exits with 1 if any round fails.
"""

import argparse
import resource
import sys
import tempfile
import time
import traceback
from collections.abc import Iterator
from pathlib import Path
from random import Random

from benchmarks.fuzz_targets import TARGETS
from labeller.core.errors import LabellerError
from labeller.words.layout import table


def fuzz(reader: str, rounds: range) -> Iterator[tuple[int, float, str | None]]:
    """Each round, with its seconds of CPU time and any traceback."""
    with tempfile.TemporaryDirectory() as place:
        round = TARGETS[reader](Path(place))
        for number in rounds:
            began, failure = time.process_time(), None
            try:
                round(Random(f"{reader} {number}"))
            except Exception as error:
                if not isinstance(error, LabellerError) or "\n" in str(error):
                    failure = traceback.format_exc(-3)
            yield number, time.process_time() - began, failure


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("readers", nargs="*", metavar="READER", default=TARGETS, help=", ".join(TARGETS))
    parser.add_argument("--rounds", type=int, default=1000)
    parser.add_argument("--first", type=int, default=0)
    options = parser.parse_args()
    rows = []
    for reader in options.readers:
        results = list(fuzz(reader, range(options.first, options.first + options.rounds)))
        failures = [f"{reader}, round {number}: {failure}" for number, _, failure in results if failure]
        print(*failures, sep="\n", end="", file=sys.stderr)
        slowest, seconds, _ = max(results, key=lambda result: result[1])
        rows.append([reader, len(results), len(failures), f"{seconds:.2f}", slowest])
    print(table([["Reader", "Rounds", "Failed", "Slowest, s", "Its round"], *rows]))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    print(f"Peak memory: {peak:.0f} MB")
    return int(any(row[2] for row in rows))


if __name__ == "__main__":
    sys.exit(main())
