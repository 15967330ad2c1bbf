"""Labelling needs nothing that only POSIX has."""

import subprocess
import sys

SCRIPT = """
import asyncio, os, signal, sys
import filelock, platformdirs  # They pick their own way on each platform.

for module, names in ((os, "fork getuid geteuid getgid killpg setsid"), (signal, "SIGHUP SIGKILL SIGALRM")):
    for name in names.split():
        delattr(module, name)
sys.modules.update(dict.fromkeys(["resource", "pwd", "grp", "pty"]))

from labeller.cli import run
from labeller.tui import review_app
from labeller.workspace.opening import open_workspace
from labeller.workspace.review.reviews import FullReview

async def accept():
    with open_workspace() as ws:
        async with review_app(FullReview(ws)).run_test() as pilot:
            await pilot.press("a")

assert run(["demo", "."]) == 0
asyncio.run(accept())
assert run(["release"]) == run(["export", "--out", "gold"]) == 0
"""


def test_the_loop_runs_without_posix_only_calls(tmp_path, monkeypatch):
    monkeypatch.setenv("LABELLER_ANNOTATOR", "ann")
    monkeypatch.delenv("LABELLER_WORKSPACE", raising=False)
    done = subprocess.run([sys.executable, "-c", SCRIPT], cwd=tmp_path, capture_output=True, text=True)
    assert "21 labels" in done.stdout, done.stderr
    assert done.returncode == 0
