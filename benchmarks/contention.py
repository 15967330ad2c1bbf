"""Eight annotators save labels while documents, predictions and gold are imported.

Run `python -m benchmarks.contention [DOCUMENTS]`. A wait is the whole of a save, from the call to the commit.
It exits with 1 if a save fails or is lost, or if the 95th percentile of the waits reaches a second.
"""

import multiprocessing
import subprocess
import sys
import tempfile
import time
from multiprocessing.queues import Queue
from multiprocessing.sharedctypes import Synchronized
from multiprocessing.synchronize import Barrier, Event
from pathlib import Path
from random import Random
from typing import NamedTuple

from benchmarks.synthetic import write_corpus
from labeller.core.errors import NotSaved
from labeller.db import log
from labeller.words.layout import table
from labeller.workspace.opening import open_workspace
from labeller.workspace.review.deciding import Decision, decide
from labeller.workspace.review.document_views import open_view
from tests.driving import Project, new_project
from tests.terminal import labeller

NAMES = [f"annotator-{number}" for number in range(8)]


class Save(NamedTuple):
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
            while not over.wait(chance.uniform(0, 2 * pause)):
                view, began = open_view(ws, f"{name}.txt"), time.monotonic()
                latest.value = began
                decision = Decision("base_rent_amount", value=len(made), reason="amended")
                try:
                    event = decide(ws, view, decision).id
                except NotSaved:
                    event = None
                made.append(Save(began, time.monotonic() - began, event))
    finally:
        saves.put(made)


def contend(folder: Path, documents: int, pause: float = 0.25) -> tuple[Project, dict[str, list[Save]]]:
    """The saves that began during each import. `pause` is an annotator's mean time between two saves."""
    corpus, project = write_corpus(folder, documents), new_project(folder / "ws")
    for name in NAMES:
        (folder / f"{name}.txt").write_text(f"The lease of {name}.")
        project("add", folder / f"{name}.txt")
    context = multiprocessing.get_context("spawn")
    ready, over, queue = context.Barrier(len(NAMES) + 1), context.Event(), context.Queue()
    latest = context.Value("d", 0.0)
    people = [
        context.Process(
            target=_annotate, args=(project.root, name, pause, ready, over, queue, latest), daemon=True
        )
        for name in NAMES
    ]
    imports = {
        "add": corpus.documents,
        "import predictions": corpus.predictions,
        "import gold": corpus.gold,
    }
    starts = {}
    try:
        for person in people:
            person.start()
        ready.wait(60)
        for command, path in imports.items():
            starts[command] = time.monotonic() if starts else 0
            subprocess.run(labeller(project.root, "-q", *command.split(), path), check=True)
            # However fast the import was, a save is counted for it.
            while latest.value <= starts[command] and any(person.is_alive() for person in people):
                time.sleep(0.01)
    finally:
        over.set()
    during: dict[str, list[Save]] = {command: [] for command in imports}
    for save in (save for _ in people for save in queue.get(timeout=60)):
        during[[command for command in starts if starts[command] <= save.began][-1]].append(save)
    for person in people:
        person.join()
        assert person.exitcode == 0
    return project, during


def not_kept(project: Project, saves: list[Save]) -> int:
    with project.open() as ws:
        return sum(not log.has_row(ws.db, "events", save.event or "") for save in saves)


def main(documents: int) -> int:
    rows, missed = [], False
    with tempfile.TemporaryDirectory() as place:
        project, during = contend(Path(place), documents)
        for command, saves in during.items():
            waits, failed = sorted(save.seconds for save in saves), not_kept(project, saves)
            median, p95, longest = (waits[round(share * (len(waits) - 1))] for share in (0.5, 0.95, 1))
            rows.append([command, len(saves), failed, *(round(1000 * s) for s in (median, p95, longest))])
            missed |= bool(failed) or p95 >= 1
    print(table([["During", "Saves", "Failed or lost", "Median, ms", "p95, ms", "Longest, ms"], *rows]))
    return int(missed)


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else 10_000))
