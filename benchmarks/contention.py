"""Eight annotators make every kind of save, while imports and the other long writes run.

Run `python -m benchmarks.contention [DOCUMENTS]`. A wait is the whole of a save, from the call to the commit.
It exits with 1 if a save fails or is lost, if `verify` fails, or if the p95 of the waits reaches a second.
"""

import multiprocessing
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from functools import partial
from multiprocessing.queues import Queue
from multiprocessing.sharedctypes import Synchronized
from multiprocessing.synchronize import Barrier, Event
from pathlib import Path
from random import Random
from typing import NamedTuple

from benchmarks import contention_saves
from benchmarks.soak_material import EXTRACTOR, PART_FIELDS
from benchmarks.synthetic import leases, write_corpus
from labeller.core.errors import NotSaved
from labeller.words.layout import table
from labeller.workspace.new_rules import add_rule
from labeller.workspace.opening import open_workspace
from tests.driving import Project, new_project
from tests.terminal import labeller

NAMES = [f"annotator-{number}" for number in range(8)]
_SETTLED = 10
"""The documents that have gold from the start, to train on."""


class Save(NamedTuple):
    kind: str
    began: float
    seconds: float
    event: str | None
    """None if it was not saved."""


def _annotate(
    root: Path,
    name: str,
    pause: float,
    ready: Barrier,
    over: Event,
    saves: Queue,
    latest: "Synchronized[float]",
) -> None:
    chance, made = Random(name), []
    try:
        with open_workspace(root, name) as ws:
            ready.wait(60)
            for kind, save in contention_saves.saves(ws, f"{name}.txt"):
                if over.wait(chance.uniform(0, 2 * pause)):
                    break
                latest.value = began = time.monotonic()
                try:
                    event = save()
                except NotSaved:
                    event = None
                made.append(Save(kind, began, time.monotonic() - began, event))
    except BaseException:
        ready.abort()
        raise
    finally:
        saves.put(made)


def _prepare(folder: Path) -> Project:
    project, settled = new_project(folder / "ws"), write_corpus(folder / "settled", _SETTLED)
    with (project.root / "schema.toml").open("a") as file:
        file.write(PART_FIELDS)
    project("add", settled.documents)
    project("import", "gold", settled.gold)
    for name in NAMES:
        (folder / f"{name}.txt").write_text(f"The lease of {name}.")
        project("add", folder / f"{name}.txt")
        project("training", "start", "--for", name, "--docs", _SETTLED)
    return project


def _long_writes(project: Project, folder: Path, documents: int) -> dict[str, Callable[[], object]]:
    corpus = write_corpus(folder, documents)
    (folder / "extract.py").write_text(EXTRACTOR)
    commands = {
        "add": [corpus.documents],
        "import predictions": [corpus.predictions],
        "import gold": [corpus.gold],
        "mark": [f"lease-{documents - 1:06}", "--amends", f"lease-{documents - 2:06}"],
        "predict": ["--name", "own", "--function", f"{folder / 'extract.py'}:extract", "--yes"],
        "sample": ["--cells", "200"],
        "training start": ["--for", "lee"],
        "release": ["--withhold"],
        "export": ["--format", "native", "--public", "--out", folder / "export"],
    }

    def run(command: str) -> None:
        arguments = labeller(project.root, "-q", *command.split(), *commands[command])
        subprocess.run(arguments, check=True, stdout=subprocess.DEVNULL)

    def new_rule() -> None:
        with project.open() as ws:
            add_rule(ws, ws.schema.type("lease").fields["tenant_name"], "Trade names\nLeave them out.")

    return {command: partial(run, command) for command in commands} | {"a new rule": new_rule}


def contend(folder: Path, documents: int, pause: float = 0.25) -> tuple[Project, dict[str, list[Save]]]:
    """The saves that began during each long write. `pause` is the mean time between one's saves."""
    project = _prepare(folder)
    writes = _long_writes(project, folder, documents)
    context = multiprocessing.get_context("spawn")
    ready, over, queue = context.Barrier(len(NAMES) + 1), context.Event(), context.Queue()
    latest = context.Value("d", 0.0)
    people = [
        context.Process(
            target=_annotate, args=(project.root, name, pause, ready, over, queue, latest), daemon=True
        )
        for name in NAMES
    ]
    starts = {}
    try:
        for person in people:
            person.start()
        ready.wait(60)
        for command, write in writes.items():
            starts[command] = time.monotonic() if starts else 0
            write()
            # However fast it was, a save is counted for it.
            while latest.value <= starts[command] and any(person.is_alive() for person in people):
                time.sleep(0.01)
    finally:
        over.set()
    during: dict[str, list[Save]] = {command: [] for command in writes}
    for save in (save for _ in people for save in queue.get(timeout=60)):
        during[[command for command in starts if starts[command] <= save.began][-1]].append(save)
    for person in people:
        person.join()
        assert person.exitcode == 0
    return project, during


def not_kept(project: Project, saves: list[Save]) -> int:
    with project.open() as ws:
        docs = [*(f"{name}.txt" for name in NAMES), *(each.id for each in leases(_SETTLED))]
        kept = contention_saves.kept(ws, docs)
    return sum(save.event not in kept for save in saves)


def main(documents: int) -> int:
    rows, missed = [], False
    with tempfile.TemporaryDirectory() as place:
        project, during = contend(Path(place), documents)
        for command, saves in during.items():
            waits, failed = sorted(save.seconds for save in saves), not_kept(project, saves)
            median, p95, longest = (waits[round(share * (len(waits) - 1))] for share in (0.5, 0.95, 1))
            rows.append([command, len(saves), failed, *(round(1000 * s) for s in (median, p95, longest))])
            missed |= bool(failed) or p95 >= 1
        kinds = Counter(save.kind for saves in during.values() for save in saves)
        verdict = project.attempt("verify")
    print(table([["During", "Saves", "Failed or lost", "Median, ms", "p95, ms", "Longest, ms"], *rows]))
    print("Saves:", ", ".join(f"{kind} {count}" for kind, count in kinds.items()))
    print("verify:", verdict.out + verdict.err if verdict.code else "passed")
    return int(missed or verdict.code != 0)


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else 10_000))
