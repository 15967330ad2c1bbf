"""The manual's commands and examples run, and it names every command."""

import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
import typer

from labeller.cli import with_commands
from tests.driving import Project
from tests.ingest import files
from tests.scoring.collection import Collection
from tests.screen.keyboard import reviewing

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(
        rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(encoding="utf-8"), re.DOTALL
    )


def test_the_tutorial_leads_from_pdfs_to_a_gated_score(tmp_path):
    (tmp_path / "contracts").mkdir()
    leases = {
        "lease-1.pdf": [
            "1. Tenant. Paper Heron Design, Inc. takes the shop from March 1, 2025.",
            "2. Rent. $2,500.00.",
        ],
        "lease-2.pdf": [
            "1. Tenant. Gull and Anchor Ltd takes the shed from July 1, 2024.",
            "2. Rent. $900.00.",
        ],
    }
    for name, lines in leases.items():
        (tmp_path / "contracts" / name).write_bytes(files.pdf([files.column(lines)]))
    [predictions] = blocks("tutorial.md", "json")
    for run in ("model-1", "model-2"):
        (tmp_path / f"{run}.jsonl").write_text(predictions)
    folder, environment = tmp_path, {**os.environ, "LABELLER_ANNOTATOR": "ann"}

    def labeller(*arguments):
        command = [sys.executable, "-m", "labeller", *arguments]
        return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)

    for line in "".join(blocks("tutorial.md", "sh")).splitlines():
        program, *arguments = shlex.split(line)
        if program == "cd":
            folder = (folder / arguments[0]).resolve()
        elif arguments == ["review"]:
            with reviewing(Project(folder)) as screen:
                screen.press(*"jaa]aaa")
                assert screen.place == ("lease-1.pdf", "tenant")
        else:
            done = labeller(*arguments)
            assert done.returncode == 0, (line, done.stdout, done.stderr)
    assert arguments[0] == "gate"
    (tmp_path / "model-2.jsonl").write_text(predictions.replace("$900", "$90"))
    assert labeller(*arguments).returncode == 1
    assert json.loads((tmp_path / "gold-1.0.0/manifest.json").read_text())["counts"]["labels"] == 6


def test_the_tutorial_gets_a_gated_estimate_from_a_sample(tmp_path, monkeypatch):
    deals = Collection(tmp_path)
    deals.project("import", "predictions", tmp_path / "old.jsonl", "--name", "model-1")
    (tmp_path / "new.jsonl").rename(tmp_path / "model-2.jsonl")
    monkeypatch.chdir(deals.project.root)
    for line in "".join(blocks("tutorial.md", "console")).splitlines():
        arguments = shlex.split(line.removeprefix("$ labeller"))
        if arguments[0] == "review":
            deals.label(deals.draw())
        else:
            printed = deals.project(*arguments)
    assert "from a random sample of 300" in printed
    assert "Gate passed" in printed


def test_a_pydantic_class_and_a_batch_file_lead_to_a_gated_score(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("contracts").mkdir()
    lease = [
        "1. Parties. Gull and Anchor Ltd rents the shed.",
        "2. Rent. $900.00 in year 1, and $950.00 in year 2.",
    ]
    Path("contracts/lease-1.pdf").write_bytes(files.pdf([files.column(lease)]))
    models, reading = blocks("pydantic.md", "python")
    Path("models.py").write_text(models)
    Path("batch_output.jsonl").write_text(blocks("pydantic.md", "json")[0])
    project = Project(Path("gold"))
    for line in "".join(blocks("pydantic.md", "sh")).splitlines():
        arguments = shlex.split(line.removeprefix("labeller ").removeprefix("-w gold "), comments=True)
        if arguments == ["review"]:
            with reviewing(project) as screen:
                assert "queue is finished" in screen.press(*"aaa")
        else:
            printed = project(*arguments)
        if arguments[0] == "gate":
            assert "Gate passed" in printed
    monkeypatch.syspath_prepend(tmp_path)
    exec(reading, {})
    assert "950" in capsys.readouterr().out


def test_no_page_holds_a_placeholder():
    assert [page.name for page in PAGES if re.search("@@|TODO", page.read_text(encoding="utf-8"))] == []


def test_the_python_examples_run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    first, second, third = blocks("python.md", "python")
    names = {}
    exec(first, names)
    project = Project(tmp_path / "gold")
    with reviewing(project) as screen:
        screen.go_to("base_rent_amount").press("a")
    project("release")
    project("export", "--out", "gold-1.0.0")
    exec(second + third + "test_the_extractor_is_good_enough()", names)
    assert "1.0.0 lease-1 base_rent_amount 2500.0 ['$2,500.00 a month']\n1.000" in capsys.readouterr().out


def test_the_command_page_names_every_command():
    page = (ROOT / "docs/commands.md").read_text(encoding="utf-8")
    for name, command in typer.main.get_command(with_commands()).commands.items():
        for words in [f"{name} {each}" for each in getattr(command, "commands", {})] or [name]:
            assert f"`{words}" in page


def test_the_help_groups_the_commands_as_the_page_does():
    rows = re.findall(
        r"(?m)^\| ([A-Z][a-z ]+) \| (`.*?) \|", (ROOT / "docs/commands.md").read_text(encoding="utf-8")
    )
    on_page = {task: list(dict.fromkeys(re.findall(r"`([\w-]+)[^`]*`", names))) for task, names in rows}
    printed = Project(ROOT)("--help").partition("\nStart:")[2]
    sections = re.findall(r"(?m)^(\w.*):\n((?: .*\n)+)", f"Start:{printed}")
    assert {task: re.findall(r"(?m)^  (\S+)", names) for task, names in sections} == on_page


def test_no_help_names_a_python_type():
    for name, command in typer.main.get_command(with_commands()).commands.items():
        for words in [(name, each) for each in getattr(command, "commands", {})] or [(name,)]:
            printed = Project(ROOT)(*words, "--help")
            assert not re.search(r"<(str|int|float|path|list|bool)|x[<>]=|\{[A-Z]", printed), printed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!http)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []
