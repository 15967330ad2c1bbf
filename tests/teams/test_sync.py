import subprocess
import sys

import pytest

from labeller.core.records import Purge
from labeller.db import log
from labeller.workspace.teams import bundles
from labeller.workspace.teams.repository import Repository
from tests.commands.sample import cell, edit, files_in
from tests.driving import Project
from tests.teams.team import git, gold, whole_log


def test_a_dispute_is_made_and_settled_across_copies(team):
    ann, bob = team.ann, team.joined("bob")
    ann("label", "a", "rent", "--value", "$2,500", "--quote", "$2,500.00 a month")
    bob("label", "a", "rent", "--value", "$30,000")
    assert ann.json("sync")["sent"] == {"decisions": 1}
    assert bob.json("sync")["disputed"] == 1
    bob("label", "a", "rent", "--value", "$2,500", "--reason", "monthly")
    bob("sync")
    assert ann.json("sync")["received"] == {"decisions": 2}
    assert cell(ann, "rent") == cell(bob, "rent") and cell(ann, "rent")[0] == "gold"
    tip = team.tip()
    assert ann.json("sync")["sent"] == bob.json("sync")["sent"] == {} and team.tip() == tip


def test_a_newcomer_gets_the_edits_and_exports_the_same_release(team, tmp_path):
    ann = team.ann
    edit(ann, "guidelines.md", "monthly figure", "monthly amount")
    ann("label", "a", "tenant", "--value", "Alder")
    ann("release")
    ann("label", "b", "tenant", "--absent")
    ann("sync")
    bob = team.joined("bob")
    assert "monthly amount" in (bob.root / "guidelines.md").read_text()
    assert bob.json("status") == ann.json("status")
    ann("export", "--out", tmp_path / "one")
    bob("export", "--out", tmp_path / "two")
    assert files_in(tmp_path / "one") == files_in(tmp_path / "two")


def test_the_same_document_run_and_edit_in_two_copies_are_one(team):
    ann, bob = team.ann, team.joined("bob")
    (team.folder / "run.jsonl").write_text('{"doc": "c.txt", "field": "tenant", "value": "Fir"}\n')
    for project in (ann, bob):
        team.add(project, "c.txt", "The tenant is Fir.")
        project("import", "predictions", team.folder / "run.jsonl", "--name", "m")
        edit(project, "guidelines.md", "monthly figure", "monthly amount")
    for project in (ann, bob, ann):
        project("sync")
    assert whole_log(ann) == whole_log(bob) == whole_log(team.joined("cy"))
    assert len(whole_log(ann)["texts"]) == 3


def test_a_replaced_text_is_no_clash(team):
    ann, bob = team.ann, team.joined("bob")
    for project in (ann, bob):
        team.add(project, "c.txt", "First.")
    team.add(ann, "c.txt", "Second.", "--replace")
    for project in (ann, bob, ann):
        project("sync")
    assert "Second." in bob("show", "c", "--text")


def test_a_push_is_tried_again_when_another_came_first(team, monkeypatch):
    ann, bob, push = team.ann, team.joined("bob"), Repository.push
    ann("label", "a", "tenant", "--absent")
    bob("label", "b", "tenant", "--absent")

    def overtaken(repository):
        monkeypatch.setattr(Repository, "push", push)
        bob("sync")
        push(repository)

    monkeypatch.setattr(Repository, "push", overtaken)
    done = ann.json("sync")
    assert done["sent"] == done["received"] == {"decisions": 1}
    bob("sync")
    assert gold(ann) == gold(bob)


KILLED = """
import os, sys
from pathlib import Path
from labeller.workspace import opening
from labeller.workspace.teams import syncing
from labeller.workspace.teams import receiving
from labeller.workspace.teams.repository import Repository
from labeller.db.batches import Batch
owner, name = sys.argv[2].split(".")
setattr(globals()[owner], name, lambda *arguments: os._exit(9))
syncing.sync(opening.open_workspace(Path(sys.argv[1]), "ann"))
"""


@pytest.mark.parametrize("at", ["Batch.publish", "Repository.commit", "Repository.push", "syncing._remember"])
@pytest.mark.trial
def test_a_killed_sync_is_whole_or_absent_and_the_next_one_finishes(team, at):
    ann, bob = team.ann, team.joined("bob")
    ann("label", "a", "tenant", "--absent")
    team.add(bob, "c.txt", "More.")
    edit(bob, "guidelines.md", "monthly figure", "monthly amount")
    bob("sync")
    assert subprocess.run([sys.executable, "-c", KILLED, ann.root, at]).returncode == 9
    assert len(gold(ann)) == 2 + ("monthly amount" in (ann.root / "guidelines.md").read_text())
    (next(ann.root.glob(".sync-*")) / "refs" / "fetched" / "labeller.lock").touch()
    ann("sync")
    bob("sync")
    assert whole_log(ann) == whole_log(bob) and len(gold(ann)) == 3


def test_a_new_repository_gets_everything_in_bounded_bundles(team, monkeypatch):
    monkeypatch.setattr(bundles, "BUNDLE_BYTES", 900)
    team.remote = team.folder / "second one.git"
    git("init", "--bare", team.remote)
    team.ann("sync", team.remote)
    assert len(git("-C", team.remote, "ls-tree", "-r", "labeller").splitlines()) > 2
    assert whole_log(team.joined("bob")) == whole_log(team.ann)


def test_a_purged_document_does_not_come_back(team):
    ann, bob = team.ann, team.joined("bob")
    with bob.open() as ws, ws.db.writing():
        log.insert(ws.db, [ws.record(Purge("c.txt"))])
    team.add(ann, "c.txt", "The tenant is Secret.")
    ann("label", "c", "tenant", "--value", "Secret")
    ann("release")
    ann("sync")
    assert bob.json("sync")["sent"] == {}
    assert [document.id for document in gold(bob)] == ["a.txt", "b.txt"]
    with bob.open() as ws:
        assert ws.db.rows("SELECT body FROM release_rows WHERE doc = 'c.txt'") == [(None,)]


def test_work_goes_on_without_the_repository_or_git(team, monkeypatch):
    away = team.remote.rename(team.folder / "away")
    team.ann("label", "a", "tenant", "--absent")
    assert "cannot be reached" in team.ann.refused("sync")
    away.rename(team.remote)
    with monkeypatch.context() as patch:
        patch.setenv("PATH", str(team.folder))
        assert "needs git" in team.ann.refused("sync")
    assert team.ann.json("sync")["sent"] == {"decisions": 1}


@pytest.mark.parametrize("remote", ["--version", "ext::true", "other://x", "", "a\nb"])
def test_an_address_is_never_an_option_or_a_helper(team, remote):
    assert "give" in team.ann.refused("sync", "--", remote)


def test_a_failed_join_leaves_nothing(team):
    git("init", "--bare", team.folder / "empty.git")
    bob = Project(team.folder / "bob")
    assert "no workspace yet" in bob.refused("join", team.folder / "empty.git", bob.root)
    assert not bob.root.exists()
    assert "already has" in bob.refused("join", team.remote, team.ann.root)
