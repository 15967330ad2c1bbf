"""A label whose unit or currency changed is stale, however that came about."""

import pytest

from tests.commands.sample import cell
from tests.driving import Project, new_project
from tests.teams.team import git


def project_with(folder, fields, others=""):
    (folder / "schema.toml").write_text(f"[types.l.fields]\n{fields}\n{others}")
    (folder / "a.txt").write_text("1. The tenant pays $900 each month for three years.")
    project = new_project(folder / "ws", "--schema", folder / "schema.toml")
    project("add", folder / "a.txt", "--type", "l")
    return project


def redefine(project, fields):
    (project.root / "schema.toml").write_text(f"[types.l.fields]\n{fields}\n")
    project("status")


MONTHS, YEARS = 'x = {type="integer", unit="months"}', 'x = {type="integer", unit="years"}'


@pytest.mark.parametrize(
    ("versions", "value", "state"),
    [
        ([MONTHS, YEARS], "36", "stale"),
        ([MONTHS, YEARS, MONTHS], "36", "gold"),
        ([MONTHS, 'x = "integer"', YEARS], "36", "stale"),
        (['x = "integer"', MONTHS], "36", "gold"),
        (['x = "integer"', MONTHS, YEARS], "36", "stale"),
        ([MONTHS, 'x = {type="number", unit="Monate"}'], "36", "gold"),
        ([MONTHS, 'x = {type="duration", unit="years"}'], "36", "stale"),
        (['x = {type="duration", unit="months"}', 'x = {type="duration", unit="years"}'], "36", "gold"),
        ([MONTHS, 'x = {type="list", of={type="integer", unit="years"}}'], "36", "stale"),
        (['x = {type="money", currency="USD"}', 'x = {type="money", currency="EUR"}'], "9", "stale"),
        (['x = {type="money", currency="$"}', 'x = {type="money", currency="USD"}'], "9", "gold"),
        (['x = "percent"', 'x = {type="money", currency="USD"}'], "9", "stale"),
        (
            [f"[types.l.fields.x]\ntype='object'\nkeys.{each}" for each in (MONTHS, YEARS)],
            '{"x": 36}',
            "stale",
        ),
        ([MONTHS, YEARS], "not stated", "gold"),
    ],
)
def test_an_edit(tmp_path, versions, value, state):
    project = project_with(tmp_path, versions[0])
    project("label", "a", "x", "--value", value)
    for fields in versions[1:]:
        redefine(project, fields)
    assert cell(project, "x")[0] == state
    project("verify")


@pytest.mark.parametrize(
    ("old", "new", "state"),
    [
        ("term_months", "term_years", "stale"),
        ("term_months", "months", "gold"),
        ("fee_usd", "fee_eur", "stale"),
    ],
)
def test_a_rename(tmp_path, old, new, state):
    project = project_with(tmp_path, f'{old} = "integer"')
    project("label", "a", old, "--value", "36")
    redefine(project, f'{new} = {{type="integer", was=["{old}"]}}')
    assert cell(project, new)[0] == state


def test_another_document_type(tmp_path):
    project = project_with(tmp_path, MONTHS, f"[types.n.fields]\n{YEARS}")
    project("label", "a", "x", "--value", "three years")
    project("mark", "a", "--type", "n")
    assert cell(project, "x") == ("stale", None)
    project("mark", "a", "--type", "l")
    assert cell(project, "x") == ("gold", 36)


def test_a_sync(tmp_path):
    ann, bob = project_with(tmp_path, MONTHS), Project(tmp_path / "bob", "bob")
    git("init", "--bare", tmp_path / "team.git")
    ann("sync", tmp_path / "team.git")
    bob("join", tmp_path / "team.git", bob.root)
    bob("label", "a", "x", "--value", "three years")
    redefine(ann, YEARS)
    for project in (ann, bob, ann):
        project("sync")
    assert cell(ann, "x") == cell(bob, "x") == ("stale", None)
    assert bob.json("status")["queues"]["stale"] == 1


def test_an_edit_never_turns_a_stated_value_into_not_stated(tmp_path):
    project = project_with(tmp_path, 'x = {type="choice", choices=["none", "some"]}')
    project("label", "a", "x", "--value", "none")
    redefine(project, 'x = {type="choice", choices=["little", "some"]}')
    assert cell(project, "x") == ("stale", None)
