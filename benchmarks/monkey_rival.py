"""The monkey's second process, which changes the workspace under the open screen.

It reads one order a line, as JSON: a job, and the document and field on screen. It answers each with a line.
"""

import json
import re
import subprocess
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from random import Random
from typing import Any

from labeller.workspace import files
from tests.driving import Project

_VALUES = ["12", "2031-05-01", "monthly", "Gorse Optics", '[{"monthly_rent": 3}]', "[]"]


class Jobs:
    """Each method returns whether it did its work. A refusal is no fault."""

    def __init__(self, folder: Path, seed: int) -> None:
        self._here, self._bob = Project(folder / "ws", "rex"), Project(folder / "bob", "bob")
        self._chance = Random(f"rival {seed}")

    def _run(self, project: Project, *arguments: object) -> bool:
        outcome = project.attempt("-q", *arguments)
        assert outcome.code in (0, 2) and "labeller.db:" not in outcome.err, (arguments, outcome)
        return outcome.code == 0

    def _edit(self, name: str, change: Callable[[str], str]) -> bool:
        before = files.read_text(path := self._here.root / name)
        files.write_text(path, after := change(before))
        if self._run(self._here, "status"):
            return after != before
        files.write_text(path, before)
        return False

    def _decide(self, project: Project, doc: str, field: str) -> bool:
        ways = [["--value", value] for value in self._chance.sample(_VALUES, 3)]
        ways.append([self._chance.choice(["--absent", "--flag"])])
        why = "--reason", "a rival's", "--rule", "none"
        return any(self._run(project, "label", doc, field, *how, *why) for how in ways)

    def schema(self, doc: str, field: str) -> bool:
        name, number = field.partition(".")[0], self._chance.randrange(2, 1000)
        table = rf"(?ms)^\[(types\.\w+\.fields)\.{name}]\n(.*?)(?=^\[|\Z)"
        changes = [
            rf'\g<0>[\1.added_{number}]\ntype = "date"\n\n',
            rf"[\1.{name}]\nrevision = {number}\n\2",
            rf"[\1.{name}]\nretired = true\n\2",
            rf'[\1.{name}_{number}]\nwas = ["{name}"]\n\2',
            rf'[\1.{name}]\ntype = "{self._chance.choice(["text", "list", "money"])}"\n\n',
        ]
        # The first never clashes with what a field has already.
        return any(
            self._edit("schema.toml", lambda text, change=change: re.sub(table, change, text, count=1))
            for change in (self._chance.choice(changes), changes[0])
        )

    def guidelines(self, doc: str, field: str) -> bool:
        def change(text: str) -> str:
            heading = self._chance.choice(re.findall(r"(?m)^### .*\n", text))
            version = re.sub(r"(?<= v)(\d+)\.\d+", lambda found: f"{int(found[1]) + 1}.0", text, count=1)
            return version.replace(heading, f"{heading}\nRead `{field}` twice.\n")

        return self._edit("guidelines.md", change)

    def label(self, doc: str, field: str) -> bool:
        return self._decide(self._here, doc, field)

    def sync(self, doc: str, field: str) -> bool:
        self._decide(self._bob, doc, field)
        self._run(self._bob, "sync", "--keep", "theirs")
        return self._run(self._here, "sync", "--keep", "mine")

    def purge(self, doc: str, field: str) -> bool:
        return self._run(self._here, "purge", doc, "--reason", "asked to", "--yes")


class Rival:
    """The monkey's end of the pipes."""

    def __init__(self, folder: Path, seed: int) -> None:
        command = [sys.executable, "-m", "benchmarks.monkey_rival", str(folder), str(seed)]
        self._process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, cwd=Path(__file__).parents[1]
        )
        self._busy = False
        self.answers: list[dict[str, Any]] = []

    def order(self, job: str, doc: str, field: str) -> None:
        """Returns at once, so that the job runs beside the keys that follow."""
        self.wait()
        print(json.dumps([job, doc, field]), file=self._process.stdin, flush=True)
        self._busy = True

    def wait(self) -> None:
        if self._busy:
            self._busy = False
            self.answers.append(json.loads(self._process.stdout.readline()))

    def close(self) -> None:
        self.wait()
        self._process.communicate()


def main(folder: Path, seed: int) -> None:
    jobs = Jobs(folder, seed)
    for line in sys.stdin:
        job, doc, field = json.loads(line)
        done, fault = False, None
        try:
            done = getattr(jobs, job)(doc, field)
        except Exception:
            fault = traceback.format_exc(-6)
        print(json.dumps({"job": job, "doc": doc, "done": done, "fault": fault}), flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
