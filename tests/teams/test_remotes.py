"""Repositories as teams have them: with either hash, with hooks, and with rights."""

import ctypes
import sys

import pytest

from benchmarks import killing
from labeller.workspace.teams.repository import CACHES
from tests.commands.sample import cell, sample_project
from tests.driving import Project
from tests.teams.team import git, whole_log
from tests.trials.test_read_only import give_up_root


def repository(path, algorithm):
    git("init", "--bare", f"--object-format={algorithm}", path)
    return path


def goes_both_ways(ann, remote):
    bob = Project(remote.with_name(f"bob-of-{remote.stem}"), "bob")
    bob("join", remote, bob.root)
    bob("label", "a", "rent", "--value", "7")
    bob("sync")
    ann("sync")
    assert cell(ann, "rent") == ("gold", 7) and whole_log(ann) == whole_log(bob)
    assert len(list(ann.root.glob(CACHES))) == 1


@pytest.mark.parametrize("has_another_branch", [False, True])
@pytest.mark.parametrize(("algorithm", "default"), [("sha256", "sha1"), ("sha1", "sha256")])
def test_either_hash_whatever_the_users_default(
    tmp_path, monkeypatch, algorithm, default, has_another_branch
):
    remote, ann = repository(tmp_path / "team.git", algorithm), sample_project(tmp_path)
    if has_another_branch:
        git("init", f"--object-format={algorithm}", work := tmp_path / "work")
        git("-C", work, "-c", "user.name=x", "-c", "user.email=x", "commit", "--allow-empty", "-m", "First")
        git("-C", work, "push", remote, "HEAD:refs/heads/main")
    monkeypatch.setenv("GIT_DEFAULT_HASH", default)
    ann("sync", remote)
    goes_both_ways(ann, remote)


@pytest.mark.parametrize("protocol", [0, 2])
def test_a_team_moves_to_a_repository_with_the_other_hash_and_back(team, protocol):
    (team.folder / "no-config").write_text(f"[protocol]\nversion = {protocol}\n")
    cat, remote = team.joined("cat"), repository(team.folder / "new.git", "sha256")
    team.ann("sync", remote)
    goes_both_ways(team.ann, remote)
    cat("sync", remote)
    cat("sync", team.remote)
    assert whole_log(team.joined("dan")) == whole_log(team.ann)


def test_joining_an_empty_one_says_that_it_is_empty(tmp_path):
    remote, bob = repository(tmp_path / "team.git", "sha256"), Project(tmp_path / "bob")
    assert "holds no workspace" in bob.refused("join", remote, bob.root)


def refused_by(team, hook, script):
    (path := team.remote / "hooks" / hook).parent.mkdir(exist_ok=True)
    path.write_text(f"#!/bin/sh\n{script}\nexit 1\n")
    path.chmod(0o755)
    team.ann("label", "a", "rent", "--value", "1")
    message = team.ann.refused("sync")
    assert message.count("\n") == 1 and "may push" not in message
    path.unlink()
    assert team.ann.json("sync")["sent"] == {"decisions": 1}
    return message


@pytest.mark.parametrize("hook", ["pre-receive", "update"])
@pytest.mark.parametrize(
    ("printed", "shown"),
    [
        (r"Frozen until Monday.\n", "Frozen until Monday."),
        (r"\n\nFrozen until Monday.\n\n", "Frozen until Monday."),
        (
            r"\n=====\n\033[31mFrozen.\033[0m\n\nTo thaw it, ask Pat.\n=====\n",
            "Frozen. / To thaw it, ask Pat.",
        ),
        (r"Warning: read-only until Monday", "Warning: read-only until Monday"),
    ],
)
def test_a_hooks_message_is_shown_whole(team, hook, printed, shown):
    assert f'refused them: "{shown}' in refused_by(team, hook, f"printf '{printed}' >&2")


def test_a_silent_hook_is_named(team):
    assert "gave no reason" in refused_by(team, "pre-receive", "")


def test_a_limit_of_the_repository_is_not_blamed_on_rights(team):
    git("-C", team.remote, "config", "receive.maxInputSize", "10")
    team.ann("label", "a", "rent", "--value", "1")
    message = team.ann.refused("sync")
    assert "exceeds maximum" in message and "may push" not in message


@pytest.mark.skipif(sys.platform != "linux", reason="gives up root's rights")
def test_rights_are_blamed_when_they_are_the_cause(team):
    def without_rights():
        # Root gets its capabilities back when it starts git, unless told otherwise (SECBIT_NOROOT).
        ctypes.CDLL(None).prctl(28, 1, 0, 0, 0)
        give_up_root()

    team.ann("label", "a", "rent", "--value", "1")
    (team.remote / "objects").chmod(0o555)
    code, said = killing.outcome(["-w", team.ann.root, "sync"], without_rights)
    (team.remote / "objects").chmod(0o755)
    assert (code, "check that you may push" in said) == (2, True), said
