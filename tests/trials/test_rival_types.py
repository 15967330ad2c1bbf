"""Two copies give one document different types before they sync."""

import pytest

from tests.commands.sample import SCHEMA, edit
from tests.teams.conftest import git_with_no_user, team  # noqa: F401
from tests.teams.team import refused_whole


@pytest.fixture
def copies(team):  # noqa: F811
    last = SCHEMA[SCHEMA.index("[types.lease.fields.start]") :]
    edit(
        team.ann,
        "schema.toml",
        last,
        last + '[types.nda.fields]\nparty = "name"\n[types.loan.fields]\nsum = "money"\n',
    )
    team.ann("sync")
    return team, team.ann, team.joined("bob")


def types(doc, *projects):
    return {project.json("show", doc)["type"] for project in projects}


@pytest.mark.parametrize(("keep", "kept"), [("mine", "loan"), ("theirs", "nda")])
@pytest.mark.parametrize("doc", ["a.txt", "c.txt"])
def test_the_sync_stops_until_one_is_chosen(copies, doc, keep, kept):
    both, ann, bob = copies
    for project, kind in ((ann, "nda"), (bob, "loan")):
        if doc == "c.txt":
            both.add(project, doc, "The same text.", "--type", kind)
        else:
            project("mark", doc, "--type", kind)
    ann("label", doc, "party", "--value", "Alder")
    ann("sync")
    assert f"{doc} (loan here, nda there)" in refused_whole(both, bob)
    bob("sync", "--keep", keep)
    ann("sync")
    assert types(doc, ann, bob) == {kept}
    assert "Alder" in ann("log", doc)
    ann("verify")


def test_a_type_changed_after_seeing_the_other_is_no_clash(copies):
    _, ann, bob = copies
    for project, kind in ((ann, "nda"), (bob, "loan")):
        project("sync")
        project("mark", "a", "--type", kind)
        project("sync")
    ann("sync")
    assert types("a", ann, bob) == {"loan"}


def test_a_type_outranks_none(copies):
    both, ann, bob = copies
    both.add(ann, "c.txt", "The same text.", "--type", "nda")
    (run := both.folder / "m.jsonl").write_text('{"doc": "c.txt", "rent": 1, "sum": 1}\n')
    bob("import", "predictions", run)
    with bob.open() as ws:
        assert ws.db.one("SELECT type FROM documents WHERE id = 'c.txt'") is None
    for project in (ann, bob, ann):
        project("sync")
    assert types("c.txt", ann, bob) == {"nda"}
