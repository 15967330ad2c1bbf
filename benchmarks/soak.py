"""Kill the screen and every writing command at seeded moments, and check what is left.

Run `python -m benchmarks.soak [--kills 1000] [--seed 0] [KIND...]`. It exits with 1 if any check fails.

A kill counts only if the process was still at work. Half of the kills fall anywhere in that work, and half
wait from such a moment for the next write. Half take the command's child processes too.
"""

import argparse
import shutil
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from random import Random
from typing import Any

from benchmarks import killing, soak_screen
from benchmarks.soak_jobs import JOBS, Work, prepared, state_of
from labeller.core.exact_json import loads
from labeller.words.layout import table
from tests.driving import Outcome, Project

KINDS = ["screen", *JOBS]
MID_WRITE = {"transaction": "In a transaction", "rows": "Between transactions", "files": "Writing files"}
_ALREADY_DONE = ("already", "backup.db exists", "nothing has changed", "was purged", "no document")
_NEW_EACH_TIME = ("label", "mark", "reply", "sample", "training")
"""A second run of one of these that had finished would be a second decision, or a second link."""


class Command:
    """A command, with what its folder holds before it and after it."""

    def __init__(self, folder: Path, arguments: Work) -> None:
        self.folder, self.arguments = folder, arguments
        self.project, self.reset = Project(folder / "ws"), _resetting(folder)
        self.littered = 0
        """The times that a temporary file was still there after the second run."""
        self.before = state_of(folder)
        self.status_before = self._status_of_a_copy()
        self.reset()
        first = self._run()
        assert first.code == 0, first.err
        self.after, self.status_after = state_of(folder), self.project.json("status")
        self.guidelines_after = self._guidelines()
        assert self.before != self.after, "the command changes nothing"
        self.seconds = sorted(self._timed() for _ in range(3))[1]

    def _run(self) -> Outcome:
        if callable(self.arguments):
            self.arguments()
            return Outcome(0, "", "")
        return self.project.attempt(*self.arguments[2:])

    def _guidelines(self) -> bytes:
        return (self.project.root / "guidelines.md").read_bytes()

    def _timed(self) -> float:
        self.reset()
        pid, began = killing.start(self.arguments), time.perf_counter()
        assert killing.finish(pid) == 0
        return time.perf_counter() - began

    def _status_of_a_copy(self) -> Any:
        """Looking may finish the job, and would leave the second run nothing to prove."""
        if not (self.project.root / "labeller.db").exists():
            return None
        with tempfile.TemporaryDirectory() as aside:
            caches = shutil.ignore_patterns(".sync-*")
            copy = Project(shutil.copytree(self.project.root, Path(aside, "ws"), ignore=caches))
            status = copy.json("status")
            # A purge wipes the file's free pages after its commit, and `verify` must tell of that gap.
            findings = loads(copy.attempt("verify", "--json").out)["findings"]
            assert all("purge was cut short" in str(finding) for finding in findings), findings
            return status

    def trial(self, chance: Random) -> str | None:
        self.reset()
        pid = killing.start(self.arguments)
        time.sleep(chance.uniform(0, self.seconds))
        doing = killing.kill(pid, self.folder, aim=chance.random() < 0.5, group=chance.random() < 0.5)
        return doing and self.check(doing)

    def check(self, doing: str) -> str:
        status, left = self._status_of_a_copy(), state_of(self.folder)
        if doing == "other" and killing.unfinished_rows(self.folder):
            doing = "rows"
        for part, found in left.items():
            assert found in (self.before[part], self.after[part]), f"the {part} is half done"
        done = left["workspace"] == self.after["workspace"]
        assert status == (self.status_after if done else self.status_before), "status is not that of the log"
        if not (done and (callable(self.arguments) or self.arguments[2] in _NEW_EACH_TIME)):
            again = self._run()
            excused = left == self.after and any(words in again.err for words in _ALREADY_DONE)
            assert again.code == 0 or excused, f"the second run failed: {again.err}"
        assert state_of(self.folder) == self.after, "the second run did not finish the job"
        assert self.project.json("status") == self.status_after, "status is wrong after the second run"
        # The file may lag behind its stored version, but only until the next command.
        assert self._guidelines() == self.guidelines_after, "guidelines.md is not the stored version"
        self.littered += bool(killing.unfinished_files(self.folder))
        verdict = self.project.attempt("verify")
        assert verdict.code == 0, verdict
        return doing


def _resetting(folder: Path) -> Callable[[], None]:
    kept = shutil.copytree(folder, folder.with_name("start"))

    def reset() -> None:
        while folder.exists():  # A git that outlived the kill may still be tidying up.
            shutil.rmtree(folder, ignore_errors=True)
        shutil.copytree(kept, folder)

    return reset


@contextmanager
def command(kind: str) -> Iterator[Command]:
    with tempfile.TemporaryDirectory() as place, prepared(kind, Path(place, "work")) as arguments:
        yield Command(Path(place, "work"), arguments)


@contextmanager
def _trials_of(kind: str, tally: Counter[str]) -> Iterator[Callable[[Random], str | None]]:
    if kind != "screen":
        with command(kind) as ready:
            yield ready.trial
        tally["littered"] = ready.littered
        return
    import labeller.tui  # noqa: F401  (So that each fork has it.)

    with tempfile.TemporaryDirectory() as place:
        soak_screen.prepare(folder := Path(place, "work"))
        reset = _resetting(folder)
        yield lambda chance: reset() or soak_screen.trial(folder, chance)


def soak(kind: str, kills: int, seed: int) -> Counter[str]:
    tally: Counter[str] = Counter()
    chance = Random(f"{seed} {kind}")
    with _trials_of(kind, tally) as trial:
        while tally["kills"] < kills:
            try:
                if doing := trial(chance):
                    tally.update(["kills", doing])
            except AssertionError as error:
                tally.update(["kills", "failed"])
                print(f"{kind}, kill {tally['kills']}: {error}", file=sys.stderr)
    return tally


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kinds", nargs="*", metavar="KIND", default=KINDS, help=", ".join(KINDS))
    parser.add_argument("--kills", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    shares = Counter(options.kinds[turn % len(options.kinds)] for turn in range(options.kills))
    tallies = {kind: soak(kind, share, options.seed) for kind, share in shares.items()}
    tallies["all"] = sum(tallies.values(), Counter())
    columns = MID_WRITE | {"other": "Elsewhere", "littered": "Left a temporary file", "failed": "Failed"}
    rows = [[kind, tally["kills"], *(tally[key] for key in columns)] for kind, tally in tallies.items()]
    print(table([["Killed", "Kills", *columns.values()], *rows]))
    return int(bool(tallies["all"]["failed"]))


if __name__ == "__main__":
    sys.exit(main())
