"""Press keys, click and resize at random, while another process edits the schema, purges and syncs.

Run `python -m benchmarks.monkey [--seeds 10] [--steps 600] [--first 0] [--in-turn]`. It exits with 1 on any
exception, if a decision that was shown as saved is missing, or if `verify` fails.

A seed fixes the choices, but not how the two processes interleave. With `--in-turn` they take turns, so
`--first N --seeds 1 --in-turn` repeats a seed that was run that way.
"""

import argparse
import shutil
import sys
import tempfile
import traceback
from collections import Counter, deque
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import cycle
from pathlib import Path
from random import Random
from unittest.mock import patch

from benchmarks import monkey_moves, monkey_workspace
from benchmarks.monkey_rival import Rival
from labeller.core.errors import LabellerError
from labeller.core.events import Event
from labeller.db import log
from labeller.tui.bindings import BINDINGS
from labeller.tui.session import Session
from labeller.words.layout import table
from labeller.workspace.base import Workspace
from labeller.workspace.review.blind_review import BlindReview
from labeller.workspace.review.deciding import Decision
from labeller.workspace.review.document_views import DocumentView
from labeller.workspace.review.reviews import FullReview, Review
from labeller.workspace.review.training_review import TrainingReview
from tests.driving import Project
from tests.screen.keyboard import Screen, showing

PEOPLE = {"full": "ann", "blind": "bea", "training": "lee"}
_SITTINGS = ("full", "blind", "training", "full", "full", "full")
_JOBS = ("label", "schema", "sync", "guidelines", "schema", "label", "sync", "schema", "purge")
_QUEUES = ("open", "disputed", "reconcile", "flagged", "audit", "sample", "inbox", "disagree")
_PARTS = (*["rent_schedule", "liability_limits", "risks"] * 2, "fees", "parties", "notice", "cap")


@dataclass
class Tally:
    moves: int = 0
    keys: Counter[tuple[str, str]] = field(default_factory=Counter)
    """By the mode's part of the table of bindings, and the kind of review."""
    saved: Counter[str] = field(default_factory=Counter)
    jobs: Counter[str] = field(default_factory=Counter)
    """Those of the second process that were not refused."""
    faults: list[str] = field(default_factory=list)


class Monkey:
    """One seed's run."""

    def __init__(self, folder: Path, seed: int, steps: int, in_turn: bool, tally: Tally) -> None:
        self.folder, self.seed, self.steps, self.in_turn, self.tally = folder, seed, steps, in_turn, tally
        self.chance, self.step, self.trail = Random(seed), 0, deque[str](maxlen=25)
        self.saved: list[Event] = []
        self.rival, self._jobs = Rival(folder, seed), cycle(_JOBS)

    def fault(self, words: str) -> None:
        self.tally.faults.append(f"Seed {self.seed}, step {self.step}: {words}")

    def run(self) -> None:
        try:
            for kind in cycle(_SITTINGS):
                if self.step >= self.steps:
                    break
                try:
                    self._sit(kind)
                except Exception:
                    self.fault("\n".join([traceback.format_exc(-8), "The last moves:", *self.trail]))
                    self.step += 1
        finally:
            self.rival.close()
        self._check()

    def _open(self, person: str) -> Workspace:
        project = Project(self.folder / "ws", person)
        try:
            return project.open()
        except LabellerError:  # The second process has made a bad edit, and is about to take it back.
            self.rival.wait()
            return project.open()

    def _review(self, kind: str, ws: Workspace) -> Review:
        if kind != "full":
            return BlindReview(ws) if kind == "blind" else TrainingReview(ws)
        # Left to wander, it would seldom come upon the one document with lists.
        if self.chance.random() < 0.6:
            review = FullReview(ws, monkey_workspace.GROUND_LEASE, field=self.chance.choice(_PARTS))
        else:
            review = FullReview(ws, queue=self.chance.choice(_QUEUES))
        return FullReview(ws) if review.why_empty() else review

    def _sit(self, kind: str) -> None:
        """From opening the screen to closing it."""
        end = min(self.steps, self.step + min(40, self.steps // len(_SITTINGS) + 1))
        self.step += 1
        with self._open(PEOPLE[kind]) as ws:
            try:
                review = self._review(kind, ws)
                if review.why_empty():
                    return
                review.view(review.start().doc)
            except LabellerError:  # The command would refuse too, as when the field has been retired.
                return
            self.trail.append(f"open {kind}, queue {review.queue.name}, field {review.queue.field}")
            self._watch_saves(review, kind)
            with showing(review) as screen:
                self._count_keys(screen.session, kind)
                while self.step < end and screen.app.is_running and not screen.session.finished:
                    self._move(screen)

    def _watch_saves(self, review: Review, kind: str) -> None:
        """The screen says "Saved" once this has returned."""
        save = review.save

        def watched(view: DocumentView, decision: Decision) -> Event:
            self.saved.append(event := save(view, decision))
            self.tally.saved[kind] += 1
            return event

        review.save = watched

    def _count_keys(self, session: Session, kind: str) -> None:
        """As each arrives, since some modes last only for part of a burst."""
        press = session.press

        def counted(key: str) -> None:
            self.tally.keys[session.mode.context, kind] += 1
            press(key)

        session.press = counted

    def _move(self, screen: Screen) -> None:
        self.step += 1
        if self.chance.random() < max(0.04, len(_JOBS) * 1.5 / self.steps):
            self._order(screen)
        context, move = screen.session.mode.context, monkey_moves.next_move(screen, self.chance)
        self.tally.moves += 1
        self.trail.append(f"{' '.join(screen.place)}, in {context}: {move.__name__} ")
        self.trail[-1] += move(screen, self.chance)
        if screen.app.is_running:
            assert screen.lines or screen.session.finished, "nothing is painted"
        # The screen words these errors and goes on, but nothing here is an excuse for one.
        said = "".join(words for words, _ in screen.session.message)
        assert "labeller.db:" not in said and "check the path" not in said, said
        if (learning := screen.app._learning) and learning.done() and not learning.cancelled():
            learning.result()

    def _order(self, screen: Screen) -> None:
        self.rival.wait()
        job = next(self._jobs)
        if job == "purge" and len(self._purged()) >= 2:  # Enough must be left to work on.
            job = next(self._jobs)
        self.trail.append(f"the second process: {job}")
        self.rival.order(job, *screen.place)
        if self.in_turn:
            self.rival.wait()

    def _purged(self) -> set[str]:
        return {each["doc"] for each in self.rival.answers if each["job"] == "purge" and each["done"]}

    def _check(self) -> None:
        for answer in self.rival.answers:
            self.tally.jobs[answer["job"]] += answer["done"]
            if answer["fault"]:
                self.fault(f"the second process failed to {answer['job']}: {answer['fault']}")
        for event in missing(Project(self.folder / "ws"), self.saved, self._purged()):
            self.fault(f"shown as saved, and missing: {event}")
        for copy in ("ws", "bob"):
            if (verdict := Project(self.folder / copy, "rex").attempt("verify")).code:
                self.fault(f"verify fails in {copy}: {verdict.out}{verdict.err}")


def missing(project: Project, saved: list[Event], purged: set[str]) -> list[Event]:
    with project.open() as ws:
        logs = log.events(ws.db, sorted({event.doc for event in saved}))
    kept = {event.id: (event.kind, event.value) for events in logs.values() for event in events}
    return [e for e in saved if e.doc not in purged and kept.get(e.id) != (e.kind, e.value)]


def monkey(seeds: Iterable[int], steps: int, in_turn: bool = False) -> Tally:
    tally = Tally()

    def in_a_thread(failure: object) -> None:
        tally.faults.append("".join(traceback.format_exception(failure.exc_value)))

    with (
        tempfile.TemporaryDirectory() as place,
        monkey_workspace.stub_programs(Path(place, "bin")),
        patch("threading.excepthook", in_a_thread),
    ):
        monkey_workspace.prepare(folder := Path(place, "work"))
        start = shutil.copytree(folder, Path(place, "start"))
        for seed in seeds:
            Monkey(folder, seed, steps, in_turn, tally).run()
            shutil.rmtree(folder)
            shutil.copytree(start, folder)
    return tally


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--steps", type=int, default=600, help="for each seed")
    parser.add_argument("--first", type=int, default=0)
    parser.add_argument("--in-turn", action="store_true")
    options = parser.parse_args()
    tally = monkey(range(options.first, options.first + options.seeds), options.steps, options.in_turn)
    print(*tally.faults, sep="\n\n", file=sys.stderr)
    keys = {mode: [tally.keys[mode, kind] for kind in PEOPLE] for mode in BINDINGS}
    rows = [[mode, *counts] for mode, counts in keys.items()]
    saved = ["Decisions saved", *(tally.saved[kind] for kind in PEOPLE)]
    print(table([["Keys in", *map(str.capitalize, PEOPLE)], *rows, saved]))
    print("Modes not reached:", ", ".join(mode for mode, counts in keys.items() if not any(counts)) or "none")
    print("The second process:", ", ".join(f"{job} {count}" for job, count in tally.jobs.items()))
    print(f"{tally.moves:,} moves, {len(tally.faults)} faults")
    return int(bool(tally.faults))


if __name__ == "__main__":
    sys.exit(main())
