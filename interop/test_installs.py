"""A clean environment outside the checkout, installed from a wheel and from a git URL."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.terminal import Terminal

ROOT = Path(__file__).parents[1]
ENVIRONMENT = {
    key: value for key, value in os.environ.items() if not key.startswith(("PYTHONPATH", "LABELLER_"))
}


def run(*command, cwd, **variables):
    done = subprocess.run(
        [*map(str, command)], cwd=cwd, env=ENVIRONMENT | variables, capture_output=True, text=True
    )
    assert done.returncode == 0, (command, done.stdout, done.stderr)
    return done.stdout


@pytest.fixture(params=["wheel", "git"])
def programs(request, tmp_path):
    """The folder of the new environment's programs. The source that it came from is gone."""
    source = tmp_path / "source"
    shutil.copytree(ROOT, source, ignore=shutil.ignore_patterns(".*", "__pycache__", "labeller-demo", "dist"))
    run(sys.executable, "-m", "venv", tmp_path / "environment", cwd=tmp_path)
    pip = [tmp_path / "environment/bin/python", "-m", "pip", "--quiet", "--disable-pip-version-check"]
    if request.param == "wheel":
        run(*pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, source, cwd=tmp_path)
        [package] = tmp_path.glob("labeller-*.whl")
    else:
        git = [
            "git",
            "-c",
            "user.name=check",
            "-c",
            "user.email=check@example.com",
            "-c",
            "commit.gpgSign=false",
        ]
        for step in (["init"], ["add", "."], ["commit", "-m", "Check"]):
            run(*git, *step, cwd=source)
        package = f"git+{source.as_uri()}"
    run(*pip, "install", package, cwd=tmp_path)
    shutil.rmtree(source)
    return tmp_path / "environment/bin"


def test_the_demo_and_the_whole_loop_run(programs, tmp_path, monkeypatch):
    home = tmp_path / "home"
    home.mkdir()
    monkeypatch.chdir(home)

    def labeller(*arguments, **variables):
        return run(
            programs / "labeller", *arguments, cwd=home, LABELLER_WORKSPACE="labeller-demo", **variables
        )

    assert labeller("--version").startswith("labeller 0.")
    completed = labeller(_LABELLER_COMPLETE="complete_bash", COMP_WORDS="labeller rel", COMP_CWORD="1")
    assert completed.split() == ["release"]

    with Terminal([str(programs / "labeller"), "demo"]) as terminal:
        terminal.wait_for("Alder Yard")
        terminal.send("a1\r")
        terminal.wait_for("Saved tenant_name: Paper Heron")
        terminal.send("q")
        terminal.wait_for_exit()
    labeller("audit")
    labeller("release")
    labeller("score", "model-a", "--release", "1.0.0", "--pin")
    labeller("score", "model-a", "--release", "1.0.0", "--gate")
    labeller("export", "--format", "native", "--out", "gold")
    labeller("verify", "gold")
    labeller("verify")
    assert json.loads((home / "gold/manifest.json").read_text())["counts"]["labels"] == 22

    for pack in ("lease", "nda", "employment", "cuad"):
        assert "Made a workspace" in labeller("init", pack, "--pack", pack)
    script = "import labeller; print(len(labeller.open_workspace('labeller-demo').read_release().values()))"
    assert run(programs / "python", "-c", script, cwd=home) == "8\n"
    assert list(programs.parent.glob("lib/*/site-packages/labeller/py.typed"))
