"""Set LABELLER_SEEDS=N to try more seeds."""

import os
import random

import pytest

from tests.commands.sample import cell
from tests.teams.team import gold, whole_log

CELLS = [("a", "tenant"), ("a", "rent"), ("b", "rent")]


@pytest.mark.parametrize("seed", range(int(os.environ.get("LABELLER_SEEDS", "3"))))
@pytest.mark.trial
def test_three_copies_that_work_at_random_reach_the_same_gold(team, seed):
    draw = random.Random(seed)
    copies = [team.ann, team.joined("bob"), team.copied("cy")]
    made = 0
    for _ in range(45):
        project, action = (
            draw.choice(copies),
            draw.choices(["label", "undo", "settle", "sync"], [5, 2, 3, 3])[0],
        )
        if action == "sync":
            project("sync")
        elif action == "undo":
            made += project.attempt("undo").code == 0
        else:
            disputed = [c for c in CELLS if action == "settle" and cell(project, c[1], c[0])[0] == "disputed"]
            answer = draw.choice([["--absent"], ["--flag"], *(["--value", f"${n}00"] for n in range(1, 5))])
            project("label", *draw.choice(disputed or CELLS), *answer, "--reason", "at random")
            made += 1
    for project in [*copies, *copies[:2]]:
        project("sync")
    assert len(whole_log(team.ann)["events"]) == made
    for project in [*copies[1:], team.joined("newcomer")]:
        assert whole_log(project) == whole_log(team.ann)
        assert gold(project) == gold(team.ann)
        assert project.json("status") == team.ann.json("status")
