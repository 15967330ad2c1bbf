import pytest
from msgspec.structs import replace

from labeller.core.document import Span
from labeller.core.marks import Mark
from labeller.db import log
from labeller.db.log import Row
from labeller.workspace.teams import bundles
from tests.commands.sample import cell, edit, sample_project
from tests.teams.team import git, gold, refused_whole, whole_log

START = '[types.lease.fields.start]\ntype = "date"\n'


def test_two_releases_of_one_version(team):
    ann, bob = team.ann, team.joined("bob")
    for project, doc in ((ann, "a"), (bob, "b")):
        project("label", doc, "tenant", "--absent")
        project("release")
    ann("sync")
    assert "--renumber" in refused_whole(team, bob)
    assert "exists" in refused_whole(team, bob, "--renumber", "v1.0.0")
    bob("sync", "--renumber", "1.0.1")
    ann("sync")
    assert ann.json("changelog") == bob.json("changelog")
    assert {r["version"]: r["annotator"] for r in ann.json("changelog")} == {"1.0.0": "ann", "1.0.1": "bob"}
    assert ann.json("release")["counts"]["labels"] == 2


@pytest.mark.parametrize(("keep", "winner"), [("mine", "bob"), ("theirs", "ann")])
def test_schema_guidelines_and_text_changed_differently(team, keep, winner):
    ann, bob = team.ann, team.joined("bob")
    for project in (ann, bob):
        name = project.annotator
        edit(project, "schema.toml", START, f'{START}[types.lease.fields.{name}]\ntype = "text"\n')
        edit(project, "guidelines.md", "the party", f"the party of {name}")
        team.add(project, "c.txt", f"Text of {name}.")
    ann("sync")
    message = refused_whole(team, bob)
    assert all(word in message for word in ("schema.toml", "guidelines.md", "c.txt", "--keep"))
    bob("sync", "--keep", keep)
    ann("sync")
    for project in (ann, bob, team.joined("cy")):
        assert f"fields.{winner}" in (project.root / "schema.toml").read_text()
        assert f"party of {winner}" in (project.root / "guidelines.md").read_text()
        assert f"Text of {winner}" in project("show", "c", "--text")


def test_labels_are_never_orphaned_by_the_other_schema(team):
    ann, bob = team.ann, team.joined("bob")
    edit(ann, "schema.toml", START, "")
    ann("sync")
    bob("label", "a", "start", "--absent")
    assert "fields.start" in refused_whole(team, bob)
    bob("sync", "--keep", "mine")
    ann("sync")
    assert cell(ann, "start") == ("gold", None)


def test_two_runs_of_one_name(team):
    ann, bob, run = team.ann, team.joined("bob"), team.folder / "run.jsonl"
    for project in (ann, bob):
        run.write_text(f'{{"doc": "a.txt", "field": "tenant", "value": "{project.annotator}"}}\n')
        project("import", "predictions", run, "--name", "m")
    ann("sync")
    assert "--private-run m" in refused_whole(team, bob)
    bob("sync", "--private-run", "m")
    bob("label", "a", "tenant", "--absent")
    assert bob.json("sync")["sent"] == ann.json("sync")["received"] == {"decisions": 1}


def test_another_workspace_even_on_the_same_schema(team):
    (team.folder / "other").mkdir()
    other = sample_project(team.folder / "other")
    other("label", "a", "tenant", "--absent")
    assert "another workspace" in refused_whole(team, other, team.remote)
    other("sync", team.remote, "--merge")
    team.ann("sync")
    assert gold(team.ann) == gold(other) and whole_log(team.joined("bob")) == whole_log(other)


def altered(**changes):
    return lambda event: log.event_row(replace(event, **{"id": "new", **changes}))


def marked(key, value):
    return lambda event: log.mark_row(Mark("new", "a.txt", key, value, 9, "x", event.time))


@pytest.mark.parametrize(
    ("bad", "words"),
    [
        (lambda event: log.event_row(replace(event, annotator="eve")), "other content"),
        (altered(doc="nowhere"), "missing"),
        (altered(value=["not", "money"]), "damaged"),
        (altered(guidelines="sha256:0", time="9"), "damaged"),
        (altered(evidence=(Span(0, 3, "abc"),)), "not a slice"),
        (marked("clocks", 1), "damaged"),
        (marked("carried", 1), "damaged"),
        (marked("text", {"edition": "e", "hash": "h", "file": "f"}), "text is missing"),
        (lambda event: Row("local", ("key", "value")), "damaged"),
        (lambda event: Row("texts", ("id", "a.txt", "hash", "[[],[]]", "text")), "damaged"),
        (lambda event: Row("records", ("id", "release", "x", "t", "{}")), "damaged"),
    ],
)
def test_a_bad_row_keeps_out_the_good_ones_too(team, bad, words):
    bob = team.joined("bob")
    team.ann("label", "a", "rent", "--value", "$5")
    team.ann("sync")
    with team.ann.open() as ws:
        team.plant([bad(next(log.all_events(ws.db)))])
    assert words in refused_whole(team, bob)


@pytest.mark.parametrize(
    ("path", "content", "words"),
    [
        ("bundles/00/0.jsonl", b"{}", "match its name"),
        (None, b"\xff", "no header"),
        (None, b'{"format":3}', "newer"),
    ],
)
def test_a_damaged_or_newer_bundle(team, path, content, words):
    team.plant(files=[(path or bundles.path_of(content), content)])
    assert words in refused_whole(team, team.ann)


def test_removing_a_damaged_bundle_mends_the_repository(team):
    ann, bob, clone = team.ann, team.joined("bob"), team.folder / "clone"
    ann("label", "a", "tenant", "--absent")
    ann("sync")
    git("clone", "--branch", "labeller", team.remote, clone)
    [path] = [path for path in clone.glob("bundles/*/*") if '["events"' in path.read_text()]

    def push():
        git("-C", clone, "-c", "user.name=x", "-c", "user.email=x", "commit", "-am", "By hand")
        git("-C", clone, "push")

    path.write_text(path.read_text()[:-20])
    push()
    assert path.name in refused_whole(team, bob)
    path.unlink()
    push()
    assert ann.json("sync")["sent"] == bob.json("sync")["received"] == {"decisions": 1}


def test_a_revision_never_goes_down(team):
    ann, bob = team.ann, team.joined("bob")
    edit(ann, "schema.toml", START, START + "revision = 2\n")
    ann("sync")
    edit(bob, "schema.toml", START, START + "# A remark.\n")
    bob("status")
    assert "revision 2" in refused_whole(team, bob, "--keep", "mine")
