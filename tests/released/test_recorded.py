"""Today's code, held to what each released commit stored and printed. Keys and flags may be added."""

import json
import lzma
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.driving import Project
from tests.released.playing import (
    REMOTE,
    file_hashes,
    inside,
    log_rows,
    lost,
    parsed,
    play,
    run_program,
    steady,
    title,
    unpack,
)
from tests.released.story import empty_repository

FIXTURES = sorted(path.parent for path in Path(__file__).parent.glob("*/stored.tar.xz"))
CORRECTED = {
    # The changelog credits everyone who agreed, and the guidelines go by the version that they state.
    "Otter Works Ltd (bob, <day>)": "Otter Works Ltd (bob and ann, <day>)",
    "Version 2 of <day>": "Version 1.1 of <day>",
}
ann, bob = Project("ann", "ann"), Project("bob", "bob")


@pytest.fixture(params=FIXTURES, ids=lambda path: path.name)
def recorded(request, tmp_path):
    """What was printed. The test runs in a copy of what was stored."""
    with inside(unpack(request.param / "stored.tar.xz", tmp_path)):
        yield json.loads(lzma.decompress((request.param / "printed.json.xz").read_bytes()))


def replayed(steps, tidy=str):
    """A line for each difference."""
    lines = []
    for step in steps:
        code, printed, complaint = play(step)
        assert code == step["code"], (title(step), complaint)
        if step["printed"]:
            lines += lost(parsed(tidy(step["printed"])), parsed(tidy(printed)), f"{title(step)}: $")
    return lines


def read(path):
    return Path(path).read_text(encoding="utf-8")


def test_the_first_release_is_recorded():
    assert "245864e" in [path.name for path in FIXTURES]


@pytest.mark.parametrize(
    ("now", "kept"),
    [
        ('{"a": [{"b": 1, "new": 2}], "c": 0.5, "d": null}', True),
        ('{"a": [{"b": true}], "c": 0.5}', False),
        ('{"a": [{"renamed": 1}], "c": 0.5}', False),
        ('{"a": [{"b": 1}, {"b": 1}], "c": 0.5}', False),
        ('{"a": [{"b": 1}], "c": 0.5001}', False),
        ('{"a": [{"b": 1}], "c": "0.5"}', False),
    ],
)
def test_the_comparison_allows_new_keys_and_nothing_else(now, kept):
    assert (lost(parsed('{"a": [{"b": 1}], "c": 0.5}'), parsed(now)) == []) == kept


def test_the_same_commands_print_the_same_and_store_the_same_from_scratch(recorded):
    def tidy(text):
        text = steady(text, recorded["steady_hashes"])
        for was, corrected in CORRECTED.items():
            text = text.replace(was, corrected)
        return text

    def stored(folder):
        """The files that other programs read."""
        texts = [read(folder / "ann/labeller-baseline.json"), read(folder / "exports/native/manifest.json")]
        texts += read(folder / "exports/native/gold/gold.jsonl").splitlines()
        return [parsed(tidy(text)) for text in texts]

    shutil.copytree("inputs", "afresh/inputs")
    with inside("afresh"):
        empty_repository()
        assert replayed(recorded["story"], tidy) == []
    assert lost(stored(Path()), stored(Path("afresh"))) == []


def test_what_was_stored_gives_the_same_answers(recorded):
    # The size of a backup depends on SQLite.
    assert replayed(recorded["questions"], lambda text: re.sub(r'"bytes": ?\d+', '"bytes": 0', text)) == []


def test_the_brief_is_the_same(recorded):
    assert lost(parsed(read("brief.json")), parsed(ann("brief", "model-b", "--json"))) == []


def test_each_export_has_the_same_bytes(recorded):
    folders = sorted(Path("exports").iterdir())
    assert folders
    for old in folders:
        ann("export", "--format", old.name, "--out", new := Path("again", old.name))
        then, now = file_hashes(old), file_hashes(new)
        del then["manifest.json"], now["manifest.json"]
        manifests = [parsed(read(folder / "manifest.json")) for folder in (old, new)]
        if old.name == "leaselens":  # It now escapes what is not ASCII, which that harness misread.
            for name in [name for name in then if not read(old / name).isascii() and name.endswith(".json")]:
                assert parsed(read(old / name)) == parsed(read(new / name))
                then[name], manifests[0]["files"][name] = now[name], manifests[1]["files"][name]
        assert now == then, old.name
        assert lost(*manifests) == []


def test_a_new_export_passes_the_old_baseline(recorded):
    ann("export", "--format", "native", "--out", "again")
    gate = ("--baseline", "ann/labeller-baseline.json", "--documents", "inputs/leases")
    assert ann.attempt("gate", "again", "inputs/model-a.jsonl", *gate).code == 0


def test_an_old_export_starts_a_workspace_with_the_same_values(recorded):
    def values(folder):
        rows = map(parsed, read(f"{folder}/gold/gold.jsonl").splitlines())
        return [{name: label["value"] for name, label in row["labels"].items()} for row in rows]

    new = Project("new")
    new("init", "new", "--from", "exports/native")
    new("import", "gold", "exports/native")
    new("release", "--withhold")
    new("export", "--format", "native", "--out", "again")
    assert values("again") == values("exports/native")


@pytest.mark.parametrize("project", [ann, bob], ids=["ann", "bob"])
def test_an_old_workspace_keeps_its_log_and_takes_new_work(recorded, project):
    rows, schema = log_rows(project.root), read(f"{project.root}/schema.toml")
    versions = project.json("status")["releases"]
    assert project.json("label", "cedar", "area", "--value", "1800.5", "--reason", "Read")["state"] == "gold"
    project("import", "predictions", "inputs/model-a.jsonl", "--name", "model-c")
    project("release")
    assert project.json("status")["releases"][:-1] == versions
    assert project.json("verify")["ok"]
    assert lost(rows, log_rows(project.root)) == []
    assert read(f"{project.root}/schema.toml") == schema


def test_an_old_workspace_has_nothing_new_to_release(recorded):
    assert "nothing has changed" in ann.refused("release", "--withhold").lower()


def test_an_old_backup_is_restored(recorded):
    Path("restored").mkdir()
    shutil.copyfile("backup.db", "restored/labeller.db")
    assert Project("restored").json("log") == ann.json("log")
    assert read("restored/schema.toml") == read("ann/schema.toml")


def test_old_copies_have_nothing_to_send(recorded):
    def tip():
        return subprocess.check_output(["git", "--git-dir", "team.git", "rev-parse", "labeller"])

    before = tip()
    ann("sync")
    bob("sync")
    assert tip() == before


def test_the_old_repository_is_joined_and_carries_new_work(recorded):
    def events(project):
        return {event["id"]: event for event in project.json("log")}

    cy = Project("cy", "cy")
    cy("join", REMOTE, "cy")
    assert events(cy) == events(bob)
    assert cy.json("changelog") == bob.json("changelog")
    made = cy.json("label", "cedar", "area", "--value", "1800.5", "--reason", "Read")
    cy("sync")
    ann("sync")
    assert made["id"] in events(ann)
    assert cy.json("verify")["ok"]
    assert ann.json("verify")["ok"]


def test_every_command_and_flag_is_still_taken(recorded):
    for command, flags in recorded["commands"].items():
        # The line is parsed whole before the help is shown, and nothing is run.
        given = [f"{flag}=1" if takes_value else flag for flag, takes_value in flags.items()]
        outcome = ann.attempt(*command.split(), "--help", *given)
        assert (outcome.code, outcome.out[:6]) == (0, "Usage:"), (command, outcome.err)
    assert ann.attempt("status", "--help", "--no-such-flag").code == 2


@pytest.mark.parametrize("part", ["reading", "writing"])
def test_a_program_on_the_api_gets_the_same_results(recorded, part):
    assert lost(parsed(recorded["python"][part]), parsed(run_program("inputs/program.py", part))) == []


def test_the_api_takes_the_same_calls(recorded):
    then, now = (
        parsed(recorded["python"]["signatures"]),
        parsed(run_program("inputs/program.py", "signatures")),
    )
    assert lost(then, now) == []
    for call, parameters in then["calls"].items():
        added = [each for name, each in now["calls"][call].items() if name not in parameters]
        assert all(each["default"] or each["kind"].startswith("VAR_") for each in added), call
