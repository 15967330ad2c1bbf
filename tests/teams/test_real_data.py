"""The checks on incoming rows must let all real data through."""

import pytest

from labeller.workspace.demo import open_demo
from tests.commands.test_real_harnesses import EXTRACTION, PREDICTIONS, SCHEMAS
from tests.driving import Project, new_project
from tests.shared_data import CONTRACTIX, LEASELENS, needs_shared
from tests.teams.team import git, gold, whole_log


def demo(root):
    open_demo(root, "ann").close()
    project = Project(root)
    project("blind", "start")
    return project


def contractix(root):
    project = new_project(root, *SCHEMAS)
    project("add", CONTRACTIX / "documents")
    project("import", "predictions", PREDICTIONS, "--name", "haiku")
    project("import", "gold", EXTRACTION)
    return project


def leaselens(root):
    project = new_project(root)
    project("import", "gold", LEASELENS / "gold")
    return project


@pytest.mark.parametrize(
    "make", [demo, *(pytest.param(f, marks=needs_shared) for f in (contractix, leaselens))]
)
def test_a_newcomer_gets_all_of_it(tmp_path, make):
    ann, bob = make(tmp_path / "ann"), Project(tmp_path / "bob", "bob")
    ann("release", "--withhold")
    git("init", "--bare", tmp_path / "team.git")
    ann("sync", tmp_path / "team.git")
    bob("join", tmp_path / "team.git", bob.root)
    assert whole_log(bob) == whole_log(ann)
    assert gold(bob) == gold(ann)
