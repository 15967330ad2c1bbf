"""Originals travel only when asked, and two readings of one file have a way forward."""

import pytest

from labeller.core.document import FrozenText
from labeller.core.layout import Layout, Struck
from labeller.core.marks import Mark
from labeller.db import log
from labeller.workspace.teams import bundles
from tests.inputs.older import frozen_by_older_reader
from tests.inputs.test_originals import LEASE, OLD_TEXT, boxes_at, kept
from tests.teams.team import git, refused_whole


@pytest.fixture
def lease(team):
    (team.folder / "x.pdf").write_bytes(LEASE)
    return team.folder / "x.pdf"


def in_repository(team):
    return git("-C", team.remote, "ls-tree", "-r", "--name-only", "labeller", "originals").split()


def test_an_original_stays_here_and_the_same_file_attaches_it_elsewhere(team, lease):
    team.ann("add", lease)
    team.ann("sync")
    bob = team.joined("bob")
    assert (in_repository(team), kept(bob, "x.pdf")) == ([], None)
    assert bob.json("add", lease)["originals_attached"] == 1
    assert boxes_at(bob, "x.pdf", "rent") == boxes_at(team.ann, "x.pdf", "rent")
    assert bob.json("sync")["sent"] == {}


def test_an_original_is_sent_when_asked_and_taken_unless_declined(team, lease):
    bob = team.joined("bob")
    carl = team.joined("carl")
    carl("sync", "--no-originals")
    team.ann("add", lease)
    assert team.ann.json("sync", "--originals")["sent"]["originals"] == 1
    assert team.ann.json("sync", "--originals")["sent"] == {}
    assert bob.json("sync")["received"]["originals"] == 1
    assert bob.json("sync")["received"] == {}
    carl("sync")
    assert [kept(each, "x.pdf") for each in (bob, team.joined("dora"), carl)] == [LEASE, LEASE, None]
    assert boxes_at(bob, "x.pdf", "rent") == boxes_at(team.ann, "x.pdf", "rent")
    bob("purge", "x.pdf", "--reason", "asked", "--yes")
    assert bob.json("sync")["received"] == {}
    assert bob.json("verify")["checked"]["originals"] == 0


def test_a_damaged_original_stops_no_sync(team, lease):
    bob = team.joined("bob")
    team.ann("add", lease)
    team.ann("sync", "--originals")
    team.plant(files=[(in_repository(team)[0], b"something else")])
    synced = bob.attempt("sync")
    assert (synced.code, "x.pdf is damaged" in synced.err, kept(bob, "x.pdf")) == (0, True, None)


def test_two_versions_reading_one_file_are_named_and_the_labels_carried(team, lease):
    bob = team.joined("bob")
    frozen_by_older_reader(bob, "x.pdf", OLD_TEXT, (0,))
    bob("label", "x.pdf", "rent", "--value", "2400", "--quote", "rent of $2,400")
    bob("sync")
    team.ann("add", lease)
    assert "the newer reading is mine" in refused_whole(team, team.ann)
    team.ann("sync", "--keep", "mine", "--originals")
    bob("sync")
    assert team.ann.json("sync")["received"] == bob.json("sync")["received"] == {}
    for each in (team.ann, bob):
        assert each.json("show", "x.pdf")["fields"]["rent"]["state"] == "gold"
        assert each.json("status")["older_reader"] == 0
        each("verify")


def test_of_two_versions_with_one_text_the_newer_mark_stands(team, lease):
    bob = team.joined("bob")
    team.ann("add", lease)
    frozen_by_older_reader(bob, "x.pdf", team.ann.json("show", "x.pdf")["text"], (0,))
    for each in (bob, team.ann, bob):
        each("sync")
    assert bob.json("show", "x.pdf")["original"] == team.ann.json("show", "x.pdf")["original"] | {
        "kept": False
    }


def test_only_a_layout_or_notices_need_format_2():
    def format_of(row):
        [(path, content)] = bundles.pack([row], "w")
        return bundles.unpack(path, content)[0].format

    def mark(**more):
        value = {"edition": "e", "hash": "h", "file": "a.pdf", "reader": 2, "original": "o", **more}
        return log.mark_row(Mark("1", "a.pdf", "text", value, 1, "ann", "2020-01-01T00:00:00Z"))

    plain, struck = FrozenText("A", ()), FrozenText("A", (), (), Layout(struck=(Struck(0, "B"),)))
    rows = [log.text_row("a", plain), mark(), log.text_row("a", struck), mark(notices=["left out"])]
    assert list(map(format_of, rows)) == [1, 1, 2, 2]
