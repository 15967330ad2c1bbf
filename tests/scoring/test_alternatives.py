"""Other spellings that count as right."""

import json

import pytest

from tests.driving import Project
from tests.gating.sample import SCHEMA, add_run, conforms, leases
from tests.parts.loans import PARTIES, TRUTH, bring, label, loans
from tests.screen.keyboard import reviewing

OTHER = "First Occupant"


@pytest.fixture
def project(tmp_path):
    project = leases(tmp_path)
    add_run(project, "plain", lambda n: {"tenant": "Nobody"} if n == 1 else {})
    add_run(project, "wordy", lambda n: {"tenant": OTHER} if n == 1 else {})
    return project


def hits(project, *options):
    return {name: run["tp"] for name, run in project.json("score", *options)["runs"].items()}


def tenant(project):
    field = project.json("show", "lease-1")["fields"]["tenant"]
    return field["value"], [each["value"] for each in field["also"]]


def test_native_scoring_honours_an_alternative_and_a_harness_does_not(project):
    assert f"also right: {OTHER}" in project("label", "lease-1", "tenant", "--also", OTHER)
    assert tenant(project) == ("Tenant 1", [OTHER])
    assert hits(project) == {"plain": 17, "wordy": 18}
    assert (
        hits(project, "--rules", "contractix")
        == hits(project, "--release", "1.0.0")
        == {"plain": 17, "wordy": 17}
    )
    assert OTHER in project("log", "lease-1")
    project("undo")
    assert tenant(project) == ("Tenant 1", [])


def test_it_stays_with_its_value_and_goes_with_it(project):
    project("label", "lease-1", "tenant", "--also", OTHER, "--also", "Occupier")
    project("label", "lease-1", "tenant", "--flag")
    project("label", "lease-1", "tenant", "--value", "Tenant 1", "--reason", "It was right.")
    project("label", "lease-1", "tenant", "--not-also", "Occupier")
    assert tenant(project) == ("Tenant 1", [OTHER])
    project("label", "lease-1", "tenant", "--value", "Someone Else", "--reason", "Misread.")
    assert tenant(project) == ("Someone Else", [])


def test_one_key_accepts_it_from_a_failing_cell_and_takes_it_back(project):
    with reviewing(project, (80, 24)) as screen:
        screen.press("S", "/").type("wordy tenant").press("enter")
        assert "By which rule" in screen.press("A")
        assert f"{OTHER} is right too" in screen.press("0")
        assert hits(project)["wordy"] == 18
        assert f"also right: {OTHER}" in screen.go_to("tenant")
        assert "no longer right" in screen.press("A")
        assert "counts as right already" in screen.go_to("rent").press("A")
    assert hits(project)["wordy"] == 17


def test_the_changelog_says_which_run_it_favours_and_exports_carry_it(project, tmp_path):
    project("label", "lease-1", "tenant", "--also", OTHER, "--rule", "none", "--reason", "The defined term.")
    project("release")
    entry = project("changelog")
    assert f"also right: {OTHER}, which favours `wordy`" in entry
    assert "of 1 new alternative, 1 favours `wordy`" in entry
    assert "No rule covers this: The defined term." in entry
    assert [each["kind"] for each in project.json("diff", "1.0.0", "1.0.1")["changes"]] == ["alternatives"]
    for name in ("native", "inspect", "veryfront", "eval-harness"):
        project("export", "--format", name, "--out", tmp_path / name)
        [file] = (tmp_path / name / "gold").iterdir()
        assert OTHER in file.read_text()
        if file.suffix == ".jsonl":
            conforms(file.read_text().splitlines()[0], f"{name}/{file.stem}")
    assert (
        "no place for accepted" in project.attempt("export", "--format", "csv", "--out", tmp_path / "csv").err
    )
    project("gate", tmp_path / "native", tmp_path / "wordy.jsonl", "--floor", "f1=1")
    again = Project(tmp_path / "again")
    again("init", again.root, "--from", tmp_path / "native")
    again("import", "gold", tmp_path / "native")
    assert tenant(again) == ("Tenant 1", [OTHER])


def test_a_key_of_an_object_has_its_own(tmp_path):
    project = loans(tmp_path)
    label(project, "parties", PARTIES)
    bring(project, "predictions", {"a": TRUTH | {"parties": PARTIES | {"borrower": "Gull"}}}, "--name", "run")
    assert "one key" in project.refused(
        "label", "a", "parties", "--also", json.dumps(PARTIES | {"borrower": "G"})
    )
    project("label", "a", "parties.borrower", "--also", "Gull")
    for options in ([], ["--release", "1.0.0"]):
        if options:
            project("release")
        run = project.json("score", *options)["runs"]["run"]
        assert (run["f1"], run["parts"]["f1"]) == (1, 1)
    assert "1 favours `run`" in project("changelog")


def test_a_changed_field_reads_it_again(project):
    project("label", "lease-1", "rent", "--also", "12000", "--also", "0.5")
    (project.root / "schema.toml").write_text(SCHEMA.replace('"money"', '"integer"'))
    assert [each["value"] for each in project.json("show", "lease-1")["fields"]["rent"]["also"]] == [12000]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["flags", "--also", "no_break"], "give it a gold value first"),
        (["rent", "--also", "1,001"], "counts as right already"),
        (["rent", "--also", "lots"], "lots"),
        (["rent", "--not-also", "5"], "not an alternative"),
        (["rent", "--absent", "--also", "5"], "only a value"),
        (["tenant", "--also", ""], "cannot both be right"),
    ],
)
def test_bad_input_is_named(project, arguments, words):
    assert words in project.refused("label", "lease-1", *arguments)
