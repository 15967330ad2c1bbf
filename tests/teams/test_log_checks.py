"""What may enter the log, and logs into which an earlier version let more."""

import pytest

from labeller.core.errors import LabellerError
from labeller.core.events import Event
from labeller.db import log
from labeller.workspace.base import new_id, now
from labeller.workspace.counts import recount
from labeller.workspace.definitions import version_row
from labeller.workspace.log_writes import checked_batch
from labeller.workspace.review.deciding import Decision, decide
from labeller.workspace.review.document_views import open_view
from tests.commands.sample import cell, edit, files_in, import_gold
from tests.teams.team import git, whole_log


def write_unchecked(project, field, **keys):
    event = Event(new_id(), "a.txt", field, "label", "ann", "human", now(), "entered", value="Tern", **keys)
    with project.open() as ws, ws.db.writing():
        log.insert(ws.db, [log.event_row(event)])
        recount(ws, ["a.txt"])


def purge_and_add(team, text=None):
    team.ann("purge", "a", "--reason", "Asked for.", "--yes")
    team.add(team.ann, "a.txt", text or (team.folder / "a.txt").read_text())


def renamed(team):
    edit(team.ann, "schema.toml", "fields.tenant]", "fields.lessee]")
    team.ann("status")


def purged(team):
    purge_and_add(team)


def purged_for_another_text(team):
    purge_and_add(team, "Other words.")


@pytest.mark.parametrize(
    ("meanwhile", "field", "words"),
    [
        (renamed, "tenant", "no field 'tenant'"),
        (purged, "rent", "purged"),
        (purged_for_another_text, "start", "purged"),
    ],
)
def test_a_decision_on_a_view_that_has_been_overtaken_is_refused(team, meanwhile, field, words):
    team.ann("label", "a", "rent", "--absent")
    with team.ann.open() as ws:
        view = open_view(ws, "a.txt")
        meanwhile(team)
        before = whole_log(team.ann)
        with pytest.raises(LabellerError, match=words):
            decide(ws, view, Decision(field))
    assert whole_log(team.ann) == before
    team.ann("verify")


def test_a_rename_that_keeps_the_old_name_takes_a_late_decision(team):
    with team.ann.open() as ws:
        view = open_view(ws, "a.txt")
        edit(team.ann, "schema.toml", "fields.tenant]", 'fields.lessee]\nwas = ["tenant"]')
        team.ann("status")
        decide(ws, view, Decision("tenant", value="Tern"))
    assert cell(team.ann, "lessee") == ("gold", "Tern")


def test_a_schema_is_not_published_over_a_label_that_came_while_it_was_staged(team):
    with team.ann.open() as ws:
        stored = ws.current("schema")
        with pytest.raises(LabellerError, match="just worked on"), checked_batch(ws, "schema") as batch:
            batch.add(version_row(ws, "schema", stored.body.text.replace("tenant]", "lessee]"), [stored.id]))
            team.ann.by("bob")("label", "a", "tenant", "--value", "Tern")
    assert cell(team.ann, "tenant") == ("gold", "Tern")


def test_a_log_that_has_a_label_without_a_field_syncs_and_is_mended(team):
    ann, bob = team.ann, team.joined("bob")
    renamed(team)
    write_unchecked(ann, "tenant")
    assert 'was = ["tenant"]' in ann.attempt("verify").err
    ann("sync")
    bob("sync")
    cy = team.joined("cy")
    edit(cy, "schema.toml", 'type = "money"', 'type = "money"\ndescription = "Another edit."')
    cy("status")
    edit(cy, "schema.toml", "fields.lessee]", 'fields.lessee]\nwas = ["tenant"]')
    cy("sync")
    ann("sync")
    assert cell(ann, "lessee") == ("gold", "Tern")
    assert not ann.json("verify")["notes"]


def test_a_log_that_has_a_decision_on_top_of_a_purge_syncs_and_is_repaired(team):
    ann, bob = team.ann, team.joined("bob")
    erased = ann.json("label", "a", "tenant", "--value", "Gull")["id"]
    purge_and_add(team)
    write_unchecked(ann, "tenant", supersedes=(erased,))
    assert ann.attempt("verify").code == 1
    ann("sync")
    bob("sync")
    bob("verify")
    assert ann.json("verify", "--repair")["repaired"] == 1
    for project in (ann, bob, ann):
        project("sync")
        assert project.json("verify")["ok"]
    assert cell(bob, "tenant") == ("gold", "Tern")


def test_a_persons_label_speaks_for_a_cell_ahead_of_a_later_import(team):
    team.ann("label", "a", "tenant", "--value", "Tern", "--reason", "Read it.")
    import_gold(team.ann.by("bob"), tenant="Tern")
    shown = team.ann.json("show", "a")["fields"]["tenant"]
    assert (shown["state"], shown["annotator"], shown["reason"]) == ("gold", "ann", "Read it.")


def test_after_releases_on_two_copies_the_latest_is_the_highest(team):
    ann, bob = team.ann, team.joined("bob")
    for project, field, version in (
        (bob, "start", "2.0.0"),
        (ann, "tenant", "1.1.0"),
        (ann, "rent", "1.10.0"),
    ):
        project("label", "a", field, "--absent")
        project("release", version)
    for project in (ann, bob, ann):
        project("sync")
    for project in (ann, bob):
        assert project.json("export", "--out", team.folder / "gold")["version"] == "2.0.0"
    ann("release", "spring")
    assert ann.json("status")["releases"] == ["1.1.0", "1.10.0", "2.0.0", "spring"]


def test_one_copys_purge_leaves_a_release_whole_in_the_others(team):
    ann, bob = team.ann, team.joined("bob")
    for doc in ("a", "b"):
        bob("label", doc, "tenant", "--value", "Tern")
    bob("release")
    bob("sync")
    ann("sync")
    ann("purge", "a", "--reason", "Asked for.", "--yes")
    git("-C", team.remote, "update-ref", "-d", "refs/heads/labeller")
    ann("sync")
    early = team.joined("cy")
    for project in (bob, early, ann):
        project("sync")
    exports = []
    for project in (bob, early, team.joined("di")):
        project("export", "--out", team.folder / "gold")
        project("verify")
        exports.append(files_in(team.folder / "gold"))
    assert exports[0] == exports[1] == exports[2]
    assert "no document" in ann.refused("show", "a.txt")
