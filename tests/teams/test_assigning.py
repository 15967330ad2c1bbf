import stat
import subprocess
import sys
from collections import Counter

import pytest

from tests.commands.sample import cell, sample_project
from tests.teams.team import whole_log


@pytest.fixture
def project(tmp_path):
    project = sample_project(tmp_path)
    for number in range(8):
        (tmp_path / f"{number}.txt").write_text(f"Lease {number}.")
    project("add", *tmp_path.glob("?.txt"))
    return project


@pytest.mark.parametrize("overlap", ["20%", "0.2", "2", "11 %"])
def test_documents_are_dealt_evenly_and_by_seed(project, overlap):
    dealt = project.json("assign", "ann", "bob", "cy", "--overlap", overlap)["assigned"]
    assert Counter(map(len, dealt.values())) == {1: 8, 2: 2}
    assert Counter(name for names in dealt.values() for name in names) == {"ann": 4, "bob": 4, "cy": 4}
    assert "no such document is waiting" in project.refused("assign", "di")
    for seed, same in ((0, True), (1, False)):
        project("assign", "ann", "bob", "cy", "--remove")
        again = project.json("assign", "cy,bob,ann", "--overlap", overlap, "--seed", seed)["assigned"]
        assert (again == dealt) is same


def test_choosing_documents_and_following_progress(project):
    project("mark", "a", "b", "--tag", "first")
    assert list(project.json("assign", "ann", "--tag", "first")["assigned"]) == ["a.txt", "b.txt"]
    assert list(project.json("assign", "ann", "bob", "--docs", 2)["assigned"].values()) == [["bob"]] * 2
    project("assign", "bob", "--doc", "a")
    project.by("bob")("label", "a", "tenant", "--absent")
    assert "11 of 12 assigned cells left" in project("status") and "4 of 4 assigned" in project("status")


@pytest.mark.parametrize(
    "options", [("--overlap", "11"), ("--overlap", "lots"), ("--overlap", "1", "--each", "3")]
)
def test_an_impossible_overlap(project, options):
    before = whole_log(project)
    assert "overlap" in project.refused("assign", "ann", "bob", *options)
    assert whole_log(project) == before


LABELLING = """
import sys
from labeller.cli import run
for doc in range(8):
    root, name = sys.argv[1:]
    assert not run(["-w", root, "--as", name, "label", str(doc), "tenant", "--value", name])
"""


def test_processes_that_label_at_once_make_disputes_and_lose_nothing(project):
    names = ["ann", "bob", "cy"]
    project("assign", *names, "--overlap", "100%", "--each", 3)
    running = [subprocess.Popen([sys.executable, "-c", LABELLING, project.root, name]) for name in names]
    assert [process.wait() for process in running] == [0, 0, 0]
    assert len(whole_log(project)["events"]) == 24
    assert {cell(project.by("di"), "tenant", str(doc))[0] for doc in range(8)} == {"disputed"}


def test_a_workspace_in_a_folder_of_a_group_can_be_written_by_the_group(tmp_path):
    (tmp_path / "ws").mkdir()
    (tmp_path / "ws").chmod(0o2770)
    files = list(sample_project(tmp_path).root.glob("labeller.*"))
    assert files and all(path.stat().st_mode & stat.S_IWGRP for path in files)
