"""Every command, with each of its flags, prints the same in two workspaces that differ in hidden answers.

The commands come from the registry, so a new one is tried without being listed here.
"""

import json
import re
import subprocess
from itertools import product

import pytest
import typer

from labeller.cli import with_commands
from tests.visibility.twins import PLAIN, SECRET, SECRETS, copy_of, make_twin, without_chance

ARGUMENTS = {
    "doc": [SECRET],
    "docs": [SECRET],
    "field": ["law"],
    "run": ["model"],
    "runs": ["model"],
    "first": ["other"],
    "second": ["model"],
    "before": ["1.0.0"],
    "after": ["1.1.0"],
    "text": ["tenant"],
    "names": ["cy"],
    "paths": [PLAIN],
    "path": ["run.jsonl"],
    "file": ["backup.db"],
    "folder": ["elsewhere"],
    "remote": ["team.git"],
    "export": ["elsewhere"],
    "predictions": ["run.jsonl"],
    "version": ["2.0.0"],
    "name": ["--name", "third", "--function", "json:dumps"],
    "out": ["--out", "elsewhere"],
    "reason": ["--reason", "Asked for."],
}
"""By parameter. A command that needs another fails here until it is added."""
MORE = {
    "score": [["--release", "1.1.0"], ["--floor", "f1=0.1"], ["--format", "markdown"]],
    "brief": [["--release", "1.1.0"], ["--format", "github"]],
    "compare": [["--release", "1.1.0"]],
    "changelog": [["--rules", "contractix"]],
    "release": [["--withhold", "--dry-run"], ["--withhold", "--dry-run", "--json"], ["--withhold", "--json"]],
    "label": [["--value", "utah"]],
}
TOTALS = {"release", "export", "backup", "--gate", "--pin", "--floor", "spot-check"}
"""These are about the whole gold. They may count hidden answers, and must still not show one."""
MAKES_ITS_OWN = {"demo"}


def commands(group=None, path=()):
    for name, command in (group or typer.main.get_command(with_commands())).commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, (*path, name))
        elif name not in MAKES_ITS_OWN:
            yield pytest.param((*path, name), command, id=" ".join((*path, name)))


def invocations(words, command):
    required = [word for each in command.params if each.required for word in ARGUMENTS[each.name]]
    optional = [each for each in command.params if each.param_type_name == "argument" and not each.required]
    given = [required, required + [word for each in optional for word in ARGUMENTS[each.name]]]
    flags = [[], *([each.opts[0]] for each in command.params if getattr(each, "is_flag", False))]
    every = product(given, flags + MORE.get(words[0], []))
    return dict.fromkeys((*words, *arguments, *options) for arguments, options in every)


@pytest.mark.parametrize(("words", "command"), list(commands()))
@pytest.mark.trial
def test_no_command_tells_the_twins_apart(twins, words, command, tmp_path, monkeypatch):
    for arguments in invocations(words, command):
        printed = []
        for twin in twins:
            project = copy_of(twin, tmp_path / "copy")
            monkeypatch.chdir(project.root.parent)
            if "team.git" in arguments:
                subprocess.run(["git", "init", "--quiet", "--bare", "team.git"], check=True)
            outcome = project.attempt(*arguments)
            printed.append(without_chance(f"{outcome.code}\n{outcome.out}\n{outcome.err}"))
        # A release's own counts are totals too.
        printed = [re.sub(r'"counts": {[^}]*}', "", each) for each in printed]
        assert not [secret for secret in SECRETS if secret in "".join(printed)], arguments
        if TOTALS.isdisjoint(arguments):
            assert printed[0] == printed[1], arguments


def test_the_twins_do_differ_for_someone_who_may_see(twins, tmp_path):
    project = copy_of(twins[0], tmp_path / "copy")
    lead = project.by("lead")
    lead("label", SECRET, "rent", "--value", "900")
    assert SECRETS[0] in lead("show", SECRET)
    assert SECRETS[0] in lead("brief", "model")


def test_a_report_says_what_it_left_out_and_a_gate_still_judges_all_the_gold(tmp_path):
    ann = make_twin(tmp_path, "shared", 1)
    own, whole = (
        json.loads(each.attempt("score", "model", "--floor", "f1=0", "--json").out)
        for each in (ann, ann.by("lead"))
    )
    assert (own["hidden_documents"], own["documents"], whole["documents"]) == ([SECRET], 1, 2)
    assert own["gate"]["runs"]["model"]["checks"] == whole["gate"]["runs"]["model"]["checks"]
    assert SECRET in ann.attempt("diff", "1.0.0").err


def test_what_is_released_is_whole_whoever_releases_it(tmp_path):
    ann = make_twin(tmp_path, "shared", 0)
    ann("release", "2.0.0")
    assert "others' labels" in ann.attempt("export", "--out", tmp_path / "gold").err
    assert SECRETS[0] in (tmp_path / "gold" / "gold" / "gold.jsonl").read_text()
    assert SECRETS[0] not in ann("changelog")
    for field in ("tenant", "risks", "rent"):
        ann("label", SECRET, field, "--absent")
    assert SECRETS[0] in ann("changelog")
