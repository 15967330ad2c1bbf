"""init, status, show, log and search, and what bad or odd input does to any command."""

import json
import shlex
import subprocess
import sys

import pytest

from labeller.cli import run
from tests.commands.sample import everything_stored, import_gold
from tests.driving import Project, new_project

ODD = "[/b] [sic] \x1b[31m<b>*x*"


@pytest.mark.parametrize("pack", ["lease", "nda", "employment"])
def test_a_pack_makes_a_workspace_without_warnings(tmp_path, pack):
    outcome = Project(tmp_path).attempt("init", tmp_path, "--pack", pack)
    assert (outcome.code, outcome.err.count("\n")) == (0, 1)
    assert "already a workspace" in Project(tmp_path).refused("init", tmp_path, "--pack", pack)
    assert "empty" in Project(tmp_path)("status")


def test_each_json_schema_is_a_type_and_a_field_settles_which(tmp_path):
    for name, field in [("lease", "rent"), ("offer", "salary")]:
        schema = {"type": "object", "properties": {field: {"type": "number"}}}
        (tmp_path / f"{name}.json").write_text(json.dumps(schema))
    (tmp_path / "x.txt").write_text("The salary is 10.")
    project = new_project(tmp_path / "ws", "--schema", tmp_path / "lease.json", tmp_path / "offer.json")
    project("add", tmp_path / "x.txt")
    assert project.json("show", "x")["type"] is None
    project("label", "x", "salary", "--value", "10")
    assert project.json("show", "x")["type"] == "offer"
    assert "keep its type" in project.refused("mark", "x", "--type", "lease")


def test_a_workspace_is_found_from_a_folder_inside_it(project, monkeypatch, capsys):
    (project.root / "inner").mkdir()
    monkeypatch.chdir(project.root / "inner")
    monkeypatch.delenv("LABELLER_WORKSPACE", raising=False)
    assert run(["--as", "ann", "status"]) == 0
    assert "2 with text" in capsys.readouterr().out


def test_the_shapes_of_show_and_log(project, tmp_path):
    (tmp_path / "run.json").write_text('{"a": {"rent": 30000}}')
    project("import", "predictions", tmp_path / "run.json", "--name", "v1")
    project("label", "a", "start", "--value", "March 1, 2024", "--quote", "a year")
    shown = project.json("show", "a")
    assert shown["id"] == "a.txt"
    assert shown["clauses"][1].keys() == {"path", "number", "heading", "level", "start", "end", "page"}
    assert shown["fields"]["start"]["evidence"][0].keys() >= {"start", "end", "quote"}
    prediction = shown["fields"]["rent"]["predictions"]["v1"]
    assert (prediction["value"], prediction["anchor"]) == (30000, "located")
    assert prediction["spans"][0].keys() >= {"clause", "start", "end"}
    [event] = project.json("log", "a", "start")
    wanted = {"doc": "a.txt", "field": "start", "kind": "label", "value": "2024-03-01", "annotator": "ann"}
    assert event.items() >= (wanted | {"origin": "human", "rule": None, "reason": None}).items()
    assert project.json("log", "a", "rent") == project.json("log", "b") == []


def test_status_counts_only_decisions_that_stand(project):
    import_gold(project, rent=1)
    import_gold(project, doc="absent.pdf", rent=1)
    project("label", "a", "tenant", "--absent")
    project("release")
    project("label", "b", "rent", "--flag")
    project("label", "b", "tenant", "--absent")
    project("undo")
    status = project.json("status")
    assert status["cells"] == {
        "total": 8,
        "gold": 2,
        "unlabelled": 5,
        "flagged": 1,
        "disputed": 0,
        "stale": 0,
    }
    assert status["cells_without_text"]["gold"] == 1
    assert "1.0.0; 1 decision since" in project("status")
    project("undo")
    project("undo")
    assert "1.0.0; 1 decision since" in project("status")


@pytest.mark.parametrize(
    ("query", "quote"),
    [("THE DEPOSIT", "The deposit"), ("zurich", "Zürich"), ("[/b]", "[/b]"), ("$", "$"), ('"payab', "payab")],
)
def test_search_finds_the_place(project, query, quote):
    [hit] = project.json("search", query)
    assert project.json("show", hit["doc"])["text"][hit["start"] : hit["end"]] == hit["quote"] == quote


@pytest.mark.parametrize("query", ["rent NOT deposit", "NEAR(", "body:rent", "'; --", "*", " "])
def test_search_has_no_query_language(project, query):
    assert project.json("search", query) == []


def test_users_text_stays_text(project):
    project("label", "a", "tenant", "--value", ODD, "--reason", ODD)
    project("mark", "a", "--note", ODD, "--tag", ODD)
    project("release", "-m", "- " + ODD)
    for command in (["show", "a", "--text"], ["log"], ["search", "alder"], ["show", "a", "--json"]):
        printed = project(*command)
        assert "\x1b" not in printed
        assert "[/b]" in printed
        assert "[sic]" in printed
    assert project.json("log")[0]["value"] == ODD
    assert "\n\\- \\[/b\\] \\[sic\\] ␛\\[31m\\<b\\>\\*x\\*\n" in project("changelog")
    assert "\x1b" not in project.refused("show", ODD) + project.refused(ODD) + project.refused(
        "log", "--\x1b"
    )


BAD = {
    "label c rent --value 1": "no document 'c'",
    "label a rnet --value 1": "did you mean 'rent'",
    "label a rent --value lots": "a.txt, rent",
    "label a start --value 2024-02-30": "a.txt, start",
    "label a rent --value ''": "--absent",
    "label a rent": "give one of",
    "label a rent --value 1 --absent": "give one of",
    "label a rent --value 1 --rule 9.9": "9.9",
    "label a rent --value 1 --quote nowhere": "not in the text",
    "label a rent --value 1 --quote ''": "not in the text",
    "label a rent --value 1 --origin robot": "robot",
    "label a tenant --value \udcff": "UTF-8",
    "label a": "see `labeller label --help`",
    "lable": "lable",
    "status --as bo": "before the command",
    "undo": "no decision",
    "mark a c --tag x": "no document 'c'",
    "mark a --exclude ' '": "needs a reason",
    "mark a --exclude why --include": "not both",
    "mark a --tag x --untag x": "both added and removed",
    "mark a --note ' '": "empty",
    "mark a --type nda": "no document type",
    "log a rnet": "did you mean 'rent'",
    "search rent --limit 0": "--limit",
    "release": "no gold",
    "release ../1": "cannot be a version",
    "diff 1.0.0": "no release",
    "changelog": "no release",
    "export --format nativ --out out": "did you mean 'native'",
    "export --out out": "no release",
    "init other --pack lese": "did you mean 'lease'",
    "init other --schema missing.json": "missing.json",
    "init other --pack nda --locale klingon": "klingon",
}


@pytest.mark.parametrize(("command", "words"), BAD.items(), ids=map(ascii, BAD))
def test_bad_input_gets_one_line_and_changes_nothing(project, tmp_path, monkeypatch, command, words):
    monkeypatch.chdir(tmp_path)
    before = everything_stored(project), set(tmp_path.iterdir())
    message = project.refused(*shlex.split(command))
    assert message.startswith("labeller: ")
    assert message.count("\n") == 1
    assert words in message
    assert (everything_stored(project), set(tmp_path.iterdir())) == before


def test_a_reader_that_stops_early_is_no_failure(project):
    project("label", "a", "rent", "--absent")
    command = [sys.executable, "-m", "labeller", "-w", project.root, "--as", "ann", "-q", "log"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_saving_the_definitions_on_windows_is_no_change(project, encoding):
    project("label", "a", "rent", "--absent")
    project("release")
    for path in (project.root / "schema.toml", project.root / "guidelines.md"):
        path.write_text(path.read_text(encoding="utf-8"), encoding=encoding, newline="\r\n")
    assert "nothing has changed" in project.refused("release")


def test_a_bare_command_gets_its_help(project):
    assert "Commands:\n" in project.attempt("import").err
    assert "--withhold" in project("release", "--help")
